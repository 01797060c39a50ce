"""Showing columns under the labels that a recipe gives them. The data stays the same."""

from collections.abc import Mapping
from dataclasses import replace

from pozzolan.data.compiling.labels import labelled_schema, labels_by_header
from pozzolan.data.dataset import Dataset
from pozzolan.report.evidence import Evidence


def labelled(evidence: Evidence, given: Mapping[str, str]) -> Evidence:
    if not given:
        return evidence
    own, evaluation, model = evidence.schema, evidence.evaluation, evidence.model
    labels = labels_by_header(own, given)
    schema = labelled_schema(own, labels)

    def with_labels(data: Dataset) -> Dataset:
        return replace(data, schema=schema)

    return replace(
        evidence,
        labels=labels,
        data=with_labels(evidence.data),
        synthetic=evidence.synthetic and with_labels(evidence.synthetic),
        model=replace(model, data=with_labels(model.data)),
        evaluation=evaluation.replace(held_out=evaluation.held_out.replace(target=schema.target)),
    )
