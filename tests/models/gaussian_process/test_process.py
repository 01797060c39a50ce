from dataclasses import replace

import numpy as np
import pytest

from pozzolan.data.schema import Column, Role, Target
from pozzolan.models.families import FAMILIES, load_member
from pozzolan.models.training import Training, gains_with_age
from tests.simulated import SCHEMA, concretes


def fit(data, **settings):
    return FAMILIES["gaussian_process"].fit(Training.prepare(data), settings, 0)


def rmse(member, data):
    return np.sqrt(np.mean((member.predict(data.X) - data.y) ** 2))


def test_comes_close_to_the_scatter_between_mixes():
    new = concretes(300, seed=1)
    scatter = np.sqrt(np.mean(new.y**2) * (0.04**2 + 0.02**2))
    assert rmse(fit(concretes(120)), new) < 1.15 * scatter


def in_series(mixes=300):
    """Series that each keep their own sand and gravel, and have an offset."""
    data, rng = concretes(mixes, (28,)), np.random.default_rng(0)
    series = rng.integers(25, size=len(data))
    X = data.X.copy()
    X[:, 3], X[:, 4] = 700 + 4 * series, 1000 + 4 * rng.permutation(25)[series]
    return replace(data, X=X, y=data.y + rng.normal(0, 4, 25)[series])


def test_a_new_mix_takes_the_offset_of_the_series_whose_values_it_shares():
    data = in_series()
    assert rmse(fit(data.take(np.arange(220))), data.take(np.arange(220, 300))) < 2.8


def test_a_sweep_has_no_bump_at_a_tested_value():
    data = in_series()
    member, step = fit(data, views=2), np.eye(6)[3]
    bumps = member.predict(data.X) - (member.predict(data.X - step) + member.predict(data.X + step)) / 2
    assert np.quantile(abs(bumps), 0.95) < 0.3


def test_a_large_table_is_learned_from_a_subset_of_whole_mixes():
    member = fit(concretes(17_000), views=1, rows=300)
    assert len(set(member.learner.labels)) == 100
    assert rmse(member, concretes(300, seed=1)) < 2.5


def test_a_few_mixes_with_very_many_rows_are_all_kept():
    data = concretes(15, (28,) * 400)
    assert len(np.unique(fit(data, views=1, rows=400).learner.X, axis=0)) == 15


def test_many_distinct_ages_share_a_few_knots():
    data = concretes(10, range(3, 63))
    member = fit(data, views=1)
    assert np.ptp(member.learner.space.tested) == 13
    assert rmse(member, data) < 1.2  # each test scatters by 2%, or 0.8 MPa


def test_a_row_gets_the_same_answer_alone_and_in_a_crowd():
    member, X = fit(concretes(60)), concretes(400, seed=1).X
    assert member.predict(X[-1:]) == pytest.approx(member.predict(X)[-1:], rel=1e-9)


def test_a_hair_of_difference_from_a_tested_value_changes_nothing():
    data = concretes(60)
    member = fit(data)
    assert member.predict(data.X * (1 + 1e-7)) == pytest.approx(member.predict(data.X), abs=0.01)


def test_one_mix_is_enough_to_predict_others_at_other_ages():
    new = concretes(200, seed=1)
    assert rmse(fit(concretes(1, (28,))), new) < 0.6 * new.y.std()


def test_intervals_from_three_mixes_hold():
    new, held = concretes(100, seed=99), []
    for seed in range(8):
        lower, upper = fit(concretes(3, seed=seed), views=1).learner.interval(new.X, 0.9)
        held.append(np.mean((lower < new.y) & (new.y < upper)))
        assert np.median(upper - lower) < new.y.mean()
    assert np.mean(held) > 0.85


def test_an_untested_ingredient_or_age_follows_general_knowledge_with_more_doubt():
    data = concretes(30, (7, 28))
    fly_ash = Column(name="Fly ash (kg/m3)", role=Role.FLY_ASH, unit="kg/m3")
    schema = SCHEMA.replace(inputs=(*SCHEMA.inputs, fly_ash))
    process = fit(replace(data, schema=schema, X=np.column_stack([data.X, 0 * data.y]))).learner
    X = np.array(
        [
            [380, 0, 180, 780, 1030, 28, 0],
            [230, 0, 180, 780, 1030, 28, 150],
            [380, 0, 180, 780, 1030, 365, 0],
        ],
        dtype=float,
    )
    plain, with_fly_ash, old = process.predict(X)
    assert 0.5 * plain < with_fly_ash < 0.9 * plain
    assert 1.05 * plain < old < 1.5 * plain
    assert (process.deviation(X)[1:] > 1.3 * process.deviation(X)[0]).all()


def test_the_unit_of_strength_changes_nothing():
    data = concretes(4)
    schema = SCHEMA.replace(target=SCHEMA.target.replace(unit="psi"))
    in_psi = fit(replace(data, schema=schema, y=data.y * 145.0377))
    X = concretes(20, seed=1).X
    assert in_psi.predict(X) / 145.0377 == pytest.approx(fit(data).predict(X), rel=1e-3)


@pytest.mark.parametrize(
    "schema",
    [
        SCHEMA.replace(target=Target(name="Slump (mm)", unit="mm")),
        SCHEMA.replace(target=Target(name="Flexural strength (MPa)", unit="MPa", is_strength=True)),
        SCHEMA.replace(
            inputs=(*SCHEMA.inputs[:4], Column(name="NaOH (kg/m3)", unit="kg/m3"), SCHEMA.inputs[5])
        ),
        SCHEMA.replace(inputs=tuple(Column(name=f"x{i}") for i in range(6))),
    ],
)
def test_general_knowledge_steps_aside_and_draws_still_work(schema):
    data = replace(concretes(40), schema=schema)
    member = fit(data, views=1)
    assert member.learner.space.knowledge is None
    assert rmse(member, concretes(50, seed=1)) < 4
    assert np.isfinite(member.learner.sample(data.X, 4, np.random.default_rng(0))).all()


def test_draws_are_joint_and_agree_with_the_deviation():
    process, X = fit(concretes(5, (28,))).learner, concretes(20, (28,), seed=1).X
    X[1] = X[0] + [1, 0, 0, 0, 0, 0]
    draws = process.space.scale.forward(process.sample(X, 4000, np.random.default_rng(0)))
    assert draws.mean(axis=0) == pytest.approx(process.mean(X), abs=0.1)
    assert draws.std(axis=0) == pytest.approx(process.deviation(X), rel=0.4)
    assert np.corrcoef(draws[:, 0], draws[:, 1])[0, 1] > 0.8


def test_scatter_does_not_make_more_water_look_stronger():
    data = concretes(80, (28,))
    # Water has no effect here, so the scatter alone would give half of the mixes a gain.
    data = replace(data, y=data.X[:, 0] / 10 + np.random.default_rng(1).normal(0, 3, 80))
    member = fit(data)
    assert (member.predict(data.X + 10 * np.eye(6)[2]) - member.predict(data.X)).max() < 0.1
    assert rmse(member, data) < 3.3


def test_a_series_that_clearly_gains_from_water_is_believed():
    data = concretes(30, (28,))
    X = np.tile([300.0, 0, 0, 900, 1150, 28], (30, 1))
    X[:, 2] = np.linspace(85, 120, 30)  # too dry to compact
    member = fit(replace(data, X=X, y=X[:, 2] / 2 - 15 + np.random.default_rng(0).normal(0, 0.7, 30)))
    assert np.diff(member.predict(X[[2, -3]])) > 12


def test_concretes_that_weaken_are_followed_down():
    data = concretes(40, (28, 90, 365))
    attacked = (data.X[:, 0] < 290) & (data.X[:, 5] == 365)
    weakened = replace(data, y=np.where(attacked, 0.5, 1) * data.y)
    assert gains_with_age(data)
    assert not gains_with_age(weakened)
    assert abs(np.mean(fit(weakened).predict(data.X[attacked]) - weakened.y[attacked])) < 2


def test_a_source_has_an_effect_that_a_new_one_lacks():
    data = concretes(90, (28,))
    source = np.arange(90) % 6
    names, factors = np.array(list("abcdef"), dtype=object), np.array([0.75, 0.85, 0.95, 1.05, 1.15, 1.25])
    process = fit(replace(data, y=data.y * factors[source], sources=names[source])).learner
    new = concretes(50, (28,), seed=1)
    for name, factor in (("a", 0.75), ("f", 1.25), ("new", 1)):
        assert np.mean(process.predict(new.X, np.full(50, name)) / new.y) == pytest.approx(factor, abs=0.05)
    assert (
        process.deviation(new.X, np.full(50, "new")) > 1.5 * process.deviation(new.X, np.full(50, "a"))
    ).all()


def test_own_mixes_outweigh_a_borrowed_table_that_is_far_off():
    own, other, new = concretes(3, seed=2), concretes(100), concretes(50, seed=1)
    other = replace(other, y=0.55 * other.y, sources=np.full(len(other), "literature", dtype=object))
    assert rmse(fit(own.join(other)), new) < 1.1 * rmse(fit(own), new)


def test_filling_a_blank_with_its_mean_changes_nothing_and_blanks_are_stored(tmp_path):
    data = concretes(40)
    X, blank = data.X.copy(), data.mixes % 2 == 0
    X[blank, 3] = np.nan
    member = fit(replace(data, X=X, y=data.y + 15 * blank), views=1)
    member.save(tmp_path)
    loaded = load_member(tmp_path)
    assert loaded.predict(np.nan_to_num(X, nan=np.nanmean(X[:, 3]))) == pytest.approx(member.predict(X))
    assert loaded.learner.deviation(X) == pytest.approx(member.learner.deviation(X))
