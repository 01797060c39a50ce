"""What a report is made from, and what its parts give back."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from pozzolan.data.compiling.inspection import Inspection
from pozzolan.data.dataset import Dataset
from pozzolan.data.schema import Schema
from pozzolan.data.synthesis import Quality
from pozzolan.evaluation.laws import Formula
from pozzolan.evaluation.record import Evaluation, StricterTest
from pozzolan.evaluation.refits import ByFamily
from pozzolan.explain.effects import varying
from pozzolan.explain.shapley import Explanation
from pozzolan.figures.labels import with_unit
from pozzolan.models.member import Member
from pozzolan.models.model import Model
from pozzolan.recipe import Recipe
from pozzolan.scoring.folds import Plan, Splitting
from pozzolan.scoring.metrics import IN_THE_TARGETS_UNIT, LABELS, loss, loss_among
from pozzolan.scoring.splittings import SPLITTINGS
from pozzolan.search.tuning import Tuning

MODEL = "The model"  # in a table, beside the families and formulas
REFIT_TOLERANCE = 0.005  # about the rounding of a printed score


@dataclass(frozen=True, eq=False)
class Exhibit:
    """`name` is that of its files. A figure's table holds its numbers, and is written but not shown.

    With neither, the caption says why there is nothing to show.
    """

    name: str
    title: str
    caption: str
    figure: Figure | None = None
    table: pd.DataFrame | None = None
    formula: str = ""  # LaTeX, which is printed above the table there


@dataclass(frozen=True, eq=False)
class Evidence:
    """The callables wait for fits that run while the first figures are drawn.

    `refitted` scores further levels of strictness. `trees` gives the best ensemble of trees under its name,
    if any was tuned. `labels` are what the recipe calls columns, by their headers.
    """

    title: str
    recipe: Recipe
    model: Model
    data: Dataset
    plan: Plan
    inspection: Inspection
    tuning: Tuning
    evaluation: Evaluation
    explanations: tuple[Explanation, ...]
    quality: Quality | None
    synthetic: Dataset | None
    rejected: int
    libraries: dict[str, str]
    identifiers: dict[str, str]
    refitted: Callable[[], dict[str, StricterTest]]
    by_family: Callable[[], ByFamily]
    trees: Callable[[], dict[str, Member]]
    formulas: dict[str, Formula]
    labels: dict[str, str] = field(default_factory=dict)

    @property
    def schema(self) -> Schema:
        return self.data.schema

    @property
    def splitting(self) -> Splitting:
        return SPLITTINGS[self.evaluation.tested_on or self.recipe.validation.protocol]

    @property
    def tested_on(self) -> str:
        return self.splitting.label

    @cached_property
    def levels(self) -> dict[str, StricterTest]:
        """The winner's scores at each level of strictness that applies, the most lenient first."""
        evaluation = self.evaluation
        own = StricterTest(scores=evaluation.test, intervals=evaluation.test_intervals, covered=None)
        found = self.refitted() | evaluation.stricter | {self.splitting.name: own}
        return {name: found[name] for name in SPLITTINGS if name in found}

    @cached_property
    def explanation(self) -> Explanation:
        """Of three or more classes, that of the one whose probability the inputs move most."""
        return max(self.explanations, key=lambda each: each.sizes.sum())

    @cached_property
    def ranked(self) -> list[int]:
        """The inputs that vary, by their mean absolute SHAP value."""
        sizes = np.sum([each.sizes for each in self.explanations], axis=0)
        return sorted(varying(self.data), key=lambda i: -sizes[i])

    @cached_property
    def about_refits(self) -> str:
        """A sentence to end a caption with, if `by_family` no longer gives the stored scores."""
        measured, refitted = self.evaluation.held_out.measured, self.by_family().test
        entries = self.evaluation.leaderboard
        losses = [loss(measured, refitted[entry.family]) for entry in entries]
        if np.allclose(losses, [loss_among(entry.test) for entry in entries], REFIT_TOLERANCE, 0):
            return ""
        return (
            " The families were fitted again for this, by other software than made this version, so their "
            "scores differ from the leaderboard's. Train again to make them agree."
        )

    def predict(self, X: np.ndarray) -> np.ndarray:
        """The number that `explanation` explains."""
        estimate, classes = self.model.estimate(X), self.schema.target.classes
        return estimate[:, classes.index(self.explanation.label)] if classes else estimate

    def with_labels(self, text: str) -> str:
        """A stored sentence, with the labels in place of the headers that it quotes."""
        labels = {repr(header): repr(label) for header, label in self.labels.items()}
        return (
            re.sub("|".join(map(re.escape, labels)), lambda found: labels[found[0]], text) if labels else text
        )

    def metric_label(self, metric: str) -> str:
        label = LABELS[metric]
        return with_unit(label, self.schema.target) if metric in IN_THE_TARGETS_UNIT else label
