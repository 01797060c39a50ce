"""The prior for compressive strength: its coefficients' mean, and their covariance between laboratories."""

import zlib
from functools import cache
from pathlib import Path

import numpy as np

from pozzolan.models.knowledge.terms import Ingredients
from pozzolan.record import Array, Record

FILE = Path(__file__).with_name("priors.json")
MATCHES = 2  # one mix in common with a public table can be chance


class Prior(Record):
    """Log strength in MPa, as fitted on the public `tables`. Each name is a term and a function of age."""

    tables: tuple[str, ...]
    names: tuple[tuple[str, str], ...]
    mean: Array
    covariance: Array


class Priors(Record):
    """A prior for each way of leaving public tables out, and checksums that recognise their mixes."""

    credits: dict[str, str]
    checksums: dict[str, tuple[int, ...]]
    priors: tuple[Prior, ...]

    def without(self, *tables: str) -> Prior:
        wanted = set(self.credits) - set(tables)
        return next(prior for prior in self.priors if set(prior.tables) == wanted)

    def unacquainted_with(self, ingredients: Ingredients, X: np.ndarray) -> Prior:
        """The prior fitted on no table that has these mixes, so that an error measured on them is true."""
        own = mix_checksums(ingredients, X)
        needed = min(MATCHES, len(own))
        return self.without(
            *(name for name, sums in self.checksums.items() if len(own.intersection(sums)) >= needed)
        )


@cache
def shipped_priors() -> Priors:
    return Priors.load(FILE)


def mix_checksums(ingredients: Ingredients, X: np.ndarray) -> set[int]:
    """One number for each mix, from its cement, water and aggregate to the nearest kg/m3."""
    parts = (["cement"], ["water"], [name for name in ingredients.columns if name.endswith("aggregate")])
    masses = np.column_stack([ingredients.amount(X, *names) for names in parts])
    return {zlib.crc32(mix.tobytes()) for mix in np.rint(masses + 1e-6).astype("<i8")}
