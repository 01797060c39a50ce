"""Several targets from one sheet. The concretes are simulated."""

import numpy as np
import pandas as pd
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from pozzolan.data.compiling import compile_tables
from pozzolan.data.reading import from_frame
from pozzolan.data.spec import DataSpec
from pozzolan.errors import PozzolanError
from pozzolan.recipe import build_recipe
from pozzolan.recipe.sections import Validation
from pozzolan.scoring.planning import plan_folds
from pozzolan.scoring.shared_folds import share_folds

STRENGTH, SLUMP, AGE = "Strength (MPa)", "Slump (mm)", "Age (days)"
AMOUNTS = ["Cement (kg/m3)", "Slag (kg/m3)", "Water (kg/m3)", "Sand (kg/m3)", "Gravel (kg/m3)"]


def long_sheet(mixes=30, seed=0):
    """A row for each age, with the slump copied to each."""
    rng = np.random.default_rng(seed)
    amounts = rng.uniform([250, 0, 150, 700, 950], [420, 120, 210, 820, 1050], (mixes, 5)).round()
    sheet = pd.DataFrame(amounts, columns=AMOUNTS)
    sheet[SLUMP] = (3 * (amounts[:, 2] - 140) + rng.normal(0, 6, mixes)).round()
    sheet = sheet.merge(pd.DataFrame({AGE: [3, 7, 28]}), how="cross")
    ratio = sheet[AMOUNTS[2]] / (sheet[AMOUNTS[0]] + 0.7 * sheet[AMOUNTS[1]])
    strength = 110 / 7**ratio * sheet[AGE] / (4 + 0.85 * sheet[AGE])
    return sheet.assign(**{STRENGTH: (strength + rng.normal(0, 0.7, len(sheet))).round(1)})


def compiled(sheet, *targets, **decisions):
    return compile_tables([from_frame(sheet)], DataSpec(files=(), target=targets, **decisions))


def datasets(whole):
    return [each.dataset for each in (whole, *whole.further)]


@pytest.mark.parametrize("name", [SLUMP, "Kelly ball"])
@pytest.mark.parametrize("written_at", [[3, 7, 28], [3], [28]])
def test_a_fresh_property_is_one_test_for_each_mix_wherever_it_is_written(name, written_at):
    sheet = long_sheet()
    sheet[SLUMP] = sheet[SLUMP].where(sheet[AGE].isin(written_at))
    strength, slump = datasets(compiled(sheet.rename(columns={SLUMP: name}), STRENGTH, name))
    assert (len(strength), strength.schema.names) == (90, [*AMOUNTS, AGE])
    assert (len(slump), slump.schema.names) == (30, AMOUNTS)
    assert np.array_equal(slump.mixes, strength.mixes[::3])


def test_a_slump_alone_has_no_age_unless_it_is_asked_for():
    assert compiled(long_sheet(), SLUMP).dataset.schema.names == AMOUNTS
    assert len(compiled(long_sheet(), SLUMP, inputs=(AGE,)).dataset) == 90


def test_slump_loss_keeps_its_time():
    sheet = long_sheet().drop(columns=STRENGTH).rename(columns={AGE: "Time (min)"})
    sheet[SLUMP] -= sheet["Time (min)"] / 2
    assert "Time (min)" in compiled(sheet, SLUMP).dataset.schema.names


def test_batches_of_one_design_with_the_same_slump_are_separate_tests():
    sheet = pd.concat([long_sheet(), long_sheet()], ignore_index=True)
    assert len(compiled(sheet.assign(Batch=[f"B{row // 3}" for row in sheet.index]), SLUMP).dataset) == 60


@pytest.mark.parametrize("ages", [[3, 7, 28], [28]])
def test_a_row_for_each_specimen_adds_no_slumps(ages):
    sheet = long_sheet().merge(pd.DataFrame({"Specimen": [1, 2, 3]}), how="cross")
    sheet = sheet[sheet[AGE].isin(ages)].drop(columns=[] if ages[1:] else AGE)
    assert len(compiled(sheet, SLUMP).dataset) == 30


def test_each_property_may_have_a_file_of_its_own():
    sheet = long_sheet()
    slumps = sheet.drop(columns=[STRENGTH, AGE]).drop_duplicates().assign(Tester="AB")
    tables = [from_frame(sheet.drop(columns=SLUMP), "cubes"), from_frame(slumps, "fresh")]
    spec = DataSpec(files=(), target=[STRENGTH, SLUMP], ignore=("Tester",))
    strength, slump = datasets(compile_tables(tables, spec))
    assert np.array_equal(slump.mixes, strength.mixes[::3])
    assert compile_tables(tables, spec).spec.ignore == ("Tester",)


def test_strength_names_a_column_for_each_age():
    wide = long_sheet().pivot(index=[*AMOUNTS, SLUMP], columns=AGE, values=STRENGTH)
    wide = wide.rename(columns="Strength {} days (MPa)".format).reset_index()
    strength, slump = datasets(compiled(wide, "strength", "slump"))
    assert (len(strength), len(slump), slump.schema.names) == (90, 30, AMOUNTS)
    assert set(slump.mixes) == set(strength.mixes)


def test_no_target_nor_its_copy_is_the_input_of_another():
    sheet = long_sheet().rename(columns={SLUMP: "Q"})
    sheet.insert(0, "Z", (sheet["Q"] / 25.4).round(2))
    for data in datasets(compiled(sheet, STRENGTH, "Q")):
        assert not {"Q", "Z", STRENGTH} & set(data.schema.names)


@pytest.mark.parametrize(
    ("targets", "decisions", "message"),
    [
        ((STRENGTH, "strength"), {}, "twice"),
        ((STRENGTH, "Slmup"), {}, "no column 'Slmup'"),
        ((STRENGTH, SLUMP), {"inputs": (SLUMP,)}, "only one of"),
    ],
)
def test_a_wrong_list_of_targets_is_refused(targets, decisions, message):
    with pytest.raises(PozzolanError, match=message):
        compiled(long_sheet(), *targets, **decisions)


@pytest.mark.parametrize("targets", [(STRENGTH, SLUMP), (SLUMP, STRENGTH)])
def test_a_saved_recipe_lists_its_targets_and_compiles_the_same(targets):
    first = compiled(long_sheet(), *targets)
    saved = yaml.safe_load(build_recipe({"name": "m", "data": first.spec}).to_yaml())
    assert saved["data"]["target"] == list(targets)
    again = compile_tables([from_frame(long_sheet())], build_recipe({"name": "m"}, saved).data)
    assert [each.digest for each in datasets(again)] == [each.digest for each in datasets(first)]
    assert build_recipe({"name": "m"}, saved, {"data": {"target": [SLUMP]}}).data.targets == (SLUMP,)


@settings(max_examples=5)
@given(mixes=st.integers(40, 130), slumps=st.integers(12, 40), repeats=st.integers(1, 2))
def test_a_mix_has_one_place_for_all_properties_and_every_fold_has_each(mixes, slumps, repeats):
    sheet = long_sheet(mixes, seed=slumps)
    sheet[SLUMP] = sheet[SLUMP].where(sheet.index < 3 * slumps)
    sheet[STRENGTH] = sheet[STRENGTH].where(sheet.index >= 9)
    both, validation = datasets(compiled(sheet, STRENGTH, SLUMP)), Validation(repeats=repeats)
    plans = share_folds(both, [plan_folds(data, 0, validation) for data in both], 0, validation)
    assert [len(plan.tested) for plan in plans] == [5 * repeats] * 2
    for partitions in zip(*(plan.partitions for plan in plans), strict=True):
        places = pd.Series(np.concatenate([each.places for each in partitions]))
        assert (places.groupby(np.concatenate([data.mixes for data in both])).nunique() == 1).all()
