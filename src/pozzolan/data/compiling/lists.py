"""Reading a cell that lists several numbers, as "1.5, 0.5" does for a mix with two fibres."""

import re
from dataclasses import replace

import numpy as np

from pozzolan.data.columns.values import is_text, mostly_text
from pozzolan.data.compiling.sheet import Sheet
from pozzolan.data.schema import INGREDIENTS

_SEPARATOR = r"\s*(?:[,;+&/]|and)\s*"
_LIST = re.compile(rf"\d+(?:\.\d+)?%?(?:{_SEPARATOR}\d+(?:\.\d+)?%?)+")


def read_lists(sheet: Sheet) -> Sheet:
    """Listed amounts are added up, and listed properties of a material, such as lengths, are averaged."""
    read, notes = {}, []
    for name, meaning in sheet.meanings.items():
        cells, is_amount = sheet.cells[name], meaning.role in INGREDIENTS
        is_property = not meaning.role and (meaning.has("property") or bool(meaning.unit))
        if cells.dtype != object or not (is_amount or is_property) or mostly_text(cells):
            continue
        lists = [text for text in cells[is_text(cells.to_numpy())].unique() if _LIST.fullmatch(text)]
        if lists:
            combine, word = (np.sum, "sum") if is_amount else (np.mean, "mean")
            numbers = {text: combine([float(n) for n in re.findall(r"[\d.]+", text)]) for text in lists}
            read[name] = cells.map(lambda cell, numbers=numbers: numbers.get(cell, cell))
            notes.append(f"In {name!r}, a list such as {lists[0]!r} is read as its {word}.")
    return replace(sheet, cells=sheet.cells.assign(**read), notes=(*sheet.notes, *notes)) if read else sheet
