"""A model's estimates and intervals for some rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.special import ndtri

from pozzolan.models.intervals import Intervals
from pozzolan.models.untested import Departure

if TYPE_CHECKING:
    from pozzolan.models.model import Model

Bounds = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True, eq=False)
class Forecast:
    """Each part is worked out once, when it is first wanted.

    For rows with columns that the model lacks, `X` are the familiar mixes, and `further` is the difference.
    """

    model: "Model"
    X: np.ndarray
    sources: np.ndarray | None = None
    further: Departure | None = None

    @cached_property
    def estimate(self) -> np.ndarray:
        return self._estimate * self.further.factor if self.further else self._estimate

    @cached_property
    def distances(self) -> np.ndarray:
        return self.model.domain.nearest(self.X)[0]

    @property
    def warnings(self) -> np.ndarray:
        model = self.model
        warnings = model.domain.warn(model.schema, self.X, self.distances)
        for departure in filter(None, (self._departure, self.further)):
            warnings += departure.warnings
        if self.sources is not None and (named := self._is_new_source & (self.sources != "")).any():
            warnings[named] += "The source '" + self.sources[named] + "' was not in training. "
        return warnings

    def bounds(self, confidence_level: float | None = None) -> Bounds:
        """Each row's interval, by default at the model's own confidence level."""
        assert self.model.intervals
        level = confidence_level or self.model.intervals.confidence_level
        if isinstance(self.model.intervals, Intervals):
            bounds = self._conformal(self.model.intervals, level)
            if self._is_new_source.any():
                bounds = self._for_new_sources(bounds, level)
            if self._departure:
                bounds = _widened(self._estimate, bounds, self._departure.deviation, level)
        else:
            bounds = self._from_process(level)
        if not self.further:
            return bounds
        lower, upper = _widened(self._estimate, bounds, self.further.deviation, level)
        return lower * self.further.factor, upper * self.further.factor

    def _conformal(self, intervals: Intervals, level: float) -> Bounds:
        return intervals.replace(confidence_level=level).around(self._estimate, self.distances)

    def _from_process(self, level: float) -> Bounds:
        assert self.model.process
        return self.model.process.space.scale.around(self._estimate, ndtri((1 + level) / 2) * self._deviation)

    def _for_new_sources(self, bounds: Bounds, level: float) -> Bounds:
        """Where too few sources could be held out to calibrate on, the process's own variance serves."""
        if self.model.new_source:
            lower, upper = self._conformal(self.model.new_source, level)
        else:
            lower, upper = self._from_process(level) if self.model.process else bounds
        is_new = self._is_new_source
        return np.where(is_new, np.fmin(lower, bounds[0]), bounds[0]), np.where(
            is_new, np.fmax(upper, bounds[1]), bounds[1]
        )

    @cached_property
    def _estimate(self) -> np.ndarray:
        return self.model.estimate(self.X, self.sources)

    @cached_property
    def _deviation(self) -> np.ndarray:
        assert self.model.process
        return self.model.process.deviation(self.X, self.sources)

    @cached_property
    def _departure(self) -> Departure | None:
        untested = self.model.untested
        return untested.compare(self.X) if untested and untested.finds(self.X).any() else None

    @cached_property
    def _is_new_source(self) -> np.ndarray:
        if self.sources is None:
            return np.full(len(self.X), "" not in self.model.sources)
        return ~pd.Index(self.sources).isin(self.model.sources)


def _widened(estimate: np.ndarray, bounds: Bounds, deviation: np.ndarray, level: float) -> Bounds:
    """The interval with an independent error added, whose logarithm has this standard `deviation`."""
    reach = ndtri((1 + level) / 2) * deviation
    below = np.hypot(estimate - bounds[0], estimate * np.expm1(-reach))
    above = np.hypot(bounds[1] - estimate, estimate * np.expm1(reach))
    return np.maximum(estimate - below, 0), estimate + above
