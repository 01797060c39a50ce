"""Reading the user's table, and writing the answer as CSV."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from pozzolan.cli.console import note
from pozzolan.data.reading import Table, read_table
from pozzolan.data.spec import DecimalMark
from pozzolan.errors import PozzolanError
from pozzolan.formats.csv import csv_file, to_csv
from pozzolan.formats.excel import table_workbook
from pozzolan.outputs import write_output


def read_and_report(file: Path, sheet: str | None, decimal: DecimalMark | None) -> Table:
    """The file's table, after saying how it was read."""
    table = read_table(file, sheet, decimal)
    for text in table.notes:
        note(text)
    return table


def save_rows(
    rows: list[dict[str, Any]], output: Path | None, force: bool, never: Sequence[Path] = ()
) -> None:
    """Saves a table that the command also shows, if a file was named. Numbers keep six figures."""
    if output:
        frame = pd.DataFrame(rows).map(lambda cell: float(f"{cell:.6g}") if isinstance(cell, float) else cell)
        write_table(frame, output, next((each for each in never if _is_same(each, output)), None), force)


def write_table(
    frame: pd.DataFrame, output: Path | None, never: Path | None = None, force: bool = False
) -> None:
    """Writes to stdout, or to a file. `never` is a file that not even `force` replaces."""
    if output is None:
        sys.stdout.buffer.write(to_csv(frame).encode())
    elif never and _is_same(never, output):
        raise PozzolanError(f"{output} is the file being read. Choose another name for the output.")
    elif output.suffix.lower() == ".xlsx":
        write_output(output, table_workbook(frame), force)
    else:
        write_output(output, csv_file(frame), force)


def _is_same(first: Path, second: Path) -> bool:
    return first.exists() and second.exists() and first.samefile(second)
