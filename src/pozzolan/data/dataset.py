"""A compiled table: what every later step works on."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from pozzolan.data.schema import Schema


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows that have a target, as arrays of one length.

    `X` has one float column per input of the schema, in the user's units. A category is its position in
    the column's `categories`, and a missing value is NaN. `y` is the target, or its class's position.
    `mixes` is a stable 63-bit hash that the rows of one mix share. `origins` are like "mixes.csv:12",
    and `sources` are empty strings when the table has no source column. `dates` are those of casting, in
    days since 1970, if the table has any.
    """

    schema: Schema
    X: np.ndarray
    y: np.ndarray
    mixes: np.ndarray
    sources: np.ndarray
    origins: np.ndarray
    dates: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.y)

    @property
    def mix_count(self) -> int:
        return len(np.unique(self.mixes))

    @property
    def first_rows(self) -> np.ndarray:
        """One row of each mix."""
        return np.unique(self.mixes, return_index=True)[1]

    @property
    def digest(self) -> str:
        """Changes whenever anything that a model could learn from does."""
        schema = self.schema.model_dump_json(include={"inputs", "target", "missing_words"}).encode()
        arrays = b"".join(
            each.tobytes() for each in (self.X, self.y, self.mixes, self.dates) if each is not None
        )
        return hashlib.sha256(schema + arrays).hexdigest()[:16]

    def take(self, rows: np.ndarray) -> Self:
        X, y, mixes, sources, origins = (array[rows] for array in self._arrays())
        return type(self)(
            self.schema, X, y, mixes, sources, origins, None if self.dates is None else self.dates[rows]
        )

    def join(self, other: Self) -> Self:
        pairs = zip(self._arrays(), other._arrays(), strict=True)
        X, y, mixes, sources, origins = (np.concatenate(pair) for pair in pairs)
        dates = [np.full(len(each), np.nan) if each.dates is None else each.dates for each in (self, other)]
        return type(self)(
            self.schema, X, y, mixes, sources, origins, None if self.dates is None else np.concatenate(dates)
        )

    def to_frame(self) -> pd.DataFrame:
        """The inputs and the target, as the user would write them."""
        target = self.schema.target
        values = np.array(target.classes)[self.y] if target.classes else self.y
        return decode(self.schema, self.X).assign(**{target.name: values})

    def save(self, folder: Path) -> None:
        self.schema.save(folder / "schema.json")
        kept = {"_mix": self.mixes, "_source": self.sources, "_origin": self.origins}
        kept |= {} if self.dates is None else {"_date": self.dates}
        self.to_frame().assign(**kept).to_parquet(folder / "table.parquet")

    @classmethod
    def load(cls, folder: Path) -> Self:
        schema = Schema.load(folder / "schema.json")
        frame = pd.read_parquet(folder / "table.parquet")
        y = frame[schema.target.name].to_numpy()
        if schema.target.classes:
            y = pd.Index(schema.target.classes).get_indexer(y)
        kept = (frame[name].to_numpy() for name in ("_mix", "_source", "_origin", "_date") if name in frame)
        return cls(schema, encode(schema, frame), y, *kept)

    def _arrays(self) -> tuple[np.ndarray, ...]:
        return self.X, self.y, self.mixes, self.sources, self.origins


def place_of(origin: str) -> str:
    """From "mixes.csv:12" to "mixes.csv, row 12"."""
    return ", row ".join(origin.rsplit(":", 1))


def encode(schema: Schema, frame: pd.DataFrame) -> np.ndarray:
    """A clean frame with the schema's own headers as a matrix. An unknown category becomes NaN."""
    X = np.empty((len(frame), len(schema.inputs)))
    for i, column in enumerate(schema.inputs):
        if column.categories:
            codes = pd.Index(column.categories).get_indexer(frame[column.name])
            X[:, i] = np.where(codes < 0, np.nan, codes)
        else:
            X[:, i] = frame[column.name]
    return X


def decode(schema: Schema, X: np.ndarray) -> pd.DataFrame:
    columns = {}
    for column, values in zip(schema.inputs, X.T, strict=True):
        if column.categories:
            values = np.array([*column.categories, None])[np.nan_to_num(values, nan=-1).astype(int)]
        columns[column.name] = values
    return pd.DataFrame(columns)
