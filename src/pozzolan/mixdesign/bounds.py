"""Working out the space of mixes from the tested ones and the user's limits, and saying what was assumed."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from pozzolan.data.cells import as_positions
from pozzolan.data.dataset import Dataset, decode
from pozzolan.data.derived import Formula, find_formulas
from pozzolan.data.headers import listing
from pozzolan.data.schema import BINDERS, Column, Role, Schema
from pozzolan.errors import PozzolanError
from pozzolan.mixdesign.ingredients import Ingredients
from pozzolan.mixdesign.materials import kind_of
from pozzolan.mixdesign.precedent import kindred, usual_row, volume_to_fill
from pozzolan.mixdesign.request import Limit, Request, Span, position_of
from pozzolan.mixdesign.space import Space

_AIR = re.compile(r"(?<![a-z])air(?![a-z])|luftgehalt|含气|空気|공기", re.IGNORECASE)


def read_limits(data: Dataset, request: Request) -> dict[int, Span]:
    """The user's limits by position, each checked against the tested range."""
    limits = {}
    for name, limit in request.limits.items():
        i = position_of(name, data.schema.inputs)
        column, known = data.schema.inputs[i], data.X[~np.isnan(data.X[:, i]), i]
        if i == data.schema.age:
            raise PozzolanError("The age is set with --age.")
        limits[i] = _category(column, limit) if column.categories else Span.of(column.name, limit)
        tested = Span(known.min(), known.max())
        if limits[i].low > tested.high or limits[i].high < tested.low:
            raise PozzolanError(f"{column.name} cannot be {limits[i]}: the tested mixes have {tested}.")
    return limits


def air_column(schema: Schema) -> int | None:
    columns = enumerate(schema.inputs)
    shares = (i for i, each in columns if each.unit == "%" and each.role != Role.ADMIXTURE)
    return next((i for i in shares if _AIR.search(schema.inputs[i].name)), None)


def build_space(
    data: Dataset, parts: Ingredients, limits: dict[int, Span], request: Request
) -> tuple[Space, list[str]]:
    schema, rows = data.schema, pd.DataFrame(data.X)
    formulas = tuple(_formulas(data, parts))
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
    notes += [f"{schema.names[each.column]} is worked out as {each.words(schema)}." for each in formulas]
    still = [i for i in (*derived, schema.age) if i is not None]
    high[still] = low[still]

    # Nothing lies between leaving an ingredient out and its least dose, unless the limits leave no choice.
    low = np.where((low > 0) & (least <= high), np.maximum(low, least), low)
    high = np.where((low == 0) & (least > high), 0, high)

    def inward(ends: np.ndarray, way: int) -> np.ndarray:
        return (way * np.ceil((way * ends / steps).round(6)) * steps).round(9)

    is_wide = inward(low, 1) < inward(high, -1)
    low, high = np.where(is_wide, inward(low, 1), low), np.where(is_wide, inward(high, -1), low)
    least = np.where(is_wide & (least <= high), inward(least, 1), -np.inf)
    air = air_column(schema)
    solids, note = volume_to_fill(kin, parts, request.air if air is None or np.isnan(low[air]) else low[air])
    water_binder, replacement = (
        Span() if limit is None else Span.of(name, limit)
        for name, limit in (("w/b", request.water_binder), ("replacement", request.replacement))
    )
    space = Space(parts, low, high, least, steps, formulas, solids, water_binder, replacement)
    return space, [*notes, note]


def _category(column: Column, limit: Limit) -> Span:
    label = f"{limit:g}" if isinstance(limit, float) else str(limit)
    code = as_positions(np.array([label]), column.categories or ())[0]
    if np.isnan(code):
        raise PozzolanError(
            f"{column.name} cannot be {label!r}. It is one of {listing(column.categories or (), 30)}."
        )
    return Span(code, code)


def _formulas(data: Dataset, parts: Ingredients) -> Iterator[Formula]:
    """A w/c or w/b column has to follow the masses even where a table has too many slips to prove it."""
    schema = data.schema
    found = [each for each in find_formulas(schema, data.X) if each.column not in parts.positions]
    water, binder = (tuple(schema.positions(*roles)) for roles in ([Role.WATER], BINDERS))
    for i in set(schema.positions(Role.WATER_BINDER)) - {*parts.positions, *(each.column for each in found)}:
        scale = 100 if schema.inputs[i].unit == "%" else 1
        bottoms = (binder, tuple(schema.positions(Role.CEMENT)) or binder)
        misfits = {}
        for guess in (Formula(i, (water, (), bottom), scale, 3) for bottom in bottoms):
            guess.apply(X := data.X.copy())
            misfits[guess] = np.nanmean(abs(X[:, i] - data.X[:, i]))
        yield min(misfits, key=misfits.__getitem__)
    yield from found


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


def _leave_out(column: Column, low: float, limit: Span | None) -> str:
    lack = f"{column.name} has no carbon factor or specific gravity"
    remedy = f'put `"{column.name}": {{co2: ..., specific_gravity: ...}}` in a file for --materials'
    if low > 0 or (limit and limit.high > 0):
        raise PozzolanError(f"{lack}, and the mix needs it: {remedy}.")
    return f"{lack}, so it is left out. To use it, {remedy}."
