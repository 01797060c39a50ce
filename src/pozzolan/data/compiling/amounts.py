"""Settling which columns are a mix's amounts, and what they are measured in."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from pozzolan.data.columns.doubts import Question
from pozzolan.data.columns.headers import squeeze
from pozzolan.data.columns.units import PER_VOLUME, quantity
from pozzolan.data.columns.values import mostly_text, only_numbers
from pozzolan.data.compiling.batches import batch_unit
from pozzolan.data.compiling.sheet import Change, Sheet
from pozzolan.data.schema import AGGREGATES, BINDERS, INGREDIENTS, Role
from pozzolan.wording import quoted

WATER_OVER_CEMENT = 0.2, 1.2
IS_CEMENT = Question(
    "Is {} the cement? No other column is, and its amounts suit the water, so it is read so. If not:",
    "--role",
    "none",
)
_POWDERS = (*BINDERS, Role.FILLER)
_PARTS: dict[Role | None, tuple[Role, ...]] = {Role.AGGREGATE: AGGREGATES, Role.FILLER: _POWDERS}


def counted_once(sheet: Sheet) -> Iterator[Change]:
    """No amount may count twice: as a total, in a second unit, or as a part of the cement or the water."""
    for name in sheet.having(*INGREDIENTS):
        meaning = sheet.meanings[name]
        family = _PARTS.get(meaning.role, (meaning.role,))
        kin = {other: sheet.meanings[other] for other in sheet.having(*family) if other != name}
        is_total = bool(kin) and meaning.has("total") and meaning.role != Role.WATER
        is_restated = quantity(meaning.unit) in ("share", "dose") and any(
            other.tags >= meaning.tags - {"replacement", "ratio"}
            for other in kin.values()
            if quantity(other.unit) not in ("share", "dose")
        )
        if is_total or is_restated or _is_share_of_additions(sheet, name) or _is_all_powder(sheet, name):
            yield name, replace(meaning, role=None), ""
        elif parts := next((p for p in (list(kin), *_powders(sheet, name)) if _is_sum(sheet, name, p)), None):
            note = f"{name!r} is the sum of {quoted(parts)}, so it is not counted as an ingredient."
            yield name, replace(meaning, role=None), note
    cements = _amounts(sheet, sheet.having(Role.CEMENT)).fillna(0)
    for name in (name for name in cements if sheet.meanings[name].has("cement.clinker")):
        if (cements[name] <= cements.drop(columns=name).sum(axis=1)).all():
            note = f"{name!r} is taken as a part of the cement, so it is not counted again."
            yield name, replace(sheet.meanings[name], role=None), note
    waters = sorted(sheet.having(Role.WATER), key=lambda name: -sheet.cells[name].count())
    for name in waters[1:]:
        amounts, main = (only_numbers(sheet.cells[column]) for column in (name, waters[0]))
        if amounts[amounts > 0].median() > 0.6 * main.median():
            note = f"{waters[0]!r} is taken as the mixing water, and {name!r} as an input with no role."
            yield name, replace(sheet.meanings[name], role=None), note


def lone_binder(sheet: Sheet) -> Iterator[Change]:
    """The binder as a whole is an ingredient only where its parts are not weighed beside it."""
    for name, meaning in sheet.meanings.items():
        if meaning.tags - {"total"} == {"binder"} and meaning.unit != "%" and len(squeeze(name)) > 1:
            parts = [part for part in sheet.having(*BINDERS) if sheet.meanings[part].unit != "%"]
            if name in parts or mostly_text(sheet.cells[name]):
                continue
            # A little nano silica beside it is an addition, and not what it is made of.
            typical = _amounts(sheet, [name, *parts]).mean()
            if not parts or typical[parts].sum() <= 0.05 * typical[name]:
                yield name, replace(meaning, role=Role.OTHER_BINDER), ""


def unnamed_cement(sheet: Sheet) -> Iterator[Change]:
    """A concrete has a binder. Where none is named, it is the one unknown mass that suits the water."""
    meanings, water = sheet.meanings, sheet.having(Role.WATER)
    has_binder = sheet.having(Role.CEMENT, Role.OTHER_BINDER) or any(
        m.is_activator for m in meanings.values()
    )
    if has_binder or not water or not sheet.having(*AGGREGATES):
        return
    masses = [name for name in sheet.having(None) if meanings[name].is_unrecognised_mass]
    masses = [
        name for name in masses if name != sheet.target and meanings[name].unit == meanings[water[0]].unit
    ]
    amounts, (least, most) = _amounts(sheet, [*masses, *water]), WATER_OVER_CEMENT
    fitting = [
        name for name in masses if (amounts[water[0]] / amounts[name]).between(least, most).mean() > 0.8
    ]
    if len(fitting) == 1:
        yield fitting[0], replace(meanings[fitting[0]], role=Role.CEMENT, question=IS_CEMENT), ""


def batch_units(sheet: Sheet) -> Iterator[Change]:
    """Amounts with no unit, or in plain kg, that turn out to fill a cubic metre or yard."""
    amounts = {}
    for name, meaning in sheet.meanings.items():
        if meaning.role not in INGREDIENTS and not meaning.is_activator:
            continue
        most = only_numbers(sheet.cells[name]).max()
        if meaning.role == Role.WATER and meaning.unit == "l/m3":
            yield name, replace(meaning, unit="kg/m3"), ""
        elif not meaning.unit and meaning.has("fibre.volume") and 0.1 < most <= 5:
            yield name, replace(meaning, unit="%"), f"{name!r} is taken to be in %, from its values."
        # Small numbers with no unit are more likely fractions, percentages or molarities.
        least = {Role.ADMIXTURE: 0, Role.FIBRE: 5, None: 20}.get(meaning.role, 1)
        if meaning.unit in ("kg/m3", "lb/yd3", *PER_VOLUME) or (not meaning.unit and not 0 < most <= least):
            amounts[name] = sheet.meanings[name]
    bare = [name for name, meaning in amounts.items() if quantity(meaning.unit) != "content"]
    roles = [meaning.role for meaning in amounts.values()]
    unit = batch_unit(roles, _amounts(sheet, list(amounts)).to_numpy(dtype=float)) if bare else None
    if unit and {PER_VOLUME.get(m.unit or "", m.unit) for m in amounts.values()} <= {unit, None}:
        note = f"From their values, these are taken to be in {unit}: {quoted(bare, 20)}."
        for name in bare:
            yield name, replace(amounts[name], unit=unit), note


def _is_share_of_additions(sheet: Sheet, name: str) -> bool:
    """Whether it is a column such as "SCM (%)", beside the masses of the slag and ash that make it up."""
    meaning = sheet.meanings[name]
    additions = (sheet.meanings[other] for other in sheet.having(Role.SLAG, Role.FLY_ASH, Role.SILICA_FUME))
    is_general = meaning.role == Role.OTHER_BINDER and not meaning.kinds
    return is_general and meaning.unit == "%" and any(other.unit != "%" for other in additions)


def _is_all_powder(sheet: Sheet, name: str) -> bool:
    """Whether a plain "Powder" includes the binders: it is seldom less than they are, and often the same."""
    if sheet.meanings[name].tags != {"filler"}:
        return False
    amounts = _amounts(sheet, [name, *sheet.having(*BINDERS)])
    shares = amounts.drop(columns=name).sum(axis=1) / amounts[name]
    return bool((shares < 1.01).mean() > 0.9 and shares.between(0.99, 1.01).mean() > 0.1)


def _powders(sheet: Sheet, name: str) -> Iterator[list[str]]:
    """What a binder may be the total of: "SCM" of slag and fly ash, or "Cement" of clinker and the rest."""
    meaning = sheet.meanings[name]
    is_general = meaning.role == Role.OTHER_BINDER and not meaning.kinds
    if is_general or (meaning.role == Role.CEMENT and len(sheet.having(Role.CEMENT)) > 1):
        for without in ((), (Role.FILLER,), (Role.CEMENT,), (Role.CEMENT, Role.FILLER)):
            if is_general or Role.CEMENT not in without:
                yield [part for part in sheet.having(*set(_POWDERS).difference(without)) if part != name]


def _is_sum(sheet: Sheet, name: str, parts: list[str]) -> bool:
    if len(parts) < 2:
        return False
    amounts = _amounts(sheet, [name, *parts]).fillna(0)
    amounts = amounts[amounts.any(axis=1)]
    agree = np.isclose(amounts[name], amounts[parts].sum(axis=1), rtol=0.01)
    return agree.sum() > 0.9 * len(amounts)


def _amounts(sheet: Sheet, names: list[str]) -> pd.DataFrame:
    return sheet.cells[names].apply(pd.to_numeric, errors="coerce")
