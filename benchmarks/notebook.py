"""The rival of `pozzolan train`: what a researcher would write with Optuna, scikit-learn, SHAP and MLflow.

    python notebook.py TRIALS

It reads train.csv (inputs, the target, then `mix`) and test.csv, and writes predicted.csv.
"""

import sys
from functools import partial

import mlflow
import optuna
import pandas as pd
import shap
from sklearn.ensemble import AdaBoostRegressor, GradientBoostingRegressor, RandomForestRegressor
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.tree import DecisionTreeRegressor
from xgboost import XGBRegressor


def size(trial):
    return {"n_estimators": trial.suggest_int("n_estimators", 50, 500), "random_state": 0}


def depth(trial):
    return {"max_depth": trial.suggest_int("max_depth", 2, 12)}


def rate(trial):
    return {"learning_rate": trial.suggest_float("learning_rate", 0.01, 0.3, log=True)}


def forest(trial):
    return RandomForestRegressor(
        **size(trial), **depth(trial), max_features=trial.suggest_float("features", 0.3, 1)
    )


def adaboost(trial):
    return AdaBoostRegressor(DecisionTreeRegressor(**depth(trial)), **size(trial), **rate(trial))


def boosted(kind, trial):
    return kind(
        **size(trial), **depth(trial), **rate(trial), subsample=trial.suggest_float("subsample", 0.5, 1)
    )


def objective(build, trial):
    model, scoring = build(trial), "neg_root_mean_squared_error"
    error = -cross_val_score(model, X, y, groups=mixes, cv=GroupKFold(), scoring=scoring).mean()
    with mlflow.start_run(nested=True):
        mlflow.log_params(trial.params)
        mlflow.log_metric("rmse", error)
    return error


train = pd.read_csv("train.csv")
mixes, y = train.pop("mix"), train.pop(train.columns[-1])
inputs = pd.get_dummies(train, dtype=float)
X = inputs.to_numpy()
new = (
    pd.get_dummies(pd.read_csv("test.csv"), dtype=float)
    .reindex(columns=inputs.columns, fill_value=0)
    .to_numpy()
)
studies = {}
for build in (forest, adaboost, partial(boosted, GradientBoostingRegressor), partial(boosted, XGBRegressor)):
    studies[build] = optuna.create_study(
        storage="sqlite:///optuna.db", sampler=optuna.samplers.TPESampler(seed=0)
    )
    with mlflow.start_run():
        studies[build].optimize(partial(objective, build), n_trials=int(sys.argv[1]))
build = min(studies, key=lambda each: studies[each].best_value)
winner = build(studies[build].best_trial).fit(X, y)
explainer = shap.Explainer(winner.predict, X[:20]) if build is adaboost else shap.TreeExplainer(winner)
with mlflow.start_run():
    mlflow.log_dict({"importance": abs(explainer(new).values).mean(axis=0).tolist()}, "shap.json")
    mlflow.sklearn.log_model(
        winner, name="winner", serialization_format="cloudpickle", registered_model_name="m"
    )
pd.DataFrame({"prediction": winner.predict(new)}).to_csv("predicted.csv", index=False)
