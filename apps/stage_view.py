"""The stage in a live page: stories go to it, and its clicks and keys come back."""

from collections.abc import Callable
from contextlib import suppress

import panel as pn
import param

from bucketscope.apps.part import Part, part_script, part_styles
from bucketscope.apps.session import Session
from bucketscope.engine.errors import InputError
from bucketscope.viz.stage import Stage


class StageLink(Part):
    """Carries `picture` and `story` to the stage, and shows the session's job over the network.

    Set `picture` first: the stage takes both when `story` changes. `refresh` is called when the browser is
    ready, so that a page nobody opens does no work, and when the user asks for stopped work again.
    """

    picture = param.String()
    story = param.String()
    opening_step = param.Integer(default=-1)  # where the story opens, if not at its answer
    report = param.Dict(default={})

    _esm = part_script("stage_link")

    def __init__(self, session: Session, refresh: Callable[[], None]) -> None:
        super().__init__(channel=session.channel, stylesheets=part_styles("stage_link"), margin=0)
        self._session, self._refresh = session, refresh
        session.job.param.watch(lambda event: self.param.update(report=event.new), "report")

    def on_refresh(self) -> None:
        self._refresh()

    def on_cancel(self) -> None:
        self._session.job.cancel()

    def on_pick(self, variable: str, state: str, shift: bool) -> None:
        query = self._session.query
        with suppress(InputError):  # a click on a network that has just been replaced
            query.network.state_index(query.network.index(variable), state)
            self._session.edit((query.shift_clicked if shift else query.clicked)(variable, state))


class StageView:
    """The stage's panes as Panel objects, for a screen to arrange."""

    def __init__(self, session: Session, refresh: Callable[[], None]) -> None:
        stage = Stage(session.channel)
        self.link = StageLink(session, refresh)
        network, self.tree, self.sizes, self.timeline = (
            pn.pane.Bokeh(model, margin=0)
            for model in (stage.network, stage.tree, stage.sizes, stage.timeline)
        )
        self.network = pn.Column(network, self.link, sizing_mode="stretch_both", margin=0)
