"""A saved model as an MLflow model, which carries its code and serves where Pozzolan is not installed."""

import hashlib
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import mlflow.pyfunc
import pandas as pd
from mlflow.entities import LoggedModel, LoggedModelOutput
from mlflow.models import ModelSignature
from mlflow.types import ColSpec, Schema

from pozzolan.data.dataset import Dataset, decode
from pozzolan.data.schema import Target
from pozzolan.models.further import further_folders
from pozzolan.models.storage import FORMAT_VERSION, served_requirements
from pozzolan.tracking.registry import RESULTS
from pozzolan.tracking.runs import Run
from pozzolan.tracking.scratch import scratch


def log_model(
    run: Run, name: str, saved: Path, params: Mapping[str, Any], results: Path | None = None
) -> str:
    """Logs the model in the folder `saved`, with the `results` that vouch for it, and returns its id.

    A model that the run has logged already is not logged again.
    """
    ready = (each for each in _logged(run, "READY", f"source_run_id = '{run.id}'") if each.name == name)
    earlier = next((each for each in ready if each.tags.get("model_hash") == model_hash(saved)), None)
    model_id = earlier.model_id if earlier else _upload(run, name, saved, params, results)
    outputs = run.client.get_run(run.id).outputs
    if not outputs or model_id not in (each.model_id for each in outputs.model_outputs):
        run.client.log_outputs(run.id, [LoggedModelOutput(model_id, 0)])
    return model_id


def model_hash(saved: Path) -> str:
    manifests = ((folder / "model.json").read_bytes() for folder in (saved, *further_folders(saved)))
    return hashlib.sha256(b"".join(manifests)).hexdigest()[:16]


def discard_half_logged(run: Run, owner: str) -> None:
    """The caller holds the name's lock, so any of this owner's models that is still pending was cut short."""
    for model in _logged(run, "PENDING", "tags.model_hash != ''"):
        if run.client.get_run(str(model.source_run_id)).data.tags.get("owner") == owner:
            run.client.delete_logged_model(model.model_id)


def _logged(run: Run, status: str, condition: str) -> list[LoggedModel]:
    return run.client.search_logged_models([run.experiment], f"status = '{status}' AND {condition}")


def _upload(run: Run, name: str, saved: Path, params: Mapping[str, Any], results: Path | None) -> str:
    datasets = [Dataset.load(each) for each in (saved, *further_folders(saved))]
    example = _example(datasets)
    with scratch() as folder:
        code, model, package = (folder / part for part in ("pozzolan", "model", "package"))
        # All of it, because MLflow puts this copy first on the path of a program that loads the model.
        shutil.copytree(Path(__file__).parent.parent, code, ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copytree(saved, model)
        mlflow.pyfunc.save_model(
            str(package),
            loader_module="pozzolan.tracking.serving",
            data_path=str(model),
            code_paths=[str(code)],
            signature=_signature([data.schema.target for data in datasets]),
            input_example=example,
            pip_requirements=served_requirements(saved),
            metadata={"format_version": FORMAT_VERSION, "inputs": list(example)},
        )
        if results:
            shutil.copytree(results, package / RESULTS)
        texts = {key: str(value) for key, value in params.items()}
        tags = {"model_hash": model_hash(saved)}
        model_id = run.client.create_logged_model(run.experiment, name, run.id, tags, texts).model_id
        run.client.log_model_artifacts(model_id, str(package))
    run.client.finalize_logged_model(model_id, "READY")
    return model_id


def _example(datasets: list[Dataset]) -> pd.DataFrame:
    """A few training rows, with the inputs of every target."""
    rows = pd.concat([decode(data.schema, data.X[:3]) for data in datasets], axis=1)
    return rows.loc[:, ~rows.columns.duplicated()]


def _signature(targets: list[Target]) -> ModelSignature:
    """Of the outputs only. MLflow would drop each column of a request that is not among the inputs, and
    refuse other spellings, before the model could match them or warn of them."""
    further = (column for target in targets[1:] for column in _outputs(target, f"{target.name} "))
    return ModelSignature(outputs=Schema([*_outputs(targets[0]), ColSpec("string", "warning"), *further]))


def _outputs(target: Target, prefix: str = "") -> list[ColSpec]:
    if target.classes:
        return [ColSpec("string", f"{prefix}prediction"), ColSpec("double", f"{prefix}probability")]
    return [ColSpec("double", prefix + name) for name in ("prediction", "lower", "upper")]
