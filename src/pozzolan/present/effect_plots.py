"""How a prediction follows its inputs."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pozzolan.assess.age_curve import over_age
from pozzolan.data.schema import Role
from pozzolan.learn.model import Model
from pozzolan.present.charts import log_x
from pozzolan.present.labels import axis_label, output_label, shorten
from pozzolan.present.style import BLUE, INK, PALE, new_figure, series, styled


@styled()
def age_curve(model: Model, x: np.ndarray) -> Figure:
    """One mix's prediction over age, with its interval. `x` is a row in the order of the model's inputs."""
    figure = new_figure(3.2)
    axes = figure.subplots()
    _draw_over_age(axes, model, x, mark=True)
    target = model.schema.target
    axes.set_ylabel("Probability" if target.classes else output_label(target, None, 36))
    axes.legend()
    return figure


def _draw_over_age(axes: Axes, model: Model, x: np.ndarray, mark: bool = False) -> None:
    curve, age = over_age(model, x), model.schema.positions(Role.AGE)[0]
    if model.intervals:
        level = f"{100 * model.intervals.confidence_level:g}% interval"
        axes.plot(curve["prediction"], color=BLUE, label="Prediction")
        axes.fill_between(curve.index, curve["lower"], curve["upper"], color=PALE, label=level)
        if mark and np.isfinite(x[age]):
            axes.plot(x[age], curve["prediction"][x[age]], "o", color=INK, label="This age")
    else:
        for i, label in enumerate(curve):
            axes.plot(curve[label], markevery=8, label=f" {shorten(label, 24)}", **series(i))
        axes.set_ylim(0, 1)
    if 0 < 10 * curve.index[0] < curve.index[-1]:
        log_x(axes)
    axes.set_xlabel(axis_label(model.schema.inputs[age]))
    axes.grid()
