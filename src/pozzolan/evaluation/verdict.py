"""Whether training on synthetic rows helped on real ones."""

from typing import Literal

import numpy as np

from pozzolan.data.dataset import Dataset
from pozzolan.record import Record
from pozzolan.scoring.bootstrap import Difference, compare
from pozzolan.scoring.metrics import loss, loss_label
from pozzolan.wording import number

TrainedOn = Literal["real", "synthetic", "both"]
TRAINED_ON: dict[TrainedOn, str] = {
    "real": "real rows only",
    "synthetic": "synthetic rows only",
    "both": "real and synthetic rows",
}
WITH_SYNTHETIC: tuple[TrainedOn, ...] = ("synthetic", "both")


class Verdict(Record):
    """The winner's loss on the same real held-out mixes, for each kind of training rows."""

    loss_name: str
    losses: dict[TrainedOn, float]
    differences: dict[TrainedOn, Difference]
    served: TrainedOn

    @property
    def sentence(self) -> str:
        both = self.differences["both"]
        effect = (
            "helped" if both.clearly_better else "hurt" if both.clearly_worse else "made no clear difference"
        )
        return (
            f"Adding synthetic rows {effect}: {self.loss_name} on real held-out rows went from "
            f"{number(self.losses['real'])} to {number(self.losses['both'])}, a change of {both}, and is "
            f"{number(self.losses['synthetic'])} with synthetic rows alone; going by the inner folds, the "
            f"served model trains on {TRAINED_ON[self.served]}."
        )


def reach_verdict(data: Dataset, predicted: dict[TrainedOn, np.ndarray], served: TrainedOn) -> Verdict:
    return Verdict(
        loss_name=loss_label(predicted["real"]),
        losses={trained_on: loss(data.y, each) for trained_on, each in predicted.items()},
        differences={
            trained_on: compare(data.y, predicted[trained_on], predicted["real"], data.mixes)
            for trained_on in WITH_SYNTHETIC
        },
        served=served,
    )
