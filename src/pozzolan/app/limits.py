"""The fields that say what a mix must be, which Design and Next mixes share."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from pozzolan.app.form import Field, Form, Group
from pozzolan.app.uploads import uploaded
from pozzolan.data.mixes.batch_tests import STANDARD_AGE
from pozzolan.data.schema import AGGREGATES, BINDERS, INGREDIENTS, Role, Schema, Target
from pozzolan.errors import PozzolanError
from pozzolan.figures.labels import names_of, unit_of, with_unit
from pozzolan.mixdesign.codes import EXPOSURES
from pozzolan.mixdesign.tables import TRIAL_LITRES

AGE = Field("age", "Age (days)", start=f"{STANDARD_AGE:g}")
EARLY_AGE = Field("early_age", "Early age (days)")
BATCH = Field("batch", "Trial batch (litres)", start=str(TRIAL_LITRES))
CLASSES = [Field(f"exposure:{name}", name, "tick") for name in EXPOSURES]
SPECIMEN = Field(
    "specimen", "Strengths are of", choices={"": "As the data says", "cube": "Cubes", "cylinder": "Cylinders"}
)
SPECIFIED = Field("specified", "The strength is ACI's f'c", "tick")
TESTS = Field("tests", "From how many tests")
WATER_BINDER = Field("water_binder", "w/b", "range")
REPLACEMENT = Field("replacement", "Cement replaced (%)", "range")
MATERIALS = Field("materials", "Your own constants", "file", hint="A YAML file: see the manual")


class MixLimits:
    """`hints` say what was tested of each input. Fields that are by column are kept under its header."""

    def __init__(self, schema: Schema, target: Target, has_age: bool, hints: Mapping[int, str]) -> None:
        self._schema, self._has_age = schema, has_age
        self.strength = Field(f"strength:{target.unit}", with_unit("Strength", target))
        self._early = Field(f"early:{target.unit}", with_unit("Early strength", target), hint="If any")
        self._deviation = Field(f"deviation:{target.unit}", with_unit("Plant's deviation", target))
        self._limits = {
            column.name: Field(
                f"limit:{column.name}",
                with_unit(name, column),
                "range",
                {"": "The usual"} | {each: each for each in column.categories} if column.categories else {},
                hint=hints.get(i, ""),
            )
            for i, (name, column) in enumerate(zip(names_of(schema), schema.inputs, strict=True))
            if i != schema.age
        }
        self._constants = {
            "k_values": self.by_ingredient("k", "k-value of {name}", (*BINDERS[1:], Role.FILLER)),
            "prices": self.by_ingredient("price", "Price of {name}, per kg", INGREDIENTS),
            "moisture": self.by_ingredient("moisture", "Moisture of {name} (%)", AGGREGATES),
            "absorption": self.by_ingredient("absorption", "Absorption of {name} (%)", AGGREGATES),
        }

    def by_ingredient(self, kind: str, label: str, roles: Iterable[Role]) -> dict[str, Field]:
        headers, names = self._schema.names, names_of(self._schema)
        return {
            headers[i]: Field(
                f"{kind}:{headers[i]}", label.format(name=names[i], unit=unit_of(self._schema.inputs[i]))
            )
            for i in self._schema.positions(*roles)
        }

    @property
    def strengths(self) -> list[Field]:
        return [self.strength, *[AGE, self._early, EARLY_AGE] * self._has_age]

    @property
    def groups(self) -> list[Group]:
        k_values, prices, moisture, absorption = (each.values() for each in self._constants.values())
        return [
            Group("Exposure classes of EN 206", CLASSES),
            Group(
                "Codes: specimen, k-values and ACI 301",
                [SPECIMEN, *k_values, SPECIFIED, self._deviation, TESTS],
            ),
            Group("Limits", [WATER_BINDER, REPLACEMENT, *self._limits.values()]),
            Group("Prices and materials", [*prices, MATERIALS]),
            Group("Trial batch and moisture", [BATCH, *moisture, *absorption]),
        ]

    def read(self, form: Form) -> dict[str, Any]:
        """As `pozzolan.design` and `pozzolan.suggest` take them."""
        deviation, tests = form.number(self._deviation), form.number(TESTS)
        if deviation is not None or tests is not None:
            deviation, tests = form.required(self._deviation), form.required(TESTS)
            if not form.text(SPECIFIED):
                raise PozzolanError(f"The plant's deviation counts only if you tick “{SPECIFIED.label}”.")
        return {
            **self._read_strengths(form),
            "exposure": [each.label for each in CLASSES if form.text(each)],
            "specimen": form.text(SPECIMEN) or None,
            "specified": bool(form.text(SPECIFIED)),
            "deviation": deviation,
            "tests": tests,
            "water_binder": form.limit(WATER_BINDER),
            "replacement": form.limit(REPLACEMENT),
            "limits": filled(self._limits, form.limit),
            "materials": uploaded(form, MATERIALS),
            "batch": form.number(BATCH),
            **{name: filled(fields, form.number) for name, fields in self._constants.items()},
        }

    def _read_strengths(self, form: Form) -> dict[str, list[float]]:
        """Each strength with its own age. What is missing is asked for, and never filled in."""
        has_early = self._has_age and bool(form.text(self._early) or form.text(EARLY_AGE))
        strengths = [self.strength] * bool(has_early or form.text(self.strength)) + [self._early] * has_early
        ages = [AGE] * self._has_age + [EARLY_AGE] * has_early
        found = {"strength": list(map(form.required, strengths)), "age": list(map(form.required, ages))}
        if has_early and found["age"][1] >= found["age"][0]:
            raise PozzolanError(f"“{EARLY_AGE.label}” should be less than “{AGE.label}”.")
        return found


def filled(fields: Mapping[str, Field], read: Callable[[Field], Any]) -> dict[str, Any]:
    """The values of those fields that have one."""
    return {name: value for name, field in fields.items() if (value := read(field)) is not None}
