import numpy as np
import pytest

from pozzolan.data.compiling.outliers import grubbs_outliers
from tests.data.tables import AGE, CEMENT, SLAG, STRENGTH, WATER, compiled, findings, mixes, roles, wide


def with_strengths(*strengths):
    frame = mixes()
    frame.loc[:2, STRENGTH] = strengths
    return frame


def test_a_sound_table_has_no_findings():
    assert compiled(mixes()).inspection.findings == ()


def test_a_slipped_decimal_point_is_kept_out_until_the_user_decides():
    frame = with_strengths(23.0, 628.5, 43.6)
    result = compiled(frame)
    [finding] = findings(result, "impossible_strength")
    assert (finding.rows, finding.excluded) == (("a.csv:2",), True)
    assert (len(result.dataset), result.inspection.rows, result.inspection.target.max) == (89, 90, 628.5)
    assert compiled(frame, keep_impossible=True).dataset.y.max() == 628.5


def test_a_slip_is_seen_from_the_columns_of_other_ages():
    frame = wide()
    frame.loc[4, "fc 28d (MPa)"] *= 10
    assert findings(compiled(frame, target="fc 28d"), "impossible_strength")[0].rows == ("a.csv:5",)


@pytest.mark.parametrize("strengths", [(23.0, 35.0, 4.4), (23.0, 35.0, 0.0), (30.0, 40.0, 33.0)])
def test_a_low_late_result_does_not_exclude_the_earlier_ones(strengths):
    result = compiled(with_strengths(*strengths))
    assert len(result.dataset) == 90 and "a.csv:2" in findings(result, "falls_with_age")[0].rows


def test_a_negative_amount_is_kept_out():
    frame = mixes()
    frame.loc[5, SLAG] = -40
    result = compiled(frame)
    assert findings(result, "negative")[0].rows == ("a.csv:6",) and "a.csv:6" not in result.dataset.origins


def test_zeros_are_flagged_and_kept():
    result = compiled(
        with_strengths(0, 20, 30).replace({AGE: {7: 1}}).assign(Slump=[80, 0, None] + [100] * 87)
    )
    assert [finding.rows for finding in findings(result, "zero")] == [("a.csv:1",), ("a.csv:2",)]
    assert len(result.dataset) == 90


def test_duplicates_and_conflicts():
    frame = mixes().iloc[[*range(90), 0, 1]].reset_index(drop=True)
    frame.loc[91, STRENGTH] *= 1.4
    result = compiled(frame)
    assert findings(result, "duplicate")[0].rows == ("a.csv:91",)
    assert findings(result, "conflict")[0].rows == ("a.csv:2", "a.csv:92")


def test_masses_that_are_not_a_cubic_metre():
    frame = mixes()
    frame.iloc[:3, :5] *= np.array([[0.8], [1.686], [0.02]])
    result = compiled(frame)
    assert findings(result, "volume")[0].rows == ("a.csv:1",) and len(result.dataset) == 90
    assert findings(result, "mixed_units")[0].rows == ("a.csv:2", "a.csv:3")


def test_derived_and_constant_columns_are_findings_and_stay_inputs():
    frame = mixes()
    extra = {"ratio": (frame[WATER] / frame[CEMENT]).round(2), "Blaine": 380}
    result = compiled(frame.assign(**extra))
    assert findings(result, "derived")[0].message == f"'ratio' follows from {WATER!r} / {CEMENT!r}."
    assert "'Blaine'" in findings(result, "constant")[0].message
    assert set(extra) <= set(roles(result))


def test_a_zero_where_the_mix_had_set_is_no_result():
    result = compiled(with_strengths(0, 20, 30))
    assert findings(result, "not_tested")[0].rows == ("a.csv:1",) and result.inspection.rows == 89
    assert len(compiled(with_strengths(0, 20, 30), keep_impossible=True).dataset) == 90
    frame = wide()
    frame.loc[:4, ["fc 7d (MPa)", "fc 90d (MPa)"]] = 0
    assert compiled(frame).inspection.rows == 80 and compiled(frame, target="fc 7d").inspection.rows == 25


def test_many_columns_with_gaps_take_one_line():
    gappy = {f"Property {letter} of sand": [np.nan, 1, 2] * 30 for letter in "DEHJKLMN"}
    [finding] = findings(compiled(mixes().assign(**gappy)), "missing")
    assert finding.count == 30 and "3 more" in finding.message


def test_a_row_that_is_left_out_is_not_also_listed_as_kept():
    result = compiled(with_strengths(23.0, 628.5, 43.6))
    assert [each.kind for each in result.inspection.findings if "a.csv:2" in each.rows] == [
        "impossible_strength"
    ]


def test_long_lists_of_rows_are_cut_short():
    [finding] = findings(compiled(mixes(2).iloc[list(range(6)) * 50].drop(columns=AGE)), "duplicate")
    assert (len(finding.rows), finding.count) == (100, 294)


def test_grubbs_test_rejects_only_the_stray_value():
    y = np.array([199.31, 199.53, 200.19, 200.82, 201.92, 201.95, 202.18, 245.57])
    assert list(grubbs_outliers(y)) == [False] * 7 + [True]
    assert not grubbs_outliers(np.ones(5)).any() and not len(grubbs_outliers(y[:0]))


@pytest.mark.parametrize(("last", "rejected"), [(16.0, False), (17.0, True)])
def test_grubbs_critical_value_for_ten_results_is_2_29(last, rejected):
    y = np.array([*range(1, 10), last])
    assert ((last - y.mean()) / y.std(ddof=1) > 2.29) == rejected == grubbs_outliers(y)[-1]


def test_an_input_that_lost_its_decimal_mark_is_pointed_out():
    doses = np.linspace(1, 9, 30).round(1)
    doses[4] = 320
    [finding] = findings(compiled(mixes().assign(SP=doses.repeat(3))), "stray")
    assert (finding.rows, finding.excluded) == (("a.csv:13", "a.csv:14", "a.csv:15"), False)


def test_a_wide_row_with_an_untested_zero_is_listed_for_that_alone():
    frame = wide()
    frame.loc[0, ["fc 7d (MPa)", "fc 28d (MPa)", "fc 90d (MPa)"]] = [40, 30, 0]
    listed = [each.kind for each in compiled(frame).inspection.findings if "a.csv:1" in each.rows]
    assert listed == ["not_tested"]
