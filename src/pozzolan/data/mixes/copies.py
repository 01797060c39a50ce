"""Rows that give the same amounts, though they were rounded, scaled or corrected for moisture."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from pozzolan.data.columns.units import convert
from pozzolan.data.mixes.clusters import cluster, components, keep_only, link, number_rows, unite
from pozzolan.data.mixes.columns import FEWEST_AMOUNTS, MOST_CHOICES, is_mass
from pozzolan.data.schema import AGGREGATES, Column, Role

SAME_MASS = 1 + 1e-6  # kg/m3
ROUNDED_TO = (1, 5, 10)
BULK = 100  # an amount that is typically this large can be rounded to 10 and still be known
DENSITY = 2400  # kg/m3 of ordinary concrete
DOSES = (Role.ADMIXTURE, Role.FIBRE)


def same_amounts(columns: Sequence[Column], amounts: np.ndarray) -> np.ndarray:
    """A number for each row. Masses agree within 1 kg/m3, and other amounts to three significant figures."""
    weighed = np.array([is_mass(column) for column in columns])
    exact = number_rows(np.zeros(len(amounts)), *map(three_figures, amounts.T[~weighed]))
    masses = np.nan_to_num(_kilograms(columns, amounts)[:, weighed], nan=-1e6)
    groups = cluster(np.column_stack([exact * 10.0, masses]), SAME_MASS)
    is_dose = np.array([column.role in DOSES for column in columns])[weighed]
    return _part_dosage_series(groups, masses[:, is_dose], masses[:, ~is_dose])


def find_copies(columns: Sequence[Column], amounts: np.ndarray) -> np.ndarray:
    """A number for each row, shared by those that are one set of amounts written down in different ways."""
    known = np.nan_to_num(amounts)
    groupings = [_rounded(columns, known, step) for step in ROUNDED_TO]
    return unite(*groupings, *_scaled(columns, known), *_corrected_for_moisture(columns, known))


def zeros_as_blanks(columns: Sequence[Column], amounts: np.ndarray) -> np.ndarray:
    """Joins two rows that differ only in an amount which one of them may have left blank."""
    groupings = [np.arange(len(amounts))]
    # A concrete with and without fibre is a usual pair, and two concretes whatever their strengths.
    optional = [i for i, column in enumerate(columns) if column.blank_is_zero and column.role != Role.FIBRE]
    for i in optional if len(columns) > 1 else []:
        others = number_rows(*np.delete(amounts, i, axis=1).T)
        within = pd.Series(amounts[:, i]).groupby(others)
        is_pair = (within.transform("nunique") == 2) & (within.transform("min") == 0)
        groupings.append(keep_only(others, is_pair.to_numpy()))
    return unite(*groupings)


def three_figures(values: np.ndarray) -> np.ndarray:
    distinct, positions = np.unique(values, return_inverse=True)
    return np.array([float(f"{value * (1 + 1e-12):.3g}") for value in distinct.tolist()])[positions]


def _kilograms(columns: Sequence[Column], amounts: np.ndarray) -> np.ndarray:
    return amounts * [convert(1.0, column.unit, "kg/m3") if is_mass(column) else 1 for column in columns]


def _part_dosage_series(groups: np.ndarray, doses: np.ndarray, others: np.ndarray) -> np.ndarray:
    """A few doses of admixture or fibre in the very same concrete are a series, even in steps under 1 kg."""
    if not doses.size or not others.size:
        return groups
    is_one_base = pd.Series(number_rows(*others.T)).groupby(groups).transform("nunique") == 1
    steps = []
    for dose in doses.T:
        within = pd.Series(dose).groupby(groups)
        # Two doses may be a value and its rounded copy, and a great many are a plant's adjustments.
        is_few = within.transform("nunique").between(3, MOST_CHOICES)
        is_wide = within.transform("min") < 0.8 * within.transform("max")
        steps.append(np.where(is_one_base & is_few & is_wide, dose, 0))
    # One such group in a large table is more likely a mix whose dose was trimmed between batches.
    return number_rows(groups, *steps) if np.any(steps, axis=0).mean() > 0.1 else groups


def _rounded(columns: Sequence[Column], amounts: np.ndarray, step: float) -> np.ndarray:
    count = len(amounts)
    bulk = pd.DataFrame(amounts).where(amounts > 0).median().to_numpy() >= BULK
    uneven = (amounts[:, bulk] % step != 0).sum(axis=1)
    copies, originals = np.flatnonzero(uneven == 0), np.flatnonzero(uneven)
    if bulk.sum() < FEWEST_AMOUNTS or not len(copies) or not len(originals):
        return np.arange(count)
    half = step / 2 + 1e-9
    tree = KDTree(amounts[copies][:, bulk])
    found = tree.query(amounts[originals][:, bulk], k=MOST_CHOICES, p=np.inf, distance_upper_bound=half)[1]
    rows, ranks = np.nonzero(found < len(copies))
    originals, copies = originals[rows], copies[found[rows, ranks]]
    # Small amounts were either rounded with the rest or left nearly as they were.
    may_be_rounded = bulk | [is_mass(column) or not column.role for column in columns]
    slack = np.where(may_be_rounded & (amounts[copies] % step == 0), half, 0.05 * amounts[copies])
    agrees = (abs(amounts[originals] - amounts[copies]) <= slack).all(axis=1)
    # A step from a round control mix is followed by another step of the same size.
    further = 2 * amounts[originals] - amounts[copies]
    gaps = KDTree(amounts).query(further, p=np.inf, distance_upper_bound=half)[0]
    agrees &= gaps >= abs(further - amounts[originals]).max(axis=1) / 2
    # With only one or two uneven amounts the likeness may be chance, unless such copies are common.
    is_sure = agrees & (uneven[originals] >= FEWEST_AMOUNTS)
    linked = agrees if len(np.unique(copies[is_sure])) >= 3 else is_sure
    return components(count, originals[linked], copies[linked])


def _scaled(columns: Sequence[Column], amounts: np.ndarray) -> Iterator[np.ndarray]:
    """The same proportions in another unit, or for a batch of another size."""
    weighed = np.array([is_mass(column) for column in columns])
    totals = amounts[:, weighed].sum(axis=1, keepdims=True)
    if weighed.sum() > FEWEST_AMOUNTS and totals.min() > 0 and totals.max() > 1.3 * totals.min():
        points = np.where(weighed, amounts * DENSITY / totals, amounts * 1e3)
        groups = cluster(points, SAME_MASS)
        within = pd.Series(totals[:, 0]).groupby(groups)
        is_rescaled = within.transform("max") > 1.05 * within.transform("min")
        yield keep_only(groups, is_rescaled.to_numpy())


def _corrected_for_moisture(columns: Sequence[Column], amounts: np.ndarray) -> Iterator[np.ndarray]:
    """Wet sand brings its own water, so the sand weighs more by just what the water weighs less."""

    def having(*roles: Role) -> np.ndarray:
        return np.array([column.role in roles and is_mass(column) for column in columns])

    wet, masses = having(Role.WATER, *AGGREGATES), _kilograms(columns, amounts)
    if not (having(Role.WATER).any() and having(Role.FINE_AGGREGATE).any()):
        return
    rest = number_rows(np.zeros(len(amounts)), *amounts.T[~wet], *(amounts.T[wet] > 0))
    # Each of three rounded masses can move their total by half a kilogram, in each of two rows.
    groups = link(rest, masses[:, wet].sum(axis=1), 3 * SAME_MASS)

    def ranges(values: np.ndarray) -> np.ndarray:
        within = pd.DataFrame(values).groupby(groups)
        return (within.transform("max") - within.transform("min")).sum(axis=1).to_numpy()

    water, sand, stone = (
        ranges(masses[:, having(role)]) for role in (Role.WATER, Role.FINE_AGGREGATE, Role.COARSE_AGGREGATE)
    )
    # Sand holds more water than stone. A series of water contents at one density trades it against both.
    is_corrected = (water > 3 * SAME_MASS) & (stone < sand) & (sand < 1.5 * water)
    yield keep_only(groups, is_corrected)
