"""What a column is, as far as its header tells."""

import re
from dataclasses import dataclass, replace
from typing import get_args

from pozzolan.data.columns.doubts import Question
from pozzolan.data.columns.headers import plain
from pozzolan.data.columns.units import UNITS, convert, quantity, split_unit
from pozzolan.data.columns.vocabulary import concepts
from pozzolan.data.schema import INGREDIENTS, Header, Role, Shape

AMOUNTS = (None, "content", "volume per volume", "mass", "volume", "share", "dose")
MATERIALS = frozenset({*INGREDIENTS, "binder", "activator"})
SHAPES: tuple[Shape, ...] = get_args(Shape)
STRENGTHS = frozenset({"compressive", "strength", "other_strength"})

_COUNT = r"(\d+(?:\.\d+)?)(?:th|st|rd)?[\s_-]*"
_WORD_END = r"(?:l[üu]k|ه)?(?:(?![a-zа-я])|(?-i:(?=[A-Z][a-z]))|(?=str|comp))"
# Units that only a testing machine reads in: of velocity, conductivity, resistivity, diffusion and strain.
_INSTRUMENT_UNIT = re.compile(
    r"[(\[\s_,](?:k?m[/_]s(?:ec)?|m?w/\(?m[\s.·*-]?[k°c]+\)?|k?(?:ω|ohm)[\s.·*-]?c?m"
    r"|[^()\[\]\s]*m\^?2/s|[μu]ε|μm/m)(?:[)\]]|$)",
    re.IGNORECASE,
)
_AGES = [
    *(
        (unit, f"{_COUNT}(?:{UNITS[unit].spelling}|{UNITS[unit].letters or '(?!)'}){_WORD_END}")
        for unit in ("days", "hours", "weeks", "months", "years")
    ),
    ("days", r"(?<![a-z])days?[\s_-]*(\d+)"),
    ("days", r"(?<![a-z])d[_-]?(1|3|7|14|28|56)(?!\d)"),  # but d50 and d90 are particle sizes
]


@dataclass(frozen=True)
class Meaning:
    """`tags` are the header's concepts, with and without their kinds. `options` are the roles that an
    abbreviation may stand for, and `age` is the age in days that the header names. `question` is set
    where the reading is a guess."""

    role: Role | None = None
    unit: str | None = None
    tags: frozenset[str] = frozenset()
    options: tuple[Role, ...] = ()
    age: float | None = None
    aliases: tuple[Header, ...] = ()
    optional: bool = False
    question: Question | None = None

    def has(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)

    @property
    def kinds(self) -> set[str]:
        """Such as "other_binder.metakaolin"."""
        return {tag for tag in self.tags if "." in tag}

    @property
    def shape(self) -> Shape | None:
        shapes = [shape for shape in SHAPES if self.has(shape)]
        return shapes[0] if len(shapes) == 1 else None

    @property
    def is_activator(self) -> bool:
        """The alkali of a geopolymer, which is weighed into a mix but has no role."""
        return self.tags == {"activator"}

    @property
    def is_unrecognised_mass(self) -> bool:
        """It fills volume all the same. A mass with no role that names a material is a total."""
        return quantity(self.unit) == "content" and self.tags <= {"unknown", "abbreviated", "recycled"}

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
    if quantity(own_unit) == "time" and concepts(stem) == ("admixture.plasticizer",):
        own_unit = None  # "WR_HR" is of high range
    unit = unit or own_unit
    age, stem = _split_age(stem)
    if _INSTRUMENT_UNIT.search(stem) or quantity(unit) == "force":
        # It is no amount of a material, whatever its letters stand for.
        tags = _tags(_INSTRUMENT_UNIT.sub(" ", stem), unit, is_aged=False) - {"abbreviated", *MATERIALS}
        tags |= {"instrument"}
        meaning = Meaning(None, unit, tags, age=age)
        return replace(meaning, role=_role(meaning))
    meaning = Meaning(None, unit, _tags(stem, unit, is_aged=age is not None), age=age)
    role = _role(meaning)
    if role is None and not meaning.has("property", "ratio", "type", "result", *STRENGTHS):
        options = (Role(role) for concept in concepts(stem) if "|" in concept for role in concept.split("|"))
        return replace(meaning, options=tuple(options))
    return replace(meaning, role=role)


def _tags(stem: str, unit: str | None, is_aged: bool) -> frozenset[str]:
    """The concepts in a header's words, and those that its punctuation, numbers and unit imply."""
    if plain(stem).strip() in ("#", "n°", "index"):
        return frozenset({"identifier"})
    found = concepts(stem)
    if len(stem) <= 3 and quantity(unit) in ("content", "share") and STRENGTHS.intersection(found):
        return frozenset({"unknown"})  # "CS (%)" is copper slag or coconut shell
    tags = {tag for concept in found for tag in (concept, concept.partition(".")[0])}
    tags = {"result"} if tags == {"weight"} else tags - {"weight"}
    if "result.air" in tags and not tags.isdisjoint(("curing", "condition")):
        tags -= {"result", "result.air"}  # the air around the concrete, not the air in it
    if any("|" in concept for concept in found):
        tags.add("abbreviated")
    if _is_quotient(stem, unit) and not tags & {"source", "identifier", "condition"}:
        tags.add("ratio")
    if _is_water_binder(stem, found, unit):
        tags.add("water_binder")
    is_bare = tags <= {"mean", "specimen", "concrete", *SHAPES} and not re.fullmatch(r"[^\W\d]", stem)
    is_numbered = not tags.isdisjoint(SHAPES) and re.search(r"\D\d$", stem)
    if is_bare and (quantity(unit) == "stress" or (not unit and (is_aged or is_numbered))):
        tags.add("strength")  # "28 days" and "Cube 2" can be nothing else
    if "aggregate" in tags and (sieve := re.search(r"(\d+(?:\.\d+)?)[\s_]*mm", stem)):
        tags.add("fine" if float(sieve[1]) <= 5 else "coarse")
    if quantity(unit) in ("content", "mass") and tags & MATERIALS:
        # "OPC grade 53 (kg/m3)" and "Gravel size 2 (kg)" are amounts all the same.
        tags -= {"type", "specified", "identifier", *(["property"] if "property.size" in tags else [])}
    return frozenset(tags)


def _is_quotient(stem: str, unit: str | None) -> bool:
    """A slash also stands between two languages, as in "Cimento / Cement". No ratio is in kg/m3."""
    sides = re.split(r"(?<=\w)\s*[/:]\s*(?=[^\W\d])", stem)
    if len(sides) < 2 or quantity(unit) == "content":
        return False
    # "NCA/RCA" and "SS/SH" are ratios, though they name one kind of thing twice.
    first, second = (set(concepts(side)) for side in sides[:2])
    return first != second or first not in ({"cement"}, {"water"})


def _role(meaning: Meaning) -> Role | None:
    """The first reading that fits, from the most particular to the least."""
    has, kind = meaning.has, quantity(meaning.unit)
    of_material = has(*MATERIALS, "abbreviated", "fine", "coarse") and not has("concrete")
    if has("result.footprint") and kind == "share" and not of_material:
        return Role.CONDITION  # no footprint is a percentage, but the CO2 in a chamber is
    if has("deviation", "estimate", "result.footprint") or meaning.tags in ({"mean"}, {"bound"}):
        return Role.RESULT
    if has("water_binder") and not has("property"):
        return Role.WATER_BINDER
    if has("specified", "property.cement_strength"):
        return None
    if has("result") or (has(*STRENGTHS) and kind != "time"):
        # The strength of the cement and the density of the sand are known before the mix is cast.
        is_given = of_material or (has("property") and not has("result", "compressive", *SHAPES))
        return None if is_given and not has("result.slump") else Role.RESULT
    if has("age") and not of_material:
        return Role.AGE
    if (has("time") or kind == "time") and not has("note", "property") and not of_material:
        return Role.CONDITION if has("condition") else Role.AGE
    if has("curing", "condition") or kind == "temperature":
        return Role.CONDITION if has("curing") or not of_material else None
    if of_material or has(*MATERIALS):
        return _ingredient(meaning)
    if has("specimen", *SHAPES) and kind == "mass":
        return Role.RESULT
    if has("specimen", *SHAPES) and (has("shape", "type", "property") or kind == "length"):
        return Role.SPECIMEN
    if meaning.unit or has("property", "type", "count", "instrument"):
        return None
    if has("source"):
        return Role.SOURCE
    if has("identifier", "note") or (has("mix", "specimen") and not has("unknown", "ratio")):
        return Role.IDENTIFIER
    return None


def _ingredient(meaning: Meaning) -> Role | None:
    """The ingredient that a column gives the amount of, if it is an amount, and of just one."""
    has = meaning.has
    if has("property", "type", "source", "identifier", "activator") or quantity(meaning.unit) not in AMOUNTS:
        return None
    if (has("ratio") and not has("replacement")) or (has("unknown") and meaning.unit == "%"):
        return None
    roles = {role for role in INGREDIENTS if has(role)}
    sized = {Role(f"{size}_aggregate") for size in ("fine", "coarse") if has(size)}
    if Role.AGGREGATE in roles:  # "slag aggregate" is an aggregate, whatever it is made of
        roles = roles & {Role.FINE_AGGREGATE, Role.COARSE_AGGREGATE} or sized or {Role.AGGREGATE}
    elif not roles and not has("unknown", "binder"):
        roles = sized
    for general in (Role.FILLER, Role.OTHER_BINDER):  # as in "metakaolin powder" and "SCM: fly ash"
        if len(roles) > 1 and not any(tag.startswith(f"{general}.") for tag in meaning.kinds):
            roles.discard(general)
    if len(roles) != 1 or (roles == {Role.CEMENT} and has("replacement")):
        return None
    return roles.pop()


def _is_water_binder(stem: str, found: tuple[str, ...], unit: str | None) -> bool:
    if quantity(unit) not in (None, "share"):
        return False
    named = [concept for concept in found if concept in MATERIALS or concept == "filler"]
    lettered = re.match(r"(?:w|water)\s*[/:_]\s*\(?(?:c|b|cm|p|binder|cement|solids?)\b", plain(stem))
    return bool(lettered) or named[:2] in (["water", "cement"], ["water", "binder"], ["water", "filler"])


def _split_age(stem: str) -> tuple[float | None, str]:
    """The age that a header names, as in "28-day strength", "fc_7d" or "Day 3", and the rest of it."""
    for unit, pattern in _AGES:
        if match := re.search(pattern, stem, re.IGNORECASE):
            return convert(float(match[1]), unit, "days"), f"{stem[: match.start()]} {stem[match.end() :]}"
    return None, stem
