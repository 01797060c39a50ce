"""The rows that a Gaussian process learns from, in the forms that its fitting and its variance need."""

import numpy as np

from pozzolan.models.gaussian_process.covariance import Rows
from pozzolan.models.gaussian_process.levels import Levels, Warp
from pozzolan.models.gaussian_process.likelihood import Likelihood
from pozzolan.models.gaussian_process.space import Space


class Evidence:
    """`residuals` are the scaled target `z`, less what general knowledge expects. `sources` are numbered."""

    def __init__(
        self, space: Space, X: np.ndarray, z: np.ndarray, labels: np.ndarray, sources: np.ndarray
    ) -> None:
        self.space, self.X, self.z, self.labels, self.sources = space, X, z, labels, sources
        self.knots = space.ages.knots
        self.rows = space.rows(X, sources)
        self.residuals = z - self.rows.basis[:, 0]
        self.levels = Levels(self.rows.points)

    def warped(self, warp: Warp, rows: Rows) -> Rows:
        return rows._replace(points=self.levels.warp(rows.points, warp))

    def likelihood(self, warp: Warp, part: np.ndarray | None = None) -> Likelihood:
        """The likelihood of the rows in `part`, by default all."""
        part = np.arange(len(self.labels)) if part is None else part
        rows = self.rows.take(part)
        at_levels = self.levels.shares(rows.points)
        used = np.unique(at_levels.indices)
        return Likelihood(
            rows=self.warped(warp, rows),
            levels=at_levels[:, used].astype(np.float32).toarray(),
            owners=self.levels.owners[used],
            labels=self.labels[part][np.unique(rows.which, return_index=True)[1]],
            knots=self.knots,
            z=self.residuals[part],
        )
