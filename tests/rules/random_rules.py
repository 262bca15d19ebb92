"""Random rules, each written twice: as text, and as a Python function that shares no code with the engine."""

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

NUMERIC = {
    "A": ["0", "1"],
    "B": ["2", "0", "1"],
    "C": ["-1", "0.5", "2"],
    "D": ["0.1", "0.2", "0.3"],
    "E": ["1"],
}
GRADED = {"P": ["<5", "5-12", "12+"], "fuel-type": ["<5", "5-12", "12+"]}
STATES = NUMERIC | GRADED

COMPARISONS = {
    operator.eq: ["=", "=="],
    operator.ne: ["!=", "≠", "<>"],
    operator.lt: ["<"],
    operator.le: ["<=", "≤"],
    operator.gt: [">"],
    operator.ge: [">=", "≥"],
}
IFF, IMPLIES, OR, AND, ATOM = range(5)


class Rule(NamedTuple):
    text: str
    holds: Callable
    binding: int = ATOM

    def inside(self, binding):
        return self.text if self.binding > binding else f"({self.text})"


def random_rule(rng, depth):
    if depth == 0 or rng.random() < 0.15:
        return rng.choice([with_state, two_variables, membership, alldiff, arithmetic, arithmetic])(rng)
    a, b, c = (random_rule(rng, depth - 1) for _ in range(3))

    def joined(binding, spellings, parts, holds):
        return Rule(f" {rng.choice(spellings)} ".join(p.inside(binding) for p in parts), holds, binding)

    return rng.choice(
        [
            Rule(rng.choice(["not ", "NOT ", "¬", "!"]) + a.inside(AND), lambda x: not a.holds(x)),
            joined(AND, ["and", "And", "&&", "∧"], [a, b], lambda x: a.holds(x) and b.holds(x)),
            joined(OR, ["or", "OR", "|", "∨"], [a, b, c], lambda x: a.holds(x) or b.holds(x) or c.holds(x)),
            joined(IMPLIES, ["->", "=>", "→"], [a, b], lambda x: b.holds(x) if a.holds(x) else True),
            joined(IMPLIES, ["->"], [a, b, c], lambda x: c.holds(x) if a.holds(x) and b.holds(x) else True),
            joined(IFF, ["<->", "iff"], [a, b], lambda x: a.holds(x) == b.holds(x)),
        ]
    )


def variable_text(rng, name):
    return rng.choice([name, f"`{name}`"])


def state_text(rng, state):
    return rng.choice([state, f"'{state}'", f'"{state}"', f"“{state}”"])


def comparison(rng):
    compare = rng.choice(list(COMPARISONS))
    return compare, rng.choice(COMPARISONS[compare])


def key(compare, name, state):
    if compare in (operator.eq, operator.ne):
        return state
    return Fraction(state) if name in NUMERIC else STATES[name].index(state)


def with_state(rng):
    name = rng.choice(list(STATES))
    state, (compare, symbol) = rng.choice(STATES[name]), comparison(rng)
    return Rule(
        f"{variable_text(rng, name)} {symbol} {state_text(rng, state)}",
        lambda x: compare(key(compare, name, x[name]), key(compare, name, state)),
    )


def two_variables(rng):
    (a, b), (compare, symbol) = rng.choices(list(rng.choice([NUMERIC, GRADED])), k=2), comparison(rng)
    return Rule(
        f"{variable_text(rng, a)}{symbol}{variable_text(rng, b)}",
        lambda x: compare(key(compare, a, x[a]), key(compare, b, x[b])),
    )


def membership(rng):
    name = rng.choice(list(STATES))
    states, inside = rng.choices(STATES[name], k=rng.randrange(3)), rng.random() < 0.5
    symbol = rng.choice(["in", "IN", "∈"] if inside else ["not in", "∉"])
    opening, closing = rng.choice(["{}", "[]", "()"])
    listed = ", ".join(state_text(rng, state) for state in states)
    return Rule(f"{name} {symbol} {opening}{listed}{closing}", lambda x: (x[name] in states) == inside)


def alldiff(rng):
    names = rng.sample(list(STATES), rng.randint(1, 4))
    return Rule(f"alldiff({', '.join(names)})", lambda x: len({x[name] for name in names}) == len(names))


def random_sum(rng):
    terms = [
        (rng.choice(["+", "+", "-"]), rng.choice(["", "", "", "2", "0.5", "10", "1e20"]), name)
        for name in rng.choices(list(NUMERIC), k=rng.randint(1, 5))
    ]
    constant, gap = rng.choice(["0", "1", "0.3"]), rng.choice(["", " "])
    text = constant + "".join(
        f"{gap}{sign}{gap}{times + '*' if times else ''}{name}" for sign, times, name in terms
    )
    weighted = [(Fraction(sign + (times or "1")), name) for sign, times, name in terms]
    return text, lambda x: Fraction(constant) + sum(w * Fraction(x[name]) for w, name in weighted)


def arithmetic(rng):
    (text, total), (other_text, other), (compare, symbol) = random_sum(rng), random_sum(rng), comparison(rng)
    low, high = sorted(rng.sample(range(-2, 6), 2))
    return rng.choice(
        [
            Rule(f"{text} {symbol} {high}", lambda x: compare(total(x), high)),
            Rule(f"{text} {symbol} {other_text}", lambda x: compare(total(x), other(x))),
            Rule(
                f"2*({text}) - ({other_text}) {symbol} B",
                lambda x: compare(2 * total(x) - other(x), int(x["B"])),
            ),
            Rule(f"{low} <= {text} < {high}", lambda x: low <= total(x) < high),
            Rule(f"{text} in {{{low}, {high}}}", lambda x: total(x) in (low, high)),
        ]
    )
