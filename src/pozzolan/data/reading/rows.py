"""Telling header rows and data rows from titles, remarks and totals."""

import re

import numpy as np
import pandas as pd

from pozzolan.data.reading.cells import Kind, as_text, as_word
from pozzolan.data.reading.grid import HEAD_ROWS, Grid
from pozzolan.data.reading.names import is_unit
from pozzolan.data.reading.words import SHORT_SUMMARY, SUMMARY
from pozzolan.errors import PozzolanError
from pozzolan.wording import listed

_MOST_HEADER_ROWS = 4


class Rows:
    """The rows of a grid that are not blank."""

    def __init__(self, grid: Grid) -> None:
        used = grid.kinds.any(axis=1)
        self.name = grid.name
        self.blank_rows = grid.blank_rows + int(np.logical_or.accumulate(used).sum() - used.sum())
        self.cells, self.kinds, self.lines = grid.cells[used], grid.kinds[used], grid.lines[used]
        self.fields = None if grid.fields is None else grid.fields[used]
        self.filled = self.kinds != Kind.BLANK
        self.width = self.filled[:HEAD_ROWS].sum(axis=1).max()
        self.numbers = (self.kinds == Kind.NUMBER) | (self.kinds == Kind.QUANTITY)
        self.words = self.kinds == Kind.WORD
        self.after_gap = np.diff(self.lines, prepend=0) > 1
        self.after_gap[1:] &= ~np.array(
            [self._has_line_break(row) for row in range(len(self.lines) - 1)], bool
        )

    def _has_line_break(self, row: int) -> bool:
        """In text, a cell of several lines makes the line numbers skip as a blank row does."""
        return bool(self.fields is not None and self.after_gap[row + 1]) and "\n" in "".join(self.cells[row])

    def _numeric_below(self, row: int) -> np.ndarray:
        below = slice(row + 1, row + 1 + HEAD_ROWS)
        return self.numbers[below].sum(axis=0) >= np.maximum(self.words[below].sum(axis=0), 1)

    def header(self) -> slice:
        main = self._main_header_row()
        start, stop = main, main + 1
        while (
            stop - start < _MOST_HEADER_ROWS
            and stop + 1 < len(self.lines)
            and self._continues_header(stop, main)
        ):
            stop += 1
        while stop - start < _MOST_HEADER_ROWS and start > 0 and self._labels_groups(start - 1, main):
            start -= 1
        return slice(start, stop)

    def _main_header_row(self) -> int:
        """The first row with the most labels over columns of numbers, before the data is under way."""
        counts = (self.kinds[:HEAD_ROWS] == Kind.NUMBER).sum(axis=1)
        is_data = counts >= max(2, 0.6 * counts.max())
        last = next((row for row in range(len(counts)) if is_data[row : row + 3].sum() == 3), len(counts) - 1)
        labels = self.kinds[: last + 1] > Kind.NUMBER
        scores = [len(set(self.cells[row, on & self._numeric_below(row)])) for row, on in enumerate(labels)]
        if max(scores):
            return int(np.argmax(scores))
        row = int(np.argmax([len(set(cells) - {""}) for cells in self.cells[: last + 1]]))
        if counts[row] and not (labels[row].any() and self._are_ages(row)):
            raise PozzolanError(
                f"{self.name} has no header: row {self.lines[row]} already holds numbers. "
                "Add a row of column names above them."
            )
        return row

    def _are_ages(self, row: int) -> bool:
        """Whether the row's numbers could head columns, as ages or specimen numbers do."""
        texts = [as_text(cell) for cell in self.cells[row, self.kinds[row] == Kind.NUMBER]]
        return all(text.isdigit() and 0 < int(text) <= 730 for text in texts) and (
            len(texts) != 1 and all(int(texts[0]) < int(text) for text in texts[1:2])
        )

    def _continues_header(self, row: int, main: int) -> bool:
        cells, above, numeric = self.cells[row], self.cells[row - 1], self._numeric_below(row)
        own = self.filled[row] & (cells != above)
        if self._holds_units(row):
            return True
        if own[self.filled[main].argmax()] and 2 * (self.words[row] & numeric).sum() < numeric.sum():
            return False  # a caption, or a mix with a remark for its numbers
        if (self.words[row] & numeric).sum() > 2 * (self.kinds[row, numeric] == Kind.NUMBER).sum():
            return bool((self.words[row] & numeric).sum() * 2 > (self.numbers[row] & numeric).sum())
        # Ages under "Strength": they fill the gaps in the row above, and leave gaps under its other labels.
        grouped = ~self.filled[row - 1] | (above == np.roll(above, 1))
        if not (self.kinds[row] == Kind.NUMBER).any():
            grouped |= self.kinds[row] == Kind.QUANTITY
        left_alone = self.filled[main] & ~own & self.filled[row + 1 : row + _MOST_HEADER_ROWS].any(axis=0)
        return bool((own & grouped & numeric)[1:].any() and left_alone.any()) and self._are_ages(row)

    def _holds_units(self, row: int) -> bool:
        units = sum(is_unit(cell.strip("()[]")) for cell in self.cells[row, self.words[row]])
        return not self.numbers[row].any() and 2 * units >= self.words[row].sum()

    def _labels_groups(self, row: int, main: int) -> bool:
        texts = [as_text(cell) for cell in self.cells[row, self.filled[row]]]
        is_title = (
            self._is_caption(row) and self.filled[row].argmax() <= self.filled[main:].any(axis=0).argmax()
        )
        is_remark = texts[0].startswith("#") or any(text.endswith((":", "：")) for text in texts)
        is_cut_sentence = self.fields is not None and self.fields[row] < self.fields[main]
        has_numbers = (self.kinds[row] == Kind.NUMBER).any()
        return not (is_title or is_remark or is_cut_sentence or has_numbers or self.after_gap[row + 1])

    def _is_caption(self, row: int) -> bool:
        return len(set(self.cells[row]) - {""}) == 1

    def run_sideways(self, header: slice) -> bool:
        """Whether rows are quantities and columns are mixes: sizes then differ down the table, not across."""
        first = self.filled[header.stop :].any(axis=0).argmax()
        labels = self.cells[header.stop :, first]
        if not 4 <= len(labels) <= HEAD_ROWS or not self.words[header.stop :, first].all():
            return False
        block = pd.DataFrame(self.cells[header.stop :, first + 1 :]).astype(str).replace(",", ".", regex=True)
        numbers = block.apply(pd.to_numeric, errors="coerce").dropna(axis=1, how="all").astype(float)
        sizes = np.log10(numbers.where((numbers > 0) & (numbers < np.inf)))
        if numbers.shape[1] < 3 or len(set(labels)) < len(labels):
            return False
        return bool(sizes.std(axis=0).min() > max(0.3, 3 * sizes.std(axis=1).fillna(0).mean()))

    def body(self, header: slice) -> tuple[np.ndarray, list[str]]:
        """The positions of the data rows, and notes on the other rows under the header."""
        numeric = self._numeric_below(header.stop - 1)
        rows, notes = np.arange(header.stop, len(self.lines)), []
        skipped: dict[str, list[int]] = {"repeat the header": [], "hold only a caption or remark": []}
        repeats, remarks = skipped.values()
        headers = [[as_word(cell) for cell in cells[1:]] for cells in self.cells[header]]
        wordy = (self.words[rows] & numeric).any(axis=1) | (self.numbers[rows].sum(axis=1) < 2)
        for row in rows[wordy & self.words[rows].any(axis=1)]:
            labels = [as_word(cell) for cell in self.cells[row, 1:]]
            if any(labels) and labels in headers:
                repeats.append(row)
            elif self._starts_another_table(row, numeric, headers) and row > header.stop:
                notes.append(f"Another table starts in row {self.lines[row]}. It was not read.")
                rows = rows[rows < row]
                break
            elif self._is_remark(row, numeric):
                remarks.append(row)
        rows = np.setdiff1d(rows, repeats + remarks)
        if rows.size and self._numbers_columns(rows[0]):
            skipped["number the columns"], rows = [rows[0]], rows[1:]
        skipped["sum up other rows"] = self._summaries(rows)
        rows = np.setdiff1d(rows, skipped["sum up other rows"])
        if not rows.size:
            raise PozzolanError(f"{self.name} has a header but no rows under it.")
        notes += [f"Skipped rows that {why}: {listed(self.lines[at])}." for why, at in skipped.items() if at]
        if blank := self.blank_rows:
            notes.append(f"Skipped {blank:,} blank row{'s' * (blank > 1)}.")
        return rows, notes

    def _numbers_columns(self, row: int) -> bool:
        """Whether the row counts 1, 2, 3, 4 and on, as many printed tables do under their header."""
        texts = [as_text(cell) for cell in self.cells[row, self.numbers[row]]]
        return len(texts) >= 4 and texts == [str(n + 1) for n in range(len(texts))]

    def _starts_another_table(self, row: int, numeric: np.ndarray, headers: list[list[str]]) -> bool:
        labels = {as_word(cell) for cell in self.cells[row, self.words[row] & numeric]}
        is_set_apart = self.after_gap[row] or self._is_caption(row - 1) or len(labels & set(headers[-1])) > 1
        heads_numbers = (self.numbers[row + 1 : row + 3] & self.words[row]).sum() > 1
        return bool(len(labels) > 1 + self.numbers[row].sum() and is_set_apart and heads_numbers)

    def _is_remark(self, row: int, numeric: np.ndarray) -> bool:
        if numeric.sum() < 2 or not self.words[row].any():
            return False
        first = as_text(self.cells[row, self.filled[row].argmax()])
        is_sparse = 2 * self.filled[row].sum() <= self.width
        is_cut_sentence = self.fields is not None and self.fields[row] < len(numeric) and " " in first
        is_labelled = bool(re.search(r"^[#*]\s*[^\W\d]|[^\W\d][:：](\s|$)", first))
        has_numbers = (self.numbers[row] & numeric).any()
        return self._is_caption(row) or ((is_sparse or is_cut_sentence) and (is_labelled or not has_numbers))

    def _summaries(self, rows: np.ndarray) -> list[int]:
        """Rows led by a word such as "Mean" that end the table or are emptier than the row above."""
        leads = self.filled[rows].argmax(axis=1)
        codes, distinct = pd.factorize(self.cells[rows, leads])
        words = [as_word(cell).split(" (")[0] if isinstance(cell, str) else "" for cell in distinct]
        sure = np.array([word in SUMMARY for word in words], bool)[codes]
        possible = sure | np.array([word in SHORT_SUMMARY for word in words], bool)[codes]
        if possible.all():
            return []
        ending = np.logical_and.accumulate(possible[::-1])[::-1]
        ending &= ~np.isin(codes, codes[~ending])
        ending &= sure[ending].any() or len(set(codes[ending])) > 1
        filled = self.filled[rows]
        emptier = sure & (filled.sum(axis=1) < np.roll(filled.sum(axis=1), 1))
        among_numbers = sure & self._numeric_below(rows[0] - 1)[leads]
        return list(rows[ending | emptier | among_numbers])

    def check_lengths(self, header: slice, body: np.ndarray) -> list[str]:
        """In text, a row longer than the header has its cells under the wrong names."""
        if self.fields is None:
            return []
        width = self.fields[header].max()
        if (long := body[self.filled[body, width:].any(axis=1)]).size:
            raise PozzolanError(
                f"{self.name}, line {self.lines[long[0]]}: {self.fields[long[0]]} cells under {width} "
                "headers. Put quotes around any cell that holds the separator, or add the missing header."
            )
        named = np.flatnonzero(self.filled[header].any(axis=0))[-1] + 1
        short = self.lines[body[self.fields[body] < named]]
        return [f"Rows that end early were filled up with blanks: {listed(short)}."] if short.size else []
