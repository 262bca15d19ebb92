"""The algorithms to be compared, each with the settings that it takes."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from bucketscope.engine import checks
from bucketscope.engine.errors import InputError, suggestion
from bucketscope.engine.infer import settings_of
from bucketscope.engine.planning.recipe import ALGORITHMS

FOUR = ("elim-bel", "elim-cpe", "elim-pd", "elim-sparse")
WITHOUT_GAC = {"elim-pd-no-gac": "elim-pd", "elim-sparse-no-gac": "elim-sparse"}

Algorithms = str | Iterable[str]


class Variant(NamedTuple):
    """`name` is an algorithm's, or a key of `WITHOUT_GAC`. `algorithm` and `settings` are for `infer`."""

    name: str
    algorithm: str
    settings: Mapping[str, Any]

    @property
    def is_exact(self) -> bool:
        return ALGORITHMS[self.algorithm].wide_rule is None


def title(name: str) -> str:
    """
    >>> title("elim-pd"), title("elim-sparse-no-gac")
    ('Elim-PD', 'Elim-Sparse, no GAC')
    """
    return f"{title(WITHOUT_GAC[name])}, no GAC" if name in WITHOUT_GAC else ALGORITHMS[name].title


def variants(algorithms: Algorithms, settings: Mapping[str, Any]) -> list[Variant]:
    """Hand each setting to the algorithms that take it. One that none of them takes is an error."""
    known = [*ALGORITHMS, *WITHOUT_GAC]
    found = []
    for name in dict.fromkeys(checks.one_of("algorithm", a, known) for a in checks.names(algorithms)):
        algorithm = WITHOUT_GAC.get(name, name)
        own = {key: value for key, value in settings.items() if key in settings_of(algorithm)}
        found.append(Variant(name, algorithm, own | ({"propagate": False} if name in WITHOUT_GAC else {})))
    if not found:
        raise InputError("Name at least one algorithm.")
    taken = list(dict.fromkeys(key for variant in found for key in settings_of(variant.algorithm)))
    for key in settings:
        if key not in taken:
            takers = [algorithm for algorithm in ALGORITHMS if key in settings_of(algorithm)]
            hint = f" It belongs to {', '.join(takers)}." if takers else suggestion(key, taken)
            raise InputError(f"None of the chosen algorithms has a setting {key!r}.{hint}")
    return found
