"""How a campaign has gone: the best mix so far, and earlier forecasts beside what was then measured."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from pozzolan.campaign.aims import Known, Mixes
from pozzolan.campaign.rounds import Round
from pozzolan.campaign.tables import forecasts
from pozzolan.data.dataset import decode, encode
from pozzolan.figures.labels import wrap
from pozzolan.figures.style import BLUE, GREY, INK, ORANGE, PALE, WIDTH, WIDTHS, new_figure, styled

AS_BATCHED = 0.02  # how far an amount in the sheet may be from the proposed one, as a share


def record(found: Round) -> pd.DataFrame:
    """What a later round needs of this one: the inputs, and the main forecast."""
    inputs = decode(found.aims.book.schema, found.mixes.X)
    return inputs.assign(**forecasts(found).iloc[:, :3], outcome=found.aims.outcomes[0].name)


def followed_up(found: Round, earlier: list[pd.DataFrame]) -> pd.DataFrame:
    """The proposals in the `earlier` records, oldest first, that were cast: their `round`, their latest
    forecast, and what was `measured`. A record of which nothing was cast is no round."""
    book, outcome = found.aims.book, found.aims.outcomes[0]
    cast, rows = np.flatnonzero(book.is_cast), {}
    for turn, table in enumerate(earlier):
        X = encode(book.schema, table.reindex(columns=book.schema.names))
        for x, (_, row) in zip(X, table.iterrows(), strict=True):
            is_same = (np.isclose(book.X[cast], x, rtol=AS_BATCHED) | np.isnan(x)).all(axis=1)
            for mix in cast[is_same][-1:] if not np.isnan(x).all() else ():
                measured = outcome.measured[mix] if row["outcome"] == outcome.name else np.nan
                rows[mix] = (turn, row["prediction"], row["lower"], row["upper"], measured)
    table = pd.DataFrame(
        list(rows.values()), columns=["round", "prediction", "lower", "upper", "measured"], dtype=float
    )
    return table.assign(round=table["round"].rank(method="dense"))


@styled()
def progress_plot(found: Round, history: pd.DataFrame, width: float = WIDTH) -> Figure:
    is_narrow = width == WIDTHS[0]
    figure = new_figure(5.6 if is_narrow else 3.4, width)
    left, right = figure.subplots(*((2, 1) if is_narrow else (1, 2)))
    _progress(left, found)
    _hindsight(right, history.dropna(), found.aims.outcomes[0].name)
    figure.legend(loc="outside upper center", ncols=2 if is_narrow else 4, columnspacing=1, handletextpad=0.4)
    return figure


def _progress(axes: Axes, found: Round) -> None:
    aims = found.aims
    cast, shown = Mixes.of(aims.book, aims.book.is_cast), aims.objective or aims.outcomes[0]
    if isinstance(shown, Known):
        values, expected = shown.of(cast), shown.of(found.mixes)
    else:
        values, expected = (
            shown.measured[cast.numbers],
            np.median(found.draws[aims.outcomes.index(shown)], axis=0),
        )
    order, is_waiting = np.arange(1, len(values) + 1), np.isin(cast.numbers, found.waiting.numbers)
    met = aims.meets(aims.measured(cast)) & aims.allows(cast) & ~is_waiting
    axes.plot(order[met], values[met], "o", color=BLUE, label="Meets the requirements")
    axes.plot(order[~met & ~is_waiting], values[~met & ~is_waiting], "x", color=GREY, label="Does not")
    axes.plot(order[is_waiting], values[is_waiting], "o", color=GREY, fillstyle="none", label="Waiting")
    axes.plot(len(order) + 1 + np.arange(len(expected)), expected, "D", color=ORANGE, label="Proposed")
    if aims.objective:
        best = aims.sign * np.fmax.accumulate(np.where(met, aims.sign * values, np.nan))
        axes.step(order, best, where="post", color=INK, linewidth=0.8)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel="Mixes, in the order of the sheet", ylabel=wrap(shown.label, 32))


def _hindsight(axes: Axes, history: pd.DataFrame, name: str) -> None:
    axes.set(xlabel=wrap(f"Measured: {name}", 32), ylabel="Forecast, with 90% interval")
    if history.empty:
        axes.text(0.5, 0.5, "No proposal has its result yet", ha="center", transform=axes.transAxes)
        axes.set(xticks=[], yticks=[])
        return
    axes.vlines(history["measured"], history["lower"], history["upper"], color=PALE, linewidth=3)
    axes.plot(history["measured"], history["prediction"], "o", color=BLUE)
    axes.axline((history["measured"].mean(),) * 2, slope=1, color=INK, linestyle="--", linewidth=0.8)
    for turn, *place in history[["round", "measured", "prediction"]].itertuples(index=False):
        axes.annotate(f"{turn:g}", tuple(place), (4, 2), textcoords="offset points", fontsize=8)
