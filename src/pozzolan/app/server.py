"""Serving the page: on loopback, or behind a password, and without reaching any other host."""

import ipaddress
import json
import os
import signal
import tempfile
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

import gradio as gr
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from pozzolan.app.page import build_page
from pozzolan.app.state import AppState
from pozzolan.data.reading.grid import MAX_BYTES
from pozzolan.errors import PozzolanError
from pozzolan.tracking.workspace import Workspace

USER = "pozzolan"
PASSWORD_VARIABLE = "POZZOLAN_APP_PASSWORD"
OWN_CONTENT_ONLY = "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; frame-ancestors 'self'"
THEME = gr.themes.Default(
    primary_hue="sky",
    neutral_hue="slate",
    font=["system-ui", "sans-serif"],
    font_mono=["ui-monospace", "monospace"],
).set(
    body_text_color_subdued="*neutral_500",
    button_primary_background_fill="#005a96",
    button_primary_background_fill_hover="#004a7c",
)


def serve(workspace: Workspace, model: str | None, host: str, port: int | None, browse: bool) -> None:
    """Runs until it is interrupted. Uploads and downloads are deleted then."""
    password = os.environ.get(PASSWORD_VARIABLE)
    if not password and not is_loopback(host):
        raise PozzolanError(
            f"On {host}, others could use your models and data. Put a password in {PASSWORD_VARIABLE}, "
            "or leave out --host."
        )
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory(prefix="pozzolan-app-", ignore_cleanup_errors=True) as folder:
        outputs = Path(folder, "outputs").resolve()
        outputs.mkdir()
        # Gradio serves whatever is in its cache, which by default all of a machine's apps share.
        os.environ.update(GRADIO_TEMP_DIR=str(Path(folder, "cache")), GRADIO_ANALYTICS_ENABLED="False")
        state = AppState(workspace, outputs, model)
        if model:
            state.model(state.choices()[0][1])
        page = build_page(state)
        try:
            _, address, _ = page.launch(
                server_name=f"[{host}]" if ":" in host else host,
                server_port=port,
                auth=(USER, password) if password else None,
                allowed_paths=[str(outputs)],
                max_file_size=MAX_BYTES,
                app_kwargs={"middleware": [Middleware(BaseHTTPMiddleware, dispatch=_guard(bool(password)))]},
                theme=THEME,
                css_paths=Path(__file__).with_name("page.css"),
                inbrowser=browse,
                footer_links=[],
                share=False,
                ssr_mode=False,
                mcp_server=False,
                run_history=False,
                enable_monitoring=False,
                quiet=True,
                prevent_thread_lock=True,
            )
        except OSError as error:
            raise PozzolanError(f"Cannot listen on {host}. Try another --port or --host.") from error
        print(f"Pozzolan is at {address}" + (f" (user name: {USER})" if password else ""), flush=True)
        page.block_thread()


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _guard(has_password: bool) -> Callable:
    async def guard(request: Request, respond: Callable[[Request], Awaitable[Response]]) -> Response:
        # Another site can point its own name at loopback, and then read this page from a visitor's browser.
        if not has_password and not is_loopback(request.url.hostname or ""):
            return PlainTextResponse(f"To use another name than localhost, set {PASSWORD_VARIABLE}.", 400)
        if await _names_a_url(request):
            return PlainTextResponse("This app fetches nothing from other addresses. Upload the file.", 403)
        response = await respond(request)
        response.headers["Content-Security-Policy"] = OWN_CONTENT_ONLY
        return response

    return guard


async def _names_a_url(request: Request) -> bool:
    """Whether Gradio would fetch a URL: one in the route, as in /file=URL, or one given as a file's path."""
    route = request.scope["path"]
    if "://" in route:
        return True
    if route == "/gradio_api/upload":  # holds only the files' contents, which are not read into memory
        return False
    paths = []
    with suppress(ValueError):  # not JSON, so Gradio finds no file in it either
        json.loads(await request.body(), object_hook=lambda each: paths.append(each.get("path")))
    return any(isinstance(path, str) and "://" in path for path in paths)
