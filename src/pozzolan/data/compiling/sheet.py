"""A table on its way to becoming a dataset: its cells, and what has been understood of them."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from pozzolan.data.columns.headers import closest
from pozzolan.data.columns.meaning import Meaning
from pozzolan.data.columns.values import as_labels, as_numbers
from pozzolan.data.dataset import place_of
from pozzolan.data.schema import Measurement, Role
from pozzolan.errors import PozzolanError
from pozzolan.wording import either

Change = tuple[str, Meaning, str]  # a column, its new meaning, and a note for the user or ""


@dataclass(frozen=True)
class Sheet:
    """`cells` is indexed by origins like "mixes.csv:12". `gathered` are the columns that became `target`.

    `unknown` has, for some columns, the origins whose blank was an error or "not reported", and so is no 0.
    """

    name: str
    cells: pd.DataFrame
    meanings: dict[str, Meaning]
    notes: tuple[str, ...] = ()
    target: str = ""
    gathered: tuple[Measurement, ...] = ()
    unknown: dict[str, list[str]] = field(default_factory=dict)

    def find(self, name: str | None) -> str | None:
        """The column that the user means by a name, which may be its header in any of the files."""
        columns = {alias.name: own for own, meaning in self.meanings.items() for alias in meaning.aliases}
        columns |= {own: own for own in self.meanings}
        found = list(dict.fromkeys(columns[header] for header in closest(name, columns))) if name else []
        if len(found) > 1:
            raise PozzolanError(f"In {self.name}, {name!r} could be {either(found)}. Give the whole header.")
        return found[0] if found else None

    def find_all(self, names: Iterable[str | None]) -> list[str]:
        return [column for name in names if (column := self.find(name))]

    def having(self, *roles: Role | None) -> list[str]:
        return [name for name, meaning in self.meanings.items() if meaning.role in roles]

    def numbers(self, name: str, missing_words: Iterable[str]) -> np.ndarray:
        return as_numbers(self.cells[name].to_numpy(), name, self.place, missing_words)

    def labels(self, name: str | None) -> np.ndarray:
        """A column's cells as text, or all blanks for no column."""
        return as_labels(self.cells[name].to_numpy()) if name else np.full(len(self.cells), "", dtype=object)

    def place(self, row: int) -> str:
        return place_of(self.cells.index[row])
