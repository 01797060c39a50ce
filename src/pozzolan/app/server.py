"""Serving the page: on loopback, or behind a password."""

import ipaddress
import logging
import os
import secrets
import signal
import tempfile
import webbrowser
from pathlib import Path
from urllib.parse import urlsplit

import waitress
from flask import Flask, Response, request

from pozzolan.app.page import build_app
from pozzolan.app.state import AppState
from pozzolan.data.reading.grid import MAX_BYTES
from pozzolan.errors import PozzolanError
from pozzolan.listening import listening_socket, url_of
from pozzolan.tracking.workspace import Workspace

FIRST_PORT, THREADS = 7860, 8
USER = "pozzolan"
PASSWORD_VARIABLE = "POZZOLAN_APP_PASSWORD"
SIGN_IN = {"WWW-Authenticate": 'Basic realm="Pozzolan", charset="UTF-8"'}
OWN_CONTENT_ONLY = (
    "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'self'"
)


def serve(
    workspace: Workspace,
    model: str | None,
    host: str,
    port: int | None,
    browse: bool,
    read_only: bool = False,
) -> None:
    """Runs until it is interrupted. Uploads and downloads are deleted then."""
    password = os.environ.get(PASSWORD_VARIABLE)
    if not password and not is_loopback(host):
        raise PozzolanError(
            f"On {host}, others could use your models and data. Put a password in {PASSWORD_VARIABLE}, "
            "or leave out --host."
        )
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns whenever a request has to wait
    with tempfile.TemporaryDirectory(prefix="pozzolan-app-", ignore_cleanup_errors=True) as folder:
        state = AppState(workspace, Path(folder), model, read_only)
        if model:
            state.load(next(iter(state.choices())))
        _guard(app := build_app(state), password)
        listening = listening_socket(host, port, FIRST_PORT)
        address = url_of(host, listening.getsockname()[1])
        print(f"Pozzolan is at {address}" + (f" (user name: {USER})" if password else ""), flush=True)
        if browse:
            webbrowser.open(address)
        waitress.create_server(
            app, sockets=[listening], threads=THREADS, max_request_body_size=MAX_BYTES
        ).run()
        if state.training:
            state.training.stop()


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _guard(app: Flask, password: str | None) -> None:
    """Another site's page cannot post to the app: its routes take JSON or PUT, which browsers hold back."""

    @app.before_request
    def admit() -> Response | None:
        if password:
            given = request.authorization
            if given and given.username == USER and _are_equal(given.password or "", password):
                return None
            return Response("Sign in to use Pozzolan.", 401, SIGN_IN)
        # Another site can point its own name at loopback, and then read this page from a visitor's browser.
        if not is_loopback(urlsplit(request.host_url).hostname or ""):
            return Response(f"To use another name than localhost, set {PASSWORD_VARIABLE}.", 400)
        return None

    @app.after_request
    def restrict(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = OWN_CONTENT_ONLY
        return response


def _are_equal(given: str, password: str) -> bool:
    return secrets.compare_digest(given.encode(), password.encode())
