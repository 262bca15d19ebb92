"""The left of the header, which chooses the screen and the network."""

from typing import Any

import param

from bucketscope.apps.jobs.admission import is_too_much
from bucketscope.apps.part import Part, part_script, part_styles
from bucketscope.apps.samples import is_sample
from bucketscope.apps.session import Session
from bucketscope.engine.model.network import Network
from bucketscope.sample_networks import SAMPLES

_OWN_LISTED = 20  # the picker keeps each of a user's own networks in memory


class Masthead(Part):
    """The name, the tabs and the network picker. It also hears the keys, and the page closing."""

    tabs = param.List()
    screen = param.String()
    keys_channel = param.String()
    choices = param.List()
    chosen = param.String()
    fills_page = param.Boolean()

    _esm = part_script("masthead")

    def __init__(self, session: Session, tabs: list[str], fills_page: bool) -> None:
        super().__init__(
            channel=session.channel,
            tabs=tabs,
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
        if name in self.tabs:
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
