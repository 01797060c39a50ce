import numpy as np
import pytest

from pozzolan.report import data


def test_statistics_and_correlations_are_the_tables_own(exhibits, evidence):
    found, table = exhibits(data, "strength"), evidence("strength").data
    cement = found["statistics"].table.set_index("Column").loc["Cement"]
    assert cement["Unit"] == "kg/m³" and cement["SD"] == pytest.approx(table.X[:, 0].std(ddof=1))
    r = found["pearson"].table.set_index("Column").loc["Cement", "Strength"]
    assert r == pytest.approx(np.corrcoef(table.X[:, 0], table.y)[0, 1])


def test_the_audit_names_the_repeated_row(exhibits):
    audit = exhibits(data, "strength")["audit"].table
    repeat = audit[audit["Finding"].str.contains("repeats")].iloc[0]
    assert (repeat["Rows"], repeat["Action"]) == (1, "kept") and repeat["Where"]


def test_histograms_count_every_known_value_and_labels_are_counted_not_correlated(exhibits):
    found = exhibits(data, "grade")
    counts = [axes.patches[0].get_data().values.sum() for axes in found["histograms"].figure.axes]
    assert counts == [60, 60, 60, 51, 60, 60, 60]
    assert "low (20)" in found["statistics"].table["Commonest values"].iloc[-1]
    assert list(found["pearson"].table["Column"]) == ["Cement", "Slag", "Water", "Sand", "Gravel"]
