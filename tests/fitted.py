"""Models fitted without a search, for tests of what is done with one."""

from pozzolan.learn.domain import Domain
from pozzolan.learn.families import FAMILIES, SIZE
from pozzolan.learn.intervals import Intervals, Residuals
from pozzolan.learn.model import Model
from pozzolan.learn.training import Training

REGRESSORS = [name for name, family in FAMILIES.items() if family.regresses]
CLASSIFIERS = [name for name, family in FAMILIES.items() if family.classifies]


def fitted(data, *families):
    """An equal blend. Its intervals come from its training errors, so they are too narrow."""
    training, members = Training.prepare(data), {}
    for name in families:
        family = FAMILIES[name]
        members[name] = family.fit(training, {**family.starts[0], **({SIZE: 20} if family.sizes else {})}, 0)
    weights, domain = dict.fromkeys(families, 1 / len(families)), Domain.fit(data)
    model = Model(data, members, weights, domain, None)
    if data.schema.target.classes:
        return model
    residuals = Residuals(data.y, model.estimate(data.X), domain.nearest(data.X)[0], data.mixes)
    return Model(data, members, weights, domain, Intervals.fit(residuals, domain.spacing, 0.9))
