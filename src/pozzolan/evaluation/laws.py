"""Abrams' and Bolomey's laws of strength, fitted to a table as rivals to a model."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import least_squares

from pozzolan.data.columns.units import convertible
from pozzolan.data.dataset import Dataset
from pozzolan.data.schema import BINDERS, Role
from pozzolan.evaluation.pairing import in_unit
from pozzolan.scoring.folds import Plan

FEWEST_ROWS = 4  # one more than the constants


@dataclass(frozen=True)
class Law:
    """`strength` takes w/b and two constants. `start` gives those a first value from the mean strength."""

    name: str
    strength: Callable[[np.ndarray, float, float], np.ndarray]
    start: Callable[[float], tuple[float, float]]
    written: Callable[[float, float], str]


LAWS = (
    Law(
        "Abrams' law",
        lambda ratio, a, log_b: a * np.exp(-log_b * ratio),
        lambda mean: (mean, 0),
        lambda a, log_b: f"{_written(a)} / {_written(np.exp(log_b))}^(w/b)",
    ),
    Law(
        "Bolomey's law",
        lambda ratio, k, c: k / ratio + c,
        lambda mean: (0, mean),
        lambda k, c: f"{_written(k)} / (w/b) {'−' if c < 0 else '+'} {_written(abs(c))}",
    ),
)


@dataclass(frozen=True, eq=False)
class Formula:
    """A formula's predictions for the held-out rows, NaN where it has none, and a law's equation."""

    predicted: np.ndarray
    equation: str = ""


def fit_laws(data: Dataset, plan: Plan) -> dict[str, Formula]:
    """Each law is fitted on each outer fold's training rows. Its equation is that of all rows.

    There are none unless the target is a strength and the water/binder ratio is known and varies.
    """
    ratio, ageing = water_binder(data), _ageing(data)
    known = np.isfinite(ratio + ageing)
    trained = [rows[known[rows]] for rows in (plan.usable, *(each.train for each in plan.tested))]
    if not data.schema.target.is_strength or min(map(len, trained)) < FEWEST_ROWS or not np.ptp(ratio[known]):
        return {}

    def predict(law: Law, constants: np.ndarray, rows: np.ndarray) -> np.ndarray:
        first, second, s = constants
        return law.strength(ratio[rows], first, second) * np.exp(s * ageing[rows])

    def fit(law: Law, rows: np.ndarray) -> np.ndarray:
        y = data.y[rows]
        return least_squares(lambda c: predict(law, c, rows) - y, [*law.start(y.mean()), 0], x_scale="jac").x

    found = {}
    for law in LAWS:
        (first, second, s), *by_fold = (fit(law, rows) for rows in trained)
        parts = [predict(law, own, each.test) for own, each in zip(by_fold, plan.tested, strict=True)]
        equation = law.written(first, second)
        if ageing[known].any():
            equation = f"({equation}) × exp({s:.3g} (1 − √(28/t)))"
        found[law.name] = Formula(np.concatenate(parts), equation)
    return found


def water_binder(data: Dataset) -> np.ndarray:
    """Water over all the binders by mass, or else the table's own ratio. NaN where it is unknown."""
    schema, ratio = data.schema, np.full(len(data), np.nan)
    water, binders = schema.positions(Role.WATER), schema.positions(*BINDERS)
    units = {i: schema.inputs[i].unit for i in (*water, *binders)}
    unit = next(iter(units.values()), None)
    if water and binders and all(each == unit or convertible(each, unit) for each in units.values()):
        over, under = (sum(in_unit(data.X[:, i], units[i], unit) for i in part) for part in (water, binders))
        np.divide(over, under, out=ratio, where=under > 0)
    elif given := schema.positions(Role.WATER_BINDER):
        ratio = data.X[:, given[0]] / (100 if schema.inputs[given[0]].unit == "%" else 1)
    return np.where(ratio > 0, ratio, np.nan)


def _written(constant: float) -> str:
    return np.format_float_positional(constant, 4, fractional=False, trim="-")


def _ageing(data: Dataset) -> np.ndarray:
    """1 − √(28/t), of EN 1992-1-1's law of strength with age (3.1.2). Zero if there is only one age."""
    age = data.schema.age
    if age is None or not np.nanstd(data.X[:, age]):
        return np.zeros(len(data))
    days = in_unit(data.X[:, age], data.schema.inputs[age].unit, "days")
    return 1 - np.sqrt(28 / np.where(days > 0, days, np.nan))
