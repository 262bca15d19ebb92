"""Text to a tree, through one of the `.lark` grammars beside this file."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken
from lark.lark import PostLex

from bucketscope.engine.formats import limits
from bucketscope.engine.formats.source import Source, shown

Block = Tree[Token]

_EXPECTED = {
    "NETWORK": "'network'",
    "VARIABLE": "a variable's declaration",
    "PROBABILITY": "'probability (...) {'",
    "TYPE": "'type'",
    "ROWS": "a row or table that ends with ';'",
    "FIELD": "'name = value;'",
    "OPENING": "a block",
    "LBRACE": "'{'",
    "_CLOSE": "'}'",
}


def parse(source: Source, grammar: str, text: str) -> Block:
    """`text` is the source's, with its comments blanked."""
    try:
        return _parser(grammar).parse(text)
    except _TooDeep as fault:
        raise source.error(limits.TOO_DEEP, fault.args[0]) from None
    except UnexpectedInput as fault:
        accepted = fault.interactive_parser.accepts() if fault.interactive_parser else ()
        expected = " or ".join(words for terminal, words in _EXPECTED.items() if terminal in accepted)
        if isinstance(fault, UnexpectedToken) and fault.token.type == "$END":
            raise source.error(f"the file ends early; expected {expected}.", len(text)) from None
        at = fault.pos_in_stream or 0
        found = text[at : at + 80].partition("\n")[0].strip()
        raise source.error(f"expected {expected}, but found {shown(found)}.", at) from None


def offset(token: Token) -> int:
    return token.start_pos or 0


def tokens(block: Block) -> list[Token]:
    return [child for child in block.children if isinstance(child, Token)]


def subtrees(block: Block) -> list[Block]:
    return [child for child in block.children if isinstance(child, Tree)]


class _TooDeep(Exception):
    pass


class _NestingLimit(PostLex):
    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        depth = 0
        for token in stream:
            depth += (token.type == "OPENING") - (token.type == "_CLOSE")
            if depth > limits.MAX_NESTING:
                raise _TooDeep(offset(token))
            yield token


@cache
def _parser(grammar: str) -> Lark:
    rules = files("bucketscope.engine.formats").joinpath(f"{grammar}.lark").read_text(encoding="utf-8")
    return Lark(rules, parser="lalr", postlex=_NestingLimit() if "OPENING" in rules else None)
