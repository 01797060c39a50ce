"""Stage 6: log each family's best model, and register the winner as a new version in Staging."""

from pozzolan.errors import PozzolanError
from pozzolan.stages.job import Job
from pozzolan.stages.promote import promote
from pozzolan.stages.provenance import provenance_of, tags_of
from pozzolan.tracking.moves import move
from pozzolan.tracking.packaging import discard_half_logged, log_model, model_hash
from pozzolan.tracking.registry import Registry, Version
from pozzolan.tracking.scratch import scratch


def register_stage(job: Job) -> Version:
    job.listener.progress("Registering")
    name, registry = job.recipe.name, Registry(job.workspace)
    digest = model_hash(job.results.model_folder())
    discard_half_logged(job.run, job.workspace.owner)
    version = registry.made_by(name, job.run, digest) or _add(job, registry, digest)
    with job.workspace.lock("registry"):
        if version.stage != "Production":
            version = move(registry, version, "Staging", {})
    if job.recipe.registry.promote:
        try:
            version = promote(job.workspace, name, version.number)
        except PozzolanError as refusal:
            job.listener.note(str(refusal))
        else:
            job.listener.note(f"Promoted {name} version {version.number} to Production.")
    (job.results.fresh("register") / "version.txt").write_text(f"{name}/{version.number}\n", encoding="utf-8")
    job.run.log(tags={"version": version.number})  # last: until then, the same command resumes this run
    return version


def _add(job: Job, registry: Registry, digest: str) -> Version:
    results, evaluation, provenance = job.results, job.results.evaluation, provenance_of(job)
    for entry in evaluation.leaderboard:
        if (folder := results.model_folder(entry.family)).exists():
            log_model(job.study_run(entry.family), entry.family, folder, entry.settings)
    with scratch() as evidence:
        results.copy_evidence(evidence)
        provenance.save(evidence / "provenance.json")
        model_id = log_model(job.run, "model", results.model_folder(), evaluation.weights, evidence)
    loss = evaluation.loss
    tags = {"family": evaluation.winner, "model_hash": digest, f"test_{loss}": f"{evaluation.test[loss]:.4g}"}
    return registry.add(job.recipe.name, job.run, model_id, tags_of(provenance) | tags)
