"""Sharing each large dense bucket among threads."""

import math
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress

import numba
import numpy as np

from bucketscope.engine.arrays import Floats
from bucketscope.engine.exact.blocks import block_shape
from bucketscope.engine.exact.dense import WHOLE, Share, dense_bucket
from bucketscope.engine.exact.store import Store, reserve
from bucketscope.engine.exact.sweep import Task
from bucketscope.engine.planning.recipe import Recipe
from bucketscope.engine.planning.tree import Tree
from bucketscope.engine.progress import DONE, STOP
from bucketscope.engine.shelf import Shelf, fetch, hold, new_shelf

THREADS: int = numba.config.NUMBA_NUM_THREADS  # the cores, unless that environment variable is set
CELLS_PER_THREAD = 2.0**18  # fewer are done before a thread has woken

_NOTHING = np.empty(0)


def most_cells_alone(recipe: Recipe) -> float:
    """The largest dense bucket that is not worth sharing."""
    return 2 * CELLS_PER_THREAD if recipe.threaded and THREADS > 1 else math.inf


class Team(AbstractContextManager["Team"]):
    """The calling thread, and helpers that last as long as the `with` block."""

    def __init__(self, store: Store, tree: Tree, task: Task) -> None:
        self._store, self._tree, self._task = store, tree, task
        self._executor = ThreadPoolExecutor(max(1, THREADS - 1))
        self._shelves: list[Shelf] = []
        self._counters = np.zeros((THREADS, 16))  # far enough apart not to share a line of the cache

    def __exit__(self, *_: object) -> None:
        self._counters[:, STOP] = 1
        self._executor.shutdown()

    def run(self, bucket: int, down: bool) -> None:
        """Do the work of a bucket at which the sweep has paused."""
        tree, task, values = self._tree, self._task, self._store.values
        message = tree.first_message + bucket
        variable = tree.variables[tree.scope_start[message] - 1]
        first, states = task.state_start[variable], tree.sizes[variable]
        cells, done = tree.entries[message] * states, task.counters[DONE]
        shares, copied = self._shares(bucket, cells, down)
        inputs = tree.inputs_of(bucket)
        lent = {place: fetch(values, place) for t in inputs for place in (t, t + len(tree.home))}
        how = (task.records["in_logs"][bucket], task.maximise, 1.0, fetch(values, message))
        marginals = np.zeros((len(shares), states * down))

        waiting = deque(range(1, len(shares)))
        copies: dict[int, dict[int, Floats]] = {}

        def take_a_share(counters: Floats) -> None:
            try:
                number = waiting.popleft()
            except IndexError:
                return
            shelf, copies[number] = self._shelves[number - 1], {p: np.zeros(len(lent[p])) for p in copied}
            for place, array in (lent | copies[number]).items():
                hold(shelf, place, array)
            dense_bucket(shelf, tree, bucket, shares[number], *how, marginals[number], counters)
            for place in lent:
                hold(shelf, place, _NOTHING)

        self._shelves += [new_shelf(len(values)) for _ in range(len(self._shelves) + 1, len(shares))]
        helpers: list[Future[None]] = []
        with suppress(RuntimeError):  # no thread is to be had, as once the main one has ended
            helpers += (self._executor.submit(take_a_share, own) for own in self._counters[1 : len(shares)])
        dense_bucket(values, tree, bucket, shares[0], *how, marginals[0], task.counters)
        self._counters[:, STOP] = task.counters[STOP]
        while waiting:  # on a busy machine, a helper may not even have begun
            take_a_share(task.counters)
        for helper in helpers:
            if not helper.cancel():
                helper.result()
        for number in sorted(copies):
            for place, posterior in copies[number].items():
                lent[place] += posterior
        task.marginals[first : first + states * down] += marginals.sum(axis=0)
        task.counters[DONE] = done + cells

    def _shares(self, bucket: int, cells: float, down: bool) -> tuple[list[Share], list[int]]:
        """A share per thread, and the places of the posteriors that more than one would add to."""
        tree = self._tree
        scope = tree.scope(tree.first_message + bucket)
        states, width, split = block_shape(tree, bucket)
        ledger = self._store.ledger[0]
        blocks_that_fit = (ledger["budget"] - ledger["held"]) // (8 * states * width)
        threads = int(max(1, min(THREADS, cells // CELLS_PER_THREAD, blocks_that_fit)))
        axes, settings = 0, 1
        while axes < split - 1 and settings % threads and settings < 4 * threads:
            settings *= int(tree.sizes[scope[axes]])
            axes += 1
        threads = min(threads, settings)
        wanted = [table for table in tree.inputs_of(bucket) if down and self._task.wanted[table]]
        contested = [table for table in wanted if tree.scope(table)[1 : 1 + axes] != scope[:axes]]
        copies = (threads - 1) * tree.entries[contested].sum()
        if copies > cells / 4 or not reserve(self._store.ledger, 8.0 * copies):
            return [WHOLE], []
        shares = [Share(axes, settings * n // threads, settings * (n + 1) // threads) for n in range(threads)]
        return shares, [table + len(tree.home) for table in contested]
