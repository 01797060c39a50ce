"""`pozzolan predict` and `pozzolan evaluate`."""

import json
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from pozzolan.cli import options as o

if TYPE_CHECKING:
    from pozzolan.data.schema import Target
    from pozzolan.evaluation.new_rows import NewScore

app = Typer()

Columns = Annotated[
    list[str] | None,
    Option("--column", metavar="COL=INPUT", help="Say which of the model's inputs a column is, or none."),
]


@app.command()
def predict(
    model: o.ModelName,
    file: o.File,
    output: o.Output = None,
    force: o.Force = False,
    columns: Columns = None,
    units: o.Units = None,
    sheet: o.Sheet = None,
    decimal: o.Decimal = None,
    date: o.Date = None,
    dates: o.Dates = None,
) -> None:
    """Predict each row of a file, as CSV."""
    from pozzolan.api.predict import load, match_table, predict_table
    from pozzolan.cli.console import note
    from pozzolan.cli.files import read_and_report, write_table
    from pozzolan.listener import Listener

    table = read_and_report(file, sheet, decimal)
    loaded = load(model)
    table = match_table(
        loaded, table, Listener(), o.assignments(columns), o.assignments(units), date=date, dates=dates
    )
    predicted = predict_table(loaded, table)
    write_table(predicted, output, never=file, force=force)
    if forecasts := [name for name in predicted if name.endswith("-day forecast")]:
        note(f"'{forecasts[0]}' is from the early result of each batch that has no later one yet.")
    if warned := (predicted["warning"] != "").sum():
        note(f"{warned} of the {len(predicted)} rows have a warning.")


@app.command()
def evaluate(
    model: o.ModelName,
    file: o.File,
    columns: Columns = None,
    units: o.Units = None,
    sheet: o.Sheet = None,
    decimal: o.Decimal = None,
    date: o.Date = None,
    dates: o.Dates = None,
    output: o.TableFile = None,
    force: o.Force = False,
    as_json: o.Json = False,
) -> None:
    """Score a model on newly measured rows."""
    from pozzolan.api.predict import evaluate_targets, load
    from pozzolan.cli.files import read_and_report, save_rows
    from pozzolan.listener import Listener
    from pozzolan.scoring.metrics import LABELS

    table = read_and_report(file, sheet, decimal)
    loaded = load(model)
    scores = evaluate_targets(
        loaded, table, Listener(), o.assignments(columns), o.assignments(units), date=date, dates=dates
    )
    rows = [
        ({"target": target.name} if loaded.further else {})
        | {"tested": kind, "rows": part.rows, "metric": LABELS[name], "value": value}
        | dict(zip(("95% from", "95% to"), part.test_intervals.get(name, ()), strict=False))
        for target, scored in scores.items()
        for kind, part in (("new batches", scored.new_batches), ("new mixes", scored.new_mixes))
        if part
        for name, value in part.test.items()
    ]
    save_rows(rows, output, force, never=[file])
    if as_json:
        fields = {target.name: json.loads(each.model_dump_json()) for target, each in scores.items()}
        first = fields.pop(loaded.schema.target.name, {})
        further = [{"target": name, **each} for name, each in fields.items()]
        print(json.dumps(first | ({"further": further} if loaded.further else {}), indent=1))
        return
    for position, (target, scored) in enumerate(scores.items()):
        print(end="\n" * bool(position))
        _show_scores(target, scored)


def _show_scores(target: "Target", scored: "NewScore") -> None:
    from pozzolan.cli.console import show_table, span
    from pozzolan.scoring.metrics import LABELS

    measure = f"{target.name} [{target.unit or 'no unit'}]"
    parts = {"new batches of {} known designs": scored.new_batches, "{} new mixes": scored.new_mixes}
    for kind, part in parts.items():
        if part:
            print(f"{measure}, on {part.rows} rows of {kind.format(part.mixes)}:")
            rows = [
                [LABELS[name], value, span(part.test_intervals.get(name))]
                for name, value in part.test.items()
            ]
            show_table(["Metric", "Value", "95% interval"], rows)
            if part.coverage is not None:
                print(f"The intervals held for {part.coverage:.0%} of these rows.")
            print(f"{part.warned_rows} of them have a warning.\n")
    print(
        f"Set aside: {scored.seen_rows} rows that the model was trained on, "
        f"and {scored.unmeasured_rows} with no result."
    )
    print(scored.verdict)
