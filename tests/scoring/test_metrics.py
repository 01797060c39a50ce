import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as sk

from pozzolan.scoring.metrics import baseline, loss, metrics_for, score


def test_metrics_of_numbers_match_values_worked_by_hand():
    measured, predicted = np.array([10.0, 20, 30, 40]), np.array([13.0, 18, 30, 45])
    pearson_r2 = 540**2 / (500 * 609)
    assert score(measured, predicted) == pytest.approx(
        {
            "rmse": 9.5**0.5,
            "mae": 2.5,
            "r2": 1 - 38 / 500,
            "pearson_r2": pearson_r2,
            "mape": (30 + 10 + 0 + 12.5) / 4,
            "wape": 10,
            "a20": 0.75,
            "obj": (9.5**0.5 + 2.5) / (pearson_r2 + 1),
            "bias": 1.5,
        }
    )


def test_a_strength_of_zero_makes_no_metric_infinite():
    scores = score(np.array([0.0, 10, 20]), np.array([1.0, 11, 18]))
    assert len(scores) == 9
    assert scores["mape"] == pytest.approx(10)


@given(st.integers(0, 10_000), st.integers(2, 4))
def test_metrics_of_classes_match_scikit_learn(seed, classes):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(40) % classes)
    chances = rng.integers(1, 6, (40, classes)).astype(float)  # with ties
    chances /= chances.sum(axis=1, keepdims=True)
    called = chances.argmax(axis=1)
    options = {"average": "binary" if classes == 2 else "macro", "zero_division": 0}
    assert score(y, chances) == pytest.approx(
        {
            "log_loss": sk.log_loss(y, chances),
            "accuracy": sk.accuracy_score(y, called),
            "balanced_accuracy": sk.balanced_accuracy_score(y, called),
            "precision": sk.precision_score(y, called, **options),
            "recall": sk.recall_score(y, called, **options),
            "f1": sk.f1_score(y, called, **options),
            "roc_auc": sk.roc_auc_score(np.eye(classes)[y], chances),
        }
    )


@given(st.integers(0, 10_000))
def test_a_class_with_no_test_rows_has_no_say(seed):
    rng = np.random.default_rng(seed)
    y, chances = np.arange(40) % 3, rng.dirichlet(np.ones(4), 40)
    options = {"labels": [0, 1, 2], "average": "macro", "zero_division": 0}
    scores = score(y, chances)
    for name in ("precision", "recall", "f1"):
        expected = getattr(sk, f"{name}_score")(y, chances.argmax(axis=1), **options)
        assert scores[name] == pytest.approx(expected)
    assert scores["roc_auc"] == pytest.approx(sk.roc_auc_score(np.eye(3)[y], chances[:, :3]))


def test_of_two_classes_an_absent_second_one_has_no_scores():
    scores = score(np.zeros(5, dtype=int), np.tile([0.9, 0.1], (5, 1)))
    assert scores["accuracy"] == 1 and not {"precision", "recall", "f1"} & set(scores)


@given(st.integers(0, 10_000), st.booleans())
def test_a_weight_counts_as_that_many_copies_of_its_row(seed, classifies):
    rng = np.random.default_rng(seed)
    y = np.arange(30) % 3 if classifies else rng.uniform(5, 80, 30)
    predicted = rng.dirichlet(np.ones(3), 30) if classifies else y + rng.normal(0, 5, 30)
    copies = rng.integers(1, 4, 30)
    with np.errstate(all="ignore"):
        weighted = {each.__name__: each(y, predicted, copies[None])[0] for each in metrics_for(predicted)}
    assert weighted == pytest.approx(score(y.repeat(copies), predicted.repeat(copies, axis=0)))


def test_the_baseline_ignores_the_mix():
    assert loss(np.array([1.0, 3]), baseline(np.array([0.0, 4]), 0, 2)) == 1
    assert baseline(np.array([0, 1, 1, 1]), 2, 1).tolist() == [[0.25, 0.75]]
