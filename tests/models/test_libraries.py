import os
import shutil
import subprocess
import sys
from importlib.metadata import PackageNotFoundError
from pathlib import Path

import pytest
from packaging.requirements import Requirement

import pozzolan
from pozzolan.models import requirements as libraries
from pozzolan.models.storage import save_model, served_requirements
from tests.fitted import fitted
from tests.simulated import concretes

NEW_FAMILY = """
from pozzolan.models.family import Family, Range
from pozzolan.models.library import Library

class Own(Library):
    name, module, packages = "other", "json", ("rich",)

def build(training, settings, seed):
    from sklearn.linear_model import Lasso
    return Lasso(**settings)

LASSO = Family("lasso", "LASSO", build, {"alpha": Range(1e-3, 1, start=0.01)}, library=Own())
"""


def python(code, first_on_path):
    path = os.pathsep.join(map(str, [first_on_path, *sys.path]))
    done = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | {"PYTHONPATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done


def test_a_new_family_is_one_file(tmp_path):
    copy = shutil.copytree(Path(pozzolan.__file__).parent, tmp_path / "pozzolan")
    (copy / "models/families/lasso.py").write_text(NEW_FAMILY)
    code = f"""
from pathlib import Path
from pozzolan.models.storage import *
from pozzolan.figures.labels import family_name
from tests.fitted import fitted, REGRESSORS
from tests.simulated import concretes
save_model(fitted(concretes(10), "lasso"), folder := Path({str(tmp_path / "model")!r}))
print(*load_model(folder).members, family_name("lasso"), served_requirements(folder)[-1])
"""
    assert python(code, tmp_path).stdout.startswith("lasso LASSO rich==")


def test_without_openmp_xgboost_says_what_to_install_and_the_other_families_work(tmp_path):
    for name in ("xgboost", "gaussian_process"):
        save_model(fitted(concretes(10), name), tmp_path / "models" / name)
    (tmp_path / "xgboost.py").write_text("raise ValueError('libxgboost.dylib could not be loaded')")
    code = f"""
import sys, pathlib, pytest
from pozzolan import PozzolanError
from pozzolan.models.families import choose_families
from pozzolan.models.storage import load_model
models = pathlib.Path({str(tmp_path / "models")!r})
load_model(models / "gaussian_process")
assert "optuna" not in sys.modules  # which a served model lacks
for attempt in (lambda: choose_families(["xgboost"], False), lambda: load_model(models / "xgboost")):
    with pytest.raises(PozzolanError, match="^xgboost cannot.*brew install libomp"):
        attempt()
for _ in range(2):
    print(*(family.name for family in choose_families([], False)))
"""
    done = python(code, tmp_path)
    assert done.stdout == "gaussian_process extra_trees\n" * 2
    assert done.stderr.count("brew install libomp") == 1


def test_served_requirements_follow_from_the_members(tmp_path):
    for name in ("xgboost", "linear"):
        save_model(fitted(concretes(10), name), tmp_path / name)
    assert not any("xgboost" in line for line in served_requirements(tmp_path / "linear"))
    lines = list(map(Requirement, served_requirements(tmp_path / "xgboost")))
    for platform in ("linux", "win32", "darwin"):
        names = [
            each.name for each in lines if not each.marker or each.marker.evaluate({"sys_platform": platform})
        ]
        assert sum("xgboost" in name for name in names) == 1
        assert platform != "darwin" or "xgboost" in names


@pytest.mark.parametrize(
    ("installed", "command"),
    [
        ({"xgboost": "3.2.0"}, None),
        ({"xgboost": "3.0.0"}, "pip install xgboost==3.2.0"),
        ({}, "pip install xgboost==3.2.0"),
    ],
)
def test_a_mac_is_never_told_to_install_the_build_that_it_lacks(installed, command, monkeypatch):
    def version(name):
        if name not in installed:
            raise PackageNotFoundError
        return installed[name]

    monkeypatch.setattr(libraries, "version", version)
    assert libraries.pip_command({"xgboost-cpu": "3.2.0"}) == command
