"""The anytime loop: rounds of a tighter bound and a longer list, until precision or budget says stop."""

import math
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from time import perf_counter

import numpy as np

from bucketscope.engine.approximate.bucket_error import ErrorMeter
from bucketscope.engine.approximate.plan import ApproximatePlan
from bucketscope.engine.approximate.sampled.estimate import RISK, Estimate, error_bar, lower_bound, mean
from bucketscope.engine.approximate.sampled.guide import Guide
from bucketscope.engine.approximate.sampled.plan import (
    FIRST_EFFORT,
    GROWTH,
    LAST_EFFORT,
    LEAST_REPEATS,
    SampledPlan,
)
from bucketscope.engine.approximate.sampled.run import SampledRun
from bucketscope.engine.approximate.sampled.tally import Tally
from bucketscope.engine.approximate.sampled.walk import DROPPED, KEPT, STORED, Outcome
from bucketscope.engine.errors import Cancelled, ImpossibleEvidence, NoEstimate
from bucketscope.engine.exact.elimination import impossible_at
from bucketscope.engine.exact.team import THREADS
from bucketscope.engine.planning.tree import NOWHERE
from bucketscope.engine.progress import DONE, STOP, Progress
from bucketscope.engine.wording import count
from bucketscope.engine.workers import Pool, ticking

_FEWEST_REPORTED = 4  # repeats, before a round's estimate replaces the last round's
_REPORT_GROWTH = 1.1
_WORTH_THREADS = 2_000  # tuples. With fewer, threads mostly wait for the interpreter's lock
_MOST_EFFORT = 1e7  # once memory stops rounds from growing, their effort would grow without end
_SAFETY = 0.85  # of the time left, that a last round plans to use


def require_an_assignment(plan: ApproximatePlan, progress: Progress) -> None:
    """Raise unless a walk finds the findings possible. A learned message can be above zero where none is."""
    progress.enter("finding a consistent assignment")
    search = plan.again(SampledPlan, np.zeros_like(plan.asked))
    search.configure({"i_bound": plan.i_bound, "tolerance": 1e300}, whole_query=True)
    try:
        Sampling(search, progress.aside()).run()
    except ImpossibleEvidence:
        raise impossible_at(plan, NOWHERE) from None


class Sampling:
    def __init__(self, plan: SampledPlan, progress: Progress) -> None:
        self._plan, self._progress, self._began = plan, progress, perf_counter()
        self._history: list[Estimate] = []
        self._bounds: list[tuple[float, float]] = []
        self._lower, self._upper = -math.inf, math.inf
        self._tally: Tally | None = None  # of the latest round that has an estimate

    def run(self) -> SampledRun:
        self._progress.start(self._plan.seconds)
        for number, plan in enumerate(self._rounds()):
            inner = self._progress.aside()
            try:
                with ticking(partial(self._watch, inner, number)):
                    if self._round(plan, number, inner):
                        break
            except Cancelled:
                self._progress.check()  # otherwise it was the time limit
                break
        if self._tally is None:
            raise NoEstimate(
                "No consistent assignment found: every list died out after tuples were dropped. That does "
                "not show the findings to be impossible. Try sampled with more seconds, memory or tuples."
            )
        return self._result(self._tally)

    @property
    def _seconds(self) -> float:
        return perf_counter() - self._began + sum(self._plan.timings.values())

    def _rounds(self) -> Iterator[SampledPlan]:
        """Without a time limit they do not depend on the clock, so a seed gives one answer."""
        plan, effort = self._plan, FIRST_EFFORT
        if plan.one_round or not plan.affected.any():
            yield plan
        elif plan.time_limit is None:
            while effort < LAST_EFFORT:
                yield plan.round(effort)
                effort *= GROWTH
            yield plan
        else:
            effort = min(effort, plan.time_limit / GROWTH)
            while True:
                began = self._seconds
                yield plan.round(effort)
                pace = (self._seconds - began) / effort
                affordable = _SAFETY * (plan.time_limit - self._seconds) / pace
                if affordable < effort:
                    return
                effort = affordable if affordable < 2 * GROWTH * effort else GROWTH * effort
                effort = min(effort, _MOST_EFFORT)

    def _watch(self, inner: Progress, number: int) -> None:
        self._progress.stage = f"round {number + 1}, {inner.stage}"
        self._progress.counters[DONE] = min(self._seconds, 0.99 * self._plan.seconds)
        if self._tally and self._seconds > (self._plan.time_limit or math.inf):
            inner.cancel()

    def _round(self, plan: SampledPlan, number: int, progress: Progress) -> bool:
        """True if no further round is needed."""
        guide = Guide(plan, progress)
        self._bounds += [(self._seconds - (perf_counter() - time), bound) for time, bound in guide.passes]
        self._bounds.append((self._seconds, guide.ascent.log10_z))
        self._upper = min(self._upper, float(guide.ascent.log10_z))
        tally, reported = Tally(plan, guide, number), 0
        progress.enter(f"walking with {count(plan.tuples, 'tuple')}")
        with closing(self._outcomes(plan, guide, number, progress)) as outcomes:
            for made, outcome in enumerate(outcomes, 1):
                tally.add(outcome)
                if tally.is_exact and not tally.found_any:
                    raise impossible_at(self._plan, NOWHERE)
                due = made >= max(_FEWEST_REPORTED, _REPORT_GROWTH * reported) or made == plan.repeats
                if not (due or tally.is_exact) or (self._tally and not tally.found_any):
                    continue
                estimate, reported = self._report(tally), made
                if tally.found_any:
                    self._tally = tally
                settled = made >= LEAST_REPEATS and not plan.one_round and estimate.is_within(plan.tolerance)
                if tally.is_exact or (settled and tally.found_any):
                    return True
        return False

    def _outcomes(
        self, plan: SampledPlan, guide: Guide, number: int, progress: Progress
    ) -> Generator[Outcome, None, None]:
        """In the order of their seeds, so that the workers' speeds do not change the answer."""
        walks = [
            guide.walk(plan.tuples, [number, repeat], plan.with_marginals) for repeat in range(plan.repeats)
        ]
        executor = plan.given.get("executor")
        cores = THREADS if plan.tuples >= _WORTH_THREADS else 1
        threads = min(plan.workers or cores, plan.walks_at_once)
        if executor is None and (threads == 1 or not guide.visits):
            yield from (walk(progress) for walk in walks)
            return
        finished, turn = {}, 0
        with ThreadPoolExecutor(threads) as local:
            pool = Pool(local, threads) if executor is None else Pool(executor, plan.workers)
            with closing(pool.results(walks, progress)) as results:
                for walk, outcome in results:
                    if isinstance(outcome, BaseException):
                        raise outcome
                    finished[walk] = outcome
                    while turn < len(walks) and walks[turn] in finished:
                        yield finished.pop(walks[turn])
                        turn += 1

    def _report(self, tally: Tally) -> Estimate:
        plan, repeats = tally.plan, np.array(tally.repeats)
        middle = mean(repeats)
        if tally.is_exact:
            low = high = self._lower = middle
            self._upper = max(self._upper, middle)  # they differ by rounding at most
        else:
            # The rounds' risks add up to no more than the whole.
            risk = RISK if plan.one_round else RISK / 2 ** (tally.number + 1)
            self._lower = min(max(self._lower, lower_bound(repeats, risk)), self._upper)
            low, high = error_bar(repeats, tally.heaviest_dropped, self._lower, self._upper)
        estimate = Estimate(
            self._seconds, middle, low, high, self._lower, self._upper, len(repeats), plan.tuples
        )
        self._history.append(estimate)
        self._progress.estimates.append(estimate)
        return estimate

    def _result(self, tally: Tally) -> SampledRun:
        guide, progress = tally.guide, self._progress
        ascent = guide.ascent
        if len(tally.repeats) > self._history[-1].repeats:
            self._report(tally)
        ascent.progress.counters[STOP] = progress.counters[STOP]  # the time limit may have stopped this round
        progress.enter("finding marginals")
        probabilities = tally.probabilities()
        if guide.plan.bucket_errors and ascent.affected:
            ascent.send_all(guide.rule, ErrorMeter(guide.plan, progress))
        progress.reports += ascent.reports.values()
        counts = tally.counts
        ascent.elimination.records["stored"][ascent.affected] = counts[ascent.affected, STORED].round()
        ascent.elimination.records["sparse"][ascent.affected] = True
        progress.counters[DONE] = self._plan.seconds
        return SampledRun(
            log10_z=self._history[-1].log10_z,
            probabilities=probabilities,
            kind="exact" if tally.is_exact else "estimate",
            bounds=self._bounds,
            guide_bound=ascent.log10_z,
            history=self._history,
            repeats=np.array(tally.repeats),
            kept=counts[:, KEPT],
            dropped=counts[:, DROPPED],
            **ascent.record(self._began),
        )
