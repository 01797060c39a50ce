"""Giving a sheet a number for each cell that lists several."""

from dataclasses import replace

import pandas as pd

from pozzolan.data.columns import lists
from pozzolan.data.columns.values import mostly_text
from pozzolan.data.compiling.sheet import Sheet


def read_lists(sheet: Sheet) -> Sheet:
    """A column that is mostly lists or words is a set of labels, and stays as it is."""
    read, notes = {}, []
    for name, meaning in sheet.meanings.items():
        cells, numbers = lists.read_lists(sheet.cells[name].to_numpy(), meaning)
        if numbers and not mostly_text(sheet.cells[name]):
            read[name] = pd.Series(cells, sheet.cells.index).infer_objects()
            text, number = next(iter(numbers.items()))
            notes.append(f"In {name!r}, a cell such as {text!r} is read as {number:g}.")
    return replace(sheet, cells=sheet.cells.assign(**read), notes=(*sheet.notes, *notes)) if read else sheet
