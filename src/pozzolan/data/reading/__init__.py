"""One reader for every command: a user's file, as it was saved, becomes a `Table`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import pandas as pd


@dataclass(frozen=True)
class Table:
    name: str
    values: pd.DataFrame
    text: pd.DataFrame
    units: dict[str, str]
    notes: tuple[str, ...]


def read_table(path: Path, sheet: str | None = None, decimal: Literal[".", ","] | None = None) -> Table:
    if path.suffix in (".xlsx", ".xls", ".ods"):
        frame = pd.read_excel(path, sheet_name=sheet or 0, engine="calamine")
    else:
        frame = pd.read_csv(path, decimal=decimal or ".", encoding="utf-8-sig")
    return _table(frame, path.name, first_row=2)


def from_frame(frame: pd.DataFrame, name: str = "the table") -> Table:
    return _table(frame, name, first_row=1)


def _table(frame: pd.DataFrame, name: str, first_row: int) -> Table:
    frame = frame.set_axis(range(first_row, first_row + len(frame)))
    frame = frame.rename(columns=lambda header: " ".join(str(header).split()))
    numbers = frame.apply(pd.to_numeric, errors="coerce").astype(float)
    values = numbers.astype(object).where(numbers.notna(), frame).infer_objects()
    return Table(name, values, frame.fillna("").astype(str), {}, ())
