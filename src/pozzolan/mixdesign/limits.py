"""The limits on a model's inputs: the user's own, and those that the codes imply."""

import re

import numpy as np

from pozzolan.data.columns.lookup import in_unit_of, position_of
from pozzolan.data.columns.meaning import read_header
from pozzolan.data.columns.values import as_positions
from pozzolan.data.dataset import Dataset
from pozzolan.data.schema import Column, Role, Schema
from pozzolan.errors import PozzolanError
from pozzolan.mixdesign import codes
from pozzolan.mixdesign.request import Limit, MixLimits, Span
from pozzolan.wording import either

_AIR = re.compile(r"(?<![a-z])air(?![a-z])|luftgehalt|含气|空気|공기", re.IGNORECASE)


def read_limits(data: Dataset, request: MixLimits) -> dict[int, Span]:
    """The user's limits by position, each checked against the tested range."""
    limits: dict[int, Span] = {}
    air = air_column(data.schema)
    of_air = [] if air is None or request.air is None else [(data.schema.names[air], request.air)]
    for name, limit in (*request.limits, *of_air):
        i = position_of(name, data.schema.inputs)
        column, known = data.schema.inputs[i], data.X[~np.isnan(data.X[:, i]), i]
        if i == data.schema.age:
            raise PozzolanError("The age is set with --age.")
        if column.categories:
            span = _category(column, limit)
            if limits.get(i, span) != span:
                raise PozzolanError(f"{column.name} is fixed twice, and differently.")
        else:
            span = Span(*(round(in_unit_of(column, name, end), 9) for end in Span.of(column.name, limit)))
        limits[i] = span.within(limits.get(i, Span()), column.name)
        tested = Span(known.min(), known.max())
        if limits[i].low > tested.high or limits[i].high < tested.low:
            raise PozzolanError(f"{column.name} cannot be {limits[i]}: the tested mixes have {tested}.")
    return limits


def air_column(schema: Schema) -> int | None:
    columns = enumerate(schema.inputs)
    shares = (i for i, each in columns if each.unit == "%" and each.role != Role.ADMIXTURE)
    return next((i for i in shares if _AIR.search(schema.inputs[i].name)), None)


def _category(column: Column, limit: Limit) -> Span:
    label = f"{limit:g}" if isinstance(limit, float) else str(limit)
    code = as_positions(np.array([label]), column.categories or ())[0]
    if np.isnan(code):
        raise PozzolanError(f"{column.name} cannot be {label!r}. It is {either(column.categories or ())}.")
    return Span(code, code)


def code_limits(data: Dataset, request: MixLimits, limits: dict[int, Span]) -> dict[int, Span]:
    """The user's limits, with the specimen and the air that the request implies."""
    limits = dict(limits)
    for i, shapes in specimen_columns(data.schema).items():
        if request.specimen in shapes and i not in limits:
            limits[i] = Span(shapes.index(request.specimen), shapes.index(request.specimen))
    for name in request.exposure:
        if air := codes.exposure_limits(name).air:
            column = air_column(data.schema)
            if column is None:
                raise PozzolanError(
                    f"{name} needs {air:g}% air, which lowers strength, and this model has no air content "
                    "in % among its inputs. If the table has one, train again with --input COL."
                )
            given = limits.get(column, Span())
            if (most := min(given.high, np.nanmax(data.X[:, column]))) < air:
                raise PozzolanError(
                    f"{name} needs {air:g}% air, and at most {most:g}% is tested and allowed."
                )
            limits[column] = Span(max(air, given.low), given.high)
    return limits


def specimen_columns(schema: Schema) -> dict[int, list[str | None]]:
    return {
        i: [read_header(label).shape for label in column.categories]
        for i, column in enumerate(schema.inputs)
        if column.role == Role.SPECIMEN and column.categories
    }
