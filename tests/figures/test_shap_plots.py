import numpy as np
import pytest

from pozzolan.data.schema import Column, Schema, Target
from pozzolan.explain.shapley import Explanation
from pozzolan.figures.shap_plots import shap_bar, shap_beeswarm, shap_waterfall
from pozzolan.figures.style import render


def explained(inputs):
    """Input i contributes i or -i."""
    columns = [Column(name=f"x{i} (mm)", unit="mm") for i in range(inputs)]
    schema = Schema(inputs=columns, target=Target(name="Strength", unit="MPa"))
    values = np.tile(np.arange(inputs) * (-1.0) ** np.arange(inputs), (8, 1))
    return schema, Explanation(X=np.arange(8.0 * inputs).reshape(8, -1), values=values, base=30)


def names(axes):
    return [label.get_text() for label in axes.get_yticklabels()]


@pytest.mark.parametrize("inputs", [1, 4, 90])
def test_a_waterfall_runs_without_a_gap_from_the_average_to_the_prediction(inputs):
    schema, explanation = explained(inputs)
    axes = shap_waterfall(schema, explanation, 0).axes[0]
    starts = [bar.get_x() for bar in axes.patches]
    ends = [bar.get_x() + bar.get_width() for bar in axes.patches]
    assert starts == pytest.approx([*ends[1:], 30])
    assert ends[0] == pytest.approx(30 + explanation.values[0].sum())
    assert names(axes)[0] == f"x{inputs - 1} = {inputs - 1} mm"
    assert names(axes)[-1] == ("81 other inputs" if inputs == 90 else "x0 = 0 mm")


def test_bars_rank_the_inputs_and_own_up_to_those_left_out():
    axes = shap_bar(*explained(90)).axes[0]
    assert names(axes)[:2] == ["x89", "x88"] and [bar.get_width() for bar in axes.patches[:2]] == [89, 88]
    assert axes.get_title() == "The leading 15 of 90" and axes.get_xlabel().endswith("(MPa)")


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
def test_a_beeswarm_has_every_value_on_its_own_line_even_for_blank_inputs():
    schema, explanation = explained(3)
    explanation.X[:, 0] = explanation.X[0, 1] = np.nan
    render(figure := shap_beeswarm(schema, explanation))
    known, blank = (np.array(dots.get_offsets()) for dots in figure.axes[0].collections)
    assert (len(known), len(blank)) == (15, 9)
    assert {(x, round(y)) for x, y in [*known, *blank]} == {(2, 0), (-1, 1), (0, 2)}
