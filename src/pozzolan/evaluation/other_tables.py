"""Other people's tables, put into the columns and units of the user's own, to train on and never to test."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from pozzolan.data.columns.headers import same
from pozzolan.data.columns.meaning import read_header
from pozzolan.data.columns.units import convertible
from pozzolan.data.columns.values import as_positions
from pozzolan.data.compiling import compile_files
from pozzolan.data.dataset import Dataset
from pozzolan.data.mixes.grouping import find_mixes
from pozzolan.data.schema import AGGREGATES, BINDERS, INGREDIENTS, Column, Role, Schema
from pozzolan.data.spec import DataSpec
from pozzolan.errors import PozzolanError
from pozzolan.evaluation.pairing import in_unit
from pozzolan.evaluation.targets import describe_target, same_target
from pozzolan.models.features import Features
from pozzolan.models.knowledge.terms import DAYS, material_of
from pozzolan.wording import quoted

# A process's time grows with the cube of its rows, and rows far from the user's mixes teach it little.
FEWEST_KEPT, KEPT_PER_OWN_ROW = 500, 2
POWDERS = (*BINDERS, Role.FILLER)


class Borrowed(NamedTuple):
    """`data` is None if no row is of use. `notes` say what became of each table."""

    data: Dataset | None
    notes: list[str]


def read_other_tables(targets: Sequence[Dataset], files: Sequence[str]) -> list[Borrowed]:
    """What each target borrows. A file must serve one of them at least.

    Every row has a named source, and none is a copy of one of the user's mixes.
    """
    parts: list[list[Dataset]] = [[] for _ in targets]
    notes: list[list[str]] = [[] for _ in targets]
    for file in files:
        refusals = []
        for own, its_parts, its_notes in zip(targets, parts, notes, strict=True):
            try:
                its_parts.append(_borrow(own, file, its_notes))
            except PozzolanError as error:
                refusals.append(error)
                its_notes.append(f"Nothing is borrowed from {file}. {error}")
        if len(refusals) == len(targets):
            raise refusals[0]
    return list(map(_join, targets, parts, notes))


def _borrow(own: Dataset, file: str, notes: list[str]) -> Dataset:
    if own.schema.target.classes:
        raise PozzolanError("--with borrows measured numbers, and cannot be used to predict classes.")
    part = _adapt(own, _read(file, own), name := Path(file).name, notes)
    sources = [f"{name}: {source}" if source else name for source in part.sources]
    return replace(part, sources=np.array(sources, dtype=object))


def _join(own: Dataset, parts: list[Dataset], notes: list[str]) -> Borrowed:
    if not sum(map(len, parts)):
        return Borrowed(None, notes + ["No row is left to borrow, so your mixes train alone."] * bool(parts))
    data, most = reduce(Dataset.join, parts), max(FEWEST_KEPT, KEPT_PER_OWN_ROW * len(own))
    if len(data) > most:
        notes.append(f"Of {len(data):,} borrowed rows, the {most:,} most like your mixes are kept.")
        data = data.take(np.sort(np.argsort(_distances(own, data), kind="stable")[:most]))
    return Borrowed(data, notes)


def _read(file: str, own: Dataset) -> Dataset:
    """Its target is the column named like the user's, or else the one that it would be trained on."""
    target, spec = own.schema.target, DataSpec(files=(file,))
    with suppress(PozzolanError):
        named = compile_files(spec.replace(target=target.name), Path()).dataset
        if _is_alike(own, named):
            return named
    if _is_alike(own, theirs := compile_files(spec, Path()).dataset):
        return theirs
    raise PozzolanError(
        f"{file} has results of {describe_target(theirs.schema.target)}, and none of "
        f"{describe_target(target)}. If it has, give that column the same header as yours."
    )


def _is_alike(own: Dataset, theirs: Dataset) -> bool:
    """Another specimen or age will do. The source's effect takes up the one, and the other picks rows."""
    ours = own.schema.target
    target = theirs.schema.target.replace(specimen=ours.specimen, age=ours.age)
    return same_target(own, replace(theirs, schema=theirs.schema.replace(target=target)))


def _adapt(own: Dataset, theirs: Dataset, name: str, notes: list[str]) -> Dataset:
    schema, paired = own.schema, _pair(own.schema, theirs.schema)
    shared = [i for i in schema.composition if paired[i]]
    if 2 * len(shared) < min(len(schema.composition), len(theirs.schema.composition)) and not all(
        each.positions(Role.CEMENT) for each in (schema, theirs.schema)
    ):
        raise PozzolanError(
            f"{name} has too few of your columns to borrow from. It has {quoted(theirs.schema.names)}. "
            "Give the columns that are the same your headers."
        )
    X = np.column_stack([_values(*each, theirs) for each in zip(schema.inputs, paired, strict=True)])
    _complete_water(schema, X, theirs)
    y = in_unit(theirs.y, theirs.schema.target.unit, schema.target.unit)
    data, kept = replace(theirs, schema=schema, X=X, y=y), np.ones(len(theirs), dtype=bool)
    unused = sorted(set(range(len(theirs.schema.inputs))).difference(*paired))
    reasons = []
    for reason, rows in (
        ("are copies of your mixes", _copies(own, data, shared)),
        *_unfit(data, theirs, unused),
    ):
        if count := (kept & rows).sum():
            reasons.append(f"{count:,} {reason}")
        kept &= ~rows
    notes.append(
        f"Borrowing {kept.sum():,} of the {len(theirs):,} rows of {name}"
        + (f": {'; '.join(reasons)}." if reasons else ".")
    )
    if unused:
        notes.append(f"Not in your table, and so not used: {quoted(theirs.schema.names[i] for i in unused)}.")
    return data.take(kept)


def _pair(ours: Schema, theirs: Schema) -> list[list[int]]:
    """For each of our inputs, their columns that add up to it: by name, and then by meaning."""
    paired = [
        [theirs.names.index(name) for name in same(column.name, theirs.names)[:1]] for column in ours.inputs
    ]
    for column, found in zip(ours.inputs, paired, strict=True):
        free = sorted(set(range(len(theirs.inputs))).difference(*paired))
        if not found and (kind := _kind(column)):
            alike = [i for i in free if _kind(theirs.inputs[i]) == kind]
            if kind == Role.AGGREGATE and ours.positions(*AGGREGATES) == ours.positions(Role.AGGREGATE):
                alike = [i for i in free if i in theirs.positions(*AGGREGATES)]
            found += alike if column.role in INGREDIENTS and not column.categories else alike[:1]
    return paired


def _kind(column: Column) -> object:
    """Equal for two columns that hold the same quantity, and None if the header does not tell."""
    if not column.categories and column.role in (*INGREDIENTS, Role.WATER_BINDER, Role.AGE):
        return material_of(column)
    meaning = read_header(column.name, column.unit)
    return (meaning.tags, bool(column.categories)) if meaning.tags and not meaning.has("unknown") else None


def _values(column: Column, positions: list[int], theirs: Dataset) -> np.ndarray:
    """One of our columns for their rows. An addition that they do not list is one that they did not use."""
    if not positions:
        if column.role == Role.AGE:
            return in_unit(np.full(len(theirs), theirs.schema.target.age or DAYS, float), "days", column.unit)
        is_addition = column.role in (*POWDERS, Role.FIBRE) or "recycled" in str(_kind(column))
        return np.full(len(theirs), 0.0 if is_addition and not column.categories else np.nan)
    parts = []
    for other, values in ((theirs.schema.inputs[i], theirs.X[:, i]) for i in positions):
        if column.categories or other.categories:
            labels = np.array([*(other.categories or ()), ""], dtype=object)
            codes = (
                np.nan_to_num(values, nan=-1).astype(int) if other.categories else np.full(len(values), -1)
            )
            parts.append(as_positions(labels[codes], column.categories or ()))
        elif column.unit and other.unit and not convertible(other.unit, column.unit):
            parts.append(np.where(values == 0, 0, np.nan))
        else:
            parts.append(in_unit(values, other.unit, column.unit))
    return np.sum(parts, axis=0)


def _complete_water(schema: Schema, X: np.ndarray, theirs: Dataset) -> None:
    """Works out the water or the w/b, where one table gives the one and the other the other."""

    def total(*roles: Role) -> np.ndarray:
        positions = theirs.schema.positions(*roles)
        return theirs.X[:, positions].sum(axis=1) if positions else np.full(len(X), np.nan)

    with np.errstate(all="ignore"):
        ratio = total(Role.WATER) / total(*BINDERS)
    water = total(Role.WATER_BINDER) * X[:, schema.positions(*BINDERS)].sum(axis=1)
    for role, values in ((Role.WATER_BINDER, ratio), (Role.WATER, water)):
        for i in schema.positions(role)[:1]:
            X[:, i] = np.where(np.isnan(X[:, i]) & np.isfinite(values), values, X[:, i])


def _unfit(data: Dataset, theirs: Dataset, unused: list[int]) -> Iterator[tuple[str, np.ndarray]]:
    """Rows that our columns would misdescribe, with the reason."""
    schema = data.schema
    for i in unused:
        column = theirs.schema.inputs[i]
        if i in theirs.schema.positions(*POWDERS) or read_header(column.name, column.unit).is_activator:
            yield f"use {column.name!r}, for which you have no column", theirs.X[:, i] > 0
    yield (
        "have a binder that is blank or in another kind of unit",
        np.isnan(data.X[:, schema.positions(*BINDERS)]).any(axis=1),
    )
    if schema.age is None:
        age, days = theirs.schema.age, schema.target.age or DAYS
        stated = np.full(len(data), theirs.schema.target.age or days)
        ages = stated if age is None else in_unit(theirs.X[:, age], theirs.schema.inputs[age].unit, "days")
        yield f"were not tested at {days:g} days", ~np.isclose(ages, days, rtol=0.1)


def _copies(own: Dataset, borrowed: Dataset, shared: list[int]) -> np.ndarray:
    """Rows with the amounts of one of the user's mixes. A copy may have lost its other columns on the way."""
    known = [i for i in shared if not np.isnan(borrowed.X[:, i]).any()] or shared
    columns = [i for i in known if i in own.schema.positions(*INGREDIENTS, Role.WATER_BINDER)] or known
    schema = own.schema.replace(inputs=tuple(own.schema.inputs[i] for i in columns))
    amounts = own.join(borrowed).X[:, columns]
    ours, theirs = np.split(find_mixes(schema, amounts), [len(own)])
    # Rounding to 10 kg moves an amount by up to 5. A small dose is rounded more finely.
    amounts = np.nan_to_num(amounts)
    steps = np.clip(0.1 * np.abs(amounts[: len(own)]).max(axis=0), 1e-9, 5)
    tested, points = np.split(amounts / steps, [len(own)])
    is_near = KDTree(np.unique(tested, axis=0)).query(points, p=np.inf)[0] <= 1
    return np.isin(borrowed.mixes, borrowed.mixes[np.isin(theirs, ours) | is_near])


def _distances(own: Dataset, borrowed: Dataset) -> np.ndarray:
    """From each borrowed row's mix to the nearest of the user's, in standard deviations."""
    both, columns = own.join(borrowed), own.schema.composition or list(range(len(own.schema.inputs)))
    schema = own.schema.replace(inputs=tuple(own.schema.inputs[i] for i in columns))
    points = Features.fit(schema, both.X[:, columns], engineered=False).transform(both.X[:, columns])
    return KDTree(np.unique(points[: len(own)], axis=0)).query(points[len(own) :])[0]
