"""Scoring a model on rows that were measured after it was trained."""

from pozzolan.data.matching.gathering import lengthen
from pozzolan.data.matching.measured_rows import read_new_rows
from pozzolan.data.reading import Table
from pozzolan.errors import PozzolanError
from pozzolan.models.model import Model
from pozzolan.record import Record
from pozzolan.scoring.bootstrap import score_intervals
from pozzolan.scoring.coverage import share_within
from pozzolan.scoring.metrics import Scores, score


class NewScore(Record):
    """`rows` of `mixes` were scored. `seen_rows` were set aside, being of mixes that the model trained on."""

    rows: int
    mixes: int
    seen_rows: int
    unmeasured_rows: int
    warned_rows: int
    test: Scores
    test_intervals: dict[str, tuple[float, float]]
    coverage: float | None


def score_new_rows(model: Model, table: Table) -> NewScore:
    table = lengthen(table, model.schema, only_results=True)
    data, seen, doubts = read_new_rows(table, model.schema, model.data, model.precedent)
    if seen.all():
        cause = "is of a mix that the model was trained on" if len(data) else "lacks a measured result"
        raise PozzolanError(f"Nothing to score: every row of {table.name} {cause}.")
    new = data.take(~seen)
    predicted, answers = model.estimate(new.X), model.answer(new.X)
    return NewScore(
        rows=len(new),
        mixes=new.mix_count,
        seen_rows=seen.sum(),
        unmeasured_rows=len(table.values) - len(data),
        warned_rows=(doubts[~seen] + answers["warning"] != "").sum(),
        test=score(new.y, predicted),
        test_intervals=score_intervals(new.y, predicted, new.mixes) if new.mix_count > 1 else {},
        coverage=share_within(new.y, answers["lower"], answers["upper"]) if model.intervals else None,
    )
