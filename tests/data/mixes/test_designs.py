"""Simulated tables that are kept in awkward ways, and simulated series whose steps must stay apart."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pozzolan.data.columns.values import as_positions, categories_of
from pozzolan.data.mixes.grouping import find_mixes
from pozzolan.data.schema import Column, Role
from tests.simulated import SCHEMA, concretes

CEMENT, SLAG, WATER, SAND, GRAVEL, AGE = range(6)
UNNAMED = SCHEMA.replace(inputs=tuple(Column(name=f"x{i}") for i in range(6)))


def repeats(designs, times, seed=0):
    """Designs with a strength of their own, each tested several times."""
    rng, truth = np.random.default_rng(seed), np.repeat(np.arange(designs), times)
    y = rng.normal(40, 10, designs)[truth] + rng.normal(0, 1, len(truth))
    return concretes(designs, (28,), seed).X[truth], y, truth


def weighed(X, error=0.02):
    noise = np.random.default_rng(1).uniform(1 - error, 1 + error, (len(X), 5))
    return np.column_stack([X[:, :5] * noise, X[:, 5:]]).round(1)


def wet(X):
    moisture = X[:, SAND] * np.random.default_rng(2).uniform(0, 0.07, len(X))
    return (X + np.outer(moisture, [0, 0, -1, 1, 0, 0])).round()


def every_third(X, copy):
    return np.where(np.arange(len(X))[:, None] % 3 == 1, np.column_stack([copy[:, :5], X[:, 5:]]), X)


def adding(column):
    return SCHEMA.replace(inputs=(*SCHEMA.inputs, column))


def assert_whole(mixes, truth, share=0.75):
    """No design is parted, and few are joined."""
    assert (pd.Series(mixes).groupby(truth).nunique() == 1).all()
    assert len(set(mixes)) >= share * len(set(truth))


@pytest.mark.parametrize("times", [3, 30])
@pytest.mark.parametrize(
    "disguise",
    [
        weighed,
        wet,
        lambda X: weighed(wet(X), 0.01),
        lambda X: every_third(X, (X / 5).round() * 5),
        lambda X: every_third(X, (X * 1.6856).round(1)),
        lambda X: every_third(X, X * [1, 1, 1, 1, np.nan, 1]),
        lambda X: every_third(weighed(X, 0.01), weighed(X, 0.01) * [1, 1, 1, 1, np.nan, 1]),
    ],
    ids=["weighed", "wet", "wet and weighed", "rounded", "in pounds", "blank", "weighed and blank"],
)
def test_the_amounts_alone_show_repeats(disguise, times):
    X, _, truth = repeats(16, times)
    assert_whole(find_mixes(SCHEMA, disguise(X)), truth)


@pytest.mark.parametrize(
    ("schema", "disguise"),
    [
        (SCHEMA, lambda X: weighed(X, 0.05)),
        (SCHEMA, lambda X: every_third(X, X * [1, 0, 1, 1, 1, 1])),
        (SCHEMA, lambda X: X + np.outer(np.resize([-5, 0, 4], len(X)), [0, 0, 1, 0, 0, 0])),
        (UNNAMED, wet),
        (UNNAMED, lambda X: np.column_stack([X[:, :5], np.resize([7, 28, 90], len(X))])),
        (
            adding(Column(name="Cement type", categories=("CEM I", "OPC"))),
            lambda X: np.column_stack([X, np.arange(len(X)) % 2]),
        ),
    ],
    ids=["badly weighed", "slag left blank", "water trimmed", "unnamed and wet", "unnamed age", "synonyms"],
)
def test_twins_that_give_each_other_away_are_joined(schema, disguise):
    X, y, truth = repeats(20, 12)
    assert len(set(find_mixes(schema, disguise(X)))) > 20
    # Scatter this wide overlaps some of the neighbouring designs.
    assert_whole(find_mixes(schema, disguise(X), y=y), truth, share=0.6)


@pytest.mark.parametrize("column", [Column(name="Test"), Column(name="Storage", categories=("a", "b", "c"))])
def test_an_unknown_column_parts_nothing(column):
    X, _, _ = repeats(20, 3)
    assert np.array_equal(find_mixes(adding(column), np.c_[X, np.arange(60) % 3]), find_mixes(SCHEMA, X))


def test_cements_that_give_other_strengths_stay_apart():
    X, y, _ = repeats(20, 4)
    schema, kind = adding(Column(name="Cement type", categories=("CEM I", "CEM III"))), np.arange(80) % 2
    assert len(set(find_mixes(schema, np.c_[X, kind], y=y - 12 * kind))) == 40


def test_a_blank_joins_the_row_above_and_links_no_two_mixes():
    X, _, _ = repeats(12, 4)
    mixes = find_mixes(adding(Column(name="Fibre length")), np.c_[X, np.resize([30, np.nan, 60, np.nan], 48)])
    assert np.array_equal(pd.factorize(mixes)[0], np.arange(48) // 2)


@pytest.mark.parametrize(
    "step",
    [[5, 0, 0, 0, 0, 0, 0], [0, 0, 2, -2, -3, 0, 0], [4, 0, 0, -2, -2, 0, 0.04], [0, 0, 0, 0, 0, 0, 0.3]],
    ids=["cement", "water", "cement and all that follows it", "admixture"],
)
def test_a_series_in_small_steps_stays_apart(step):
    schema = adding(Column(name="Superplasticizer", role=Role.ADMIXTURE, unit="kg/m3"))
    X = np.array([300, 0, 170, 800, 1050, 28, 2]) + np.outer(np.arange(8), step)
    assert len(set(find_mixes(schema, X, y=np.linspace(30, 40, 8)))) == 8


def test_one_concrete_is_parted_by_an_unknown_additive_only_if_that_has_an_effect():
    X, y, _ = repeats(1, 36)
    schema, dose = adding(Column(name="XQ7")), np.arange(36) // 3
    assert len(set(find_mixes(schema, np.c_[X, dose], y=y + dose))) == 12
    assert len(set(find_mixes(schema, np.c_[X, dose], y=y))) == 1


def test_codes_that_studies_reuse_join_only_alike_amounts():
    X = np.array([[cement, 0, 180, 1100 - cement, 1050, 28] for cement in (250, 260, 400, 410)], dtype=float)
    mixes = find_mixes(SCHEMA, X, np.array(["M1", "m 1", "M1", "M2"]), trust_labels=False)
    assert list(pd.factorize(mixes)[0]) == [0, 0, 1, 2]


def test_spellings_of_a_label_are_one_category():
    labels = np.array(["CEM I 42.5", "CEM I 42,5", "CEMI 42.5", "CEM II 42.5", "4-8", "48"], dtype=object)
    assert list(pd.factorize(as_positions(labels, categories_of(labels)))[0]) == [0, 0, 0, 1, 2, 3]


@settings(max_examples=5)
@given(st.integers(0, 1000))
def test_the_order_of_a_plants_rows_changes_no_hash(seed):
    X, y, _ = repeats(12, 8, seed)
    X, order = weighed(wet(X)), np.random.default_rng(seed).permutation(len(X))
    assert np.array_equal(find_mixes(SCHEMA, X, y=y)[order], find_mixes(SCHEMA, X[order], y=y[order]))


@pytest.mark.parametrize("seed", range(4))
def test_well_weighed_batches_that_are_logged_to_the_kilogram_are_one_design(seed):
    X, y, truth = repeats(8, 12, seed)
    X[:, :5] = (X[:, :5] * np.random.default_rng(seed).normal(1, 0.005, (len(X), 5))).round()
    assert_whole(find_mixes(SCHEMA, X, y=y), truth)
