"""An equation's error on the rows that were held out from the full model."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pozzolan.data.dataset import Dataset
from pozzolan.equations.fitting import MOST_TERMS, fit_equation
from pozzolan.equations.form import Equation
from pozzolan.errors import PozzolanError
from pozzolan.evaluation.held_out import HeldOut
from pozzolan.scoring.bootstrap import score_intervals
from pozzolan.scoring.folds import Plan
from pozzolan.scoring.metrics import Scores, score

FEWEST_MIXES = 3


@dataclass(frozen=True, eq=False)
class Assessment:
    """`equation` is the one to print, and `train` its scores on the rows that it was fitted on.

    `by_fold` has the equation that predicted each fold's held-out rows, which `subject` describes. With one
    fold, that is the printed equation itself. The arrays follow the rows of `held_out`.
    """

    equation: Equation
    train: Scores
    by_fold: dict[str, Equation]
    subject: str
    held_out: HeldOut
    origins: np.ndarray
    folds: np.ndarray
    estimates: np.ndarray
    in_range: np.ndarray

    @property
    def predicted(self) -> np.ndarray:
        """Where the equation has no value, the row is scored at the training mean, not dropped."""
        return np.where(np.isnan(self.estimates), self.held_out.baseline, self.estimates)

    @property
    def test(self) -> Scores:
        return score(self.held_out.measured, self.predicted)

    @property
    def model_test(self) -> Scores:
        return score(self.held_out.measured, self.held_out.predicted)

    @cached_property
    def test_intervals(self) -> dict[str, tuple[float, float]]:
        return score_intervals(self.held_out.measured, self.predicted, self.held_out.mixes)


def why_no_equation(data: Dataset) -> str | None:
    target = data.schema.target
    if target.classes:
        advice = "Train without --threshold" if target.threshold is not None else "Train on a measured number"
        return f"An equation gives a number, and this model predicts classes of '{target.name}'. {advice}."
    if data.mix_count < FEWEST_MIXES:
        return f"An equation needs at least {FEWEST_MIXES} mixes, and this model has {data.mix_count}."
    return None


def fit_and_test(
    data: Dataset, plan: Plan, held_out: HeldOut, subject: str, most_terms: int = MOST_TERMS
) -> Assessment:
    """Each fold's equation is chosen from that fold's training rows alone."""
    if reason := why_no_equation(data):
        raise PozzolanError(reason)
    fitted = {each.name: fit_equation(data.take(each.train), most_terms) for each in plan.partitions}
    tests = {each.name: data.X[each.test] for each in plan.tested}
    equation, seen = fitted[plan.served.name], data.take(plan.served.train)
    return Assessment(
        equation=equation,
        train=score(seen.y, equation.estimate(seen.X)),
        by_fold={name: fitted[name] for name in tests},
        subject=subject,
        held_out=held_out,
        origins=data.origins[held_out.rows],
        folds=np.repeat(list(tests), [len(X) for X in tests.values()]),
        estimates=np.concatenate([fitted[name].estimate(X) for name, X in tests.items()]),
        in_range=np.concatenate([fitted[name].is_in_range(X) for name, X in tests.items()]),
    )
