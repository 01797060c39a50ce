"""Timing commands and calls, and printing the results as Markdown."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import psutil
import requests

from tests.end_to_end.shell import serving

ENVIRONMENT = os.environ | {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "MLFLOW_DISABLE_TELEMETRY": "true",
}


@dataclass(frozen=True)
class Cost:
    """`megabytes` is the peak resident memory of a command and all its children together."""

    seconds: float
    megabytes: float
    output: str

    def __str__(self):
        return f"{self.seconds:.1f} s, {self.megabytes:,.0f} MB"


def run(words, folder, exits=(0,)):
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as notes:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(
            list(map(str, words)), cwd=folder, env=ENVIRONMENT, stdout=output, stderr=notes
        )
        while True:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(True))))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.2 if time.perf_counter() - started > 5 else 0.02)
                break
        seconds = time.perf_counter() - started
        output.seek(0)
        notes.seek(0)
        if process.returncode not in exits:
            raise subprocess.SubprocessError(f"{words} failed:\n{notes.read()[-3000:]}")
        return Cost(seconds, peak / 2**20, output.read())


def median_seconds(call, repeats):
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    return float(np.median(times))


def import_seconds():
    """Of importing MLflow and scikit-learn, which stands for the machine's speed."""
    return np.median(
        [run(["python", "-c", "import mlflow, sklearn.ensemble"], ".").seconds for _ in range(5)]
    )


def served_seconds(uri, folder, mix):
    """Of one row's request to `mlflow models serve`."""
    command = f"mlflow models serve -m {uri} --env-manager local -p {{port}} >/dev/null 2>&1"
    with serving(command, folder) as address:
        post = partial(requests.Session().post, f"{address}/invocations", json={"dataframe_records": [mix]})
        return median_seconds(lambda: post().raise_for_status(), 100)


def use_one_core(core=0):
    """For this process and all that it starts."""
    os.sched_setaffinity(0, {sorted(os.sched_getaffinity(0))[core]})
    ENVIRONMENT.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")


def header(*names):
    row(*names)
    row(*["---"] * len(names))


def row(*cells):
    print("| " + " | ".join(f"{c:.3g}" if isinstance(c, float) else str(c) for c in cells) + " |", flush=True)
