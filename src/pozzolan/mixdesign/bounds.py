"""Working out the space of mixes from the tested ones of one kind, and saying what was assumed."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from pozzolan.data.dataset import Dataset
from pozzolan.data.materials.ingredients import Ingredients
from pozzolan.data.schema import AGGREGATES
from pozzolan.errors import PozzolanError
from pozzolan.mixdesign.kind import Kind
from pozzolan.mixdesign.limits import air_column
from pozzolan.mixdesign.request import USUAL_AIR, MixLimits, Span
from pozzolan.mixdesign.space import Space
from pozzolan.mixdesign.volume import volume_to_fill
from pozzolan.wording import quoted

AGGREGATE_ROOM = 0.1  # beyond what mixes of the kind had, as a share, so that a mix can fill its volume


def build_space(kind: Kind, asked: MixLimits, days: float | None) -> tuple[Space, list[str]]:
    data, schema, parts, kin = kind.data, kind.data.schema, kind.parts, kind.tested(days)
    rows, derived = pd.DataFrame(data.X), [formula.column for formula in kind.formulas]
    steps = weighing_steps(rows.abs().max().to_numpy())
    doses = pd.DataFrame(kin.X).where(kin.X > 0).min().fillna(0)
    least = np.where(np.isin(rows.columns, parts.positions), doses, -np.inf)
    low, high = _as_in_kin(kind, kin)
    notes = list(kind.notes)
    if kind.held:
        notes.append(f"Held as is usual in the tested mixes, unless you --fix them: {'; '.join(kind.held)}.")
    if blank := [schema.names[i] for i in kind.settled if np.isnan(low[i])]:
        notes.append(f"Left blank, as in the tested mixes of this kind: {quoted(blank)}.")
    if absent := [schema.names[i] for i in parts.positions if high[i] == 0 < kind.high[i]]:
        notes.append(f"Left out, as from every tested mix of this kind: {quoted(absent)}.")
    for i, j in _companions(data.X, parts, low == high):
        if j not in kind.wanted and i not in derived and not schema.inputs[i].categories and high[j] > 0:
            low[j], high[j] = (max(low[j], least[j]), high[j]) if low[i] > 0 else (0, 0)
            state = "is in every mix" if low[i] > 0 else "is left out"
            notes.append(f"{schema.names[j]} {state}, to agree with {schema.names[i]}.")
    notes += [f"{schema.names[f.column]} is worked out from {f.words(schema)}." for f in kind.formulas]
    still = [i for i in (*derived, schema.age) if i is not None]
    high[still] = low[still]
    low, high, least = weighable(low, high, least, steps)

    column = air_column(schema)
    tested_air = USUAL_AIR if column is None or np.isnan(low[column]) else low[column]
    air = tested_air if asked.air is None else asked.air
    solids, note = volume_to_fill(kin.X, parts, tested_air, *_as_in_kin(kind, kin, limited=False))
    water_binder, replacement = (
        Span() if limit is None else Span.of(name, limit)
        for name, limit in (("w/b", asked.water_binder), ("replacement", asked.replacement))
    )
    solids -= (air - tested_air) / 100
    space = Space(parts, low, high, least, steps, kind.formulas, solids, air, water_binder, replacement, kin)
    stones = [each.position for each in parts.each if each.role in AGGREGATES]
    if stones and not np.ptp(kin.X[:, stones], axis=0).any() and not space.free[stones].any():
        # A series that swaps binders by mass and never changes its aggregates has no one volume.
        space = replace(space, leeway=np.ptp(parts.volume(kin.X)))
        note += f" The tested mixes keep their aggregates fixed, so it may vary by {space.leeway:.3f} m3."
    return space, [*notes, note]


def _as_in_kin(kind: Kind, kin: Dataset, limited: bool = True) -> tuple[np.ndarray, np.ndarray]:
    """The kind's bounds, with each ingredient kept to the amounts that its tested mixes had."""
    low, high = kind.low.copy(), kind.high.copy()
    for each in kind.parts.each:
        i, room = each.position, AGGREGATE_ROOM * (each.role in AGGREGATES)
        if not limited:
            low[i], high[i] = np.nanmin(kind.data.X[:, i]), np.nanmax(kind.data.X[:, i])
        amounts = np.nan_to_num(kin.X[:, i])
        tested = Span(amounts.min(), amounts.max())
        low[i], high[i] = max(low[i], (1 - room) * tested.low), min(high[i], (1 + room) * tested.high)
        if low[i] > high[i] and i in kind.wanted:
            held = f" ({'; '.join(kind.held)})" if kind.held else ""
            raise PozzolanError(
                f"{each.column.name} cannot be {kind.wanted[i]}: at this age, the tested mixes of this "
                f"kind{held} have {tested}."
            )
        low[i] = min(low[i], high[i])
    return low, high


def _companions(X: np.ndarray, parts: Ingredients, is_held: np.ndarray) -> Iterator[tuple[int, int]]:
    """Held inputs that are zero or blank just where an ingredient is absent, as a fibre's length is."""
    absent = np.nan_to_num(X) == 0
    for i, j in product(np.flatnonzero(is_held), parts.positions):
        if i not in parts.positions and absent[:, j].any() and (absent[:, i] == absent[:, j]).all():
            yield i, j


def weighing_steps(most: np.ndarray) -> np.ndarray:
    """About three significant figures: whole kilograms of cement, and hundredths of an admixture."""
    return np.minimum(10 ** (np.floor(np.log10(np.nan_to_num(abs(most)) + 1e-9)) - 2), 1)


def weighable(
    low: np.ndarray, high: np.ndarray, least: np.ndarray, steps: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The bounds and least doses, moved inward to whole steps."""
    # Nothing lies between leaving an ingredient out and its least dose, unless the limits leave no choice.
    low = np.where((low > 0) & (least <= high), np.maximum(low, least), low)
    high = np.where((low == 0) & (least > high), 0, high)

    def inward(ends: np.ndarray, way: int) -> np.ndarray:
        return (way * np.ceil((way * ends / steps).round(6)) * steps).round(9)

    is_wide = inward(low, 1) < inward(high, -1)
    low, high = np.where(is_wide, inward(low, 1), low), np.where(is_wide, inward(high, -1), low)
    return low, high, np.where(is_wide & (least <= high), inward(least, 1), -np.inf)
