"""Grow a table with synthetic rows that are possible concretes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pozzolan.data.dataset import Dataset
from pozzolan.data.synthesis.copula import Copula
from pozzolan.data.synthesis.extra import require_sdv
from pozzolan.data.synthesis.marginals import Marginals
from pozzolan.data.synthesis.rules import Rules
from pozzolan.errors import PozzolanError

# None of these three is benchmarked.
_ROUNDS = 30  # of redrawing the rejected rows
_CHOICES = 20  # fresh rows to choose from, for each that is still lacking after those rounds
# The share of rows drawn beyond those asked for. No column's share of zeros can drift by much more than this.
_SPARE = 0.02


@dataclass(frozen=True)
class Expansion:
    """`rejected` counts the draws that were not possible concretes, and were drawn again."""

    data: Dataset
    rejected: int


def expand(real: Dataset, rows: int, seed: int) -> Expansion:
    """Draw `rows` synthetic rows, each a mix of its own, from a Gaussian copula fitted on `real` alone."""
    require_sdv()
    if rows < 1:
        raise PozzolanError(f"Cannot make {rows} synthetic rows. Give --synthetic a number above 0.")
    if real.mix_count < 2:
        raise PozzolanError("Synthetic rows need at least 2 real mixes to learn from. Leave out --synthetic.")
    rng = np.random.default_rng([seed, int(real.digest, 16)])
    marginals = Marginals.of(real)
    copula = Copula(marginals.scores, int(rng.integers(2**32)))
    table, rejected = _possible_rows(copula, marginals, Rules(real), rows)
    X, y = table[:, :-1], table[:, -1].astype(real.y.dtype if real.schema.target.classes else float)
    mixes = rng.integers(2**63, size=rows).astype(real.mixes.dtype)
    sources, origins = (np.full(rows, text, dtype=object) for text in ("", "synthetic"))
    return Expansion(Dataset(real.schema, X, y, mixes, sources, origins), rejected)


def _possible_rows(copula: Copula, marginals: Marginals, rules: Rules, rows: int) -> tuple[np.ndarray, int]:
    def to_rows(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        table = marginals.table(scores)
        rules.repair(table[:, :-1])
        return table, rules.allow(table[:, :-1])

    # Dropping the rejected rows would skew the columns, so they are redrawn and all are ranked again.
    scores = copula.draw(rows + int(_SPARE * rows))
    rejected = 0
    for _ in range(_ROUNDS):
        table, allowed = to_rows(scores)
        rejected += np.sum(~allowed)
        if allowed.sum() >= rows:
            return table[allowed][:rows], int(rejected)
        scores[~allowed] = copula.draw(np.sum(~allowed))

    # The quantiles of very few mixes may not all fit into possible rows. Fresh rows fill the gap.
    kept, lacking = table[allowed], rows - allowed.sum()
    fresh, usable = to_rows(copula.draw(_CHOICES * (lacking + 10)))
    rejected += np.sum(~usable)
    if usable.sum() < lacking:
        raise PozzolanError(
            f"Only {len(kept) + usable.sum()} of {rows} synthetic rows keep the totals and ratios of the "
            f"real mixes, after {rejected} were rejected. Leave out --synthetic, or add real mixes."
        )
    missing = rows * np.mean(table == 0, axis=0) - np.sum(kept == 0, axis=0)
    return np.vstack([kept, *_restore_zeros(np.array_split(fresh[usable], lacking), missing)]), int(rejected)


def _restore_zeros(groups: list[np.ndarray], missing: np.ndarray) -> Iterator[np.ndarray]:
    """From each group, the row whose zeros best make up for those that each column still lacks."""
    for done, group in enumerate(groups):
        due = missing / (len(groups) - done)
        row = group[np.argmin(np.sum(((group == 0) - due) ** 2, axis=1))]
        missing = missing - (row == 0)
        yield row
