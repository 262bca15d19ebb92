"""Decide what each name in a syntax tree means in one network, and turn the tree into a formula."""

import difflib
import math
from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from bucketscope.engine.errors import suggestion
from bucketscope.engine.model.network import Network
from bucketscope.engine.model.rules.fault import RuleFault
from bucketscope.engine.model.rules.formula import AtMost, Formula, Goal, OneOf, Sum, join, negate
from bucketscope.engine.model.rules.limits import MAX_COMPARISONS
from bucketscope.engine.model.rules.quoting import quote_variable
from bucketscope.engine.model.rules.spelling import Exact, number, numbers
from bucketscope.engine.model.rules.syntax import (
    AllDifferent,
    Arithmetic,
    Comparison,
    Condition,
    Membership,
    Name,
    Operand,
    as_arithmetic,
    check_digits,
)

_SAFE_IN_INT64 = 2**62
_MIRRORED = {"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}

# A variable's index, a state or number as it was typed, or a sum.
Side = int | Name | Arithmetic


class Resolver:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._states = network.state_names
        self._comparisons = 0

    def formula(self, condition: Condition) -> Formula:
        if isinstance(condition, Comparison):
            return self._chain(condition)
        if isinstance(condition, Membership):
            return self._membership(condition)
        if isinstance(condition, AllDifferent):
            return self._all_different(condition)
        parts = [self.formula(part) for part in condition.parts]
        return negate(parts[0]) if condition.connective == "not" else join(condition.connective, parts)

    def _chain(self, chain: Comparison) -> Formula:
        operands = chain.operands
        self._count(len(chain.operators), chain.position)
        left = self._left_side(operands[0], operands[1])
        links = []
        for place, operator in enumerate(chain.operators, start=1):
            right = self._right_side(operands[place], left, chain_goes_on=place + 1 < len(operands))
            links.append(self._compare(left, operator, right, operands[place].position))
            left = right
        return join("and", links)

    def _count(self, comparisons: int, position: int) -> None:
        self._comparisons += comparisons
        if self._comparisons > MAX_COMPARISONS:
            raise RuleFault(
                f"A rule may make {MAX_COMPARISONS:,} comparisons, and alldiff makes one for each pair.",
                position,
            )

    def _left_side(self, operand: Operand, opposite: Operand) -> Side:
        if isinstance(operand, Arithmetic):
            return operand
        word, network = operand.text, self._network
        facing = opposite.text if isinstance(opposite, Name) else None
        if operand.marked == "state":
            mistaken = word in network and facing is not None and facing not in network
            return self._variable(operand) if mistaken else operand
        if operand.marked == "variable":
            return self._variable(operand)
        if number(word) is not None:
            if word in network and facing is None:
                raise RuleFault(
                    f"Beside a sum, {word} could be a variable or a number. "
                    f"Write `{word}` for the variable, or '{word}' for the number.",
                    operand.position,
                )
            # The 1 of `1 < X` is a number. The 99 of `99 = 1` is meant as a variable.
            faces_number = (
                isinstance(opposite, Name) and opposite.marked == "bare" and number(opposite.text) is not None
            )
            if word not in network and not faces_number:
                return operand
        elif (
            word not in network
            and facing is not None
            and facing in network
            and word in network.states(facing)
        ):
            raise RuleFault(
                f"A bare word on the left is a variable. Put {facing} first, or the state {word} in quotes.",
                operand.position,
            )
        return self._variable(operand)

    def _right_side(self, operand: Operand, left: Side, *, chain_goes_on: bool) -> Side:
        if isinstance(operand, Arithmetic) or operand.marked == "state":
            return operand
        if operand.marked == "variable":
            return self._variable(operand)
        word, is_variable = operand.text, operand.text in self._network
        if not isinstance(left, int):
            return operand if number(word) is not None else self._variable(operand)
        if word not in self._states[left]:
            return self._variable(operand) if is_variable else operand
        if is_variable and chain_goes_on:
            raise RuleFault(
                f"Inside a chain, {word} could be a variable or a state of {self._network.names[left]}. "
                f"Write `{word}` for the variable, or '{word}' for the state.",
                operand.position,
            )
        return operand

    def _compare(self, left: Side, operator: str, right: Side, position: int) -> Formula:
        if isinstance(left, int) and isinstance(right, int):
            return self._compare_variables(left, operator, right, position)
        if isinstance(left, int) and isinstance(right, Name):
            return self._compare_with_state(left, operator, right)
        if isinstance(left, Name) and isinstance(right, int):
            return self._compare_with_state(right, _MIRRORED[operator], left)
        weights: dict[int, list[Exact]] = {}
        constant = self._add(weights, left, 1, position) + self._add(weights, right, -1, position)
        return _arithmetic(weights, operator, [-constant], position)

    def _compare_variables(self, left: int, operator: str, right: int, position: int) -> Formula:
        ours, theirs = self._states[left], self._states[right]
        if operator in ("=", "!="):
            place = {state: index for index, state in enumerate(ours)}
            left_keys, right_keys = list(range(len(ours))), [place.get(state, -1) for state in theirs]
        elif (our_values := numbers(ours)) and (their_values := numbers(theirs)):
            left_keys, right_keys = _ranks(our_values, their_values)
        elif ours == theirs:
            left_keys = right_keys = list(range(len(ours)))
        else:
            names = self._network.names
            raise RuleFault(
                f"{names[left]} and {names[right]} can be compared with {operator} only if their states "
                "are all numbers, or are the same and in the same order.",
                position,
            )
        if left == right:
            return _weighted({left: [0] * len(ours)}, operator, [0])
        return _weighted({left: left_keys, right: [-key for key in right_keys]}, operator, [0])

    def _compare_with_state(self, variable: int, operator: str, state: Name) -> Formula:
        states = self._states[variable]
        if (
            operator not in ("=", "!=")
            and (values := numbers(states))
            and (value := number(state.text)) is not None
        ):
            keys, targets = _ranks(values, [value])
            return _weighted({variable: keys}, operator, targets)
        return _weighted({variable: range(len(states))}, operator, self._places(variable, state))

    def _membership(self, membership: Membership) -> Formula:
        operand = membership.operand
        if isinstance(operand, Name):
            variable = self._variable(operand)
            places = [p for state in membership.members for p in self._places(variable, state, in_set=True)]
            return _weighted({variable: range(len(self._states[variable]))}, "=", places)
        weights: dict[int, list[Exact]] = {}
        constant = self._add(weights, operand, 1, operand.position)
        targets = []
        for member in membership.members:
            value = as_arithmetic(member)
            if value.terms:
                raise RuleFault(f"Expected a number, but found {member.text!r}.", member.position)
            targets.append(value.constant - constant)
        return _arithmetic(weights, "=", targets, operand.position)

    def _all_different(self, alldiff: AllDifferent) -> Formula:
        self._count(math.comb(len(alldiff.variables), 2), alldiff.position)
        variables: list[int] = []
        for name in alldiff.variables:
            variable = self._variable(name)
            if variable in variables:
                raise RuleFault(f"alldiff lists {name.text} twice.", name.position)
            variables.append(variable)
        if len(variables) == 1:
            return self._compare_variables(variables[0], "=", variables[0], alldiff.position)
        pairs = combinations(variables, 2)
        return join("and", [self._compare_variables(a, "!=", b, alldiff.position) for a, b in pairs])

    def _add(self, weights: dict[int, list[Exact]], side: Side, sign: int, position: int) -> Exact:
        """Add one side of a sum to the states' weights, and return its constant."""
        if isinstance(side, int):
            self._add_variable(weights, side, sign, position)
            return 0
        arithmetic = as_arithmetic(side)
        for coefficient, name in arithmetic.terms:
            self._add_variable(weights, self._variable(name), sign * coefficient, name.position)
        return sign * arithmetic.constant

    def _add_variable(
        self, weights: dict[int, list[Exact]], variable: int, coefficient: Exact, position: int
    ) -> None:
        states = self._states[variable]
        values = numbers(states)
        if values is None:
            culprit = next(state for state in states if number(state) is None)
            name = self._network.names[variable]
            raise RuleFault(f"A sum needs states that are numbers, but {name} has {culprit!r}.", position)
        so_far = weights.get(variable, [0] * len(values))
        weights[variable] = [own + coefficient * value for own, value in zip(so_far, values, strict=True)]

    def _variable(self, name: Name) -> int:
        network = self._network
        if name.marked == "state":
            advice = f" Write {quote_variable(name.text)}." if name.text in network else ""
            raise RuleFault(f"Expected a variable, but quotes mark a state.{advice}", name.position)
        if name.text not in network:
            raise RuleFault(
                f"There is no variable {name.text!r}.{suggestion(name.text, network.names)}", name.position
            )
        return network.index(name.text)

    def _places(self, variable: int, state: Name, *, in_set: bool = False) -> list[int]:
        """Where a state is among a variable's. A bare number also finds equal values: 1 finds 1.0."""
        states, names = self._states[variable], self._network.names
        if state.marked == "variable":
            raise RuleFault("Expected a state, but backticks mark a variable.", state.position)
        if state.text in states:
            return [states.index(state.text)]
        bare = state.marked == "bare"
        value, values = number(state.text), numbers(states)
        if bare and values is not None and value in values:
            return [place for place, own in enumerate(values) if own == value]
        fault, advice = f"{names[variable]} has no state {state.text!r}", suggestion(state.text, states)
        if bare and not in_set and value is None:
            fault += ", and there is no such variable"
            advice = _state_or_variable_suggestion(state.text, states, names)
        raise RuleFault(f"{fault}.{advice}", state.position)


def _state_or_variable_suggestion(word: str, states: Sequence[str], variables: Sequence[str]) -> str:
    close = difflib.get_close_matches(word.casefold(), [n.casefold() for n in (*states, *variables)], n=1)
    if close and all(state.casefold() != close[0] for state in states):
        return f" Did you mean the variable {next(v for v in variables if v.casefold() == close[0])!r}?"
    return suggestion(word, states)


def _ranks(left: Sequence[Exact], right: Sequence[Exact]) -> tuple[list[int], list[int]]:
    """Small whole numbers that compare as the given values do."""
    rank = {value: place for place, value in enumerate(sorted({*left, *right}))}
    return [rank[value] for value in left], [rank[value] for value in right]


def _arithmetic(
    weights: Mapping[int, Sequence[Exact]], operator: str, targets: Sequence[Exact], position: int
) -> Formula:
    """A sum as the user wrote it, scaled to whole numbers so that 0.1 + 0.2 = 0.3."""
    if not weights:
        raise RuleFault(
            "This compares only numbers. In a sum, a variable whose name is a number needs `backticks`.",
            position,
        )
    scale = math.lcm(*{value.denominator for row in (targets, *weights.values()) for value in row})
    whole = {variable: [int(value * scale) for value in row] for variable, row in weights.items()}
    goals = [int(target * scale) for target in targets]
    largest = sum(max(map(abs, row), default=0) for row in (goals, *whole.values()))
    check_digits(largest, position)
    return _weighted(whole, operator, goals, scale, np.int64 if largest < _SAFE_IN_INT64 else object)


def _weighted(
    weights: Mapping[int, Sequence[int]],
    operator: str,
    targets: Sequence[int],
    scale: int = 1,
    dtype: type = np.int64,
) -> Formula:
    """The total of the weights, compared with the target; `=` and `!=` take any number of targets."""
    goal: Goal
    if operator in ("=", "!="):
        goal = OneOf(tuple(targets))
    else:
        goal = AtMost(targets[0] if operator in ("<=", ">") else targets[0] - 1)
    scope = tuple(sorted(weights))
    total = Sum(scope, [np.array(weights[variable], dtype=dtype) for variable in scope], goal, scale)
    return negate(total) if operator in ("!=", ">", ">=") else total
