from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pozzolan.models.domain import Domain
from tests.simulated import SCHEMA, concretes


def warnings(domain, X):
    return domain.warn(SCHEMA, X, domain.nearest(X)[0])


def with_mortars():
    """Half are mortars, from very lean to very rich, so that each input alone has a wide range."""
    data = concretes(160, (28,))
    X = data.X.copy()
    X[80:, :3] *= np.linspace(0.3, 2.2, 80)[:, None]
    X[80:, 3], X[80:, 4] = X[80:, 3] + X[80:, 4], 0
    return replace(data, X=X)


def test_a_concrete_with_a_mortars_water_is_flagged():
    dry = np.array([[250, 0, 95, 800, 1050, 28.0]])
    domain = Domain.fit(with_mortars()).replace(reach=np.inf)
    assert warnings(domain.knowing(None), dry)[0] == ""
    assert "water (kg/m3) is 95, and tested mixes of its kind have 15" in warnings(domain, dry)[0]


def test_a_tested_amount_that_training_had_rounded_is_in_range():
    data = concretes(40)
    driest, domain = data.X[[data.X[:, 2].argmin()]], Domain.fit(data)
    step = np.eye(6)[2]
    assert warnings(domain, driest - 0.05 * step)[0] == "" != warnings(domain, driest - step)[0]


def test_a_concrete_with_no_cement_is_flagged_though_a_mortar_had_none():
    data = with_mortars()
    data.X[-1, 0] = 0
    domain = Domain.fit(data).replace(reach=np.inf)
    assert "No tested mix is of this kind" in warnings(domain, np.array([[0, 200, 160, 800, 1050, 28.0]]))[0]


@given(st.integers(3, 40), st.integers(0, 1000))
def test_a_row_that_trained_is_never_flagged_even_if_its_mix_has_other_amounts(mixes, seed):
    data = concretes(mixes, seed=seed)
    data = replace(data, X=(data.X * np.random.default_rng(seed).uniform(0.7, 1.3, data.X.shape)).round())
    assert set(warnings(Domain.fit(data), data.X)) == {""}


def test_few_unseen_mixes_are_flagged():
    flagged = warnings(Domain.fit(concretes(200)), concretes(1000, (28,), seed=1).X) != ""
    assert 0.01 < flagged.mean() < 0.1


def test_the_training_rows_are_not_stored_twice():
    assert '"data"' not in Domain.fit(concretes()).model_dump_json()
