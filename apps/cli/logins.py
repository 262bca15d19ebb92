"""The settings of Panel's basic authentication, for a class."""

import hmac
import json
import os
import secrets
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from bucketscope.engine.errors import InputError
from bucketscope.engine.formats.source import Source, shown

SECRET_VARIABLE = "PANEL_COOKIE_SECRET"

_SHORTEST_SECRET = 32
_PAGE = str(Path(__file__).with_name("login.html"))


def login_settings(path: str) -> dict[str, Any]:
    """For `pn.serve`. The file is read here: Panel takes a path that it cannot find for the password.

    The secret is taken out of the environment, where Panel would prefer it to the one given.
    """
    os.environ.pop("BOKEH_COOKIE_SECRET", None)
    secret = os.environ.pop(SECRET_VARIABLE, None) or secrets.token_urlsafe(_SHORTEST_SECRET)
    if len(secret) < _SHORTEST_SECRET:
        raise InputError(f"{SECRET_VARIABLE} needs at least {_SHORTEST_SECRET} characters.")
    logins = _logins(Source.read(path))
    # Panel trusts a signed cookie without looking at the logins, so a change to them must void it.
    key = hmac.new(os.fsencode(secret), json.dumps(logins, sort_keys=True).encode(), "sha256").hexdigest()
    pages = {"login_template": _PAGE, "logout_template": _PAGE}
    return {"basic_auth": logins, "cookie_secret": key, **pages}


def host_of(origin: str) -> str:
    """The host and port of an address, which may be pasted from a browser."""
    try:
        parts = urlsplit(origin if "//" in origin else f"//{origin}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not host or "*" in host or ":" in host:
        raise InputError(f"--origin takes one host, such as class.example.org, not {shown(origin)}.")
    return host if port in (None, 443) else f"{host}:{port}"  # a browser leaves HTTPS's own port out


def _logins(source: Source) -> dict[str, str]:
    from bucketscope.apps.share.text import parsed

    try:
        logins = parsed(source.text)
    except InputError as fault:
        raise InputError(f"{source.name}: {fault}") from None
    if not isinstance(logins, dict) or not logins:
        raise source.error('it must hold names and their passwords, as {"name": "password"}.')
    for name, password in logins.items():
        # Tornado strips the spaces from what is typed, so such a login could never be used.
        if not all(isinstance(text, str) and text == text.strip() != "" for text in (name, password)):
            raise source.error(
                f"{shown(name)} needs a name and a password in quotes, with no space at an end."
            )
    return logins
