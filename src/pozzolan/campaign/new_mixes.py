"""Making mixes that step beyond the cast ones, but can be batched and keep to the limits and the codes."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.spatial.distance import cdist

from pozzolan.campaign.aims import Aims, Mixes
from pozzolan.campaign.usual import MOST_PLASTICIZER, MOST_SHARES, first_mixes, in_units, usual_rules
from pozzolan.data.columns.derived import find_formulas
from pozzolan.data.columns.meaning import read_header
from pozzolan.data.dataset import Dataset
from pozzolan.data.materials.proportions import TestedProportions, in_steps, proportions
from pozzolan.data.schema import AGGREGATES, BINDERS, Role
from pozzolan.errors import PozzolanError
from pozzolan.mixdesign.bounds import build_space, weighable, weighing_steps
from pozzolan.mixdesign.kind import Kind
from pozzolan.mixdesign.precedent import Precedents
from pozzolan.mixdesign.problem import VOLUME_SLACK
from pozzolan.mixdesign.request import Span
from pozzolan.mixdesign.rules import Rule, exposure_notes, rules, within
from pozzolan.mixdesign.space import Space
from pozzolan.wording import listed

REACH = 2.0  # steps from a cast mix, where one is what a laboratory changes between two trials
APART = 0.5  # steps, in at least one proportion, between any two mixes that are cast
TRIES, OPTIONS, ENOUGH = 4000, 600, 40
BEYOND = 0.3  # how far an amount may go past the cast ones, as a share


@dataclass(frozen=True, eq=False)
class NewMixes:
    """New mixes are made from the `starts`: the cast mixes or, while there is no result, usual concretes."""

    aims: Aims
    space: Space
    starts: np.ndarray
    rng: np.random.Generator
    assumptions: tuple[str, ...]

    @classmethod
    def of(cls, aims: Aims, rng: np.random.Generator) -> Self:
        book, parts = aims.book, aims.parts
        X = book.X[book.is_cast] if book.is_cast.any() else first_mixes(aims, rng)
        blanks = np.full(len(X), "", dtype=object)
        data = Dataset(book.schema, X, np.zeros(len(X)), np.arange(len(X)), blanks, blanks)
        # These limits tell what kind of mix is meant. Others may lie beyond the cast mixes, and come later.
        telling = {
            i: span
            for i, span in aims.limits.items()
            if within(X[:, i], span).any()
            and (
                i not in parts.positions
                or span.high == 0
                or not parts.each[parts.positions.index(i)].is_known
            )
        }
        kind = Kind.of(
            data, find_formulas(book.schema, X) if book.is_cast.any() else [], parts, telling, None
        )
        space, notes = build_space(kind, aims.goal, None)
        notes = [note for note in notes[:-1] if not note.startswith("Left out, as")]
        volume = space.solids + space.air / 100
        filled = f"With these densities and {space.air:g}% air, each mix fills {volume:.3f} m3."
        return cls(
            aims,
            _widened(space, aims.limits),
            space.kin.X,
            rng,
            (*notes, filled, *exposure_notes(aims.goal, parts)),
        )

    @property
    def first(self) -> np.ndarray:
        return self._search[0]

    @property
    def notes(self) -> tuple[str, ...]:
        far = "The limits leave no usual mix near the cast ones, so check that these can be mixed."
        return (*[far] * (len(self._search[1]) < len(self._habits)), *self.assumptions)

    def near(self, parents: np.ndarray) -> np.ndarray:
        """More mixes, a small step from these."""
        return self._usable(self._stepped(parents, TRIES // 4, 0.4), self._search[1])[: OPTIONS // 3]

    def alike(self, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        return cdist(self._places(A), self._places(B), "chebyshev") < APART

    def varied(self, X: np.ndarray, count: int) -> list[int]:
        """The first `count` rows that are not nearly the same as one before them."""
        places = self._places(X)
        kept, is_free = list[int](), np.ones(len(X), dtype=bool)
        while is_free.any() and len(kept) < count:
            kept.append(int(is_free.argmax()))
            is_free &= abs(places - places[kept[-1]]).max(axis=1) >= APART / 2
        return kept

    @cached_property
    def _search(self) -> tuple[np.ndarray, list[Rule]]:
        """Mixes to choose from, and the habits that they keep. Those give way where the limits demand it."""
        is_empty = not self.aims.book.is_cast.any()
        X = self.space.repair(self.starts) if is_empty else self._stepped(self.starts, TRIES, 1)
        if len(found := self._usable(X, self._habits)) >= ENOUGH:
            return found[:OPTIONS], self._habits
        X = np.vstack([X, self._stepped(self.starts, 4 * TRIES, 2.5)])
        for habits in (self._habits, self._habits[:-1], []):
            if len(found := self._usable(X, habits)) >= (ENOUGH / 4 if habits else 1):
                return found[:OPTIONS], habits
        broken = sorted(self._musts, key=lambda rule: within(rule.measure(X), rule.span).mean())
        raise PozzolanError(
            "No new mix keeps to all of the limits. Check --fix, --bound and --require, and these: "
            f"{listed((f'{rule.name} {rule.span}' for rule in broken), 8)}."
        )

    @cached_property
    def _musts(self) -> list[Rule]:
        space = self.space
        filled = Span(space.solids - VOLUME_SLACK, space.solids + VOLUME_SLACK)
        volume = Rule("the volume without air (m3)", space.ingredients.volume, filled)
        return [*rules(self.aims.goal, space, self.aims.limits), volume]

    @cached_property
    def _habits(self) -> list[Rule]:
        """Usual proportions and, last, being within reach of a cast mix."""
        parts = self.space.ingredients
        forecasts_slump = any(
            each.span.low > 0
            and len(each.prop.tests)
            and read_header(each.prop.target.name).has("result.slump")
            for each in self.aims.outcomes
        )
        precedents = Precedents(self.space.kin, TestedProportions(parts, self.starts), REACH, False)
        reach = Rule("reach", lambda X: precedents.find(X)[1], Span(high=1))
        return [*usual_rules(parts, self.starts, not forecasts_slump), reach]

    def _usable(self, X: np.ndarray, habits: list[Rule]) -> np.ndarray:
        X = X[self.aims.allows(Mixes.new(X))]
        for rule in (*self._musts, *habits):
            X = X[within(rule.measure(X), rule.span)]
        book = self.aims.book
        return X[~self.alike(X, book.X[book.is_cast]).any(axis=1)]

    def _stepped(self, parents: np.ndarray, count: int, size: float) -> np.ndarray:
        """Random steps from the parents, each in the proportions that a technologist would vary."""
        space, parts, rng = self.space, self.space.ingredients, self.rng
        X = parents[rng.integers(len(parents), size=count)]
        masses, binder = parts.masses(X), parts.having(*BINDERS)

        def noise(spread: float | np.ndarray, columns: int = len(parts.each)) -> np.ndarray:
            return (
                size * spread * rng.standard_normal((count, columns)) * (rng.random((count, columns)) < 0.8)
            )

        total = np.maximum(masses @ binder, 1)[:, None]
        most = np.array([MOST_SHARES.get(each.role, 0.5) for each in parts.each])  # type: ignore[arg-type]
        shares = np.maximum(masses / total + noise(most / 4), 0) * binder * (space.high[parts.positions] > 0)
        doses = np.maximum(masses / total + noise(MOST_PLASTICIZER / 8), 0) * parts.plasticizers
        binders = shares / np.maximum(shares.sum(axis=1, keepdims=True), 1e-9)
        others = masses * np.exp(noise(np.where(parts.having(Role.WATER, *AGGREGATES), 0.05, 0.15)))
        masses = np.where(
            binder | parts.plasticizers, (binders + doses) * total * np.exp(noise(0.12, 1)), others
        )
        stone = parts.having(*AGGREGATES)
        room = np.maximum(space.solids - masses @ (parts.bulks * ~stone), 0)
        masses[:, stone] *= (room / np.maximum(masses @ (parts.bulks * stone), 1e-9))[:, None]
        X = np.where(
            np.isfinite(space.high - space.low),
            space.low + rng.random(X.shape) * (space.high - space.low),
            space.low,
        )
        X[:, parts.positions] = in_units(parts, np.maximum(masses, 1e-9 * binder))
        return space.repair(X)

    def _places(self, X: np.ndarray) -> np.ndarray:
        """Mixes on a scale of steps: their proportions, and each free input in quarters of its range."""
        space, parts = self.space, self.space.ingredients
        shares = parts.masses(X)[:, parts.having(*BINDERS)] / np.maximum(parts.total(X, *BINDERS), 1)[:, None]
        is_other = space.free.copy()
        is_other[
            np.compress(parts.having(*BINDERS, Role.WATER, *AGGREGATES) | parts.plasticizers, parts.positions)
        ] = False
        others = np.nan_to_num(4 * X[:, is_other] / (space.high - space.low)[is_other])
        return np.column_stack([in_steps(proportions(parts, X)), 10 * shares, others])


def _widened(space: Space, limits: dict[int, Span]) -> Space:
    """The space of a design, which keeps to the tested amounts, with room beyond them."""
    parts, X = space.ingredients, space.kin.X
    low, high, least = space.low.copy(), space.high.copy(), space.least.copy()
    binder, kilograms = parts.total(X, *BINDERS), parts.factors(X).mean(axis=0)
    for each, per_unit, is_plasticizer in zip(parts.each, kilograms, parts.plasticizers, strict=True):
        i = each.position
        # Other binders range from nano silica to calcined clay, so only a tested dose says what is usual.
        is_as_tested = each.role == Role.OTHER_BINDER and high[i] > 0
        if each.is_known and (each.role in BINDERS or is_plasticizer) and not is_as_tested:
            most = MOST_PLASTICIZER if is_plasticizer else MOST_SHARES.get(each.role, 1)  # type: ignore[arg-type]
            low[i], high[i] = 0, (1 + BEYOND) * max(high[i], most * binder.max() / per_unit)
            least[i] = min(least[i] if least[i] > 0 else np.inf, 0.15 * most * binder.min() / per_unit)
        elif each.role in (Role.WATER, *AGGREGATES) or space.free[i] or is_as_tested:
            low[i], high[i], least[i] = (1 - BEYOND) * low[i], (1 + BEYOND) * high[i], (1 - BEYOND) * least[i]
    derived = [formula.column for formula in space.formulas]
    for i, span in limits.items():
        if i not in derived:
            low[i], high[i] = (
                span if np.isfinite(span).all() else np.clip(np.nan_to_num([low[i], high[i]]), *span)
            )
            least[i] = min(least[i], high[i] if low[i] <= 0 else low[i])
    steps = weighing_steps(high)
    low, high, least = weighable(low, high, least, steps)
    return replace(space, low=low, high=high, least=least, steps=steps, leeway=0)
