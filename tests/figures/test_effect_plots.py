import pytest

from pozzolan.explain.age_curve import over_age
from pozzolan.figures.effect_plots import age_curve
from tests.fitted import fitted
from tests.simulated import concretes, graded


def legend(axes):
    return [text.get_text() for text in axes.get_legend().get_texts()]


def test_the_curve_marks_the_mixs_own_age():
    model = fitted(concretes(40), "linear")
    axes = age_curve(over_age(model, model.data.X[1])).axes[0]
    assert list(axes.lines[1].get_xydata()[0]) == pytest.approx([28, model.estimate(model.data.X[[1]])[0]])
    assert legend(axes) == ["Prediction", "90% interval", "This age"]
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("Age (days)", "Strength, predicted (MPa)")


def test_every_class_is_in_the_legend_whatever_its_name():
    model = fitted(graded(classes=("_low", "high")), "linear")
    assert legend(age_curve(over_age(model, model.data.X[0])).axes[0]) == ["Class _low", "Class high"]
