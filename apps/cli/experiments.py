"""The commands that run many random queries."""

import inspect
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

import bucketscope as bs
from bucketscope.apps.cli.options import Algorithms, AsJson, Findings, Running, split
from bucketscope.apps.cli.output import figure, records, say, show_frame, show_json, show_table
from bucketscope.engine.wording import count

if TYPE_CHECKING:
    import pandas as pd


def sweep(
    model: str | None = None,
    /,
    *,
    vary: str,
    values: str | None = None,
    algorithms: Algorithms = None,
    queries: int = 10,
    observations: int | None = None,
    constraints: int | None = None,
    looseness: float | None = None,
    determinism: float | None = None,
    findings: Findings | None = None,
    running: Running | None = None,
    as_json: AsJson = False,
) -> None:
    """Measure time and size on random queries as one parameter varies.

    Example: bucketscope sweep insurance --vary constraints --values 0,10,20 -o sweep.csv

    Args:
        model: A sample's name, or a network file. Without one, each query gets a new random network.
        vary: determinism, constraints, looseness, observations or i-bound.
        values: Numbers with commas between. Each parameter has five by default.
        algorithms: As for compare. By default the four named ones, or wmb when the i-bound varies.
        queries: How many random queries for each value.
        observations: How many random observations each query has.
        constraints: How many random binary constraints each query has; 10 by default if looseness varies.
        looseness: The chance that a random constraint allows a pair; 0.5 by default.
        determinism: The chance that a row of a table is made to allow one state alone.
    """
    from bucketscope.engine.experiments.sweep import summarise
    from bucketscope.engine.experiments.variants import title

    network, findings = None if model is None else bs.load(model), findings or Findings()
    with (running or Running()).options() as options:
        rows = bs.sweep(
            network,
            vary,
            None if values is None else [_number(value) for value in split(values)],
            algorithms=split(*algorithms) if algorithms else None,
            queries=queries,
            observations=observations,
            constraints=constraints,
            looseness=looseness,
            determinism=determinism,
            evidence=findings.observations(network),
            rules=findings.constraint,
            **findings.options(*inspect.signature(bs.sweep).parameters),
            **options,
        )
    summary = summarise(rows)
    if as_json:
        show_json({"summary": records(summary), "rows": records(rows)})
    else:
        errors = ["error"] * bool(summary["error"].notna().any())  # an exact answer has none
        show_table(
            f"Medians over {count(queries, 'query', 'queries')}",
            [vary, "algorithm", "answered", "stored", "kB", "ms", *errors],
            (
                [f"{row['value']:g}", title(row["algorithm"]), str(row["answered"]), *map(figure, sizes)]
                for row in summary.to_dict("records")
                for sizes in [
                    (row["stored"], row["bytes"] / 1e3, row["seconds"] * 1e3, *(row[e] for e in errors))
                ]
            ),
            labels=2,
        )
    _report_unanswered(rows)


def experiment(
    *,
    networks: Annotated[list[str] | None, Parameter(name=["--network", "-n"])] = None,
    queries: int = 50,
    seed: int = 0,
    memory: float | None = None,
    running: Running | None = None,
    as_json: AsJson = False,
) -> None:
    """Rerun Figures 9 and 10 of Larkin and Dechter (2003), beside the published ones. It takes minutes.

    Example: bucketscope experiment -n insurance,water --queries 10

    Args:
        networks: By default all of insurance, random1, random2, random3, water, mildew, hailfinder, munin1
            and diabetes.
        queries: How many random queries for each network.
        seed: Seeds every random choice.
        memory: The budget for tables in bytes, such as 4e9.
    """
    from bucketscope.engine.experiments import paper
    from bucketscope.engine.experiments.variants import title

    names = split(*networks) if networks else paper.PUBLISHED
    with (running or Running()).options() as options:
        found = paper.experiment(bs.load, names, queries=queries, seed=seed, memory=memory, **options)
    if as_json:
        tables = {"figure9": found.figure9, "figure10": found.figure10, "causes": found.causes}
        document = {name: records(table.reset_index(names="network")) for name, table in tables.items()}
        show_json(document | {"disagreement": found.disagreement})
    else:
        times = found.figure10
        times[list(paper.SIX)] *= 1e3
        show_frame("Figure 9: networks and queries", found.figure9)
        show_frame("Figure 10: mean milliseconds", times[list(paper.SIX)].rename(columns=title))
        show_frame("Figure 10: ratios, and the published times", times.drop(columns=list(paper.SIX)))
        show_frame("What lies behind B/S", found.causes)
        say(f"On one query, two algorithms' log10 Z differ by at most {found.disagreement:.1g}.")
    _report_unanswered(found.rows)


def _report_unanswered(table: "pd.DataFrame") -> None:
    """An impossible or too large query is a result. A failed one is an error, once the rest are shown."""
    from bucketscope.engine.experiments.measurement import FAILED, OK

    rows = records(table[table.status != OK])
    for status in sorted({row["status"] for row in rows}, key=FAILED.__eq__):
        messages = [row["message"] for row in rows if row["status"] == status]
        line = f"{status.capitalize()}: {count(len(messages), 'row')}. The first: {messages[0]}"
        if status == FAILED:
            raise bs.Error(line)
        say(line, error=True)


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise bs.InputError(f"--values takes numbers with commas between, not {text!r}.") from None
