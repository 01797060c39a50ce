"""A goal in terms of the sheet: what is forecast, what is known of any mix, and what a mix is worth."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from pozzolan.campaign.goal import MAIN, Goal
from pozzolan.campaign.logbook import Logbook
from pozzolan.campaign.results import Property, find, look_for
from pozzolan.data.columns.lookup import in_unit_of
from pozzolan.data.dataset import Dataset
from pozzolan.data.materials.constants import Materials
from pozzolan.data.materials.ingredients import Ingredients
from pozzolan.data.schema import Column, Role
from pozzolan.errors import PozzolanError
from pozzolan.mixdesign.checks import Check
from pozzolan.mixdesign.limits import code_limits, read_limits
from pozzolan.mixdesign.request import Span
from pozzolan.mixdesign.requirements import strengths
from pozzolan.mixdesign.rules import Rule, proportion_rules, within
from pozzolan.wording import quoted

CARBON, COST = ("co2", "carbon"), ("cost", "price")


class Mixes(NamedTuple):
    """Rows of inputs, and their `numbers` in the logbook, which are -1 for new mixes."""

    X: np.ndarray
    numbers: np.ndarray

    @classmethod
    def new(cls, X: np.ndarray) -> "Mixes":
        return cls(X, np.full(len(X), -1))

    @classmethod
    def of(cls, book: Logbook, which: np.ndarray) -> "Mixes":
        return cls(book.X[which], np.arange(len(book.X))[which])

    def take(self, rows: np.ndarray | Sequence[int]) -> "Mixes":
        return Mixes(self.X[rows], self.numbers[rows])

    def join(self, other: "Mixes") -> "Mixes":
        return Mixes(np.vstack([self.X, other.X]), np.r_[self.numbers, other.numbers])


@dataclass(frozen=True, eq=False)
class Outcome:
    """A property at an age, which must lie in `span`. `measured` has its result for each mix, or NaN."""

    prop: Property
    days: float | None
    span: Span
    measured: np.ndarray

    @property
    def name(self) -> str:
        return self.prop.name_at(self.days)

    label = name


@dataclass(frozen=True, eq=False)
class Known:
    """What can be said of a mix before it is cast, such as its carbon."""

    name: str
    of: Callable[[Mixes], np.ndarray]

    @property
    def label(self) -> str:
        return {"co2": "CO₂e (kg/m³)", "cost": "cost per m³"}.get(self.name, self.name)


@dataclass(frozen=True, eq=False)
class Aims:
    """The first of the `outcomes` is the main property's. `limits` are on the inputs, by position."""

    book: Logbook
    goal: Goal
    materials: Sequence[Materials]
    limits: dict[int, Span]
    outcomes: tuple[Outcome, ...] = ()
    objective: Outcome | Known | None = None
    required: tuple[tuple[Known, Span], ...] = ()
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, book: Logbook, goal: Goal, materials: Sequence[Materials]) -> Self:
        # Unlike a design's, these limits and ages may lie beyond all that was tested.
        boundless = _boundless(book)
        aims = cls(book, goal, materials, code_limits(boundless, goal, read_limits(boundless, goal)))
        main, notes = book.main, list[str]()
        if goal.age and not main.days:
            raise PozzolanError(f"{book.sheet.name} gives no age for {main.target.name!r}. Leave --age out.")
        latest = max(goal.age, default=main.days)
        spans = {(main, latest): Span()} | {
            (p, p.days): Span() for p in book.properties.values() if p != main
        }
        if goal.strength or goal.exposure:
            asked = goal.replace(age=goal.age or (latest,) * bool(latest and goal.strength))
            wanted, notes = strengths(boundless, asked, book.X[0] if len(book.X) else boundless.X[0])
            spans |= {
                (main, each.age if main.days else None): Span(max(each.lower, each.average))
                for each in wanted
            }

        def key(name: str) -> tuple[Property, float | None] | None:
            prop = book.properties.get(name)
            if name.lower() == MAIN and not prop:
                return main, latest
            if prop and prop.target.name in main.columns:
                return main, prop.columns[prop.target.name] or latest
            return (prop, prop.days) if prop else None

        required = []
        for name, limit in goal.require:
            span = Span.of(name, limit)
            if at := key(name):
                column = Column(name=at[0].target.name, unit=at[0].target.unit)
                span = Span(*(in_unit_of(column, name, end) for end in span))
                spans[at] = span.within(spans.get(at, Span()), name)
            else:
                required.append((aims._known(name), span))
        aim = key(goal.objective) if goal.objective else None
        wanted_keys = dict.fromkeys(
            [
                *(at for at in spans if at[0] == main or at[0].target.name not in main.columns),
                *filter(None, [aim]),
            ]
        )
        outcomes = {
            at: Outcome(*at, spans.get(at, Span()), at[0].measured(at[1], len(book.X))) for at in wanted_keys
        }
        objective = outcomes[aim] if aim else aims._known(goal.objective) if goal.objective else None
        notes = [note for note in notes if not note.startswith("The data gives no age")]
        return replace(
            aims,
            outcomes=tuple(outcomes.values()),
            objective=objective,
            required=tuple(required),
            notes=tuple(notes),
        )

    @cached_property
    def parts(self) -> Ingredients:
        return Ingredients.of(self.book.schema, *self.materials)

    @property
    def sign(self) -> int:
        return -1 if self.goal.minimize else 1

    @property
    def words(self) -> str:
        if not self.objective:
            return "To teach the model most"
        spans = [(each.name, each.span) for each in self.outcomes] + [(k.label, s) for k, s in self.required]
        needs = " and ".join(f"{name} {span}" for name, span in spans if span != Span())
        return (
            f"The {'least' if self.goal.minimize else 'greatest'} {self.objective.label}"
            + f", with {needs}" * bool(needs)
        )

    def allows(self, mixes: Mixes) -> np.ndarray:
        """Which mixes keep all that can be checked without a test."""
        kept = np.ones(len(mixes.X), dtype=bool)
        for rule in self._rules():
            kept &= within(rule.measure(mixes.X), rule.span)
        for known, span in self.required:
            kept &= within(known.of(mixes), span)
        if isinstance(self.objective, Known):
            kept &= np.isfinite(self.objective.of(mixes))
        return kept

    def miss(self, results: np.ndarray) -> np.ndarray:
        """How far the `results`, by outcome, are from the requirements, as shares. NaN misses none."""
        checks = (Check(each.name, y, each.span) for each, y in zip(self.outcomes, results, strict=True))
        return sum((np.nan_to_num(c.miss) for c in checks if c.span != Span()), np.zeros(results.shape[1:]))

    def meets(self, results: np.ndarray) -> np.ndarray:
        return self.miss(results) == 0

    def worth(self, mixes: Mixes, results: np.ndarray) -> np.ndarray:
        """The objective, signed so that more is better, whether or not the requirements are met."""
        assert self.objective
        if isinstance(self.objective, Known):
            return np.broadcast_to(self.sign * self.objective.of(mixes), results.shape[1:])
        return self.sign * results[self.outcomes.index(self.objective)]

    def measured(self, mixes: Mixes) -> np.ndarray:
        return np.array([np.append(each.measured, np.nan)[mixes.numbers] for each in self.outcomes])

    def _rules(self) -> Iterator[Rule]:
        for i, span in self.limits.items():
            yield Rule.on_input(self.book.schema.names[i], i, span)
        if self.goal.water_binder is not None or self.goal.replacement is not None or self.goal.exposure:
            yield from proportion_rules(self.goal, self.parts)

    def _known(self, name: str) -> Known:
        """An input, a column that is filled in for the candidates, or else the materials' carbon or cost."""
        book, word = self.book, name.lower()
        column = look_for(book.sheet, name) or (look_for(book.sheet, "carbon") if word == "co2" else None)
        if column in book.schema.names:
            position = book.schema.names.index(column)
            return Known(column, lambda mixes: mixes.X[:, position])
        if column and book.has_list and not self.materials:
            values = book.sheet.numbers(column, ())[book.rows]
            if not np.isnan(values[~book.is_cast]).all():
                return Known(column, lambda mixes: values[mixes.numbers])
        if word in CARBON or word in COST or (column and book.sheet.meanings[column].has("result.footprint")):
            is_cost = any(each in word for each in COST)
            self._check_constants("price" if is_cost else "co2")
            add_up = self.parts.cost if is_cost else self.parts.co2
            return Known("cost" if is_cost else "co2", lambda mixes: add_up(mixes.X).round(2))
        raise PozzolanError(
            f"{find(book.sheet, name)!r} is neither a result nor known of the mixes to be cast."
        )

    def _check_constants(self, field: str) -> None:
        """Every ingredient needs the constant, except that new mixes leave out one with no carbon factor."""
        if field == "co2" and not self.book.has_list:
            return
        used = (
            each for each in self.parts.each if self.book.X[:, each.position].any() or not self.book.has_list
        )
        lacking = [e.column.name for e in used if getattr(e.material, field) is None and e.role != Role.WATER]
        if lacking:
            remedy = "Add --price COL=PER_KG" if field == "price" else "Give it in a file for --materials"
            raise PozzolanError(f"There is no {field} for {quoted(lacking, 20)}. {remedy}.")


def _boundless(book: Logbook) -> Dataset:
    """Two rows, between which any mix and any age lie."""
    schema = book.dataset(book.main).schema
    X = np.outer([0, 1e9], np.ones(len(schema.inputs)))
    X[0, [each.role == Role.CONDITION and not each.categories for each in schema.inputs]] = -1e9
    return Dataset(schema, X, np.zeros(2), np.arange(2), np.array(["", ""]), np.array(["", ""]))
