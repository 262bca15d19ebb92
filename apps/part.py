"""The base of the page's own browser components."""

import logging
from functools import partial
from pathlib import Path
from typing import Any

import panel as pn
import param
from panel.custom import JSComponent

from bucketscope.apps.messages import MAX_MESSAGE, called_with
from bucketscope.engine.errors import Error, InputError
from bucketscope.viz.assets import script, stylesheet

_APPS = Path(__file__).resolve().parent
_log = logging.getLogger(__name__)


def part_script(name: str) -> str:
    return script(_APPS / "js" / f"{name}.js")


def part_styles(name: str) -> list[str]:
    return [stylesheet(_APPS / "css" / f"{name}.css")]


class Part(JSComponent):
    """`model.send_msg({action: "retract", index: 2})` in the browser calls `on_retract(index=2)` here.

    Messages are the only way in: each must fit its handler's annotations, and no param is read back.
    """

    channel = param.String()

    _longest_message = MAX_MESSAGE

    _bundle_path = None  # else Panel searches the disk for one, three times a part

    @classmethod
    def _render_esm(cls, compiled: Any = True, server: bool = False) -> str:
        return str(cls._esm)

    def _get_properties(self, doc: Any) -> dict[str, Any]:
        """Named as a bundle, the script skips Panel's TypeScript compiler, which runs in the browser."""
        return super()._get_properties(doc) | {"bundle": f"bucketscope-{hash(self._esm)}"}

    @property
    def _linked_properties(self) -> tuple[str, ...]:
        return ()

    def _handle_msg(self, data: Any) -> None:
        # Panel discards what changes in a part before its page has loaded, so an answer then would be lost.
        if pn.state.loaded:
            self._hear(data)
        else:
            pn.state.onload(partial(self._hear, data))

    def _hear(self, data: Any) -> None:
        details = dict(data) if isinstance(data, dict) else {}
        try:
            self._act(details.pop("action", None), details)
        except Error as error:
            _log.warning("%s ignored a message. %.300r", type(self).__name__, str(error))
        except Exception:
            _log.exception("A request failed.")

    def _act(self, action: Any, details: Any) -> Any:
        name = f"on_{action}"
        if hasattr(Part, name) or not hasattr(self, name):  # Panel has `on_` methods of its own
            raise InputError("The page sent a request that is unknown here.")
        return called_with(getattr(self, name), details=details, longest=self._longest_message)
