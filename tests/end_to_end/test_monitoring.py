"""The commands of docs/monitoring.md on a simulated plant, whose strength falls by 12%."""

import json
import re
from contextlib import chdir

import pandas as pd

import pozzolan
from pozzolan.data.reading import from_frame
from pozzolan.evaluation.new_rows import score_new_rows
from pozzolan.tracking.registry import Registry
from pozzolan.tracking.workspace import Workspace
from tests.end_to_end.shell import shell
from tests.end_to_end.test_docs import blocks
from tests.end_to_end.test_pipeline import edit
from tests.plant import Plant, as_known

PAGE, PLANT = "docs/monitoring.md", Plant(12, a_day=1.5)
OLD = PLANT.log(220)
STEADY = pd.concat([OLD, PLANT.log(40, start=220)])
WEAK = pd.concat([STEADY, PLANT.log(60, -0.12, start=260)])


def save(log, path):
    as_known(log).to_csv(path, index=False, date_format="%d/%m/%Y")


def test_the_walkthrough(tmp_path):
    train, monitor, predict = blocks(PAGE, "sh")
    save(OLD, tmp_path / "plant.csv")
    quick = train.replace(".csv", ".csv --trials 1 --families linear --jobs 1")
    assert "On later months" in shell(f"set -e\n{quick}", tmp_path)
    save(WEAK, tmp_path / "plant.csv")
    assert re.fullmatch(
        r"(?s)Alarm: strength has fallen.*exit 3\n", shell(f"{monitor}echo exit $?", tmp_path)
    )
    assert "Cement (kg/m3)" in (tmp_path / "reports/plant/monitor.html").read_text()
    names = {}
    with chdir(tmp_path):
        exec(blocks(PAGE, "python")[0], names)
    client = Workspace(tmp_path).client
    (run,) = client.search_runs([client.get_experiment_by_name("production control").experiment_id])
    assert (run.info.run_id, run.data.tags["version"]) == (names["found"].run_id, "1")
    assert run.data.metrics["shift"] == names["found"].shift < 0
    shell(predict, tmp_path)
    assert pd.read_csv(tmp_path / "forecasts.csv")["28-day forecast"].count() > 50


def test_the_loop_promotes_only_a_challenger_that_is_better(tmp_path):
    shell("pozzolan init . && mkdir data", tmp_path)
    (tmp_path / "pipelines/plant.yaml").write_text(blocks(PAGE, "yaml")[0])
    params = tmp_path / "params.yaml"
    params.write_text(re.sub(r"recipes: .*", "recipes: [plant]", params.read_text()))
    edit(params, "search", trials=1, families=["linear"])
    edit(params, "explain", rows=5)
    for log, alarm, production in ((OLD, None, 1), (STEADY, False, 1), (WEAK, True, 3)):
        save(log, tmp_path / "data/plant.csv")
        if log is OLD:  # the first champion needs no DVC, whose stages each start a process
            with chdir(tmp_path):
                pozzolan.train("pipelines/plant.yaml", jobs=1)
        else:
            shell("dvc repro register", tmp_path)
        found = tmp_path / "results/plant/monitor/monitor.json"
        assert (json.loads(found.read_text())["alarm"] if found.exists() else None) == alarm
        assert Registry(Workspace(tmp_path)).holder("plant", "Production").number == production
    later = PLANT.log(100, -0.12, start=320)
    static, retrained = (pozzolan.load(f"plant/{number}", tmp_path) for number in (1, 3))
    errors = [score_new_rows(model, from_frame(later)).test["rmse"] for model in (static, retrained)]
    assert errors[1] < 0.75 * errors[0] and not pozzolan.monitor(retrained, later).alarm
