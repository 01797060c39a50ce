"""Simulated concretes that follow Abrams' law, so that tests know the truth."""

import numpy as np

from pozzolan.data.dataset import Dataset
from pozzolan.data.schema import Column, Role, Schema, Target

SCHEMA = Schema(
    inputs=(
        Column(name="Cement (kg/m3)", role=Role.CEMENT, unit="kg/m3"),
        Column(name="Slag (kg/m3)", role=Role.SLAG, unit="kg/m3", blank_is_zero=True),
        Column(name="Water (kg/m3)", role=Role.WATER, unit="kg/m3"),
        Column(name="Sand (kg/m3)", role=Role.FINE_AGGREGATE, unit="kg/m3"),
        Column(name="Gravel (kg/m3)", role=Role.COARSE_AGGREGATE, unit="kg/m3"),
        Column(name="Age (days)", role=Role.AGE, unit="days"),
    ),
    target=Target(name="Strength (MPa)", unit="MPa", is_strength=True),
)


def concretes(mixes=120, ages=(7, 28, 90), seed=0):
    rng = np.random.default_rng(seed)
    cement, water = rng.uniform(220, 500, mixes), rng.uniform(150, 210, mixes)
    slag = rng.uniform(40, 160, mixes) * (rng.random(mixes) < 0.5)
    aggregate = 2650 * (0.98 - cement / 3150 - slag / 2900 - water / 1000)
    sand = aggregate * rng.uniform(0.38, 0.48, mixes)
    masses = np.column_stack([cement, slag, water, sand, aggregate - sand]).round()
    mix = np.repeat(np.arange(mixes), len(ages))
    age = np.tile(ages, mixes)
    at_28_days = 120 / 8 ** (water / (cement + 0.7 * slag)) * rng.normal(1, 0.04, mixes)
    strength = at_28_days[mix] * age / (4 + 0.85 * age) * rng.normal(1, 0.02, len(mix))
    origins = np.array([f"simulated.csv:{line}" for line in range(2, len(mix) + 2)], dtype=object)
    hashes = rng.integers(2**63, size=mixes)[mix]
    X = np.column_stack([masses[mix], age])
    return Dataset(SCHEMA, X, strength.round(2), hashes, np.full(len(mix), "", dtype=object), origins)


def graded(mixes=120, classes=("low", "high"), seed=0):
    """The same concretes at 28 days, in equally common classes of strength."""
    data = concretes(mixes, (28,), seed)
    y = np.digitize(data.y, np.quantile(data.y, np.arange(1, len(classes)) / len(classes)))
    schema = SCHEMA.replace(target=Target(name="Grade", classes=classes))
    return Dataset(schema, data.X, y, data.mixes, data.sources, data.origins)
