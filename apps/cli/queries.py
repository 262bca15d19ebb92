"""The commands that work on one query."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar

from cyclopts import Parameter

import bucketscope as bs
from bucketscope.apps.cli.options import Algorithms, AsJson, Findings, Queried, queried, split
from bucketscope.apps.cli.waiting import awaited

_Result = TypeVar("_Result")
Algorithm = Annotated[str, Parameter(alias="-a")]


def infer(
    model: str,
    /,
    *,
    algorithm: Algorithm = "auto",
    query: Queried = None,
    findings: Findings | None = None,
    as_json: AsJson = False,
    task: str | None = None,
    output: Annotated[str | None, Parameter(alias="-o")] = None,
) -> None:
    """Find the probability of the findings, and the posteriors.

    Example: bucketscope infer asia -e xray=yes -c "lung != bronc" -q lung

    Args:
        model: A sample's name, or a network file.
        algorithm: auto, elim-bel, elim-cpe, elim-pd, elim-sparse; or, for a model too wide for those,
            sampled, wmb, neurobe-guided, neurobe or dbe.
        task: PR or MAR, to print log10 Z or the posteriors as the UAI competition has them.
        output: A file to write that result to. A name that ends in .PR or .MAR needs no --task.
    """
    from bucketscope.apps.cli.reports import show_run, show_uai_result

    findings = findings or Findings()
    if not (task or output):
        return show_run(_solved(bs.infer, model, findings, query=query, algorithm=algorithm), as_json)
    if query or as_json:
        raise bs.InputError("A UAI result has a fixed form, so it takes neither --query nor --json.")
    task = (task or Path(output or "").suffix[1:]).upper()
    if task not in ("PR", "MAR"):
        raise bs.InputError("Give --task PR or --task MAR, or an output file that ends in .PR or .MAR.")
    if output:
        findings.protect_inputs(model, output)
    run = _solved(bs.infer, model, findings, query=[] if task == "PR" else None, algorithm=algorithm)
    show_uai_result(run, task, output)


def plan(
    model: str,
    /,
    *,
    algorithm: Algorithm = "auto",
    query: Queried = None,
    findings: Findings | None = None,
    as_json: AsJson = False,
) -> None:
    """Show the buckets, the width and the memory that a query needs, without running it.

    Example: bucketscope plan munin1 -a elim-bel

    Args:
        model: A sample's name, or a network file.
        algorithm: As for infer.
    """
    from bucketscope.apps.cli.reports import show_plan

    show_plan(_solved(bs.plan, model, findings, query=query, algorithm=algorithm), as_json)


def compare(
    model: str,
    /,
    *,
    algorithms: Algorithms = None,
    query: Queried = None,
    time_limit: float | None = None,
    findings: Findings | None = None,
    as_json: AsJson = False,
) -> None:
    """Time several algorithms on one query, and show where the saving comes from.

    Example: bucketscope compare insurance -e ThisCarCost=Million

    Args:
        model: A sample's name, or a network file.
        algorithms: Those of infer, elim-pd-no-gac and elim-sparse-no-gac, with commas between. By default
            elim-bel, elim-cpe, elim-pd and elim-sparse.
        time_limit: The seconds after which an algorithm is not repeated. By default 0.5, but a run of up to
            5 seconds is still repeated three times.
    """
    from bucketscope.apps.cli.reports import show_comparison
    from bucketscope.engine.experiments.variants import FOUR

    chosen = split(*algorithms) if algorithms else FOUR
    found = _solved(bs.comparison, model, findings, query=query, algorithms=chosen, time_limit=time_limit)
    show_comparison(found, as_json)


def _solved(function: Callable[..., _Result], model: str, findings: Findings | None, **own: Any) -> _Result:
    network, findings = bs.load(model), findings or Findings()
    arguments = (network, findings.observations(network), findings.constraint)
    options = own | findings.options(*own) | {"query": queried(own["query"], network)}
    return awaited(lambda progress: function(*arguments, progress=progress, **options), network.name or model)
