"""Finished trials, kept in an Optuna storage so that no trial is ever run twice."""

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import optuna
from optuna.trial import FrozenTrial

from pozzolan.errors import PozzolanError
from pozzolan.search.problem import Outcome

if TYPE_CHECKING:
    from pozzolan.search.study import Trial

FORMAT_VERSION = 1


class Archive:
    """One stored study. Only finished trials enter it, each in one transaction, so a kill leaves it whole."""

    def __init__(self, storage: optuna.storages.BaseStorage, name: str, objectives: list[str]) -> None:
        directions = [optuna.study.StudyDirection.MINIMIZE] * len(objectives)
        self._study = optuna.create_study(
            storage=storage, study_name=name, directions=directions, load_if_exists=True
        )
        if (stored_format := self._study.user_attrs.get("format_version")) is None:
            self._study.set_user_attr("objectives", objectives)
            self._study.set_user_attr("format_version", FORMAT_VERSION)
        elif stored_format > FORMAT_VERSION:
            raise PozzolanError(f"The study '{name}' was made by a newer Pozzolan. Upgrade to resume it.")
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


class Replay(Archive):
    """The trials of one earlier search, in place of a stored study."""

    def __init__(self, trials: Iterable["Trial"]) -> None:
        self._stored = {(t.number, key_of(t.params)): t.outcome.model_dump_json() for t in trials}

    def keep(self, trial: FrozenTrial, params: dict[str, Any], outcome: Outcome) -> None:
        pass


def open_storage(uri: str) -> optuna.storages.RDBStorage:
    # A file may be busy with another command, and a server may drop a connection during a long trial.
    options: dict[str, Any]
    options = {"connect_args": {"timeout": 60}} if uri.startswith("sqlite") else {"pool_pre_ping": True}
    return optuna.storages.RDBStorage(uri, options)


def key_of(params: dict[str, Any]) -> str:
    return json.dumps(params, sort_keys=True)
