"""A model's predictions for the mixes that it never saw."""

import numpy as np
import pandas as pd

from pozzolan.data.schema import Target
from pozzolan.record import Array, Record


class HeldOut(Record):
    """`rows` are positions in the compiled table. `baseline` is what ignoring the mix would predict.

    `mixes` are the groups that were held out whole: mixes, unless the test was of batches or of random rows.
    With repeated splits a row appears once for each time that it was held out.
    """

    target: Target
    rows: Array
    mixes: Array
    measured: Array
    predicted: Array
    baseline: Array
    flagged: Array
    lower: Array | None = None
    upper: Array | None = None
    rests_on_knowledge: bool = False

    @property
    def extent(self) -> str:
        """Such as "206 held-out rows", or "618 predictions of 498 held-out rows"."""
        count, distinct = len(self.rows), len(np.unique(self.rows))
        return f"{count:,} predictions of " * (count > distinct) + f"{distinct:,} held-out rows"

    @property
    def baseline_name(self) -> str:
        if self.rests_on_knowledge and len(np.unique(self.mixes)) == 1:  # no other mix gives a mean
            return "what general knowledge expects"
        return "the share of each class" if self.target.classes else "the mean"

    def confusion(self) -> pd.DataFrame:
        """Measured classes down, predicted ones across."""
        labels = list(self.target.classes or ())
        counts = np.zeros((len(labels), len(labels)), dtype=int)
        np.add.at(counts, (self.measured, self.predicted.argmax(axis=1)), 1)
        return pd.DataFrame(counts, labels, labels)

    def to_frame(self) -> pd.DataFrame:
        if self.target.classes:
            labels = np.array(self.target.classes)
            measured, predicted = labels[self.measured], labels[self.predicted.argmax(axis=1)]
            rest = {"probability": self.predicted.max(axis=1)}
            return pd.DataFrame({"measured": measured, "predicted": predicted, **rest})
        return pd.DataFrame(
            {name: getattr(self, name) for name in ("measured", "predicted", "lower", "upper")}
        )
