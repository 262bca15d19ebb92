"""Cut a rule into tokens.

Real names hold operators (`<5`, `12+`, `fuel-type`) or are spelled like keywords, so wherever an operand is
due, the network's own names are tried first.
"""

import re
from collections.abc import Iterator

from lark import Token

from bucketscope.engine.model.network import Network
from bucketscope.engine.model.rules.fault import RuleFault
from bucketscope.engine.model.rules.limits import MAX_CHARACTERS, MAX_DEPTH, MAX_NAME_CHARACTERS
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
from bucketscope.engine.model.rules.syntax import read_name, too_deep

_LONGEST_BARE_NAME = 80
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
_THEN_OPERATOR = re.compile(rf"[{BLANK}]*(?:!=|[-−–+=<>≠≤≥⩽⩾∈∉*×·⋅,)]|(?:not\s+)?in\b)", re.IGNORECASE)

_CLOSERS = frozenset({"_CLOSE", "_CLOSE_SET", "_CLOSE_LIST"})
_BEFORE_SET = frozenset({"_IN", "_NOT_IN"})
_NO_OPERAND_AFTER = _CLOSERS | _BEFORE_SET | {"NAME"}
_BEFORE_CONDITION = frozenset({"", "_OPEN", "_NOT", "_AND", "_OR", "_IMPLIES", "_IFF"})


class Scanner:
    """Iterates over the tokens of `text`. Each token is its text as typed, quotes included."""

    def __init__(self, text: str, network: Network) -> None:
        self._text = text
        self._network = network
        self._previous = ""
        self._in_set = False
        self._subject = ""  # the name left of the comparison or set being read

    def __iter__(self) -> Iterator[Token]:
        text, depth = self._text, 0
        if len(text) > MAX_CHARACTERS:
            raise RuleFault(
                f"A rule may have {MAX_CHARACTERS:,} characters. Split it into several.", MAX_CHARACTERS
            )
        start = _end(_BLANKS, text, 0)
        while start < len(text):
            terminal, end = self._token_at(start)
            if end - start > MAX_NAME_CHARACTERS:
                raise RuleFault(f"A name may have {MAX_NAME_CHARACTERS:,} characters.", start)
            depth += (terminal == "_OPEN") - (terminal == "_CLOSE")
            if depth > MAX_DEPTH:
                raise too_deep(start)
            token = Token(terminal, text[start:end], start)
            yield token
            self._in_set = (self._in_set or terminal in _BEFORE_SET) and terminal not in _CLOSERS
            if not self._in_set and terminal != "COMPARE":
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
        operand_due = self._previous not in _NO_OPERAND_AFTER
        end = self._bare_name_end(start) if operand_due else _end(WORD, text, start)
        if end == start:
            end = start + 1 if self._equals_then_state(start) else _end(_SYMBOL, text, start)
            return SYMBOLS[text[start:end]], end
        keyword = KEYWORDS.get(text[start:end].lower())
        if keyword is None or (operand_due and self._keyword_is_name(keyword, start, end)):
            return "NAME", end
        if keyword == "_NOT" and not operand_due and (then_in := _THEN_IN.match(text, end)):
            return "_NOT_IN", then_in.end()
        return keyword, end

    def _subject_states(self) -> tuple[str, ...]:
        network = self._network
        return network.state_names[network.index(self._subject)] if self._subject in network else ()

    def _equals_then_state(self, start: int) -> bool:
        """In `CO2=>=7.5` the `=>` is no arrow."""
        text = self._text
        return text.startswith("=>", start) and text.startswith(self._subject_states(), start + 1)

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
            return start + len(text[start:reach].rstrip("]"))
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
        may_negate = keyword == "_NOT" and self._previous in _BEFORE_CONDITION and not self._in_set
        return not may_negate or _THEN_OPERATOR.match(text, end) is not None


def _end(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.match(text, start)
    return match.end() if match else start
