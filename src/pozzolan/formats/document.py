"""What a document holds, and how its tables are rounded and fitted to a page, whatever its format."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

MOST_ROWS = 100  # of a table on a page. The workbook has them all.
PAGE_LETTERS = 104  # of 8-point type across the 170 mm between the margins of A4
WIDEST_TEXT = 44  # letters, after which a cell wraps
GAP = 2.5  # letters between two columns
CAPITAL = 1.5  # letters' width


@dataclass(frozen=True, eq=False)
class Item:
    """A figure or a table. `figure` is the path of its files without their suffix.

    A figure's `table` holds its numbers, and is only in the workbook. A `formula` is LaTeX, and only there.
    """

    name: str
    title: str
    caption: str
    figure: Path | None = None
    table: pd.DataFrame | None = None
    formula: str = ""

    @property
    def full_caption(self) -> str:
        return f"{self.title}{'.' * (not self.title.endswith('?'))} {self.caption}"


@dataclass(frozen=True)
class Document:
    """`paragraphs` and then `sections` stand under their headings."""

    title: str
    paragraphs: Mapping[str, Sequence[str]]
    sections: Mapping[str, Sequence[Item]]


@dataclass(frozen=True)
class Printed:
    """A table's cells as text. `numeric` is true for each column of numbers."""

    headers: list[str]
    numeric: list[bool]
    rows: list[list[str]]
    more_rows: int

    @property
    def footnote(self) -> str:
        return f" {self.more_rows:,} more rows are in the workbook." if self.more_rows else ""


def decimals(value: float) -> int:
    """The decimals that give three significant figures. A whole number has none."""
    if not math.isfinite(value) or not value % 1:
        return 0
    return max(0, 2 - int(f"{value:.2e}".partition("e")[2]))


def as_printed(table: pd.DataFrame) -> Printed:
    return Printed(
        headers=[str(header) for header in table.columns],
        numeric=[dtype.kind in "if" for dtype in table.infer_objects().dtypes],
        rows=[list(map(_cell, row)) for row in table.head(MOST_ROWS).itertuples(index=False)],
        more_rows=max(len(table) - MOST_ROWS, 0),
    )


def fit_to_page(table: Printed) -> Iterator[tuple[Printed, np.ndarray]]:
    """The table in parts that each fit across a page, with each column's share of the page's width.

    Every part repeats the columns of text that lead the table, since they name its rows. A later part
    leaves out the rows that it has nothing for.
    """
    columns = list(zip(table.headers, *table.rows, strict=True))
    longest_words = np.array([max(map(_width, " ".join(cells).split()), default=1) for cells in columns])
    longest_cells = np.array([max(map(_width, cells[1:]), default=1) for cells in columns])
    least = GAP + np.clip(np.maximum(longest_words, longest_cells / 6), 4, WIDEST_TEXT / 2)
    wanted = np.maximum(least, GAP + np.minimum(longest_cells, WIDEST_TEXT))
    names = list(range(min([*table.numeric, True].index(True), 2) or 1))
    parts = [names.copy()]
    for column in range(len(names), len(columns)):
        if least[[*parts[-1], column]].sum() > PAGE_LETTERS:
            parts.append(names.copy())
        parts[-1].append(column)
    for part in parts:
        extra, room = (wanted - least)[part], PAGE_LETTERS - least[part].sum()
        widths = least[part] + extra * min(1, room / (extra.sum() or 1))
        headers, *rows = ([row[i] for i in part] for row in (table.headers, *table.rows))
        rows = [row for row in rows if part is parts[0] or any(row[len(names) :])]
        numeric = [table.numeric[i] for i in part]
        yield Printed(headers, numeric, rows, table.more_rows), widths / PAGE_LETTERS


def _width(text: str) -> float:
    return sum(CAPITAL if letter.isupper() else 1 for letter in text)


def _cell(value: object) -> str:
    if not isinstance(value, float):
        return "" if value is None else str(value)
    if not math.isfinite(value):
        return ""
    return f"{value:z.{decimals(value)}f}" if 1e-4 <= abs(value) < 1e9 else f"{value:z.3g}"
