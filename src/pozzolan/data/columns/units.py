"""Units: their canonical names, how people spell them in headers, and conversion between them."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple, TypeVar

import numpy as np

from pozzolan.errors import PozzolanError

Values = TypeVar("Values", float, np.ndarray)


class Unit(NamedTuple):
    """`spelling` is believed anywhere in a header, and `letters` only in brackets or at its end."""

    quantity: str
    size: float
    spelling: str
    letters: str = ""
    zero: float = 0


_PER = r"[\s_./·*]*(?:per|in an?|in|por|par|pro)?[\s_./]*"
_M3 = r"(?:[mм]\s?\^?[-−]?\s?3|cu\.?\s?m|cubic[\s_]met(?:er|re)|立方米)"
_YD3 = r"(?:(?:yd|y)\^?3|cy|cu\.?\s?yd|yd)"
_DAYS = r"days?|d[ií]as?|jours?|tagen?|tage?|giorni|g[üu]n|сут\w*|дн\w*|روز|يوم|أيام"
UNITS = {
    "kg/m3": Unit("content", 1, rf"(?:kgs?|кг|千克){_PER}{_M3}"),
    "lb/yd3": Unit("content", 0.45359237 / 0.9144**3, rf"lbs?{_PER}{_YD3}|pcy"),
    "lb/ft3": Unit("content", 0.45359237 / 0.3048**3, rf"lbs?{_PER}ft\^?3|pcf"),
    "g/cm3": Unit("density", 1, rf"g{_PER}(?:cm\^?3|cc)|kg/(?:dm3|l)|t/m3"),
    "l/m3": Unit("volume per volume", 1, rf"(?:l|lt|lit(?:er|re)s?|л){_PER}{_M3}"),
    "ml/m3": Unit("volume per volume", 0.001, rf"(?:ml|мл){_PER}{_M3}"),
    "gal/yd3": Unit("volume per volume", 3.785411784 / 0.9144**3, rf"gal(?:lons?)?{_PER}{_YD3}"),  # US
    "ml/kg": Unit("dose", 1, rf"ml{_PER}kg"),
    "ml/100kg": Unit("dose", 0.01, rf"ml{_PER}100[\s_]?kg"),
    "l/100kg": Unit("dose", 10, rf"(?:l|lt|lit(?:er|re)s?){_PER}100[\s_]?kg"),
    "oz/cwt": Unit("dose", 29.5735295625 / 45.359237, rf"(?:fl\.?\s?)?oz{_PER}(?:cwt|100[\s_]?lbs?)"),
    "kg/t": Unit("mass per mass", 1, r"kg/t(?:on(?:ne)?)?"),
    "cm2/g": Unit("surface", 0.1, r"cm\^?2[/_]g"),
    "m2/kg": Unit("surface", 1, r"m\^?2[/_]kg"),
    "MPa": Unit("stress", 1, rf"mpa|megapascals?|n{_PER}mm\^?-?2|мпа|兆帕|مگاپاسکال"),
    "GPa": Unit("stress", 1000, r"gpa|гпа"),
    "kPa": Unit("stress", 0.001, r"kpa|kn/m2"),
    "psi": Unit("stress", 0.006894757293168, r"psi|lbf?/in\^?2"),
    "ksi": Unit("stress", 6.894757293168, r"ksi"),
    "kgf/cm2": Unit("stress", 0.0980665, rf"(?:kgf?|кгс?){_PER}(?:cm|см)\^?2|ksc"),
    "kN": Unit("force", 1, r"kn"),
    "days": Unit("time", 1, _DAYS, r"d|j|天|日|일"),
    "hours": Unit("time", 1 / 24, r"hours?|hrs?|horas?|heures?|stunden|saat|час\w*", r"h|ч|小时"),
    "minutes": Unit("time", 1 / 1440, r"minutes?|mins", r"min|мин"),
    "weeks": Unit("time", 7, r"weeks?|wks?|semanas?|semaines?|wochen?|settimane|hafta|недел\w*", r"周|週|주"),
    "months": Unit("time", 30, r"months?|meses|mois|monate|mesi|месяц\w*", r"mo|mos|mth|mths|月"),
    "years": Unit("time", 365, r"years|yrs", r"yr|años|anos|ans|jahre|anni"),
    "C": Unit("temperature", 1, r"[°º˚¡]\s?[cс]|deg(?:rees?)?[\s_.]*c|celsius|oc(?=[)\]])", "c"),
    "F": Unit("temperature", 5 / 9, r"[°º˚]\s?f|deg(?:rees?)?[\s_.]*f|fahrenheit", "f", zero=32),
    "mol%": Unit("molar share", 1, r"mol[\s.-]*%"),
    "%": Unit("share", 1, r"(?:(?:wt|vol)[\s.-]*)?%|pct|percent(?:age)?|perc"),
    "M": Unit("molarity", 1, r"mol/l"),
    "mm": Unit("length", 1, r"mm|мм"),
    "um": Unit("length", 0.001, r"[μu]m|microns?"),
    "cm": Unit("length", 10, r"(?!)", r"cm|см"),
    "in": Unit("length", 25.4, r"inch(?:es)?", r"in"),
    "kg": Unit("mass", 1, r"kgs?|кг"),
    "g": Unit("mass", 0.001, r"grams?", r"g|gr|gm|г"),
    "lb": Unit("mass", 0.45359237, r"lbs?"),
    "l": Unit("volume", 1, r"lit(?:er|re|ro)s?", r"l|lt|л"),
}
# What a batch quantity means in a table of mixes for one cubic metre or yard. A litre is taken as a kilogram.
PER_VOLUME = {"kg": "kg/m3", "l": "kg/m3", "l/m3": "kg/m3", "lb": "lb/yd3"}

_BRACKETS = re.compile(r"[(\[{【]([^()\[\]{}【】]*)[)\]}】]")
# A last word, as in "temp_C", or in Chinese what follows a slash. "w_c" and "28 d" have no unit.
_ENDING = re.compile(r"(.{2,}[^\d\s_,/-](?=[\s_,])|.*[\u4e00-\u9fff](?=/))[\s_,/]+(\w+)\.?")
_TEMPERATURE = re.compile(r"te[mn]p|cur[aei]|sıcak|темп|温度|온도|^t\b", re.IGNORECASE)


def quantity(unit: str | None) -> str | None:
    return UNITS[unit].quantity if unit in UNITS else None


def convertible(from_unit: str | None, to_unit: str | None) -> bool:
    return from_unit == to_unit or (from_unit in UNITS and quantity(from_unit) == quantity(to_unit))


def convert(values: Values, from_unit: str | None, to_unit: str | None) -> Values:
    if from_unit == to_unit:
        return values
    if from_unit is None or to_unit is None or not convertible(from_unit, to_unit):
        raise PozzolanError(f"{from_unit or 'No unit'} cannot be converted to {to_unit or 'no unit'}.")
    old, new = UNITS[from_unit], UNITS[to_unit]
    return (values - old.zero) * (old.size / new.size) + new.zero


def parse_unit(text: str) -> str | None:
    """The canonical name of a unit that stands alone, as in a row of units."""
    return text if text in UNITS else split_unit(f"T ({text.strip('()[] ')})")[1]


@lru_cache(maxsize=4096)
def split_unit(header: str) -> tuple[str, str | None]:
    """A header without its unit, and that unit: "Age (day)" gives "Age" and "days"."""
    text = unicodedata.normalize("NFKC", header.replace("º", "°").replace("˚", "°")).strip()
    for bracket in reversed(list(_BRACKETS.finditer(text))):
        rest = f"{text[: bracket.start()]} {text[bracket.end() :]}".strip()
        found = _spelled(bracket[0])
        if unit := found[0] if found else _lettered(bracket[1].strip(" ."), rest):
            return rest, unit
    if found := _spelled(text):
        unit, start, end = found
        return f"{text[:start]} {text[end:]}".strip(" _,/-"), unit
    if (ending := _ENDING.fullmatch(text)) and (unit := _lettered(ending[2], ending[1])):
        return ending[1], unit
    return text, None


def is_whole_unit(text: str) -> bool:
    """Whether the unit found in a text is all of it. In "kg/bag" and "100 kg", kg is only a part."""
    text = unicodedata.normalize("NFKC", text)
    if not (found := _spelled(text)):
        return True
    before, after = text[: found[1]], text[found[2] :]
    is_scaled = re.search(r"[(\[{][\sx×*]*10[\d^\s-]*$", before)
    is_below = re.search(r"(?:[(\[{][^)\]}]*/|[\W_]per[\s_])[\d\s_]*$|/\s*\d+\s*$", before)
    is_above = re.match(r"\s*[/·]\s*\w|[\s_]+(?:per|por|par|pro)[\s_]|_(?:\d+_?)?(?:kg|l|ft3)\b", after)
    return not (is_scaled or is_below or is_above)


def _spelled(text: str) -> tuple[str, int, int] | None:
    for match in reversed(list(_spellings().finditer(text))):
        name = list(UNITS)[(match.lastindex or 0) - 1]
        # "28 days", "day 7" and "150 mm" describe what was measured, and are not its unit.
        counted = re.search(r"\d[\s_-]*$", text[: match.start()]) or re.match(
            r"[\s_-]*\d", text[match.end() :]
        )
        if not (counted and quantity(name) in ("time", "length", "temperature")):
            return name, match.start(), match.end()
    return None


def _lettered(letters: str, rest: str) -> str | None:
    for name, unit in UNITS.items():
        if unit.letters and letters.casefold() in unit.letters.split("|"):
            # C and F are also the classes of fly ash.
            return None if unit.quantity == "temperature" and not _TEMPERATURE.search(rest) else name
    return None


@cache
def _spellings() -> re.Pattern[str]:
    either = "|".join(f"({unit.spelling})" for unit in UNITS.values())
    starts = r"(?:(?<![a-zа-яà-öø-ÿğış])|(?=[%°]|mpa|kg[/_]?m)|(?-i:(?<=[a-z])(?=[A-Z])))"
    return re.compile(rf"{starts}(?:{either})(?:(?<=%)|(?![a-zа-яà-öø-ÿğış]))", re.IGNORECASE)
