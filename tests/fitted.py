"""Models fitted without a search, for tests of what is done with one."""

from pozzolan.models.families import FAMILIES
from pozzolan.models.family import SIZE
from pozzolan.models.intervals import Residuals
from pozzolan.models.model import Model
from pozzolan.models.training import Training

REGRESSORS = [name for name, family in FAMILIES.items() if family.regresses]
CLASSIFIERS = [name for name, family in FAMILIES.items() if family.classifies]


def fitted(data, *families, size=20):
    """An equal blend. Its intervals come from its training errors, so they are too narrow."""
    training, members = Training.prepare(data), {}
    for name in families:
        family = FAMILIES[name]
        members[name] = family.fit(
            training, {**family.starts[0], **({SIZE: size} if family.sizes else {})}, 0
        )
    model = Model.around(data, members, dict.fromkeys(families, 1 / len(families)))
    distances = model.domain.nearest(data.X)[0]
    return model.calibrated(Residuals(data.y, model.estimate(data.X), distances, data.mixes), 0.9)
