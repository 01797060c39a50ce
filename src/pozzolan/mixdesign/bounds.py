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
from pozzolan.mixdesign.request import Limit, Request, Span, position_of
from pozzolan.mixdesign.space import Space

USUAL_MISS = 0.05  # of a cubic metre, by tested mixes under default densities
GREATEST_MISS = 0.3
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
    low[held] = high[held] = _usual(data, held, {i: Span(low[i], high[i]) for i in limits})
    if told := [i for i in held if not np.isnan(low[i])]:
        values = decode(schema, low[None]).iloc[0]
        listed = "; ".join(f"{schema.names[i]} = {values.iloc[i]}" for i in told)
        notes.append(f"Held as is usual in the tested mixes, unless you --fix them: {listed}.")
    notes += [f"{schema.names[each.column]} is worked out as {each.words(schema)}." for each in formulas]
    still = [i for i in (*derived, schema.age) if i is not None]
    high[still] = low[still]

    def inward(ends: np.ndarray, way: int) -> np.ndarray:
        return (way * np.ceil((way * ends / steps).round(6)) * steps).round(9)

    is_wide = inward(low, 1) < inward(high, -1)
    low, high = np.where(is_wide, inward(low, 1), low), np.where(is_wide, inward(high, -1), low)
    least = np.where(is_wide & (least <= high), inward(least, 1), -np.inf)
    air = air_column(schema)
    solids, note = _solids(data, parts, request.air if air is None else low[air])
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
    yield from (f"{each.column.name} is taken as {each.reading}." for each in known if each.reading)


def _leave_out(column: Column, low: float, limit: Span | None) -> str:
    lack = f"{column.name} has no carbon factor or specific gravity"
    remedy = f'put `"{column.name}": {{co2: ..., specific_gravity: ...}}` in a file for --materials'
    if low > 0 or (limit and limit.high > 0):
        raise PozzolanError(f"{lack}, and the mix needs it: {remedy}.")
    return f"{lack}, so it is left out. To use it, {remedy}."


def _usual(data: Dataset, held: list[int], limits: dict[int, Span]) -> np.ndarray:
    """The commonest combination, since inputs such as a fibre's type and length only make sense together."""
    if not held:
        return np.empty(0)
    rows = pd.DataFrame(data.X)
    met = sum((rows[i].between(*span) * 1 for i, span in limits.items()), pd.Series(0, rows.index))
    alike = rows[met == met.max()][held]
    usual = alike.iloc[alike.groupby(held, dropna=False)[held[0]].transform("size").argmax()]
    is_label = [bool(data.schema.inputs[i].categories) for i in held]
    # A blank would make `predict` warn, and the model reads a blank number as the mean.
    typical = rows[held].mode().iloc[0].where(is_label, rows[held].mean().map(lambda x: float(f"{x:.4g}")))
    return np.array([np.clip(value, *limits.get(i, Span())) for i, value in usual.fillna(typical).items()])


def _solids(data: Dataset, parts: Ingredients, air: float) -> tuple[float, str]:
    """The volume to fill. Where no tested mix comes near a cubic metre, the densities must be wrong."""
    X = data.X[np.unique(data.mixes, return_index=True)[1]]
    unknown = [each.position for each in parts.each if not each.is_known]
    volumes = parts.volume(X[~(X[:, unknown] > 0).any(axis=1)]) + air / 100
    if not len(volumes):
        names = listing([data.schema.names[i] for i in unknown])
        raise PozzolanError(f"Every tested mix has one of {names}. Give their constants with --materials.")
    typical = float(np.median(volumes))
    found = f"With these densities and {air:g}% air, the median tested mix fills {typical:.3f} m3"
    if abs(typical - 1) <= USUAL_MISS or np.mean(abs(volumes - 1) <= USUAL_MISS / 2) >= 0.25:
        return 1 - air / 100, f"{found}, and each proposal 1 m3."
    if abs(typical - 1) > GREATEST_MISS:
        raise PozzolanError(f"{found}, so the model's inputs are not a whole mix in masses per volume.")
    return typical - air / 100, (
        f"{found}. So a density is wrong or an ingredient is not listed, and the proposals fill as much as "
        "that mix does. Give the true specific gravities with --materials, or the air with --air."
    )
