"""Bucket elimination with another rule for the wide buckets."""

import math
from collections.abc import Sequence
from time import perf_counter
from typing import Protocol

import numpy as np

from bucketscope.engine.approximate.bucket_error import ErrorMeter
from bucketscope.engine.approximate.functions import LogFunction, product, stored_table
from bucketscope.engine.approximate.neurobe_plan import LearningPlan
from bucketscope.engine.approximate.plan import ApproximatePlan
from bucketscope.engine.approximate.report import BucketReport, Sent
from bucketscope.engine.approximate.run import ApproximateRun
from bucketscope.engine.approximate.wmb import MiniBucketRule
from bucketscope.engine.approximate.wmb_plan import MiniBucketPlan
from bucketscope.engine.exact.budget import too_large
from bucketscope.engine.exact.elimination import Elimination
from bucketscope.engine.planning.tree import NOWHERE
from bucketscope.engine.progress import DONE, Progress


class Rule(Protocol):
    def send(self, bucket: int, inputs: Sequence[LogFunction]) -> Sent: ...


def approximate(plan: ApproximatePlan, progress: Progress) -> ApproximateRun:
    if plan.bytes > plan.memory:
        raise too_large(plan, plan.bytes, at_least=False)
    affected = np.flatnonzero(plan.affected).tolist()
    if isinstance(plan, LearningPlan) and affected:
        progress.enter("starting JAX")
        from bucketscope.engine.approximate.neurobe import LearningRule
    began = perf_counter()
    progress.start(plan.total_work + sum(map(plan.measuring_work, affected)))
    elimination = Elimination(plan, progress)
    loaded = perf_counter()
    progress.enter("eliminating the narrow buckets")
    elimination.process(np.flatnonzero(~plan.affected))
    probabilities, log10_z = elimination.probabilities(), elimination.log10_z

    arrived: dict[int, Sequence[LogFunction]] = {}
    bounds, kind, reports, measuring = [], "exact", {}, 0.0
    rule: Rule
    if isinstance(plan, MiniBucketPlan) and affected:
        rule = MiniBucketRule(plan, elimination)
        arrived = {table: [function] for table, function in rule.leaves.items()}
        bounds = [(time - began + sum(plan.timings.values()), bound) for time, bound in rule.tighten(log10_z)]
        kind = "upper bound" if max(plan.parts) > 1 else "exact"
    elif isinstance(plan, LearningPlan) and affected:
        rule, kind = LearningRule(plan, elimination), "estimate"

    meter = ErrorMeter(plan, progress) if plan.bucket_errors and affected else None
    done = plan.exact_work + plan.extra_work
    for bucket in affected:
        progress.counters[DONE], done = done, done + plan.work[bucket] + plan.measuring_work(bucket)
        started = perf_counter()
        tables = plan.tree.inputs_of(bucket)
        inputs = [
            f for table in tables for f in arrived.pop(table, None) or [stored_table(elimination, table)]
        ]
        sent = rule.send(bucket, inputs)
        arrived[plan.tree.first_message + bucket] = sent.functions
        if plan.parents[bucket] == NOWHERE:
            log10_z += float(product(sent.functions, {})[0]) / math.log(10)
        seconds, probe = perf_counter() - started, None
        if meter:
            progress.enter(f"measuring the error of bucket {plan.scopes[bucket][0]}")
            probe = meter.probe(bucket, inputs, sent.functions)
            measuring += perf_counter() - started - seconds
        elimination.records["stored"][bucket], elimination.records["seconds"][bucket] = sent.stored, seconds
        reports[bucket] = BucketReport(bucket, seconds, sent.stored, sent.losses, probe)
        progress.reports.append(reports[bucket])
    progress.counters[DONE] = done
    timings = plan.timings | {
        "conversion": loaded - began,
        "elimination": perf_counter() - loaded - measuring,
    }
    return ApproximateRun(
        plan,
        log10_z,
        probabilities,
        elimination.records,
        timings,
        plan.bytes,
        kind,
        reports,
        bounds,
        measuring,
    )
