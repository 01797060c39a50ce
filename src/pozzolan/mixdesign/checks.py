"""Constraints as values that must lie in a span, and by how much they miss."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from pozzolan.learn.model import Model
from pozzolan.mixdesign.request import Span


@dataclass(frozen=True, eq=False)
class Check:
    name: str
    values: np.ndarray
    span: Span

    @property
    def miss(self) -> np.ndarray:
        """How far outside the span each value is, as a share of the end that it passes."""
        nearest = np.clip(self.values, *self.span)
        return abs(self.values - nearest) / np.where(nearest == 0, 1, abs(nearest))

    @property
    def shortfall(self) -> str:
        return (
            f"{self.name} must be {self.span}, and the closest that can be reached is {self.values[0]:.4g}."
        )


def in_domain(model: Model, X: np.ndarray, whose: str) -> Iterator[Check]:
    domain = model.domain
    low, high = domain.bounds
    for i in np.flatnonzero(domain.outside(X).any(axis=0)):
        values = np.nan_to_num(X[:, i], nan=domain.low[i])
        yield Check(f"{model.schema.names[i]}{whose}", values, Span(low[i], high[i]))
    yield Check(f"The distance to a tested mix{whose}", domain.nearest(X)[0], Span(high=domain.reach))


def missed(checks: Iterable[Check]) -> np.ndarray | float:
    return sum((check.miss for check in checks), 0.0)
