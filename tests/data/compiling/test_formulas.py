import numpy as np
import pytest

from pozzolan.errors import PozzolanError
from tests.data.tables import CEMENT, STRENGTH, WATER, compiled, ignored, mixes

FRAME = mixes()
CODE = (20 * FRAME[CEMENT] / FRAME[WATER]).round(1)


def test_a_named_column_is_a_rival_in_the_targets_unit_and_never_an_input():
    frame = FRAME.assign(**{"ACI (psi)": (CODE * 145.038).where(FRAME.index != 5), "Smith": CODE})
    frame.loc[0, STRENGTH] = np.nan
    result = compiled(frame, formulas=("ACI", "Smith"))
    assert result.dataset.schema.names == compiled(FRAME).dataset.schema.names
    assert result.formulas["Smith"] == pytest.approx(CODE[1:])
    assert result.formulas["ACI (psi)"] == pytest.approx(CODE.where(CODE.index != 5)[1:], 1e-4, nan_ok=True)
    assert "formula" in ignored(result)["Smith"]


def test_a_calculated_result_is_recognised_only_if_it_is_of_the_target():
    others = {
        "Predicted strength (MPa)": CODE,
        "Residual (MPa)": CODE - FRAME[STRENGTH],
        "Predicted slump": CODE,
        "Predicted tensile strength (MPa)": CODE / 10,
    }
    result = compiled(FRAME.assign(**others))
    assert list(result.formulas) == list(result.spec.formulas) == ["Predicted strength (MPa)"]
    assert set(ignored(result)) == set(others)
    assert not compiled(FRAME.assign(**others), ignore=("Predicted strength",)).formulas


@pytest.mark.parametrize(("name", "named"), [("Predicted strength", ()), ("ACI strength", ("ACI strength",))])
def test_two_files_may_give_a_formula_in_different_units(name, named):
    first = FRAME[:45].assign(**{f"{name} (MPa)": CODE})
    second = FRAME[45:].assign(**{f"{name} (psi)": CODE * 145.038})
    [values] = compiled(first, second, formulas=named).formulas.values()
    assert values == pytest.approx(CODE, 1e-4)


def test_a_formula_is_of_the_first_target_and_no_input_of_another():
    frame = FRAME.assign(**{"Smith": CODE, "Slump (mm)": FRAME[WATER] - 50})
    result = compiled(frame, target=[STRENGTH, "Slump"], formulas=("Smith",))
    [slump] = result.further
    assert list(result.formulas) == ["Smith"] and not slump.formulas and "Smith" in ignored(slump)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"formulas": ("Smyth",)}, "Did you mean 'Smith'"),
        ({"formulas": ("Smith",), "inputs": ("Smith",)}, "only one of --formula"),
        ({"formulas": ("Smith",), "threshold": 40}, "is a class"),
        ({"formulas": ("Smith",), "units": {"Smith": "mm"}}, "cannot be converted"),
    ],
)
def test_a_wrong_formula_is_named(options, message):
    with pytest.raises(PozzolanError, match=message):
        compiled(FRAME.assign(Smith=CODE), **options)
