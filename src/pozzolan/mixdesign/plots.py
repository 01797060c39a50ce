"""The trade-off between carbon and strength."""

import numpy as np
from matplotlib.figure import Figure

from pozzolan.figures.labels import with_unit
from pozzolan.figures.style import BLUE, GREY, INK, ORANGE, PALE, WIDTH, new_figure, styled
from pozzolan.mixdesign.proposals import Design

NUMBER_ROOM = 0.2  # in inches, for two digits and a gap
MARGINS = 0.8  # in inches, about what the labels beside the axes take


@styled()
def design_front(design: Design, picked: int | None = None, width: float = WIDTH) -> Figure:
    """Each proposal's 5% fractile and interval, among the mixes that were tested at that age."""
    problem, model = design.problem, design.problem.model
    parts, wanted, data = problem.space.ingredients, problem.strengths[-1], model.data
    co2, answers = parts.co2(design.X), problem.forecast(design.X, wanted.age)
    lower = answers["lower_5pct"]
    figure = new_figure(width=width)
    axes = figure.subplots()
    age = model.schema.age
    tested = data if age is None else data.take(data.X[:, age] == design.X[0, age])
    if len(tested):
        axes.plot(parts.co2(tested.X), tested.y, ".", color=GREY, alpha=0.45, label="Tested, as measured")
    axes.vlines(co2, answers["lower"], answers["upper"], color=PALE, linewidth=3, zorder=1, label="Interval")
    axes.plot(co2, answers["prediction"], "_", color=BLUE, markersize=6, label="Prediction")
    colours = parts.cost(design.X) if problem.is_priced else BLUE
    points = axes.scatter(
        co2, lower, 24, colours, edgecolors=INK, linewidths=0.5, zorder=3, label="5% fractile"
    )
    if problem.is_priced:
        figure.colorbar(points, label="Cost per m³")
    axes.axhline(wanted.lower, color=INK, linestyle="--", linewidth=0.8, label="Required")
    if picked is not None:
        axes.plot(co2[picked], lower[picked], "o", color=ORANGE, markersize=11, zorder=2)
    room = np.ptp(axes.get_xlim()) * NUMBER_ROOM / (width - MARGINS * (1 + problem.is_priced))
    for mix in _with_room(co2, room, picked or 0):
        place = co2[mix], answers["upper"][mix]
        axes.annotate(str(mix + 1), place, (0, 2), textcoords="offset points", ha="center", fontsize=8)
    axes.set_xlabel("Embodied carbon (kg CO₂e/m³)")
    axes.set_ylabel(with_unit(f"Strength{wanted.when}", model.schema.target))
    figure.legend(loc="outside upper center", ncols=int(width / 1.4), columnspacing=1, handletextpad=0.4)
    return figure


def _with_room(places: np.ndarray, room: float, first: int) -> list[int]:
    """The positions of some `places` that lie `room` apart, starting from the one at `first`."""
    kept = [first]
    for position, place in enumerate(places):
        if (abs(places[kept] - place) >= room).all():
            kept.append(position)
    return kept
