"""A saved model as an MLflow model, which carries its code and serves where Pozzolan is not installed."""

import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import mlflow.pyfunc
from mlflow.entities import LoggedModelOutput
from mlflow.models import ModelSignature
from mlflow.types import ColSpec, Schema

from pozzolan.data.dataset import Dataset, decode
from pozzolan.learn.storage import FORMAT_VERSION, installed_libraries
from pozzolan.tracking.registry import RESULTS
from pozzolan.tracking.runs import Run

NOT_FOR_SERVING = ("__pycache__", "app", "bundled", "cli", "present", "search", "stages", "template")


def log_model(
    run: Run, name: str, saved: Path, params: Mapping[str, Any], results: Path | None = None
) -> str:
    """Logs the model in the folder `saved`, with the `results` that vouch for it, and returns its id."""
    data = Dataset.load(saved)
    with tempfile.TemporaryDirectory() as scratch:
        code, model, package = (Path(scratch, part) for part in ("pozzolan", "model", "package"))
        shutil.copytree(Path(__file__).parent.parent, code, ignore=shutil.ignore_patterns(*NOT_FOR_SERVING))
        shutil.copytree(saved, model)
        mlflow.pyfunc.save_model(
            str(package),
            loader_module="pozzolan.tracking.serving",
            data_path=str(model),
            code_paths=[str(code)],
            signature=_signature(data),
            input_example=decode(data.schema, data.X[:3]),
            pip_requirements=[f"{library}=={number}" for library, number in installed_libraries().items()],
            metadata={"format_version": FORMAT_VERSION},
        )
        if results:
            shutil.copytree(results, package / RESULTS)
        texts = {key: str(value) for key, value in params.items()}
        model_id = run.client.create_logged_model(run.experiment, name, run.id, params=texts).model_id
        run.client.log_model_artifacts(model_id, str(package))
    run.client.finalize_logged_model(model_id, "READY")
    run.client.log_outputs(run.id, [LoggedModelOutput(model_id, 0)])
    return model_id


def _signature(data: Dataset) -> ModelSignature:
    # Doubles even for whole numbers, or the server would refuse 162.5 where training only had 162.
    inputs = [
        ColSpec("string" if column.categories else "double", column.name) for column in data.schema.inputs
    ]
    if data.schema.target.classes:
        outputs = [ColSpec("string", "prediction"), ColSpec("double", "probability")]
    else:
        outputs = [ColSpec("double", name) for name in ("prediction", "lower", "upper")]
    return ModelSignature(Schema([*inputs]), Schema([*outputs, ColSpec("string", "warning")]))
