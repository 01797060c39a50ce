"""Stage 6: log each family's best model, and register the winner as a new version in Staging."""

import hashlib
import tempfile
from pathlib import Path

from pozzolan.errors import PozzolanError
from pozzolan.stages.job import Job
from pozzolan.stages.promotion import promote
from pozzolan.stages.provenance import provenance_of, tags_of
from pozzolan.tracking.packaging import log_model
from pozzolan.tracking.registry import Registry, Version


def register_stage(job: Job) -> Version:
    job.listener.progress("Registering")
    name, registry = job.recipe.name, Registry(job.workspace)
    digest = hashlib.sha256((job.results.model_folder() / "model.json").read_bytes()).hexdigest()[:16]
    version = registry.made_by(name, job.run, digest) or _add(job, registry, digest)
    with job.workspace.lock("registry"):
        if version.stage != "Production":
            version = registry.move(version, "Staging", {})
    if job.recipe.registry.promote:
        try:
            version = promote(job.workspace, name, version.number)
        except PozzolanError as refusal:
            job.listener.note(str(refusal))
        else:
            job.listener.note(f"Promoted {name} version {version.number} to Production.")
    job.run.log(tags={"version": version.number})
    (job.results.fresh("register") / "version.txt").write_text(f"{name}/{version.number}\n", encoding="utf-8")
    return version


def _add(job: Job, registry: Registry, digest: str) -> Version:
    results, evaluation, provenance = job.results, job.results.evaluation, provenance_of(job)
    for entry in evaluation.leaderboard:
        if (folder := results.model_folder(entry.family)).exists():
            log_model(job.study_run(entry.family), entry.family, folder, entry.settings)
    with tempfile.TemporaryDirectory() as evidence:
        results.copy_evidence(Path(evidence))
        provenance.save(Path(evidence, "provenance.json"))
        model_id = log_model(job.run, "model", results.model_folder(), evaluation.weights, Path(evidence))
    metric, value = next(iter(evaluation.test.items()))
    tags = {"family": evaluation.winner, "model_hash": digest, f"test_{metric}": f"{value:.4g}"}
    return registry.add(job.recipe.name, job.run, model_id, tags_of(provenance) | tags)
