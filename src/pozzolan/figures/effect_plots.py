"""How a prediction follows its inputs."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pozzolan.data.schema import Target
from pozzolan.explain.age_curve import AgeCurve
from pozzolan.figures.charts import scale_x
from pozzolan.figures.labels import output_label, shorten
from pozzolan.figures.style import BLUE, INK, PALE, WIDTH, new_figure, series, styled


@styled()
def age_curve(curve: AgeCurve, width: float = WIDTH) -> Figure:
    """Draws one mix's prediction over age, with its interval."""
    figure = new_figure(3.2, width)
    axes = figure.subplots()
    draw_over_age(axes, curve, mark=True)
    axes.set_ylabel(curve_label(curve.target))
    axes.legend()
    return figure


def draw_over_age(axes: Axes, curve: AgeCurve, mark: bool = False) -> None:
    points = curve.points
    if curve.confidence_level:
        level = f"{100 * curve.confidence_level:g}% interval"
        axes.plot(points["prediction"], color=BLUE, label="Prediction")
        axes.fill_between(points.index, points["lower"], points["upper"], color=PALE, label=level)
        if mark and np.isfinite(curve.own_age):
            axes.plot(curve.own_age, points["prediction"][curve.own_age], "o", color=INK, label="This age")
    else:
        for i, label in enumerate(points):
            axes.plot(points[label], markevery=8, label=f"Class {shorten(label, 24)}", **series(i))
        axes.set_ylim(-0.03, 1.03)
    scale_x(axes, curve.age)
    axes.grid()


def curve_label(target: Target) -> str:
    return "Probability" if target.classes else output_label(target, None, 32)
