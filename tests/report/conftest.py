"""Small registered models of simulated concretes, and what the report makes of them."""

from functools import cache
from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest

from pozzolan.api.train import run_stages
from pozzolan.data.compiling import compile_tables
from pozzolan.data.reading import from_frame
from pozzolan.listener import Listener
from pozzolan.models.storage import load_model
from pozzolan.pipeline.report import gather
from pozzolan.pipeline.results import Results
from pozzolan.recipe import build_recipe
from pozzolan.tracking.registry import MODEL, RESULTS, Registry
from pozzolan.tracking.workspace import Workspace
from pozzolan.workers.local import InlineWorker
from tests.simulated import concretes, graded

MARKUP = "=<img src=x onerror=alert(1)> $\\oops{$ 水泥 {{7*7}}"
LINEAR = {"families": ["linear"], "trials": 1}


def strength():
    """Ten laboratories, each base concrete with and without fibre, and one repeated row."""
    plain = concretes(70).to_frame().assign(Source=np.repeat([f"lab {n}" for n in "abcdefghij"], 21))
    table = pd.concat([plain.assign(**{"Fibre (kg/m3)": dose}) for dose in (0, 30)], ignore_index=True)
    search = {"families": ["linear", "svm", "xgboost"], "trials": 10, "pareto": ["linear"]}
    return table.iloc[[*table.index, 0]], {"source": "Source"}, {"search": search}


def grade():
    """Three classes, a category and gaps, with markup in a header and in labels."""
    table = graded(60, ("low", "middling", MARKUP)).to_frame().drop(columns="Age (days)")
    table[MARKUP] = ["north", MARKUP] * 30
    table.loc[::7, "Sand (kg/m3)"] = np.nan
    return table, {"target": "Grade", "inputs": [MARKUP]}, {"search": LINEAR}


def bare():
    """Thirty rows of one input with no role or unit, and a target of either sign."""
    x = np.linspace(-3, 3, 30).round(2)
    table = pd.DataFrame({"x": x, "y": 100 * x + np.random.default_rng(0).normal(0, 20, 30)})
    return table, {"target": "y"}, {"search": LINEAR}


def leaky():
    sections = {"search": LINEAR, "validation": {"protocol": "random_rows"}}
    return concretes(40).to_frame(), {}, sections


def expanded():
    if not find_spec("sdv"):
        pytest.skip("SDV is not installed")
    return concretes(120, (28,)).to_frame(), {}, {"search": LINEAR, "synthesis": {"rows": 40}}


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """Gives the workspace, once it has the model of this name."""
    workspace = Workspace(tmp_path_factory.mktemp("report"))

    @cache
    def train(name):
        table, decisions, sections = {f.__name__: f for f in (strength, grade, bare, leaky, expanded)}[name]()
        recipe = build_recipe({"name": name, "data": {"files": [], **decisions}, **sections})
        compiled = compile_tables([from_frame(table.reset_index(drop=True))], recipe.data)
        run_stages(recipe, compiled, workspace, InlineWorker(), Listener())
        return workspace

    return train


@pytest.fixture(scope="session")
def evidence(trained):
    @cache
    def of(name):
        registry = Registry(trained(name))
        with registry.files(registry.find(name)) as files:
            return gather(name, Results(files / RESULTS), load_model(files / MODEL), InlineWorker())

    return of


@pytest.fixture(scope="session")
def exhibits(evidence):
    return cache(lambda part, name: {each.name: each for each in part.exhibits(evidence(name))})
