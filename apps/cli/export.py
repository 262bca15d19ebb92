"""The command that writes a page, slides, a picture or a table."""

from contextlib import suppress
from typing import Annotated, Any

from cyclopts import Parameter

import bucketscope as bs
from bucketscope.apps.cli.options import Findings, split
from bucketscope.apps.cli.output import say
from bucketscope.apps.cli.waiting import awaited
from bucketscope.engine.formats.writing import write_whole
from bucketscope.engine.wording import memory_size

_ALGORITHM = "elim-pd"  # as Explore opens


def export(
    model: str,
    /,
    *,
    output: Annotated[str, Parameter(alias="-o")],
    algorithm: Annotated[str | None, Parameter(alias="-a")] = None,
    pane: str | None = None,
    step: int | None = None,
    steps: str | None = None,
    table: str | None = None,
    size: str | None = None,
    frame_seconds: float | None = None,
    findings: Findings | None = None,
) -> None:
    """Write an offline page, slides, an animated image, a picture, the worked elimination or a table.

    Example: bucketscope export insurance -e ThisCarCost=Million -o insurance.html

    Args:
        model: A sample's name, a network file, or a scenario's file or link.
        output: Its ending chooses the format: .html, .slides.html, .gif, .svg, .md or .csv.
        algorithm: As for infer; by default elim-pd.
        pane: For SVG: network, tree, sizes; timing, buckets, saving; or, of an approximate algorithm,
            map, errors, overall, values, losses, bounds.
        step: The step that an SVG shows or the page opens at; by default the answer.
        steps: For slides and GIF: removal, bucket, phase, auto, or steps' numbers such as 0,5-9.
        table: For CSV: marginals, buckets or steps.
        size: Of an SVG, a slide or a GIF, in pixels, such as 1280x720.
        frame_seconds: How long a GIF shows each step.
    """
    from bucketscope.apps.export.files import Format, exported

    choices = {"pane": pane, "step": step, "table": table, "seconds": frame_seconds}
    wanted = Format.named(output, **choices, steps=steps and _steps(steps), size=size and _size(size))
    findings = findings or Findings()
    findings.protect_inputs(model, output)

    def work(progress: bs.Progress) -> tuple[Any, bytes]:
        source = _source(model, algorithm, findings, progress)
        return source, exported(source, wanted, progress)

    source, content = awaited(work, output)
    write_whole(output, content)
    if isinstance(source, bs.ImpossibleEvidence):
        say(f"{source} The export shows why.", error=True)
    say(f"Wrote {output} ({memory_size(len(content))}).")


def _source(model: str, algorithm: str | None, findings: Findings, progress: "bs.Progress") -> Any:
    from bucketscope.apps.share.scenario import load_scenario, names_scenario

    if names_scenario(model):
        if algorithm or findings != Findings():
            raise bs.InputError("A scenario brings its own findings and settings, so it takes no others.")
        return load_scenario(model)
    network = bs.load(model)
    asked = (network, findings.observations(network), findings.constraint)
    try:
        options = findings.options("algorithm")
        return bs.infer(*asked, algorithm=algorithm or _ALGORITHM, progress=progress, **options)
    except bs.ImpossibleEvidence as impossible:
        return impossible


def _steps(text: str) -> Any:
    """
    >>> _steps("0, 5-7"), _steps("phase")
    ([0, 5, 6, 7], 'phase')
    """
    with suppress(ValueError):
        spans = [[int(end) for end in span.split("-", 1)] for span in split(text)]
        return [at for span in spans for at in range(span[0], span[-1] + 1)[:10_000]]
    return text


def _size(text: str) -> list[int]:
    try:
        return [int(side) for side in text.lower().replace("×", "x").split("x")]
    except ValueError:
        raise bs.InputError(f"--size is written as 1280x720, not {text!r}.") from None
