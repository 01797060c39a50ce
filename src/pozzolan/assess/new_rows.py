"""Scoring a model on rows that were measured after it was trained."""

import numpy as np

from pozzolan.assess.bootstrap import score_intervals
from pozzolan.assess.metrics import Scores, score
from pozzolan.data.conform import conform, measured
from pozzolan.data.gathering import lengthen
from pozzolan.data.mixes import find_mixes
from pozzolan.data.reading import Table
from pozzolan.errors import PozzolanError
from pozzolan.learn.model import Model
from pozzolan.record import Record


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
    table = lengthen(table, model.schema)
    (X, doubts), y = conform(table, model.schema), measured(table, model.schema)
    known = ~np.isnan(y)
    X, y = X[known], y[known]
    trained, mixes = np.split(find_mixes(model.schema, np.vstack([model.data.X, X])), [len(model.data)])
    new = ~np.isin(mixes, trained)
    if not new.any():
        cause = "is of a mix that the model was trained on" if len(y) else "lacks a measured result"
        raise PozzolanError(f"Nothing to score: every row of {table.name} {cause}.")
    X, y, mixes = X[new], y[new].astype(model.data.y.dtype), mixes[new]
    predicted, answers = model.estimate(X), model.answer(X)
    return NewScore(
        rows=len(y),
        mixes=len(set(mixes)),
        seen_rows=(~new).sum(),
        unmeasured_rows=(~known).sum(),
        warned_rows=(doubts[known][new] + answers["warning"] != "").sum(),
        test=score(y, predicted),
        test_intervals=score_intervals(y, predicted, mixes) if len(set(mixes)) > 1 else {},
        coverage=np.mean((answers["lower"] <= y) & (y <= answers["upper"])) if model.intervals else None,
    )
