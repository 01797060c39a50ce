"""Finding the column of codes that tells which rows are batches of one design."""

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform

from pozzolan.data.columns.doubts import Question
from pozzolan.data.columns.values import mostly_text
from pozzolan.data.compiling.patterns import amounts_in, group_rows, numbers_in
from pozzolan.data.compiling.sheet import Sheet
from pozzolan.data.schema import BINDERS, CONDITIONS, Role
from pozzolan.data.spec import DataSpec
from pozzolan.errors import PozzolanError

# How far a batch's amounts may be from its design's. A plant retunes a design by a tenth or so over the
# seasons. Without a header that says "mix", only weighing and moisture may move them.
RETUNED, WEIGHED = 0.15, 0.05
SAME_PASTE = 0.01
FEWEST_DESIGNS, MOST_DESIGNS = 3, 500

ONE_DESIGN = Question(
    "Are the rows with one label in {} batches of one design? Their amounts differ widely, so they are "
    "scored as different mixes. If they are:",
    "--mix",
)


def find_mix_codes(sheet: Sheet, spec: DataSpec) -> tuple[str | None, str | None]:
    """The column whose labels join rows, or else one that only its header says so of."""
    decided = sheet.find_all([*spec.ignore, *spec.inputs, *spec.categories, spec.source, sheet.target])
    decided += [name for name in sheet.find_all(spec.roles) if not sheet.meanings[name].role]
    composition = [n for n, m in sheet.meanings.items() if m.role is None and n != sheet.target]
    recipes = group_rows(sheet, amounts_in(sheet))
    fitting, doubted = {}, None
    for name, meaning in sheet.meanings.items():
        is_unknown = not meaning.role and meaning.tags <= {"unknown", "mix", "concrete"}
        is_label = meaning.role == Role.IDENTIFIER or (is_unknown and mostly_text(sheet.cells[name]))
        labels = sheet.cells[name].nunique()
        if name not in decided and _names_designs(sheet, name):
            fitting[name] = labels
            continue
        if name in decided or not is_label or meaning.has("note") or labels < FEWEST_DESIGNS:
            continue
        is_named = meaning.has("mix")
        if not _joins_rows(sheet, name, amounts_in(sheet) + (composition if is_named else [])):
            continue
        if _share_near_design(sheet, name, RETUNED if is_named else WEIGHED) > 0.8:
            fitting[name] = labels
        elif is_named and labels <= len(np.unique(recipes)) / 2 and not _restarts(sheet, name):
            doubted = doubted or name
    # The coarsest labels join the most, which is the safe side.
    return (min(fitting, key=fitting.__getitem__), None) if fitting else (None, doubted)


def require_one_mix(sheet: Sheet, spec: DataSpec) -> None:
    """A table with no amounts can only be of one concrete, so its labels must not name several."""
    refused = sheet.find_all(spec.ignore)
    for name in (*sheet.find_all([spec.mix]), *sheet.having(Role.IDENTIFIER)):
        meaning, labels = sheet.meanings[name], sheet.cells[name].nunique()
        is_code = meaning.has("mix") or (labels < len(sheet.cells) and not meaning.has("specimen", "note"))
        if labels > 1 and is_code and name not in refused:
            raise PozzolanError(
                f"In {sheet.name}, {name!r} names {labels} mixes, but no column says what they are made of, "
                f"so a new mix cannot be predicted. Add their amounts. If all are one concrete, --ignore it."
            )


def _names_designs(sheet: Sheet, name: str) -> bool:
    """Whether words under a header that says no more than "type" each stand for one paste of their own.

    The amounts then tell the label, and a new mix would have a new one, so it is no input.
    """
    meaning, labels = sheet.meanings[name], sheet.cells[name]
    paste = sheet.having(*BINDERS, Role.WATER, Role.WATER_BINDER)
    if meaning.role or meaning.tags not in ({"type"}, {"unknown"}) or not paste or not mostly_text(labels):
        return False
    pastes = (
        pd.DataFrame({each: numbers_in(sheet, each) for each in paste}).groupby(labels.to_numpy()).median()
    )
    if not FEWEST_DESIGNS < len(pastes) <= MOST_DESIGNS:
        return False
    # Labels that share a paste stand for something else, such as the kinds of aggregate in a series.
    gaps = squareform(pdist((pastes / pastes.max()).fillna(0), "chebyshev"))
    is_own = (gaps < SAME_PASTE).sum(axis=1) == 1
    return bool(is_own.mean() > 0.8) and _share_near_design(sheet, name, WEIGHED) > 0.8


def _joins_rows(sheet: Sheet, name: str, columns: list[str]) -> bool:
    """Whether some label covers rows that differ in these columns."""
    columns = [other for other in columns if other != name and sheet.meanings[other].role not in CONDITIONS]
    rows = pd.Series(group_rows(sheet, columns))
    return bool(columns) and bool(rows.groupby(sheet.cells[name].to_numpy()).nunique().max() > 1)


def _share_near_design(sheet: Sheet, name: str, tolerance: float) -> float:
    """Of the recipes that share a label, the share with every amount close to the label's median."""
    amounts = pd.DataFrame({other: numbers_in(sheet, other) for other in amounts_in(sheet)})
    if amounts.empty:
        return float(not _restarts(sheet, name))
    # A mix that was tested at several ages counts once.
    labels = sheet.cells[name].to_numpy()
    distinct = ~amounts.assign(_label=labels).duplicated().to_numpy()
    amounts = amounts[distinct]
    designs = amounts.groupby(labels[distinct])
    # Admixtures are adjusted freely from batch to batch.
    allowed = [4 * tolerance if sheet.meanings[n].role == Role.ADMIXTURE else tolerance for n in amounts]
    far = (amounts - designs.transform("median")).abs() > amounts.where(amounts > 0).median() * allowed
    is_far = far.any(axis=1)[designs.transform("size") > 1]
    return 1 - float(is_far.mean()) if len(is_far) else 1


def _restarts(sheet: Sheet, name: str) -> bool:
    """Whether each study has its own "Mix 1"."""
    labels = sheet.cells[name].to_numpy()
    studies = (sheet.cells[source].groupby(labels).nunique() for source in sheet.having(Role.SOURCE))
    return any(counts.mean() > 1.5 for counts in studies)
