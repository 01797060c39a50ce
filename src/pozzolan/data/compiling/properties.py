"""Several targets from one sheet. Each is compiled on its own, and then they share their mixes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from pozzolan.data.columns.headers import closest
from pozzolan.data.columns.meaning import read_header
from pozzolan.data.compiling.after_casting import GIVES_AWAY
from pozzolan.data.compiling.ignoring import FORMULA
from pozzolan.data.compiling.inspection import Ignored
from pozzolan.data.dataset import Dataset
from pozzolan.data.mixes.clusters import number_rows, unite
from pozzolan.data.reading import Table
from pozzolan.data.schema import CONDITIONS, Role, Schema
from pozzolan.data.spec import DataSpec
from pozzolan.errors import PozzolanError
from pozzolan.wording import quoted

if TYPE_CHECKING:
    from pozzolan.data.compiling import Compiled

ANOTHER_TARGET = "is another target"
GIVES_ANOTHER_AWAY = "all but gives another target away"
# The keys of a recipe's `data` that name columns.
LISTS, BY_COLUMN = ("ignore", "inputs", "categories"), ("roles", "units", "blank_is_zero", "missing_codes")


def compile_properties(
    tables: Sequence[Table], spec: DataSpec, compile_one: Callable[[Sequence[Table], DataSpec], "Compiled"]
) -> "Compiled":
    """The first target, with the others as its `further`. None of them is an input of another."""
    headers = [header for table in tables for header in table.values]
    for name in spec.targets:
        if any(set(closest(name, headers)) & set(closest(each, headers)) for each in spec.inputs):
            raise PozzolanError(f"{name!r} can be only one of --target, --input and --ignore.")

    holding = {table.name for name in spec.targets for table in _having(tables, name)}
    if unused := [table.name for table in tables if table.name not in holding]:
        raise PozzolanError(f"{unused[0]} has none of the targets, {quoted(spec.targets)}.")

    def compiled(position: int, withheld: dict[str, str]) -> "Compiled":
        name, others = spec.targets[position], spec.targets[:position] + spec.targets[position + 1 :]
        own = _having(tables, name)
        columns = [header for table in own for header in table.values]
        reasons = {found[0]: ANOTHER_TARGET for each in others if len(found := closest(each, columns)) == 1}
        if any(each in reasons for each in closest(name, columns)):
            raise PozzolanError(f"--target names {name!r} twice.")
        reasons |= {column: reason for column, reason in withheld.items() if column in columns}
        if position:
            reasons |= {column: FORMULA for each in spec.formulas for column in closest(each, columns)}
        own_spec = _without(spec, set(headers) - set(columns))
        one = own_spec.replace(
            target=name,
            further_targets=others,
            ignore=(*own_spec.ignore, *reasons),
            roles=own_spec.roles | dict.fromkeys(reasons, Role.RESULT),
            formulas=() if position else spec.formulas,
            threshold=None if position else spec.threshold,
            to_cylinder=spec.to_cylinder and (not position or read_header(name).has("compressive")),
        )
        return _with_reasons(compile_one(own, one), reasons)

    parts = [compiled(position, {}) for position in range(len(spec.targets))]
    leaks = {each.name for part in parts for each in part.inspection.ignored if each.reason == GIVES_AWAY}
    for position, part in enumerate(parts):
        if used := sorted(leaks.intersection(part.dataset.schema.names)):
            parts[position] = compiled(position, dict.fromkeys(used, GIVES_ANOTHER_AWAY))
    return _joined(parts, spec)


def _having(tables: Sequence[Table], name: str) -> Sequence[Table]:
    """The files that hold a property, by its name or its meaning. One may have strengths and no slump."""
    meaning = read_header(name)

    def is_alike(header: str) -> bool:
        other = read_header(header)
        return meaning.role == Role.RESULT and (
            other.tags == meaning.tags or (other.is_strength and meaning.is_strength)
        )

    return [t for t in tables if closest(name, list(t.values)) or any(map(is_alike, t.values))] or tables


def _without(spec: DataSpec, absent: set[str]) -> DataSpec:
    """The decisions, less those about columns that are only in the files of other properties."""
    kept: dict[str, object] = {}
    for key in LISTS:
        kept[key] = tuple(name for name in getattr(spec, key) if not closest(name, absent))
    for key in BY_COLUMN:
        kept[key] = {name: each for name, each in getattr(spec, key).items() if not closest(name, absent)}
    return spec.replace(**kept)


def _with_reasons(part: "Compiled", reasons: dict[str, str]) -> "Compiled":
    """These columns were left out as if on request, and are given their true reasons."""
    ignored = (Ignored(name=c.name, reason=reasons.get(c.name, c.reason)) for c in part.inspection.ignored)
    return replace(part, inspection=part.inspection.replace(ignored=tuple(ignored)))


def _joined(parts: list["Compiled"], spec: DataSpec) -> "Compiled":
    schemas = [part.dataset.schema for part in parts]
    if len({schema.target.name for schema in schemas}) < len(schemas):
        raise PozzolanError("Two of the names after --target mean one column.")
    first, *further = (
        replace(
            part,
            dataset=replace(
                part.dataset,
                mixes=mixes,
                schema=_among(schema, schemas),
            ),
        )
        for part, schema, mixes in zip(parts, schemas, _shared_mixes([p.dataset for p in parts]), strict=True)
    )
    inspection = first.inspection.replace(
        further=tuple(part.inspection for part in further),
        doubts=tuple(dict.fromkeys(chain.from_iterable(part.inspection.doubts for part in parts))),
    )
    return replace(first, inspection=inspection, spec=_common_spec(parts, spec), further=tuple(further))


def _among(own: Schema, schemas: list[Schema]) -> Schema:
    """One file is predicted for all properties. So each expects the others' columns, and needs no part of a
    mix that the first can do without."""
    theirs = {name for schema in schemas for name in _headers(schema)}
    inputs = (
        column
        if column.name in schemas[0].names or column.role in CONDITIONS
        else column.replace(optional=True)
        for column in own.inputs
    )
    return own.replace(inputs=tuple(inputs), left_out=tuple(sorted({*own.left_out, *theirs} - _headers(own))))


def _headers(schema: Schema) -> set[str]:
    return {*schema.names, schema.target.name, *(each.name for each in schema.target.gathered)}


def _shared_mixes(datasets: list[Dataset]) -> list[np.ndarray]:
    """Rows that are one mix for any property are one mix for all, under the earliest property's hash."""
    mixes = np.concatenate([data.mixes for data in datasets])
    joined = unite(mixes, number_rows(np.concatenate([data.origins for data in datasets])))
    sizes = [len(data) for data in datasets]
    order = np.lexsort((mixes, np.repeat(np.arange(len(sizes)), sizes)))
    hashes = pd.Series(mixes[order]).groupby(joined[order]).first().to_numpy()
    return np.split(hashes[joined], np.cumsum(sizes)[:-1])


def _common_spec(parts: list["Compiled"], spec: DataSpec) -> DataSpec:
    """The decisions that were taken for every property. The rest are inferred again."""
    specs = [part.spec for part in parts]
    common: dict[str, object] = {}
    for key in LISTS:
        names = (n for n in getattr(specs[0], key) if all(n in getattr(s, key) for s in specs))
        common[key] = tuple(dict.fromkeys((*getattr(spec, key), *names)))
    for key in BY_COLUMN:
        items = getattr(specs[0], key).items()
        agreed = {n: v for n, v in items if all((n, v) in getattr(s, key).items() for s in specs)}
        common[key] = agreed | getattr(spec, key)
    words = dict.fromkeys(chain.from_iterable(each.missing_words for each in specs))
    return spec.replace(**common, source=specs[0].source, missing_words=tuple(words))
