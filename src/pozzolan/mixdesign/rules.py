"""Limits on what is worked out from a mix without a model: the user's ratios, and those of EN 206."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from pozzolan.data.materials.ingredients import Ingredients
from pozzolan.data.schema import Role
from pozzolan.mixdesign import codes
from pozzolan.mixdesign.request import MixLimits, Span
from pozzolan.mixdesign.space import Space
from pozzolan.wording import quoted

# How far a ratio that is fixed may stray, since the masses are rounded.
WATER_BINDER_SLACK = 0.004
REPLACEMENT_SLACK = 0.4


@dataclass(frozen=True)
class Rule:
    name: str
    measure: Callable[[np.ndarray], np.ndarray]
    span: Span

    @classmethod
    def on_input(cls, name: str, position: int, span: Span) -> Self:
        """An input that is worked out from rounded masses may stray by 1% from a fixed value."""
        return cls(name, lambda X: X[:, position], _loosened(span, 0.01 * abs(span.low)))


def within(values: np.ndarray, span: Span) -> np.ndarray:
    return (span.low <= values) & (values <= span.high)


def rules(asked: MixLimits, space: Space, limits: dict[int, Span]) -> Iterator[Rule]:
    yield from proportion_rules(asked, space.ingredients)
    for i in {formula.column for formula in space.formulas} & set(limits):
        yield Rule.on_input(space.kin.schema.names[i], i, limits[i])


def proportion_rules(asked: MixLimits, parts: Ingredients) -> Iterator[Rule]:
    """The limits on w/b and replacement, and those of the exposure classes."""
    if asked.water_binder is not None:
        span = Span.of("w/b", asked.water_binder)
        yield Rule("w/b", parts.water_binder, _loosened(span, WATER_BINDER_SLACK))
    if asked.replacement is not None:
        span = Span.of("replacement", asked.replacement)
        yield Rule("replacement (%)", parts.replacement, _loosened(span, REPLACEMENT_SLACK))
    for name in asked.exposure:
        yield from _exposure_rules(name.upper(), parts)


def exposure_notes(asked: MixLimits, parts: Ingredients) -> Iterator[str]:
    """What the classes ask for that no model can check, and how additions were counted."""
    yield from filter(None, (codes.unchecked_demand(name) for name in dict.fromkeys(asked.exposure)))
    counted = [each for each in parts.each if each.material.k_value and each.role != Role.CEMENT]
    if asked.exposure and counted:
        k_values = "; ".join(f"{each.column.name} {each.material.k_value:g}" for each in counted)
        yield f"Additions count as cement up to the caps of EN 206, with k-values of: {k_values}."
        if others := [each.column.name for each in counted if each.role not in codes.COUNTED_UP_TO]:
            yield f"EN 206 has no cap for {quoted(others)}, so that of fly ash is applied."


def _exposure_rules(name: str, parts: Ingredients) -> Iterator[Rule]:
    exposure = codes.exposure_limits(name)
    if not (exposure.cement and exposure.water_cement):
        return
    least = exposure.cement
    k_values = parts.constant("k_value") * parts.additions
    fume = parts.having(Role.SILICA_FUME) & (k_values > 0)
    k_values[fume] = np.minimum(k_values[fume], codes.greatest_silica_fume_k(name))
    roles = [each.role for each in parts.each]

    def cement(X: np.ndarray) -> np.ndarray:
        return codes.equivalent_cement(parts.total(X, Role.CEMENT), parts.masses(X), k_values, roles)

    def water_cement(X: np.ndarray) -> np.ndarray:
        return parts.total(X, Role.WATER) / np.maximum(cement(X), 1)

    def cement_beside_fume(X: np.ndarray) -> np.ndarray:
        return np.where(parts.masses(X) @ fume > 0, parts.total(X, Role.CEMENT), least)

    yield Rule(f"{name}'s cement + k × additions (kg/m3)", cement, Span(low=least))
    yield Rule(f"{name}'s w/c", water_cement, Span(high=exposure.water_cement))
    if fume.any():
        span = Span(low=least - codes.CEMENT_THAT_SILICA_FUME_SAVES)
        yield Rule(f"{name}'s cement beside silica fume (kg/m3)", cement_beside_fume, span)


def _loosened(span: Span, slack: float) -> Span:
    return Span(span.low - slack, span.high + slack) if span.low == span.high else span
