"""Monitoring a model on a plant's log: the findings, their page and their run."""

import hashlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from pozzolan.data.catalogue import locate_file
from pozzolan.data.matching.naming import name_columns
from pozzolan.data.reading import Table, read_table
from pozzolan.errors import PozzolanError
from pozzolan.listener import Listener
from pozzolan.models.model import Model
from pozzolan.models.storage import load_model
from pozzolan.monitoring.findings import Findings
from pozzolan.monitoring.log import Log, read_log
from pozzolan.monitoring.page import monitor_page
from pozzolan.monitoring.watch import Watch
from pozzolan.outputs import write_output
from pozzolan.pipeline.job import Job
from pozzolan.tracking.registry import MODEL, Registry, Version
from pozzolan.tracking.runs import Run, find_runs
from pozzolan.tracking.scratch import scratch
from pozzolan.tracking.workspace import Workspace

EXPERIMENT = "production control"  # no model can have this name


def monitor_stage(job: Job) -> None:
    """Checks the Production version on the recipe's last file. An alarm stops nothing: retraining follows."""
    folder, name, registry = job.results.fresh("monitor"), job.recipe.name, Registry(job.workspace)
    try:
        if not (registry.has(name) and (version := registry.holder(name, "Production"))):
            raise PozzolanError("No version is in Production yet.")
        with registry.files(version) as files:
            model = load_model(files / MODEL)
        page = folder / "monitor.html"
        found = monitor_table(model, _recipes_log(job), version, job.workspace, page, job.listener)
    except PozzolanError as error:  # such as a log with other columns, which the new version will have
        (folder / "not-monitored").touch()  # DVC warns of an empty folder
        job.listener.note(f"Nothing is monitored. {error}")
        return
    found.save(folder / "monitor.json")
    job.listener.note(f"{version}. {found.verdict} The report is {page}.")


def _recipes_log(job: Job) -> Table:
    spec = job.recipe.data
    table = read_table(locate_file(spec.files[-1]), spec.sheet, spec.decimal, spec.target)
    if spec.where:
        kept = pd.Index(f"{table.name}:{line}" for line in table.values.index).isin(job.results.data.origins)
        cells = table.cells
        table = replace(table, values=table.values[kept], cells=lambda: cells()[kept])
    return name_columns(table, job.results.data.schema, date_order=spec.dates)


def monitor_table(
    model: Model,
    table: Table,
    version: Version | None,
    workspace: Workspace,
    page: Path | None,
    listener: Listener,
    force: bool = False,
) -> Findings:
    """Writes the `page` if one is named, and logs a run if the model is a registered `version`."""
    log = read_log(model, table)
    for text in log.notes:
        listener.note(text)
    watch = Watch(model, log)
    findings = watch.findings().replace(model=version and f"{version.name}/{version.number}")
    if not page:
        return findings
    html = monitor_page(watch, findings, str(version or "The model")).encode()
    write_output(page, html, force)
    run_id = version and _log(findings, html, version, log, workspace)
    return findings.replace(report=str(page), run_id=run_id)


def _log(findings: Findings, html: bytes, version: Version, log: Log, workspace: Workspace) -> str:
    """One run for each version and state of the log, however often it is monitored."""
    tags = {
        "model": version.name,
        "version": str(version.number),
        "model_run": version.run_id,
        "log_hash": _digest(log),
    }
    same = " and ".join(f"tags.{key} = '{value}'" for key, value in tags.items())
    experiment = workspace.experiment(EXPERIMENT)
    with workspace.lock("monitor"):
        for earlier in find_runs(workspace.client, experiment, f"{same} and attributes.status = 'FINISHED'"):
            return earlier.info.run_id
        target = log.history.schema.target.name
        name = f"{findings.model}, {target}: {findings.last or f'{findings.results} results'}"
        run = Run.start(workspace, EXPERIMENT, name, tags)
        outcome = {
            "alarm": findings.alarm,
            "since": findings.since or "",
            "mlflow.note.content": findings.verdict,
        }
        run.log(findings.metrics, {"model": f"models:/{findings.model}"}, outcome)
        with scratch() as folder:
            (folder / "monitor.html").write_bytes(html)
            findings.save(folder / "monitor.json")
            run.log_files(folder, "monitor")
        run.end()
    return run.id


def _digest(log: Log) -> str:
    tests = log.tests
    arrays = (tests.X, tests.logs, tests.counts, np.zeros(0) if tests.dates is None else tests.dates)
    return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()[:16]
