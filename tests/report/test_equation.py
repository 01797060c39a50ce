import pozzolan
from pozzolan.report import equation


def test_the_report_has_the_commands_equation(exhibits, trained):
    shown, found = exhibits(equation, "bare"), pozzolan.equation("bare", workspace=trained("bare").root)
    assert tuple(map(float, shown["equation"].table["Coefficient"])) == found.assessment.equation.coefficients
    assert list(shown["equation_errors"].table["RMSE"][:2]) == [found.test["rmse"], found.model_test["rmse"]]


def test_classes_have_none(exhibits):
    assert not exhibits(equation, "grade")
