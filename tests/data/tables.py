"""Small made-up tables, compiled as a user's files would be."""

from pozzolan.data.compiling import compile_tables
from pozzolan.data.reading import from_frame
from pozzolan.data.spec import DataSpec
from tests.simulated import concretes

CEMENT, SLAG, WATER, SAND, GRAVEL, AGE = concretes(1).schema.names
STRENGTH = "Strength (MPa)"


def mixes(count=30, ages=(7, 28, 90), seed=0):
    return concretes(count, ages, seed).to_frame()


def wide(count=30, header="fc {}d (MPa)"):
    """The same mixes, with a column of strengths for each age."""
    long = mixes(count)
    results = {header.format(age): long[STRENGTH][long[AGE] == age].to_numpy() for age in (7, 28, 90)}
    return long[::3].drop(columns=[AGE, STRENGTH]).reset_index(drop=True).assign(**results)


def compiled(*frames, **options):
    tables = [from_frame(frame, f"{name}.csv") for name, frame in zip("abc", frames, strict=False)]
    result = compile_tables(tables, DataSpec(files=(), **options))
    saved = DataSpec.model_validate_json(result.spec.model_dump_json())
    assert compile_tables(tables, saved).dataset.digest == result.dataset.digest
    return result


def roles(result):
    return {column.name: column.role for column in result.inspection.inputs}


def ignored(result):
    return {column.name: column.reason for column in result.inspection.ignored}


def doubted(result):
    return [name for doubt in result.inspection.doubts for name in doubt.columns]


def findings(result, kind):
    return [finding for finding in result.inspection.findings if finding.kind == kind]
