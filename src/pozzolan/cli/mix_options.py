"""The options that say what a mix must be, which `design` and `suggest` share."""

from functools import reduce
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import BadParameter, Context, Option

from pozzolan.cli.options import assignments

Words = list[str] | None
PLOT_DPI = 150

Strength = Annotated[
    list[float] | None, Option(help="In the unit of the results. Repeat it, each with its own --age.")
]
Age = Annotated[list[float] | None, Option(help="In days.  [default: 28]")]
Specified = Annotated[
    bool, Option("--specified", help="The strength is f'c: also meet ACI 301's required average.")
]
Deviation = Annotated[float | None, Option(help="The plant's standard deviation, for ACI 301.")]
Tests = Annotated[int | None, Option(help="How many tests that deviation is from.")]
Exposure = Annotated[Words, Option(metavar="CLASS", help="An EN 206 class, such as XC4.")]
KValue = Annotated[
    Words, Option(metavar="COL=K", help="How much of an addition EN 206 counts as cement.  [default: 0]")
]
Specimen = Annotated[Literal["cube", "cylinder"] | None, Option(help="What the strengths were measured on.")]
Fix = Annotated[Words, Option(metavar="COL=VALUE", help="Hold an ingredient or another input.")]
Bound = Annotated[Words, Option(metavar="COL=LOW:HIGH", help="Limit one. An end may be left out.")]
WaterBinder = Annotated[Words, Option("--wb", metavar="LOW:HIGH", help="Limit water over binder, or fix it.")]
Replacement = Annotated[
    Words, Option(metavar="LOW:HIGH", help="Limit or fix the % of the binder that is not cement.")
]
Price = Annotated[Words, Option(metavar="COL=PER_KG", help="With prices, cost is minimised.")]
Materials = Annotated[
    Path | None, Option(metavar="FILE", help="Your own constants. See `pozzolan materials`.")
]
Batch = Annotated[float | None, Option(metavar="LITRES", help="Add weights for a trial batch.")]
BatchSheet = Annotated[
    Path | None, Option(metavar="FILE.html", help="Save a page to print for each mix. 20 litres by default.")
]
Moisture = Annotated[Words, Option(metavar="COL=PERCENT", help="An aggregate's total moisture today.")]
Absorption = Annotated[Words, Option(metavar="COL=PERCENT", help="An aggregate's absorption.")]
Seed = Annotated[int | None, Option(help="[default: 0]")]
Plot = Annotated[Path | None, Option(metavar="FILE.png", help="Save the plot here too.")]


def mix_request(context: Context) -> dict[str, Any]:
    """The options above, as `pozzolan.design` and `pozzolan.suggest` take them."""
    from pozzolan.mixdesign.tables import TRIAL_LITRES

    given = context.params
    plain = ("specified", "deviation", "tests", "specimen", "materials", "count", "seed")
    asked = pairs(given["require"])
    required = {name: [limit for other, limit in asked if other == name] for name, _ in asked}
    return {
        **{key: given[key] for key in plain},
        **{key: given[key] or None for key in ("strength", "age", "exposure")},
        "limits": pairs([*(given["fix"] or ()), *(given["bound"] or ())]),
        "water_binder": _overlap("w/b", given["water_binder"]),
        "replacement": _overlap("replacement", given["replacement"]),
        "require": {name: _overlap(name, each) if each[1:] else each[0] for name, each in required.items()},
        "prices": once_each(given["price"]),
        "k_values": once_each(given["k_value"]),
        "moisture": once_each(given["moisture"]),
        "absorption": once_each(given["absorption"]),
        "batch": TRIAL_LITRES if given["batch_sheet"] and given["batch"] is None else given["batch"],
    }


def check_files(plot: Path | None, batch_sheet: Path | None, force: bool) -> None:
    """Refuses a plot or a batch sheet that could not be written, before the work is done."""
    from pozzolan.outputs import check_output

    if plot and plot.suffix not in (".png", ".svg"):
        raise BadParameter("The plot is a .png or .svg file.")
    if batch_sheet and batch_sheet.suffix not in (".html", ".htm"):
        raise BadParameter("The batch sheet is an .html file, which any browser prints.")
    for path in filter(None, (plot, batch_sheet)):
        check_output(path, force)


def pairs(words: Words) -> list[tuple[str, str]]:
    """Each COL=VALUE, in order. `assignments` reads "none" as no value, but here it is a category."""
    found = (pair for word in words or () for pair in (assignments([word]) or {}).items())
    return [(name, "none" if value is None else value) for name, value in found]


def once_each(words: Words) -> dict[str, str]:
    values: dict[str, str] = {}
    for name, value in pairs(words):
        if values.setdefault(name, value) != value:
            raise BadParameter(f"'{name}' is given twice, as {values[name]} and as {value}.")
    return values


def _overlap(name: str, limits: Words) -> Any:
    """The span that all of the limits allow, or None if there are none."""
    from pozzolan.mixdesign.request import Span

    spans = [Span.of(name, limit) for limit in limits or ()]
    return reduce(lambda first, second: second.within(first, name), spans) if spans else None
