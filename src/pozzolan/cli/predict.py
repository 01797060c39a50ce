"""`pozzolan predict` and `pozzolan evaluate`."""

from typing import Annotated

from typer import Option, Typer

from pozzolan.cli import options as o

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
) -> None:
    """Predict each row of a file, as CSV."""
    from pozzolan.api.predict import load, match_table, predict_table
    from pozzolan.cli.console import note
    from pozzolan.cli.files import read_and_report, write_table
    from pozzolan.listener import Listener

    table = read_and_report(file, sheet, decimal)
    loaded = load(model)
    table = match_table(loaded, table, Listener(), o.assignments(columns), o.assignments(units))
    predicted = predict_table(loaded, table)
    write_table(predicted, output, never=file, force=force)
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
    as_json: o.Json = False,
) -> None:
    """Score a model on newly measured rows."""
    from pozzolan.api.predict import evaluate_table, load
    from pozzolan.cli.console import show_table, span
    from pozzolan.cli.files import read_and_report
    from pozzolan.listener import Listener
    from pozzolan.scoring.metrics import LABELS

    table = read_and_report(file, sheet, decimal)
    loaded = load(model)
    scored = evaluate_table(loaded, table, Listener(), o.assignments(columns), o.assignments(units))
    if as_json:
        print(scored.model_dump_json(indent=1))
        return
    target = loaded.schema.target
    print(f"{target.name} [{target.unit or 'no unit'}], on {scored.rows} rows of {scored.mixes} new mixes:")
    rows = [
        [LABELS[name], value, span(scored.test_intervals.get(name))] for name, value in scored.test.items()
    ]
    show_table(["Metric", "Value", "95% interval"], rows)
    if scored.coverage is not None:
        print(f"The intervals held for {scored.coverage:.0%} of these rows.")
    print(f"{scored.warned_rows} of them have a warning.")
    print(
        f"Set aside: {scored.seen_rows} rows of mixes that the model was trained on, "
        f"and {scored.unmeasured_rows} with no result."
    )
