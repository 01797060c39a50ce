"""What `train` and the report both say of an evaluation."""

from pozzolan.evaluation.record import Evaluation
from pozzolan.scoring.metrics import LABELS
from pozzolan.scoring.splittings import BY_ROW
from pozzolan.wording import number

SMALL_GAP = 0.05  # two splits of one kind often differ by this share of the error


def about_repeats(evaluation: Evaluation) -> str:
    """The spread of the loss over repeated splits. Empty with one split."""
    if (loss := evaluation.loss) not in evaluation.spread:
        return ""
    mean, deviation = evaluation.spread[loss]
    values = [each[loss] for each in evaluation.repeats]
    return (
        f"Over {len(values)} repeated splits, the {LABELS[loss]} was {number(mean)} ± {number(deviation)} "
        f"(mean ± standard deviation), from {number(min(values))} to {number(max(values))}."
    )


def about_support(evaluation: Evaluation) -> list[str]:
    """What the model owes to general knowledge and to other tables."""
    parts = evaluation.reliance, evaluation.borrowing
    return [each.sentence(evaluation.held_out.target.unit) for each in parts if each]


def about_leak(evaluation: Evaluation) -> str:
    """Explains the gap between the loss on random rows and that on unseen mixes, both for the winner."""
    loss = evaluation.loss
    leaky, unseen = evaluation.stricter[BY_ROW.name].scores[loss], evaluation.winning_entry.test[loss]
    figures = f"{number(leaky)}, against {number(unseen)} for the same family on unseen mixes"
    cause = (
        "A random split of rows, as most papers use, trains on other ages, specimens or copies of the very "
        "mixes that it tests"
    )
    if leaky >= (1 - SMALL_GAP) * unseen:
        return f"{cause}. On this table that does not clearly lower the {LABELS[loss]}: it is {figures}."
    return (
        f"{cause}, so its {LABELS[loss]} looks {1 - leaky / unseen:.0%} smaller: {figures}. "
        "Expect the larger error for a mix that you have not cast."
    )
