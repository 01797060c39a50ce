"""An equation for simulated concretes with a category, blanks, and markup in a header and a label."""

from dataclasses import replace

import numpy as np
import pytest

from pozzolan.data.schema import Column
from pozzolan.equations.assessment import fit_and_test
from pozzolan.evaluation.held_out import HeldOut
from pozzolan.scoring.planning import plan_folds
from tests.simulated import concretes

MARKUP = '=1+1 "$\\oops{_&%#* 水泥'


def assessed(data, plan=None):
    """Beside a model that predicts the mean."""
    plan = plan or plan_folds(data, 0)
    rows = np.concatenate([each.test for each in plan.tested])
    mean = np.full(len(rows), data.y.mean())
    held_out = HeldOut(
        target=data.schema.target,
        rows=rows,
        mixes=data.mixes[rows],
        measured=data.y[rows],
        predicted=mean,
        baseline=mean,
        flagged=np.zeros(len(rows), dtype=bool),
    )
    return fit_and_test(data, plan, held_out, "unseen mixes")


@pytest.fixture(scope="session")
def data():
    plain, rng = concretes(110, (7, 28)), np.random.default_rng(1)
    mix = np.unique(plain.mixes, return_inverse=True)[1]
    plant = rng.choice([0, 1, 2, np.nan], 110)[mix]
    air = np.where(rng.random(110) < 0.1, np.nan, rng.uniform(1, 7, 110).round(1))[mix]
    added = Column(name="Plant", categories=("north", MARKUP, "7")), Column(name=f"{MARKUP} air")
    return replace(
        plain,
        schema=plain.schema.replace(inputs=plain.schema.inputs + added),
        X=np.column_stack([plain.X, plant, air]),
        y=plain.y * np.exp(0.4 * (plant == 1) - 0.08 * np.nan_to_num(air, nan=4)),
    )


@pytest.fixture(scope="session")
def assessment(data):
    return assessed(data)
