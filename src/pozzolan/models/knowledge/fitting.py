"""Fits the prior for strength on public tables: `python -m pozzolan.models.knowledge.fitting`.

Each laboratory has coefficients of its own, drawn from the prior. Their mean and covariance are found by
expectation-maximisation, starting from and shrunk towards textbook.yaml.
"""

import tempfile
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import yaml
from scipy.stats import multivariate_normal

from pozzolan.data.catalogue import PUBLIC, TABLES
from pozzolan.data.columns.units import convert
from pozzolan.data.compiling import compile_files
from pozzolan.data.dataset import Dataset
from pozzolan.data.schema import Role
from pozzolan.data.spec import DataSpec
from pozzolan.models.gaussian_process.kernels import distances, smooth
from pozzolan.models.knowledge import design_matrix
from pozzolan.models.knowledge.prior import FILE, Prior, Priors, mix_checksums
from pozzolan.models.knowledge.terms import MIN_CEMENT_SHARE, Ingredients

# The openly licensed tables of the catalogue. Only concrete cured at room temperature is fitted.
TARGETS = {"hpc": "Compressive strength (MPa)", "boxcrete": "Strength (Mean)", "uhpc": "CS"}
FULL_NAMES = {"NS": "Nano silica"}  # in uhpc, where the abbreviation does not say which addition it is
ROOM_CELSIUS = (18, 30)
# The next three are judgements. Runs of 20 mixes gave a 2% lower error than whole tables as laboratories.
SERIES_MIXES = 20  # the tables name no laboratories but list them in turn, so a run of mixes stands for one
TEXTBOOK_LABORATORIES = 8  # the textbook's spreads count as this many laboratories
TEXTBOOK_MEANS = 2  # and its usual values as this many
ROUNDS = 30


class Laboratory(NamedTuple):
    """What one laboratory's rows say of its coefficients: a precision, and that times their estimate."""

    precision: np.ndarray
    shift: np.ndarray


def textbook() -> Prior:
    listed = yaml.safe_load(Path(__file__).with_name("textbook.yaml").read_bytes())
    names = tuple((term, function) for term, functions in listed.items() for function in functions)
    mean, spread = np.array([listed[term][function] for term, function in names]).T
    return Prior(tables=(), names=names, mean=mean, covariance=np.diag(spread**2))


def observe(
    start: Prior, design: np.ndarray, days: np.ndarray, mixes: np.ndarray, mpa: np.ndarray
) -> Laboratory:
    """What the terms leave is alike for similar mixes and ages, so many rows do not give false certainty."""
    lasting = [function == "lasting" for _, function in start.names]
    points, ages = (design * np.sqrt(start.covariance.diagonal()))[:, lasting], np.log(days)[:, None]
    by_age = smooth(distances(ages, ages) / 2)
    # Round figures for log strength, whose overall size is then fitted. Young specimens scatter more.
    scatter = smooth(distances(points, points) / 0.15) * (0.1**2 + 0.06**2 * by_age)
    scatter += (mixes[:, None] == mixes) * (0.06**2 + 0.04**2 * by_age) + np.diag(0.04**2 * (1 + 3 / days))
    explained = design @ start.covariance @ design.T
    size = max(
        2.0 ** np.arange(-1, 5),
        key=lambda size: multivariate_normal.logpdf(
            np.log(mpa), design @ start.mean, explained + size * scatter
        ),
    )
    weighted = np.linalg.solve(size * scatter, design).T
    return Laboratory(weighted @ design, weighted @ np.log(mpa))


def pool(start: Prior, laboratories: list[Laboratory]) -> Prior:
    """The mean and covariance between these laboratories."""
    mean, covariance = start.mean, start.covariance
    start_precision = TEXTBOOK_MEANS * np.linalg.inv(start.covariance)
    for _ in range(ROUNDS):
        between = np.linalg.inv(covariance)
        doubts = [np.linalg.inv(between + each.precision) for each in laboratories]
        pairs = list(zip(doubts, laboratories, strict=True))
        mean = np.linalg.solve(
            start_precision + sum(between - between @ doubt @ between for doubt in doubts),
            start_precision @ start.mean + sum(between @ doubt @ each.shift for doubt, each in pairs),
        )
        covariance = TEXTBOOK_LABORATORIES * start.covariance
        for doubt, each in pairs:
            departure = doubt @ (between @ mean + each.shift) - mean
            covariance = covariance + doubt + np.outer(departure, departure)
        covariance /= TEXTBOOK_LABORATORIES + len(laboratories)
    return start.replace(mean=mean.round(4), covariance=((covariance + covariance.T) / 2).round(6))


def fit_priors(tables: dict[str, Dataset]) -> Priors:
    start, laboratories, checksums = textbook(), {}, {}
    for name, data in tables.items():
        ingredients = Ingredients.find(data.schema, np.nan_to_num(data.X))
        assert ingredients, f"{name} is no table of Portland concretes"
        checksums[name] = tuple(sorted(mix_checksums(ingredients, np.nan_to_num(data.X))))
        laboratories[name] = _laboratories(start, ingredients, data)
    priors = (
        pool(start, [each for name in kept for each in laboratories[name]]).replace(tables=kept)
        for count in range(len(tables) + 1)
        for kept in combinations(tables, count)
    )
    credits = {name: f"{TABLES[name].credit} ({TABLES[name].licence})" for name in tables}
    return Priors(credits=credits, checksums=checksums, priors=tuple(priors))


def public_tables() -> dict[str, Dataset]:
    with tempfile.TemporaryDirectory() as folder:
        specs = (DataSpec(files=(PUBLIC + name,), target=target) for name, target in TARGETS.items())
        tables = [compile_files(spec, Path(folder)).dataset for spec in specs]
    return {name: _spelled_out(data) for name, data in zip(TARGETS, tables, strict=True)}


def _spelled_out(data: Dataset) -> Dataset:
    inputs = tuple(each.replace(name=FULL_NAMES.get(each.name, each.name)) for each in data.schema.inputs)
    return replace(data, schema=data.schema.replace(inputs=inputs))


def _laboratories(start: Prior, ingredients: Ingredients, data: Dataset) -> list[Laboratory]:
    schema, X = data.schema, np.nan_to_num(data.X)
    usable = (data.y > 0) & (1 - ingredients.terms(X)["replaced"] > MIN_CEMENT_SHARE)
    for i in schema.positions(Role.CONDITION):
        usable &= (ROOM_CELSIUS[0] <= X[:, i]) & (X[:, i] <= ROOM_CELSIUS[1])
    data, X = data.take(usable), X[usable]
    days, mpa = X[:, schema.age], convert(data.y, schema.target.unit or "MPa", "MPa")
    design = design_matrix(ingredients, start.names, X, days)
    series = pd.factorize(data.mixes)[0] // SERIES_MIXES
    runs = (series == each for each in np.unique(series))
    return [observe(start, design[rows], days[rows], data.mixes[rows], mpa[rows]) for rows in runs]


if __name__ == "__main__":
    fit_priors(public_tables()).save(FILE)
