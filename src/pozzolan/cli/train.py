"""`pozzolan train`."""

import json
from typing import Annotated, Any, Literal

from typer import Context, Option, Typer
from typer.core import TyperCommand

from pozzolan.cli import options as o

app = Typer()


class _TakesSeveralWith(TyperCommand):
    """Gives `--with` every file that follows it. Click would give it one, and test on the rest."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        words: list[str] = []
        for word in args:
            follows_one = words[-2:-1] == ["--with"] or "".join(words[-1:]).startswith("--with=")
            words += ["--with", word] if follows_one and not word.startswith("-") else [word]
        return super().parse_args(ctx, words)


@app.command(cls=_TakesSeveralWith)
def train(
    context: Context,
    files: o.Files,
    target: o.Target = None,
    borrow: Annotated[
        list[str] | None, Option("--with", metavar="OTHER...", help="Tables that train and never test.")
    ] = None,
    name: Annotated[str | None, Option(help="The model's name.  [default: the file's]")] = None,
    budget: Annotated[
        float | None, Option(help="Seconds for all searching and fitting.  [default: 60]")
    ] = None,
    trials: Annotated[int | None, Option(help="Trials per family, in place of a budget. Repeatable.")] = None,
    families: Annotated[
        str | None, Option(metavar="A,B", help="Such as xgboost,random_forest, or all.")
    ] = None,
    sampler: Annotated[
        Literal["fbio", "nsga2", "tpe", "random"] | None, Option(help="[default: fbio]")
    ] = None,
    synthetic: Annotated[int | None, Option(metavar="N", help="Test whether N synthetic rows help.")] = None,
    synthetic_labels: Annotated[
        Literal["copula", "model"] | None, Option(help="What gives synthetic rows their target.")
    ] = None,
    folds: Annotated[int | None, Option(metavar="K", help="Of the cross-validation.  [default: 5]")] = None,
    test_size: Annotated[
        float | None, Option(metavar="SHARE", help="The share of mixes to hold out, such as 0.3.")
    ] = None,
    repeats: Annotated[int | None, Option(metavar="N", help="Split, search and test N times.")] = None,
    all_folds: Annotated[bool, Option("--all-folds", help="Test on every outer fold, not one.")] = False,
    confidence_level: Annotated[float | None, Option(help="Of the intervals.  [default: 0.9]")] = None,
    threshold: o.Threshold = None,
    ignore: o.Ignore = None,
    inputs: o.Inputs = None,
    formulas: o.Formulas = None,
    categories: o.Category = None,
    mix: o.Mix = None,
    source: o.Source = None,
    roles: o.Roles = None,
    units: o.Units = None,
    sheet: o.Sheet = None,
    decimal: o.Decimal = None,
    dates: o.Dates = None,
    jobs: o.Jobs = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Fit on this Dask cluster, in place of --jobs.")
    ] = None,
    seed: Annotated[int | None, Option(help="[default: 0]")] = None,
    as_json: o.Json = False,
) -> None:
    """Tune, test, explain and register a model."""
    from pozzolan.api.train import train
    from pozzolan.cli.console import show_sections
    from pozzolan.cli.leaderboard import evaluations_json, show_evaluations
    from pozzolan.cli.progress import progress_bars

    with progress_bars() as listener:
        trained = train(
            files,
            name=name,
            budget=budget,
            trials=trials,
            families=[family.strip() for family in families.split(",")] if families else None,
            sampler=sampler,
            synthetic=synthetic,
            synthetic_labels=synthetic_labels,
            folds=folds,
            test_size=test_size,
            repeats=repeats,
            all_folds=all_folds or None,
            confidence_level=confidence_level,
            seed=seed,
            jobs=jobs,
            scheduler=scheduler,
            listener=listener,
            **o.decisions(context),
        )
    evaluations = [trained.evaluation, *trained.further.values()]
    if as_json:
        fields = {key: value for key, value in vars(trained).items() if key not in ("evaluation", "further")}
        fields["doubts"] = [doubt.model_dump() for doubt in trained.doubts]
        print(json.dumps(fields | evaluations_json(evaluations), indent=1))
        return
    show_evaluations(evaluations, trained.protocol)
    print(f"Registered {trained.name} version {trained.version} in {trained.stage}.")
    print(f"Next: pozzolan predict {trained.name}/{trained.version} FILE, or pozzolan promote {trained.name}")
    show_sections({"Doubts": trained.doubts})
