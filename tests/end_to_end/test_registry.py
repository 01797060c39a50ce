"""What DVC's experiments, a push and a colleague's clone do to the registry."""

import re

import pytest

from pozzolan.tracking.registry import Registry
from pozzolan.tracking.workspace import Workspace
from tests.end_to_end.shell import shell
from tests.end_to_end.test_pipeline import edit, stages_run
from tests.simulated import concretes

AUTHOR = {
    f"GIT_{who}_{key}": value
    for who in ("AUTHOR", "COMMITTER")
    for key, value in (("NAME", "Test"), ("EMAIL", "test@localhost"))
}


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab") / "ours"
    shell(f"pozzolan init {folder}", folder.parent)
    (folder / "data").mkdir()
    concretes(110, (7, 28)).to_frame().to_csv(folder / "data/m.csv", index=False)
    (folder / "pipelines/m.yaml").write_text("data: {files: [data/m.csv]}\nsearch: {families: [linear]}\n")
    params = folder / "params.yaml"
    params.write_text(re.sub(r"recipes: .*", "recipes: [m]", params.read_text()))
    edit(params, "search", trials=1)
    edit(params, "synthesis", rows=0)
    edit(params, "explain", rows=5, families="winner")
    shell("dvc remote add --default shelf ../shelf && dvc repro register && dvc push", folder)
    shell("git add . && git commit -m Train", folder, AUTHOR)
    return folder


def stages(folder):
    return {each.number: each.stage for each in Registry(Workspace(folder)).versions("m")}


def test_a_clone_predicts_at_once_and_registers_with_no_search(workspace):
    shell(f"git clone {workspace} theirs && cd theirs && dvc pull --with-deps register", workspace.parent)
    clone, predict = workspace.parent / "theirs", "pozzolan predict m data/m.csv"
    assert shell(predict, clone) == shell(predict, workspace)
    assert stages_run("dvc repro register", clone) == ["prepare", "register"]
    assert stages(clone) == {1: "Production"}


def test_an_experiment_moves_nothing(workspace):
    shell("dvc exp run --temp -S intervals.confidence_level=0.8 register", workspace, AUTHOR)
    assert stages(workspace) == {1: "Production", 2: "None"}
