"""From a user's files to a dataset, with an account of every decision taken on the way."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

import numpy as np

from pozzolan.data.catalogue import locate_file
from pozzolan.data.columns.doubts import MOST_DOUBTS
from pozzolan.data.columns.headers import suggest
from pozzolan.data.compiling.audit import Flag, audit
from pozzolan.data.compiling.columns import read_input, read_target, stray_words
from pozzolan.data.compiling.dating import Dating
from pozzolan.data.compiling.decisions import written_out
from pozzolan.data.compiling.filtering import filter_rows
from pozzolan.data.compiling.formulas import read_formulas
from pozzolan.data.compiling.ignoring import reasons_to_ignore
from pozzolan.data.compiling.inspection import Finding, Ignored, Inspection, summarise_input, summarise_target
from pozzolan.data.compiling.merging import merge
from pozzolan.data.compiling.mix_codes import find_mix_codes, require_one_mix
from pozzolan.data.compiling.once_per_mix import NO_BEARING, later_conditions, without_copies
from pozzolan.data.compiling.properties import compile_properties
from pozzolan.data.compiling.questions import open_doubts
from pozzolan.data.compiling.sheet import Sheet
from pozzolan.data.compiling.targets import choose_target, names_every_age
from pozzolan.data.compiling.understanding import understand
from pozzolan.data.compiling.untested import untested_zeros
from pozzolan.data.dataset import Dataset
from pozzolan.data.matching.pairs import stack_pairs
from pozzolan.data.mixes.grouping import find_mixes
from pozzolan.data.reading import Table, read_table
from pozzolan.data.schema import Column, Role, Schema, Target
from pozzolan.data.spec import DataSpec
from pozzolan.errors import PozzolanError
from pozzolan.wording import listed, quoted


@dataclass(frozen=True)
class Compiled:
    """`spec` has the inferred decisions written out. Compiling it gives the same dataset.

    With several targets, `dataset` is the first one's, and `further` has each of the others.
    """

    dataset: Dataset
    inspection: Inspection
    spec: DataSpec
    paths: tuple[Path, ...] = ()
    further: tuple["Compiled", ...] = ()
    formulas: dict[str, np.ndarray] = field(default_factory=dict)  # columns of predictions for its rows


def compile_files(spec: DataSpec, folder: Path) -> Compiled:
    paths = tuple(locate_file(file, folder) for file in spec.files)
    tables = [read_table(path, spec.sheet, spec.decimal, spec.target) for path in paths]
    names = Counter(table.name for table in tables)
    tables = [
        replace(t, name=file) if names[t.name] > 1 else t for t, file in zip(tables, spec.files, strict=True)
    ]
    return replace(compile_tables(tables, spec), paths=paths)


def compile_tables(tables: Sequence[Table], spec: DataSpec) -> Compiled:
    if spec.further_targets:
        return compile_properties(tables, spec, _compile_target)
    return _compile_target(tables, spec)


def _compile_target(tables: Sequence[Table], spec: DataSpec) -> Compiled:
    dating = Dating.of(tables, spec)
    files = _understand_all(dating, spec)
    whole = merge(files, spec)
    _check_names(whole, files, spec)
    whole = filter_rows(whole, spec)
    sheet, target, measured, untested, zero_rows = _tested_rows(whole, spec)

    formulas = read_formulas(sheet, target, measured, spec)
    spec = spec.replace(formulas=tuple(formulas))
    ignored = reasons_to_ignore(sheet, measured, spec)
    if target.conversion and target.conversion.column:
        ignored[target.conversion.column] = "was used to convert the strengths to cylinders"
    mix_column, doubted_codes = (sheet.find(spec.mix), None) if spec.mix else find_mix_codes(sheet, spec)
    if mix_column and not spec.mix:
        ignored[mix_column] = "labels the mixes"
    later = later_conditions(whole, sheet, bool(spec.further_targets))
    later = [] if set(later) & set(sheet.find_all(spec.inputs)) else later
    ignored |= {name: NO_BEARING for name in later if name not in ignored}
    names = [name for name in sheet.meanings if name not in ignored and name != sheet.target]
    if later:
        sheet, is_test = without_copies(whole, sheet, names)
        measured = measured[is_test]
        formulas = {name: values[is_test] for name, values in formulas.items()}
    worded = {name: words for name in names if (words := stray_words(sheet, name, spec))}
    spec = spec.replace(missing_words=tuple(dict.fromkeys(chain(spec.missing_words, *worded.values()))))
    inputs, X, notes = _read_inputs(sheet, names, ignored, spec)
    labels = sheet.labels(mix_column)
    source = sheet.find(spec.source) or _source(sheet, spec)
    schema = Schema(
        inputs=inputs,
        target=target,
        once_per_mix=bool(later),
        missing_words=spec.missing_words,
        left_out=tuple(sorted(ignored)),
        mix_column=mix_column,
        source_column=source,
        mix_labels=tuple(sorted(set(labels) - {""})),
        blank_inputs=tuple(column.name for column in inputs if sheet.cells[column.name].isna().any()),
    )
    schema = dating.dated(schema)
    if not schema.composition:
        require_one_mix(sheet, spec)
    origins = sheet.cells.index.to_numpy(dtype=object)
    y = measured.astype(np.int64) if target.classes else measured
    mixes = find_mixes(schema, X, labels if mix_column else None, y=y, trust_labels=bool(spec.mix))
    data = Dataset(schema, X, y, mixes, sheet.labels(source), origins, dating.dates(sheet, schema, X))

    findings, kept = audit(data, sheet, spec, zero_rows)
    if spec.threshold is not None:
        data = _classify(data, spec.threshold)
    inspection = Inspection(
        rows=len(data),
        mixes=data.mix_count,
        target=summarise_target(data.schema.target, measured, data.y),
        inputs=tuple(summarise_input(column, values) for column, values in zip(inputs, X.T, strict=True)),
        ignored=tuple(Ignored(name=name, reason=reason) for name, reason in ignored.items()),
        findings=(*findings, *untested),
        notes=(*sheet.notes, *notes),
        source=source,
        doubts=(*dating.doubts, *open_doubts(sheet, spec, ignored, doubted_codes, worded))[:MOST_DOUBTS],
    )
    decided = written_out(spec, files, schema, inspection, dating.used)
    formulas = {name: values[kept] for name, values in formulas.items()}
    return Compiled(data.take(kept), inspection, decided, formulas=formulas)


def describe_inputs(table: Table) -> tuple[Column, ...]:
    """Every column as an input. One with no role takes any number, negative or not, as it is."""
    spec = DataSpec(files=())
    sheet = understand(table, spec)
    columns = (read_input(sheet, name, spec)[0] for name in sheet.meanings)
    return tuple(column if column.role else column.replace(missing_code=None) for column in columns)


def _understand_all(dating: Dating, spec: DataSpec) -> list[Sheet]:
    if not (tables := dating.tables):
        raise PozzolanError("No file was given. Name one, or list it under `files` in the recipe.")
    if spec.target and names_every_age(spec.target, [name for table in tables for name in table.values]):
        with suppress(PozzolanError):  # the name is then looked for as any other is
            sheets = _understand_all(dating, spec.replace(target=None))
            if any(sheet.gathered for sheet in sheets):
                return sheets
    sheets = [
        understand(stack_pairs(table, spec.target), spec, dating.meanings(i))
        for i, table in enumerate(tables)
    ]
    if spec.target and not any(sheet.find(spec.target) for sheet in sheets):
        hint = suggest(spec.target, [name for sheet in sheets for name in sheet.meanings])
        raise PozzolanError(f"{sheets[0].name} has no column {spec.target!r} to be the --target. {hint}")
    return [choose_target(sheet, spec) for sheet in sheets]


def _check_names(whole: Sheet, files: list[Sheet], spec: DataSpec) -> None:
    options = {
        "--ignore": spec.ignore,
        "--input": spec.inputs,
        "--formula": spec.formulas,
        "--mix": [spec.mix],
        "--source": [spec.source],
        **{
            f"`{key}`": getattr(spec, key)
            for key in ("roles", "units", "categories", "blank_is_zero", "missing_codes", "where")
        },
    }
    for option, names in options.items():
        # Columns that were gathered into the target are gone, but may still be given a role or a unit.
        sheets = [whole, *files] if option in ("`roles`", "`units`") else [whole]
        for name in filter(None, names):
            if not any(sheet.find(name) for sheet in sheets):
                hint = suggest(name, list(whole.meanings))
                raise PozzolanError(f"{option} names {name!r}, but {whole.name} has no such column. {hint}")


def _tested_rows(whole: Sheet, spec: DataSpec) -> tuple[Sheet, Target, np.ndarray, list[Finding], np.ndarray]:
    """The rows that have a result, the target and its values, findings on the rest, and where 0s were."""
    target, measured = read_target(whole, spec)
    blanks, zeros = np.isnan(measured), untested_zeros(whole, target, measured) & (not spec.keep_impossible)
    tested = ~(blanks | zeros)
    if not tested.any():
        raise PozzolanError(f"No row of {whole.name} has a result in {target.name!r}, other than 0.")
    flags = (
        Flag("no_target", f"There is no value of {target.name!r}.", blanks),
        Flag("not_tested", "A strength of 0, at an age when the mix had set, is taken as not tested.", zeros),
    )
    findings = (flag.finding(whole.cells.index.to_numpy(), excluded=True) for flag in flags)
    return (
        replace(whole, cells=whole.cells[tested]),
        target,
        measured[tested],
        [f for f in findings if f.count],
        whole.cells.index.to_numpy()[zeros],
    )


def _read_inputs(
    sheet: Sheet, names: list[str], ignored: dict[str, str], spec: DataSpec
) -> tuple[tuple[Column, ...], np.ndarray, list[str]]:
    if not names:
        raise PozzolanError(
            f"{sheet.name} has no column to predict {sheet.target!r} from."
            + (f" {quoted(ignored)} are left out, and --input brings one back." if ignored else "")
        )
    columns, arrays = zip(*(read_input(sheet, name, spec) for name in names), strict=True)
    unused = {
        column.name: count
        for column, values in zip(columns, arrays, strict=True)
        if column.blank_is_zero and (count := (sheet.cells[column.name].isna() & (values == 0)).sum())
    }
    counts = (f"{name!r} is blank in {count} of {len(sheet.cells)} rows" for name, count in unused.items())
    notes = [f"{listed(counts)}, taken as none used."] if unused else []
    for column in columns:
        if column.missing_code is not None:
            notes.append(f"In {column.name!r}, {column.missing_code:g} is taken to mean missing.")
    return columns, np.column_stack(arrays), notes


def _source(sheet: Sheet, spec: DataSpec) -> str | None:
    """Of the columns that name sources, the finest that still groups rows."""
    refused = sheet.find_all(spec.ignore)
    counts = {name: sheet.cells[name].nunique() for name in sheet.having(Role.SOURCE) if name not in refused}
    usable = [name for name, count in counts.items() if 1 < count <= len(sheet.cells) / 2]
    return max(usable, key=counts.__getitem__, default=None)


def _classify(data: Dataset, threshold: float) -> Dataset:
    low, high = data.y.min(), data.y.max()
    if not low < threshold <= high:
        raise PozzolanError(
            f"{data.schema.target.name!r} runs from {low:g} to {high:g}, so a threshold of {threshold:g} "
            "leaves one class empty."
        )
    classes = (f"under {threshold:g}", f"{threshold:g} or more")
    target = data.schema.target.replace(classes=classes, threshold=threshold, is_strength=False)
    schema = data.schema.replace(target=target)
    return replace(data, schema=schema, y=(data.y >= threshold).astype(np.int64))
