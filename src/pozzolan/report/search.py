"""How the winner was found."""

from collections.abc import Iterator, Mapping

import optuna
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from pozzolan.figures.charts import log_x, name_rows, panels
from pozzolan.figures.labels import family_name
from pozzolan.figures.style import BLUE, GREY, ORANGE, new_figure, series, styled
from pozzolan.logs import silenced
from pozzolan.models.families import FAMILIES
from pozzolan.report.evidence import Evidence, Exhibit
from pozzolan.search.trial import Trial, pareto_front

SAMPLERS = {"fbio": "FBIO", "nsga2": "NSGA-II", "tpe": "TPE", "random": "random search"}
TRIALS_FOR_IMPORTANCE = 10
Studies = Mapping[str, list[Trial]]


def exhibits(evidence: Evidence) -> Iterator[Exhibit]:
    served, loss = evidence.tuning.served, evidence.metric_label(evidence.evaluation.loss)
    cv_loss = f"Cross-validated {loss}"
    studies: dict[str, list[Trial]] = {}
    for trial in evidence.tuning.trials:
        if trial.partition == served.partition and trial.outcome.fold_losses:
            studies.setdefault(trial.study, []).append(trial)

    best = best_so_far(studies)
    if best["Trial"].max() > 1:
        caption = "The best score so far, for each family and its sampler."
        yield Exhibit("convergence", "Convergence", caption, lines(best, cv_loss), best)
    fronts = {name: trials for name, trials in studies.items() if pareto_front(trials)}
    for name, trials in fronts.items():
        picked = served.candidates[name].number
        yield Exhibit(
            f"front_{name}",
            f"Pareto front of {family_name(trials[0].family)}",
            "Error against overfitting. The pick has the smallest gap within a standard error of the best.",
            front([trial for trial in trials if trial.outcome.gap is not None], picked, loss),
            pd.DataFrame(
                {"Trial": t.number + 1, cv_loss: t.outcome.loss, "Gap": t.outcome.gap, **t.outcome.settings}
                for t in pareto_front(trials)
            ),
        )
    if not fronts:
        why = "No search weighed error against overfitting. A recipe's search.pareto lists families for one."
        yield Exhibit("front", "Pareto front", why)

    shares = parameter_importance(studies)
    yield Exhibit(
        "parameter_importance",
        "Parameter importance",
        "Optuna's parameter importance (PED-ANOVA) for each trial's score on the first fold, which pruned "
        "trials have too. With tens of trials this is a rough guide."
        if len(shares)
        else f"This needs a family with several parameters and at least {TRIALS_FOR_IMPORTANCE} trials.",
        *((parameter_bars(shares), shares) if len(shares) else ()),
    )
    sizes = [
        (family_name(name), size, value)
        for name, each in served.candidates.items()
        for size, value in each.loss_by_size.items()
        if len(each.loss_by_size) > 1
    ]
    if sizes:
        by_size = pd.DataFrame(sizes, columns=["Family", "Trees", "Loss"])
        caption = "Each ensemble's best trial, scored with only its first trees."
        yield Exhibit("ensemble_size", "Score by ensemble size", caption, lines(by_size, cv_loss), by_size)


def sampler_of(trial: Trial) -> str | None:
    """None for the preset settings that each family tries first."""
    return SAMPLERS[trial.sampler] if trial.number >= len(FAMILIES[trial.family].starts) else None


def best_so_far(studies: Studies) -> pd.DataFrame:
    rows = [
        (f"{family_name(trial.family)}, {sampler}", trial.number + 1, trial.outcome.loss)
        for trials in studies.values()
        for sampler in [sampler_of(trials[-1]) or "presets"]
        for trial in trials
    ]
    table = pd.DataFrame(rows, columns=["Study", "Trial", "Loss"])
    return table.assign(Loss=table.groupby("Study")["Loss"].cummin()).query("Loss < inf")


def parameter_importance(studies: Studies) -> pd.DataFrame:
    rows = []
    for name, trials in studies.items():
        space = FAMILIES[trials[0].family].space
        if len(trials) >= TRIALS_FOR_IMPORTANCE and len(space) > 1:
            with silenced("optuna"):
                study = optuna.create_study()
            study.add_trials(
                optuna.trial.create_trial(
                    params=t.params, distributions=space, value=t.outcome.fold_losses[0]
                )
                for t in trials
            )
            shares = optuna.importance.get_param_importances(study)
            rows += [(family_name(name), parameter, 100 * share) for parameter, share in shares.items()]
    return pd.DataFrame(rows, columns=["Family", "Parameter", "Share (%)"])


@styled()
def lines(table: pd.DataFrame, label: str) -> Figure:
    """A line for each name in the first column, of the third column against the second, a count."""
    figure = new_figure(3.2)
    axes, (name, x, y) = figure.subplots(), table.columns
    for i, (title, rows) in enumerate(table.groupby(name, sort=False)):
        axes.plot(rows[x], rows[y], label=title, markevery=1 + len(rows) // 15, **series(i))
    axes.set(xlabel=x, ylabel=label)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    if x == "Trees":
        log_x(axes)
    axes.grid()
    figure.legend(loc="outside right upper", handlelength=3)
    return figure


@styled()
def front(trials: list[Trial], picked: int, loss: str) -> Figure:
    def points(some: list[Trial]) -> list[list]:
        return [[trial.outcome.loss for trial in some], [trial.outcome.gap for trial in some]]

    figure = new_figure(3.4)
    axes = figure.subplots()
    axes.plot(*points(trials), "x", color=GREY, label="Trial")
    axes.plot(*points(pareto_front(trials)), "o-", color=BLUE, drawstyle="steps-post", label="Front")
    pick = [trial for trial in trials if trial.number == picked]
    axes.plot(*points(pick), "*", color=ORANGE, markersize=14, markeredgecolor=BLUE, label="Pick")
    axes.set(xlabel=f"Cross-validated {loss}", ylabel=f"Validation minus training {loss}")
    figure.legend(loc="outside right upper")
    return figure


@styled()
def parameter_bars(shares: pd.DataFrame) -> Figure:
    families = shares.groupby("Family", sort=False)
    figure, grid = panels(len(families), columns=2, height=1.6, sharex=True)
    for axes, (family, rows) in zip(grid, families, strict=True):
        rows = rows.sort_values("Share (%)", ascending=False)
        axes.barh(range(len(rows)), rows["Share (%)"], 0.65)
        name_rows(axes, list(rows["Parameter"]))
        axes.set(title=family, xlabel="Share (%)")
    return figure
