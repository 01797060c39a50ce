"""One MLflow run, as the stages write to it."""

import json
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from mlflow import MlflowClient, entities
from mlflow.exceptions import MlflowException

from pozzolan.data.dataset import Dataset
from pozzolan.tracking.workspace import Workspace

PARENT_TAG = "mlflow.parentRunId"
NAME_TAG = "mlflow.runName"


@dataclass(frozen=True)
class Run:
    client: MlflowClient
    experiment: str
    id: str

    @classmethod
    def start(cls, workspace: Workspace, experiment: str, name: str, tags: Mapping[str, str]) -> Self:
        experiment_id = workspace.experiment(experiment)
        run = workspace.client.create_run(experiment_id, run_name=name, tags=dict(tags))
        return cls(workspace.client, experiment_id, run.info.run_id)

    @classmethod
    def open(cls, workspace: Workspace, run_id: str) -> Self:
        return cls(workspace.client, workspace.client.get_run(run_id).info.experiment_id, run_id)

    @staticmethod
    def exists(workspace: Workspace, run_id: str) -> bool:
        """True even of a deleted run, which MLflow keeps until `mlflow gc`."""
        try:
            workspace.client.get_run(run_id)
        except MlflowException as error:
            if error.error_code != "RESOURCE_DOES_NOT_EXIST":
                raise
            return False
        return True

    def restore(self) -> bool:
        """Brings the run back, and says so, if it or its experiment was deleted."""
        if self.client.get_experiment(self.experiment).lifecycle_stage != "active":
            self.client.restore_experiment(self.experiment)  # with all of its runs
        elif self.client.get_run(self.id).info.lifecycle_stage != "active":
            self.client.restore_run(self.id)
        else:
            return False
        return True

    def child(self, name: str, tags: Mapping[str, str], seconds_ago: float = 0) -> Self:
        started = int((time.time() - seconds_ago) * 1000)
        run = self.client.create_run(self.experiment, started, {**tags, PARENT_TAG: self.id}, name)
        return type(self)(self.client, self.experiment, run.info.run_id)

    def log(
        self,
        metrics: Mapping[str, float] | None = None,
        params: Mapping[str, Any] | None = None,
        tags: Mapping[str, Any] | None = None,
        steps: Sequence[Mapping[str, float]] = (),
    ) -> None:
        """One write for everything. `steps` are metrics with a value for each fold, counted from 1."""
        now = int(time.time() * 1000)
        series = enumerate([metrics or {}, *steps])
        self.client.log_batch(
            self.id,
            [entities.Metric(key, value, now, step) for step, each in series for key, value in each.items()],
            [entities.Param(key, str(value)) for key, value in (params or {}).items()],
            [entities.RunTag(key, str(value)) for key, value in (tags or {}).items()],
        )

    def log_files(self, folder: Path, under: str) -> None:
        self.client.log_artifacts(self.id, str(folder), under)

    def fetch_files(self, under: str, folder: Path) -> Path:
        """Copies them into the folder, and returns where they are."""
        return Path(self.client.download_artifacts(self.id, under, str(folder)))

    def log_datasets(self, datasets: Mapping[str, Dataset], context: str, under: str) -> None:
        """`under` is where among the run's artifacts their files are."""
        inputs = [
            entities.DatasetInput(
                entities.Dataset(
                    name=name,
                    digest=data.digest,
                    source_type="local",
                    source=json.dumps({"uri": f"runs:/{self.id}/{under}"}),
                    profile=json.dumps({"num_rows": len(data), "num_mixes": data.mix_count}),
                ),
                [entities.InputTag("mlflow.data.context", context)],
            )
            for name, data in datasets.items()
        ]
        self.client.log_inputs(self.id, inputs)

    def end(self, status: str = "FINISHED") -> None:
        self.client.set_terminated(self.id, status)


def find_runs(
    client: MlflowClient, experiment: str, condition: str, deleted_too: bool = False
) -> Iterable[entities.Run]:
    """Every run that meets the condition, newest first."""
    token, view = None, entities.ViewType.ALL if deleted_too else entities.ViewType.ACTIVE_ONLY
    while True:
        page = client.search_runs([experiment], condition, view, page_token=token)
        yield from page
        if not (token := page.token):
            return
