"""Finished trials, kept in an Optuna storage so that no trial is ever run twice."""

from collections.abc import Iterable
from typing import Any

import optuna
from optuna.trial import FrozenTrial

from pozzolan.errors import PozzolanError
from pozzolan.logs import silenced
from pozzolan.search.trial import Outcome, Trial, key_of

FORMAT_VERSION = 1


class Archive:
    """Earlier trials, which are recalled and not run again. This one keeps no new ones."""

    def __init__(self, trials: Iterable[Trial] = ()) -> None:
        self._outcomes = {(trial.number, key_of(trial.params)): trial.outcome for trial in trials}

    def recall(self, number: int, params: dict[str, Any]) -> Outcome | None:
        return self._outcomes.get((number, key_of(params)))

    def keep(self, trial: FrozenTrial, params: dict[str, Any], outcome: Outcome) -> None:
        pass


class StoredArchive(Archive):
    """One stored study. Only finished trials enter it, each in one transaction, so a kill leaves it whole."""

    def __init__(self, storage: optuna.storages.BaseStorage, name: str, objectives: list[str]) -> None:
        directions = [optuna.study.StudyDirection.MINIMIZE] * len(objectives)
        with silenced("optuna"):
            self._study = optuna.create_study(
                storage=storage, study_name=name, directions=directions, load_if_exists=True
            )
        if (stored_format := self._study.user_attrs.get("format_version")) is None:
            self._study.set_user_attr("objectives", objectives)
            self._study.set_user_attr("format_version", FORMAT_VERSION)
        elif stored_format > FORMAT_VERSION:
            raise PozzolanError(f"The study '{name}' was made by a newer Pozzolan. Upgrade to resume it.")
        self._outcomes = {
            (kept["number"], key_of(kept["params"])): Outcome.model_validate_json(kept["outcome"])
            for trial in self._study.get_trials(deepcopy=False)
            if "outcome" in (kept := trial.user_attrs)
        }

    def keep(self, trial: FrozenTrial, params: dict[str, Any], outcome: Outcome) -> None:
        # As text, because a database may reorder the keys of a JSON object.
        stored = outcome.model_dump_json(exclude={"predicted"})
        trial.user_attrs = {"number": trial.number, "params": params, "outcome": stored}
        self._study.add_trial(trial)
