"""A round as the user reads it: rows for their own sheet, forecasts, reasons, and whether it will pay."""

from collections.abc import Iterator
from itertools import count, islice

import numpy as np
import pandas as pd

from pozzolan.campaign.aims import Known
from pozzolan.campaign.logbook import ROUND
from pozzolan.campaign.rounds import Round
from pozzolan.data.columns.units import convert, split_unit
from pozzolan.data.columns.values import only_numbers
from pozzolan.data.dataset import decode
from pozzolan.data.schema import AGGREGATES, Role
from pozzolan.mixdesign.batching import Batches
from pozzolan.mixdesign.sheet import batch_sheet
from pozzolan.models.features import Features
from pozzolan.wording import listed, number

# A round is unlikely to pay under this chance of a better mix, or this expected gain as a share of the best.
LEAST_CHANCE, LEAST_GAIN = 0.15, 0.01
LIKELY, LONG_SHOT = 0.6, 0.2


def own_rows(found: Round) -> pd.DataFrame:
    """The mixes in the columns of the user's sheet, in its order, with the results left blank."""
    book, mixes = found.aims.book, found.mixes
    sheet, headers = book.sheet, list(book.table.values)
    if book.has_list:
        rows = sheet.cells.iloc[book.rows[mixes.numbers]].reset_index(drop=True)
        headers += [name for name in rows if name not in headers and rows[name].count()]
    else:
        rows = decode(book.schema, mixes.X)
        for name in sheet.having(Role.IDENTIFIER)[:1]:
            if not sheet.meanings[name].has("note"):
                rows[name] = _new_labels(sheet.cells[name], len(rows))
    for name in filter(ROUND.match, headers):
        rows[name] = np.nan_to_num(only_numbers(sheet.cells[name]).max()) + 1
    if (days := found.aims.outcomes[0].days) and book.age_column:
        rows[book.age_column] = convert(days, "days", sheet.meanings[book.age_column].unit or "days")
    rows = rows.reindex(columns=headers).infer_objects()
    labels = (name for name in headers if name in sheet.having(Role.IDENTIFIER) or ROUND.match(name))
    return rows.assign(**{name: rows[name].convert_dtypes() for name in labels})  # mix 12, not 12.0


def forecasts(found: Round) -> pd.DataFrame:
    """Each outcome's median and 90% interval, a known objective, the chance of success, and the reason."""
    columns: dict[str, object] = {}
    for position, (outcome, draws) in enumerate(zip(found.aims.outcomes, found.draws, strict=True)):
        prefix = f"{outcome.name} " if position else ""
        for name, share in (("prediction", 0.5), ("lower", 0.05), ("upper", 0.95)):
            columns[prefix + name] = [float(f"{value:.3g}") for value in np.quantile(draws, share, axis=0)]
    if isinstance(objective := found.aims.objective, Known):
        columns[objective.name] = objective.of(found.mixes)
    return pd.DataFrame(columns | {"chance": chances(found).round(2), "why": list(_reasons(found))})


def proposals(found: Round) -> pd.DataFrame:
    """The user's own columns, and then the forecasts."""
    rows, added = own_rows(found), forecasts(found)
    return rows.assign(**{str(name): added[name] for name in added})


def overview(found: Round) -> pd.DataFrame:
    """The forecasts in few words, for the screen."""
    table = forecasts(found)
    shown: dict[str, object] = {"Mix": range(1, len(table) + 1)}
    for position, outcome in enumerate(found.aims.outcomes):
        if (ends := table.iloc[:, 3 * position : 3 * position + 3]).notna().all(axis=None):
            shown[outcome.name] = [
                f"{middle:g} ({low:g} to {high:g})" for middle, low, high in ends.to_numpy()
            ]
    if isinstance(objective := found.aims.objective, Known):
        shown[objective.label] = [f"{value:.4g}" for value in table[objective.name]]
    if table["chance"].notna().all():
        shown["Chance"] = [f"{chance:.0%}" for chance in table["chance"]]
    return pd.DataFrame(shown | {"Why": table["why"]})


def chances(found: Round) -> np.ndarray:
    """Each mix's chance of meeting the requirements and beating the best so far, or else NaN."""
    aims = found.aims
    has_bar = found.best or aims.goal.has_requirements
    if np.isnan(found.draws).all() or not has_bar:
        return np.full(len(found.mixes.X), np.nan)
    return (found.gains > 0 if found.best else aims.meets(found.draws)).mean(axis=0)


def outlook(found: Round) -> tuple[bool, str]:
    """Whether the round is likely to pay, and the same in words."""
    aims, best = found.aims, found.best
    if found.is_first:
        return True, "With no results to go by, the mixes are spread widely."
    if not aims.objective:
        return True, "With no goal, these are the mixes whose results would tell most about all the others."
    beyond = np.maximum(found.gains.max(axis=1) - found.bar, 0)
    chance, waits = (beyond > 0).mean(), len(found.waiting.X)
    rivals = f" and the {waits} mix{'es' * (waits > 1)} still waiting for a result" * bool(waits)
    pays = chance >= LEAST_CHANCE and (not best or beyond.mean() >= LEAST_GAIN * abs(best.value))
    if best:
        words = (
            f"The best so far is {best.value:.4g}, in {aims.book.place(best.mix)}. The chance that this "
            f"round beats it{rivals} is {chance:.0%}, and the expected gain is {number(beyond.mean())}."
        )
    else:
        own = (found.gains > 0).any(axis=1).mean()
        words = f"No mix has met the goal yet. The chance that one of these does is {own:.0%}."
    if found.is_far and not (found.bar > 0).mean() >= LEAST_CHANCE:
        return False, f"{words} They come closest, but the goal is several rounds away, or out of reach."
    advice = "wait for the results that are due" if waits else "stop, or widen the limits or ease the goal"
    return bool(pays), words + f" Another round is unlikely to pay: {advice}." * (not pays)


def printable(found: Round, litres: float, notes: list[str]) -> str:
    """The batch sheet."""
    rows = overview(found).drop(columns="Mix").to_dict("records")
    facts = [[f"{name}: {value}" for name, value in row.items()] for row in rows]
    X = found.mixes.X
    return batch_sheet(Batches.of(found.aims.parts, X, litres), X, found.aims.words, facts, notes)


def _reasons(found: Round) -> Iterator[str]:
    for position, chance in enumerate(chances(found)):
        if found.is_first:
            reason = "Spreads the first results widely"
        elif position >= found.for_goal:
            reason = "Teaches the model most" + ", as no other mix is likely to do better" * bool(
                found.aims.objective
            )
        elif found.is_far:
            reason = "Comes closest to the requirements"
        elif not position:
            reason = "Most likely to be among the best"
        else:
            odds = (
                "A safe step"
                if chance >= LIKELY
                else "A fair chance"
                if chance >= LONG_SHOT
                else "A long shot"
            )
            reason = f"{odds} that backs up the mixes above"
        yield reason + _changes(found, position)


def _changes(found: Round, position: int) -> str:
    """The two inputs in which a mix most differs from the best so far, or else from the nearest cast one."""
    book, x = found.aims.book, found.mixes.X[position]
    if found.is_first:
        return ""
    features = Features.fit(book.schema, np.vstack([book.X, found.mixes.X]), engineered=False)
    cast = np.flatnonzero(book.is_cast)
    gaps = features.transform(book.X[cast]) - features.transform(x[None])
    other = found.best.mix if found.best else cast[np.linalg.norm(gaps, axis=1).argmin()]
    sizes = abs(gaps[cast == other][0])
    inputs = dict.fromkeys(features.terms[k].over[0] for k in np.argsort(-sizes) if sizes[k] > 0)
    # Aggregates only fill what the paste leaves.
    telling = [i for i in inputs if book.schema.inputs[i].role not in AGGREGATES] or list(inputs)
    words = (
        f"{'another' if book.schema.inputs[i].categories else 'more' if x[i] > book.X[other, i] else 'less'} "
        f"{split_unit(book.schema.names[i])[0]}"
        for i in telling[:2]
    )
    return f": {listed(words)} than row {book.place(other).rsplit(' ', 1)[1]}" if telling else ""


def _new_labels(labels: pd.Series, wanted: int) -> list[object]:
    """The next numbers, with the letters that the last label has before its own."""
    last = labels.dropna().iloc[-1] if labels.count() else "M0"
    if labels.count() and labels.dtype == float:
        return list(labels.max() + 1 + np.arange(wanted))
    stem = str(last).rstrip("0123456789")
    digits = str(last)[len(stem) :]
    stem, used = stem if digits else "M", set(labels.astype(str))
    names = (f"{stem}{number:0{len(digits)}}" for number in count(int(digits or 0) + 1))
    return list(islice((name for name in names if name not in used), wanted))
