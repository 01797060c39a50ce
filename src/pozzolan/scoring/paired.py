"""Whether one model's lower error is more than chance: paired tests over mixes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

from pozzolan.scoring.folds import Plan
from pozzolan.scoring.metrics import row_losses

LEVEL = 0.05


@dataclass(frozen=True)
class PairedTest:
    """`better` had the lower loss on the `rows` that both predict. `corrected` allows for the other pairs."""

    better: str
    worse: str
    rows: np.ndarray
    p_value: float
    corrected: float

    @property
    def is_clear(self) -> bool:
        return self.corrected < LEVEL


def paired_tests(
    y: np.ndarray,
    predicted: Mapping[str, np.ndarray],
    mixes: np.ndarray,
    pairs: Sequence[tuple[str, str]],
    overlap: float = 0,
) -> list[PairedTest]:
    """A two-sided paired t-test for each pair of names, with Holm's correction for their number.

    The rows of a mix err together, so each mix is one observation: the sum of its rows' losses. A test of
    ranks could favour the model with the higher RMSE, and this one cannot. The variance is raised by the
    share `overlap`, which `overlap_of` gives.
    """
    losses = {name: row_losses(y, each) for name, each in predicted.items()}
    found = []
    for first, second in pairs:
        differences = losses[first] - losses[second]
        rows = np.flatnonzero(np.isfinite(differences))
        by_mix = np.bincount(np.unique(mixes[rows], return_inverse=True)[1], differences[rows])
        differs = len(by_mix) > 1 and np.ptp(by_mix) > 1e-9 * losses[first][rows].mean()
        t = by_mix.mean() / stats.sem(by_mix) / np.sqrt(1 + overlap) if differs else 0
        p_value = float(2 * stats.t.sf(abs(t), len(by_mix) - 1)) if differs else 1.0
        better, worse = (first, second) if by_mix.sum() <= 0 else (second, first)
        found.append((better, worse, rows, p_value))
    corrected = holm(np.array([p_value for *_, p_value in found]))
    return [PairedTest(*each, float(value)) for each, value in zip(found, corrected, strict=True)]


def overlap_of(plan: Plan) -> float:
    """Nadeau and Bengio's correction: the rows tested over the rows of one fit, or 0 for one held-out set.

    Where folds are pooled, one fold's test rows train the others, so the mixes' losses are not independent.
    """
    if len(plan.tested) < 2:
        return 0
    tested = np.unique(np.concatenate([each.test for each in plan.tested]))
    return len(tested) / float(np.mean([len(each.train) for each in plan.tested]))


def holm(p_values: np.ndarray) -> np.ndarray:
    """Raises p-values so that the chance of any false finding among them stays within the level."""
    order = np.argsort(p_values)
    raised = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(raised, 1)[np.argsort(order)]
