"""Mixes from elsewhere, on which a paper only tests."""

from pozzolan.data.catalogue import locate_file
from pozzolan.data.columns.headers import closest, suggest
from pozzolan.data.dataset import Dataset
from pozzolan.data.matching.measured_rows import read_new_rows
from pozzolan.data.reading import read_table
from pozzolan.data.schema import Column, Header
from pozzolan.errors import PozzolanError
from pozzolan.recipe.paper import Outside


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
            target = target.replace(aliases=(Header(name=header, unit=target.unit),))
        else:
            column = columns[position := own.index(found[0])]
            aliases = (Header(name=header, unit=column.unit),)
            columns[position] = column.replace(aliases=aliases)
    theirs = schema.replace(inputs=tuple(columns), target=target)
    new, seen, _ = read_new_rows(table, theirs, data)
    if seen.any():
        raise PozzolanError(
            f"{seen.sum()} rows of {table.name}, such as {new.origins[seen][0]}, are mixes of the table, and "
            "must only test. Leave those mixes out of the table with `where` in the recipe."
        )
    return new
