"""Every family: a learner with its search space and good starting points."""

from collections.abc import Callable, Sequence
from typing import Any

from optuna.distributions import CategoricalDistribution as Choice
from optuna.distributions import FloatDistribution as Float
from optuna.distributions import IntDistribution as Int
from sklearn import calibration, ensemble, linear_model, naive_bayes, neighbors, svm, tree
from xgboost import XGBClassifier, XGBRegressor

from pozzolan.errors import PozzolanError
from pozzolan.learn.family import Family, Settings
from pozzolan.learn.gaussian_process import GaussianProcess
from pozzolan.learn.sizes import first_trees, rounds, running_means, staged
from pozzolan.learn.training import Training

ROWS_PER_TREE = 4000


def _constraints(training: Training) -> tuple[int, ...] | None:
    if training.rising is None:
        return None
    return tuple(int(i == training.rising) for i in range(training.F.shape[1]))


def _forest(regressor: type, classifier: type) -> Callable[[Training, Settings, int], Any]:
    def build(training: Training, settings: Settings, seed: int) -> Any:
        bound = {"bootstrap": True, "max_samples": ROWS_PER_TREE} if len(training.z) > ROWS_PER_TREE else {}
        kind = classifier if training.classifies else regressor
        return kind(**{**bound, **settings}, random_state=seed)

    return build


def _tree(training: Training, **settings: Any) -> Any:
    return (tree.DecisionTreeClassifier if training.classifies else tree.DecisionTreeRegressor)(**settings)


def _bagging(training: Training, settings: Settings, seed: int) -> Any:
    rest = dict(settings)
    base = _tree(training, min_samples_leaf=rest.pop("min_samples_leaf", 1))
    rows = round(rest.pop("max_samples", 1.0) * min(len(training.z), ROWS_PER_TREE))
    kind = ensemble.BaggingClassifier if training.classifies else ensemble.BaggingRegressor
    return kind(base, **rest, max_samples=rows, random_state=seed)


def _adaboost(training: Training, settings: Settings, seed: int) -> Any:
    rest = dict(settings)
    base = _tree(training, max_depth=rest.pop("max_depth", 3), max_features=rest.pop("max_features", None))
    kind = ensemble.AdaBoostClassifier if training.classifies else ensemble.AdaBoostRegressor
    return kind(base, **rest, random_state=seed)


def _gradient_boosting(training: Training, settings: Settings, seed: int) -> Any:
    kind = ensemble.GradientBoostingClassifier if training.classifies else ensemble.GradientBoostingRegressor
    return kind(**settings, random_state=seed)


def _xgboost(training: Training, settings: Settings, seed: int) -> Any:
    kind = XGBClassifier if training.classifies else XGBRegressor
    if training.features.engineered:
        settings = {"max_bin": 64, **settings}  # a third faster, and a few hundred mixes need no finer cuts
    return kind(**settings, monotone_constraints=_constraints(training), n_jobs=1, random_state=seed)


def _svm(training: Training, settings: Settings, seed: int) -> Any:
    if not training.classifies:
        return svm.SVR(**settings)
    machine = svm.SVC(**{name: value for name, value in settings.items() if name != "epsilon"})
    return calibration.CalibratedClassifierCV(machine, cv=3, ensemble=False)


def _knn(training: Training, settings: Settings, seed: int) -> Any:
    kind = neighbors.KNeighborsClassifier if training.classifies else neighbors.KNeighborsRegressor
    return kind(**{**settings, "n_neighbors": min(settings.get("n_neighbors", 5), len(training.z))})


def _linear(training: Training, settings: Settings, seed: int) -> Any:
    rest = dict(settings)
    alpha = rest.pop("alpha", 1.0)
    if training.classifies:
        return linear_model.LogisticRegression(
            **{"C": 1 / alpha, "max_iter": 1000, **rest}, random_state=seed
        )
    return linear_model.Ridge(alpha, **rest)


_FOREST_SPACE = {"max_features": Float(0.2, 1), "min_samples_leaf": Int(1, 8, log=True)}

FAMILIES = {
    family.name: family
    for family in (
        Family(
            "gaussian_process",
            lambda training, settings, seed: GaussianProcess.fit(training, seed, **settings),
            starts=({"views": 1, "steps": 2, "rows": 800}, {"views": 2}, {"views": 4}),
            trust=8,
            ages_soundly=True,
            library="pozzolan",
            classifies=False,
        ),
        Family(
            "random_forest",
            _forest(ensemble.RandomForestRegressor, ensemble.RandomForestClassifier),
            _FOREST_SPACE,
            starts=({"max_features": 0.4, "min_samples_leaf": 1},),
            sizes=(5, 10, 20, 40),
            stages=running_means,
            final_size=150,
        ),
        Family(
            "extra_trees",
            _forest(ensemble.ExtraTreesRegressor, ensemble.ExtraTreesClassifier),
            _FOREST_SPACE,
            starts=({"max_features": 0.5, "min_samples_leaf": 1},),
            sizes=(5, 10, 20, 40),
            stages=running_means,
            final_size=100,
            detrends=True,
            curves=True,
            ages_soundly=True,
        ),
        Family(
            "bagging",
            _bagging,
            {"max_samples": Float(0.4, 1), "min_samples_leaf": Int(1, 8, log=True)},
            starts=({"max_samples": 1.0, "min_samples_leaf": 1},),
            sizes=(5, 10, 20, 30),
            stages=running_means,
            final_size=100,
        ),
        Family(
            "adaboost",
            _adaboost,
            {
                "max_depth": Int(2, 12),
                "max_features": Float(0.2, 1),
                "learning_rate": Float(0.05, 2, log=True),
            },
            starts=({"max_depth": 9, "max_features": 0.4, "learning_rate": 1.0},),
            sizes=(5, 10, 20, 40, 60),
            stages=first_trees,
            max_rows=10_000,
        ),
        Family(
            "gradient_boosting",
            _gradient_boosting,
            {
                "learning_rate": Float(0.02, 0.3, log=True),
                "max_depth": Int(2, 6),
                "subsample": Float(0.4, 1),
                "max_features": Float(0.15, 0.7),
                "min_samples_leaf": Int(1, 20, log=True),
            },
            starts=(
                {
                    "learning_rate": 0.07,
                    "max_depth": 4,
                    "subsample": 0.7,
                    "max_features": 0.3,
                    "min_samples_leaf": 4,
                },
            ),
            sizes=(10, 25, 50, 100, 175, 250),
            stages=staged,
        ),
        Family(
            "xgboost",
            _xgboost,
            {
                "learning_rate": Float(0.02, 0.3, log=True),
                "max_depth": Int(2, 8),
                "subsample": Float(0.4, 1),
                "colsample_bynode": Float(0.15, 1),
                "min_child_weight": Float(0.3, 20, log=True),
                "reg_lambda": Float(0.1, 30, log=True),
            },
            starts=(
                {
                    "learning_rate": 0.06,
                    "max_depth": 4,
                    "subsample": 0.7,
                    "colsample_bynode": 0.4,
                    "min_child_weight": 1.0,
                    "reg_lambda": 3.0,
                },
            ),
            sizes=(10, 25, 50, 100, 200, 400),
            stages=rounds,
            detrends=True,
            ages_soundly=True,
            library="xgboost",
        ),
        Family(
            "svm",
            _svm,
            {
                "C": Float(0.1, 100, log=True),
                "gamma": Float(0.002, 0.5, log=True),
                "epsilon": Float(0.01, 0.3, log=True),
            },
            starts=({"C": 5.0, "gamma": 0.03, "epsilon": 0.1},),
            max_rows=3000,
        ),
        Family(
            "knn",
            _knn,
            {"n_neighbors": Int(1, 50, log=True), "weights": Choice(("uniform", "distance"))},
            starts=({"n_neighbors": 7, "weights": "distance"},),
            max_rows=10_000,
        ),
        Family("linear", _linear, {"alpha": Float(1e-3, 100, log=True)}, starts=({"alpha": 1.0},)),
        Family(
            "naive_bayes",
            lambda training, settings, seed: naive_bayes.GaussianNB(**settings),
            {"var_smoothing": Float(1e-6, 3, log=True)},
            starts=({"var_smoothing": 0.1},),
            regresses=False,
        ),
    )
}
DEFAULT_FAMILIES = ("gaussian_process", "xgboost", "extra_trees")
DEFAULT_CLASSIFIERS = ("xgboost", "extra_trees", "random_forest", "svm", "knn", "linear", "naive_bayes")


def choose_families(names: Sequence[str], classifies: bool) -> list[Family]:
    """The named families, or with no names the default ones."""
    fitting = [name for name, each in FAMILIES.items() if (each.classifies if classifies else each.regresses)]
    for name in names:
        if name not in fitting:
            what = "classes" if classifies else "a number"
            raise PozzolanError(f"No family '{name}' predicts {what}. Choose from: {', '.join(fitting)}.")
    default = DEFAULT_CLASSIFIERS if classifies else DEFAULT_FAMILIES
    return [FAMILIES[name] for name in dict.fromkeys(names or default)]
