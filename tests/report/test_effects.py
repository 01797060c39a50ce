import pytest

from pozzolan.report import effects


@pytest.mark.parametrize("name", ["permutation_importance", "impurity_importance", "range_sensitivity"])
def test_importances_find_what_the_simulation_used(exhibits, name):
    order = list(exhibits(effects, "strength")[name].table["Input"])
    assert {"Cement (kg/m3)", "Age (days)"} <= set(order[:4]) and "Fibre (kg/m3)" in order[-3:]


def test_partial_dependence_follows_abrams_law(exhibits):
    found = exhibits(effects, "strength")
    curves = found["partial_dependence"].table.groupby("Input")["Mean prediction"]
    rises = curves.last() - curves.first()
    assert rises["Cement (kg/m3)"] > 10 and rises["Age (days)"] > 10 and rises["Water (kg/m3)"] < -3
    assert len(found["partial_dependence_pairs"].figure.axes) == 3 + 1


def test_curves_over_age_show_whole_mixes_even_under_a_leaky_protocol(exhibits):
    for axes in exhibits(effects, "leaky")["age"].figure.axes:
        assert list(axes.lines[-1].get_xdata()) == [7, 28, 90]


def test_what_does_not_apply_is_left_out_or_says_why(exhibits):
    found = exhibits(effects, "bare")
    assert not {"age", "partial_dependence_pairs"} & found.keys()
    assert found["impurity_importance"].caption == "No family of trees was tuned."
