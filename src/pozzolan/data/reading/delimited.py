"""The cells of CSV, TSV and the like."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from pozzolan.data.reading.cells import parse
from pozzolan.data.reading.grid import HEAD_ROWS, MAX_COLUMNS, Grid, check_shape
from pozzolan.data.writing import unescape
from pozzolan.errors import PozzolanError

_SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
# Left open, the choice falls on rare code pages, since a table has too few words to tell them apart.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "cp1251", "gbk", "cp932", "mac_roman"]
_SAMPLE = 200_000


def read_delimited(content: bytes, name: str) -> Grid:
    from charset_normalizer import from_bytes

    decoded = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1, preemptive_behaviour=False).best()
    text = str(decoded).lstrip("\ufeff").rstrip("\x1a\0")
    if decoded is None or "\0" in text or re.match(r"\s*(<[?!]|<html|<table|%PDF|\{\s*\"|\[\s*\{)", text, re.I):
        raise PozzolanError(f"{name} is not CSV, a workbook or Parquet. Save it as CSV or .xlsx.")
    encoding = decoded.encoding.replace("_", "-")
    return split_text(text, name, () if encoding == "utf-8" else (f"The text was read as {encoding}.",))


def split_text(text: str, name: str, notes: tuple[str, ...]) -> Grid:
    if declared := re.match(r'"?sep=([^\r\n])"?[,;\t]*(?=[\r\n])', text, re.IGNORECASE):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = _separator(text[:_SAMPLE])
    rows, lines, width = [], [], 0
    for line, row in _records(text, separator, name):
        rows.append(row)
        lines.append(line)
        width = max(width, len(row))
        check_shape(len(rows) - HEAD_ROWS, width, name)
    fields = np.array([len(row) for row in rows], dtype=int)
    cells = np.full((len(rows), width), "", dtype=object)
    cells[np.arange(width) < fields[:, None]] = np.array([cell for row in rows for cell in row], dtype=object)
    if separator == " " and len(set(fields[fields > 0])) > 1:
        raise PozzolanError(
            f"{name} has only spaces between its columns, and not the same number of cells in every line. "
            "Save it with commas, semicolons or tabs."
        )
    if separator != ",":
        notes = (*notes, f"Columns are separated by {_SEPARATORS.get(separator, repr(separator))}.")
    return Grid(name, cells, np.array(lines, dtype=int), notes, fields)


def unpack_single_column(grid: Grid) -> Grid:
    """A spreadsheet that expected another separator puts each whole line in one cell."""
    filled = grid.cells != ""
    if filled.any(axis=0).sum() != 1:
        return grid
    lines = grid.cells[filled]
    if not all(isinstance(line, str) and re.search("[,;\t].*[,;\t]", line) for line in lines[-2:]):
        return grid
    return split_text("\n".join(map(str, grid.cells[:, filled.any(axis=0).argmax()])), grid.name, grid.notes)


def _reader(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _separator(sample: str) -> str:
    """The one that cuts out the most numbers, in rows of one length. Commas lose a tie: 1,5;2,5."""
    lines = [line[:20_000] for line in sample.splitlines() if line.strip()][:HEAD_ROWS]

    def merit(separator: str) -> tuple[float, int]:
        rows = [row for line in lines for row in _reader([line], separator) if len(row) > 1]
        widths = Counter(map(len, rows))
        numbers = sum(parse(cell.strip()) is not None for row in rows for cell in row)
        return numbers * max(widths.values(), default=0), len(rows)

    best = max("\t;|,", key=merit)
    numbers, rows = merit(best)
    if not numbers and merit(" ")[0] and merit(" ")[1] == len(lines) > rows:
        return " "
    return best if rows else ","


def _records(text: str, separator: str, name: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not an empty line, with the line on which it starts."""
    taken: list[str] = []

    def lines() -> Iterator[str]:
        for line in io.StringIO(text, newline=None):
            if line.count(separator) > 100_000:  # too many to be worth splitting
                check_shape(1, line.count(separator), name)
            taken.append(line.strip() + "\n" if separator == " " else line)
            yield taken[-1]

    number, has_escapes = 1, "'" in text
    try:
        for row in _reader(lines(), separator):
            if len(taken) > 1:  # a cell of several lines, unless a stray quote has swallowed them
                next(_reader(taken, separator, strict=True))
            if len(row) > MAX_COLUMNS and not any(islice(row, MAX_COLUMNS, None)):
                row = row[:MAX_COLUMNS]
            if row:
                yield number, list(map(str.strip, map(unescape, row) if has_escapes else row))
            number += len(taken)
            taken.clear()
    except csv.Error as error:
        raise PozzolanError(
            f'{name}, line {number}: a quote (") is left open, or a cell is too long ({error}).'
        ) from error
