"""The commands that serve the app."""

import socket
from collections.abc import Callable
from typing import Annotated, Any

from cyclopts import Parameter, validators

import bucketscope as bs
from bucketscope.apps.cli.logins import host_of, login_settings
from bucketscope.apps.cli.options import Observed
from bucketscope.apps.cli.output import say

_ADDRESS = "127.0.0.1"

Port = Annotated[int, Parameter(validator=validators.Number(gte=0, lte=65535))]


def serve(
    model: str | None = None,
    /,
    *,
    findings: Observed | None = None,
    port: Port = 5006,
    no_browser: bool = False,
) -> None:
    """Open the app, on this computer only.

    Args:
        model: A sample's name, a network file, or a scenario's file or link, to open the app on.
        port: The port to serve on; 0 takes any that is free.
        no_browser: Print the address without opening a browser.
    """
    page = _page(model, findings or Observed())
    server = _started(page, _ADDRESS, port, websocket_origin=_local_origins(port))
    say(f"bucketscope is at http://localhost:{server.port}/ until you press Ctrl-C.")
    if not no_browser:
        server.io_loop.add_callback(server.show, "/")
    server.io_loop.start()


def classroom(
    logins: str,
    model: str | None = None,
    /,
    *,
    origin: list[str] | None = None,
    address: str = _ADDRESS,
    port: Port = 5006,
) -> None:
    """Serve the app to a class, behind a login. Set PANEL_COOKIE_SECRET for logins to outlive a restart.

    Args:
        logins: A JSON file of names and their passwords.
        model: A sample's name, a network file, or a scenario's file or link, to open the app on.
        origin: The host that students visit, if a proxy changes the Host header. Repeatable.
        address: The network interface to listen on. By default only this computer, for a proxy in front.
        port: The port to serve on; 0 takes any that is free.
    """
    settings = login_settings(logins)
    origins = [host_of(given) for given in origin or ()] + _local_origins(port)
    page = _page(model, Observed())
    server = _started(page, address, port, websocket_origin=origins, use_xheaders=True, **settings)
    _accept_own_origin()
    host = {_ADDRESS: "localhost", "0.0.0.0": socket.gethostname()}.get(address, address)
    say(f"bucketscope is at http://{host}:{server.port}/, behind a login, until you press Ctrl-C.")
    server.io_loop.start()


def _accept_own_origin() -> None:
    """Let a page connect to the host that it came from, under whatever name.

    Only behind a login: a stranger's name that is pointed at this server has no cookie for it.
    """
    from bokeh.server.views.ws import WSHandler
    from tornado.websocket import WebSocketHandler

    is_listed = WSHandler.check_origin

    def check_origin(handler: WSHandler, origin: str) -> bool:
        return WebSocketHandler.check_origin(handler, origin) or is_listed(handler, origin)

    WSHandler.check_origin = check_origin  # type: ignore[method-assign, assignment]


def _local_origins(port: int) -> list[str]:
    """Given none, Bokeh allows localhost at the port that it gets."""
    return [f"{host}:{port}" for host in ("localhost", _ADDRESS)] if port else []


def _started(page: Callable[[], Any], address: str, port: int, **settings: Any) -> Any:
    # Imported once the files are known to be good, as Panel takes a second.
    import panel as pn

    from bucketscope.apps.warming import warm_up

    warm_up()
    quiet: dict[str, Any] = {"start": False, "show": False, "verbose": False}
    try:
        server = pn.serve({"/": page}, address=address, port=port, title="bucketscope", **quiet, **settings)
    except OSError as fault:
        choice = "--port" if address == _ADDRESS else "--port or --address"
        raise bs.InputError(
            f"Cannot serve on port {port} ({fault.strerror}). Try another {choice}."
        ) from None
    server.start()
    return server


def _page(model: str | None, findings: Observed) -> Callable[[], Any]:
    """What makes each visitor's app."""
    from bucketscope.apps.query import Query
    from bucketscope.apps.share.scenario import load_scenario, names_scenario

    if model is not None and names_scenario(model):
        if findings != Observed():
            raise bs.InputError("A scenario holds its own findings, so it takes no -e or -c.")
        scenario = load_scenario(model)
        return lambda: bs.explore(scenario)
    network = None if model is None else bs.load(model)
    evidence = findings.observations(network)
    if network is not None:
        Query.checked(network, evidence, findings.constraint)
    elif findings.constraint:
        raise bs.InputError("Constraints need a model.")
    opened = model if model is None or model.lower() in bs.samples() else network
    return lambda: bs.explore(opened, evidence, findings.constraint)
