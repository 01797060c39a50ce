import numpy as np
import pytest

from pozzolan.evaluation.physics import physical_faults
from pozzolan.explain.importance import permutation_importance
from pozzolan.scoring.coverage import measure_coverage
from tests.simulated import concretes

DATA = concretes(40)
CEMENT, WATER, AGE = 0, 2, 5


def test_a_sensible_model_has_no_faults_and_a_senseless_one_has_both():
    sensible = physical_faults(lambda X: np.log(X[:, AGE]) * X[:, CEMENT] / X[:, WATER], DATA)
    senseless = physical_faults(lambda X: X[:, WATER] - np.abs(X[:, AGE] - 28), DATA)
    assert sensible == {"dips_with_age": 0, "rises_with_water": 0}
    assert senseless == {"dips_with_age": 1, "rises_with_water": 1}


def test_only_an_input_that_is_used_matters():
    importance = permutation_importance(lambda X: 25 + 0.45 * X[:, AGE], DATA)
    assert importance[AGE] > 1
    assert importance[:AGE] == pytest.approx(0, abs=1e-9)


def test_coverage_is_split_by_age_and_by_prediction():
    missed = np.where(DATA.X[:, AGE] == 90, 5, 0)
    groups = measure_coverage(DATA, DATA.y, DATA.y + missed - 1, DATA.y + missed + 1)
    covered = {each.group: each.covered for each in groups}
    assert covered["all rows"] == pytest.approx(2 / 3)
    assert (covered["Age (days) 7"], covered["Age (days) 90"]) == (1, 0)
    assert sum(each.rows for each in groups if each.group.startswith("predicted")) == len(DATA)
