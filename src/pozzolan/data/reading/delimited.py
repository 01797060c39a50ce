"""The cells of CSV, TSV and the like."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from pozzolan.data.reading.cells import parse
from pozzolan.data.reading.grid import HEAD_ROWS, MAX_COLUMNS, Grid, check_shape
from pozzolan.errors import PozzolanError
from pozzolan.formats.csv import unescape

_SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
_NOT_A_TABLE = re.compile(r'[\x01-\x08]|\A\s*(<[?!]|<html|<table|%PDF|\{\s*"|\[\s*\{)', re.IGNORECASE)
_NUMBERS = re.compile(rb"[\d.,;\t\r\n]{2,}")
_SAMPLE = 200_000
_MOST_LINE_ENDS = 2_200_000  # Excel may save all of a sheet's million rows, blank


def read_delimited(content: bytes, name: str) -> Grid:
    import chardet  # here, since a served model reads no file and does not require it

    words = _NUMBERS.sub(b" ", content)  # digits would drown the few letters that tell encodings apart
    encoding = (chardet.detect(words, max_bytes=len(words) + 1)["encoding"] or "ascii").lower()
    text = content.decode(encoding, errors="replace").replace("\0", "").lstrip("\ufeff").rstrip("\x1a")
    if _NOT_A_TABLE.search(text[:_SAMPLE]):
        raise PozzolanError(f"{name} is not CSV, a workbook or Parquet. Save it as CSV or .xlsx.")
    notes = () if encoding.startswith(("ascii", "utf-8")) else (f"The text was read as {encoding}.",)
    return split_text(unicodedata.normalize("NFC", text), name, notes)


def split_text(text: str, name: str, notes: tuple[str, ...]) -> Grid:
    if declared := re.match(r'"?sep=([^\r\n])"?[,;\t]*(?=[\r\n])', text, re.IGNORECASE):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = _separator(text[:_SAMPLE])
    if (line_count := text.count("\n") + text.count("\r")) > _MOST_LINE_ENDS:
        check_shape(line_count, 1, name)
    rows, lines, width, blank_rows = [], [], 0, 0
    for line, row in _records(text, separator, name):
        if not any(row):
            blank_rows += 1
            continue
        rows.append(row)
        lines.append(line)
        width = max(width, len(row))
        check_shape(len(rows) - HEAD_ROWS, width, name)
    fields = np.array([len(row) for row in rows], dtype=int)
    cells = np.full((len(rows), width), "", dtype=object)
    cells[np.arange(width) < fields[:, None]] = np.array([cell for row in rows for cell in row], dtype=object)
    if separator == " " and len(set(fields)) > 1:
        raise PozzolanError(
            f"{name} has only spaces between its columns, and not the same number of cells in every line. "
            "Save it with commas, semicolons or tabs."
        )
    if separator != ",":
        notes = (*notes, f"Columns are separated by {_SEPARATORS.get(separator, repr(separator))}.")
    return Grid(name, cells, np.array(lines, dtype=int), notes, separator, fields, blank_rows)


def unpack_single_column(grid: Grid) -> Grid:
    """A spreadsheet that expected another separator puts each whole line in one cell."""
    filled = grid.cells != ""
    if filled.any(axis=0).sum() != 1:
        return grid
    lines = grid.cells[filled]
    if not all(isinstance(line, str) and re.search("[,;\t].*[,;\t]", line) for line in lines[-2:]):
        return grid
    by_line = dict(zip(grid.lines[filled.any(axis=1)], map(str, lines), strict=True))
    text = "\n".join(by_line.get(line, "") for line in range(1, grid.lines[-1] + 1))
    return split_text(text, grid.name, grid.notes)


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
