"""Stage 6: log each family's best model, and register the winner as a new version in Staging."""

from dataclasses import replace

from pozzolan.data.dataset import Dataset
from pozzolan.errors import PozzolanError
from pozzolan.evaluation.targets import describe_target, same_target
from pozzolan.models.storage import load_model
from pozzolan.pipeline.job import Job
from pozzolan.pipeline.prepare import dvc_experiment
from pozzolan.pipeline.promote import promote
from pozzolan.pipeline.provenance import provenance_of, tags_of
from pozzolan.pipeline.pulled import open_runs
from pozzolan.pipeline.results import Results
from pozzolan.tracking.moves import move
from pozzolan.tracking.packaging import discard_half_logged, log_model, model_hash
from pozzolan.tracking.registry import EXPERIMENT_TAG, MODEL, MissingFiles, Registry, Version
from pozzolan.tracking.runs import NAME_TAG
from pozzolan.tracking.scratch import scratch
from pozzolan.tracking.ui import save_view


def register_stage(job: Job) -> Version:
    job.listener.progress("Registering")
    name, registry = job.recipe.name, Registry(job.workspace)
    digest = model_hash(job.results.model_folder())
    discard_half_logged(job.run, job.workspace.owner)
    version = registry.made_by(name, job.run, digest) or _add(job, registry, digest)
    version, note = _place(job, registry, version)
    (job.results.fresh("register") / "version.txt").write_text(f"{name}/{version.number}\n", encoding="utf-8")
    jobs = (*_further_jobs(job), job)
    losses = dict.fromkeys(each.results.evaluation.loss for each in jobs[::-1])
    save_view(job.run, [f"{part}_{loss}" for loss in losses for part in ("test", "cv")])
    for each in jobs:  # last: until then, the same command resumes these runs
        subject = each.results.data.schema.target.name if len(jobs) > 1 else name
        each.run.log(tags={"version": version.number, NAME_TAG: f"v{version.number} {subject}"})
    if note:
        job.listener.note(note)
    return version


def _further_jobs(job: Job) -> list[Job]:
    return [replace(each, runs=open_runs(each)) for each in job.for_each_target()[1:]]


def require_same_target(job: Job) -> None:
    """Refuses a table whose target is another property than the one that its name already answers with."""
    name, registry = job.recipe.name, Registry(job.workspace)
    if not registry.has(name):
        return
    try:
        with registry.files(registry.find(name)) as folder:
            known = Dataset.load(folder / MODEL)
    except MissingFiles:  # it answers nothing, and training again is how to mend that
        return
    if not same_target(job.results.data, known):
        old, new = (describe_target(each.schema.target) for each in (known, job.results.data))
        raise PozzolanError(
            f"The model '{name}' predicts {old}, and this would make its next version predict {new}. "
            "Give the new model a name of its own, with --name or in its recipe."
        )


def _place(job: Job, registry: Registry, version: Version) -> tuple[Version, str | None]:
    """Moves the version as far as the recipe asks, and gives a note of what became of it."""
    by_hand = f"`pozzolan promote {version.name}/{version.number}` promotes it."
    if dvc_experiment():
        return version, f"This is {version}. An experiment moves nothing to Staging or Production. {by_hand}"
    if version.stage == "Archived":  # the stage is being run again, after another version took its place
        return version, f"This is {version}, and it stays there. {by_hand}"
    if version.stage != "Production":
        with job.workspace.lock("registry"):
            version = move(registry, version, "Staging", {})
    if not job.recipe.registry.promote:
        return version, None
    try:
        version = promote(job.workspace, version.name, version.number, automatic=True)
    except PozzolanError as refusal:
        return version, str(refusal)
    return version, f"Promoted {version.name} version {version.number} to Production."


def _add(job: Job, registry: Registry, digest: str) -> Version:
    results, evaluation, provenance = job.results, job.results.evaluation, provenance_of(job)
    require_same_target(job)  # a colleague may have taken the name during the search
    load_model(results.model_folder())  # one that was pulled may need other libraries than those here
    for each in (job, *_further_jobs(job)):
        for entry in each.results.evaluation.leaderboard:
            if (folder := each.results.model_folder(entry.family)).exists():
                log_model(each.study_run(entry.family), entry.family, folder, entry.settings)
    with scratch() as evidence:
        results.copy_evidence(evidence)
        provenance.save(evidence / "provenance.json")
        model_id = log_model(job.run, "model", results.model_folder(), evaluation.weights, evidence)
    tags = {"model_hash": digest, **_target_tags(results)}
    for further in results.further:
        tags |= {f"{key}_{further.number}": value for key, value in _target_tags(further).items()}
    if evaluation.tested_on:  # a plant with few designs is tested on new batches, whatever its recipe says
        tags["protocol"] = evaluation.tested_on
    if experiment := dvc_experiment():
        tags[EXPERIMENT_TAG] = experiment
    return registry.add(job.recipe.name, job.run, model_id, tags_of(provenance) | tags)


def _target_tags(results: Results) -> dict[str, str]:
    evaluation, target = results.evaluation, results.data.schema.target
    loss = evaluation.loss
    tags = {
        "target": target.name,
        "family": evaluation.winner,
        f"test_{loss}": f"{evaluation.test[loss]:.4g}",
    }
    return tags | ({"unit": target.unit} if target.unit and not target.classes else {})
