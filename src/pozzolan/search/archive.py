"""Finished trials, kept in an Optuna storage so that no trial is ever run twice."""

import json
from typing import Any

import optuna
from optuna.trial import FrozenTrial

from pozzolan.search.problem import Outcome

FORMAT_VERSION = 1


class Archive:
    """One stored study. Only finished trials enter it, each in one transaction, so a kill leaves it whole."""

    def __init__(self, storage: optuna.storages.BaseStorage, name: str, objectives: list[str]) -> None:
        directions = [optuna.study.StudyDirection.MINIMIZE] * len(objectives)
        self._study = optuna.create_study(
            storage=storage, study_name=name, directions=directions, load_if_exists=True
        )
        if not self._study.user_attrs:
            self._study.set_user_attr("format_version", FORMAT_VERSION)
            self._study.set_user_attr("objectives", objectives)
        self._stored = {
            (trial.user_attrs["number"], key_of(trial.user_attrs["params"])): trial.user_attrs["outcome"]
            for trial in self._study.get_trials(deepcopy=False)
            if "outcome" in trial.user_attrs
        }

    def recall(self, number: int, params: dict[str, Any]) -> Outcome | None:
        stored = self._stored.get((number, key_of(params)))
        return Outcome.model_validate_json(stored) if stored else None

    def keep(self, trial: FrozenTrial, params: dict[str, Any], outcome: Outcome) -> None:
        # As text, because a database may reorder the keys of a JSON object.
        stored = outcome.model_dump_json(exclude={"predicted"})
        trial.user_attrs = {"number": trial.number, "params": params, "outcome": stored}
        self._study.add_trial(trial)


def open_storage(uri: str) -> optuna.storages.RDBStorage:
    storage = optuna.storages.RDBStorage(uri)
    if storage.engine.name == "sqlite":
        with storage.engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode=WAL")
    return storage


def key_of(params: dict[str, Any]) -> str:
    return json.dumps(params, sort_keys=True)
