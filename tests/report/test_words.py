"""The summary and the methods paragraph."""

from dataclasses import replace

from pozzolan.report.methods import methods
from pozzolan.report.summary import answers


def summary(evidence):
    return [" ".join(paragraphs) for paragraphs in answers(evidence).values()]


def test_the_summary_answers_in_the_users_unit(evidence):
    known = evidence("strength")
    accuracy, domain, drivers, findings = summary(known)
    assert f"never seen, it was off by {known.evaluation.test['mae']:.3g} MPa" in accuracy
    assert "a new source" in accuracy and "new base concrete" in accuracy and "Do not rely" not in accuracy
    assert "Age 7 to 90 days" in domain
    assert drivers.split("Cement (")[1].split(")")[0].endswith("MPa, more raises it")
    assert "repeats an earlier one" in findings


def test_a_leaky_model_leads_with_its_honest_score(evidence):
    known = evidence("leaky")
    first, second, *_ = answers(known)["How far off is it on a new mix?"]
    assert f"{known.evaluation.stricter['unseen_mix'].scores['mae']:.3g} MPa" in first and "leaky" in second
    assert "split at random" in methods(known) and "kept mixes whole" not in methods(known)


def test_a_model_no_better_than_a_guess_is_called_so(evidence):
    known = evidence("grade")
    held_out = known.evaluation.held_out
    guessing = held_out.replace(predicted=held_out.baseline)
    useless = replace(known, evaluation=known.evaluation.replace(held_out=guessing))
    assert "Do not rely on it" in summary(useless)[0] and "Do not rely on it" not in summary(known)[0]


def test_the_methods_are_what_ran(evidence):
    known = evidence("strength")
    text = methods(known)
    for part in ("421 rows of 140 distinct mixes", "20% of the mixes", "FBIO and NSGA-II", "XGBoost 10"):
        assert part in text
    assert f"scikit-learn {known.libraries['scikit-learn']}" in text
    assert text.endswith(f"seed 0 and data hash {known.identifiers['Data hash']}.")
    assert "Preset settings" in methods(evidence("bare")) and "FBIO" not in methods(evidence("bare"))
    assert "copula" not in text and "Grubbs" not in text
    assert "Each of 5 outer folds" in methods(evidence("bare")) and "ratios" not in methods(evidence("bare"))
