import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager

import pytest

import pozzolan
from tests.simulated import concretes, graded

NASTY = "<img src=x onerror=alert(1)> ${7*7} {{x}}"
# The command line, in a process that reports and refuses any look-up of another host or connection to one.
WATCHED = """
import sys
def watch(event, arguments):
    address = {"socket.getaddrinfo": arguments, "socket.connect": arguments[-1:] and arguments[-1]}.get(event)
    if isinstance(address, tuple) and address[0] not in ("127.0.0.1", "::1", "localhost"):
        print("Reached for", address, flush=True)
        raise OSError
sys.addaudithook(watch)
import gradio.processing_utils, gradio.routes
async def fetch(url, *_, **__):  # stands in for Gradio's two ways to fetch a URL
    print("Reached for", url, flush=True)
    raise OSError
gradio.routes.secure_url_stream_response = gradio.processing_utils.async_ssrf_protected_download = fetch
from pozzolan.cli import main
main()
"""
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="session")
def workspace(tmp_path_factory):
    """Models of simulated concretes: `strength`, and `grade`, whose classes and one header are markup."""
    folder = tmp_path_factory.mktemp("app")
    quick = {"trials": 1, "jobs": 1, "families": ["linear"], "workspace": folder}
    classes = graded(classes=("low", NASTY)).to_frame()
    classes[f"Note {NASTY}"] = ["<b>a</b>", "<i>b</i>"] * 60
    pozzolan.train(classes, name="grade", target="Grade", inputs=[f"Note {NASTY}"], **quick)
    concretes().to_frame().to_csv(folder / "mixes.csv", index=False)
    pozzolan.train(folder / "mixes.csv", name="strength", **quick)
    return folder


@pytest.fixture(scope="session")
def serving():
    pytest.importorskip("gradio")

    @contextmanager
    def serve(folder, **environment):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        command = [sys.executable, "-c", WATCHED, "app", "--port", str(port)]
        with (
            tempfile.TemporaryFile("w+") as log,
            subprocess.Popen(
                command,
                cwd=folder,
                env=os.environ | environment,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            ) as server,
        ):
            try:
                yield re.match(r"Pozzolan is at (http://[\d.:]+)", server.stdout.readline())[1]
            finally:
                server.terminate()
            assert "Reached for" not in server.stdout.read()
            log.seek(0)
            assert "Traceback" not in (noise := log.read()), noise

    return serve


@pytest.fixture(scope="session")
def address(serving, workspace):
    with serving(workspace) as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("Chromium is not on PATH")
    playwright.expect.set_options(timeout=90_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def page(browser):
    """Fails its test if the page asks for anything from another host, or runs a user's text."""
    context, faults = browser.new_context(viewport={"width": 1280, "height": 900}), []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    context.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), refuse)
    context.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    context.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    context.set_default_timeout(90_000)
    yield context.new_page()
    context.close()
    assert faults == []
