"""Pairing a model's columns with headers that mean the same in other words.

Only headers are weighed. A request may have one row, and its answer must not depend on the rows beside it.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from pozzolan.data.columns.headers import plain, stem
from pozzolan.data.columns.meaning import Meaning, read_header
from pozzolan.data.columns.units import quantity, split_unit
from pozzolan.data.columns.vocabulary import UNKNOWN, concepts
from pozzolan.data.schema import AGGREGATES, BINDERS, CONDITIONS, INGREDIENTS, Column, Role, Target

# Two waters or two admixtures may be one amount stated twice, or unlike products, so they are not added up.
_ADDED_UP = (*BINDERS, Role.FILLER, *AGGREGATES)


def pair_by_meaning(columns: Sequence[Column], headers: Mapping[str, Meaning]) -> dict[str, list[str]]:
    """For each column's name, the headers that are most like it. The surest pairs are made first.

    Several headers for one column are equally like it. A header that fits two columns waits until one of
    them is taken: beside "Sand", "FA" is fly ash.
    """
    own = {c.name: replace(read_header(c.name, c.unit), role=c.role) for c in columns}
    fits = {(c.name, h): _likeness(c, own[c.name], h, headers[h]) for c in columns for h in headers}
    fits = {pair: level for pair, level in fits.items() if level}
    pairs: dict[str, list[str]] = {}
    while surest := _surest(fits):
        pairs |= surest
        taken = {header for found in surest.values() for header in found}
        fits = {(c, h): level for (c, h), level in fits.items() if c not in surest and h not in taken}
    return pairs


def are_parts(column: Column, headers: Mapping[str, Meaning]) -> bool:
    """Whether the headers are parts of one amount, as "Sand" and "Sand 2" are."""
    meanings = headers.values()
    if column.role not in _ADDED_UP or any(each.has("total") or each.options for each in meanings):
        return False
    if any(map(_has_unknown_words, headers)):
        return False  # "Rubber sand" is no part of the sand
    if len({stem(header) for header in headers}) < len(headers):
        return False  # one amount in two units
    if len({quantity(each.unit) == "share" for each in meanings}) > 1:
        return False
    numbers = [numbers_in(header) for header in headers]
    if [] in numbers and ["1"] in numbers:
        return False  # "Sand" may be the sum of "Sand 1" and "Sand 2"
    return column.role in AGGREGATES or numbers.count([]) <= 1


def may_be_other_material(column: Column, header: str) -> bool:
    """Whether the header adds a word that is not known to an ingredient's name, as "Rubber sand" does."""
    return column.role in INGREDIENTS and _has_unknown_words(header)


def is_like_target(target: Target, meaning: Meaning) -> bool:
    """Whether a header names the result that the model predicts, at any age."""
    own = read_header(target.name, target.unit)
    if meaning.role != Role.RESULT or meaning.has("deviation", "estimate", "bound"):
        return False
    if own.is_strength and not own.has("other_strength"):
        shapes = {target.specimen or own.shape, meaning.shape} - {None}
        is_shaped_alike = len(shapes) < 2 or target.conversion is not None
        return meaning.is_strength and not meaning.has("other_strength") and is_shaped_alike
    # The vocabulary does not tell one tensile test from another, nor porosity from shrinkage.
    return bool(own.kinds) and own.tags - {"mean"} == meaning.tags - {"mean"} and not own.has("unknown")


def numbers_in(header: str) -> list[str]:
    return re.findall(r"\d+", split_unit(header)[0])


def _surest(fits: Mapping[tuple[str, str], float]) -> dict[str, list[str]]:
    """The closest pairs whose header fits no other column as well."""
    pairs: dict[str, list[str]] = {}
    for level in sorted(set(fits.values()), reverse=True):
        rivals = Counter(header for (_, header), found in fits.items() if found >= level)
        for (name, header), found in fits.items():
            if found == level and rivals[header] == 1:
                pairs.setdefault(name, []).append(header)
        if pairs:
            break
    return pairs


def _likeness(column: Column, ours: Meaning, header: str, theirs: Meaning) -> float:
    """How surely a header is the column, from 0 for not at all."""
    is_other_material = any(ours.has(kind) != theirs.has(kind) for kind in ("recycled", "lightweight"))
    if is_other_material or _divide_differently(column, header):
        return 0
    is_reworded = bool(ours.tags) and ours.tags == theirs.tags and not ours.has("unknown", "abbreviated")
    if column.role in (*INGREDIENTS, Role.AGE, Role.WATER_BINDER):
        level = _by_role(ours, header, theirs) + (is_reworded and column.role == Role.AGE)
    elif ours.age != theirs.age or (ours.role == Role.RESULT and not ours.kinds):
        level = 0
    elif is_reworded:
        level = 3
    else:  # "Dmax" for "Maximum aggregate size"
        is_shorter = (ours.tags < theirs.tags or theirs.tags < ours.tags) and "unknown" not in (
            ours.tags | theirs.tags
        )
        is_same_kind = ours.kinds == theirs.kinds and (bool(ours.kinds) or ours.role in CONDITIONS)
        level = int(is_shorter and is_same_kind and ours.role == theirs.role)
    if not level:
        return 0
    is_numbered_alike = numbers_in(header) == numbers_in(column.name) != []
    is_in_other_terms = (quantity(theirs.unit) in ("share", "dose")) != (
        quantity(ours.unit) in ("share", "dose")
    )
    return level + 0.5 * is_numbered_alike - 0.25 * is_in_other_terms


def _by_role(ours: Meaning, header: str, theirs: Meaning) -> int:
    if ours.role != theirs.role:
        return int(ours.role in theirs.options and not theirs.has("unknown"))
    if ours.kinds and theirs.kinds and ours.kinds != theirs.kinds:
        return 0
    if theirs.has("unknown") and _has_unknown_words(header):
        return 2
    return 5 if ours.kinds == theirs.kinds else 4


def _has_unknown_words(header: str) -> bool:
    """Apart from a sieve size, as in "Gravel 10 mm"."""
    return UNKNOWN in concepts(re.sub(r"(?<=\d)[\s_]*(?:mm|мм|in)\b", "", split_unit(header)[0]))


def _divide_differently(column: Column, header: str) -> bool:
    """Whether one is water per cement and the other water per binder."""
    if column.role != Role.WATER_BINDER:
        return False
    texts = plain(column.name), plain(header)
    per_binder = [bool(re.search(r"(?<![a-z])(?:w?b|w?cm)r?(?![a-z])|binder|cementitious", t)) for t in texts]
    per_cement = [bool(re.search(r"(?<![a-z])w?cr?(?![a-z])|cement(?!it)", t)) for t in texts]
    return any(per_binder[i] and per_cement[1 - i] and not per_binder[1 - i] for i in (0, 1))
