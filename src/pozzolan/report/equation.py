"""A short equation beside the full model."""

from collections.abc import Iterator

from pozzolan.equations.assessment import fit_and_test, why_no_equation
from pozzolan.equations.description import tables
from pozzolan.report.evidence import Evidence, Exhibit


def exhibits(evidence: Evidence) -> Iterator[Exhibit]:
    if why_no_equation(evidence.data):
        return
    evaluation = evidence.evaluation
    subject = evaluation.subject(evidence.recipe.validation.protocol)
    for item in tables(fit_and_test(evidence.data, evidence.plan, evaluation.held_out, subject)):
        yield Exhibit(item.name, item.title, item.caption, table=item.table)
