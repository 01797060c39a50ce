"""A request as objectives and constraints over whole arrays of mixes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from pozzolan.data.columns.units import convert
from pozzolan.data.materials.constants import Materials
from pozzolan.data.materials.ingredients import Ingredients
from pozzolan.data.reading import Table
from pozzolan.data.schema import Role
from pozzolan.errors import PozzolanError
from pozzolan.mixdesign import requirements
from pozzolan.mixdesign.batching import wet_over_stated
from pozzolan.mixdesign.bounds import build_space
from pozzolan.mixdesign.checks import FRACTILE_LEVEL, Check, in_domain, missed
from pozzolan.mixdesign.current import current_mix
from pozzolan.mixdesign.evidence import Evidence
from pozzolan.mixdesign.kind import Kind
from pozzolan.mixdesign.limits import code_limits, read_limits
from pozzolan.mixdesign.precedent import Precedents
from pozzolan.mixdesign.request import Request, Span
from pozzolan.mixdesign.requirements import Strength
from pozzolan.mixdesign.rules import Rule, exposure_notes, rules
from pozzolan.mixdesign.sides import SideModel
from pozzolan.mixdesign.space import Space
from pozzolan.models.forecast import Forecast
from pozzolan.models.model import Model
from pozzolan.wording import listed, quoted

VOLUME_SLACK = 0.002  # m3, which rounding to whole kilograms needs


@dataclass(frozen=True, eq=False)
class DesignProblem:
    """Constraints come in tiers: the rules, being like a tested mix, the strengths, other models.

    There is `evidence` for each of the `strengths`. A mix keeps the share `retained` of what the model
    predicts, `current` is the mix in use today, and `source` names the model.
    """

    model: Model
    request: Request
    kind: Kind
    space: Space
    limits: Mapping[int, Span]
    strengths: tuple[Strength, ...]
    evidence: tuple[Evidence, ...]
    retained: float
    precedents: Precedents
    rules: tuple[Rule, ...]
    sides: tuple[SideModel, ...]
    current: np.ndarray | None
    source: str
    code_notes: tuple[str, ...]
    assumptions: tuple[str, ...]

    @classmethod
    def of(
        cls,
        model: Model,
        request: Request,
        materials: Sequence[Materials] = (),
        sides: tuple[SideModel, ...] = (),
        current: Mapping[str, float] | Table | None = None,
        source: str = "",
    ) -> Self:
        if model.intervals is None:
            raise PozzolanError(
                f"Designing needs models of numbers, and {model.schema.target.name!r} is a class."
            )
        data = model.data
        parts = Ingredients.of(data.schema, *materials, derived=[each.column for each in model.formulas])
        limits = code_limits(data, request, read_limits(data, request))
        days = requirements.latest_age(data, request)
        kind = Kind.of(data, model.formulas, parts, limits, days, max(request.strength, default=0))
        space, notes = build_space(kind, request, days)
        strengths, strength_notes = requirements.strengths(data, request, space.low)
        retained, air_notes = requirements.retained_with_air(data.schema, space)
        today, current_notes = (None, []) if current is None else current_mix(current, space)
        _check_prices(space)
        if request.batch:
            wet_over_stated(parts)  # to refuse a wrong moisture before the search
        return cls(
            model=model,
            request=request,
            kind=kind,
            space=space,
            limits=limits,
            strengths=tuple(strengths),
            evidence=tuple(Evidence(kind.tested(each.age), model.domain, each.when) for each in strengths),
            retained=retained,
            precedents=Precedents.among(space.kin, parts, not any(s.assures_workability for s in sides)),
            rules=tuple(rules(request, space, limits)),
            sides=sides,
            current=today,
            source=source,
            code_notes=(*air_notes, *strength_notes, *exposure_notes(request, parts)),
            assumptions=(*current_notes, *notes),
        )

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self.code_notes, *self.assumptions)

    @property
    def is_priced(self) -> bool:
        return self.space.ingredients.is_priced

    @property
    def limits_in_words(self) -> list[str]:
        columns = self.model.schema.inputs
        return [
            f"{column.name} {column.categories[int(span.low)] if column.categories else span}"
            for column, span in ((columns[i], span) for i, span in self.limits.items())
        ]

    def forecast(self, X: np.ndarray, days: float | None) -> dict[str, np.ndarray]:
        """The `prediction`, the model's own `lower` and `upper`, and the 5% fractile, `lower_5pct`."""
        forecast = Forecast(self.model, self.at_age(X, days))
        estimate, (lower, upper) = forecast.estimate, forecast.bounds()
        characteristic = forecast.bounds(FRACTILE_LEVEL)[0]
        found = {"prediction": estimate, "lower": lower, "upper": upper, "lower_5pct": characteristic}
        return {name: self.retained * values for name, values in found.items()}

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
        violations[:, 0], violations[:, 1] = missed(self._ruled(X)), missed(self._known(X))
        margin = np.zeros(len(X))
        if (passed := ~violations.any(axis=1)).any():
            strong = list(self._strong(X[passed]))
            margin[passed] = np.min([check.values - check.span.low for check in strong], axis=0)
            violations[passed, 2] = missed([*strong, *self._borne_out(X[passed])])
            violations[passed, 3] = missed(self._sided(X[passed]))
        parts = self.space.ingredients
        costs = [parts.cost(X)] if self.is_priced else []
        return np.column_stack([parts.co2(X), -margin, *costs]), violations

    def obstacle(self, closest: np.ndarray) -> str:
        """Why the mix that came closest still fails, and so what can be reached."""
        X = closest[None]
        given = dict.fromkeys([*self.limits_in_words, *(f"{rule.name} {rule.span}" for rule in self.rules)])
        within = f" The limits in force: {'; '.join(given)}." if given else ""
        if self.kind.held:
            within += f" Held as is usual, unless you --fix them: {listed(self.kind.held)}."
        for tier in (self._ruled, self._known, self._strong, self._borne_out, self._sided):
            if failed := [check for check in tier(X) if check.miss[0]]:
                break
        opening = (
            "No mix within the limits is like the tested ones."
            if tier == self._known
            else "No mix meets the request."
        )
        return f"{opening} {' '.join(check.shortfall for check in failed)}{within}"

    def _ruled(self, X: np.ndarray) -> Iterator[Check]:
        filled = self.space.ingredients.volume(X) + 1 - self.space.solids
        slack = VOLUME_SLACK + self.space.leeway
        yield Check("The volume (m3)", filled, Span(1 - slack, 1 + slack))
        yield from (Check(rule.name, rule.measure(X), rule.span) for rule in self.rules)

    def _known(self, X: np.ndarray) -> Iterator[Check]:
        yield from in_domain(self.model, X, "")
        yield from self.precedents.within_ranges(X)
        yield self.precedents.near_one(X)
        yield from (evidence.is_near(X) for evidence in self.evidence)

    def _strong(self, X: np.ndarray) -> Iterator[Check]:
        target = self.model.schema.target
        unit = f" ({target.unit})" if target.unit else ""
        for each in self.strengths:
            found = self.forecast(X, each.age)
            yield Check(f"The strength's 5% fractile{each.when}{unit}", found["lower_5pct"], Span(each.lower))
            if each.average > 0:
                yield Check(
                    f"The predicted strength{each.when}{unit}", found["prediction"], Span(each.average)
                )

    def _borne_out(self, X: np.ndarray) -> Iterator[Check]:
        for each, evidence in zip(self.strengths, self.evidence, strict=True):
            yield evidence.bears_out(X, each.lower, self.retained)

    def _sided(self, X: np.ndarray) -> Iterator[Check]:
        for side in self.sides:
            yield from side.checks(self.model.schema, X)


def _check_prices(space: Space) -> None:
    parts = space.ingredients
    used = [each for each in parts.each if space.high[each.position] > 0 and each.role != Role.WATER]
    if parts.is_priced and (names := [each.column.name for each in used if each.material.price is None]):
        raise PozzolanError(f"Cost needs a price for {quoted(names, 20)} too. Add --price COL=PER_KG.")
