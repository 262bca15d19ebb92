"""The syntax tree of a rule, and how the grammar's reductions build it.

The tree is built bottom-up and flattened on the way, so only real nesting gives it depth.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import chain
from typing import Any, Literal, NamedTuple

from lark import Token, Transformer

from bucketscope.engine.model.rules.fault import RuleFault
from bucketscope.engine.model.rules.limits import MAX_DEPTH, MAX_DIGITS
from bucketscope.engine.model.rules.spelling import CLOSING_QUOTE, PLAIN_COMPARISON, Exact, number

_TOO_MANY_DIGITS = 10**MAX_DIGITS

Connective = Literal["and", "or", "not", "iff"]


class Name(NamedTuple):
    text: str
    marked: Literal["bare", "variable", "state"]
    position: int


class Arithmetic(NamedTuple):
    """`constant` plus each term's coefficient times its variable."""

    terms: tuple[tuple[Exact, Name], ...]
    constant: Exact
    position: int

    def times(self, factor: Exact) -> Arithmetic:
        terms = tuple((coefficient * factor, name) for coefficient, name in self.terms)
        return Arithmetic(terms, self.constant * factor, self.position)


Operand = Name | Arithmetic


@dataclass(slots=True)
class Comparison:
    """A chain such as `A < B <= C`, with one operator fewer than operands."""

    operands: list[Operand]
    operators: list[str]
    position: int


@dataclass(slots=True)
class Membership:
    operand: Operand
    members: list[Name]
    position: int


@dataclass(slots=True)
class AllDifferent:
    variables: list[Name]
    position: int


@dataclass(slots=True)
class Logic:
    connective: Connective
    parts: list[Condition]
    depth: int
    position: int


Condition = Comparison | Membership | AllDifferent | Logic


def read_name(token: Token) -> Name:
    text, position = token.value, token.start_pos or 0
    closing = CLOSING_QUOTE.get(text[0])
    if closing is None:
        return Name(text, "bare", position)
    return Name(text[1:-1].replace(closing * 2, closing), "variable" if closing == "`" else "state", position)


def as_arithmetic(operand: Operand) -> Arithmetic:
    """An operand as part of a sum, where bare digits are numbers."""
    if isinstance(operand, Arithmetic):
        return operand
    value = None if operand.marked == "variable" else number(operand.text)
    if value is None:
        return Arithmetic(((1, operand),), 0, operand.position)
    return Arithmetic((), value, operand.position)


class TreeBuilder(Transformer[Token, Condition]):
    """A method for each rule of grammar.lark."""

    def equivalence(self, sides: list[Condition]) -> Condition:
        return _logic("iff", sides)

    def implication(self, parts: list[Condition]) -> Condition:
        # a -> (b -> c) is (not a) or (not b) or c.
        return self.disjunction([*(self.negation([premise]) for premise in parts[:-1]), parts[-1]])

    def disjunction(self, parts: list[Condition]) -> Condition:
        return _logic("or", _flattened("or", parts))

    def conjunction(self, parts: list[Condition]) -> Condition:
        return _logic("and", _flattened("and", parts))

    def negation(self, parts: list[Condition]) -> Condition:
        (part,) = parts
        return part.parts[0] if isinstance(part, Logic) and part.connective == "not" else _logic("not", parts)

    def comparison(self, items: list[Any]) -> Condition:
        operators = [PLAIN_COMPARISON.get(token.value, token.value) for token in items[1::2]]
        if operators.count("!=") > 1:
            second = operators.index("!=", operators.index("!=") + 1)
            raise RuleFault(
                "A chain of != does not say whether its ends must differ. Use alldiff(...) or 'and'.",
                items[1::2][second].start_pos,
            )
        return Comparison(items[::2], operators, items[0].position)

    def membership(self, items: list[Any]) -> Condition:
        return Membership(items[0], items[1], items[0].position)

    def exclusion(self, items: list[Any]) -> Condition:
        return self.negation([self.membership(items)])

    def alldiff(self, items: list[list[Name]]) -> Condition:
        return AllDifferent(items[0], items[0][0].position)

    def set(self, items: list[list[Name]]) -> list[Name]:
        return items[0] if items else []

    def names(self, tokens: list[Token]) -> list[Name]:
        return [read_name(token) for token in tokens]

    def name(self, tokens: list[Token]) -> Name:
        return read_name(tokens[0])

    def signed(self, items: list[Any]) -> Arithmetic:
        sign, operand = items
        value = as_arithmetic(operand)
        return (value if sign == "+" else value.times(-1))._replace(position=sign.start_pos)

    def sum(self, items: list[Any]) -> Arithmetic:
        parts = [as_arithmetic(items[0]), *(self.signed(items[i : i + 2]) for i in range(1, len(items), 2))]
        terms = tuple(chain.from_iterable(part.terms for part in parts))
        return Arithmetic(terms, sum(part.constant for part in parts), items[0].position)

    def product(self, items: list[Any]) -> Arithmetic:
        # The numbers go first, so that a long sum is multiplied once.
        *constants, last = sorted(map(as_arithmetic, items[::2]), key=lambda factor: bool(factor.terms))
        coefficient: Exact = 1
        for factor in constants:
            if factor.terms:
                raise RuleFault(
                    "A variable can be multiplied only by a number. For more, use Constraint.table.",
                    last.position,
                )
            coefficient *= factor.constant
            check_digits(coefficient, factor.position)
        product = last.times(coefficient)
        for value in (product.constant, *(own for own, _ in product.terms)):
            check_digits(value, last.position)
        return product._replace(position=items[0].position)


def check_digits(value: Exact, position: int) -> None:
    if max(abs(value.numerator), value.denominator) >= _TOO_MANY_DIGITS:
        raise RuleFault(f"This arithmetic needs numbers of more than {MAX_DIGITS} digits.", position)


def too_deep(position: int) -> RuleFault:
    return RuleFault(f"The rule nests more than {MAX_DEPTH} levels deep. Split it into several.", position)


def _flattened(connective: Connective, parts: list[Condition]) -> list[Condition]:
    flat: list[Condition] = []
    for part in parts:
        flat += part.parts if isinstance(part, Logic) and part.connective == connective else [part]
    return flat


def _logic(connective: Connective, parts: list[Condition]) -> Logic:
    depth = 1 + max((part.depth for part in parts if isinstance(part, Logic)), default=0)
    if depth > MAX_DEPTH:
        raise too_deep(parts[0].position)
    return Logic(connective, parts, depth, parts[0].position)
