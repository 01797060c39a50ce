"""What a plant calls its designs."""

import numpy as np
import pandas as pd

from pozzolan.data.columns.meaning import read_header
from pozzolan.data.columns.units import split_unit
from pozzolan.data.columns.values import as_labels
from pozzolan.data.mixes.batch_tests import amount_positions
from pozzolan.data.schema import BINDERS, Role
from pozzolan.monitoring.log import Log

AGREEMENT = 0.8  # the share of the results whose label must go with their design, both ways
SAMPLE = 5000


def name_designs(log: Log, tests: np.ndarray, designs: np.ndarray) -> dict[int, str]:
    """By the log's column of codes if it has one, and else by their binders and water."""
    _, firsts = np.unique(designs, return_index=True)
    sample = np.union1d(firsts, np.arange(len(tests))[-SAMPLE:])
    tests, designs = tests[sample], designs[sample]
    by_amounts = _by_amounts(log, tests, designs)
    labels = _codes(log, tests, designs)
    if labels is None:
        return by_amounts
    names = _commonest(labels, designs)
    is_shared = names.duplicated(keep=False) | (names == "")  # as when a design is retuned and keeps its code
    return {d: f"{name} ({by_amounts[d]})".strip() if is_shared[d] else name for d, name in names.items()}


def _codes(log: Log, tests: np.ndarray, designs: np.ndarray) -> np.ndarray | None:
    found = []
    for header, column in log.table.values.items():
        meaning = read_header(header)
        is_named = meaning.has("mix", "specified") or header == log.history.schema.mix_column
        if meaning.role not in (None, Role.IDENTIFIER) or not (is_named or column.dtype == object):
            continue
        labels = as_labels(column.to_numpy()[log.rows[tests]])
        follows = np.mean(_commonest(labels, designs)[designs].to_numpy() == labels)
        tells = len(set(labels)) / len(set(designs))
        if follows >= AGREEMENT and (is_named or tells >= AGREEMENT) and labels.any():
            found.append(((is_named, follows * min(tells, 1)), labels))
    return max(found, key=lambda each: each[0])[1] if found else None


def _commonest(labels: np.ndarray, designs: np.ndarray) -> pd.Series:
    counts = pd.DataFrame({"design": designs, "label": labels}).value_counts().reset_index()
    return counts.drop_duplicates("design").set_index("design")["label"]


def _by_amounts(log: Log, tests: np.ndarray, designs: np.ndarray) -> dict[int, str]:
    schema = log.history.schema
    shown = schema.positions(*BINDERS, Role.WATER, Role.WATER_BINDER) or amount_positions(schema)[:3]
    names = [split_unit(schema.names[i])[0] or schema.names[i] for i in shown]
    usual = pd.DataFrame(log.tests.X[tests][:, shown]).groupby(designs).median()
    return {
        design: ", ".join(
            f"{name} {value:.{3 if value < 999 else 5}g}"
            for name, value in zip(names, row, strict=True)
            if value > 0
        )
        for design, *row in usual.itertuples()
    }
