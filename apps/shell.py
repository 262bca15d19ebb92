"""What surrounds a screen: the header, the tabs, the choice of network, and the keys."""

from typing import Any

import panel as pn
import param

from bucketscope.apps.approximate_screen import ApproximateScreen
from bucketscope.apps.compare.screen import CompareScreen
from bucketscope.apps.edit.screen import EditScreen
from bucketscope.apps.explore_screen import ExploreScreen
from bucketscope.apps.export.part import ExportMenu
from bucketscope.apps.jobs.admission import is_too_much
from bucketscope.apps.learn.screen import LearnScreen
from bucketscope.apps.part import Part, part_script, part_styles
from bucketscope.apps.samples import is_sample
from bucketscope.apps.screen import Screen
from bucketscope.apps.session import Session
from bucketscope.apps.share.opening import open_scenario, scenario_of
from bucketscope.apps.share.part import Sharer
from bucketscope.apps.share.scenario import Scenario
from bucketscope.apps.upload import Opener
from bucketscope.engine.model.network import Network
from bucketscope.sample_networks import SAMPLES
from bucketscope.viz.theme import SCHEME, ZOOM, css_colour

# The tabs, left to right. A tab's label is its name, capitalised.
SCREENS: dict[str, type[Screen]] = {
    "explore": ExploreScreen,
    "compare": CompareScreen,
    "approximate": ApproximateScreen,
    "edit": EditScreen,
    "learn": LearnScreen,
}

_OWN_LISTED = 20  # the picker keeps each of a user's own networks in memory

# In a narrow app, such as a notebook's cell, a screen's toolbar gets a row to itself.
_IN_TWO_ROWS = """@container (width < 1060px) {
  :host { flex-wrap: wrap !important; }
  .toolbar { flex: 1 0 100% !important; order: 1; margin-top: -10px !important; }
  .opener { flex: 1 0 auto !important; }
}"""


class Masthead(Part):
    """The name, the tabs and the network picker. It also hears the keys, and the page closing."""

    tabs = param.List()
    screen = param.String()
    keys_channel = param.String()
    choices = param.List()
    chosen = param.String()
    fills_page = param.Boolean()

    _esm = part_script("masthead")

    def __init__(self, session: Session, fills_page: bool) -> None:
        super().__init__(
            channel=session.channel,
            tabs=list(SCREENS),
            choices=[
                {
                    "name": name,
                    "title": entry.title,
                    "group": entry.group,
                    "hint": f"{entry.description} {entry.credit}",
                }
                for name, entry in SAMPLES.items()
            ],
            fills_page=fills_page,
            stylesheets=part_styles("header"),
            margin=0,
        )
        self._session = session
        self._own: dict[str, Network] = {}  # those that are not samples, by the picker's value
        session.param.watch(self._follow, "query")
        session.follow(session.job, ["report"], self._follow_if_stopped)
        self._follow()

    def on_network(self, name: str) -> None:
        if name in self._own:
            self._session.open(self._own[name])
        elif name in SAMPLES:  # any other text would be read as a file's path
            self.chosen = name
            self._session.open_sample(name)

    def on_screen(self, name: str) -> None:
        if name in SCREENS:
            self._session.screen = name

    def on_undo(self) -> None:
        self._session.undo()

    def on_redo(self) -> None:
        self._session.redo()

    def on_leave(self) -> None:
        self._session.cancel_jobs()

    def _follow(self, *_: Any) -> None:
        network = self._session.query.network
        name = network.name if is_sample(network) else f"own {id(network)}"
        if name not in SAMPLES and name not in self._own:
            self._own[name] = network
            namesakes = sum(own.name == network.name for own in self._own.values())
            title = (network.name or "Your network") + (f" ({namesakes})" if namesakes > 1 else "")
            choice = {"name": name, "title": title, "group": "Yours", "hint": ""}
            while len(self._own) > 1 and self._holds_too_much():
                del self._own[next(iter(self._own))]
            kept = [old for old in self.choices if old["name"] in SAMPLES or old["name"] in self._own]
            self.choices = [choice, *kept]
        self.chosen = name

    def _holds_too_much(self) -> bool:
        return len(self._own) > _OWN_LISTED or is_too_much(self._own.values())

    def _follow_if_stopped(self) -> None:
        if "stopped" in self._session.job.report:
            self._follow()


class App(pn.viewable.Viewer):
    """The whole page. `screens` holds those that have been opened."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.screens: dict[str, Screen] = {}
        is_served = pn.state.curdoc is not None and pn.state.curdoc.session_context is not None
        if is_served:
            pn.state.on_session_destroyed(lambda _: session.abandon_jobs())
        self._masthead = Masthead(session, is_served)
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
