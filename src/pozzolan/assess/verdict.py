"""Whether training on synthetic rows helped on real ones."""

from typing import Literal

import numpy as np

from pozzolan.assess.bootstrap import Difference, compare
from pozzolan.assess.metrics import loss, loss_label
from pozzolan.data.dataset import Dataset
from pozzolan.record import Record

Diet = Literal["real", "synthetic", "both"]
DIETS: dict[Diet, str] = {
    "real": "real rows only",
    "synthetic": "synthetic rows only",
    "both": "real and synthetic rows",
}
SYNTHETIC_DIETS: tuple[Diet, ...] = ("synthetic", "both")


class Verdict(Record):
    """The winner's loss on the same real held-out mixes after each diet, and each against real rows alone."""

    loss_name: str
    losses: dict[Diet, float]
    differences: dict[Diet, Difference]
    served: Diet

    @property
    def sentence(self) -> str:
        both = self.differences["both"]
        effect = (
            "helped" if both.clearly_better else "hurt" if both.clearly_worse else "made no clear difference"
        )
        return (
            f"Adding synthetic rows {effect}: {self.loss_name} on real held-out rows went from "
            f"{self.losses['real']:.3g} to {self.losses['both']:.3g}, a change of {both}, and is "
            f"{self.losses['synthetic']:.3g} with synthetic rows alone; going by the inner folds, the served "
            f"model trains on {DIETS[self.served]}."
        )


def reach_verdict(data: Dataset, predicted: dict[Diet, np.ndarray], served: Diet) -> Verdict:
    return Verdict(
        loss_name=loss_label(predicted["real"]),
        losses={diet: loss(data.y, each) for diet, each in predicted.items()},
        differences={
            diet: compare(data.y, predicted[diet], predicted["real"], data.mixes) for diet in SYNTHETIC_DIETS
        },
        served=served,
    )
