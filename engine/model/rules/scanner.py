"""Cut a rule into tokens.

Real names hold operators (`<5`, `12+`, `fuel-type`) or are spelled like keywords, so wherever an operand is
due, the network's own names are tried first.
"""

import re
from collections.abc import Iterator

from lark import Token

from bucketscope.engine.model.network import Network
from bucketscope.engine.model.rules.fault import RuleFault
from bucketscope.engine.model.rules.quoting import quote_variable
from bucketscope.engine.model.rules.spelling import (
    BLANK,
    CLOSING_QUOTE,
    KEYWORDS,
    NUMBER,
    SYMBOL_CHARACTERS,
    SYMBOLS,
    WORD,
    number,
    numbers,
)
from bucketscope.engine.model.rules.syntax import read_name

_LONGEST_BARE_NAME = 200
_BLANKS = re.compile(f"[{BLANK}]*")
_SYMBOL = re.compile("|".join(map(re.escape, sorted(SYMBOLS, key=len, reverse=True))))
_QUOTED = {
    opening: re.compile(f"{opening}(?:[^{closing}]|{closing}{closing})*+{closing}")
    for opening, closing in CLOSING_QUOTE.items()
}
# The furthest that a bare name can reach: up to a blank, a bracket, a comma or a logical symbol.
_LOGICAL = ("_IFF", "_IMPLIES", "_AND", "_OR", "_IN", "_NOT_IN")
_STOPS = "|".join(re.escape(symbol) for symbol, terminal in SYMBOLS.items() if terminal in _LOGICAL)
_STATE_REACH = re.compile(rf"(?:(?!{_STOPS})[^{BLANK}(){{}},`]){{0,{_LONGEST_BARE_NAME}}}")
_COMPARISON = re.compile("!=|[=<>≠≤≥⩽⩾]")
_ARITHMETIC = re.compile("[-−–+*×·⋅]")
_HYPHENATED = re.compile(rf"{WORD.pattern}(?:-{WORD.pattern})*")
_THEN_IN = re.compile(rf"[{BLANK}]+in(?!{WORD.pattern})", re.IGNORECASE)
_THEN_OPEN = re.compile(rf"[{BLANK}]*\(")
_THEN_SIGN = re.compile(rf"[{BLANK}]*[-−–+]")
_THEN_OPERATOR = re.compile(rf"[{BLANK}]*(?:!=|[=<>≠≤≥⩽⩾∈∉*×·⋅,)]|in[{BLANK}]*\{{)", re.IGNORECASE)

_ENDS_OPERAND = frozenset({"NAME", "_CLOSE", "_CLOSE_SET"})
_BEFORE_CONDITION = frozenset({"", "_OPEN", "_NOT", "_AND", "_OR", "_IMPLIES", "_IFF"})
_KEEPS_SUBJECT = frozenset({"COMPARE", "_IN", "_NOT_IN", "_OPEN_SET", "_COMMA"})


class Scanner:
    """Iterates over the tokens of `text`. Each token is its text as typed, quotes included."""

    def __init__(self, text: str, network: Network) -> None:
        self._text = text
        self._network = network
        self._previous = ""
        self._subject = ""  # the name left of the comparison or set being read

    def __iter__(self) -> Iterator[Token]:
        text, in_set = self._text, False
        start = _end(_BLANKS, text, 0)
        while start < len(text):
            terminal, end = self._token_at(start)
            token = Token(terminal, text[start:end], start)
            yield token
            in_set = terminal == "_OPEN_SET" or (in_set and terminal != "_CLOSE_SET")
            if not in_set and terminal not in _KEEPS_SUBJECT:
                self._subject = read_name(token).text if terminal == "NAME" else ""
            self._previous = terminal
            start = _end(_BLANKS, text, end)

    def _token_at(self, start: int) -> tuple[str, int]:
        text = self._text
        if text[start] in _QUOTED:
            quoted = _QUOTED[text[start]].match(text, start)
            if not quoted:
                raise RuleFault(f"Expected a closing {CLOSING_QUOTE[text[start]]} for this quote.", start)
            return "NAME", quoted.end()
        operand_due = self._previous not in _ENDS_OPERAND
        end = self._bare_name_end(start) if operand_due else _end(WORD, text, start)
        if end == start:
            end = _end(_SYMBOL, text, start)
            return SYMBOLS[text[start:end]], end
        keyword = KEYWORDS.get(text[start:end].lower())
        if keyword is None or (operand_due and self._keyword_is_name(keyword, start, end)):
            return "NAME", end
        if keyword == "_NOT" and not operand_due and (then_in := _THEN_IN.match(text, end)):
            return "_NOT_IN", then_in.end()
        return keyword, end

    def _subject_states(self) -> tuple[str, ...]:
        if self._previous in _KEEPS_SUBJECT and self._subject in self._network:
            return self._network.state_names[self._network.index(self._subject)]
        return ()

    def _bare_name_end(self, start: int) -> int:
        """The end of the longest state, variable, number or word at `start`; `start` if there is none."""
        text = self._text
        word_end, reach = _end(WORD, text, start), _end(_STATE_REACH, text, start)
        if reach <= word_end:
            return word_end
        states = self._subject_states()
        variable_reach = (
            comparison.start() if (comparison := _COMPARISON.search(text, start, reach)) else reach
        )
        number_end = _end(NUMBER, text, start)
        for end in range(reach, max(start, word_end - 1), -1):
            if end < reach and text[end - 1] not in SYMBOL_CHARACTERS and text[end] not in SYMBOL_CHARACTERS:
                continue
            name = text[start:end]
            if name in states:
                return end
            if end <= variable_reach and name in self._network:
                if end > word_end:
                    self._refuse_if_also_a_sum(name, start)
                return end
            if end == number_end and (not states or numbers(states) is not None):
                return end
        # Nothing known starts here. Take all of the misspelt name, so that its nearest match is a good one.
        if states and numbers(states) is None:
            return reach
        return word_end if text[start:word_end].lower() in KEYWORDS else _end(_HYPHENATED, text, start)

    def _refuse_if_also_a_sum(self, name: str, start: int) -> None:
        network = self._network
        if all(
            number(piece) is not None or (piece in network and numbers(tuple(network.states(piece))))
            for piece in filter(None, _ARITHMETIC.split(name))
        ):
            raise RuleFault(
                f"{name} could be a variable or arithmetic. "
                f"Write {quote_variable(name)} for the variable, or put spaces round the operator.",
                start,
            )

    def _keyword_is_name(self, keyword: str, start: int, end: int) -> bool:
        text, word = self._text, self._text[start:end]
        if word not in self._network and word not in self._subject_states():
            return False
        if keyword == "_ALLDIFF":
            return not _THEN_OPEN.match(text, end)
        if keyword != "_NOT" or self._previous not in _BEFORE_CONDITION:
            return True
        if _THEN_SIGN.match(text, end):
            raise RuleFault(
                f"{word} could be a variable or a negation. Write `{word}` for the variable, or {word} (...).",
                start,
            )
        return _THEN_OPERATOR.match(text, end) is not None


def _end(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.match(text, start)
    return match.end() if match else start
