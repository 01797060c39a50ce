from dataclasses import replace

import numpy as np
import pytest

from pozzolan.api.train import run_stages
from pozzolan.data.compiling import compile_tables
from pozzolan.data.reading import from_frame
from pozzolan.errors import PozzolanError
from pozzolan.listener import Listener
from pozzolan.pipeline.promote import promote
from pozzolan.recipe import build_recipe
from pozzolan.tracking.registry import Registry
from pozzolan.tracking.workspace import Workspace
from pozzolan.workers.local import InlineWorker
from tests.faults.training import train
from tests.simulated import concretes

GOOD, WORSE, USELESS, LEAKY = 1, 2, 3, 4


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    workspace, data = Workspace(tmp_path_factory.mktemp("gates")), concretes(150)
    shuffled = replace(data, y=np.random.default_rng(0).permutation(data.y))
    for table, family, protocol in [
        (data, "linear", "unseen_mix"),
        (data, "knn", "unseen_mix"),
        (shuffled, "linear", "unseen_mix"),
        (data, "linear", "random_rows"),
    ]:
        search = {"families": [family], "trials": 1}
        recipe = build_recipe(
            {"name": "m", "data": {"files": []}, "search": search, "validation": {"protocol": protocol}}
        )
        compiled = compile_tables([from_frame(table.to_frame())], recipe.data)
        run_stages(recipe, compiled, workspace, InlineWorker(), Listener())
    return workspace


def aliases(workspace):
    return {name: int(number) for name, number in workspace.client.get_registered_model("m").aliases.items()}


def test_the_gates_in_the_life_of_a_model(workspace):
    registry = Registry(workspace)
    assert aliases(workspace) == {"challenger": LEAKY}
    assert registry.find("m").number == LEAKY

    with pytest.raises(PozzolanError, match="fails the protocol gate"):
        promote(workspace, "m", force=True)
    with pytest.raises(PozzolanError, match="not clearly better than predicting the mean"):
        promote(workspace, "m", USELESS)
    assert promote(workspace, "m", GOOD).stage == "Production"
    assert registry.find("m").number == GOOD
    with pytest.raises(PozzolanError, match="clearly worse than the Production version"):
        promote(workspace, "m", WORSE)
    assert aliases(workspace) == {"challenger": LEAKY, "champion": GOOD}

    assert "clearly worse" in promote(workspace, "m", WORSE, force=True).tags["forced_past"]
    assert registry.find(f"m/{GOOD}").stage == "Archived"
    promote(workspace, "m", GOOD)
    assert promote(workspace, "m", WORSE).stage == "Production"  # going back needs no gate

    promote(workspace, "m", WORSE, "Staging")
    assert aliases(workspace) == {"challenger": WORSE}


def test_a_plant_with_few_designs_is_gated_on_new_batches(tmp_path):
    rng, designs = np.random.default_rng(0), concretes(4, (28,))
    log = designs.take(np.repeat(np.arange(4), 30))
    weighed = np.column_stack([log.X[:, :-1] * rng.normal(1, 0.005, (120, 5)), log.X[:, -1]]).round(1)
    table = replace(log, X=weighed, y=log.y + rng.normal(0, 1, 120)).to_frame()
    for _ in range(2):
        trained = train(tmp_path, table, search={"trials": 1}, registry={"promote": True})
        assert trained.stage == "Production"
    assert Registry(Workspace(tmp_path)).find("m").tags["protocol"] == "new_batch"


def test_a_leaky_figure_comes_with_the_unseen_mix_one(workspace):
    run = workspace.client.get_run(Registry(workspace).find(f"m/{LEAKY}").run_id)
    assert run.data.tags["protocol"] == "random_rows"
    assert run.data.metrics["unseen_mix_rmse"] > 0
