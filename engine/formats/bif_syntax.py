"""BIF text to blocks, through the grammar in `bif.lark`."""

import re
from functools import cache
from importlib.resources import files

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from bucketscope.engine.formats.source import Source, shown

# Strings are matched so that they are kept. After a colon, two slashes belong to an address in a property.
_STRING_OR_COMMENT = re.compile(r'"[^"\n]*"|(?<!:)//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_NAME = re.compile(r'"([^"]*)"|([^\s,"]+)')

_EXPECTED = {
    "_NETWORK": "'network'",
    "_VARIABLE": "'variable'",
    "_PROBABILITY": "'probability'",
    "_TYPE": "'type'",
    "NAME": "a name",
    "KIND": "'discrete'",
    "STATES": "states in closed braces",
    "HEADING": "variables in closed parentheses",
    "ROWS": "a row or table that ends with ';'",
    "LBRACE": "'{'",
    "RBRACE": "'}'",
}


def parse(source: Source) -> Tree[Token]:
    text = source.text
    if "/" in text:
        text = _STRING_OR_COMMENT.sub(_blank_comment, text)
    try:
        return _parser().parse(text)
    except UnexpectedInput as fault:
        accepted = fault.interactive_parser.accepts() if fault.interactive_parser else ()
        expected = " or ".join(words for terminal, words in _EXPECTED.items() if terminal in accepted)
        if isinstance(fault, UnexpectedToken) and fault.token.type == "$END":
            raise source.error(f"the file ends early; expected {expected}.", len(text)) from None
        at = fault.pos_in_stream or 0
        found = text[at : at + 80].partition("\n")[0].strip()
        raise source.error(f"expected {expected}, but found {shown(found)}.", at) from None


def names(text: str, count: int | None = None) -> list[str]:
    """Split a list of bare or quoted names at commas and spaces; at commas alone if that gives `count`."""
    if '"' in text:
        return [quoted or bare for quoted, bare in _NAME.findall(text)]
    found = text.replace(",", " ").split()
    if count is not None and len(found) > count and text.count(",") == count - 1:
        spaced = [name.strip() for name in text.split(",")]
        # A lone phrase is a JavaBayes list that is too long more often than it is one name.
        if count > 1 and all(spaced):
            return spaced
    return found


def offset(token: Token) -> int:
    return token.start_pos or 0


def _blank_comment(match: re.Match[str]) -> str:
    """Spaces of the same length, so that offsets still point into the source."""
    return match[0] if match[0].startswith('"') else " " * len(match[0])


@cache
def _parser() -> Lark:
    grammar = files("bucketscope.engine.formats").joinpath("bif.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr")
