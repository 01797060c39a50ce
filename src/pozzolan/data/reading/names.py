"""One name for each column, from a header of one or more rows."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np

from pozzolan.data.reading.cells import as_text, as_word, normalise
from pozzolan.data.reading.words import NO_VALUE, SHORT_SUMMARY, SUMMARY, UNIT
from pozzolan.wording import quoted

_BRACKETED = re.compile(r"[(\[（]([^()\[\]（）]*)[)\]）]")
_UNNAMED = re.compile(r"Unnamed: \d+(_level_\d+)?")  # what pandas saves for a blank header


def name_columns(header: np.ndarray) -> tuple[list[str], list[str]]:
    """Each column's name and unit, or "" for none.

    The lowest label is the name. Those above join it when it is repeated or means little alone, as "7 d".
    """
    rows = [[_UNNAMED.sub("", _tidy(as_text(cell))) for cell in row] for row in header]
    units = [""] * header.shape[1]
    for above, row in pairwise(rows):
        _take_units(row, above, units)
    stacks: list[list[str]] = [[] for _ in units]
    for level, row in enumerate(rows):
        for stack, label in zip(stacks, _spread(row, rows[:level], rows[level + 1 :]), strict=True):
            if label and label not in stack:
                stack.append(label)

    # In a sheet with labels only over some of its groups, a label's reach is a guess, and its unit with it.
    reach_is_known = any(top and not low for top, low in zip(rows[0], rows[-1], strict=True))
    for column, stack in enumerate(stacks):
        above = [label for label in stack[:-1] if reach_is_known or any(label == row[column] for row in rows)]
        stated = [unit for label in above for unit in _BRACKETED.findall(label) if is_unit(unit)]
        if stated and not units[column] and not _BRACKETED.search(stack[-1]):
            units[column] = stated[-1]

    names = [stack.pop() if stack else "" for stack in stacks]
    for _ in rows[1:]:
        counts = Counter(names)
        for column, (name, stack) in enumerate(zip(names, stacks, strict=True)):
            if stack and (counts[name] > 1 or _means_little(name)):
                names[column] = f"{stack.pop()} {name}"
    rival_units = Counter(name for name, _ in set(zip(names, units, strict=True)))
    return [
        f"{name} ({unit})" if name and unit and rival_units[name] > 1 else name
        for name, unit in zip(names, units, strict=True)
    ], units


def distinct_names(names: list[str]) -> tuple[list[str], list[str]]:
    """Tidy names with none blank or repeated, and notes on those that changed."""
    tidy = [_tidy(name) for name in names]
    taken, seen, changed = set(tidy), {""}, []
    for position, name in enumerate(tidy):
        if name in seen:
            options = (f"{name} #{n + 2}" if name else f"Column {position + n + 1}" for n in range(len(tidy)))
            tidy[position] = next(option for option in options if option not in taken)
            taken.add(tidy[position])
            changed.append(tidy[position])
        seen.add(name)
    return tidy, [f"Columns with a blank or repeated header were named {quoted(changed)}."] if changed else []


def _tidy(label: str) -> str:
    return " ".join(label.replace("\u200b", "").replace("\ufeff", "").replace("_x000D_", " ").split())


def is_unit(text: str) -> bool:
    is_initial = len(text) == 1 and text.isupper()  # G is gravel, not grams
    return bool(UNIT.fullmatch(normalise(text))) and not is_initial


def _take_units(row: list[str], above: list[str], units: list[str]) -> None:
    """Move a row's units out of it. Where most cells are units, so are those that are not known as one."""
    own = {column: label for column, label in enumerate(row) if label and label != above[column]}
    bare = {column: m[1] if (m := _BRACKETED.fullmatch(label)) else label for column, label in own.items()}
    known = {
        column
        for column, text in bare.items()
        if text != own[column] or NO_VALUE.fullmatch(normalise(text)) or is_unit(text)
    }
    for column, text in bare.items():
        if column in known or (2 * len(known) >= len(own) and not text[:1].isdigit()):
            row[column] = ""
            units[column] = "" if text.isdigit() or NO_VALUE.fullmatch(normalise(text)) else text


def _spread(row: list[str], above: list[list[str]], below: list[list[str]]) -> list[str]:
    """Carry each group's label to the right, over the columns that have labels beneath it."""
    spread = list(row)
    for column in range(1, len(row)):
        has_members = all(any(low[c] and low[c] != spread[c] for low in below) for c in (column - 1, column))
        was_merged = column > 1 and row[column - 1] and row[column - 1] == row[column - 2]
        starts_group = any(high[column] and high[column] != high[column - 1] for high in above)
        if not row[column] and has_members and not was_merged and not starts_group:
            spread[column] = spread[column - 1]
    return spread


def _means_little(name: str) -> bool:
    """Whether it holds only numbers, units, symbols such as X1, or a word such as "mean"."""
    words = re.findall(r"[^\W\d_]+", normalise(name))
    is_numbered = any(character.isdigit() for character in name)
    counted = is_numbered and all(word in ("x", "y") or is_unit(word) for word in words)
    return counted or as_word(name) in SUMMARY or as_word(name) in SHORT_SUMMARY
