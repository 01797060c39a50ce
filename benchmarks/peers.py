"""One AutoML peer on one fold. It runs in an environment of its own, which need not have Pozzolan.

    python peers.py autogluon|flaml SECONDS

It reads train.csv (inputs, the target, then `mix`) and test.csv, and writes predicted.csv.
"""

import sys

import pandas as pd


def autogluon(inputs, target, mixes, new, seconds):
    from autogluon.tabular import TabularPredictor

    table = inputs.assign(target=target, bag=mixes.rank(method="dense").astype(int) % 8)
    predictor = TabularPredictor("target", problem_type="regression", groups="bag", verbosity=0)
    no_stacking = {"dynamic_stacking": False, "num_stack_levels": 0}
    return predictor.fit(
        table, presets="best_quality", time_limit=seconds, num_cpus=1, **no_stacking
    ).predict(new)


def flaml(inputs, target, mixes, new, seconds):
    from flaml import AutoML

    known = pd.get_dummies(inputs, dtype=float)
    new = pd.get_dummies(new, dtype=float).reindex(columns=known.columns, fill_value=0)
    X, new_X = (each.fillna(known.median()).to_numpy() for each in (known, new))
    grouped = {"eval_method": "cv", "split_type": "group", "groups": mixes.to_numpy()}
    automl = AutoML(task="regression", metric="rmse", time_budget=seconds, n_jobs=1, seed=0, verbose=0)
    automl.fit(X, target.to_numpy(), **grouped)
    return automl.predict(new_X)


if __name__ == "__main__":
    peer = {"autogluon": autogluon, "flaml": flaml}[sys.argv[1]]
    train = pd.read_csv("train.csv")
    mixes, target = train.pop("mix"), train.pop(train.columns[-1])
    predicted = peer(train, target, mixes, pd.read_csv("test.csv"), int(sys.argv[2]))
    pd.DataFrame({"prediction": predicted}).to_csv("predicted.csv", index=False)
