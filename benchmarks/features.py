"""Every feature's time through the API, a notebook and the command line, on a small and two large networks.

Times are processor time, the least of a few runs after a first. The app has benchmarks of its own.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from time import process_time

import pandas as pd

import bucketscope as bs
from benchmarks.harness import guarded, hardware
from bucketscope.engine.experiments.queries import QueryShape, random_query


def features(name: str) -> dict[str, Callable[[], object]]:
    network = bs.load(name)
    evidence = random_query(network, QueryShape(len(network.names) // 5), 1).evidence
    run = bs.infer(network, evidence)
    one, other = run.plan.order[-2:]
    rule = f"`{one}` != '{network.states(one)[0]}' or `{other}` != '{network.states(other)[0]}'"
    run.save("kept.run.json.gz")
    bs.Scenario.of(name, evidence).save("kept.scenario.json")
    observed = [f"-e{variable}={state}" for variable, state in evidence.items()]

    def fresh() -> bs.Run:
        return bs.infer(network, evidence)

    def command(*words: str) -> Callable[[], object]:
        line = [Path(sys.executable).with_name("bucketscope"), words[0], name, *observed, *words[1:]]
        return lambda: subprocess.run(line, check=True, capture_output=True)

    return {
        "API: load": lambda: bs.load(name),
        "API: plan": lambda: bs.plan(network, evidence),
        "API: all marginals": lambda: fresh().marginals,
        "API: the same with a rule": lambda: bs.infer(network, evidence, [rule]).marginals,
        "API: buckets as a DataFrame": lambda: fresh().buckets,
        "API: every step's sentence": lambda: list(fresh().steps),
        "API: open a bucket": lambda: run.inspect(one).product.page(0, 20),
        "API: most probable explanation": run.most_probable,
        "API: a joint of two": lambda: run.joint([one, other]),
        "API: compare, as it repeats itself": lambda: bs.compare(network, evidence),
        "API: save a run": lambda: run.save("again.run.json.gz"),
        "API: open a run": lambda: bs.load_run("kept.run.json.gz"),
        "API: open a scenario": lambda: bs.load_scenario("kept.scenario.json"),
        **{
            f"API: export {ending}": lambda ending=ending: bs.export(fresh(), f"out{ending}")
            for ending in (".html", ".slides.html", ".svg", ".md", ".csv")
        },
        "API: export .gif of five steps": lambda: bs.export(run, "out.gif", steps=range(5)),
        "notebook: a widget and its run": lambda: bs.explore(network, evidence).run,
        "notebook: a run's picture": lambda: fresh()._repr_svg_(),
        "command: help": command("infer", "--help"),
        "command: plan": command("plan"),
        "command: infer": command("infer"),
        "command: compare": command("compare"),
        "command: export .html": command("export", "-o", "command.html"),
    }


def processor_seconds() -> float:
    """With those of the child processes that have ended."""
    return process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def milliseconds(name: str) -> dict[str, float]:
    found = {}
    name = name if name in bs.samples() else str(Path(name).resolve())
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for feature, call in features(name).items():
            times: list[float] = []
            while len(times) < 2 or (sum(times[1:]) < 0.2 and len(times) < 10):
                began = processor_seconds()
                call()
                times.append(processor_seconds() - began)
            found[feature] = 1e3 * min(times[1:])
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("networks", nargs="*", default=["alarm", "pigs", "diabetes"], help="samples or files")
    table = pd.DataFrame({name: guarded(milliseconds, name) for name in parser.parse_args().networks})
    print(f"Milliseconds; {hardware()}", table.to_string(float_format="{:,.1f}".format), sep="\n")


if __name__ == "__main__":
    main()
