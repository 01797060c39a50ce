"""A request as objectives and constraints over whole arrays of mixes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from pozzolan.data.conform import conform
from pozzolan.data.dataset import decode
from pozzolan.data.ingredients import Ingredients
from pozzolan.data.materials import Materials
from pozzolan.data.meaning import read_header
from pozzolan.data.reading import from_frame
from pozzolan.data.schema import BINDERS, Role, Schema
from pozzolan.data.units import convert
from pozzolan.errors import PozzolanError
from pozzolan.learn.model import Model
from pozzolan.mixdesign import requirements
from pozzolan.mixdesign.bounds import build_space
from pozzolan.mixdesign.checks import Check, in_domain, missed
from pozzolan.mixdesign.limits import code_limits, read_limits
from pozzolan.mixdesign.request import Request, Span
from pozzolan.mixdesign.requirements import Rule, Strength
from pozzolan.mixdesign.space import Space
from pozzolan.wording import quoted

VOLUME_SLACK = 0.002  # m3, which rounding to whole kilograms needs


@dataclass(frozen=True, eq=False)
class SideModel:
    """A second model, such as of slump, whose prediction must lie in `span`."""

    name: str
    model: Model
    span: Span

    def inputs(self, schema: Schema, X: np.ndarray) -> np.ndarray:
        table = from_frame(decode(schema, X), f"The mix, as given to {self.name},")
        return conform(table, self.model.schema)[0]


@dataclass(frozen=True, eq=False)
class DesignProblem:
    """Constraints come in tiers: being a mix that the model knows, the rules, the strengths, other models."""

    model: Model
    request: Request
    space: Space
    limits: Mapping[int, Span]
    strengths: tuple[Strength, ...]
    rules: tuple[Rule, ...]
    sides: tuple[SideModel, ...]
    notes: tuple[str, ...]

    @classmethod
    def of(
        cls, model: Model, request: Request, materials: Materials, sides: tuple[SideModel, ...] = ()
    ) -> Self:
        for each in (model, *(side.model for side in sides)):
            if each.intervals is None:
                raise PozzolanError(
                    f"Designing needs models of numbers, and {each.schema.target.name!r} is a class."
                )
        data = model.data
        parts = Ingredients.of(data.schema, materials, derived=[formula.column for formula in model.formulas])
        limits = code_limits(data, request, read_limits(data, request))
        space, notes = build_space(model, parts, limits, request)
        strengths, strength_notes = requirements.strengths(data, request, space)
        rules = tuple(requirements.rules(data.schema, request, space, limits))
        notes += strength_notes
        problem = cls(model, request, space, limits, tuple(strengths), rules, sides, tuple(notes))
        used = [each for each in parts.each if space.high[each.position] > 0 and each.role != Role.WATER]
        names = [each.column.name for each in used if each.material.price is None]
        if problem.is_priced and names:
            raise PozzolanError(f"Cost needs a price for {quoted(names, 20)} too. Add --price COL=PER_KG.")
        return problem

    @property
    def is_priced(self) -> bool:
        return any(each.material.price is not None for each in self.space.ingredients.each)

    @property
    def checks_workability(self) -> bool:
        return any(read_header(side.model.schema.target.name).has("result.slump") for side in self.sides)

    def at_age(self, X: np.ndarray, days: float | None) -> np.ndarray:
        schema = self.model.schema
        if schema.age is None or days is None:
            return X
        X = X.copy()
        X[:, schema.age] = round(convert(days, "days", schema.inputs[schema.age].unit or "days"), 9)
        return self.space.derive(X)

    def repair(self, X: np.ndarray) -> np.ndarray:
        return self.at_age(self.space.repair(X), self.strengths[-1].age)

    def evaluate(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Objectives to minimise, and each tier's violation. Only what passes two tiers is predicted."""
        violations = np.zeros((len(X), 4))
        violations[:, 0], violations[:, 1] = missed(self._known(X)), missed(self._ruled(X))
        margin = np.zeros(len(X))
        if (passed := ~violations.any(axis=1)).any():
            strong = list(self._strong(X[passed]))
            margin[passed] = np.min([check.values - check.span.low for check in strong], axis=0)
            violations[passed, 2] = missed(strong)
            violations[passed, 3] = missed(self._sided(X[passed]))
        parts = self.space.ingredients
        costs = [parts.cost(X)] if self.is_priced else []
        return np.column_stack([parts.co2(X), -margin, *costs]), violations

    def obstacle(self, closest: np.ndarray) -> str:
        """Why the mix that came closest still fails, and so what can be reached."""
        X, schema = closest[None], self.model.schema
        given = [
            f"{schema.names[i]} {column.categories[int(span.low)] if column.categories else span}"
            for i, span in self.limits.items()
            for column in [schema.inputs[i]]
        ]
        given = list(dict.fromkeys([*given, *(f"{rule.name} {rule.span}" for rule in self.rules)]))
        within = f" The limits in force: {'; '.join(given)}." if given else ""
        for tier in (self._known, self._ruled, self._strong, self._sided):
            if failed := [check for check in tier(X) if check.miss[0]]:
                break
        opening = (
            "No mix within the limits is like the tested ones."
            if tier == self._known
            else "No mix meets the request."
        )
        return f"{opening} {' '.join(check.shortfall for check in failed)}{within}"

    def _known(self, X: np.ndarray) -> Iterator[Check]:
        space = self.space
        filled = space.ingredients.volume(X) + 1 - space.solids
        yield Check("The volume (m3)", filled, Span(1 - VOLUME_SLACK, 1 + VOLUME_SLACK))
        yield from in_domain(self.model, X, "")
        yield from (
            Check(f"{rule.name}, to be as tested,", rule.measure(X), rule.span) for rule in self._proportions
        )

    @cached_property
    def _proportions(self) -> list[Rule]:
        """Amounts that are each in range can still add up to a paste that nobody has cast."""
        parts, tested = self.space.ingredients, self.model.data.X
        measures = {
            "w/b": parts.water_binder,
            "The replacement (%)": parts.replacement,
            "The binder (kg/m3)": lambda X: parts.total(X, *BINDERS),
        }
        pastes = tested[(parts.total(tested, Role.WATER) > 0) & (parts.total(tested, *BINDERS) > 0)]
        rules = []
        for name, measure in measures.items():
            values = measure(pastes)
            span = Span(values.min(), values.max())
            # A series that was cast at one w/b or one binder content still has to allow for rounding.
            slack = max(0.005 * span.high - np.ptp(values) / 2, 0)
            rules.append(Rule(name, measure, Span(span.low - slack, span.high + slack)))
        return rules

    def _ruled(self, X: np.ndarray) -> Iterator[Check]:
        return (Check(rule.name, rule.measure(X), rule.span) for rule in self.rules)

    def _strong(self, X: np.ndarray) -> Iterator[Check]:
        target = self.model.schema.target
        unit = f" ({target.unit})" if target.unit else ""
        for each in self.strengths:
            answers = self.model.answer(self.at_age(X, each.age))
            yield Check(f"The strength's lower bound{each.when}{unit}", answers["lower"], Span(each.lower))
            if each.average > 0:
                yield Check(
                    f"The predicted strength{each.when}{unit}", answers["prediction"], Span(each.average)
                )

    def _sided(self, X: np.ndarray) -> Iterator[Check]:
        for side in self.sides:
            own = side.inputs(self.model.schema, X)
            yield Check(
                f"{side.model.schema.target.name}, by {side.name},", side.model.estimate(own), side.span
            )
            yield from in_domain(side.model, own, f", for {side.name},")
