"""Synthetic rows for every fold, and the choice of whether to train on them."""

from dataclasses import replace

import numpy as np

from pozzolan.data.dataset import Dataset
from pozzolan.data.synthesis import Expansion, Quality, expand, judge
from pozzolan.evaluation.fitting import Fitter
from pozzolan.evaluation.verdict import WITH_SYNTHETIC, TrainedOn
from pozzolan.models.families import FAMILIES
from pozzolan.models.training import Training
from pozzolan.recipe.sections import Synthesis
from pozzolan.scoring.bootstrap import compare
from pozzolan.scoring.folds import Partition, Plan
from pozzolan.search.problem import Problem
from pozzolan.workers.local import Workers

ALL_ROWS = "all-rows"


def training_sets(plan: Plan) -> dict[str, np.ndarray]:
    """Every set of real rows that gets a generator of its own."""
    sets = {ALL_ROWS: plan.usable}
    for partition in plan.partitions:
        if len(partition.test):
            sets[partition.name] = partition.train
        sets |= {_inner_name(partition, fold): fit for fold, (fit, _) in enumerate(partition.inner)}
    return sets


def expand_folds(problem: Problem, synthesis: Synthesis, workers: Workers) -> dict[str, Expansion]:
    sets = training_sets(problem.plan)
    futures = {name: workers.submit(_expand, problem, (rows, synthesis)) for name, rows in sets.items()}
    return {name: future.result() for name, future in futures.items()}


def _expand(problem: Problem, task: tuple[np.ndarray, Synthesis]) -> Expansion:
    rows, synthesis = task
    return expand_labelled(problem.data.take(rows), synthesis, problem.seed)


def expand_labelled(real: Dataset, synthesis: Synthesis, seed: int) -> Expansion:
    """The copula blurs how the target follows from the mix. A model of the real rows can label them anew."""
    expansion = expand(real, synthesis.rows, seed)
    if synthesis.labels == "copula":
        return expansion
    family = FAMILIES["extra_trees" if real.schema.target.classes else "gaussian_process"]
    teacher = family.fit(Training.prepare(real), family.starts[-1], seed)
    labels = teacher.predict(expansion.data.X)
    return replace(
        expansion, data=replace(expansion.data, y=labels.argmax(axis=1) if labels.ndim == 2 else labels)
    )


def judge_expansion(problem: Problem, synthetic: Dataset) -> Quality:
    """A task for a worker, which has SDV loaded already."""
    return judge(problem.data.take(problem.plan.usable), synthetic)


def real_rows(trained_on: TrainedOn, rows: np.ndarray) -> np.ndarray:
    return rows[:0] if trained_on == "synthetic" else rows


def choose_training_rows(fitter: Fitter, tables: dict[str, Dataset]) -> TrainedOn:
    """Chooses real rows alone, unless synthetic ones clearly lower the error on the inner folds."""
    partition = fitter.partition
    pending = {
        trained_on: [
            fitter.predictions((real_rows(trained_on, fit), held), tables[_inner_name(partition, fold)])
            for fold, (fit, held) in enumerate(partition.inner)
        ]
        for trained_on in WITH_SYNTHETIC
    }
    data = fitter.problem.data.take(partition.train)
    order = np.argsort(np.concatenate([held for _, held in partition.inner]))
    real = fitter.selection.predicted
    if not fitter.selection.searched:
        real = np.concatenate([fitter.predictions(split)() for split in partition.inner])[order]
    changes: dict[TrainedOn, float] = {"real": 0}
    for trained_on, folds in pending.items():
        predicted = np.concatenate([wait() for wait in folds])[order]
        difference = compare(data.y, predicted, real, data.mixes)
        if difference.clearly_better:
            changes[trained_on] = difference.value
    return min(changes, key=changes.__getitem__)


def _inner_name(partition: Partition, fold: int) -> str:
    return f"{partition.name}-inner-{fold + 1}"
