import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from pozzolan.data.mixes.grouping import find_mixes
from pozzolan.data.schema import Column, Role, Schema
from tests.simulated import SCHEMA, concretes

X = concretes(60).X
MIXES = find_mixes(SCHEMA, X)


def with_inputs(*inputs):
    return Schema(inputs=inputs, target=SCHEMA.target)


def adding(column, values):
    return find_mixes(with_inputs(*SCHEMA.inputs, column), np.column_stack([X, values]))


def same_groups(a, b):
    return len(set(a)) == len(set(b)) == len(set(zip(a, b, strict=True)))


def test_ages_of_one_mix_share_a_hash():
    assert same_groups(MIXES, np.arange(180) // 3)
    assert MIXES.dtype == np.int64 and MIXES.min() >= 0


@pytest.mark.parametrize(
    ("unit", "cements"), [("kg/m3", [300, 301, 301.9, 303]), ("lb/yd3", [500, 501.6, 503, 505])]
)
def test_masses_within_a_kilogram_join_in_a_chain(unit, cements):
    schema = with_inputs(Column(name="c", role=Role.CEMENT, unit=unit))
    assert same_groups(find_mixes(schema, np.array(cements, dtype=float)[:, None]), [0, 0, 0, 1])


def test_other_inputs_agree_to_three_figures_and_blanks_agree():
    values = np.array([[0.4501], [0.45], [0.451], [np.nan], [np.nan], [0.0], [-0.0]])
    assert same_groups(find_mixes(with_inputs(Column(name="x")), values), [0, 0, 1, 2, 2, 3, 3])


@given(st.integers(0, 1000))
def test_crowded_batches_cluster_as_comparing_every_pair_would(seed):
    rng = np.random.default_rng(seed)
    masses = np.repeat(rng.uniform(0, 9, (30, 2)), 12, axis=0) + rng.normal(0, 0.06, (360, 2))
    expected = connected_components(cdist(masses, masses, "chebyshev") <= 1)[1]
    assert same_groups(find_mixes(with_inputs(*SCHEMA.inputs[:2]), masses), expected)


def test_hashes_survive_new_rows_and_any_order():
    more = np.vstack([X, concretes(40, seed=1).X, X[:9] + 0.2])
    order = np.random.default_rng(0).permutation(len(more))
    renamed = [column.replace(name=f"x{i}") for i, column in enumerate(SCHEMA.inputs[::-1])]
    shuffled = find_mixes(with_inputs(*renamed), more[order, ::-1])
    assert np.array_equal(shuffled[np.argsort(order)][:180], MIXES)


def test_hashes_survive_a_new_category():
    def hashes(categories):
        return adding(Column(name="Supplier", categories=categories), np.full(180, categories.index("b")))

    assert np.array_equal(hashes(("b",)), hashes(("a", "b")))


@pytest.mark.parametrize(
    ("column", "values"),
    [
        (Column(name="Fly ash", role=Role.FLY_ASH, unit="kg/m3"), np.zeros(180)),
        (Column(name="w/c", role=Role.WATER_BINDER), X[:, 2] / X[:, 0] + np.tile([0, 0.004, 0], 60)),
        (Column(name="s/a"), [round(row[3] / (row[3] + row[4]), 3 + i % 2) for i, row in enumerate(X)]),
        (Column(name="log age"), np.log(X[:, 5])),
        (Column(name="Weighed"), np.random.default_rng(0).normal(8, 0.1, 180)),
        (Column(name="Oven", role=Role.CONDITION), np.arange(180)),
    ],
)
def test_columns_that_say_nothing_new_of_the_mix_change_no_hash(column, values):
    assert np.array_equal(adding(column, values), MIXES)


def test_a_property_tested_at_every_age_makes_new_mixes():
    schema = with_inputs(*SCHEMA.inputs, Column(name="Fibre length"))
    both = np.column_stack([np.vstack([X, X]), np.repeat([30, 60], 180)])
    assert len(set(find_mixes(schema, both))) == 120


def test_the_same_numbers_in_other_columns_are_another_mix():
    assert len(set(find_mixes(with_inputs(*SCHEMA.inputs[:2]), np.array([[300.0, 100], [100, 300]])))) == 2


def test_labels_join_mixes_but_blanks_do_not():
    labels = np.array(["A"] * 6 + [""] * 174, dtype=object)
    assert same_groups(find_mixes(SCHEMA, X, labels), np.maximum(np.arange(180) // 3, 1))


def test_hashes_spread_evenly_over_five_folds():
    counts = np.bincount(find_mixes(SCHEMA, concretes(5000, (28,)).X) % 5)
    assert np.abs(counts - 1000).max() < 100


@pytest.mark.parametrize("factor", [0.1, 10])
@pytest.mark.parametrize("column", range(5))
def test_a_misplaced_decimal_mark_does_not_part_a_row_from_its_mix(column, factor):
    mistyped = X.copy()
    mistyped[np.flatnonzero(X[:, column])[0], column] *= factor
    assert np.array_equal(find_mixes(SCHEMA, mistyped), MIXES)


@pytest.mark.parametrize("ages", [1, 3])
def test_a_tenfold_step_of_a_series_of_doses_is_another_mix(ages):
    series = np.tile(X[:ages], (4, 1))
    series[:, 1] = np.repeat([0, 5, 20, 50], ages)
    assert len(set(find_mixes(SCHEMA, series))) == 4


def test_under_unknown_headers_a_series_of_replacements_is_not_joined():
    rng, share = np.random.default_rng(0), np.tile([0, 0.1, 0.2, 0.3], 15)
    series = rng.uniform(100, 1000, (15, 5)).repeat(4, axis=0)
    series[:, :2] = series[:, :1] * np.column_stack([1 - share, share])
    schema = with_inputs(*(Column(name=f"x{i}") for i in range(5)))
    assert len(set(find_mixes(schema, series, y=rng.uniform(20, 60, 15).repeat(4) * (1 - share / 2)))) == 60


@pytest.mark.parametrize("coded", [lambda days: 1.37 * days, np.log, np.negative, lambda days: days - 2])
def test_under_unknown_headers_an_age_in_any_scale_parts_no_mix(coded):
    data = concretes(16, ages=(2, 7, 28, 90))
    X = np.column_stack([data.X[:, :-1], coded(data.X[:, -1])])
    schema = with_inputs(*(Column(name=f"x{i}") for i in range(6)))
    # Mixes that hardly differ give the twins' error nothing to show.
    y = data.X[:, -1] ** 0.3 + np.random.default_rng(0).normal(0, 0.1, len(X))
    assert same_groups(find_mixes(schema, X, y=y), data.mixes)
