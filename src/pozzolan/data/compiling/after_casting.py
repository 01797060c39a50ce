"""Finding the columns that could only be known after casting, though no word in their headers says so."""

import re
from collections.abc import Iterable

import numpy as np

from pozzolan.data.columns.doubts import Question
from pozzolan.data.columns.meaning import MATERIALS
from pozzolan.data.columns.units import quantity, split_unit
from pozzolan.data.columns.values import mostly_text
from pozzolan.data.columns.vocabulary import UNKNOWN, concepts, names_amount
from pozzolan.data.compiling.giving_away import FEWEST_ROWS, TargetTests
from pozzolan.data.compiling.known_recipe import KnownRecipe, is_dosed
from pozzolan.data.compiling.patterns import (
    FEW_LEVELS,
    MOST,
    amounts_in,
    changes_with_age,
    counts_specimens,
    group_rows,
    has_recipe,
    looks_chosen,
    numbers_in,
    share_varying,
    unnumbered,
)
from pozzolan.data.compiling.sheet import Sheet
from pozzolan.data.schema import CONDITIONS, INGREDIENTS, Role

COUNTS = "counts 1, 2, 3 and starts again, as specimens' numbers do"
GIVES_AWAY = "all but gives the target away"
MEASURED = "has ever new values, as a measurement or a serial number has"
AMONG_RESULTS = "stands among the results"
CHANGES = "changes from one test of a mix to the next, as no ingredient does"
FOLLOWS = "follows the target, and nothing shows that it is an ingredient"
SUSPICIONS = (AMONG_RESULTS, CHANGES, COUNTS, FOLLOWS, GIVES_AWAY, MEASURED)
KNOWN_BEFORE = Question(
    "Is {} known before the concrete is cast? The values suggest not, so it is left out. If it is:", "--input"
)


def known_after_casting(sheet: Sheet, y: np.ndarray, names: Iterable[str]) -> dict[str, str]:
    """Those of the named columns that look like outcomes or serial numbers, each with the reason."""
    if len(y) < FEWEST_ROWS:
        return {}
    evidence = _Evidence(sheet, y)
    names = list(names)
    found = {name: AMONG_RESULTS for name in names if evidence.is_misread_result(name)}
    names = [name for name in names if sheet.meanings[name].role in (None, Role.CONDITION, Role.SPECIMEN)]
    found |= {name: reason for name in names if name not in found and (reason := evidence.against(name))}
    # Results that were copied from papers repeat and are rounded, but they keep their company.
    for name in names:
        if name not in found and evidence.keeps_company(name, found):
            found[name] = AMONG_RESULTS
    return found


def _names_only_materials(header: str) -> bool:
    """Whether the header is two materials and nothing else, as the ratio "CA/FA" is."""
    named = [concept for concept in concepts(split_unit(header)[0]) if concept != "ratio"]
    return len(named) == 2 and all(re.split("[.|]", concept)[0] in MATERIALS for concept in named)


class _Evidence:
    """A table's recipes and results, against which each doubtful column is weighed."""

    def __init__(self, sheet: Sheet, y: np.ndarray) -> None:
        self.sheet, self.recipes = sheet, group_rows(sheet, amounts_in(sheet))
        self.tests = group_rows(sheet, amounts_in(sheet) + sheet.having(*CONDITIONS))
        self.recipe = KnownRecipe(sheet, self.recipes)
        self.target = TargetTests(sheet, y, self.recipes, self.tests)

    def against(self, name: str) -> str | None:
        """Why the column should be no input, if it should not."""
        meaning, values = self.sheet.meanings[name], numbers_in(self.sheet, name)
        if meaning.age and not meaning.role and self._is_among_results(name):
            return AMONG_RESULTS
        if self._shares_name_with_target(name):
            return AMONG_RESULTS
        if meaning.has("ratio") and _names_only_materials(name):
            return None
        if not has_recipe(self.sheet):
            # Only its place, or being the target in another unit, tells a result from an input here.
            if len(self.sheet.meanings) <= 3 or looks_chosen(values, self.recipes):
                return None
            if self.target.correlation(values) > 0.995:
                return GIVES_AWAY
            if not meaning.role and self._is_extra_to_design(name):
                return MEASURED
            order = list(self.sheet.meanings)
            is_later_test = meaning.has("instrument") and order.index(name) > order.index(self.sheet.target)
            is_result = not meaning.role and (is_later_test or self._is_among_results(name))
            return AMONG_RESULTS if is_result else None
        if mostly_text(self.sheet.cells[name]):
            return GIVES_AWAY if self.target.is_class_reached(name) else None
        # A depth or a width may be of a crack or a stain, unless a material is named.
        is_property = meaning.has("property") and meaning.kinds != {"property.height"}
        # After the results, "Water uptake" and "Water depth" are no more about the water than "Uptake" is.
        is_late = self.recipe.follows_result(name)
        is_vague = is_late and meaning.has("unknown", "property") and meaning.kinds <= {"property.height"}
        is_material = meaning.has("abbreviated", *MATERIALS) and not is_vague
        is_ratio = meaning.has("ratio") and not is_vague
        is_described = meaning.role or is_property or is_material or is_ratio or meaning.has("type")
        if not is_described and not meaning.unit and counts_specimens(values, self.tests):
            return COUNTS
        if looks_chosen(values, self.recipes):
            return GIVES_AWAY if self.target.is_class_reached(name) else None
        reason = self._against_many_values(name, bool(is_described), is_late)
        return None if reason and self.recipe.is_derived(name) else reason

    def _against_many_values(self, name: str, is_described: bool, is_late: bool) -> str | None:
        """The values are weighed first. A unit, a word or a place decides only what they leave open."""
        meaning, values = self.sheet.meanings[name], numbers_in(self.sheet, name)
        if not is_described and changes_with_age(values, self.recipes, self.tests):
            return CHANGES
        # Between two results, "SS" is more likely a shear stress than sodium silicate.
        if is_late and not meaning.has("property") and self._neighbours_among_results(name, ()) == 2:
            return AMONG_RESULTS
        is_content = quantity(meaning.unit) == "content" and self.recipe.has_room(name)
        if is_content or (not is_late and self.recipe.is_weighed(name)):
            return None
        is_dose = is_dosed(self.sheet, name)
        if self.target.gives_away(name, is_dose and not is_late):
            return GIVES_AWAY
        if meaning.has("instrument") or not (is_described or self.recipe.may_be_ingredient(name)):
            return MEASURED
        is_explained = is_described or names_amount(name) or self.recipe.makes_up_mass(name)
        return FOLLOWS if not is_explained and self.target.may_follow(name, is_dose) else None

    def is_misread_result(self, name: str) -> bool:
        """Whether initials that suggest an ingredient head measurements among the results, as "VF" may."""
        meaning, values = self.sheet.meanings[name], numbers_in(self.sheet, name)
        is_plain = meaning.role == Role.ADMIXTURE  # "SP" is no result, and is often added as a last column
        if is_plain or not (meaning.role in INGREDIENTS or meaning.options) or len(name) > 3:
            return False
        is_measured = self._is_among_results(name) and not looks_chosen(values, np.arange(len(values)))
        return is_measured and not (values == 0).any()

    def keeps_company(self, name: str, suspects: Iterable[str]) -> bool:
        """Whether an unexplained column of many values stands beside outcomes, or in a set with them."""
        meaning, values = self.sheet.meanings[name], numbers_in(self.sheet, name)
        if not has_recipe(self.sheet):
            is_open = meaning.tags <= {"unknown", "time"} and not looks_chosen(values, self.recipes)
            return is_open and self._neighbours_among_results(name, suspects) == 2
        if meaning.role or meaning.tags - {"unknown"} or len(np.unique(values[values > 0])) <= FEW_LEVELS:
            return False
        if quantity(meaning.unit) == "content" or self.recipe.may_be_ingredient(name):
            return False
        is_in_set = unnumbered(name) in map(unnumbered, suspects)
        return (is_in_set or self._is_among_results(name, suspects)) and not self.recipe.is_derived(name)

    def _shares_name_with_target(self, name: str) -> bool:
        """As "Type of spalling" does after "Spalling occurred". Known words, such as "slump", don't count."""
        names = list(self.sheet.meanings)
        if not len(names) / 2 < names.index(self.sheet.target) < names.index(name):
            return False
        words = re.findall(r"[^\W\d_]{6,}", split_unit(self.sheet.target)[0].casefold())
        return any(word[:5] in name.casefold() for word in words if concepts(word) == (UNKNOWN,))

    def _is_extra_to_design(self, name: str) -> bool:
        """Whether the age and a few levels of the other inputs already tell the rows apart."""
        sheet = self.sheet
        skipped = {name, sheet.target, *sheet.having(Role.RESULT, Role.IDENTIFIER, Role.SOURCE)}
        others = [other for other in sheet.meanings if other not in skipped]
        if not sheet.having(Role.AGE) or (sheet.cells[others].nunique() > FEW_LEVELS).any():
            return False
        # A material's property is the same at each age, and a measurement is not.
        mixes = group_rows(sheet, [other for other in others if other not in sheet.having(Role.AGE)])
        is_told_apart = len(np.unique(group_rows(sheet, others))) > 0.9 * len(sheet.cells)
        return is_told_apart and share_varying(numbers_in(sheet, name), mixes) > MOST

    def _neighbours_among_results(self, name: str, suspects: Iterable[str]) -> int:
        names, at = list(self.sheet.meanings), list(self.sheet.meanings).index(name)
        results = {self.sheet.target, *self.sheet.having(Role.RESULT), *suspects}
        return len(results.intersection(names[max(0, at - 1) : at + 2]))

    def _is_among_results(self, name: str, suspects: Iterable[str] = ()) -> bool:
        """Whether the column stands between results, or after the last, with the inputs further left."""
        names, at = list(self.sheet.meanings), list(self.sheet.meanings).index(name)
        results = {self.sheet.target, *self.sheet.having(Role.RESULT), *suspects}
        inputs = set(names) - results - set(self.sheet.having(Role.IDENTIFIER, Role.SOURCE))
        is_enclosed = names[at - 1] in results and inputs.isdisjoint(names[at + 1 : at + 2])
        return is_enclosed and not inputs.isdisjoint(names[:at])
