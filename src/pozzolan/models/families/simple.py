"""scikit-learn's learners that are not ensembles."""

from typing import Any

from pozzolan.models.family import Choice, Family, Range, Settings
from pozzolan.models.training import Training


def _svm(training: Training, settings: Settings, seed: int) -> Any:
    from sklearn import calibration, svm

    if not training.classifies:
        return svm.SVR(**settings)
    machine = svm.SVC(**{name: value for name, value in settings.items() if name != "epsilon"})
    return calibration.CalibratedClassifierCV(machine, cv=3, ensemble=False)


def _knn(training: Training, settings: Settings, seed: int) -> Any:
    from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

    kind = KNeighborsClassifier if training.classifies else KNeighborsRegressor
    return kind(**{**settings, "n_neighbors": min(settings.get("n_neighbors", 5), len(training.z))})


def _linear(training: Training, settings: Settings, seed: int) -> Any:
    from sklearn.linear_model import LogisticRegression, Ridge

    rest = dict(settings)
    alpha = rest.pop("alpha", 1.0)
    if training.classifies:
        return LogisticRegression(**{"C": 1 / alpha, "max_iter": 1000, **rest}, random_state=seed)
    return Ridge(alpha, **rest)


def _naive_bayes(training: Training, settings: Settings, seed: int) -> Any:
    from sklearn.naive_bayes import GaussianNB

    return GaussianNB(**settings)


SVM = Family(
    "svm",
    "SVM",
    _svm,
    {
        "C": Range(0.1, 100, start=5.0, log=True),
        "gamma": Range(0.002, 0.5, start=0.03, log=True),
        "epsilon": Range(0.01, 0.3, start=0.1, log=True),
    },
    max_rows=3000,
)
KNN = Family(
    "knn",
    "KNN",
    _knn,
    {"n_neighbors": Range(1, 50, start=7, log=True), "weights": Choice(("uniform", "distance"), "distance")},
    max_rows=10_000,
)
LINEAR = Family("linear", "Linear", _linear, {"alpha": Range(1e-3, 100, start=1.0, log=True)})
NAIVE_BAYES = Family(
    "naive_bayes",
    "Naive Bayes",
    _naive_bayes,
    {"var_smoothing": Range(1e-6, 3, start=0.1, log=True)},
    regresses=False,
)
