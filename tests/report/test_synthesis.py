import numpy as np
import pytest

from pozzolan.report import synthesis


def test_without_synthetic_rows_there_is_nothing(exhibits):
    assert exhibits(synthesis, "bare") == {}


def test_real_rows_stand_beside_synthetic_ones(exhibits, evidence):
    found, known = exhibits(synthesis, "expanded"), evidence("expanded")
    assert found["synthetic_verdict"].caption == known.evaluation.verdict.sentence
    assert found["synthetic_verdict"].table["RMSE (MPa)"][0] == known.evaluation.verdict.losses["real"]
    assert found["synthetic_quality"].table["Score (%)"][0] == 100 * known.quality.overall
    pair = found["synthetic_correlations"].table.set_index(["First", "Second"]).loc["Cement", "Strength"]
    rows = known.data, known.synthetic
    assert list(pair) == pytest.approx([np.corrcoef(each.X[:, 0], each.y)[0, 1] for each in rows])
    shares = [
        outline.get_data().values.sum() for outline in found["synthetic_columns"].figure.axes[0].patches
    ]
    assert shares == pytest.approx([100, 100])
