import numpy as np
import pytest

from pozzolan.report import contributions


def test_contributions_are_in_the_users_columns_and_add_up(exhibits, evidence):
    found, known = exhibits(contributions, "strength"), evidence("strength")
    values = found["shap_beeswarm"].table
    assert list(values) == known.schema.names
    predicted = known.model.estimate(known.explanation.X)
    assert np.allclose(known.explanation.base + values.sum(axis=1), predicted, atol=1e-3)
    assert found["shap_heat_map"].figure.axes[0].lines[0].get_ydata() == pytest.approx(
        np.sort(predicted), 1e-3
    )


def test_the_strongest_interaction_is_one_that_the_simulation_has(exhibits):
    sizes = exhibits(contributions, "strength")["shap_interactions"].table.set_index("Input")
    assert set(sizes.stack().idxmax()) <= {"Cement", "Slag", "Water", "Age"}


def test_each_of_three_classes_is_explained(exhibits):
    assert {f"shap_bar_class_{n}" for n in (1, 2, 3)} <= exhibits(contributions, "grade").keys()


def test_one_input_interacts_with_nothing(exhibits):
    assert "shap_interactions" not in exhibits(contributions, "bare")
