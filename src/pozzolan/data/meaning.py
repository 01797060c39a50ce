"""What a column is, as far as its header tells."""

import re
from dataclasses import dataclass
from typing import cast, get_args

from pozzolan.data.headers import plain
from pozzolan.data.schema import INGREDIENTS, Header, Role, Shape
from pozzolan.data.units import UNITS, convert, quantity, split_unit
from pozzolan.data.vocabulary import concepts

AMOUNTS = (None, "content", "volume per volume", "mass", "volume", "share", "dose")
MATERIALS = frozenset({*INGREDIENTS, "binder", "activator"})
STRENGTHS = frozenset({"compressive", "strength", "other_strength"})

_AGE_UNITS = {
    unit: rf"(?:{UNITS[unit].spelling}|{UNITS[unit].letters or '(?!)'})"
    for unit in ("days", "hours", "weeks", "months", "years")
}


@dataclass(frozen=True)
class Meaning:
    """`tags` are the header's concepts, with and without their kinds. `options` are the roles that an
    abbreviation may stand for, and `age` is the age in days that the header names."""

    role: Role | None = None
    unit: str | None = None
    tags: frozenset[str] = frozenset()
    options: tuple[Role, ...] = ()
    age: float | None = None
    aliases: tuple[Header, ...] = ()
    optional: bool = False

    def has(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)

    @property
    def shape(self) -> Shape | None:
        shapes = self.tags.intersection(get_args(Shape))
        return cast(Shape, *shapes) if len(shapes) == 1 else None

    @property
    def is_strength(self) -> bool:
        if self.has("deviation", "ratio", "result.elasticity", "result.nondestructive"):
            return False
        if self.has("result") and quantity(self.unit) != "stress":
            return False
        named = self.has(*STRENGTHS) and quantity(self.unit) in (None, "stress")
        return named or (quantity(self.unit) == "stress" and not self.has(*MATERIALS, "property"))


def read_header(header: str, unit: str | None = None) -> Meaning:
    """`unit` is one that was given elsewhere, such as in a row of units."""
    stem, own_unit = split_unit(header)
    unit = unit or own_unit
    age, stem = _split_age(stem)
    found = concepts(stem)
    options = tuple(Role(role) for concept in found if "|" in concept for role in concept.split("|"))
    tags = {tag for concept in found for tag in (concept, concept.partition(".")[0])}
    if options:
        tags.add("abbreviated")
    if re.search(r"\w\s*[/:]\s*\w", stem) and not tags & {"source", "identifier", "condition"}:
        tags.add("ratio")
    if _is_water_binder(stem, found, unit):
        tags.add("water_binder")
    if tags <= {"mean", "specimen", "concrete", *get_args(Shape)} and quantity(unit) in (None, "stress"):
        if age is not None or (tags and unit):  # "28 days" and "Cube 2 (MPa)" can only be strengths
            tags.add("strength")
    if stem.strip() in ("#", "№", "N°", "No") or plain(stem).strip() == "index":
        tags = {"identifier"}
    role = _role(frozenset(tags), unit)
    is_amount = role is None and not tags & {"property", "ratio", "type", "result", *STRENGTHS}
    return Meaning(role, unit, frozenset(tags), options if is_amount else (), age)


def _role(tags: frozenset[str], unit: str | None) -> Role | None:
    def has(*wanted: str) -> bool:
        return not tags.isdisjoint(wanted)

    of_material = has(*MATERIALS, "abbreviated", "fine", "coarse") and not has("concrete")
    if has("deviation", "estimate", "result.footprint"):
        return Role.RESULT
    if has("water_binder"):
        return Role.WATER_BINDER
    if has("specified"):
        return None
    if has("result", *STRENGTHS) and not (
        has("age", "time") and quantity(unit) == "time" and not has("result")
    ):
        describes = (of_material and not has("result.slump")) or has("property.cement_strength")
        return (
            None
            if describes or (has("property") and not has("result", "compressive", *get_args(Shape)))
            else Role.RESULT
        )
    if has("age") and not of_material:
        return Role.AGE
    if (has("time") or quantity(unit) == "time") and not has("note", "property") and not of_material:
        return Role.CONDITION if has("condition") else Role.AGE
    if has("curing", "condition") or quantity(unit) == "temperature":
        return Role.CONDITION if has("curing") or not of_material else None
    if of_material or has(*MATERIALS):
        return _ingredient(tags, unit)
    if (has("specimen", *get_args(Shape)) and has("shape", "type", "property")) or tags == {"shape"}:
        return Role.SPECIMEN
    if has("specimen", *get_args(Shape)) and quantity(unit) in ("mass", "length"):
        return Role.RESULT if quantity(unit) == "mass" else Role.SPECIMEN
    if unit or has("property", "type", "count"):
        return None
    if has("source"):
        return Role.SOURCE
    if has("identifier", "note") or (has("mix", "specimen") and not has("unknown", "ratio")):
        return Role.IDENTIFIER
    return None


def _ingredient(tags: frozenset[str], unit: str | None) -> Role | None:
    if tags & {"property", "type", "source", "identifier", "activator"} or quantity(unit) not in AMOUNTS:
        return None
    if ("ratio" in tags and "replacement" not in tags) or ("unknown" in tags and unit == "%"):
        return None
    roles = {Role(tag) for tag in tags if tag in INGREDIENTS}
    if roles <= {Role.AGGREGATE} and (roles or not tags & {"unknown", "binder"}):
        sized = {Role(f"{size}_aggregate") for size in tags & {"fine", "coarse"}}
        roles = sized or roles
    if len(roles) > 1:  # the general word gives way, as in "gravel aggregate" and "metakaolin powder"
        roles -= {Role.AGGREGATE, Role.FILLER} if roles != {Role.FILLER, Role.FINE_AGGREGATE} else set()
        roles -= (
            set()
            if "other_binder" in tags and any(t.startswith("other_binder.") for t in tags)
            else {Role.OTHER_BINDER}
        )
    if len(roles) != 1 or (roles == {Role.CEMENT} and "replacement" in tags):
        return None
    return roles.pop()


def _is_water_binder(stem: str, found: tuple[str, ...], unit: str | None) -> bool:
    if quantity(unit) not in (None, "share"):
        return False
    named = [concept for concept in found if concept in MATERIALS or concept == "filler"]
    lettered = re.match(r"(?:w|water)\s*[/:_]\s*\(?(?:c|b|cm|p|binder|cement|solids?)\b", plain(stem))
    return bool(lettered) or named[:2] in (["water", "cement"], ["water", "binder"], ["water", "filler"])


def _split_age(stem: str) -> tuple[float | None, str]:
    """The age that a header names, as in "28-day strength" or "fc_7d", and the rest of it."""
    for unit, spelling in _AGE_UNITS.items():
        number = r"(\d+(?:\.\d+)?)"
        after = rf"{number}(?:th|st|rd)?[\s_-]*{spelling}(?:l[üu]k|ه)?(?:(?![a-zа-я])|(?-i:(?=[A-Z][a-z]))|(?=str|comp))"
        before = rf"(?<![a-z]){'(?:days?|d)' if unit == 'days' else '(?!)'}[\s_-]*(1|3|7|14|21|28|56|60|91|180|365|(?<=[y\s_])\d+)(?!\d)"
        if match := re.search(after, stem, re.IGNORECASE) or re.search(before, stem, re.IGNORECASE):
            return convert(float(match[1]), unit, "days"), f"{stem[: match.start()]} {stem[match.end() :]}"
    return None, stem
