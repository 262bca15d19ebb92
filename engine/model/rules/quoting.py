"""Write names so that a rule reads them back unchanged."""

from collections.abc import Container

from bucketscope.engine.model.rules.spelling import KEYWORDS, NUMBER, WORD


def quote_variable(name: str, rival_states: Container[str] = ()) -> str:
    """A variable's name as a rule spells it.

    On the right of a comparison a bare word is first a state, so there pass the left variable's states.

    >>> print(quote_variable("Age"), quote_variable("3"), quote_variable("Age", ["Age", "Size"]))
    Age `3` `Age`
    """
    bare = _is_plain(name) and not NUMBER.match(name) and name not in rival_states
    return name if bare else _enclose(name, "`")


def quote_state(name: str) -> str:
    """A state's name as a rule spells it, on the right of a comparison or in a set.

    >>> print(quote_state("20_MG_L"), quote_state("<5"), quote_state("very high"))
    20_MG_L '<5' 'very high'
    """
    if _is_plain(name):
        return name
    return _enclose(name, '"' if "'" in name and '"' not in name else "'")


def _is_plain(name: str) -> bool:
    return WORD.fullmatch(name) is not None and name.lower() not in KEYWORDS


def _enclose(name: str, quote: str) -> str:
    return quote + name.replace(quote, quote * 2) + quote
