"""How much a model of few mixes rests on general knowledge."""

import numpy as np
from scipy.special import ndtri

from pozzolan.data.dataset import Dataset
from pozzolan.evaluation.held_out import HeldOut
from pozzolan.models.knowledge_alone import as_expected, coefficients_settled
from pozzolan.record import Record
from pozzolan.scoring.metrics import loss
from pozzolan.wording import counted, number


class Reliance(Record):
    """The `mixes` settle some of the `coefficients` that apply to them, and the prior gives the `share` left.

    `rmse_alone` is the prior's error on the held-out rows. `rmse_expected` is what the model's own variance
    says of them, which is steadier than an error measured on so few.
    """

    mixes: int
    coefficients: int
    share: float
    rmse_alone: float
    rmse_expected: float

    def sentence(self, unit: str | None) -> str:
        unit = f" {unit}" if unit else ""
        return (
            f"About {self.share:.0%} of the model's law of strength rests on general knowledge of concrete: "
            f"{counted(self.mixes, 'mix', 'mixes')} can settle about "
            f"{(1 - self.share) * self.coefficients:.1f} of its {self.coefficients} coefficients for these "
            f"materials and ages. That knowledge alone has an RMSE of {number(self.rmse_alone)}{unit} here. "
            "An error measured on so few mixes owes much to luck, and the model itself expected an RMSE of "
            f"about {number(self.rmse_expected)}{unit}."
        )


def measure_reliance(data: Dataset, held_out: HeldOut, confidence_level: float) -> Reliance:
    assert held_out.lower is not None and held_out.upper is not None
    settled, coefficients = coefficients_settled(data)
    deviations = (held_out.upper - held_out.lower) / (2 * ndtri((1 + confidence_level) / 2))
    return Reliance(
        mixes=data.mix_count,
        coefficients=coefficients,
        share=1 - settled / coefficients,
        rmse_alone=loss(held_out.measured, as_expected(data).y[held_out.rows]),
        rmse_expected=np.sqrt(np.mean(deviations**2)),
    )
