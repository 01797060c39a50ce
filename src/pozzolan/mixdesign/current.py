"""The mix that is in use today, which proposals are compared with."""

from collections.abc import Mapping

import numpy as np

from pozzolan.data.columns.lookup import in_unit_of, position_of
from pozzolan.data.matching.conform import conform
from pozzolan.data.materials.ingredients import Ingredients
from pozzolan.data.reading import Table
from pozzolan.data.schema import Role, Schema
from pozzolan.errors import PozzolanError
from pozzolan.mixdesign.space import Space
from pozzolan.wording import quoted

# Of a cubic metre. Densities explain less than this, and a forgotten aggregate or the water explains more.
GREATEST_MISS = 0.1


def current_mix(given: Mapping[str, float] | Table, space: Space) -> tuple[np.ndarray, list[str]]:
    """One row of inputs, with 0 for each ingredient that is not given, and notes on how it was read."""
    parts, schema = space.ingredients, space.kin.schema
    X, notes = np.zeros((1, len(schema.inputs))), list[str]()
    if isinstance(given, Table):
        X[:, parts.positions], notes = _from_table(given, schema, parts)
    else:
        positions = [position_of(name, schema.inputs) for name in given]
        for i, (name, amount) in zip(positions, given.items(), strict=True):
            if i not in parts.positions or positions.count(i) > 1:
                raise PozzolanError(f"--current takes each ingredient once, and so not {name!r}.")
            X[0, i] = in_unit_of(schema.inputs[i], name, amount)
    used = [each for each in parts.each if X[0, each.position] > 0]
    if unknown := [each.column.name for each in used if not each.is_known]:
        raise PozzolanError(f"The current mix needs the constants of {quoted(unknown)}. See --materials.")
    unpriced = [each.column.name for each in used if each.material.price is None and each.role != Role.WATER]
    if parts.is_priced and unpriced:
        raise PozzolanError(f"The current mix needs a price for {quoted(unpriced)}. Add --price COL=PER_KG.")
    volume = parts.volume(X)[0]
    if min(abs(volume - space.solids), abs(volume + space.air / 100 - 1)) > GREATEST_MISS:
        raise PozzolanError(
            f"The current mix fills {volume:.2f} m3 without its air, and the proposals {space.solids:.2f}. "
            "Give every ingredient, in the model's units."
        )
    return X, notes


def savings(parts: Ingredients, X: np.ndarray, current: np.ndarray) -> dict[str, np.ndarray]:
    """What each mix saves per cubic metre, and in %. A mix that costs more saves less than nothing."""
    measures = {"co2": parts.co2} | ({"cost": parts.cost} if parts.is_priced else {})
    columns = {}
    for name, measure in measures.items():
        saved, today = measure(current) - measure(X), measure(current)[0]
        columns[f"{name}_saving"] = saved.round(2)
        columns[f"{name}_saving_pct"] = (100 * saved / (today or np.nan)).round(1)
    return columns


def _from_table(table: Table, schema: Schema, parts: Ingredients) -> tuple[np.ndarray, list[str]]:
    if len(table.values) != 1:
        raise PozzolanError(f"{table.name} should hold one mix, the current one, not {len(table.values)}.")
    amounts = tuple(each.column.replace(optional=True, blank_is_zero=True) for each in parts.each)
    X, warnings = conform(table, schema.replace(inputs=amounts))
    return X, [*table.notes, *(f"In the current mix: {text.strip()}" for text in warnings if text)]
