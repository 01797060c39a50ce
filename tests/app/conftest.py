import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager

import numpy as np
import pytest

import pozzolan
from pozzolan.api.promote import promote
from tests.simulated import concretes, graded

NASTY = "<img src=x onerror=alert(1)> ${7*7} {{x}}"
# The command line, in a process that reports and refuses any look-up of another host or connection to one.
WATCHED = """
import sys
def watch(event, arguments):
    address = {"socket.getaddrinfo": arguments, "socket.connect": arguments[-1:] and arguments[-1]}.get(event)
    if isinstance(address, tuple) and address[0] not in ("127.0.0.1", "::1", "localhost", "0.0.0.0"):
        print("Reached for", address, flush=True)
        raise OSError
sys.addaudithook(watch)
from pozzolan.cli import main
main()
"""
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
QUICK = {"trials": 1, "jobs": 1, "families": ["linear"]}


@pytest.fixture(scope="session")
def workspace(tmp_path_factory):
    """Models of simulated concretes.

    `strength` is in Production, and has a newer version that predicts the slump too. `grade` has classes
    and a header that are markup. `coin` predicts a toss.
    """
    folder = tmp_path_factory.mktemp("app")
    quick = QUICK | {"workspace": folder}
    table = concretes().to_frame()
    table.to_csv(folder / "mixes.csv", index=False)
    pozzolan.train(folder / "mixes.csv", name="strength", **quick)
    promote("strength", workspace=folder)
    table["Slump (mm)"] = 2 * table["Water (kg/m3)"] - 200 + table["Gravel (kg/m3)"] % 10
    pozzolan.train(table, name="strength", target=["Strength", "Slump"], **quick)
    classes = graded(classes=("low", NASTY)).to_frame()
    classes[f"Note {NASTY}"] = ["<b>a</b>", "<i>b</i>"] * 60
    pozzolan.train(classes, name="grade", target="Grade", inputs=[f"Note {NASTY}"], **quick)
    tosses = graded(40).to_frame().assign(Grade=np.random.default_rng(1).permutation(["heads", "tails"] * 20))
    pozzolan.train(tosses, name="coin", target="Grade", **quick)
    return folder


@pytest.fixture(scope="session")
def serving():
    pytest.importorskip("waitress")

    @contextmanager
    def serve(folder, *options, **environment):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        command = [sys.executable, "-c", WATCHED, "app", "--port", str(port), *options]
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
    """Fails its test if the page asks for anything from another host, runs a user's text or has an error."""
    context, faults = browser.new_context(viewport={"width": 1280, "height": 900}), []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    context.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), refuse)
    context.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    context.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    context.on("weberror", lambda error: faults.append(error.error))
    context.set_default_timeout(90_000)
    yield context.new_page()
    context.close()
    assert faults == []
