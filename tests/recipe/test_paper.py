import pytest
from hypothesis import given
from hypothesis import strategies as st

from pozzolan.api.init import template
from pozzolan.errors import PozzolanError
from pozzolan.recipe import Recipe, build_recipe, read_recipe
from pozzolan.recipe.paper import Figure

PAPERS = ["abbas-2023", "amlashi-2024", "anjum-2022", "oliveira-2024", "xu-2021"]
SEARCH = {"sampler": "fbio", "trials": 2, "space": {"alpha": {"low": 0.1, "high": 1}}}


def recipe(model=None, files=("a.csv",), **paper):
    models = {"Ridge": {"family": "linear", **(model or {})}}
    paper = {"citation": "Simulated", "test_size": 0.2, "metrics": ["r2"], "models": models, **paper}
    return build_recipe({"name": "simulated", "data": {"files": files}, "paper": paper})


@pytest.mark.parametrize("name", PAPERS)
def test_a_paper_runs_the_default_families_on_all_folds_and_is_not_promoted(name):
    read = read_recipe(template() / "pipelines" / f"{name}.yaml", template() / "params.yaml")
    assert read.validation.all_folds and not read.registry.promote and not read.search.families
    assert read.paper.seeds == 10
    assert bool(read.stand_in) == (name in ("amlashi-2024", "anjum-2022"))
    assert Recipe.model_validate_json(read.model_dump_json()) == read


@given(st.sampled_from(["test", "train", "kfold", "sensitivity"]), st.sampled_from(["r2", "Fly_ash (%)"]))
def test_a_figure_is_read_back_from_its_name(part, metric):
    assert Figure.parse(str(Figure(part, metric))) == (part, metric)


def test_a_stand_in_ends_when_the_recipe_names_another_file():
    assert recipe(stand_in="a.csv").stand_in == "a.csv"
    assert recipe(stand_in="a.csv", files=["mine.csv"]).stand_in is None


@pytest.mark.parametrize(
    ("model", "paper", "message"),
    [
        ({"published": {"rmse": 3}}, {}, "Ridge has a published 'rmse', which is not under metrics"),
        ({"sizes": [5, 10]}, {}, "need a pick"),
        ({"grid": [{"alpha": [1]}], "search": SEARCH, "pick": {"metric": "r2"}}, {}, "not both"),
        ({"search": SEARCH | {"pareto": True}, "pick": {"metric": "r2"}}, {}, "choose nsga2"),
        ({}, {"metrics": ["outside_rmse"]}, "need the key 'outside'"),
        ({}, {"test_size": 1.5}, "paper.test_size"),
    ],
)
def test_a_protocol_that_cannot_run_is_refused(model, paper, message):
    with pytest.raises(PozzolanError, match=message):
        recipe(model, **paper)
