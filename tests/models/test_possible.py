import math

import numpy as np
import pytest

from pozzolan.data.dataset import Dataset
from pozzolan.data.schema import Column, Schema, Target
from pozzolan.models.families import FAMILIES
from pozzolan.models.intervals import Residuals
from pozzolan.models.model import Model
from pozzolan.models.possible import ceiling_of
from pozzolan.models.storage import load_model, save_model
from pozzolan.models.training import Training


def table(name, unit, greatest):
    y = np.linspace(0.05, 1, 30) * greatest
    schema, blank = Schema(inputs=(Column(name="x"),), target=Target(name=name, unit=unit)), np.full(30, "")
    return Dataset(schema, np.arange(30.0)[:, None], y, np.arange(30), blank, blank)


@pytest.mark.parametrize(
    ("name", "unit", "greatest", "ceiling"),
    [
        ("Slump", "mm", 250, 300),
        ("Abatimento", "cm", 22, 30),
        ("Slump", "in", 11, 12),
        ("Slump", "mm", 700, math.inf),
        ("Slump flow", "mm", 280, math.inf),
        ("Porosity", "%", 30, 100),
        ("Flow", "%", 95, math.inf),
        ("Relative strength", "%", 95, math.inf),
        ("Strength", "MPa", 95, math.inf),
    ],
)
def test_the_ceiling_follows_from_the_header_unless_the_values_pass_it(name, unit, greatest, ceiling):
    assert ceiling_of(table(name, unit, greatest)) == pytest.approx(ceiling)


@pytest.mark.parametrize("family", ["linear", "gaussian_process"])
def test_a_stored_slump_stays_within_the_cone_however_far_it_extrapolates(family, tmp_path):
    data = table("Slump", "mm", 299)
    member = FAMILIES[family].fit(Training.prepare(data), FAMILIES[family].starts[0], 0)
    residuals = Residuals(data.y, data.y + np.resize([-20, 20], 30), np.ones(30), data.mixes)
    save_model(Model.around(data, {family: member}, {family: 1.0}).calibrated(residuals, 0.9), tmp_path)
    answers = load_model(tmp_path).answer(np.linspace(-100, 100, 201)[:, None])
    lower, middle, upper = (answers[name] for name in ("lower", "prediction", "upper"))
    assert ((lower >= 0) & (lower <= middle) & (middle <= upper)).all()
    assert middle.max() == upper.max() == 300
