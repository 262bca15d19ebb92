"""The whole page: the header, and the screens under it."""

from typing import Any

import panel as pn

from bucketscope.apps.approximate_screen import ApproximateScreen
from bucketscope.apps.compare.screen import CompareScreen
from bucketscope.apps.edit.screen import EditScreen
from bucketscope.apps.explore_screen import ExploreScreen
from bucketscope.apps.export.part import ExportMenu
from bucketscope.apps.learn.screen import LearnScreen
from bucketscope.apps.masthead import Masthead
from bucketscope.apps.screen import Screen
from bucketscope.apps.session import Session
from bucketscope.apps.share.opening import open_scenario, scenario_of
from bucketscope.apps.share.part import Sharer
from bucketscope.apps.share.scenario import Scenario
from bucketscope.apps.upload import Opener
from bucketscope.viz.theme import SCHEME, ZOOM, css_colour

# The tabs, left to right. A tab's label is its name, capitalised.
SCREENS: dict[str, type[Screen]] = {
    "explore": ExploreScreen,
    "compare": CompareScreen,
    "approximate": ApproximateScreen,
    "edit": EditScreen,
    "learn": LearnScreen,
}


# In a narrow app, such as a notebook's cell, a screen's toolbar gets a row to itself.
_IN_TWO_ROWS = """@container (width < 1060px) {
  :host { flex-wrap: wrap !important; }
  .toolbar { flex: 1 0 100% !important; order: 1; margin-top: -10px !important; }
  .opener { flex: 1 0 auto !important; }
}"""


class App(pn.viewable.Viewer):
    """The whole page. `screens` holds those that have been opened."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.screens: dict[str, Screen] = {}
        is_served = pn.state.curdoc is not None and pn.state.curdoc.session_context is not None
        if is_served:
            pn.state.on_session_destroyed(lambda _: session.abandon_jobs())
        self._masthead = Masthead(session, list(SCREENS), is_served)
        self._toolbars = pn.Row(sizing_mode="stretch_width", css_classes=["toolbar"])
        self._bodies = pn.Column(sizing_mode="stretch_both")
        self._sharer = Sharer(session, self.screens, is_served)
        if self._sharer.is_lesson_asked:
            session.screen = "learn"
        files = [self._sharer, ExportMenu(session, self.screens)]
        opener = Opener(session, is_served)
        opener.css_classes = ["opener"]
        header = [self._masthead, opener, self._toolbars, *files]
        self._page = pn.Column(
            pn.Row(*header, sizing_mode="stretch_width", min_height=48, stylesheets=[_IN_TWO_ROWS]),
            self._bodies,
            css_classes=[f"bucketscope-{session.channel}"],
            sizing_mode="stretch_both",
            styles={
                "background": css_colour("page"),
                "color-scheme": SCHEME,
                "zoom": ZOOM,
                "container-type": "inline-size",
                "padding": "0 8px 8px",
                "min-height": "520px",
                "min-width": "900px",
            },
        )
        session.param.watch(self._show_screen, "screen")
        self._show_screen()

    @property
    def scenario(self) -> Scenario:
        """The whole view, to save or to link to. Setting it opens another, which Undo takes back."""
        return scenario_of(self.session)

    @scenario.setter
    def scenario(self, scenario: Scenario) -> None:
        open_scenario(self.session, scenario)

    def _show_screen(self, *_: Any) -> None:
        shown = self.session.screen
        with pn.io.hold():
            for name, screen in self.screens.items():
                screen.toolbar.visible = screen.body.visible = name == shown
            if shown not in self.screens:
                screen = self.screens[shown] = SCREENS[shown](self.session)
                self._toolbars.append(screen.toolbar)
                self._bodies.append(screen.body)
            self._masthead.param.update(screen=shown, keys_channel=self.screens[shown].channel)
            self._sharer.follow_screen()

    def __panel__(self) -> pn.Column:
        return self._page
