"""Each kind of export, by the ending of its file's name, and the choices that it takes."""

from dataclasses import dataclass, fields
from typing import Any

from bucketscope.engine import checks
from bucketscope.engine.errors import InputError
from bucketscope.engine.experiments.compare import Comparison, comparison
from bucketscope.engine.experiments.cost_model import CostModel
from bucketscope.engine.model.findings import as_arguments
from bucketscope.engine.progress import Progress
from bucketscope.viz.export import tables
from bucketscope.viz.export.choices import PANES, STEP_SIZES, TABLES, Size, Steps
from bucketscope.viz.export.subject import COMPARE, EXPLORE, Subject, elim_bel_beside
from bucketscope.viz.export.worked import worked

# The longer ending first.
CHOICES = {
    ".slides.html": ("steps", "size"),
    ".html": ("step",),
    ".svg": ("pane", "step", "size"),
    ".gif": ("steps", "size", "seconds"),
    ".md": (),
    ".csv": ("table",),
}
# The least and the most. A GIF's frames are all in memory at once.
_SIZES = {
    ".svg": ((240, 160), (100_000, 100_000)),
    ".slides.html": ((900, 520), (3840, 2160)),
    ".gif": ((900, 520), (1920, 1200)),
}
_SLIDE = (1280, 720)
_USUAL_FRAME, _LONGEST_FRAME = 1.2, 60  # seconds


@dataclass(frozen=True)
class Format:
    """It is checked when made, so that a slip is heard of before any inference."""

    ending: str
    pane: str | None = None
    step: int | None = None
    steps: Steps | None = None
    table: str | None = None
    size: Size | None = None
    seconds: float | None = None

    @classmethod
    def named(cls, name: str, **choices: Any) -> "Format":
        ending = next((ending for ending in CHOICES if name.lower().endswith(ending)), None)
        if ending is None:
            raise InputError(f"{name}: the name of an export ends in one of {', '.join(CHOICES)}.")
        return cls(ending, **choices)

    def __post_init__(self) -> None:
        for choice in fields(self)[1:]:
            if getattr(self, choice.name) is not None and choice.name not in CHOICES[self.ending]:
                takers = " and ".join(ending for ending, taken in CHOICES.items() if choice.name in taken)
                raise InputError(f"{choice.name} is for {takers} files, not {self.ending}.")
        named = {"pane": PANES, "table": TABLES}
        if isinstance(self.steps, str):
            named["steps"] = ("auto", *STEP_SIZES)
        elif self.steps is not None:
            object.__setattr__(self, "steps", [checks.whole("A step", at) for at in checks.names(self.steps)])
        for name, known in named.items():
            if (given := getattr(self, name)) is not None:
                object.__setattr__(
                    self, name, checks.one_of(name.replace("steps", "step size"), given, known)
                )
        if (
            self.seconds is not None
            and not 0.02 <= checks.positive("seconds", self.seconds) <= _LONGEST_FRAME
        ):
            raise InputError(f"A frame lasts 0.02 to {_LONGEST_FRAME} seconds, not {self.seconds}.")
        if self.size is not None:
            object.__setattr__(self, "size", self._checked_size(checks.names(self.size)))

    def _checked_size(self, size: list[Any]) -> Size:
        if len(size) != 2:
            raise InputError("size is a width and a height, in pixels.")
        least, most = _SIZES[self.ending]
        width, height = map(checks.whole, ("The width", "The height"), size, least)
        if width > most[0] or height > most[1]:
            raise InputError(f"A {self.ending} file is at most {most[0]}x{most[1]} pixels.")
        return width, height

    def content(self, subject: Subject | Comparison | CostModel, progress: Progress) -> bytes:
        """Each kind of picture imports its own libraries, which text does without."""
        if self.ending == ".svg":
            return self._picture(subject, progress).encode()
        if isinstance(subject, Comparison) and self.ending == ".csv" and self.table is None:
            return tables.frame_csv(subject.table)
        if not isinstance(subject, Subject):
            offered = ".svg or as one .csv table" if isinstance(subject, Comparison) else ".svg"
            raise InputError(f"A {type(subject).__name__} has no steps. Export it as {offered}.")
        steps, size = "auto" if self.steps is None else self.steps, self.size or _SLIDE
        match self.ending:
            case ".csv":
                return tables.table(subject, self.table or "marginals")
            case ".md":
                return worked(subject, progress).encode()
            case ".gif":
                from bucketscope.viz.export.gif import gif

                return gif(subject, steps, size, self.seconds or _USUAL_FRAME, progress)
            case ".slides.html":
                from bucketscope.viz.export.frames import slides

                return slides(subject, steps, size, progress).encode()
            case _:
                from bucketscope.viz.export.page import page

                return page(subject, self.step).encode()

    def _picture(self, subject: Subject | Comparison | CostModel, progress: Progress) -> str:
        from bucketscope.viz.export.still import svg

        if not isinstance(subject, Subject):
            pane = self.pane or ("timing" if isinstance(subject, Comparison) else "costs")
            return svg(subject, pane, size=self.size)
        pane = self.pane or ("network" if subject.screen == EXPLORE else "map")
        if PANES[pane] == COMPARE and pane != "costs":
            plan = subject.plan
            asked = plan.network, *as_arguments(plan.network, plan.findings)
            compared = comparison(*asked, order=elim_bel_beside(plan)[0], seed=plan.seed, progress=progress)
            return svg(compared, pane, size=self.size)
        return svg(subject, pane, self.step, size=self.size, within=None)
