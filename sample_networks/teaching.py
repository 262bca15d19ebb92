"""Small networks of our own, each made to show one thing."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from bucketscope.engine.model.factor import Factor
from bucketscope.engine.model.network import Network
from bucketscope.sample_networks.sample import OUR_OWN, Sample


def _six() -> Network:
    a, b, c, d, f, g = range(6)
    chance_of_yes = {
        (a,): [0.3],
        (a, b): [0.8, 0.1],
        (a, c): [0.2, 0.6],
        (a, b, d): [0.1, 0.9, 0.05, 0.4],
        (b, c, f): [0.95, 0.8, 0.7, 0.1],
        (f, g): [0.75, 0.05],
    }
    factors = [Factor(scope, [(p, round(1 - p, 2)) for p in rows]) for scope, rows in chance_of_yes.items()]
    return Network(dict.fromkeys("ABCDFG", ("yes", "no")), factors, kind="bayesian", name="six")


def _dice() -> Network:
    faces, totals = np.arange(1, 7), np.arange(2, 13)
    fair = np.full(6, 1 / 6)
    adds_up = np.add.outer(faces, faces)[..., None] == totals
    states = {"Red": _numerals(1, 6), "Blue": _numerals(1, 6), "Total": _numerals(2, 12)}
    factors = [Factor((0,), fair), Factor((1,), fair), Factor((0, 1, 2), adds_up)]
    return Network(states, factors, kind="bayesian", name="dice")


def _ordered() -> Network:
    less_than = np.triu(np.ones((5, 5)), k=1)
    return Network(
        dict.fromkeys("ABCD", _numerals(1, 5)),
        [Factor((v, v + 1), less_than) for v in range(3)],
        kind="markov",
        name="ordered",
        positions={name: (place, 0) for place, name in enumerate("ABCD")},
    )


def _triangle() -> Network:
    # Only a preference: the user's own rules then make it impossible, and the conflict can name them.
    prefers_to_differ = [[1, 4], [4, 1]]
    return Network(
        dict.fromkeys("ABC", ("red", "blue")),
        [Factor(pair, prefers_to_differ) for pair in itertools.combinations(range(3), 2)],
        kind="markov",
        name="triangle",
        positions=_ring("ABC"),
    )


def _all_equal() -> Network:
    names = "ABCDEFGH"
    equalities = [Factor(pair, np.eye(4)) for pair in itertools.combinations(range(len(names)), 2)]
    return Network(
        dict.fromkeys(names, _numerals(1, 4)),
        [Factor((0,), [0.1, 0.2, 0.3, 0.4]), *equalities],
        kind="markov",
        name="all-equal",
        positions=_ring(names),
    )


def _numerals(first: int, last: int) -> list[str]:
    return [str(number) for number in range(first, last + 1)]


def _ring(names: Sequence[str]) -> dict[str, tuple[float, float]]:
    """Clockwise from the top."""
    step = math.tau / len(names)
    return {name: (math.sin(place * step), -math.cos(place * step)) for place, name in enumerate(names)}


TEACHING = {
    name: Sample(title, description, OUR_OWN, "Teaching", build)
    for name, title, description, build in (
        ("six", "Six variables", "Small enough to follow every bucket by hand.", _six),
        ("dice", "Two dice", "Observe the total, and faces are ruled out.", _dice),
        ("ordered", "A < B < C < D", "No variable is fixed, yet every domain shrinks.", _ordered),
        (
            "triangle",
            "Two-coloured triangle",
            "Add A != B, B != C and A != C: GAC sees no conflict.",
            _triangle,
        ),
        ("all-equal", "Eight equal variables", "Huge tables with four non-zero entries each.", _all_equal),
    )
}
