"""How the rule language spells operators, words and numbers."""

import re
from fractions import Fraction
from functools import lru_cache

MINUS_SIGNS = "-−–"
_SPELLINGS = {
    "_IFF": "<-> <=> ↔ ⇔ ⟷ ⟺",
    "_IMPLIES": "-> => → ⇒ ⟶ ⟹ −> –>",
    "_OR": "|| | ∨",
    "_AND": "&& & ∧",
    "_NOT": "! ~ ¬",
    "_IN": "∈",
    "_NOT_IN": "∉",
    "COMPARE": "= == != <> ≠ < <= ≤ ⩽ > >= ≥ ⩾",
    "SIGN": "+ - − –",
    "TIMES": "* × · ⋅",
    "_OPEN": "(",
    "_CLOSE": ")",
    "_OPEN_SET": "{",
    "_CLOSE_SET": "}",
    "_OPEN_LIST": "[",
    "_CLOSE_LIST": "]",
    "_COMMA": ",",
}
SYMBOLS = {symbol: terminal for terminal, symbols in _SPELLINGS.items() for symbol in symbols.split()}
KEYWORDS = {
    "not": "_NOT",
    "and": "_AND",
    "or": "_OR",
    "in": "_IN",
    "alldiff": "_ALLDIFF",
    "implies": "_IMPLIES",
    "iff": "_IFF",
}
PLAIN_COMPARISON = {"==": "=", "<>": "!=", "≠": "!=", "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">="}
CLOSING_QUOTE = {"`": "`", "'": "'", '"': '"', "‘": "’", "“": "”", "„": "“", "’": "’", "”": "”"}

# Text pasted from slides can carry zero-width spaces.
BLANK = r"\s\u200b\ufeff"
SYMBOL_CHARACTERS = frozenset("".join(SYMBOLS))
_NOT_IN_WORDS = BLANK + re.escape("".join(sorted(SYMBOL_CHARACTERS))) + '`"“”„‘'
# An apostrophe opens a quote only at the start of a word, so X' is a name.
WORD = re.compile(rf"(?!['’])[^{_NOT_IN_WORDS}]+")
# Stricter than Python's numbers: 0_5 is a state's name in real networks, and so is nan.
NUMBER = re.compile(
    r"[-−–+]?(?:[0-9]{1,400}(?:\.[0-9]{0,400})?|\.[0-9]{1,400})(?:[eE][-+]?[0-9]{1,3})?",
)

Exact = int | Fraction


def number(text: str) -> Exact | None:
    """The exact value of a decimal number, or None for any other text."""
    if not NUMBER.fullmatch(text):
        return None
    if text.isdigit():
        return int(text)
    return Fraction("-" + text[1:] if text[0] in MINUS_SIGNS else text)


@lru_cache(maxsize=1024)
def numbers(states: tuple[str, ...]) -> tuple[Exact, ...] | None:
    """The states' values, if all of them are numbers."""
    values = tuple(value for value in map(number, states) if value is not None)
    return values if len(values) == len(states) else None
