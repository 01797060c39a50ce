from dataclasses import replace

import numpy as np
import pytest

from pozzolan.data.schema import Column
from pozzolan.explain.impurity import impurity_importance
from pozzolan.models.families import FAMILIES
from pozzolan.models.family import SIZE
from pozzolan.models.training import Training
from tests.simulated import SCHEMA, concretes


@pytest.mark.parametrize("family", [each for each in FAMILIES.values() if each.sizes], ids=lambda f: f.name)
def test_a_category_that_decides_the_target_gets_the_gain_of_all_its_flags(family):
    data = concretes(60)
    quarry = np.random.default_rng(0).integers(3, size=len(data))
    inputs = (Column(name="Quarry", categories=("a", "b", "c")), *SCHEMA.inputs)
    schema = SCHEMA.replace(inputs=inputs)
    data = replace(data, schema=schema, X=np.column_stack([quarry, data.X]), y=20.0 + 20 * quarry)
    member = family.fit(Training.prepare(data, engineered=False), {**family.starts[0], SIZE: 10}, 0)
    shares = impurity_importance(member, len(inputs))
    assert len(shares) == 7 and shares.sum() == pytest.approx(1) and shares[0] > 0.8
