"""Real servers on loopback, started with the commands that the docs give."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import requests

CHECKOUT = Path(__file__).parents[2]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)


class Server:
    """A command in a process group of its own. What it prints goes to a file in its folder."""

    def __init__(self, command, folder, environment=None):
        self._words, self._folder = command.split(), Path(folder)
        self._folder.mkdir(parents=True, exist_ok=True)
        self._environment = os.environ | {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "MLFLOW_DISABLE_TELEMETRY": "true",
            **(environment or {}),
        }

    def __enter__(self):
        self.start()
        return self

    def start(self):
        with (self._folder / "server.log").open("a") as log:
            self.process = subprocess.Popen(
                self._words,
                cwd=self._folder,
                env=self._environment,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def __exit__(self, *error):
        self.kill()

    def kill(self):
        if self.process.returncode is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def await_answer(self, address):
        def answers():
            assert self.process.poll() is None, (self._folder / "server.log").read_text()
            with suppress(requests.ConnectionError):
                return requests.get(f"{address}/health").ok

        until(answers)


@contextmanager
def dask_cluster(folder, workers):
    """The scheduler's address, the scheduler and the workers. Each worker has a folder of its own."""
    from distributed import Client

    port, local = free_port(), "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0"
    address = f"tcp://127.0.0.1:{port}"
    importable = {
        "PYTHONPATH": os.pathsep.join([*filter(None, [os.environ.get("PYTHONPATH")]), str(CHECKOUT)])
    }
    with ExitStack() as stack:
        scheduler = stack.enter_context(Server(f"dask scheduler --port {port} {local}", folder / "scheduler"))
        command = f"dask worker {address} --nthreads 1 --local-directory . {local}"
        started = [
            stack.enter_context(Server(command, folder / f"worker-{i}", importable)) for i in range(workers)
        ]
        with Client(address, timeout=120, set_as_default=False) as client:
            until(lambda: len(client.nthreads()) == workers)
        yield address, scheduler, started
