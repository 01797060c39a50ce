"""Constraints as values that must lie in a span, and by how much they miss."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from pozzolan.mixdesign.request import Span
from pozzolan.models.model import Model

# An interval at this level leaves 5% of results below it, as a characteristic strength does.
FRACTILE_LEVEL = 0.9


@dataclass(frozen=True, eq=False)
class Check:
    """The span's ends may be arrays, with one for each value. `failure` stands in for numbers that would
    mean nothing to a user."""

    name: str
    values: np.ndarray
    span: Span
    failure: str = ""

    @property
    def miss(self) -> np.ndarray:
        """How far outside the span each value is, as a share of the end that it passes."""
        nearest = np.clip(self.values, *self.span)
        return abs(self.values - nearest) / np.where(nearest == 0, 1, abs(nearest))

    @property
    def shortfall(self) -> str:
        """In words, for the first value."""
        span = Span(*(np.ravel(end)[0] for end in self.span))
        reached = f"the closest that can be reached is {self.values[0]:.5g}"
        return self.failure or f"{self.name} must be {span}, and {reached}."


def with_fractiles(model: Model) -> Model:
    """The model with intervals from the 5% to the 95% fractile, whatever level it was trained with."""
    assert model.intervals is not None
    return replace(model, intervals=model.intervals.replace(confidence_level=FRACTILE_LEVEL))


def in_domain(model: Model, X: np.ndarray, whose: str) -> Iterator[Check]:
    domain = model.domain
    low, high = domain.bounds
    for i in np.flatnonzero(domain.outside(X).any(axis=0)):
        values = np.nan_to_num(X[:, i], nan=domain.low[i])
        yield Check(f"{model.schema.names[i]}{whose}", values, Span(low[i], high[i]))
    distances, failure = domain.nearest(X)[0], f"None{whose} is close to a tested mix."
    yield Check("The distance", distances, Span(high=domain.reach), failure)
    is_odd = (domain.warn(model.schema, X, np.zeros(len(X))) != "") & ~domain.outside(X).any(axis=1)
    yield Check(
        "Odd proportions", 1.0 * is_odd, Span(high=0), f"None{whose} is proportioned like a tested mix."
    )


def missed(checks: Iterable[Check]) -> np.ndarray | float:
    return sum((check.miss for check in checks), 0.0)
