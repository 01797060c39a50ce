"""Keeping the rows that a recipe's `where` asks for."""

from dataclasses import replace

import numpy as np

from pozzolan.data.columns.values import is_among, label
from pozzolan.data.compiling.sheet import Sheet
from pozzolan.data.spec import DataSpec
from pozzolan.errors import PozzolanError


def filter_rows(sheet: Sheet, spec: DataSpec) -> Sheet:
    if not spec.where:
        return sheet
    kept = np.ones(len(sheet.cells), dtype=bool)
    for key, wanted in spec.where.items():
        [name] = sheet.find_all([key])
        labels = sheet.labels(name)
        if wanted.only is not None:
            kept &= is_among(labels, map(label, wanted.only))
        kept &= ~is_among(labels, map(label, wanted.without))
        if wanted.min is not None:
            kept &= sheet.numbers(name, spec.missing_words) >= wanted.min
        if wanted.max is not None:
            kept &= sheet.numbers(name, spec.missing_words) <= wanted.max
        if not kept.any():
            raise PozzolanError(f"No row of {sheet.name} is left after the filter on {name!r} under `where`.")
    note = f"`where` keeps {kept.sum()} of {len(kept)} rows."
    return replace(sheet, cells=sheet.cells[kept], notes=(*sheet.notes, note))
