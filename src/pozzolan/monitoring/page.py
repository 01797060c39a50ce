"""Monitoring's one-page report."""

import base64

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib import dates as date_axis
from matplotlib.figure import Figure

from pozzolan.figures.labels import with_unit
from pozzolan.figures.style import BLUE, GREY, INK, ORANGE, PALE, new_figure, render, styled
from pozzolan.monitoring.cusum import LARGEST
from pozzolan.monitoring.findings import Findings
from pozzolan.monitoring.tables import counted, design_table, forecast_table
from pozzolan.monitoring.watch import Watch

MOST_CHARTED = 1500
ROWS_ON_THE_PAGE = 14  # of the two tables together. The rest are folded away, and do not print.


def monitor_page(watch: Watch, found: Findings, title: str) -> str:
    """One HTML file that needs nothing else."""
    environment = Environment(
        loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    chart = render(control_chart(watch), "svg") if found.results else b""
    designs_shown = min(len(found.designs), ROWS_ON_THE_PAGE - 4 * bool(found.forecasts))
    return environment.get_template("page.html").render(
        title=title,
        source=watch.log.table.name,
        found=found,
        counted=counted(found),
        notes=watch.log.notes,
        chart=base64.b64encode(chart).decode(),
        charted=min(found.results, MOST_CHARTED),
        designs=(*design_table(found), designs_shown),
        forecasts=(*forecast_table(found), ROWS_ON_THE_PAGE - designs_shown),
    )


@styled()
def control_chart(watch: Watch) -> Figure:
    """The latest results against what was expected, and below them their cumulative sum."""
    chart, since = watch.chart, watch.shift.since
    shown = np.arange(len(chart.scores))[-MOST_CHARTED:]
    x = shown + 1.0 if watch.dates is None else _spread_over_days(watch.dates[shown])
    shares, is_early = np.expm1(chart.deviations[shown]), watch.is_early[shown]
    capped = np.expm1(chart.scores.clip(-LARGEST, LARGEST) * chart.spreads)[shown]
    figure = new_figure(3.6)
    top, bottom = figure.subplots(2, sharex=True, height_ratios=(2, 3))
    band = 200 * np.median(chart.spreads[shown])
    top.axhspan(-band, band, color=PALE, linewidth=0, label="Usual scatter (2 sd)")
    dots = 100 * shares.clip(-0.5, 0.5)
    top.plot(x[~is_early], dots[~is_early], "o", color=BLUE, markersize=2.5, label="Result")
    if is_early.any():
        top.plot(
            x[is_early],
            dots[is_early],
            "o",
            color=BLUE,
            mfc="white",
            markersize=3,
            mew=0.7,
            label="Early result",
        )
    top.set_ylabel("Measured less\nexpected (%)")
    sums = np.cumsum(capped * watch.strengths[shown])
    bottom.plot(x, sums, color=BLUE, marker="o" if len(x) < 30 else "")
    bottom.set_ylabel(with_unit("Cumulative sum", watch.model.schema.target))
    raised = [each.raised - shown[0] for each in chart.plant.episodes if each.raised >= shown[0]]
    if raised:
        bottom.plot(x[raised], sums[raised], "D", color=ORANGE, mec=INK, markersize=6, label="Alarm raised")
    for axes in (top, bottom):
        axes.axhline(0, color=GREY, linewidth=0.6)
        if since is not None and since >= shown[0]:
            label = "Shift began" if axes is bottom else None
            axes.axvline(x[since - shown[0]], color=INK, linestyle="--", linewidth=0.9, label=label)
    if watch.dates is not None:
        bottom.xaxis.set_major_locator(locator := date_axis.AutoDateLocator(minticks=3))
        bottom.xaxis.set_major_formatter(date_axis.ConciseDateFormatter(locator))
    bottom.set_xlabel("Result" if watch.dates is None else "Date of casting")
    figure.legend(loc="outside upper center", ncols=5, columnspacing=1.2, handletextpad=0.4)
    figure.align_ylabels()
    return figure


def _spread_over_days(dates: np.ndarray) -> np.ndarray:
    """Sorted dates, with each day's results side by side."""
    first, last = (np.searchsorted(dates, dates, side) for side in ("left", "right"))
    epoch = date_axis.date2num(np.datetime64("1970-01-01"))
    return epoch + dates + (np.arange(len(dates)) - first) / (last - first)
