"""Each feature through each interface, on simulated tables of growing size. Commands show peak memory too.

    python -m benchmarks.scaling [--rows 40 1000 10000 50000]

Training has the default families and two trials each, on every core.
"""

import argparse
import re
import shutil
import tempfile
from pathlib import Path

import pandas as pd
import yaml

import pozzolan
from benchmarks.measuring import header, median_seconds, row, run, served_seconds
from pozzolan.app.page import build_app
from pozzolan.app.state import AppState
from pozzolan.tracking.workspace import Workspace
from tests.simulated import concretes

AGES = (7, 28)


def measure(rows, folder):
    table = concretes(rows // len(AGES), AGES).to_frame()
    table.to_csv(folder / "mixes.csv", index=False)
    table.head(5).to_csv(folder / "five.csv", index=False)
    commands = {
        "inspect": ["mixes.csv"],
        "train": ["mixes.csv", "--trials", 2],
        "predict": ["mixes", "mixes.csv"],
        "explain": ["mixes", "five.csv"],
        "design": ["mixes", "--strength", 40],
        "report": ["mixes"],
    }
    costs = {
        f"`pozzolan {name}`": run(["pozzolan", name, *words], folder) for name, words in commands.items()
    }

    model, mix = pozzolan.load("mixes", folder), table.iloc[0, :-1]
    calls = {
        "Python: `inspect`": lambda: pozzolan.inspect(table),
        "Python: `load`": lambda: pozzolan.load("mixes", folder),
        "Python: `predict`, all rows": lambda: model.predict(table),
        **in_the_app(folder),
    }
    times = {name: median_seconds(call, 3) for name, call in calls.items()}
    times["Server: one row"] = served_seconds("models:/mixes/1", folder, mix.to_dict())
    costs |= {name: f"{seconds * 1000:,.0f} ms" for name, seconds in times.items()}
    return costs | through_dvc(folder)


def in_the_app(folder):
    """The requests that the page makes, without the browser."""
    client = build_app(AppState(Workspace(folder), folder, None, read_only=False)).test_client()
    file = client.put("/uploads?name=mixes.csv", data=(folder / "mixes.csv").read_bytes()).text

    def ask(route, **values):
        answer = client.post(route, json={"model": "mixes/1", **values})
        assert answer.status_code == 200, answer.text
        return answer.text

    def update():
        ask("/predict/answer")
        if chart := re.search('<img src="(.*?)"', ask("/predict/reasons")):
            client.get(chart[1])

    return {
        "App: an update, with its figures": update,
        "App: a file's predictions": lambda: ask("/file/predictions", file=file),
        "App: a design": lambda: ask("/design/mixes", **{"strength:MPa": "40"}),
    }


def through_dvc(folder):
    workspace = folder / "workspace"
    run(["pozzolan", "init", workspace], folder)
    (workspace / "data").mkdir()
    shutil.copy(folder / "mixes.csv", workspace / "data")
    (workspace / "pipelines/mixes.yaml").write_text("data: {files: [data/mixes.csv]}")
    params = yaml.safe_load((workspace / "params.yaml").read_text())
    (workspace / "params.yaml").write_text(
        yaml.safe_dump(params | {"recipes": ["mixes"], "search": {"trials": 2}})
    )
    return {
        name: run(["dvc", "repro"], workspace) for name in ("`dvc repro`, every stage", "`dvc repro` again")
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", nargs="+", type=int, default=[40, 1000, 10_000, 50_000])
    columns = {}
    for rows in parser.parse_args().rows:
        with tempfile.TemporaryDirectory() as folder:
            columns[f"{rows:,} rows"] = measure(rows, Path(folder))
    header("", *columns)
    for cells in pd.DataFrame(columns).itertuples():
        row(*cells)


if __name__ == "__main__":
    main()
