"""A view of a session that can be shown any number of times."""

from collections.abc import Callable
from typing import Any, NamedTuple

import panel as pn
import param
from bokeh.document import Document
from bokeh.model import Model
from bokeh.models.widgets import Div

from bucketscope.apps.jobs.admission import page_refusal
from bucketscope.apps.jobs.visitors import COOKIE, current_page
from bucketscope.apps.mirror import Mirror
from bucketscope.apps.notebook import is_notebook
from bucketscope.apps.part import Part, part_script
from bucketscope.apps.session import Session
from bucketscope.apps.tuning import tune_server

NOTEBOOK_HEIGHT = 600  # what JupyterLab leaves of a 768-pixel window

# Where scripts run, Bokeh fills the output's root and this rule hides the still.
_STILL = (
    '<div class="bucketscope-still still-{root}">{html}</div>'
    "<style>body:has([data-root-id='{root}'] > *) .still-{root} {{ display: none; }}</style>"
)
_REFUSAL = '<p role="alert" style="margin: 30vh 0 0; max-width: 32em; font: 18px/1.5 system-ui">{}</p>'


class Presence(Part):
    """Says when a display comes onto the page and leaves it. With `hears_keys` it passes on its keys.

    The browser stores `cookie`, by which the server knows its other pages.
    """

    cookie = param.String()
    root_id = param.String()
    hears_keys = param.Boolean()

    _esm = part_script("presence")

    def __init__(self, session: Mirror, **settings: Any) -> None:
        super().__init__(channel=session.channel, margin=0, width=0, height=0, **settings)
        if cookie := current_page().visitor.cookie:
            self.cookie = f"{COOKIE}={cookie}"
        self._session = session

    def on_ready(self) -> None:
        self._session.resume()


class _Showing(NamedTuple):
    session: Mirror
    parts: list[pn.viewable.Viewable]


class Display(pn.Column):
    """Calls `build` anew, with a mirror of the session, wherever it is rendered.

    A Bokeh figure can be in one place only, so this is what lets a view stand in two cells. `still` gives
    the HTML that a saved notebook shows where scripts do not run.
    """

    def __init__(
        self,
        session: Session,
        build: Callable[[Session], Any],
        *,
        still: Callable[[], str] | None = None,
        hears_keys: bool = False,
        **layout: Any,
    ) -> None:
        size = {"height": NOTEBOOK_HEIGHT} if is_notebook() else {"sizing_mode": "stretch_both"}
        super().__init__(**{"sizing_mode": "stretch_width"} | (layout or size))
        self._session, self._build, self._still, self._hears_keys = session, build, still, hears_keys
        self._own_still = ""
        self._showings: dict[str, list[_Showing]] = {}

    def select(self, selector: Any = None) -> list[pn.viewable.Viewable]:
        parts = [part for shown in self._showings.values() for showing in shown for part in showing.parts]
        return super().select(selector) + [found for part in parts for found in part.select(selector)]

    def _get_objects(
        self, model: Model, old_objects: list[Any], doc: Document, root: Model, comm: Any = None
    ) -> tuple[list[Model], list[Model]]:
        tune_server()
        if refusal := page_refusal():
            return [Div(text=_REFUSAL.format(refusal), align="center")], []
        if comm and self._still and root.document is None:  # first, so that the view has its answer too
            self._leave_still(self._still(), root, is_root=model is root)
        mirror = Mirror(self._session)
        presence = Presence(mirror, root_id=root.ref["id"], hears_keys=self._hears_keys)
        parts: list[Any] = [pn.panel(self._build(mirror)), presence]
        if comm:  # a notebook drops or reorders what is sent before the output is on the page
            mirror.pause()
        self._showings.setdefault(root.ref["id"], []).append(_Showing(mirror, parts))
        return [part._get_model(doc, root, model, comm) for part in parts], []

    def _compute_sizing_mode(self, children: Any, props: Any) -> dict[str, Any]:
        return {}  # the view fills the display, which must not take its size from the view

    def _cleanup(self, root: Model | None = None) -> None:
        super()._cleanup(root)
        for mirror, parts in self._showings.pop(root.ref["id"], []) if root else []:
            for part in parts:
                part._cleanup(root)
            mirror.close()

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> Any:
        shown = super()._repr_mimebundle_(include, exclude)
        if shown and "text/html" in shown[0]:
            shown[0]["text/html"] += self._own_still
        return shown

    def _leave_still(self, html: str, root: Model, *, is_root: bool) -> None:
        """The output of a user's own layout is Panel's, so there the still gets an output of its own."""
        still = _STILL.format(root=root.ref["id"], html=html)
        if is_root:
            self._own_still = still
        else:
            from IPython.display import publish_display_data

            publish_display_data({"text/html": still})
