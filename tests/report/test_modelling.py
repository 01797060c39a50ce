from dataclasses import replace

import numpy as np

from pozzolan.data.schema import Target
from pozzolan.evaluation.fitting import Fitter
from pozzolan.models.model import Model
from pozzolan.recipe.sections import Search
from pozzolan.report.modelling import about_choice, about_model
from pozzolan.scoring.folds import FINAL, Plan, partition
from pozzolan.search.problem import Problem
from pozzolan.search.tuning import create_studies, tune
from pozzolan.workers.local import InlineWorker
from tests.simulated import SCHEMA, concretes

DATA = concretes(25, (7, 28))


def told(data, *families):
    everything = partition(FINAL, data, np.zeros(len(data), dtype=bool), 0, data.mixes)
    problem, search = Problem(data, Plan((everything,)), True, 0), Search(families=families, trials=1)
    selection = tune(problem, search, create_studies(problem, search), InlineWorker()).served
    members = Fitter(problem, InlineWorker(), selection).members(selection.weights(), everything.train)()
    model = Model.around(data, members, selection.weights())
    return " ".join([*about_choice(selection), *about_model(model, selection)])


def test_the_prior_its_origin_the_transform_the_constraints_and_the_choice_are_told():
    text = told(DATA, "gaussian_process", "extra_trees")
    for words in ("language model", "Yeh", "BOxCrete", "Kashem", "square root", "not to fall", "more water"):
        assert words in text
    assert "alone unless that mean lowered its cross-validated error by 2%" in text and "at most 10%" in text


def test_what_did_not_run_is_not_told():
    slump = replace(DATA, schema=SCHEMA.replace(target=Target(name="Slump (mm)", unit="mm")))
    for text in (told(slump, "gaussian_process"), told(DATA, "linear")):
        assert not any(words in text for words in ("prior", "constrained", "preferred", "water"))
