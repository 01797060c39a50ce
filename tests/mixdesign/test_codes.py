import numpy as np
import pytest

from pozzolan.data.schema import Role
from pozzolan.errors import PozzolanError
from pozzolan.mixdesign import codes


@pytest.mark.parametrize(
    ("tests", "factor"), [(15, 1.16), (20, 1.08), (25, 1.03), (30, 1), (80, 1), (22, 1.06)]
)
def test_the_deviations_factor(tests, factor):
    assert codes.deviation_factor(tests) == pytest.approx(factor)


@pytest.mark.parametrize(("specified", "average"), [(20, 27), (21, 29.3), (35, 43.3), (40, 49), (60, 71)])
def test_required_average_without_a_record(specified, average):
    assert codes.required_average_without_record(specified) == pytest.approx(average)


@pytest.mark.parametrize(
    ("specified", "deviation", "average"), [(30, 3, 34.02), (35, 5, 43.15), (50, 4, 55.36), (50, 6, 58.98)]
)
def test_required_average_with_a_record(specified, deviation, average):
    assert codes.required_average_with_record(specified, deviation) == pytest.approx(average)


@pytest.mark.parametrize(
    ("names", "limits"),
    [
        ("X0", (12, 15, None, None, None)),
        ("XC1", (20, 25, 0.65, 260, None)),
        ("XC2", (25, 30, 0.60, 280, None)),
        ("XC3", (30, 37, 0.55, 280, None)),
        ("XD1 XD2 XF1 XA1", (30, 37, 0.55, 300, None)),
        ("xc4 XS1", (30, 37, 0.50, 300, None)),
        ("XF2", (25, 30, 0.55, 300, 4)),
        ("XF3", (30, 37, 0.50, 320, 4)),
        ("XA2", (30, 37, 0.50, 320, None)),
        ("XS2 XD3", (35, 45, 0.45, 320, None)),
        ("XS3", (35, 45, 0.45, 340, None)),
        ("XF4", (30, 37, 0.45, 340, 4)),
        ("XA3", (35, 45, 0.45, 360, None)),
    ],
)
def test_exposure_classes(names, limits):
    assert {codes.exposure_limits(name) for name in names.split()} == {limits}


def test_an_unknown_class_lists_the_known():
    with pytest.raises(PozzolanError, match="X0, XC1"):
        codes.exposure_limits("XC9")


def test_additions_count_by_their_k_values_up_to_their_caps():
    def counted(*additions, roles=(Role.FLY_ASH, Role.SILICA_FUME, Role.SLAG), k_values=(0.4, 2, 0.6)):
        return codes.equivalent_cement(np.array([200]), np.array([additions]), np.array(k_values), roles)[0]

    assert counted(50, 20, 100) == pytest.approx(200 + 20 + 40 + 60)
    assert counted(200, 50, 300) == pytest.approx(200 + 0.4 * 66 + 2 * 22 + 0.6 * 200)
    assert counted(60, 60, roles=[Role.FLY_ASH] * 2, k_values=[0.4] * 2) == pytest.approx(200 + 0.4 * 66)


@pytest.mark.parametrize(("name", "k"), [("XC4", 1), ("XF1", 1), ("XF4", 2), ("XD1", 2), ("XS3", 2)])
def test_silica_fume_counts_less_against_carbonation_and_frost(name, k):
    assert codes.greatest_silica_fume_k(name) == k


@pytest.mark.parametrize(
    ("specified", "without", "with_record"),
    [(2500, 3500, 3398), (3000, 4200, 3898), (5000, 6200, 5898), (6000, 7300, 6804)],
)
def test_the_required_average_in_psi(specified, without, with_record):
    assert codes.required_average_without_record(specified, "psi") == pytest.approx(without)
    assert codes.required_average_with_record(specified, 600, "psi") == pytest.approx(with_record)
