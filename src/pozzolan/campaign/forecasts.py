"""Draws of what the tests of any mixes would show, for all of a goal's outcomes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from pozzolan.campaign.aims import Aims, Mixes
from pozzolan.campaign.belief import Belief, FirstGuess
from pozzolan.campaign.results import Property
from pozzolan.mixdesign.comparable import COMPARABLE_AGE

ROUGH_DRAWS, DRAWS = 256, 2048


@dataclass(frozen=True, eq=False)
class Forecasts:
    """Draws are arrays by outcome, draw and mix. A result that was measured stands in every draw, and an
    outcome that has none of the `beliefs` is NaN."""

    aims: Aims
    beliefs: dict[Property, Belief | FirstGuess]
    rng: np.random.Generator

    @classmethod
    def fit(cls, aims: Aims, others: np.ndarray, rng: np.random.Generator) -> Self:
        book = aims.book
        beliefs: dict[Property, Belief | FirstGuess] = {}
        for outcome in aims.outcomes:
            if (prop := outcome.prop) not in beliefs:
                data, rows = book.dataset(prop), book.aged(others, outcome.days)
                if belief := Belief.fit(data, rows, rng) if len(data) else FirstGuess.of(data.schema, rows):
                    beliefs[prop] = belief
        return cls(aims, beliefs, rng)

    def each(self, mixes: Mixes) -> np.ndarray:
        """Quick for many mixes, but silent on how they go together."""
        return self._draw(mixes, ROUGH_DRAWS, joint=False)

    def together(self, mixes: Mixes) -> np.ndarray:
        return self._draw(mixes, DRAWS, joint=True)

    @property
    def notes(self) -> Iterator[str]:
        for outcome in self.aims.outcomes:
            belief, days = self.beliefs.get(outcome.prop), outcome.days
            if belief is None:
                yield f"{outcome.name} has no result yet, so it has no forecast and no part in the chances."
            elif isinstance(belief, FirstGuess):
                yield f"With no result yet, {outcome.name} is forecast from general knowledge of concrete."
            elif days and not belief.space.knowledge:
                nearest = np.clip(days, *outcome.prop.tests["days"].agg(["min", "max"]))
                if max(days / nearest, nearest / days) > COMPARABLE_AGE:
                    yield f"For want of results at its age, {outcome.name} is taken as at {nearest:g} days."

    def _draw(self, mixes: Mixes, count: int, joint: bool) -> np.ndarray:
        outcomes = self.aims.outcomes
        draws = np.full((len(outcomes), count, len(mixes.X)), np.nan)
        for prop, belief in self.beliefs.items():
            own = [i for i, each in enumerate(outcomes) if each.prop == prop]
            rows = np.vstack([self.aims.book.aged(mixes.X, outcomes[i].days) for i in own])
            drawn = (belief.together if joint else belief.each)(rows, count, self.rng)
            draws[own] = np.split(drawn, len(own), axis=1)
        measured = self.aims.measured(mixes)[:, None]
        return np.where(np.isnan(measured), draws, measured)
