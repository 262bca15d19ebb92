"""Parse a rule with Lark, and say what was expected where that fails."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import takewhile
from typing import Any, cast

from lark import Lark, Token, UnexpectedToken
from lark.lexer import Lexer

from bucketscope.engine.model.network import Network
from bucketscope.engine.model.rules.fault import RuleFault
from bucketscope.engine.model.rules.quoting import quote_state, quote_variable
from bucketscope.engine.model.rules.scanner import Scanner
from bucketscope.engine.model.rules.syntax import Condition, TreeBuilder, read_name

_END = "$END"
_AFTER_CONDITION = (_END, "_AND", "_OR", "_IMPLIES", "_IFF", "_CLOSE")
# In the order that messages list them. Arithmetic is left out: it is seldom what was missing.
_DESCRIPTIONS = {
    "NAME": "a name or a number",
    "COMPARE": "a comparison (=, !=, <, <=, >, >=)",
    "_IN": "'in'",
    "_NOT_IN": "'not in'",
    "_NOT": "'not'",
    "_ALLDIFF": "'alldiff'",
    "_AND": "'and'",
    "_OR": "'or'",
    "_IMPLIES": "'->'",
    "_COMMA": "','",
    "_OPEN": "'('",
    "_CLOSE": "')'",
    "_OPEN_SET": "'{'",
    "_CLOSE_SET": "'}'",
    "_CLOSE_LIST": "']'",
    _END: "the end of the rule",
}


def parse(text: str, network: Network) -> Condition:
    """The rule's syntax tree. The network only decides where bare names end."""
    try:
        return cast(Condition, _parser().parse(cast(Any, Scanner(text, network))))
    except UnexpectedToken as error:
        raise _explain(error.token, text, network) from None


class _Scanned(Lexer):
    """Hands Lark the tokens of the `Scanner` that it was given in place of text."""

    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, scanner: Scanner) -> Iterator[Token]:  # type: ignore[override]
        return iter(scanner)


@cache
def _parser() -> Lark:
    grammar = files(__package__).joinpath("grammar.lark").read_text(encoding="utf-8")
    # An LALR parser keeps its own stack, so no depth of parentheses can overflow Python's.
    return Lark(grammar, parser="lalr", lexer=_Scanned, transformer=TreeBuilder())


def _explain(token: Token, text: str, network: Network) -> RuleFault:
    at_end = token.type == _END
    position = len(text) if at_end else token.start_pos or 0
    before = list(takewhile(lambda earlier: (earlier.start_pos or 0) < position, Scanner(text, network)))
    # The parser that failed has already made reductions that rule some continuations out, so start again.
    replay = _parser().parse_interactive()
    for earlier in before:
        replay.feed_token(earlier)
    accepted = replay.accepts()
    *others, last = [words for terminal, words in _DESCRIPTIONS.items() if terminal in accepted]
    expected = f"{', '.join(others)} or {last}" if others else last
    found = "the rule ends" if at_end else f"found {token.value!r}"
    return RuleFault(f"Expected {expected}, but {found}.{_hint(token, before, accepted, network)}", position)


def _hint(token: Token, before: list[Token], accepted: set[str], network: Network) -> str:
    if token.type == "_IFF" and "_OR" in accepted:
        return " A chain of <-> can be read in two ways, so it needs parentheses."
    if not before or before[-1].type != "NAME":
        return ""
    name = read_name(before[-1]).text
    if token.type in _AFTER_CONDITION and "_IN" in accepted and name in network:
        return f" For example: {quote_variable(name)} = {quote_state(network.states(name)[0])}."
    beginning = f"{name} {token.value}"
    for variable, states in zip(network.names, network.state_names, strict=True):
        quoted = [quote_variable(variable)] if variable.startswith(beginning) else []
        quoted += [quote_state(state) for state in states if state.startswith(beginning)]
        if quoted:
            return f" A name with spaces is written like this: {quoted[0]}."
    return ""
