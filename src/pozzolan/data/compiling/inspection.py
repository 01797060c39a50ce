"""How a table was understood and what was found in it. Its JSON is what `pozzolan inspect --json` prints."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from pozzolan.data.columns.doubts import Doubt
from pozzolan.data.schema import Column, Role, Target
from pozzolan.record import Record
from pozzolan.wording import counted, quoted

LISTED_ROWS = 100


class Finding(Record):
    """`count` rows are concerned, and `rows` lists the first of them. `excluded` rows are not trained on."""

    kind: str
    message: str
    rows: tuple[str, ...] = ()
    count: int = 0
    excluded: bool = False

    def __str__(self) -> str:
        rows = ", ".join(self.rows[:5]) + ", ..." * (len(self.rows) > 5)
        where = f" Rows ({self.count:,}): {rows}" if self.rows else ""
        return "Left out of training. " * self.excluded + self.message + where


class Statistics(Record):
    name: str
    unit: str | None = None
    min: float | None = None
    mean: float | None = None
    sd: float | None = None
    max: float | None = None


class InputSummary(Statistics):
    role: Role | None = None
    missing: int = 0
    categories: tuple[str, ...] | None = None


class TargetSummary(Statistics):
    classes: dict[str, int] | None = None
    specimen: str | None = None


class Ignored(Record):
    name: str
    reason: str

    def __str__(self) -> str:
        return f"{self.name!r} {self.reason}."


class Inspection(Record):
    """Counts and statistics cover every row that has a target, flagged or not.

    With several targets, this is of the first, with the doubts of all. `further` has each of the others.
    """

    rows: int
    mixes: int
    target: TargetSummary
    inputs: tuple[InputSummary, ...]
    ignored: tuple[Ignored, ...]
    findings: tuple[Finding, ...]
    notes: tuple[str, ...]
    source: str | None = None
    doubts: tuple[Doubt, ...] = ()
    further: tuple["Inspection", ...] = ()

    @property
    def size(self) -> str:
        return f"{self.rows:,} rows with a target, of {self.mixes:,} distinct mixes."

    @property
    def not_inputs(self) -> list[str]:
        """A line for each reason that columns are left out."""
        names = defaultdict(list)
        for column in self.ignored:
            names[column.reason].append(column.name)
        return [
            f"{quoted(alike, 12)}{': each' if alike[1:] else ''} {reason}." for reason, alike in names.items()
        ]


def in_brief(inspection: Inspection) -> Iterator[str]:
    """The lines that training prints about how its table was read. What two targets share is said once."""
    yield from dict.fromkeys(line for each in (inspection, *inspection.further) for line in _lines(each))


def _lines(inspection: Inspection) -> Iterator[str]:
    yield from inspection.notes
    target = inspection.target
    kind = f"classes {', '.join(target.classes)}" if target.classes else target.unit or "no known unit"
    size = f"{counted(inspection.rows, 'row', 'rows')} of {counted(inspection.mixes, 'mix', 'mixes')}"
    yield f"{size}. Target: {target.name} [{kind}]."
    inputs = (f"{each.name} [{each.role}]" if each.role else each.name for each in inspection.inputs)
    yield f"Inputs: {', '.join(inputs)}."
    yield from (f"Not an input: {line}" for line in inspection.not_inputs)
    findings = inspection.findings
    yield from (str(each) for each in findings if each.excluded or not each.rows)
    if kept := dict.fromkeys(each.kind for each in findings if each.rows and not each.excluded):
        yield f"The audit flags some rows but keeps them ({', '.join(kept)}). `pozzolan inspect` lists them."


def summarise_input(column: Column, values: np.ndarray) -> InputSummary:
    summary = InputSummary(
        name=column.name,
        role=column.role,
        unit=column.unit,
        missing=int(np.isnan(values).sum()),
        categories=column.categories,
    )
    return summary if column.categories else summary.replace(**_statistics(values))


def summarise_target(target: Target, measured: np.ndarray, y: np.ndarray) -> TargetSummary:
    """With a threshold, the statistics are of the `measured` numbers. Numeric classes have them too."""
    summary = TargetSummary(name=target.name, unit=target.unit, specimen=target.specimen)
    if target.classes:
        counts = np.bincount(y, minlength=len(target.classes)).tolist()
        summary = summary.replace(classes=dict(zip(target.classes, counts, strict=True)))
        if target.threshold is None:
            try:
                measured = np.array(target.classes, dtype=float)[y]
            except ValueError:
                return summary
    return summary.replace(**_statistics(measured))


def _statistics(values: np.ndarray) -> dict[str, float]:
    known = values[~np.isnan(values)]
    if not len(known):
        return {}
    sd = known.std(ddof=1) if np.ptp(known) else 0
    return {
        "min": float(known.min()),
        "mean": float(known.mean()),
        "sd": float(sd),
        "max": float(known.max()),
    }
