"""Running commands as a user with the project's environment active would."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import requests

CHECKOUT = Path(__file__).parents[2]


def _environment(changes):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return os.environ | {"PATH": path, "MLFLOW_DISABLE_TELEMETRY": "true"} | (changes or {})


def shell(command, folder, environment=None):
    done = subprocess.run(
        ["bash", "-c", command], cwd=folder, env=_environment(environment), capture_output=True, text=True
    )
    assert done.returncode == 0, f"{command}\n{done.stdout[-2000:]}\n{done.stderr[-4000:]}"
    return done.stdout


@contextmanager
def serving(command, folder, environment=None):
    """Starts a server whose command has `{port}` in it, and gives its address once it answers."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    server = subprocess.Popen(
        ["bash", "-c", command.format(port=port)],
        cwd=folder,
        env=_environment(environment),
        start_new_session=True,
    )
    address = f"http://127.0.0.1:{port}"
    try:
        for _ in range(600):
            assert server.poll() is None, f"{command} stopped"
            try:
                requests.get(f"{address}/health")
                break
            except requests.ConnectionError:
                time.sleep(0.2)
        yield address
    finally:
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()
