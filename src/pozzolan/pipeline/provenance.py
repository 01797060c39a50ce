"""What a model was made from."""

import hashlib
import subprocess
from pathlib import Path

from pozzolan.models.requirements import installed_libraries
from pozzolan.pipeline.job import Job
from pozzolan.pipeline.results import Provenance


def provenance_of(job: Job) -> Provenance:
    raw = sorted((job.results.folder / "compile" / "raw").glob("*"))
    return Provenance(
        recipe=job.recipe,
        data_hash="-".join(each.data.digest for each in job.results.properties),
        files={path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in raw},
        git_commit=_git_commit(job.workspace.root),
        libraries=installed_libraries("pozzolan", "optuna", "mlflow"),
    )


def tags_of(provenance: Provenance) -> dict[str, str]:
    """What every run and version carries."""
    stand_in = provenance.recipe.stand_in
    return {
        **({"stand_in": stand_in} if stand_in else {}),
        "data_hash": provenance.data_hash,
        "git_commit": provenance.git_commit,
        "seed": str(provenance.recipe.seed),
        "protocol": provenance.recipe.validation.protocol,
    }


def _git_commit(folder: Path) -> str:
    try:
        return subprocess.run(
            ["git", "rev-parse", "HEAD"], cwd=folder, capture_output=True, text=True, check=True
        ).stdout.strip()
    except (OSError, subprocess.CalledProcessError):  # a plain folder is a workspace too
        return "none"
