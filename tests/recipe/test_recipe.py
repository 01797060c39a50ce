import pytest

from pozzolan.errors import PozzolanError
from pozzolan.recipe import name_after, read_recipe


def read(tmp_path, recipe, params="recipes: [mine]", **overrides):
    (tmp_path / "mine.yaml").write_text(f"data: {{files: [a.csv]}}\n{recipe}")
    (tmp_path / "params.yaml").write_text(params)
    return read_recipe(tmp_path / "mine.yaml", tmp_path / "params.yaml", overrides)


def test_a_recipe_overrides_the_defaults_key_by_key(tmp_path):
    recipe = read(tmp_path, "search: {sampler: tpe}", "seed: 3\nsearch: {sampler: random, trials: 7}")
    assert (recipe.name, recipe.seed, recipe.search.sampler, recipe.search.trials) == ("mine", 3, "tpe", 7)


def test_a_budget_replaces_inherited_trials(tmp_path):
    assert read(tmp_path, "", "search: {trials: 7}", search={"budget": 5}).search.seconds == 5
    assert read(tmp_path, "").search.seconds == 60


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("search: {trails: 3}", "unknown key 'search.trails'. Did you mean 'trials'?"),
        ("zzz: 1", "unknown key 'zzz'. Known keys: name, data"),
        ("search: {sampler: grid}", "'search.sampler': Input should be 'fbio', 'nsga2'"),
        ("search: {trials: 3, budget: 5}", "give trials or budget, not both"),
        ("name: ../up", "'name': use up to 80 letters"),
        ("search: [", "mine.yaml is not valid YAML"),
    ],
)
def test_a_fault_is_named(tmp_path, text, message):
    with pytest.raises(PozzolanError) as caught:
        read(tmp_path, text)
    assert message in str(caught.value)


def test_any_file_gives_a_usable_name():
    names = map(name_after, ["a/My mixes (2).xlsx", "public:sfrc", "@@.csv", "配合比.csv"])
    assert list(names) == ["My-mixes-2", "sfrc", "model", "配合比"]
