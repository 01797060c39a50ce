"""The text, the LaTeX and the workbook each give what Python does."""

import io
from dataclasses import replace

import numpy as np
import openpyxl
import pytest

from pozzolan.data.dataset import decode
from pozzolan.equations import form
from pozzolan.equations.description import Written, accuracy_sentences
from pozzolan.equations.form import Factor, Quantity
from pozzolan.equations.latex import equation_latex
from pozzolan.equations.workbook import FIRST_MIX, HEADERS, IN_RANGE, equation_workbook
from tests.equations.conftest import MARKUP
from tests.formats.programs import compiled, text_of, through_libreoffice


@pytest.fixture(params=["fitted", "every shape"])
def either(request, assessment):
    if request.param == "fitted":
        return assessment
    ratio, age = Quantity((2,), (0, 1)), Quantity((5,))
    shapes = form.PLAIN, form.LOG, form.ROOT, form.INVERSE_ROOT, form.LEVELLING, form.CAPPED
    terms = [(), *((Factor(ratio, shape, 0.4),) * 2 for shape in shapes)]
    terms += [(Factor(age, form.INVERSE_ROOT), Factor(ratio, shape, 0.4)) for shape in shapes]
    terms += [(Factor(Quantity((7,))), Factor(Quantity((6,)), form.CATEGORY, code)) for code in (1, 2)]
    slopes = tuple(-1.5e-5 + n * (-1) ** n for n in range(len(terms)))
    equation = replace(assessment.equation, terms=tuple(terms), coefficients=slopes, exponential=False)
    return replace(assessment, equation=equation)


def by_hand(equation, X):
    written, values = Written(equation), {"ln": np.log, "exp": np.exp, "sqrt": np.sqrt, "min": np.minimum}
    for named, symbol in written.symbols.items():
        if isinstance(named, Factor):
            values[symbol] = 1.0 * (X[:, named.quantity.over[0]] == named.constant)
        else:
            values[symbol] = np.nan_to_num(X[:, named.over].sum(axis=1), nan=written.legend[named].blank or 0)
    return eval(written.formula().partition("=")[2].replace("^", "**"), values)


def test_the_printed_formula_gives_the_reported_error(data, assessment):
    errors = by_hand(assessment.equation, data.X[assessment.held_out.rows]) - assessment.held_out.measured
    assert np.sqrt(np.mean(errors**2)) == pytest.approx(assessment.test["rmse"], rel=1e-12)


def test_the_text_is_the_equation(data, either):
    assert by_hand(either.equation, data.X) == pytest.approx(either.equation.estimate(data.X), rel=1e-9)


def test_a_row_with_no_value_is_scored_and_mentioned(assessment):
    lacking = replace(assessment, estimates=np.r_[np.nan, assessment.estimates[1:]])
    assert lacking.predicted[0] == assessment.held_out.baseline[0]
    assert "no value for 1 of" in " ".join(accuracy_sentences(lacking))


def test_the_latex_compiles_and_keeps_markup_as_text(either, tmp_path):
    (path := tmp_path / "equation.tex").write_text(equation_latex(either, MARKUP), encoding="utf-8")
    text = text_of(compiled(path))
    assert "oops{_&%#*" in text and f"{abs(either.equation.coefficients[-1]):.12g}" in text
    assert "Overfull \\hbox" not in path.with_suffix(".log").read_text(errors="replace")


def test_libreoffice_calculates_what_python_does(data, either, tmp_path):
    equation, X = either.equation, data.X[::4].copy()
    X[0, 0], X[1, 5] = 900, 400
    assert np.isnan(X[:, 6:]).any(axis=0).all()
    book = openpyxl.load_workbook(io.BytesIO(equation_workbook(either, MARKUP)))
    sheet, frame = book["Calculator"], decode(data.schema, X).iloc[:, equation.inputs].astype(object)
    typed = frame.where(frame.notna(), None).to_numpy().tolist()
    plant = equation.inputs.index(6)
    typed += [
        [None, *typed[5][1:]],
        ["lots", *typed[5][1:]],
        [*typed[5][:plant], "south", *typed[5][plant + 1 :]],
    ]
    for row, values in enumerate(typed, FIRST_MIX + 1):
        for column, value in enumerate(values, 2):
            sheet.cell(row, column).value = value
            sheet.cell(row, column).data_type = "s" if isinstance(value, str) else "n"
    book.save(path := tmp_path / "calculator.xlsx")

    sheet = openpyxl.load_workbook(through_libreoffice(path, "xlsx"), data_only=True)["Calculator"]
    answers = sheet.iter_rows(FIRST_MIX + 1, min_col=frame.shape[1] + 2, max_col=frame.shape[1] + 3)
    results, checks = zip(*([cell.value for cell in row] for row in answers), strict=True)
    assert results[: len(X)] == pytest.approx(equation.estimate(X), rel=1e-9)
    assert [check == IN_RANGE for check in checks[: len(X)]] == list(equation.is_in_range(X))
    assert checks[0].startswith("Out of range: Cement") and checks[1] == "Out of range: Age (days)"
    blank, word, unknown, empty = checks[len(X) : len(X) + 4]
    assert blank == word and blank.startswith("Missing or out of range: Cement")
    assert unknown == "Out of range: Plant" and not empty and not any(results[len(X) : len(X) + 2])
    assert sheet["A1"].value == MARKUP and f"{MARKUP} air" in [cell.value for cell in sheet[HEADERS + 1]]
