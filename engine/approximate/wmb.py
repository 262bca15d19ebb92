"""Weighted mini-bucket elimination, tightened by matching beliefs (Liu and Ihler 2011)."""

import math
from collections.abc import Sequence
from time import perf_counter

import numpy as np

from bucketscope.engine.approximate.functions import LogFunction, Table, stored_table
from bucketscope.engine.approximate.report import Sent
from bucketscope.engine.approximate.wmb_plan import MiniBucketPlan
from bucketscope.engine.arrays import Floats
from bucketscope.engine.exact.dense import SCRATCH_PLACES, WHOLE, dense_bucket
from bucketscope.engine.exact.elimination import Elimination, impossible_at
from bucketscope.engine.exact.store import write_table
from bucketscope.engine.planning.tree import NOWHERE
from bucketscope.engine.progress import DONE
from bucketscope.engine.shelf import hold, new_shelf

_WEIGHT_STEP = 3.0  # relative to the step in the shifts
_LEAST_WEIGHT = 1e-3
_LEAST_BELIEF = 1e-30  # keeps every shift finite, so that no underflow can break the bound
_SETTLED = 1e-4  # a pass that moves the bound's logarithm by less than this is the last
_NOTHING = np.empty(0)


class MiniBucketRule:
    """Bounds each wide bucket by the product of its parts' power sums.

    Any weights that sum to one give a bound, and so do any shifts that cancel within a bucket.
    """

    def __init__(self, plan: MiniBucketPlan, elimination: Elimination) -> None:
        self._plan, self._minis, self._tree = plan, plan.minis, plan.minis.tree
        self._progress = elimination.progress
        self._tables = [_NOTHING] * (2 * len(self._tree.home))
        self._compiled = new_shelf(len(self._tables) + SCRATCH_PLACES)
        self.leaves: dict[int, Table] = {}
        for leaf, table in enumerate(self._minis.leaves):
            self._set(leaf, stored_table(elimination, table).logs())
            self.leaves[table] = self._function(leaf)
            write_table(elimination.store, table, _NOTHING)
        self._shifts = range(len(self.leaves), self._tree.first_message)
        for shift in self._shifts:
            self._set(shift, np.zeros(int(self._tree.entries[shift])))
        self._weights = np.array([1 / len(parts) for parts in self._minis.parts.values() for _ in parts])
        self._backward: dict[int, Floats] = {}
        self._marginal = np.zeros(self._tree.sizes.max())

    def tighten(self, rest: float) -> list[tuple[float, float]]:
        """Adopt the best shifts and weights that the passes find. Returns each pass's end time and bound.

        `rest` is the log10 of the part of Z that no wide bucket touches.
        """
        bounds: list[tuple[float, float]] = []
        step, last, least = 1.0, math.inf, math.inf
        best = self._parameters()
        done = self._progress.counters[DONE]
        for number in range(self._plan.passes if self._shifts else 0):
            self._progress.enter(f"tightening the bound, pass {number + 1}")
            if number:
                self._pass_down()
            bound = self._pass_up(step)
            self._progress.counters[DONE] = done + (number + 1) * self._plan.work_per_pass
            bounds.append((perf_counter(), rest + bound / math.log(10)))
            if bound < least:
                least, best = bound, self._parameters()
            if abs(last - bound) < _SETTLED:
                break
            step, last = step / 2 if bound > last else step, bound
        self._weights, *shifts = best
        for shift, values in zip(self._shifts, shifts, strict=True):
            self._set(shift, values)
        return bounds

    def send(self, bucket: int, inputs: Sequence[LogFunction]) -> Sent:
        """The bucket's messages, and those from below that pass it by."""
        variable = self._plan.bucket_variables[bucket]
        sent = [function for function in inputs if variable not in function.scope]
        for part in self._minis.parts[bucket]:
            self._up(bucket, part)
            sent.append(self._function(self._tree.first_message + part))
        return Sent(sent, self._plan.entries_worked[bucket])

    def exchange(self, bucket: int) -> tuple[list[Table], list[Table]]:
        """After `send`: the tables that enter the bucket's parts, and the messages that leave them."""
        parts = self._minis.parts[bucket]
        entering = [t for part in parts for t in self._tree.inputs_of(part) if t not in self._shifts]
        leaving = [self._tree.first_message + part for part in parts]
        return [*map(self._function, entering)], [*map(self._function, leaving)]

    def cuts(self) -> dict[int, list[Table]]:
        """After every `send`: per bucket, the messages that leave its subtree."""
        cuts: dict[int, list[Table]] = {bucket: [] for bucket in self._minis.parts}
        for bucket, arrived in cuts.items():
            variable = self._plan.bucket_variables[bucket]
            arrived[:] = [table for table in arrived if variable not in table.scope] + self.exchange(bucket)[
                1
            ]
            cuts.get(int(self._plan.parents[bucket]), []).extend(arrived)
        return cuts

    def _pass_up(self, step: float) -> float:
        bound = 0.0
        for bucket, parts in self._minis.parts.items():
            if len(parts) > 1:
                self._adjust(bucket, step)
            for part in parts:
                message = self._up(bucket, part)
                if self._tree.home[self._tree.first_message + part] == NOWHERE:
                    bound += message[0]
        return bound

    def _adjust(self, bucket: int, step: float) -> None:
        """Move the parts' beliefs towards their weighted geometric mean, and their entropies together."""
        parts = self._minis.parts[bucket]
        beliefs: dict[int, Floats] = {}
        entropies = np.zeros(len(parts))
        for index, part in enumerate(parts):
            posterior = self._up(bucket, part)
            posterior += self._backward.pop(part, 0.0)
            posterior -= posterior.max()
            posterior /= self._weights[part]
            np.exp(posterior, out=posterior)
            posterior /= posterior.sum()
            shifts = [table for table in self._tree.inputs_of(part) if table in self._shifts]
            entropies[index] = self._down(part, posterior, shifts, beliefs)
        matches = self._minis.matches[bucket]
        share = step / min(2, len(matches))  # overlapping matches would overshoot together
        for match in matches:
            logs = np.log(np.array([beliefs[shift] for shift in match.shifts]) + _LEAST_BELIEF)
            weights = self._weights[match.parts]
            changes = share * weights[:, None] * (weights @ logs / weights.sum() - logs)
            for shift, change in zip(match.shifts, changes, strict=True):
                self._tables[shift] += change
        weights = self._weights[parts.start : parts.stop]
        weights *= np.exp(-step * _WEIGHT_STEP * weights * (entropies - weights @ entropies))
        np.maximum(weights, _LEAST_WEIGHT * weights.sum(), out=weights)
        weights /= weights.sum()

    def _pass_down(self) -> None:
        """Replace each message of a split bucket by what the rest of the model says about its scope."""
        first = self._tree.first_message
        posteriors: dict[int, Floats] = {}
        for parts in reversed(self._minis.parts.values()):
            for part in parts:
                posterior = posteriors.pop(first + part, np.ones(1))
                if messages := [table for table in self._tree.inputs_of(part) if table >= first]:
                    self._down(part, posterior, messages, posteriors)
                if len(parts) > 1:
                    own = np.maximum(self._tables[first + part], -1e300)
                    self._backward[part] = self._weights[part] * np.log(posterior + _LEAST_BELIEF) - own
                self._set(first + part, _NOTHING)

    def _up(self, bucket: int, part: int) -> Floats:
        message = np.empty(int(self._tree.entries[self._tree.first_message + part]))
        self._set(self._tree.first_message + part, message)
        self._run(part, message, _NOTHING)
        if message.max() == -np.inf:
            raise impossible_at(self._plan, bucket)
        return message

    def _down(self, part: int, posterior: Floats, wanted: Sequence[int], found: dict[int, Floats]) -> float:
        """Put the posteriors of the `wanted` inputs in `found`. Returns the part's conditional entropy."""
        for table in wanted:
            found[table] = np.zeros(len(self._tables[table]))
            self._set(table + len(self._tree.home), found[table])
        entropy = self._run(part, posterior, self._marginal)
        for table in wanted:
            self._set(table + len(self._tree.home), _NOTHING)
        return entropy

    def _run(self, part: int, message: Floats, marginal: Floats) -> float:
        weight, counters = self._weights[part], self._progress.counters
        entropy = dense_bucket(
            self._compiled, self._tree, part, WHOLE, True, False, weight, message, marginal, counters
        )
        self._progress.check()
        return entropy

    def _set(self, table: int, values: Floats) -> None:
        self._tables[table] = values
        hold(self._compiled, table, values)

    def _function(self, table: int) -> Table:
        return Table(self._tree.scope(table), self._tree.sizes, self._tables[table])

    def _parameters(self) -> list[Floats]:
        return [self._weights.copy(), *(self._tables[shift].copy() for shift in self._shifts)]
