"""What concretes are usually like: where a first round starts, and what new mixes keep to.

The figures are round values of common practice, set by judgement. A laboratory's own mixes overrule them.
"""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.stats import qmc

from pozzolan.campaign.aims import Aims
from pozzolan.data.columns.headers import squeeze
from pozzolan.data.columns.units import split_unit
from pozzolan.data.materials.ingredients import Ingredients
from pozzolan.data.schema import AGGREGATES, BINDERS, Role
from pozzolan.errors import PozzolanError
from pozzolan.mixdesign.request import USUAL_AIR, Span
from pozzolan.mixdesign.rules import Rule

# The greatest share of the binder that each addition has. A first round goes to two thirds of it.
MOST_SHARES = {Role.SLAG: 0.7, Role.FLY_ASH: 0.45, Role.SILICA_FUME: 0.12, Role.OTHER_BINDER: 0.25}
MOST_PLASTICIZER = 0.02  # of the binder
WATER_SAVED = 0.2  # by a plasticizer at 1% of the binder
PLAIN_WATER = 195  # kg/m3 that make a concrete with no plasticizer workable
FIRST_MIXES = 1024


def first_mixes(aims: Aims, rng: np.random.Generator) -> np.ndarray:
    """Workable Portland concretes of the sheet's materials, evenly spread within the limits."""
    parts, goal, schema = aims.parts, aims.goal, aims.book.schema
    cement, stone = parts.having(Role.CEMENT), parts.having(*AGGREGATES)
    if not cement.any() or not stone.any() or parts.activators.any():
        raise PozzolanError(
            "From headers alone, only concretes and mortars of Portland cement can be made up. "
            "Put one mix in the sheet to start from, even with no result, or give --candidates."
        )
    even = qmc.Sobol(5 + len(parts.each), seed=rng).random(FIRST_MIXES).T

    def between(usual: Span, limit: Span, shares: np.ndarray) -> np.ndarray:
        low, high = limit if np.isfinite(limit).all() else np.clip(usual, *limit)
        return low + (high - low) * shares

    known = np.array(
        [each.is_known and aims.limits.get(each.position, Span()).high > 0 for each in parts.each]
    )
    weights = (0.5 + even[5:].T) * known

    def shared(which: np.ndarray, total: np.ndarray) -> np.ndarray:
        own = weights * which
        return own / np.maximum(own.sum(axis=1), 1e-9)[:, None] * total[:, None]

    has_stone = (parts.having(Role.COARSE_AGGREGATE, Role.AGGREGATE) & known).any()
    ratio = between(Span(0.38, 0.6), Span.of("w/b", goal.water_binder or ":"), even[0])
    dose = (0.003 + 0.007 * even[1]) * (parts.plasticizers & known).any()
    water = PLAIN_WATER * (1 if has_stone else 1.3) * (1 + 0.08 * even[2]) / (1 + 100 * dose * WATER_SAVED)
    binder = water / ratio
    most = np.array([MOST_SHARES.get(each.role, 0) for each in parts.each]) * known  # type: ignore[arg-type]
    shares = most * np.where(even[5:].T < 0.3, 0, even[5:].T * 2 / 3)
    replaced = np.minimum(shares.sum(axis=1), 0.55)
    if goal.replacement is not None and most.any():
        replaced = between(Span(0, 55), Span.of("replacement", goal.replacement), even[3]) / 100
        shares += 1e-6 * most
    masses = shares * (binder * replaced / np.maximum(shares.sum(axis=1), 1e-9))[:, None]
    masses += shared(cement, binder * (1 - replaced)) + shared(parts.plasticizers, binder * dose)
    masses[:, parts.having(Role.WATER).argmax()] = water
    room, sand = 1 - USUAL_AIR / 100 - masses @ parts.bulks, parts.having(Role.FINE_AGGREGATE)
    sand_share = (0.4 + 0.06 * even[4] if has_stone else 1) * (sand & known).any()
    volumes = shared(sand, room * sand_share) + shared(stone & ~sand, room * (1 - sand_share))
    masses += volumes / parts.likely_bulks
    X = np.full((FIRST_MIXES, len(schema.inputs)), np.nan)
    X[:, parts.positions] = in_units(parts, masses)
    for i in set(schema.positions(Role.WATER_BINDER)) - set(parts.positions):
        is_over_cement = squeeze(split_unit(schema.names[i])[0]) in ("wc", "wcratio")
        scale = 100 if schema.inputs[i].unit == "%" else 1
        X[:, i] = scale * ratio / (1 - replaced * is_over_cement)
    for i, span in aims.limits.items():
        if np.isfinite(span).all():
            X[:, i] = rng.uniform(*span, len(X))
    return X


def in_units(parts: Ingredients, masses: np.ndarray) -> np.ndarray:
    """From kg/m3 to each ingredient's own unit."""
    binder = masses @ parts.having(*BINDERS)
    per_binder = np.where([each.per_binder for each in parts.each], binder[:, None], 1)
    return masses / per_binder / [each.kilograms for each in parts.each]


def usual_rules(parts: Ingredients, cast: np.ndarray, keep_wet: bool) -> Iterator[Rule]:
    """Proportions stay within what is usual, or what the `cast` mixes had.

    With `keep_wet`, no mix is drier than the driest of those, counting the water that plasticizer saves.
    """

    def share(top: np.ndarray, bottom: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
        return lambda X: parts.masses(X) @ top / np.maximum(parts.masses(X) @ bottom, 1)

    binder = parts.having(*BINDERS)
    dose = share(parts.plasticizers, binder)

    def wetness(X: np.ndarray) -> np.ndarray:
        return parts.total(X, Role.WATER) * (1 + 100 * WATER_SAVED * np.minimum(dose(X), MOST_PLASTICIZER))

    usual = [
        Rule("w/b", parts.water_binder, Span(0.28, 0.7)),
        Rule("binder", lambda X: parts.total(X, *BINDERS), Span(240, 550)),
        Rule("water", lambda X: parts.total(X, Role.WATER), Span(130, np.inf)),
        Rule("replacement", parts.replacement, Span(0, 70)),
        Rule("plasticizer", dose, Span(0, MOST_PLASTICIZER)),
        Rule("sand", share(parts.having(Role.FINE_AGGREGATE), parts.having(*AGGREGATES)), Span(0.35, 0.52)),
        Rule("wetness", wetness, Span(np.inf if keep_wet else 0, 1.2 * PLAIN_WATER)),
        *(Rule(role, share(parts.having(role), binder), Span(0, most)) for role, most in MOST_SHARES.items()),
    ]
    for rule in usual:
        own = rule.measure(cast)
        # Masses are rounded, so a proportion that the cast mixes held fixed needs a little room.
        yield Rule(
            rule.name,
            rule.measure,
            Span(min(rule.span.low, 0.995 * own.min()), max(rule.span.high, 1.005 * own.max())),
        )
