"""SDV's Gaussian copula, which learns how the columns move together."""

import warnings

import numpy as np
import pandas as pd

_TABLE = "scores"


class Copula:
    """A copula of normal scores, which spare SDV its slow search for each column's distribution."""

    def __init__(self, scores: np.ndarray, seed: int) -> None:
        from sdv.metadata import Metadata
        from sdv.single_table import GaussianCopulaSynthesizer

        frame = pd.DataFrame(scores).add_prefix("score_")
        columns = {name: {"sdtype": "numerical"} for name in frame}
        with warnings.catch_warnings(action="ignore"):
            self._synthesizer = GaussianCopulaSynthesizer(
                Metadata.load_from_dict({"tables": {_TABLE: {"columns": columns}}}),
                enforce_min_max_values=False,
                enforce_rounding=False,
                default_distribution="norm",
            )
            self._synthesizer.fit({_TABLE: frame})
        # SDV has no public seed, which is why pyproject.toml bounds its version.
        self._synthesizer._set_random_state(seed)
        self._spare = scores[:0]

    def draw(self, rows: int) -> np.ndarray:
        """Fresh rows of scores. A call to SDV costs much the same for few rows as for thousands."""
        if len(self._spare) < rows:
            with warnings.catch_warnings(action="ignore"):
                self._spare = self._synthesizer.sample(max(rows, 5000))[_TABLE].to_numpy()
        drawn, self._spare = np.split(self._spare, [rows])
        return drawn
