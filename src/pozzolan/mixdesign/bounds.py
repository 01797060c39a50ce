"""Working out the space of mixes from the tested ones and the user's limits, and saying what was assumed."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd

from pozzolan.data.dataset import decode
from pozzolan.data.ingredients import Ingredients
from pozzolan.data.materials import kind_of
from pozzolan.data.schema import Column
from pozzolan.errors import PozzolanError
from pozzolan.learn.model import Model
from pozzolan.mixdesign.followers import follow_the_masses
from pozzolan.mixdesign.limits import air_column
from pozzolan.mixdesign.precedent import kindred, usual_row, volume_to_fill
from pozzolan.mixdesign.request import Request, Span
from pozzolan.mixdesign.space import Space
from pozzolan.wording import quoted


def build_space(
    model: Model, parts: Ingredients, limits: dict[int, Span], request: Request
) -> tuple[Space, list[str]]:
    data, schema, rows = model.data, model.schema, pd.DataFrame(model.data.X)
    formulas = tuple(follow_the_masses(model, parts))
    derived = [formula.column for formula in formulas]
    low, high = rows.min().to_numpy(copy=True), rows.max().to_numpy(copy=True)
    # About three significant figures: whole kilograms of cement, and tenths or hundredths of an admixture.
    steps = np.minimum(10 ** (np.floor(np.log10(np.nan_to_num(np.maximum(high, -low)) + 1e-9)) - 2), 1)
    least = np.where(np.isin(rows.columns, parts.positions), rows[rows > 0].min().fillna(0), -np.inf)
    for i, span in limits.items():
        low[i], high[i] = max(low[i], span.low), min(high[i], span.high)
    notes = list(_readings(parts))
    for each in parts.each:
        if not each.is_known:
            notes.append(_leave_out(each.column, low[each.position], limits.get(each.position)))
            high[each.position] = 0
    held = [i for i in rows if i not in (*parts.positions, *derived, schema.age)]
    held = [i for i in held if i not in limits or i == air_column(schema)]
    usual = usual_row(data, parts, held, limits, request.air)
    low[held] = high[held] = np.clip(usual[held], low[held], high[held])
    if held:
        values = decode(schema, low[None]).iloc[0]
        listed = "; ".join(
            f"{schema.names[i]} = {'blank' if np.isnan(low[i]) else values.iloc[i]}" for i in held
        )
        notes.append(f"Held as is usual in the tested mixes, unless you --fix them: {listed}.")
    kin = kindred(data, np.where(low == high, low, np.nan))
    for i in parts.positions:
        if i not in limits and high[i] > 0 and not (kin.X[:, i] > 0).any():
            high[i] = low[i] = 0
            notes.append(f"{schema.names[i]} is left out, as it is from every tested mix of this kind.")
    for i, j in _companions(data.X, parts, low == high):
        if j not in limits and i not in derived and not schema.inputs[i].categories and high[j] > 0:
            low[j], high[j] = (max(low[j], least[j]), high[j]) if low[i] > 0 else (0, 0)
            state = "is in every mix" if low[i] > 0 else "is left out"
            notes.append(f"{schema.names[j]} {state}, to agree with {schema.names[i]}.")
    notes += [f"{schema.names[each.column]} is worked out from {each.words(schema)}." for each in formulas]
    still = [i for i in (*derived, schema.age) if i is not None]
    high[still] = low[still]

    low, high, least = _weighable(low, high, least, steps)
    air = air_column(schema)
    solids, note = volume_to_fill(kin, parts, request.air if air is None or np.isnan(low[air]) else low[air])
    water_binder, replacement = (
        Span() if limit is None else Span.of(name, limit)
        for name, limit in (("w/b", request.water_binder), ("replacement", request.replacement))
    )
    space = Space(parts, low, high, least, steps, formulas, solids, water_binder, replacement)
    return space, [*notes, note]


def _companions(X: np.ndarray, parts: Ingredients, is_held: np.ndarray) -> Iterator[tuple[int, int]]:
    """Held inputs that are zero or blank just where an ingredient is absent, as a fibre's length is."""
    absent = np.nan_to_num(X) == 0
    for i, j in product(np.flatnonzero(is_held), parts.positions):
        if i not in parts.positions and absent[:, j].any() and (absent[:, i] == absent[:, j]).all():
            yield i, j


def _weighable(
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


def _readings(parts: Ingredients) -> Iterator[str]:
    known = [each for each in parts.each if each.is_known]
    constants = (
        f"{each.column.name} as {(kind_of(each.column) or 'given').replace('_', ' ')} "
        f"({each.material.co2:g}, {each.material.specific_gravity:g})"
        for each in known
    )
    yield f"Materials (kg CO2e per kg, specific gravity): {'; '.join(constants)}."
    yield "The default cement is plain Portland. For a blended one, set its carbon in --materials."
    yield from (f"{each.column.name} is taken as {each.reading}." for each in known if each.reading)
    if plain := [each.column.name for each in known if not each.role]:
        yield f"Not counted as binder or water, for want of a --role in training: {quoted(plain)}."


def _leave_out(column: Column, low: float, limit: Span | None) -> str:
    lack = f"{column.name} has no carbon factor or specific gravity"
    remedy = f'put `"{column.name}": {{co2: ..., specific_gravity: ...}}` in a file for --materials'
    if column.role is None:
        remedy += ", or train again with its --role"
    if low > 0 or (limit and limit.high > 0):
        raise PozzolanError(f"{lack}, and the mix needs it: {remedy}.")
    return f"{lack}, so it is left out. To use it, {remedy}."
