"""The steps as pictures, one a step, and slides of them."""

from collections.abc import Callable
from typing import NamedTuple

from bucketscope.engine.errors import InputError
from bucketscope.engine.progress import DONE, Progress
from bucketscope.viz.export.choices import STEP_SIZES, Size, Steps
from bucketscope.viz.export.page import html_document, screen_panes
from bucketscope.viz.export.studio import studio
from bucketscope.viz.export.subject import Subject

USUAL_FRAMES, MOST_FRAMES = 120, 400


class Reel(NamedTuple):
    steps: list[int]
    drawings: list[str]
    fonts: str


def slides(subject: Subject, steps: Steps, size: Size, progress: Progress) -> str:
    """One HTML file, with a page for each step. It prints a step to a sheet."""
    reel = filmed(subject, steps, size, progress)
    pages = "\n".join(map('<section id="step-{}">{}</section>'.format, reel.steps, reel.drawings))
    styles = f"{reel.fonts} @page {{ size: {size[0]}px {size[1]}px; margin: 0; }}"
    return html_document(subject, "slides", styles, f"<main>\n{pages}\n</main>")


def filmed(subject: Subject, steps: Steps, size: Size, progress: Progress) -> Reel:
    caption, panes = subject.caption, screen_panes(subject)[:3]
    with studio(subject.screen, subject.shown(subject.screen), subject.layout) as call:
        chosen = _chosen(subject, steps, lambda size: call("stops", size))
        progress.start(len(chosen))
        progress.enter("drawing the steps")

        def draw(at: int) -> str:
            progress.check()
            progress.counters[DONE] += 1
            return str(call("frame", panes, at, caption, size))

        return Reel(chosen, [*map(draw, chosen)], call("fonts"))


def _chosen(subject: Subject, steps: Steps, stops: Callable[[str], list[int]]) -> list[int]:
    """`auto` is the finest size with few enough steps, or else the phases and an even share of the rest."""
    if not isinstance(steps, str):
        chosen = [subject.step(at) for at in steps]
    elif steps != "auto":
        chosen = stops(steps)
    else:
        every, buckets, phases = map(stops, STEP_SIZES)
        stride = -(-len(buckets) // (USUAL_FRAMES // 2)) if len(buckets) > USUAL_FRAMES else 1
        chosen = every if len(every) <= USUAL_FRAMES else sorted({*buckets[::stride], *phases})
    if not 0 < len(chosen) <= MOST_FRAMES:
        raise InputError(
            f"That makes {len(chosen):,} pictures, and 1 to {MOST_FRAMES} are allowed. "
            "Choose larger steps, or the HTML page, which holds any number."
        )
    return chosen
