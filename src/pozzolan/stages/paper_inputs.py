"""Checking that a paper's protocol can run on a table, and that a user's copy is the paper's own."""

from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from pozzolan.assess.metrics import FOR_CLASSES, FOR_NUMBERS
from pozzolan.data.catalogue import locate_file
from pozzolan.data.conform import conform, measured
from pozzolan.data.dataset import Dataset
from pozzolan.data.headers import closest, listing, suggest
from pozzolan.data.mixes import find_mixes
from pozzolan.data.reading import read_table
from pozzolan.data.schema import Column, Header
from pozzolan.data.synthesis import require_sdv
from pozzolan.data.units import convert, convertible
from pozzolan.errors import PozzolanError
from pozzolan.learn.families import choose_families
from pozzolan.paper import Outside, Paper, PaperColumn, PaperModel
from pozzolan.search.picking import fit_plainly
from pozzolan.search.protocol import RATIOS


def check_protocol(paper: Paper, data: Dataset) -> None:
    classifies = bool(data.schema.target.classes)
    known = [metric.__name__ for metric in (FOR_CLASSES if classifies else FOR_NUMBERS)]
    # A paper's classifiers give labels, not probabilities.
    known = [name for name in known if name not in ("log_loss", "roc_auc")] + ([] if classifies else RATIOS)
    picks = [model.pick.metric for model in paper.models.values() if model.pick]
    for metric in (*(figure.metric for figure in paper.figures), *picks):
        if metric not in known:
            raise PozzolanError(
                f"'{metric}' is no metric for '{data.schema.target.name}'. Choose from: {', '.join(known)}."
            )
    if (aside := paper.test_size * (len(data) if paper.test_size < 1 else 1)) > len(data) / 2:
        raise PozzolanError(f"`test_size` keeps {aside:.0f} of {len(data)} rows aside, which is over half.")
    if paper.measures("kfold") and paper.kfold > len(data) / 2:
        raise PozzolanError(f"`kfold` asks for {paper.kfold} folds, too many for {len(data)} rows.")
    if paper.synthesis:
        require_sdv()
    for label, model in paper.models.items():
        _check_model(label, model, data)


def _check_model(label: str, model: PaperModel, data: Dataset) -> None:
    [family] = choose_families([model.family], bool(data.schema.target.classes))
    if model.sizes and not family.stages:
        raise PozzolanError(f"{label} has `sizes`, but {family.name} is no ensemble.")
    if model.sensitivity is not None and data.schema.target.classes:
        raise PozzolanError(f"{label} has a `sensitivity`, which needs a target that is a number.")
    if model.pick and model.pick.rows == "folds" and model.pick.folds > len(data) / 3:
        raise PozzolanError(f"{label} picks on {model.pick.folds} folds, too many for {len(data)} rows.")
    for name in model.sensitivity or ():
        if not closest(name, data.schema.names):
            raise PozzolanError(f"{label} has a sensitivity to {name!r}. {suggest(name, data.schema.names)}")
    # Only the learner knows its settings, and it says so when it is fitted.
    lowest = {name: span.low for name, span in model.search.space.items()} if model.search else {}
    for first in [{name: values[0] for name, values in grid.items()} for grid in model.grid] or [lowest]:
        fit_plainly(family.name, data, model.settings | first, seed=0)


def check_columns(columns: Sequence[PaperColumn], data: Dataset) -> dict[str, str]:
    """Which input each of the paper's columns is. Any difference from the paper's table is an error."""
    file, inputs = data.origins[0].rpartition(":")[0], data.schema.inputs
    named = {each: _by_name(each, data.schema.names) for each in columns}
    found: dict[PaperColumn, str] = {}
    for each, names in named.items():
        taken = {*found.values(), *(name for other in columns if other != each for name in named[other])}
        by_role = [column.name for column in inputs if each.role and column.role == each.role]
        free = [name for name in names or by_role if name not in taken]
        if len(free) != 1:
            raise PozzolanError(
                f"{file} has no one input that is the paper's {each.names[0]!r}. Give it one of the headers "
                f"{listing(each.names)}. Its inputs are {listing(data.schema.names, 30)}."
            )
        found[each] = free[0]
    if extra := [name for name in data.schema.names if name not in found.values()]:
        raise PozzolanError(
            f"The paper has no input like {listing(extra)} in {file}. --ignore leaves one out."
        )
    for each, name in found.items():
        _check_range(each, data, data.schema.names.index(name))
    return {each.names[0]: name for each, name in found.items()}


def _by_name(wanted: PaperColumn, headers: list[str]) -> list[str]:
    return next(filter(None, (closest(name, headers) for name in wanted.names)), [])


def _check_range(wanted: PaperColumn, data: Dataset, position: int) -> None:
    column, values = data.schema.inputs[position], data.X[:, position]
    if column.categories:
        raise PozzolanError(f"{column.name!r} holds labels, and the paper's {wanted.names[0]!r} is a number.")
    converts = convertible(column.unit, wanted.unit)
    theirs = convert(values, column.unit, wanted.unit) if converts else values
    # A published range is rounded, so each end gives half a unit of its last digit.
    below, above = (
        0.501 * 10.0 ** int(Decimal(str(end)).as_tuple().exponent) for end in (wanted.min, wanted.max)
    )
    if (rows := np.flatnonzero((theirs < wanted.min - below) | (theirs > wanted.max + above))).size:
        place = ", row ".join(data.origins[rows[0]].rsplit(":", 1))
        span = f"{wanted.min:g} to {wanted.max:g} {wanted.unit or ''}".strip()
        raise PozzolanError(
            f"{place}, column {column.name!r}: {values[rows[0]]:g} is outside the paper's range of {span} "
            f"({len(rows)} of {len(data)} rows are). Correct it, or give the column's unit with --unit. To "
            "run the method on another table, name that under `files` and `stand_in` in the recipe."
        )


def read_outside(outside: Outside, data: Dataset) -> Dataset:
    """The outside mixes in the table's columns. None of them may be a mix that trains."""
    file, schema = outside.file, data.schema
    table = read_table(locate_file(file))
    columns: list[Column] = list(schema.inputs)
    target = schema.target
    for name, header in outside.columns.items():
        own = [*schema.names, target.name]
        if len(found := closest(name, own)) != 1:
            raise PozzolanError(f"`outside` names {name!r}, which is no one column. {suggest(name, own)}")
        if found == [target.name]:
            target = target.model_copy(update={"aliases": (Header(name=header, unit=target.unit),)})
        else:
            column = columns[position := own.index(found[0])]
            aliases = (Header(name=header, unit=column.unit),)
            columns[position] = column.model_copy(update={"aliases": aliases})
    theirs = schema.model_copy(update={"inputs": tuple(columns), "target": target})
    X, y = conform(table, theirs)[0], measured(table, theirs)
    known = ~np.isnan(y)
    X, y = X[known], y[known].astype(data.y.dtype)
    origins = np.array([f"{table.name}:{row}" for row in table.values.index[known]], dtype=object)
    trained, mixes = np.split(find_mixes(schema, np.vstack([data.X, X])), [len(data)])
    if (seen := np.isin(trained, mixes)).any():
        raise PozzolanError(
            f"{seen.sum()} rows of the table, such as {data.origins[seen][0]}, are mixes of {table.name}, "
            "which must only test. Leave them out with `where` in the recipe."
        )
    return Dataset(schema, X, y, mixes, np.full(len(y), "", dtype=object), origins)
