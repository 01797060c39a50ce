"""What is watched besides the level: the scatter, the intervals' coverage and the inputs."""

from collections import Counter

import numpy as np
from scipy.stats import binom
from scipy.stats import f as f_distribution

from pozzolan.models.model import Model
from pozzolan.monitoring.cusum import LARGEST, Chart, Residuals
from pozzolan.monitoring.expectation import is_trained_age
from pozzolan.monitoring.findings import Check
from pozzolan.monitoring.log import Log

WINDOW = 50  # the latest results
FEWEST = 10
BY_CHANCE = 1e-4  # small, since each check is made again at every run
WIDER = 1.4  # times the usual scatter
FEWER_HELD = 0.2  # below the confidence level
MOST_OUTSIDE = 0.25  # of the latest batches. Weighing alone takes a few past the tested ranges.
WELL_MEASURED = 25  # degrees of freedom
_FREEDOM_OF_A_STEP = 0.6  # neighbouring differences share a result, so each tells less than one


def check_scatter(chart: Chart, residuals: Residuals) -> Check:
    """By the differences between successive results, which a shift in the level hardly touches."""
    is_settled = residuals.doubt < residuals.scatter
    is_settled[
        np.setdiff1d(np.arange(len(is_settled)), np.unique(residuals.series, return_index=True)[1])
    ] = True
    results = np.flatnonzero(is_settled)[-WINDOW:]
    if len(results) < FEWEST:
        return Check(name="scatter", value=None, usual=None, text="Too few results as yet.")
    inflation, freedom = 1.0, residuals.freedom
    if freedom < WELL_MEASURED:  # training did not show the scatter, so the log's earlier results do
        inflation, freedom = chart.inflation[results[0]], freedom + np.count_nonzero(is_settled[: results[0]])
    steps = np.diff(chart.scores[results] * chart.inflation[results] / inflation) / np.sqrt(2)
    largest = LARGEST * 1.48 * np.median(abs(steps))
    ratio = np.sqrt(np.mean(steps.clip(-largest, largest) ** 2))
    usual = 100 * inflation * np.sqrt(np.mean(residuals.scatter[results] ** 2))
    chance = f_distribution.sf(ratio**2, _FREEDOM_OF_A_STEP * len(steps), freedom)
    is_wider = ratio > WIDER and chance < BY_CHANCE
    text = f"The latest {len(results)} results scatter by {ratio * usual:.1f}%, where {usual:.1f}% is usual."
    return Check(
        name="scatter",
        value=ratio * usual,
        usual=usual,
        alarm=is_wider,
        is_notable=is_wider,
        text=text,
    )


def check_predictions(model: Model, log: Log, judged: np.ndarray) -> list[Check]:
    """Whether the model's own intervals hold, and whether it has a warning, for the latest batches.

    Neither raises an alarm. If the level and the scatter hold, they tell of the model, not of the concrete.
    """
    tests = log.tests
    latest = judged[is_trained_age(model, tests.ages[judged])][-WINDOW:]
    if not len(latest):
        return []
    X = tests.X[latest, : len(model.schema.inputs)]
    answers = model.answer(X, dates=None if tests.dates is None else tests.dates[latest])
    caveat = model.intervals.caveat if model.intervals else ""
    warnings = [text.removesuffix(caveat).strip() for text in log.warnings[latest] + answers["warning"]]
    checks = [_check_domain(warnings)]
    if model.intervals:
        level, measured = model.intervals.confidence_level, np.exp(tests.logs[latest])
        # A mix with a warning has been told that its interval may not hold.
        held = ((answers["lower"] <= measured) & (measured <= answers["upper"]))[np.array(warnings) == ""]
        share = float(held.mean()) if len(held) else None
        is_short = (
            bool(len(held))
            and held.mean() < level - FEWER_HELD
            and binom.cdf(held.sum(), len(held), level) < BY_CHANCE
        )
        text = (
            f"In the domain, the {level:.0%} intervals held for {held.sum()} of the last {len(held)} results."
        )
        checks.insert(0, Check(name="coverage", value=share, usual=level, is_notable=is_short, text=text))
    return checks


def _check_domain(warnings: list[str]) -> Check:
    counts = Counter(filter(None, warnings))
    text = (
        f"{counts.total()} of the latest {len(warnings)} batches are outside what the model was trained on."
    )
    if counts:
        text += f" Most often: {counts.most_common(1)[0][0]}"
    share = counts.total() / len(warnings)
    return Check(name="outside_domain", value=share, usual=None, text=text, is_notable=share > MOST_OUTSIDE)
