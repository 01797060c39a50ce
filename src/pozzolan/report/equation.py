"""A short equation beside the full model."""

from collections.abc import Iterator
from dataclasses import replace

from pozzolan.equations.assessment import fit_and_test, why_no_equation
from pozzolan.equations.description import Written, tables
from pozzolan.equations.latex import display
from pozzolan.report.evidence import Evidence, Exhibit


def exhibits(evidence: Evidence) -> Iterator[Exhibit]:
    if why_no_equation(evidence.data):
        return
    evaluation = evidence.evaluation
    subject = evaluation.subject(evidence.recipe.validation.protocol)
    assessment = fit_and_test(evidence.data, evidence.plan, evaluation.held_out, subject)
    terms, *others = (Exhibit(t.name, t.title, t.caption, table=t.table) for t in tables(assessment))
    yield replace(terms, formula=display(Written(assessment.equation)))
    yield from others
