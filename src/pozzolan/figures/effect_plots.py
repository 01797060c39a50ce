"""How a prediction follows its inputs."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pozzolan.data.schema import Role, Target
from pozzolan.explain.age_curve import over_age
from pozzolan.figures.charts import scale_x
from pozzolan.figures.labels import output_label, shorten
from pozzolan.figures.style import BLUE, INK, PALE, new_figure, series, styled
from pozzolan.models.model import Model


@styled()
def age_curve(model: Model, x: np.ndarray) -> Figure:
    """One mix's prediction over age, with its interval. `x` is a row in the order of the model's inputs."""
    figure = new_figure(3.2)
    axes = figure.subplots()
    draw_over_age(axes, model, x, mark=True)
    axes.set_ylabel(curve_label(model.schema.target))
    axes.legend()
    return figure


def draw_over_age(axes: Axes, model: Model, x: np.ndarray, mark: bool = False) -> None:
    curve, age = over_age(model, x), model.schema.positions(Role.AGE)[0]
    if model.intervals:
        level = f"{100 * model.intervals.confidence_level:g}% interval"
        axes.plot(curve["prediction"], color=BLUE, label="Prediction")
        axes.fill_between(curve.index, curve["lower"], curve["upper"], color=PALE, label=level)
        if mark and np.isfinite(x[age]):
            axes.plot(x[age], curve["prediction"][x[age]], "o", color=INK, label="This age")
    else:
        for i, label in enumerate(curve):
            axes.plot(curve[label], markevery=8, label=f"Class {shorten(label, 24)}", **series(i))
        axes.set_ylim(-0.03, 1.03)
    scale_x(axes, model.schema.inputs[age])
    axes.grid()


def curve_label(target: Target) -> str:
    return "Probability" if target.classes else output_label(target, None, 32)
