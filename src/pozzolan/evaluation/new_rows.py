"""Scoring a model on rows that were measured after it was trained."""

import numpy as np

from pozzolan.data.dataset import Dataset
from pozzolan.data.matching.conform import measured
from pozzolan.data.matching.gathering import lengthen
from pozzolan.data.matching.measured_rows import read_new_rows
from pozzolan.data.matching.trained_rows import find_trained
from pozzolan.data.mixes.batch_tests import number_batches
from pozzolan.data.mixes.clusters import number_rows
from pozzolan.data.reading import Table
from pozzolan.errors import PozzolanError
from pozzolan.models.model import Model
from pozzolan.models.request import read_request
from pozzolan.record import Record
from pozzolan.scoring.bootstrap import bias_interval, score_intervals
from pozzolan.scoring.coverage import share_within
from pozzolan.scoring.metrics import Scores, score

# A judgement: a smaller bias, or a smaller shortfall in coverage, changes no decision.
NOTABLE_BIAS, NOTABLE_SHORTFALL = 0.03, 0.15


class Part(Record):
    """Scores on `rows` of `mixes`. `bias` is the mean result over the mean prediction, less one."""

    rows: int
    mixes: int
    warned_rows: int
    test: Scores
    test_intervals: dict[str, tuple[float, float]]
    coverage: float | None
    bias: float | None
    bias_interval: tuple[float, float] | None


class NewScore(Part):
    """The scores on all new rows, and on each kind apart. `seen_rows` are the very rows that trained."""

    seen_rows: int
    unmeasured_rows: int
    new_batches: Part | None
    new_mixes: Part | None
    verdict: str


def score_new_rows(model: Model, table: Table) -> NewScore:
    table = lengthen(table, model.schema, only_results=True)
    data, is_known, _ = read_new_rows(table, model.schema, model.data, model.precedent)
    request = read_request(model, table).take(~np.isnan(measured(table, model.schema)))
    unmeasured = len(table.values) - len(data)
    if model.schema.once_per_mix:  # each age's row may repeat the batch's one result
        tests = number_rows(data.y, *data.X.T, *(() if data.dates is None else [data.dates]))
        firsts = np.sort(np.unique(tests, return_index=True)[1])
        data, is_known, request = data.take(firsts), is_known[firsts], request.take(firsts)
    is_new = ~find_trained(model.data, data.X, data.y, data.dates)
    if not is_new.any():
        cause = "is one that the model was trained on" if len(data) else "lacks a measured result"
        raise PozzolanError(f"Nothing to score: every row of {table.name} {cause}.")
    new, is_known = data.take(is_new), is_known[is_new]
    X, doubts, sources, further = request.take(is_new)
    answers = model.answer(X, sources, new.dates, further)
    predicted = model.estimate(new.X) if new.schema.target.classes else answers["prediction"]
    # The rows of a new mix err together. Those of a known design do so only within a batch.
    batches = number_batches(new.schema, new.X, None if new.dates is None else np.nan_to_num(new.dates))
    groups = np.where(is_known, -1 - batches, new.mixes)

    def part(rows: np.ndarray) -> Part:
        own = {name: values[rows] for name, values in answers.items()}
        return _score(new.take(rows), predicted[rows], own, doubts[rows], groups[rows])

    kinds = [part(rows) if rows.any() else None for rows in (is_known, ~is_known)]
    whole = part(np.arange(len(new))) if all(kinds) else next(filter(None, kinds))
    return NewScore(
        **dict(whole),
        seen_rows=len(data) - len(new),
        unmeasured_rows=unmeasured,
        new_batches=kinds[0],
        new_mixes=kinds[1],
        verdict=_verdict(model, whole, *kinds),
    )


def _score(
    data: Dataset,
    predicted: np.ndarray,
    answers: dict[str, np.ndarray],
    doubts: np.ndarray,
    groups: np.ndarray,
) -> Part:
    has_several, has_size = (
        len(np.unique(groups)) > 1,
        predicted.ndim == 1 and predicted.min() >= 0 < predicted.max(),
    )
    return Part(
        rows=len(data),
        mixes=data.mix_count,
        warned_rows=(doubts + answers["warning"] != "").sum(),
        test=score(data.y, predicted),
        test_intervals=score_intervals(data.y, predicted, groups) if has_several else {},
        coverage=share_within(data.y, answers["lower"], answers["upper"]) if "lower" in answers else None,
        bias=data.y.mean() / predicted.mean() - 1 if has_size else None,
        bias_interval=bias_interval(data.y, predicted, groups)
        if has_size and len(np.unique(groups)) >= 5
        else None,
    )


def _verdict(model: Model, whole: Part, batches: Part | None, mixes: Part | None) -> str:
    """One sentence. A fault in either kind of row is told, since the other kind may hide it."""
    if whole.coverage is None:
        return f"The model gave the right class for {whole.test['accuracy']:.0%} of these {whole.rows} rows."
    assert model.intervals
    level = model.intervals.confidence_level
    kinds = {"new batches of known designs": batches, "new mixes": mixes}
    faults = [f"{name} {fault}" for name, part in kinds.items() if part and (fault := _fault(part, level))]
    if faults:
        return f"The model does not hold: {', and '.join(faults)}."
    side = "below" if (whole.bias or 0) < 0 else "above"
    bias = "" if whole.bias is None else f"results are {abs(whole.bias):.1%} {side} its predictions, and "
    is_open = whole.bias is not None and (not whole.bias_interval or abs(whole.bias) > 2 * NOTABLE_BIAS)
    opening = "There are too few results to judge the model" if is_open else "The model holds"
    return f"{opening}: {bias}its {level:.0%} intervals held for {whole.coverage:.0%} of the rows."


def _fault(part: Part, level: float) -> str | None:
    if part.bias and part.bias_interval and abs(part.bias) > NOTABLE_BIAS and np.prod(part.bias_interval) > 0:
        return f"are {abs(part.bias):.1%} {'below' if part.bias < 0 else 'above'} its predictions"
    by_chance = 3 * np.sqrt(level * (1 - level) / part.rows)
    if part.coverage is not None and level - part.coverage > max(NOTABLE_SHORTFALL, by_chance):
        return f"fall within its {level:.0%} intervals only {part.coverage:.0%} of the time"
    return None
