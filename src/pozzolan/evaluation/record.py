"""Everything that was measured of a model and its rivals. Each version stores one."""

from statistics import fmean, stdev
from typing import Any

import numpy as np

from pozzolan.evaluation.borrowing import Borrowing
from pozzolan.evaluation.held_out import HeldOut
from pozzolan.evaluation.reliance import Reliance
from pozzolan.evaluation.verdict import Verdict
from pozzolan.models.intervals import Intervals, Residuals
from pozzolan.record import Record
from pozzolan.scoring.bootstrap import score_intervals
from pozzolan.scoring.coverage import Coverage, share_within
from pozzolan.scoring.forward import FORWARD
from pozzolan.scoring.metrics import Scores, score
from pozzolan.scoring.splittings import BY_BATCH, SPLITTINGS
from pozzolan.wording import counted


class Entry(Record):
    """One row of the leaderboard. `cv` chose the winner; `test` had no say."""

    family: str
    trials: int
    settings: dict[str, Any]
    train: Scores
    cv: Scores
    test: Scores
    test_intervals: dict[str, tuple[float, float]]
    faults: dict[str, float]

    @property
    def metrics(self) -> dict[str, float]:
        return _flat(train=self.train, cv=self.cv, test=self.test) | self.faults


class StricterTest(Record):
    """The winner's settings with other groups held out than mixes, and how its intervals held there."""

    scores: Scores
    intervals: dict[str, tuple[float, float]]
    covered: float | None


class Forward(Record):
    """The forward test's predictions, and the scores of the same model had it not followed the level."""

    held_out: HeldOut
    static: Scores
    repeats_designs: bool


class Evaluation(Record):
    """`test` scores the whole procedure: each outer fold is predicted by the winner of its own search.

    `tested_on` names the way of splitting. Versions stored by 0.1.0 have that in their recipe alone.
    With repeated splits, `test` pools them all, and `repeats` has each one's own scores.
    `level_change` is the latest level over the table's mean, less one, if the model follows the level.
    """

    winner: str
    weights: dict[str, float]
    test: Scores
    test_intervals: dict[str, tuple[float, float]]
    baseline: Scores
    leaderboard: tuple[Entry, ...]
    training_rows: int
    held_out: HeldOut
    confidence_level: float
    coverage: tuple[Coverage, ...]
    stricter: dict[str, StricterTest]
    importance: dict[str, float]
    verdict: Verdict | None
    seconds: float
    tested_on: str | None = None
    repeats: tuple[Scores, ...] = ()
    forward: Forward | None = None
    level_change: float | None = None
    reliance: Reliance | None = None
    borrowing: Borrowing | None = None

    def subject(self, protocol: str) -> str:
        """What `test` is the error for, such as "63 unseen mixes". `protocol` is the recipe's."""
        splitting = SPLITTINGS[self.tested_on or protocol]
        are_designs = splitting.keeps_mixes_whole and BY_BATCH.name in self.stricter
        groups = counted(len(set(self.held_out.mixes)), "unseen mix", splitting.label)
        return groups + " (new designs)" * are_designs

    @property
    def spread(self) -> dict[str, tuple[float, float]]:
        """Each metric's mean and standard deviation over the repeats."""
        by_name = {name: [each[name] for each in self.repeats if name in each] for name in self.test}
        return {name: (fmean(values), stdev(values)) for name, values in by_name.items() if len(values) > 1}

    @property
    def about_level(self) -> str | None:
        if self.level_change is None:
            return None
        side = "below" if self.level_change < 0 else "above"
        text = (
            f"The model follows the level, which is now {abs(self.level_change):.1%} {side} the table's mean."
        )
        # A shift in the last months came too late for any model of the forward test to learn of it.
        if self.forward and self.forward.static != self.stricter[FORWARD.name].scores:
            text += f" Without that, the error on later months would be {self.forward.static[self.loss]:.4g}."
        return text

    @property
    def loss(self) -> str:
        """The name of the metric that chose the winner."""
        return next(iter(self.test))

    @property
    def winning_entry(self) -> Entry:
        return next(entry for entry in self.leaderboard if entry.family == self.winner)

    @property
    def metrics(self) -> dict[str, float]:
        """Every figure under a flat name, the same for all families."""
        entry, stricter = self.winning_entry, {name: each.scores for name, each in self.stricter.items()}
        metrics = entry.metrics | _flat(test=self.test, baseline=self.baseline, **stricter)
        for name, (low, high) in self.test_intervals.items():
            metrics |= {f"test_{name}_low": low, f"test_{name}_high": high}
        metrics |= {f"test_{name}_sd": deviation for name, (_, deviation) in self.spread.items()}
        if self.coverage:
            metrics |= {
                "test_coverage": self.coverage[0].covered,
                "test_interval_width": self.coverage[0].width,
            }
        if "obj" in entry.train and "obj" in self.test:
            tested = len(self.held_out.rows) / max(1, len(self.repeats))
            terms = entry.train["obj"], self.test["obj"]
            metrics["obj"] = float(np.average(terms, weights=(self.training_rows, tested)))
        if self.forward:
            metrics |= _flat(forward_static=self.forward.static)
        if self.verdict:
            metrics |= {
                f"test_loss_on_{trained_on}": value for trained_on, value in self.verdict.losses.items()
            }
        return metrics | {"test_flagged": float(self.held_out.flagged.mean())}


def stricter_test(residuals: Residuals, intervals: Intervals | None = None) -> StricterTest:
    y, predicted = residuals.measured, residuals.predicted
    covered = share_within(y, *intervals.around(predicted, residuals.distances)) if intervals else None
    return StricterTest(
        scores=score(y, predicted), intervals=score_intervals(y, predicted, residuals.mixes), covered=covered
    )


def _flat(**parts: Scores) -> Scores:
    return {f"{part}_{name}": value for part, scores in parts.items() for name, value in scores.items()}
