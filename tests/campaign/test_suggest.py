import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.campaigns import AGES, CARBON, GRAVITIES, MASSES, RESULTS, Laboratory, random_mixes
from pozzolan import PozzolanError, suggest

LAB, FC, SLUMP = Laboratory(0), AGES[28], RESULTS[0]
CEMENT, SLAG, ASH, WATER = MASSES[:4]
LEAN = {"strength": 40, "minimize": "co2"}


def sheet(count, seed=0, results=(FC,)):
    rng = np.random.default_rng(seed)
    return LAB.test(random_mixes(count, rng), rng)[[*MASSES, *results]]


def pool(count=150):
    mixes = random_mixes(count, np.random.default_rng(99))
    return mixes.set_axis([f"c{number}" for number in range(count)])


def water_binder(mixes):
    return mixes[WATER] / mixes[[CEMENT, SLAG, ASH]].sum(axis=1)


def test_without_a_goal_python_makes_the_target_greatest_and_keeps_the_index():
    found, truth = suggest(sheet(8), pool(), target=FC).mixes, LAB.truth(pool())[FC]
    pd.testing.assert_frame_equal(found[MASSES], pool().loc[found.index])
    assert found.index.is_unique and len(found) == 4
    assert truth[found.index].max() >= truth.quantile(0.98)
    assert found[FC].isna().all() and (found["lower"] < found["upper"]).all()


def test_a_known_column_is_made_least_among_strong_mixes():
    tested, listed = (each.assign(co2=each[MASSES] @ CARBON) for each in (sheet(12), pool()))
    found = suggest(tested, listed, **LEAN).mixes
    assert (found["co2"] < tested["co2"][tested[FC] >= 40].min()).all()
    assert (LAB.truth(found)[FC] >= 38).any()


def test_the_seed_settles_the_round():
    first, again, other = (suggest(sheet(5), seed=seed, **LEAN).mixes for seed in (1, 1, 2))
    assert first.equals(again) and not first.equals(other)


@settings(max_examples=8)
@given(st.integers(0, 6), st.integers(0, 99), st.sampled_from([0.4, 0.45, 0.55]))
def test_new_mixes_fill_a_cubic_metre_keep_the_limits_and_differ(count, seed, ratio):
    limits = {"limits": {"Fly ash": 0, "Slag": (60, 140)}, "water_binder": (None, ratio)}
    found = suggest(sheet(count, seed), seed=seed, **LEAN, **limits).mixes
    assert np.allclose(found[MASSES] @ (1 / GRAVITIES), 980, atol=3)
    assert (found[ASH] == 0).all() and found[SLAG].between(60, 140).all()
    assert (water_binder(found) <= ratio).all()
    assert len(found[MASSES].round(-1).drop_duplicates()) == 4


def test_new_mixes_step_beyond_the_tested_ones_and_obey_the_codes():
    tested = sheet(200).query(f"`{CEMENT}` > 330").head(3)
    assert suggest(tested, **LEAN).mixes[CEMENT].min() < tested[CEMENT].min()
    coded = suggest(tested, exposure="XC4", specimen="cube", **LEAN).mixes
    assert (coded[CEMENT] >= 300).all() and (coded[WATER] / coded[CEMENT] <= 0.5).all()


def test_a_first_round_is_spread_more_widely_than_chance():
    scaled = (pool() - pool().mean()) / pool().std()

    def least_gap(labels):
        points = scaled.loc[labels].to_numpy()
        return np.sort(np.linalg.norm(points[:, None] - points, axis=2))[:, 1].min()

    found = suggest(pd.DataFrame(), pool(), target=FC, count=6).mixes
    assert least_gap(found.index) > max(least_gap(scaled.sample(6, random_state=i).index) for i in range(20))


def test_waiting_mixes_are_not_proposed_again():
    first = suggest(sheet(6), pool(), **LEAN)
    second = suggest(pd.concat([sheet(6), first.rows]), pool(), **LEAN)
    assert not second.mixes.index.isin(first.mixes.index).any()
    assert "4 mixes still waiting" in second.outlook


def test_an_early_result_moves_and_sharpens_the_forecast():
    tested, mix = sheet(5, results=AGES.values()), pool(1)
    nearby = mix.assign(**{CEMENT: mix[CEMENT] + 3})
    early = LAB.truth(mix)[AGES[3]]

    def forecast(result):
        found = suggest(pd.concat([tested, mix.assign(**{AGES[3]: result})]), nearby).mixes.iloc[0]
        return found["prediction"], (found["upper"] - found["lower"]) / found["prediction"]

    (_, unknown), (weak, _), (usual, known) = map(forecast, (np.nan, 0.7 * early, early))
    assert weak < 0.93 * usual and known < unknown


def test_a_row_for_each_age_reads_as_a_column_for_each():
    wide = sheet(5, results=AGES.values())
    long = pd.concat(
        wide[MASSES].assign(**{"Age (days)": days, "Strength (MPa)": wide[AGES[days]]}) for days in (28, 3, 7)
    )
    first, second = (suggest(each, pool(), **LEAN).mixes for each in (wide, long))
    assert first["prediction"].equals(second["prediction"]) and (second["Age (days)"] == 28).all()


def test_a_requirement_on_slump_is_heeded():
    tested = sheet(25, results=(SLUMP, FC))
    found = suggest(tested, pool(400), require={"slump": (150, None)}, **LEAN).mixes
    assert LAB.truth(found)[SLUMP].iloc[0] > 140
    assert (found[f"{SLUMP} upper"] <= 305).all()


def test_it_says_when_a_round_is_unlikely_to_pay():
    mixes = sheet(60).sort_values(FC)
    hopeless, hopeful = suggest(mixes[30:], mixes[:30][MASSES]), suggest(mixes[:10], mixes[10:][MASSES])
    assert not hopeless.worthwhile and "unlikely to pay" in hopeless.outlook
    assert hopeful.worthwhile and len(hopeless.mixes) == 4


def test_learning_turns_to_what_was_never_tested():
    tested = sheet(8).assign(**{ASH: 0.0})
    listed = pd.concat([tested[MASSES] + [2, 0, 0, 0, 0, 0, 0], pool(8)])
    assert suggest(tested, listed, learn=True, count=3).mixes.index.isin(pool(8).index).all()


def test_candidates_are_matched_by_meaning_and_unit():
    pounds = pool().assign(**{CEMENT: pool()[CEMENT] / 0.593276}).rename(columns={CEMENT: "OPC (lb/yd3)"})
    assert suggest(sheet(6), pounds).mixes.index[0] == suggest(sheet(6), pool()).mixes.index[0]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"require": {"shrinkage": ":400"}}, "no column 'shrinkage'"),
        ({"minimize": "cost"}, "no price"),
        ({"minimize": "co2", "maximize": FC}, "--minimize or --maximize"),
        ({"limits": {"Cement": 200}, "exposure": "XC4", "specimen": "cube"}, "No new mix"),
        ({"candidates": pool(), "limits": {"Cement": "900:"}}, "None of the 150"),
        ({"candidates": sheet(3)[MASSES]}, "cast already"),
        ({"candidates": pool().drop(columns=WATER)}, "no column for 'Water"),
        ({"count": 0}, "count"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_cause(options, cause):
    with pytest.raises(PozzolanError, match=cause):
        suggest(sheet(3), **options)


def test_a_goal_out_of_reach_is_approached_and_called_so():
    found = suggest(sheet(12), pool(), strength=250, minimize="co2")
    assert LAB.truth(found.mixes)[FC].max() >= LAB.truth(pool())[FC].quantile(0.98)
    assert not found.worthwhile and "out of reach" in found.outlook


def test_the_strength_to_meet_is_the_strengths_whichever_target_comes_first():
    found = suggest(sheet(4, results=(SLUMP, FC)), pool(20), target=[SLUMP, FC], **LEAN)
    assert found.round.aims.words == f"The least CO₂e (kg/m³), with {FC} at least 40"


def test_an_age_moves_the_default_goal():
    assert suggest(sheet(4, results=AGES.values()), pool(20), age=7).round.aims.objective.name == AGES[7]


def test_a_strength_in_another_unit_is_refused():
    with pytest.raises(PozzolanError, match="far out of range"):
        suggest(sheet(3).assign(**{FC: [45, 4500, 50]}), pool(20))


def test_an_activated_concrete_starts_from_rules_of_thumb_that_results_overrule():
    slag = np.linspace(0, 400, 41)
    mixes = pd.DataFrame({SLAG: slag, ASH: 400 - slag, "NaOH (kg/m3)": 50.0, "Sand (kg/m3)": 700.0})
    assert suggest(mixes[20:21].assign(**{FC: 40}), mixes, count=1).mixes[SLAG].item() > 300
    contrary = mixes[10:31:4].assign(**{FC: lambda rows: 60 - rows[SLAG] / 10})
    assert suggest(contrary, mixes, count=1).mixes[SLAG].item() < 100


def test_a_best_mix_that_passed_by_luck_is_doubted():
    tested = sheet(30)
    assert not any("lucky" in note for note in suggest(tested, pool(20), strength=5, minimize="co2").notes)
    tested.loc[(tested[MASSES] @ CARBON).where(tested[FC].between(30, 37)).idxmin(), FC] = 40
    tested = tested[tested[FC] <= 40]
    assert any("lucky" in note for note in suggest(tested, pool(20), **LEAN).notes)


def test_new_mixes_carry_on_the_numbers_of_the_mixes_and_rounds():
    rows = suggest(sheet(3).assign(Mix=[10, 11, 12], Round=1), count=2).rows
    assert rows[["Mix", "Round"]].to_csv(index=False).split() == ["Mix,Round", "13,2", "14,2"]


def test_candidates_that_differ_only_by_rounding_are_not_cast_together():
    listed = pool(20)
    twice = pd.concat([listed, listed * 1.0002], ignore_index=True)
    assert len(set(suggest(sheet(8), twice, target=FC, count=8).mixes.index % 20)) == 8
