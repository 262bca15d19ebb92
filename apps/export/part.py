"""The header's Export menu. Files go to the browser as downloads, and none is written on the server."""

import base64
import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import param

from bucketscope.apps.approximate_screen import ApproximateScreen
from bucketscope.apps.jobs.placing import in_worker, when_shared, when_slow
from bucketscope.apps.outcome import work_out
from bucketscope.apps.part import Part, part_script, part_styles
from bucketscope.apps.screen import Screen
from bucketscope.apps.session import Session
from bucketscope.apps.share.layout import checked_layout
from bucketscope.engine.errors import InputError
from bucketscope.engine.progress import Progress
from bucketscope.viz.overall import Result

# What the menu can ask for: the end of the file's name, and the format's choices.
_KINDS: dict[str, tuple[str, dict[str, str]]] = {
    "page": (".html", {}),
    "slides": (".slides.html", {}),
    "gif": (".gif", {}),
    "worked": (".md", {}),
    **{pane: (f"-{pane}.svg", {"pane": pane}) for pane in ("network", "tree")},
    **{table: (f"-{table}.csv", {"table": table}) for table in ("marginals", "buckets", "steps")},
}


class ExportMenu(Part):
    """The browser draws the panes on screen by itself. `stem` starts each file's name."""

    stem = param.String()
    screen = param.String()
    report = param.Dict(default={})

    _esm = part_script("export/menu")

    def __init__(self, session: Session, screens: Mapping[str, Screen]) -> None:
        styles = part_styles("share") + part_styles("export")
        super().__init__(channel=session.channel, stylesheets=styles, margin=0)
        self._session, self._screens, self._job = session, screens, session.new_job()
        self._job.param.watch(lambda event: self.param.update(report=event.new), "report")
        session.param.watch(self._follow, ["query", "screen"])
        self._follow()

    def on_make(self, kind: str, steps: str, layout: dict[str, Any], ticket: str) -> None:
        """`ticket` comes back with the file, so that only the view that asked downloads it."""
        if kind not in _KINDS:
            return
        ending, choices = _KINDS[kind]
        name = self.stem + ending
        work = self._work(name, choices | ({"steps": steps} if kind in ("slides", "gif") else {}), layout)

        def deliver(content: bytes) -> None:
            self._send_msg({"ticket": ticket, "name": name, "data": base64.b64encode(content).decode()})

        self._job.report = {}
        place = in_worker if kind == "gif" else when_slow if ending.endswith(".csv") else when_shared
        self._job.start(partial(place, work), deliver)

    def on_cancel(self) -> None:
        self._job.cancel()

    def _work(
        self, name: str, choices: dict[str, str], layout: dict[str, Any]
    ) -> Callable[[Progress], bytes]:
        """It holds what is shown now, whatever the user does next."""
        session, screen = self._session, self._screens.get(self._session.screen)
        if isinstance(screen, ApproximateScreen):
            return partial(_of_run, screen.bench.view.result, name, choices)
        query, outcome, step = session.query, session.outcome, session.step

        def work(progress: Progress) -> bytes:
            from bucketscope.apps.export.files import Format, of_outcome

            wanted, arranged = Format.named(name, **choices), checked_layout(layout, query.network)
            return of_outcome(outcome or work_out(query, progress), step, arranged, wanted, progress)

        return work

    def _follow(self, *_: Any) -> None:
        stem = re.sub(r"[^\w-]+", "-", self._session.query.network.name)[:60].strip("-")
        self.param.update(stem=stem or "network", screen=self._session.screen)


def _of_run(result: Result | None, name: str, choices: dict[str, str], progress: Progress) -> bytes:
    # Imported when first needed, so that no page waits for the exporters to load.
    from bucketscope.apps.export.formats import Format
    from bucketscope.viz.export.subject import Subject

    if result is None:
        raise InputError("Finish a run first, so that there is one to export.")
    subject = Subject(result.run, origin=result.origin)
    return Format.named(name, **choices).content(subject, progress)
