"""The Share button, which also keeps the session's layout and the page's address up to date."""

import asyncio
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any
from weakref import WeakSet

import panel as pn
import param
from bokeh.document import Document

from bucketscope.apps.asking import AskedPart, Reply
from bucketscope.apps.jobs.admission import check_room
from bucketscope.apps.jobs.placing import queued
from bucketscope.apps.part import part_script, part_styles
from bucketscope.apps.query import Query
from bucketscope.apps.screen import Screen
from bucketscope.apps.session import Session
from bucketscope.apps.share import link
from bucketscope.apps.share.layout import checked_layout
from bucketscope.apps.share.opening import open_scenario
from bucketscope.apps.share.packing import is_quick_to_pack, link_parts
from bucketscope.apps.share.scenario import Scenario, parse_link
from bucketscope.apps.share.schema import VERSION, Plain
from bucketscope.apps.share.settings import SECTIONS
from bucketscope.engine.errors import InputError

_LONG_LINK = 50_000  # characters
_addressed: WeakSet[Document] = WeakSet()


class Sharer(AskedPart):
    """The browser joins `model_part` and `query_part` with its own step and layout to make the link.

    `layout` has the sections that the browser arranges, and `settings` those of the screens. `edition`
    moves on with each query and each scenario `opened`. While `is_settled`, the stage has this query's story.
    `model_key` tells the browser which network is open, so that it can keep the work on a large one.
    """

    owns_address = param.Boolean()
    longest = param.Integer(default=link.MAX_LINK)
    kept_part = param.String(default=f"scenario={VERSION}&kept=")
    open_part = param.String(default=link.model_part("open"))
    model_part = param.String()
    model_key = param.Dict(default={})
    query_part = param.String()
    is_unpackable = param.Boolean()
    screen = param.String()
    step = param.Integer(default=None)
    layout = param.Dict(default={})
    settings = param.Dict(default={})
    opened = param.Integer()
    edition = param.Integer()
    is_settled = param.Boolean()

    _esm = part_script("share/menu")

    def __init__(self, session: Session, screens: Mapping[str, Screen], is_served: bool) -> None:
        """A notebook's address is not the app's, and of two apps on one page the first has it."""
        document = pn.state.curdoc if is_served else None
        super().__init__(
            channel=session.channel,
            owns_address=document is not None and document not in _addressed,
            is_settled=session.outcome is not None,
            stylesheets=part_styles("share"),
            margin=0,
        )
        self._session, self._screens = session, screens
        self._unarranged = set(SECTIONS).intersection(session.layout)
        self._watched: set[str] = set()
        self._packing = asyncio.Lock()
        session.param.watch(self._follow_query, "query")
        session.param.watch(self._follow_view, ["step", "layout", "opened"], precedence=1)
        session.param.watch(self._follow_outcome, "outcome", precedence=1)
        self._follow_view()
        if document is not None and self.owns_address:
            _addressed.add(document)
            pn.state.onload(self._pack)  # see Part._handle_msg

    @property
    def is_lesson_asked(self) -> bool:
        """A lesson's link is `?lesson=name`, which the Learn screen reads."""
        return self.owns_address and "lesson" in pn.state.session_args

    def follow_screen(self) -> None:
        """Call this once the session's screen exists. It gets its section of a layout when it is shown."""
        name = self.screen = self._session.screen
        if name in SECTIONS and name in self._screens:
            pn.state.onload(partial(self._arrange_screen, name))  # at once, if the page has loaded

    def _arrange_screen(self, name: str) -> None:
        section, screen = SECTIONS[name], self._screens[name]
        if name in self._unarranged:
            section.arrange(screen, self._session.layout.get(name, {}))
            self._unarranged.discard(name)
        if name not in self._watched:
            self._watched.add(name)
            section.watch(screen, partial(self._note_settings, name))

    async def on_link(self, fragment: str, is_first: bool) -> Reply:
        read = partial(parse_link, f"#{fragment}")
        scenario = await self._work("opening the link", read, is_large=len(fragment) > _LONG_LINK)
        check_room(scenario.query.network)
        if is_first and self.is_lesson_asked:
            scenario = replace(scenario, screen="learn")
        open_scenario(self._session, scenario)
        return {}

    async def on_resume(self, fragment: str) -> Reply:
        """The link is about the open network, whatever model it names."""
        network = self._session.query.network
        scenario = await self._work("opening the link", partial(parse_link, f"#{fragment}", network))
        if network is self._session.query.network:
            open_scenario(self._session, scenario)
        return {}

    async def on_layout(self, layout: Plain, edition: int) -> Reply:
        if edition == self.edition:
            self._note(_sections(layout, of_screens=False) | self.settings)
        return {}

    async def on_file(self, step: int | None, layout: Plain) -> Reply:
        scenario = Scenario(self._session.query, step, layout, self._session.screen)
        stem = re.sub(r"[^\w-]+", "-", scenario.query.network.name).strip("-")[:80] or "network"
        return {"name": f"{stem}.scenario.json", "text": await self._work("writing the file", scenario.text)}

    def _note_settings(self, name: str, *_: Any) -> None:
        if name == self._session.screen and name not in self._unarranged:
            with suppress(InputError):  # a setting that the screen itself refuses
                self._note(self._session.layout | {name: SECTIONS[name].describe(self._screens[name])})

    def _note(self, layout: Plain) -> None:
        checked = checked_layout(layout, self._session.query.network)
        self._session.layout = {name: section for name, section in checked.items() if section}

    def _follow_view(self, *_: Any) -> None:
        session = self._session
        is_opened = session.opened != self.opened
        self.param.update(
            step=session.step,
            layout=_sections(session.layout, of_screens=False),
            settings=_sections(session.layout, of_screens=True),
            opened=session.opened,
            edition=self.edition + is_opened,
        )
        if is_opened:
            self._unarranged = set(SECTIONS)
            self.follow_screen()

    def _follow_query(self, _: param.parameterized.Event) -> None:
        with param.parameterized.batch_call_watchers(self):
            self.param.update(edition=self.edition + 1, is_settled=False)
            self._follow_view()
            if self.owns_address:
                self._pack()

    def _follow_outcome(self, _: param.parameterized.Event) -> None:
        self.is_settled = self._session.outcome is not None

    def _pack(self) -> None:
        query = self._session.query
        if is_quick_to_pack(query):
            self.param.update(link_parts(query))
        else:
            self.param.update(model_part="", query_part="", model_key={}, is_unpackable=False)
            param.parameterized.async_executor(partial(self._pack_slowly, query))

    async def _pack_slowly(self, query: Query) -> None:
        async with self._packing:
            if query is self._session.query:
                parts = await queued(link_parts, query)
                if query is self._session.query:
                    self.param.update(parts)


def _sections(layout: Plain, *, of_screens: bool) -> Plain:
    return {name: section for name, section in layout.items() if (name in SECTIONS) == of_screens}
