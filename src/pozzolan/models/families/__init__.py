"""Every family of learners. To add one, add a module here that defines a `Family`.

Loading a model imports all these modules, so each imports its library inside its functions.
No benchmark tests the search spaces, starting points or limits on rows one by one.
"""

import logging
import pkgutil
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from pathlib import Path

from pozzolan.errors import PozzolanError
from pozzolan.models.families.gaussian_process import FIRST_FORMAT
from pozzolan.models.family import Family
from pozzolan.models.member import Member, Wrapping

FAMILIES = {
    family.name: family
    for module in pkgutil.iter_modules(__path__)
    for family in vars(import_module(f"{__name__}.{module.name}")).values()
    if isinstance(family, Family)
}
LIBRARIES = {each.name: each for each in (FIRST_FORMAT, *(family.library for family in FAMILIES.values()))}
ALL = "all"  # in place of a name: every family that suits the target
DEFAULT_FAMILIES = ("gaussian_process", "xgboost", "extra_trees")
DEFAULT_CLASSIFIERS = ("xgboost", "extra_trees", "random_forest", "svm", "knn", "linear", "naive_bayes")


def choose_families(names: Sequence[str], classifies: bool) -> list[Family]:
    """The named families, or with no names those of the default ones that can run here."""
    fitting = [name for name, each in FAMILIES.items() if (each.classifies if classifies else each.regresses)]
    names = [each for name in names for each in (fitting if name == ALL else [name])]
    for name in names:
        if name not in fitting:
            what = "classes" if classifies else "a number"
            choices = f"{', '.join(fitting)}, or {ALL}"
            raise PozzolanError(f"No family '{name}' predicts {what}. Choose from: {choices}.")
        FAMILIES[name].library.require()
    names = names or list(filter(_can_run, DEFAULT_CLASSIFIERS if classifies else DEFAULT_FAMILIES))
    return [FAMILIES[name] for name in dict.fromkeys(names)]


def load_member(folder: Path) -> Member:
    wrapping = Wrapping.load(folder / "member.json")
    if not (library := LIBRARIES.get(wrapping.library)):
        raise PozzolanError(f"This model uses {wrapping.library}. Upgrade Pozzolan to open it.")
    library.require()
    return Member(wrapping, library.load(folder, wrapping.classifies), library)


@cache  # so that it is said once
def _can_run(name: str) -> bool:
    if error := FAMILIES[name].library.import_error:
        logging.getLogger(__name__).warning("Going on without the family '%s': %s", name, error)
    return not error
