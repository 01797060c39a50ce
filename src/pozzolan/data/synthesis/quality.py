"""How closely synthetic rows resemble the real ones, by SDMetrics."""

import warnings

import numpy as np
import pandas as pd

from pozzolan.data.dataset import Dataset
from pozzolan.data.synthesis.extra import require_sdv
from pozzolan.errors import PozzolanError
from pozzolan.record import Record

_TABLE = "mixes"
# SDMetrics runs a query for each row to judge its novelty.
_NOVELTY_ROWS = 350


class Quality(Record):
    """Scores from 0 to 1, over the inputs and the target.

    `overall` is the mean of `column_shapes` and `pair_trends`. `novelty` is the share of synthetic rows that
    match no real row within 1% in every column, among at most 350 of them. `shapes` is by column.
    """

    overall: float
    column_shapes: float
    pair_trends: float
    range_coverage: float
    novelty: float
    shapes: dict[str, float]

    @property
    def scores(self) -> dict[str, float]:
        return self.model_dump(exclude={"shapes"})


def judge(real: Dataset, synthetic: Dataset) -> Quality:
    require_sdv()
    if len(synthetic) < 2:
        raise PozzolanError("One synthetic row shows no trend to judge. Give --synthetic a larger number.")
    schema = real.schema
    names = [*schema.names, schema.target.name]
    named = [*(column.categories for column in schema.inputs), schema.target.classes]
    # SDMetrics pastes headers and labels into queries, so it gets plain names and codes.
    sdtypes = {f"c{i}": "categorical" if labels else "numerical" for i, labels in enumerate(named)}
    columns = {key: {"sdtype": sdtype} for key, sdtype in sdtypes.items()}
    metadata = {"tables": {_TABLE: {"columns": columns}}}
    true, made = (pd.DataFrame(np.column_stack([d.X, d.y]), columns=list(columns)) for d in (real, synthetic))

    with warnings.catch_warnings(action="ignore"):
        from sdmetrics.reports import QualityReport
        from sdmetrics.single_column import CategoryCoverage, RangeCoverage
        from sdmetrics.single_table import NewRowSynthesis

        report = QualityReport()
        report.generate({_TABLE: true}, {_TABLE: made}, metadata, verbose=False)
        if np.isnan(report.get_properties().set_index("Property").Score["Column Pair Trends"]):
            # Only strongly related pairs are scored by default. With none, score them all.
            report = QualityReport()
            report.real_correlation_threshold = report.real_association_threshold = 0
            report.generate({_TABLE: true}, {_TABLE: made}, metadata, verbose=False)
        metrics = {"numerical": RangeCoverage, "categorical": CategoryCoverage}
        coverage = np.nanmean(
            [metrics[sdtype].compute(true[key], made[key]) for key, sdtype in sdtypes.items()]
        )
        novelty = NewRowSynthesis.compute(true, made.head(_NOVELTY_ROWS), metadata, table_name=_TABLE)

    properties = report.get_properties().set_index("Property").Score
    shapes = report.get_details("Column Shapes").set_index("Column").Score
    return Quality(
        overall=report.get_score(),
        column_shapes=properties["Column Shapes"],
        pair_trends=properties["Column Pair Trends"],
        range_coverage=coverage,
        novelty=novelty,
        shapes=shapes.rename(dict(zip(columns, names, strict=True))).dropna().to_dict(),
    )
