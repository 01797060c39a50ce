import numpy as np
import pytest

from pozzolan.report import leaderboard, search
from pozzolan.search.trial import Outcome, Trial


def test_convergence_only_falls_and_ends_at_the_leaderboards_score(exhibits):
    found = exhibits(search, "strength")
    curves = dict(list(found["convergence"].table.groupby("Study")["Loss"]))
    assert set(curves) == {"Linear, FBIO", "SVM, FBIO", "XGBoost, FBIO", "Linear, NSGA-II"}
    assert all(curve.is_monotonic_decreasing for curve in curves.values())
    board = exhibits(leaderboard, "strength")["leaderboard"].table
    svm = board[board["Family"].str.startswith("SVM")].iloc[0]
    assert curves["SVM, FBIO"].iloc[-1] == pytest.approx(svm["CV RMSE (MPa)"])
    assert board["Family"].str.endswith("(winner)").sum() == 1
    assert set(found["ensemble_size"].table["Family"]) == {"XGBoost"}


def test_along_the_front_error_is_traded_for_overfitting(exhibits):
    front = exhibits(search, "strength")["front_linear_pareto"].table
    assert len(front) and front.iloc[:, 1].is_monotonic_increasing and front["Gap"].is_monotonic_decreasing


def test_the_parameter_that_decides_the_score_leads_even_among_pruned_trials():
    common = {"partition": "p", "study": "svm", "family": "svm", "sampler": "fbio"}
    trials = [
        Trial(
            number=n,
            params={"C": 10 ** (a / 2 - 1), "gamma": 0.01 * (1 + n % 7), "epsilon": 0.01 * (1 + n % 5)},
            outcome=outcome,
            **common,
        )
        for n, a in enumerate(np.random.default_rng(0).uniform(0, 6, 30))
        for outcome in [Outcome(state="pruned", fold_losses=[abs(a - 3)])]
    ]
    shares = search.parameter_importance({"svm": trials}).set_index("Parameter")["Share (%)"]
    assert shares.idxmax() == "C" and shares.sum() == pytest.approx(100)


def test_a_search_of_one_trial_says_what_is_missing(exhibits):
    found = exhibits(search, "bare")
    assert "convergence" not in found
    assert "search.pareto" in found["front"].caption and not found["front"].figure
    assert "10 trials" in found["parameter_importance"].caption
