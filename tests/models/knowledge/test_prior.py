import numpy as np
import pytest

from pozzolan.data.catalogue import PUBLIC
from pozzolan.data.compiling import compile_files
from pozzolan.data.schema import Column, Role, Schema, Target
from pozzolan.data.spec import DataSpec
from pozzolan.models.knowledge import design_matrix
from pozzolan.models.knowledge.fitting import Laboratory, fit_priors, pool, public_tables, textbook
from pozzolan.models.knowledge.prior import shipped_priors
from pozzolan.models.knowledge.terms import Ingredients
from tests.simulated import SCHEMA, concretes


def terms(row, *columns):
    inputs = tuple(Column(name=name, role=role, unit=unit) for name, role, unit in columns)
    X = np.array([row], dtype=float)
    found = Ingredients.find(Schema(inputs=inputs, target=Target(name="y")), X)
    return {name: values[0] for name, values in found.terms(X).items()}


def test_one_mix_has_the_same_terms_in_masses_and_in_shares():
    in_masses = terms(
        [400, 40, 198, 250, 750],
        ("Cement", Role.CEMENT, "kg/m3"),
        ("Metakaolin", Role.OTHER_BINDER, "kg/m3"),
        ("Water", Role.WATER, "l/m3"),
        ("RCA", Role.COARSE_AGGREGATE, "kg/m3"),
        ("Gravel", Role.COARSE_AGGREGATE, "kg/m3"),
    )
    in_shares = terms(
        [674.22, 10, 0.45, 25],
        ("Cement", Role.CEMENT, "lb/yd3"),
        ("Metakaolin", Role.OTHER_BINDER, "%"),
        ("w/b", Role.WATER_BINDER, None),
        ("RCA", Role.COARSE_AGGREGATE, "%"),
    )
    assert in_shares == pytest.approx(in_masses, abs=1e-4)
    assert [in_masses[name] for name in ("water_binder", "metakaolin", "recycled_stone")] == pytest.approx(
        [0, 1 / 11, 0.25]
    )


def test_every_shipped_prior_expects_less_of_more_water_and_more_of_age():
    X = concretes(50, (28,)).X
    ingredients = Ingredients.find(SCHEMA, X)
    for prior in shipped_priors().priors:
        usual, wetter, older = (
            design_matrix(ingredients, prior.names, X + water * np.eye(6)[2], np.full(50, days)) @ prior.mean
            for water, days in ((0, 28), (10, 28), (0, 90))
        )
        assert (wetter < usual).all()
        assert (usual < older).all()


def test_a_public_table_gets_the_prior_that_has_not_seen_it(tmp_path):
    uci = compile_files(DataSpec(files=(PUBLIC + "hpc",)), tmp_path).dataset
    ingredients = Ingredients.find(uci.schema, uci.X)
    for rows in (uci.X, uci.X[500:503], uci.X[:1]):
        assert "hpc" not in shipped_priors().unacquainted_with(ingredients, rows).tables
    X = concretes(50).X
    assert shipped_priors().unacquainted_with(Ingredients.find(SCHEMA, X), X).tables == (
        "hpc",
        "boxcrete",
        "uhpc",
    )


def test_pooling_recovers_the_mean_and_spread_of_simulated_laboratories():
    start = textbook()
    spread, size = np.sqrt(start.covariance.diagonal()), len(start.mean)
    truths = start.mean + spread * np.random.default_rng(0).normal(1, 2, (200, size))
    found = pool(start, [Laboratory(1e6 * np.eye(size), 1e6 * truth) for truth in truths])
    assert np.mean((found.mean - start.mean) / spread) == pytest.approx(1, abs=0.1)
    assert np.mean(np.sqrt(found.covariance.diagonal()) / spread) == pytest.approx(2, abs=0.1)


def test_the_shipped_priors_are_what_the_script_fits(mirror):
    fitted, shipped = fit_priors(public_tables()), shipped_priors()
    assert fitted.checksums == shipped.checksums
    for ours, theirs in zip(fitted.priors, shipped.priors, strict=True):
        assert ours.mean == pytest.approx(theirs.mean, abs=1e-3)
        assert ours.covariance == pytest.approx(theirs.covariance, abs=1e-4)
