import io
import re
import shlex
from contextlib import chdir

import numpy as np
import pandas as pd
import pytest

from benchmarks.campaigns import AGES, MASSES, RESULTS, Laboratory, random_mixes
from pozzolan.api.rounds import EXPERIMENT
from pozzolan.tracking.workspace import Workspace
from tests.end_to_end.shell import CHECKOUT

PAGE = (CHECKOUT / "docs/developing-a-mix.md").read_text()
LAB, RNG = Laboratory(0), np.random.default_rng(0)


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """One workspace for all, since making its store is slow."""
    return tmp_path_factory.mktemp("laboratory")


@pytest.fixture(autouse=True)
def in_folder(folder):
    with chdir(folder):
        yield


def test_the_walkthrough_from_bare_headers(pozzolan, folder):
    first, again, other = (shlex.split(block)[1:] for block in blocks("sh"))
    (folder / "trials.csv").write_text(blocks("csv")[0])
    headers = list(pd.read_csv("trials.csv"))
    assert "spread widely" in pozzolan(*first).out
    assert (folder / "round.html").read_text().count("trial batch of 20 litres") == 4

    sheet = pd.read_csv("round.csv")  # pasted whole, forecasts and all
    assert list(sheet)[: len(headers)] == headers
    results = LAB.test(sheet.assign(**{"Fly ash (kg/m3)": 0}), RNG)
    sheet["Slump (mm)"], sheet["fc 3d (MPa)"] = 120 + 10 * np.arange(4), results[AGES[3]]
    sheet.to_csv("trials.csv", index=False)
    assert "round 2" in pozzolan(*again).err
    second = pd.read_csv("round.csv")
    assert list(second["Mix"]) == ["M5", "M6", "M7", "M8"]
    assert (folder / "progress.png").read_bytes().startswith(b"\x89PNG")

    sheet["fc 28d (MPa)"] = results[AGES[28]]
    pd.concat([sheet, second])[headers].to_csv("trials.csv", index=False)
    done = pozzolan(*other)
    assert "Of 4 earlier proposals" in done.err and "4 mixes have no result, taken as cast" in done.err
    assert (pd.read_csv(io.StringIO(done.out))["Cement (kg/m3)"] <= 350).tolist() == [True] * 3
    client = (workspace := Workspace(folder)).client
    latest = client.search_runs([workspace.experiment(EXPERIMENT)], "params.sheet = 'trials.csv'")[0]
    assert latest.data.metrics["round"] == 3 and latest.data.metrics["forecast_mae"] > 0
    assert "round/progress.png" in [file.path for file in client.list_artifacts(latest.info.run_id, "round")]

    exec(blocks("python")[0], names := {})
    assert names["sheet"].shape == (12, len(headers))


def test_many_rows_without_a_result_are_candidates_unless_marked_as_cast(pozzolan):
    sheet = LAB.test(random_mixes(40, RNG), RNG)[[*MASSES, AGES[28]]].astype({AGES[28]: object})
    sheet.insert(0, "Mix", [f"T{number}" for number in range(40)])
    sheet.loc[6:, AGES[28]] = None
    sheet.to_excel("pool.xlsx", index=False)
    done = pozzolan("suggest", "pool.xlsx")
    first = pd.read_csv(io.StringIO(done.out))
    assert first["Mix"].isin(sheet["Mix"][6:]).all() and "teach the model most" in done.err

    sheet.loc[sheet["Mix"].isin(first["Mix"]), AGES[28]] = "waiting"
    sheet.to_excel("pool.xlsx", index=False)
    pozzolan("suggest", "pool.xlsx", "-o", "next.xlsx")
    assert not pd.read_excel("next.xlsx")["Mix"].isin(first["Mix"]).any()


def test_the_sheet_is_never_replaced(pozzolan):
    LAB.test(random_mixes(3, RNG), RNG)[MASSES + RESULTS].to_csv("own.csv", index=False)
    assert "being read" in pozzolan("suggest", "own.csv", "-o", "own.csv", "--force", code=2).err
