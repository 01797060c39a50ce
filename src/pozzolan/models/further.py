"""How a model's further properties stand beside its first: in its files, its columns and its answers."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pozzolan.data.schema import Column, Schema


def further_folder(first: Path, number: int) -> Path:
    """Where the files of property 2, 3 and so on are, within the folder of the first."""
    return first / f"property-{number}"


def further_folders(first: Path) -> list[Path]:
    """Those that are there, in order."""
    return [further_folder(first, number) for number, _ in enumerate(first.glob("property-*"), 2)]


def beside(answers: dict[str, np.ndarray], name: str, own: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """The `answers`, and then a property's `own` under its name. There is one column of warnings for all."""
    pairs = list(zip(answers["warning"], own["warning"], strict=True))
    joined = {pair: _join_warnings(name, *pair) for pair in set(pairs)}
    added = {f"{name} {key}": values for key, values in own.items() if key != "warning"}
    return answers | added | {"warning": np.array([joined[pair] for pair in pairs], dtype=object)}


def with_every_column(first: Schema, further: Sequence[Schema]) -> Schema:
    """The first schema, with the others' inputs and targets among its inputs, for a user to name them."""
    others = (each for own in further for each in (*own.inputs, Column(name=own.target.name)))
    columns = {each.name: each for each in (*first.inputs, *others)}
    return first.replace(inputs=tuple(columns.values()))


def _join_warnings(name: str, earlier: str, own: str) -> str:
    new = [sentence for sentence in re.split(r"(?<=\.) ", own) if sentence not in earlier]
    return f"{earlier} For {name}: {' '.join(new)}".strip() if new else earlier
