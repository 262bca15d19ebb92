"""The Edit screen. The browser keeps the drafts; the one in hand is changed here, off the event loop."""

import base64
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import param

from bucketscope.apps.asking import AskedPart, Reply
from bucketscope.apps.edit import rows
from bucketscope.apps.edit.desk import Desk, carried_over
from bucketscope.apps.edit.sketch import Sketch
from bucketscope.apps.edit.stored import sketch_from, sketch_text
from bucketscope.apps.messages import Count, called_with
from bucketscope.apps.part import Part, part_script
from bucketscope.apps.screen import Screen
from bucketscope.apps.session import Session
from bucketscope.engine.errors import InputError
from bucketscope.engine.formats.files import READERS, WRITERS
from bucketscope.engine.formats.limits import MAX_PASTED
from bucketscope.engine.wording import listing
from bucketscope.viz.assets import stylesheet

_CSS = Path(__file__).resolve().parents[1] / "css" / "edit"
_EDITS: dict[str, Callable[..., Sketch]] = {
    edit.__name__: edit
    for edit in (
        Sketch.rename,
        Sketch.add_variable,
        Sketch.rename_variable,
        Sketch.delete_variable,
        Sketch.add_state,
        Sketch.rename_state,
        Sketch.delete_state,
        Sketch.add_arc,
        Sketch.remove_arc,
        rows.type_cell,
        rows.scale_row,
        rows.revert_row,
    )
}


class EditToolbar(Part):
    """Its buttons speak to the editor in the browser."""

    formats = param.List(default=[[r.title, r.extensions[0]] for r in READERS if r.extensions[0] in WRITERS])

    _esm = part_script("edit/toolbar")


class Editor(AskedPart):
    """Each reply has the new `view`, and the sketch's `text` if that has changed.

    `open_network` describes the page's network. Its `serial` moves on when another is opened.
    """

    page_channel = param.String()
    longest_paste = param.Integer(default=MAX_PASTED)
    open_network = param.Dict(default={})

    _esm = part_script("edit/editor")

    def __init__(self, session: Session, channel: str) -> None:
        super().__init__(
            channel=channel,
            page_channel=session.channel,
            stylesheets=[stylesheet(_CSS / "menu.css", _CSS / "editor.css")],
            sizing_mode="stretch_both",
            margin=0,
        )
        self._session, self._desk = session, Desk(Sketch())
        self._followed = session.query.network
        self._describe(serial=0)

    def follow_network(self) -> None:
        if self._session.query.network is not self._followed:
            self._followed = self._session.query.network
            self._describe(self.open_network["serial"] + 1)

    async def on_new(self) -> Reply:
        return await self._take_up(Sketch)

    async def on_copy(self) -> Reply:
        return await self._take_up(lambda: Sketch.of(self._session.query.network))

    async def on_restore(self, text: str) -> Reply:
        return await self._take_up(lambda: sketch_from(text))

    async def on_select(self, variable: Count, row: Count = 0) -> Reply:
        return await self._after("opening the table", lambda desk: desk.select(variable, row))

    async def on_edit(self, edit: str, **details: Any) -> Reply:
        sketch = self._desk.sketch
        if edit not in _EDITS or any(isinstance(place, int) and place < 0 for place in details.values()):
            raise InputError("There is no such edit.")
        shown = len(sketch.variables) if edit == "add_variable" else details.get("child")
        make = partial(called_with, _EDITS[edit], sketch, details=details)
        return await self._after("making the edit", lambda desk: desk.change(make(), shown))

    async def on_paste(self, variable: Count, row: Count, column: Count, text: str) -> Reply:
        paste = partial(rows.paste, self._desk.sketch, variable, row, column, text)
        sketch, warnings = await self._work("pasting", paste)
        return await self._after("pasting", lambda desk: desk.change(sketch)) | {"warnings": warnings}

    async def on_undo(self) -> Reply:
        return await self._after("undoing", Desk.undo)

    async def on_redo(self) -> Reply:
        return await self._after("redoing", Desk.redo)

    async def on_undo_opening(self) -> Reply:
        self._session.undo()
        return {}

    async def on_use(self) -> Reply:
        before, desk = self._session.query, self._desk.copy()
        try:
            query, dropped = await self._work(
                "making the network", lambda: carried_over(before, desk.finished())
            )
        except InputError as fault:
            return await self._refusal(fault, desk)
        self._followed = query.network
        self._session.edit(query)
        self._session.screen = "explore"
        self._describe(self.open_network["serial"])
        texts = listing([finding.text for finding in dropped])
        return {
            "warnings": [f"Findings that do not fit this network were retracted: {texts}."] * bool(dropped)
        }

    async def on_download(self, ending: str) -> Reply:
        desk = self._desk.copy()
        try:
            name, data, warnings = await self._work("writing the file", partial(desk.file, ending))
        except InputError as fault:
            return await self._refusal(fault, desk)
        return {"file": {"name": name, "data": base64.b64encode(data).decode()}, "warnings": warnings}

    def _describe(self, serial: int) -> None:
        name, is_default = self._followed.name or "the open network", self._session.is_untouched
        self.open_network = {"serial": serial, "name": name, "isDefault": is_default}

    async def _take_up(self, make: Callable[[], Sketch]) -> Reply:
        def work() -> tuple[Desk, Reply]:
            desk = Desk(make())
            return desk, {"view": desk.view()}

        self._desk, reply = await self._work("opening the draft", work)
        return reply

    async def _refusal(self, fault: InputError, desk: Desk) -> Reply:
        """`desk` has moved to the row at fault."""
        view, self._desk = await self._work("opening the table", desk.view), desk
        return {"refused": str(fault), "view": view}

    async def _after(self, stage: str, act: Callable[[Desk], None]) -> Reply:
        before, desk = self._desk.sketch, self._desk.copy()

        def work() -> Reply:
            act(desk)
            return {"view": desk.view()} | (
                {} if desk.sketch is before else {"text": sketch_text(desk.sketch)}
            )

        reply, self._desk = await self._work(stage, work), desk
        return reply


class EditScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        styles = [stylesheet(_CSS / "menu.css", _CSS / "toolbar.css")]
        self.toolbar = EditToolbar(
            channel=self.channel, stylesheets=styles, sizing_mode="stretch_width", margin=0
        )
        self.body: Editor = Editor(session, self.channel)

    def refresh(self) -> None:
        self.body.follow_network()
