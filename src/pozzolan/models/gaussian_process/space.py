"""How a Gaussian process sees a table: its mixes, ages, sources and target, and what is known beforehand."""

from typing import Self

import numpy as np
import pandas as pd

from pozzolan.data.columns.units import convert, convertible
from pozzolan.data.schema import Schema
from pozzolan.models.curves import Ages, levelled
from pozzolan.models.features import Features
from pozzolan.models.gaussian_process.covariance import Rows
from pozzolan.models.knowledge import Knowledge
from pozzolan.models.knowledge.terms import DAYS
from pozzolan.models.scale import Scale
from pozzolan.models.training import Training
from pozzolan.record import Array, Record

NEW, UNNAMED = -1, -2  # in place of the number of a source that the table does not have
USUAL_DAYS = np.array([1, 3, 7, 14, 28, 56, 90, 180, 365, 1825])
KNOT_GAP = 0.25  # in log age, so 28%. A usual age that is nearer to a tested one gets no knot.
# A few mixes say little of the target's spread, so it is averaged with a usual one. By judgement, strengths
# in one laboratory's series spread by a sixth, and that counts for as much as 20 mixes.
USUAL_SPREAD, SPREAD_MIXES = 0.17, 20


class Space(Record):
    """Turns the user's inputs into the process's points, and its curves into predictions.

    The features in `columns` vary between the tested mixes, and are standardised once more so that a mix
    tested at many ages counts once. `days` are the ages at the knots, of which `tested` is the range that the
    table covers. `sources` are the names of the table's sources.
    """

    features: Features
    scale: Scale
    knowledge: Knowledge | None
    ages: Ages
    days: Array
    tested: tuple[int, int]
    columns: Array
    centre: Array
    spread: Array
    sources: tuple[str, ...]

    @classmethod
    def fit(cls, training: Training, rows: np.ndarray) -> Self:
        data, features, scale = training.data.take(rows), training.features, training.scale
        assert scale
        ages, X = Ages.fit(training), features.fill(data.X)
        ageless, shares = ages.split(training.F[rows])
        days = _days_at(ages, features, data.schema)
        knowledge = Knowledge.fit(data, X, np.expm1(shares @ np.log1p(days))) if scale.root else None
        first, last = ages.knots[[0, -1]]
        if knowledge:
            usual = USUAL_SPREAD * scale.mean / 2  # halved by the root
            own = np.sqrt(data.y).var()
            sd = np.sqrt(np.average([usual**2, own], weights=[SPREAD_MIXES, data.mix_count]))
            scale = scale.replace(sd=sd)
            ages = _with_usual_ages(ages, features, data.schema)
        mixes = np.unique(ageless, axis=0)
        varies = np.ptp(mixes, axis=0) > 1e-9
        columns = np.flatnonzero(varies if varies.any() else ~varies)
        return cls(
            features=features.replace(bounds=None),
            scale=scale,
            knowledge=knowledge,
            ages=ages,
            days=_days_at(ages, features, data.schema),
            tested=np.searchsorted(ages.knots, [first, last]).tolist(),
            columns=columns,
            centre=mixes.mean(axis=0)[columns],
            # With one mix nothing varies, no feature has a scale, and general knowledge answers alone.
            spread=np.where(varies, mixes.std(axis=0), 1e9)[columns],
            sources=tuple(np.unique(data.sources)),
        )

    def locate(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's features without its age, and its share in each knot."""
        F, shares = self.ages.split(self.features.transform(X))
        return (F[:, self.columns] - self.centre) / self.spread, shares

    @property
    def unnamed(self) -> int:
        """The number for a row with no source. The names are sorted, so an empty one comes first."""
        return 0 if len(self.sources) == 1 or self.sources[0] == "" else UNNAMED

    def number(self, sources: np.ndarray) -> np.ndarray:
        """Each source's position, or else NEW or UNNAMED."""
        numbers = pd.Index(self.sources).get_indexer(sources)
        return np.where((numbers == NEW) & (sources == ""), self.unnamed, numbers)

    def rows(self, X: np.ndarray, sources: np.ndarray) -> Rows:
        """Rows of these inputs and numbered sources, with each distinct mix listed once."""
        points, shares = self.locate(X)
        mixes, which = np.unique(np.column_stack([points, sources]), axis=0, return_inverse=True)
        basis = np.zeros((len(X), 1))
        if self.knowledge:
            # Curves are straight between knots, so each row mixes the two knots around its age.
            row, knot = np.nonzero(shares)
            mean, spread = self.knowledge.at(self.features.fill(X)[row], self.days[knot])
            basis = np.zeros((len(X), 1 + spread.shape[1]))
            parts = np.column_stack([mean - self.scale.mean, spread]) / self.scale.sd
            np.add.at(basis, row, shares[row, knot, None] * parts)
        return Rows(mixes[:, :-1], mixes[:, -1].astype(int), which, shares, basis)

    def expected(self, X: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Each row's curve by general knowledge, with its `weights` on the columns of the basis."""
        if not self.knowledge:
            return np.zeros((len(X), len(self.days)))
        trust = 1 + weights[:, 0]
        roots = self.knowledge.curves(self.features.fill(X), self.days, trust, weights[:, 1:])
        return (roots - trust[:, None] * self.scale.mean) / self.scale.sd

    def read(self, curves: np.ndarray, shares: np.ndarray) -> np.ndarray:
        """Each row's curve at its own age. The rule on age lets no untested age move a tested one."""
        if self.ages.rising:
            first, last = self.tested
            curves[:, first : last + 1] = levelled(curves[:, first : last + 1])
            curves[:, last:] = np.maximum.accumulate(curves[:, last:], axis=1)
            curves[:, first::-1] = np.minimum.accumulate(curves[:, first::-1], axis=1)
        return np.einsum("ik,ik->i", curves, shares)


def days_per_unit(schema: Schema) -> float:
    unit = None if schema.age is None else schema.inputs[schema.age].unit
    return convert(1.0, unit, "days") if convertible(unit, "days") else 1.0


def _days_at(ages: Ages, features: Features, schema: Schema) -> np.ndarray:
    if ages.column is None:
        return np.array([schema.target.age or DAYS], dtype=float)
    values = ages.knots * features.sd[ages.column] + features.mean[ages.column]
    return (np.expm1(values) if features.engineered else values) * days_per_unit(schema)


def _with_usual_ages(ages: Ages, features: Features, schema: Schema) -> Ages:
    if ages.column is None:
        return ages
    mean, sd = features.mean[ages.column], features.sd[ages.column]
    apart = np.abs(np.log1p(USUAL_DAYS)[:, None] - np.log1p(_days_at(ages, features, schema))).min(axis=1)
    usual = (np.log1p(USUAL_DAYS[apart > KNOT_GAP] / days_per_unit(schema)) - mean) / sd
    return ages.replace(knots=np.union1d(ages.knots, usual))
