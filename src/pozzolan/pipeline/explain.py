"""Stage 5: SHAP values and their plots, for the winner or for every family."""

from pathlib import Path

import numpy as np
import pandas as pd

from pozzolan.data.schema import Schema
from pozzolan.explain.shapley import Explanation, explain
from pozzolan.formats.csv import save_csv
from pozzolan.models.storage import load_model
from pozzolan.pipeline.job import Job
from pozzolan.pipeline.results import WINNER, Explanations

# The cost of a row grows with its inputs, so a wide table has fewer rows explained.
CELLS = 2000


def explain_stage(job: Job) -> None:
    results, data = job.results, job.results.data
    names = [WINNER]
    if job.recipe.explain.families == "all":
        names += [name for name in results.runs.studies if results.model_folder(name).exists()]
    count = min(job.recipe.explain.rows, max(20, CELLS // len(data.schema.inputs)))
    rows = np.sort(np.random.default_rng(job.recipe.seed).permutation(len(data))[:count])
    folder, by_name = results.fresh("explain"), {}
    for position, name in enumerate(names):
        job.listener.progress("Explaining", position / len(names))
        by_name[name] = tuple(explain(load_model(results.model_folder(name)), data.X[rows]))
        for i, explanation in enumerate(by_name[name]):
            suffix = f"_class_{i + 1}" if len(by_name[name]) > 1 else ""
            _save(data.schema, explanation, data.origins[rows], folder / name, suffix)
        (job.run if name == WINNER else job.study_run(name)).log_files(folder / name, "shap")
    Explanations(by_name=by_name).save(folder / "shap.json")


def _save(schema: Schema, explanation: Explanation, origins: np.ndarray, folder: Path, suffix: str) -> None:
    # Every other stage would wait for matplotlib to load.
    from pozzolan.figures.shap_plots import shap_bar, shap_beeswarm
    from pozzolan.figures.style import save_figure

    save_figure(shap_bar(schema, explanation), folder / f"shap_bar{suffix}.png")
    save_figure(shap_beeswarm(schema, explanation), folder / f"shap_beeswarm{suffix}.png")
    values = pd.DataFrame(explanation.values, columns=schema.names)
    save_csv(values.assign(_base=explanation.base, _origin=origins), folder / f"shap_values{suffix}.csv")
