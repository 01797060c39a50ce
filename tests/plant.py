"""A simulated ready-mix plant, whose log is laid out as plants keep theirs."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pozzolan.data.compiling import compile_tables
from pozzolan.data.reading import from_frame
from pozzolan.data.spec import DataSpec
from pozzolan.models.intervals import Residuals
from tests.fitted import fitted

AMOUNTS = [f"{name} (kg/m3)" for name in ("Cement", "Fly ash", "Water", "Sand", "Gravel")]
EARLY, LATE = "7-day strength (MPa)", "28-day strength (MPa)"


@dataclass(frozen=True)
class Plant:
    """Each design follows Abrams' law but for an offset of its own. A test scatters by `scatter` in all.

    `shared` is the part of that variance that a batch's tests have in common, and `wobble` how far its
    weights stray. `season` is the amplitude of a yearly wave.
    """

    designs: int = 12
    seed: int = 0
    scatter: float = 0.06
    shared: float = 0.6
    wobble: float = 0.008
    season: float = 0
    a_day: float = 2

    def log(self, batches, shift=0.0, start=0, seed=0, only=None):
        """A row for each batch, numbered from `start`. `shift` is of the designs in `only`, or of all."""
        own, rng = np.random.default_rng(self.seed), np.random.default_rng([self.seed, seed, start])
        binder, water = (
            own.permutation(np.linspace(260, 470, self.designs)),
            own.uniform(160, 195, self.designs),
        )
        ash = binder * own.choice([0, 0.15, 0.3], self.designs)
        stone = 2650 * (0.98 - (binder - ash) / 3150 - ash / 2400 - water / 1000)
        sand = stone * own.uniform(0.38, 0.48, self.designs)
        recipes = np.column_stack([binder - ash, ash, water, sand, stone - sand]).round()
        offsets, gains = (
            own.normal(0, 0.04, self.designs),
            own.normal(0.72, 0.02, self.designs) - 0.3 * ash / binder,
        )
        popularity = own.dirichlet(np.full(self.designs, 4))

        numbers = start + np.arange(batches)
        design, days = rng.choice(self.designs, batches, p=popularity), numbers // self.a_day
        amounts = recipes[design] * (1 + self.wobble * rng.normal(size=(batches, 5)))
        law = 120 / 8 ** (amounts[:, 2] / (amounts[:, 0] + 0.5 * amounts[:, 1]))
        level = offsets[design] + self.season * np.cos(2 * np.pi * days / 365.25)
        strength = law * np.exp(level) * (1 + shift * (True if only is None else np.isin(design, only)))
        common = self.shared**0.5 * rng.normal(size=batches)
        early, late = 1 + self.scatter * (common + (1 - self.shared) ** 0.5 * rng.normal(size=(2, batches)))
        return pd.DataFrame(
            {
                "Cast date": pd.Timestamp("2023-01-02") + pd.to_timedelta(days, "D"),
                "Mix code": [f"M{each + 1:02}" for each in design],
                **dict(zip(AMOUNTS, amounts.round(1).T, strict=True)),
                EARLY: (strength * gains[design] * early).round(1),
                LATE: (strength * late).round(1),
            },
            numbers,
        )


def as_known(log, today=None):
    """The log as it stood on a day, by default that of its last casting."""
    waited = ((today or log["Cast date"].max()) - log["Cast date"]).dt.days
    return log.assign(**{EARLY: log[EARLY].where(waited >= 7), LATE: log[LATE].where(waited >= 28)})[
        waited >= 0
    ]


def by_test(log):
    """A row for each test, whose age is given by its date."""
    parts = [
        log.drop(columns=[EARLY, LATE]).assign(
            **{"Test date": log["Cast date"] + pd.Timedelta(days=age), "Strength (MPa)": log[header]}
        )
        for header, age in ((EARLY, 7), (LATE, 28))
    ]
    return pd.concat(parts).dropna().sort_values("Test date", kind="stable")


def trained_on(log, *families, size=20, **options):
    """A model of the log, fitted without a search. Its intervals come from its errors on other batches."""
    data = compile_tables([from_frame(log)], DataSpec(files=(), **options)).dataset
    is_held = np.arange(len(data)) >= 0.7 * len(data)
    rest, held = fitted(data.take(~is_held), *families, size=size), data.take(is_held)
    distances = rest.domain.nearest(held.X)[0]
    errors = Residuals(held.y, rest.estimate(held.X), distances, np.arange(len(held)))
    return fitted(data, *families, size=size).calibrated(errors, 0.9)
