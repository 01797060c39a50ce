"""A closed form for a registered model's target."""

import os
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from pozzolan.api.predict import model_files
from pozzolan.data.columns.derived import find_formulas
from pozzolan.data.columns.headers import closest
from pozzolan.data.compiling.labels import labelled_schema, labels_by_header
from pozzolan.data.dataset import Dataset
from pozzolan.data.matching.conform import conform
from pozzolan.data.matching.precedent import Precedent
from pozzolan.data.reading import from_frame
from pozzolan.equations.assessment import Assessment, fit_and_test
from pozzolan.equations.description import Written, accuracy_sentences, errors_table
from pozzolan.equations.fitting import MOST_TERMS
from pozzolan.equations.latex import display, equation_latex
from pozzolan.equations.workbook import equation_workbook
from pozzolan.errors import PozzolanError
from pozzolan.figures.labels import name_of
from pozzolan.listener import Listener
from pozzolan.outputs import check_output, write_output
from pozzolan.pipeline.results import Results
from pozzolan.scoring.metrics import Scores
from pozzolan.tracking.faults import plain_faults
from pozzolan.tracking.registry import RESULTS
from pozzolan.tracking.workspace import Workspace
from pozzolan.wording import either, number

SUFFIXES = (".xlsx", ".tex", ".txt")
TERM_LIMIT = 30


@dataclass(frozen=True, eq=False)
class ClosedForm:
    """An equation with its errors. Print it to see both."""

    assessment: Assessment
    _data: Dataset

    @cached_property
    def _written(self) -> Written:
        return Written(self.assessment.equation)

    @property
    def formula(self) -> str:
        """On one line."""
        return self._written.formula()

    @property
    def text(self) -> str:
        """The formula, with the meaning, unit and range of each symbol."""
        return self._written.text

    @property
    def latex(self) -> str:
        return display(self._written)

    @property
    def test(self) -> Scores:
        """Its scores on the model's own held-out rows."""
        return self.assessment.test

    @property
    def model_test(self) -> Scores:
        return self.assessment.model_test

    def predict(self, mixes: pd.DataFrame) -> pd.DataFrame:
        """`prediction`, `in_range` and `warning`. Columns are found and converted as in `model.predict`."""
        data, equation = self._data, self.assessment.equation
        precedent = Precedent(data, tuple(find_formulas(data.schema, data.X)))
        X, warnings = conform(from_frame(mixes), data.schema, precedent)
        answers = {"prediction": equation.estimate(X), "in_range": equation.is_in_range(X)}
        return pd.DataFrame(answers | {"warning": [text.strip() for text in warnings]}, mixes.index)

    def save(self, path: str | os.PathLike, force: bool = False) -> None:
        """A calculator (.xlsx), a LaTeX file (.tex) or text (.txt)."""
        check_destination(path := Path(path), force)
        title = f"An equation for {name_of(self._data.schema.target)}"
        match path.suffix.lower():
            case ".xlsx":
                content = equation_workbook(self.assessment, title)
            case ".tex":
                content = equation_latex(self.assessment, title).encode()
            case _:
                content = f"{self}\n".encode()
        write_output(path, content, force)

    def to_dict(self) -> dict[str, Any]:
        assessment = self.assessment
        rows = {
            "origin": assessment.origins,
            "fold": assessment.folds,
            "measured": assessment.held_out.measured,
            "predicted": assessment.predicted,
            "in_range": assessment.in_range,
        }
        return {
            "text": self.text,
            "latex": self.latex,
            **_as_dict(self._written),
            "tested_on": assessment.subject,
            "test": self.test,
            "test_intervals": assessment.test_intervals,
            "model_test": self.model_test,
            "train": assessment.train,
            "folds": {name: _as_dict(Written(each)) for name, each in assessment.by_fold.items()},
            "held_out": pd.DataFrame(rows).to_dict("records"),
        }

    def __repr__(self) -> str:
        errors = errors_table(self.assessment).set_index("Scored").rename_axis(None)
        sentences = "\n".join(accuracy_sentences(self.assessment))
        return f"{self.text}\n\n{errors.to_string(float_format=number, na_rep='')}\n\n{sentences}"


def equation(
    model: str,
    *,
    terms: int = MOST_TERMS,
    target: str | None = None,
    workspace: str | os.PathLike = ".",
    listener: Listener | None = None,
) -> ClosedForm:
    """An equation of at most `terms` terms, fitted on the model's rows and tested on its held-out ones.

    `model` is named as for `load`. `target` names one of several, and is by default the first.
    """
    if not 2 <= terms <= TERM_LIMIT:
        raise PozzolanError(
            f"An equation may have 2 to {TERM_LIMIT} terms, counting its constant, not {terms}."
        )
    with plain_faults(), model_files(model, Workspace(workspace), listener or Listener()) as (folder, _):
        first = Results(folder / RESULTS)
        by_target = {each.data.schema.target.name: each for each in first.properties}
        if target is not None and len(found := closest(target, by_target)) != 1:
            raise PozzolanError(f"This model does not predict '{target}'. Choose {either(by_target)}.")
        results = first if target is None else by_target[found[0]]
        evaluation, recipe = results.evaluation, first.provenance.recipe
        labels = labels_by_header(results.data.schema, recipe.report.labels)
        data = replace(results.data, schema=labelled_schema(results.data.schema, labels))
        subject = evaluation.subject(recipe.validation.protocol)
        return ClosedForm(fit_and_test(data, results.plan, evaluation.held_out, subject, terms), data)


def check_destination(path: Path, force: bool) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise PozzolanError(f"An equation is saved as {either(SUFFIXES)}, and {path} is none of these.")
    check_output(path, force)


def _as_dict(written: Written) -> dict[str, Any]:
    return {
        "formula": written.formula(),
        "terms": len(written.equation.terms),
        "symbols": [asdict(each) for each in written.legend.values()],
    }
