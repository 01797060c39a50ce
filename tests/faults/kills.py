"""Killing the real `pozzolan train` at random moments, and checking what is promised after each kill."""

import json
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import yaml

import pozzolan
from pozzolan.listener import Listener
from pozzolan.tracking.registry import Registry
from pozzolan.tracking.workspace import Workspace
from tests.simulated import concretes

NAME = "m"
RECIPE = {
    "name": NAME,
    "data": {"files": ["simulated.csv"]},
    "search": {"families": ["linear", "xgboost"], "trials": 6},  # two batches, so the sampler has a say
    "explain": {"rows": 20},
    "registry": {"promote": True},
}
COMMAND = [sys.executable, "-m", "pozzolan", "train", "recipe.yaml", "--jobs", "1", "--json"]
# A step begins when the command prints its name. The workers start just before the first line.
STEPS = ("The target", "Opening the stores", "Tuning", "Testing", "Explaining", "Registering")
TABLE = concretes(110, (7, 28)).to_frame()


@dataclass(frozen=True)
class Kill:
    step: str
    share: float
    signal: signal.Signals
    group: bool

    def __str__(self):
        whom = "group" if self.group else "parent"
        return f"{self.signal.name} to the {whom}, {self.share:.0%} through '{self.step}'"


def draw(rng: random.Random, count):
    """In the order of their steps, so that each kill falls on work that the last one left undone."""
    steps = sorted(rng.choices([*STEPS, "Tuning", "Registering"], k=count), key=STEPS.index)
    signals = (signal.SIGKILL, signal.SIGINT)
    return [Kill(step, rng.random(), rng.choice(signals), rng.random() < 0.5) for step in steps]


class Quiet(Listener):
    def note(self, text):
        pass


def answers(reference, folder):
    return pozzolan.load(reference, folder, Quiet()).predict(TABLE[::20])["prediction"].to_numpy()


def query(database, statement):
    if not database.exists():
        return []
    with closing(sqlite3.connect(database, timeout=60)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return connection.execute(statement).fetchall()


def archived(folder):
    """Each stored trial: its study, its id, and its outcome less the time that it took."""
    rows = query(
        folder / "optuna.db",
        "SELECT study_name, trial_id, value_json FROM studies JOIN trials USING (study_id) "
        "LEFT JOIN (SELECT * FROM trial_user_attributes WHERE key = 'outcome') USING (trial_id)",
    )
    return {(study, id_, str(json.loads(json.loads(text)) | {"seconds": 0})) for study, id_, text in rows}


def state(folder):
    """All that must come out as if nothing had happened."""
    database, workspace = folder / "mlflow.db", Workspace(folder)
    versions = Registry(workspace).versions(NAME)
    runs = workspace.client.search_runs([workspace.experiment(NAME)])
    return {
        "trials": sorted((study, outcome) for study, _, outcome in archived(folder)),
        "runs": sorted(
            (run.info.run_name, run.info.status, sorted(run.data.params.items()), sorted(run.data.metrics))
            for run in runs
        ),
        "running": query(database, "SELECT name FROM runs WHERE status = 'RUNNING'"),
        "models": sorted(
            query(database, "SELECT name, status FROM logged_models WHERE lifecycle_stage = 'active'")
        ),
        "versions": [(each.number, each.stage, dict(each.tags)) for each in versions],
        "aliases": workspace.client.get_registered_model(NAME).aliases,
        "answers": answers(NAME, folder).tolist(),
    }


class Harness:
    """With `serving`, a round starts with an older model in Production. Without, it has no stores yet."""

    def __init__(self, root: Path, serving: bool):
        self.root, self.serving, self._rounds = root, serving, 0
        self._start = root / "start"
        self._start.mkdir(parents=True)
        TABLE.to_csv(self._start / "simulated.csv", index=False)
        self._right = []
        if serving:
            older = RECIPE | {"search": {"families": ["knn"], "trials": 1}, "seed": 1}
            (self._start / "recipe.yaml").write_text(yaml.safe_dump(older))
            self._run(self._start)
            self._right.append(answers(f"{NAME}/Production", self._start))
        (self._start / "recipe.yaml").write_text(yaml.safe_dump(RECIPE))
        self._older = archived(self._start)
        folder = self._copy()
        self._result, self._seconds = self._run(folder)
        self.expected = state(folder)
        assert self._result["stage"] == "Production"
        self._right.append(np.array(self.expected["answers"]))

    def round(self, kills):
        """Makes the kills one after another, then resumes. Returns those that met a command still at work."""
        folder, landed = self._copy(), []
        with self._watching_production(folder):
            for kill in kills:
                before = archived(folder)
                self._run(folder, kill)
                assert before <= archived(folder), f"a finished trial was lost by {kill}"
                self._check_versions(folder)
                if self._has_finished(folder):
                    break
                landed.append(kill)
            else:
                kept = len(archived(folder) - self._older)
                result, _ = self._run(folder)
                assert result["resumed_trials"] == kept, "a finished trial was run again"
                varying = {"resumed_trials": 0, "seconds": 0}
                assert result | varying == self._result | varying
                assert not list((folder / "tmp").glob("pozzolan*/")), "a temporary folder was left"
        found = state(folder)
        for key, expected in self.expected.items():
            assert found[key] == expected, f"{key} differ after {'; '.join(map(str, kills))}"
        assert not found["running"]
        return landed

    def _copy(self):
        self._rounds += 1
        return Path(shutil.copytree(self._start, self.root / str(self._rounds)))

    def _run(self, folder, kill=None):
        (folder / "tmp").mkdir(exist_ok=True)
        command = subprocess.Popen(
            COMMAND,
            cwd=folder,
            env=os.environ | {"TMPDIR": str(folder / "tmp")},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
        )
        began, printed = {}, ""
        for line in command.stderr:
            printed += line
            began |= {step: time.monotonic() for step in (*STEPS, "Promoted") if line.startswith(step)}
            if kill and line.startswith(kill.step):
                time.sleep(kill.share * self._seconds[kill.step])
                (os.killpg if kill.group else os.kill)(command.pid, kill.signal)
                break
        # Every process that the command started holds these pipes, so they close only when none is left.
        try:
            output, rest = command.communicate(timeout=120)
        except subprocess.TimeoutExpired:
            os.killpg(command.pid, signal.SIGKILL)
            raise AssertionError(f"a process outlived {kill}") from None
        if kill:
            if kill.signal == signal.SIGINT and "Exception ignored" not in rest:  # Python's, in a finaliser
                assert "Traceback" not in rest and "Error" not in rest, f"{kill}\n{rest}"
            return None
        assert command.returncode == 0, printed
        return json.loads(output), {a: began[b] - began[a] for a, b in pairwise(began)}

    def _has_finished(self, folder):
        tagged = query(folder / "mlflow.db", "SELECT value FROM tags WHERE key = 'version'")
        return len(tagged) == len(self.expected["versions"])

    def _check_versions(self, folder):
        """Any version that exists is whole."""
        for (number,) in query(folder / "mlflow.db", "SELECT version FROM model_versions"):
            assert np.array_equal(answers(f"{NAME}/{number}", folder), self._right[number - 1])

    @contextmanager
    def _watching_production(self, folder):
        done, faults = threading.Event(), []

        def ask():
            for reference in (f"{NAME}/Production", f"{NAME}@champion"):
                given = answers(reference, folder)
                assert any(np.array_equal(given, right) for right in self._right)

        def watch():
            while self.serving and not done.wait(3):
                try:
                    ask()
                except Exception as error:
                    faults.append(error)

        watcher = threading.Thread(target=watch)
        watcher.start()
        try:
            yield
        finally:
            done.set()
            watcher.join()
        assert not faults, f"Production did not answer: {faults[0]!r}"
