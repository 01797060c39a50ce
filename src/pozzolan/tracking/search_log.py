"""A search in MLflow: a parent run, a run for each study under it, and a run for each trial under those."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from pozzolan.search.trial import Trial
from pozzolan.tracking.runs import Run, find_runs
from pozzolan.tracking.workspace import Workspace

METRICS_PER_FOLD = 3
HALF_WRITTEN = "half_written"


class SearchLog:
    """Takes up the parent run with the same `key`, unless that one went on to register a version.

    The caller holds the name's lock, so any of this workspace's runs that is still running was cut short.
    """

    def __init__(self, workspace: Workspace, name: str, key: str, tags: Mapping[str, str]) -> None:
        client, experiment = workspace.client, workspace.experiment(name)
        ours = f"tags.owner = '{workspace.owner}'"
        for run in list(find_runs(client, experiment, f"{ours} and attributes.status = 'RUNNING'")):
            if run.data.tags.get("level") == "trial":
                client.set_tag(run.info.run_id, "state", HALF_WRITTEN)
            client.set_terminated(run.info.run_id, "KILLED")
        for run in list(find_runs(client, experiment, f"{ours} and tags.state = '{HALF_WRITTEN}'")):
            client.delete_run(run.info.run_id)  # it is written again when it is replayed
        self._tags = {**tags, "owner": workspace.owner}
        earlier = next(iter(find_runs(client, experiment, f"{ours} and tags.search = '{key}'")), None)
        if earlier and "version" not in earlier.data.tags:
            self.parent = Run(client, experiment, earlier.info.run_id)
            client.update_run(self.parent.id, "RUNNING")
        else:
            self.parent = Run.start(workspace, name, name, {**self._tags, "level": "search", "search": key})
        self._tags["search_run"] = self.parent.id
        self.studies: dict[str, Run] = {}
        self._logged: set[str] = set()
        for run in find_runs(client, experiment, f"tags.search_run = '{self.parent.id}'"):
            if run.data.tags["level"] == "study":
                self.studies[run.data.tags["study"]] = Run(client, experiment, run.info.run_id)
            else:
                self._logged.add(run.data.tags["trial"])

    def log_trial(self, trial: Trial) -> None:
        study = f"{trial.partition}/{trial.study}"
        if (key := f"{study}/{trial.number}") in self._logged:
            return
        shared: dict[str, Any] = {
            "family": trial.family,
            "sampler": trial.sampler,
            "outer_fold": trial.partition,
        }
        if study not in self.studies:
            self.studies[study] = self.parent.child(
                f"{trial.study} ({trial.partition})", {**self._tags, "level": "study", "study": study}
            )
        if not trial.number:
            self.studies[study].log(params=shared)
        outcome = trial.outcome
        tags = {**self._tags, "level": "trial", "trial": key, "state": outcome.state}
        if outcome.reason:
            tags["reason"] = outcome.reason
        run = self.studies[study].child(f"{trial.study} {trial.number}", tags, outcome.seconds)
        metrics = {f"cv_{name}": value for name, value in outcome.scores.items()}
        if outcome.gap is not None:
            metrics["gap"] = outcome.gap
        folds = [
            {f"fold_{name}": each[name] for name in list(each)[:METRICS_PER_FOLD]} for each in outcome.folds
        ]
        run.log(metrics, {**shared, **trial.params, **outcome.settings}, steps=folds)
        run.end("FAILED" if outcome.state == "failed" else "FINISHED")

    @contextmanager
    def running(self) -> Iterator[None]:
        """Ends the parent and its studies however the block ends."""
        try:
            yield
        except BaseException as error:
            with suppress(Exception):  # the store may be what failed, and the next search tidies up
                self._end("FAILED" if isinstance(error, Exception) else "KILLED")
            raise
        self._end("FINISHED")

    def _end(self, status: str) -> None:
        for run in (*self.studies.values(), self.parent):
            run.end(status)


def finished_search(workspace: Workspace, name: str, key: str) -> tuple[Run, dict[str, Run]] | None:
    """The parent run and the studies' runs of the search that was logged in full under this key."""
    client, experiment = workspace.client, workspace.experiment(name)
    finished = f"tags.search = '{key}' and attributes.status = 'FINISHED'"
    if not (parent := next(iter(find_runs(client, experiment, finished, deleted_too=True)), None)):
        return None
    its_studies = f"tags.search_run = '{parent.info.run_id}' and tags.level = 'study'"
    studies = {
        run.data.tags["study"]: Run(client, experiment, run.info.run_id)
        for run in find_runs(client, experiment, its_studies, deleted_too=True)
    }
    return Run(client, experiment, parent.info.run_id), studies
