"""The unit that a new table states for one of a model's columns."""

import re
from typing import NamedTuple

from pozzolan.data.columns.headers import plain
from pozzolan.data.columns.units import (
    PER_VOLUME,
    convert,
    convertible,
    is_whole_unit,
    parse_unit,
    quantity,
    split_unit,
)
from pozzolan.data.columns.vocabulary import UNKNOWN, concepts
from pozzolan.data.schema import AGGREGATES, INGREDIENTS, Header, Role
from pozzolan.errors import PozzolanError

FRACTION = "fraction"

_LIQUIDS = (Role.WATER, Role.ADMIXTURE, None)
_BRACKETED = re.compile(r"[(\[{（【]([^()\[\]{}（）【】]*)[)\]}）】]")
_FRACTION = re.compile(r"\bfra[ck]|(?<=[_ ])frac|\bfrazione|\bдоля|\bdecimal|\((?:-|0-1)\)|\[(?:-|0-1)\]")


class Stated(NamedTuple):
    """`unit` is what the numbers, times `factor`, are in. `written` is the unit that the table gave, if any,
    and `doubt` is a warning for the rows that use the column."""

    unit: str | None
    written: str | None = None
    doubt: str = ""
    factor: float = 1


def stated_unit(place: str, header: str, apart: str, trained: Header, role: Role | None) -> Stated:
    """The unit of the column `header`, which was `trained` in the model's table.

    `apart` is a unit given outside the header, as in a row of units, or "". A unit that is not understood
    or cannot be converted is refused, and `place` says where it is.
    """
    if header == trained.name and not apart:
        return Stated(trained.unit)
    text = f"({apart.strip('()[] ')})" if apart else header
    written = parse_unit(apart) if apart else split_unit(header)[1]
    if not written and _FRACTION.search(plain(text)):
        if trained.unit in ("%", None):
            return Stated(trained.unit, FRACTION)
        if role in INGREDIENTS and role not in AGGREGATES:  # an aggregate's fraction is a range of sizes
            written = FRACTION
    if (strange := _not_understood(text, written, role)) and f"({strange})" not in trained.name:
        if header != trained.name:
            raise PozzolanError(
                f"{place} may be {trained.name!r}, but {strange!r} is not understood as a unit. Give it in "
                f"{trained.unit or 'the unit of the training table'}, or name its unit with --unit."
            )
        # The training file may have had the same words under this header.
        doubt = f"{header} is taken to be in {trained.unit}, as the unit {strange!r} is not understood"
        return Stated(trained.unit, doubt=doubt if trained.unit else "")
    if written is None or written == split_unit(trained.name)[1]:
        return Stated(trained.unit, written)
    if trained.unit is None:
        return Stated(None, written, f"{header} is taken as it is, since {trained.name} had no unit")
    # A litre weighs about a kilogram only if it is of a liquid.
    is_solid = quantity(written) in ("volume", "volume per volume") and role not in _LIQUIDS
    for unit in (written, None if is_solid else PER_VOLUME.get(written)):
        if convertible(unit, trained.unit):
            return Stated(unit, written)
    if role in _LIQUIDS and convertible(written, "l/m3") and convertible("kg/m3", trained.unit):
        return Stated("kg/m3", written, factor=convert(1.0, written, "l/m3"))
    raise PozzolanError(f"{place}: {written} cannot be converted to the model's {trained.unit}.")


def without_brackets(header: str) -> str:
    return _BRACKETED.sub(" ", header).strip()


def _not_understood(text: str, written: str | None, role: Role | None) -> str | None:
    """What stands where a unit would, if it is neither a unit nor a known remark such as "(OPC)"."""
    brackets = [each.strip() for each in _BRACKETED.findall(text) if re.search(r"[^\W\d]|‰", each)]
    if written:
        return None if is_whole_unit(text) else (brackets or [text])[-1]
    for words in reversed(brackets):
        is_symbol = "/" in words or "‰" in words or (len(words) <= 2 and words.islower())
        is_size = bool(re.search(r"\d\s*mm", words))
        if role == Role.AGE or (not is_size and (is_symbol or UNKNOWN in concepts(words))):
            return None if role == Role.WATER_BINDER else words
    letter = re.search(r"(?<=\w\w[\s_,/])[^\W\d_]$", text)  # as in "age_w"
    return letter[0] if letter and role == Role.AGE else None
