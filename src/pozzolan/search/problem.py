"""What workers are given once: the table, its folds, and how learners are fitted on them."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from sklearn import config_context

from pozzolan.data.dataset import Dataset
from pozzolan.models.domain import Domain
from pozzolan.models.families import FAMILIES
from pozzolan.models.family import Settings
from pozzolan.models.knowledge_alone import as_expected
from pozzolan.models.member import Member
from pozzolan.models.training import Training
from pozzolan.scoring.folds import Partition, Plan
from pozzolan.scoring.splittings import BY_BATCH


@dataclass(frozen=True, eq=False)
class Problem:
    """`borrowed` are other tables' rows, which a learner may train on. They are in no fold."""

    data: Dataset
    plan: Plan
    engineered: bool
    seed: int
    borrowed: Dataset | None = None
    _prepared: dict[tuple[str, int], Training] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def groups(self) -> np.ndarray:
        """What each row is held out with, and errs together with: by default its mix."""
        return self.plan.splitting.groups(self.data, self.seed)

    def domain(self, rows: np.ndarray) -> Domain:
        """Where a model of these rows may be used. A test of batches vouches only for mixes near one."""
        rows = rows if len(rows) else np.arange(len(self.data))
        by_batch = self.plan.splitting == BY_BATCH
        return Domain.fit((replace(self.data, mixes=self.groups) if by_batch else self.data).take(rows))

    def training(self, rows: np.ndarray, extra: Dataset | None = None, borrows: bool = False) -> Training:
        """These rows with `extra` synthetic ones. With neither, what general knowledge expects stands in."""
        data = self.data.take(rows) if extra is None else self.data.take(rows).join(extra)
        data = data if len(data) else as_expected(self.data)
        return Training.prepare(
            data.join(self.borrowed) if borrows and self.borrowed else data, self.engineered
        )

    def partition(self, name: str) -> Partition:
        return next(each for each in self.plan.partitions if each.name == name)

    def inner_folds(self, partition: str) -> Iterator[tuple[Training, np.ndarray]]:
        """Each inner fold's prepared training rows, and the rows that it predicts."""
        for fold, (fit, held) in enumerate(self.partition(partition).inner):
            if (partition, fold) not in self._prepared:
                self._prepared[partition, fold] = self.training(fit)
            yield self._prepared[partition, fold], held

    def fit(self, family: str, training: Training, settings: Settings) -> Member:
        """Without warnings, which a poor score repeats, or checks of settings, as costly as a tree."""
        with warnings.catch_warnings(action="ignore"), config_context(skip_parameter_validation=True):
            return FAMILIES[family].fit(training, settings, self.seed)
