"""One pane as SVG, with real text."""

from typing import Any

from bucketscope.engine import checks
from bucketscope.engine.errors import InputError
from bucketscope.engine.experiments.compare import Comparison
from bucketscope.engine.experiments.cost_model import CostModel
from bucketscope.engine.model.network import Network
from bucketscope.engine.planning.plan import Plan
from bucketscope.engine.run import Run
from bucketscope.viz.compare.comparison import comparison_story
from bucketscope.viz.compare.cost import cost_story
from bucketscope.viz.export.choices import PANES, Size
from bucketscope.viz.export.studio import studio
from bucketscope.viz.export.subject import COMPARE, Subject
from bucketscope.viz.picture import picture
from bucketscope.viz.story import untold_story

SCREENFUL = (960, 720)


def svg(
    result: Network | Plan | Run | Subject | Comparison | CostModel,
    pane: str = "network",
    step: int | None = None,
    *,
    size: Size | None = None,
    within: Size | None = SCREENFUL,
) -> str:
    """A pane at a step, by default the last.

    Without a `size` it takes the room that it needs, `within` a limit. A network that would exceed the
    limit shows less on each card, as it does in the app.
    """
    pane = checks.one_of("pane", pane, PANES)
    screen, subject, at = PANES[pane], None, None
    if isinstance(result, Comparison | CostModel):
        shown = _compared(result, pane)
    elif screen == COMPARE:
        source = "a CostModel" if pane == "costs" else "a comparison, as bs.comparison makes"
        raise InputError(f"The {pane} pane shows {source}.")
    elif isinstance(result, Network):
        if pane != "network":
            raise InputError(f"The {pane} pane shows a plan or a run, not a network alone.")
        shown = {"picture": picture(result), "story": untold_story(result, [], "")}
    else:
        subject = result if isinstance(result, Subject) else Subject(result)
        screen = subject.screen if pane == "sizes" else screen
        at = subject.step(step)
        shown = subject.shown(screen, at)
    with studio(screen, shown, subject.layout if subject else {}) as call:
        return str(call("still", pane, at, size, within))


def _compared(result: Comparison | CostModel, pane: str) -> dict[str, Any]:
    offered = ["costs"] if isinstance(result, CostModel) else ["timing", "buckets", "saving"]
    if pane not in offered:
        raise InputError(f"A {type(result).__name__} has no {pane} pane. Try {' or '.join(offered)}.")
    if isinstance(result, CostModel):
        return cost_story(result)
    if pane == "saving" and result.waterfall is None:
        raise InputError("The saving pane needs Elim-Bel, Elim-CPE, Elim-PD and Elim-Sparse.")
    return comparison_story(result, ())
