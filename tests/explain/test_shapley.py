import pytest

from pozzolan.explain.shapley import explain
from tests.fitted import CLASSIFIERS, REGRESSORS, fitted
from tests.simulated import concretes, graded


@pytest.mark.parametrize("families", [*([name] for name in REGRESSORS), REGRESSORS], ids="+".join)
def test_base_plus_contributions_is_the_prediction(families):
    data = concretes(30)
    model = fitted(data, *families)
    (explanation,) = explain(model, data.X[:8])
    assert explanation.base + explanation.values.sum(axis=1) == pytest.approx(model.estimate(data.X[:8]))


@pytest.mark.parametrize("family", CLASSIFIERS)
@pytest.mark.parametrize("classes", [("low", "high"), ("low", "middle", "high")])
def test_for_classes_they_add_up_to_the_probability(family, classes):
    data = graded(45, classes)
    model = fitted(data, family)
    explanations = explain(model, data.X[:5])
    assert [each.label for each in explanations] == list(classes[1:] if len(classes) == 2 else classes)
    for each in explanations:
        chances = model.estimate(data.X[:5])[:, classes.index(each.label)]
        assert each.base + each.values.sum(axis=1) == pytest.approx(chances, abs=1e-6)
