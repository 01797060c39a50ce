"""Checking that a paper's protocol can run on a table."""

from pozzolan.data.columns.headers import closest, suggest
from pozzolan.data.dataset import Dataset
from pozzolan.data.synthesis import require_sdv
from pozzolan.errors import PozzolanError
from pozzolan.models.families import ALL, choose_families
from pozzolan.papers.picking import fit_plainly
from pozzolan.papers.protocol import RATIOS
from pozzolan.recipe.paper import Paper, PaperModel
from pozzolan.scoring.metrics import FOR_CLASSES, FOR_NUMBERS


def check_protocol(paper: Paper, data: Dataset) -> None:
    classifies = bool(data.schema.target.classes)
    known = [metric.__name__ for metric in (FOR_CLASSES if classifies else FOR_NUMBERS)]
    # A paper's classifiers give labels, not probabilities.
    known = [name for name in known if name not in ("log_loss", "roc_auc")] + ([] if classifies else RATIOS)
    picks = [model.pick.metric for model in paper.models.values() if model.pick]
    for metric in (*(figure.metric for figure in paper.figures), *picks):
        if metric not in known:
            raise PozzolanError(
                f"'{metric}' is no metric for '{data.schema.target.name}'. Choose from: {', '.join(known)}."
            )
    if (aside := paper.test_size * (len(data) if paper.test_size < 1 else 1)) > len(data) / 2:
        raise PozzolanError(f"`test_size` keeps {aside:.0f} of {len(data)} rows aside, which is over half.")
    if paper.measures("kfold") and paper.kfold > len(data) / 2:
        raise PozzolanError(f"`kfold` asks for {paper.kfold} folds, too many for {len(data)} rows.")
    if paper.synthesis:
        require_sdv()
    for label, model in paper.models.items():
        _check_model(label, model, data)


def _check_model(label: str, model: PaperModel, data: Dataset) -> None:
    if model.family == ALL:
        raise PozzolanError(f"{label} has the family '{ALL}', but a paper's model is one family. List each.")
    [family] = choose_families([model.family], bool(data.schema.target.classes))
    if model.sizes and not family.stages:
        raise PozzolanError(f"{label} has `sizes`, but {family.name} is no ensemble.")
    if model.sensitivity is not None and data.schema.target.classes:
        raise PozzolanError(f"{label} has a `sensitivity`, which needs a target that is a number.")
    if model.pick and model.pick.rows == "folds" and model.pick.folds > len(data) / 3:
        raise PozzolanError(f"{label} picks on {model.pick.folds} folds, too many for {len(data)} rows.")
    for name in model.sensitivity or ():
        if not closest(name, data.schema.names):
            raise PozzolanError(f"{label} has a sensitivity to {name!r}. {suggest(name, data.schema.names)}")
    # Only the learner knows its settings, and it says so when it is fitted.
    lowest = {name: span.low for name, span in model.search.space.items()} if model.search else {}
    for first in [{name: values[0] for name, values in grid.items()} for grid in model.grid] or [lowest]:
        fit_plainly(family.name, data, model.settings | first, seed=0)
