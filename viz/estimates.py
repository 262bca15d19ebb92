"""A sampled run's interval and bounds in words."""

import math
from typing import TypeGuard

import numpy as np

from bucketscope.engine.approximate.sampled.estimate import Estimate
from bucketscope.engine.approximate.sampled.run import SampledRun
from bucketscope.engine.progress import Progress
from bucketscope.engine.run import Run
from bucketscope.engine.sentences import z_name
from bucketscope.engine.wording import count


def is_sampled(run: object) -> TypeGuard[SampledRun]:
    """Are its Z and marginals estimated from samples? A sampled run that dropped nothing is exact."""
    return isinstance(run, SampledRun) and run.kind != "exact"


def marginal_rows(run: Run) -> list[tuple[str, str, float, bool]]:
    """Variable, state, probability, and whether that is an estimate. What GAC settles is never one."""
    unsure = {name: left for name, left in run.domains.items() if len(left) > 1} if is_sampled(run) else {}
    return [
        (name, state, probability, state in unsure.get(name, ()))
        for name, posterior in run.marginals.items()
        for state, probability in posterior.items()
    ]


def has_tuples(run: object) -> TypeGuard[SampledRun]:
    return isinstance(run, SampledRun) and bool(run.kept.any())


def log10_text(log10: float, digits: int = 2) -> str:
    """
    >>> log10_text(1234.567), log10_text(-math.inf)
    ('1,234.57', '-∞')
    """
    return f"{log10:,.{digits}f}".replace("inf", "∞")


def interval_text(low: float, high: float, digits: int = 2) -> str:
    """Rounded outwards, so that it never claims more than the interval does.

    >>> interval_text(1.2345, 1.2351), interval_text(-math.inf, 2)
    ('1.23 to 1.24', '-∞ to 2.00')
    """
    ends = np.floor(low * 10**digits), np.ceil(high * 10**digits)
    return " to ".join(log10_text(end / 10**digits, digits) for end in ends)


def estimate_figure(run: SampledRun) -> list[str]:
    """For a header: the name, the value and the line under it."""
    return [f"log10 {z_name(run.plan)} ≈", log10_text(run.log10_z), f"95%: {interval_text(*run.interval)}"]


def estimate_lines(estimate: Estimate) -> list[str]:
    _, log10_z, low, high, lower, upper, repeats, tuples = estimate
    return [
        f"estimate {log10_text(log10_z)}, 95% interval {interval_text(low, high)}",
        f"upper bound {log10_text(upper)}, a gap of {log10_text(upper - log10_z)}",
        f"lower bound {log10_text(lower)}, with probability 95%",
        f"{count(repeats, 'repeat')} of up to {count(tuples, 'tuple')}",
    ]


def so_far(progress: Progress) -> str:
    """The latest estimate of a run that is going or was stopped, in log10. Empty until there is one."""
    latest = next(reversed(progress.estimates), None)
    if latest is None or latest.log10_z == -math.inf:
        return ""
    return f"{log10_text(latest.log10_z)} (95%: {interval_text(latest.low, latest.high)})"
