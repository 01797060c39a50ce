"""Matching the labels that a recipe gives columns to their headers."""

from collections.abc import Mapping

from pozzolan.data.columns.headers import closest, suggest
from pozzolan.data.schema import Schema
from pozzolan.errors import PozzolanError
from pozzolan.wording import either, quoted


def labels_by_header(schema: Schema, given: Mapping[str, str]) -> dict[str, str]:
    """`given` may name a column as any option does, such as without its unit."""
    headers, labels = [*schema.names, schema.target.name, *schema.left_out], {}
    for name, label in given.items():
        if not (found := closest(name, headers)):
            raise PozzolanError(f"There is no column {name!r} to label. {suggest(name, headers)}")
        if len(found) > 1:
            raise PozzolanError(f"{name!r} could be {either(found)}. Label it by its whole header.")
        labels[found[0]] = label
    shown = [labels.get(header, header) for header in headers]
    for label in labels.values():
        if shown.count(label) > 1:
            alike = [header for header, each in zip(headers, shown, strict=True) if each == label]
            raise PozzolanError(f"{quoted(alike)} would share the label {label!r}. Give each its own.")
    return labels


def labelled_schema(schema: Schema, labels: Mapping[str, str]) -> Schema:
    """`labels` are by header."""
    return schema.replace(
        inputs=tuple(column.replace(label=labels.get(column.name)) for column in schema.inputs),
        target=schema.target.replace(label=labels.get(schema.target.name)),
    )
