"""The last guard against a leak, which owes nothing to headers: do near twins give each other away?"""

import numpy as np
import pandas as pd
from scipy.linalg.lapack import dpotrf, dpotri
from scipy.spatial.distance import pdist, squareform

from pozzolan.data.mixes.clusters import number_rows

# Twins leak when they cut the table's error to these shares. Simulated repeats cut it to 0.1 to 0.5, and the
# near steps of real series to 0.9 or more. Real mixes' ages under unknown headers cut it to 0.8 or 0.9.
LEAKS, LEAKS_UNNAMED = 0.85, 0.93
REPEATS = 0.5  # the share of their own error that is left to twins which are the same concrete
MOST_ROWS, MOST_PER_GROUP = 600, 24  # enough to see a leak, in a few hundredths of a second
FEWEST_TWINS, SHARE_OF_TWINS = 10, 0.1  # fewer cannot move the reported error by much
NOISE = 0.03  # of the variance: repeated specimens differ by about a sixth of a table's standard deviation
ONE_WAY = 0.8  # the rises less the falls, as a share of the steps: nine in ten agree
PROBES, MOST_CELLS = 60, 400_000


def twins_leak(
    X: np.ndarray, y: np.ndarray, mixes: np.ndarray, joined: np.ndarray, blind: bool, share: float
) -> bool:
    """Whether the error with twins in training is below that `share` of the error with them held out too.

    Twins are different `mixes` that `joined` would make one. `y` has a column for each class, or just one.
    If `blind`, `X` hides how the twins differ, so they leak only if they are repeats with the same results.
    """
    if _has_twin(mixes, joined).sum() < max(FEWEST_TWINS, SHARE_OF_TWINS * len(mixes)):
        return False
    rows = _sample(X, joined)
    with_twins, without = _squared_errors(X[rows], y[rows], mixes[rows], joined[rows])
    twins = _has_twin(mixes[rows], joined[rows])
    are_repeats = with_twins[twins].sum() < REPEATS**2 * without[twins].sum()
    return bool(with_twins.sum() < share**2 * without.sum() and (are_repeats or not blind))


def acts_as_age(values: np.ndarray, y: np.ndarray, groups: np.ndarray) -> bool:
    """Whether most `groups` were tested at several of these values, with results that all run one way.

    A series of doses can do that too, and is then joined, which is the safe side.
    """
    means = pd.Series(y).groupby([groups, values]).mean()
    steps = np.sign(means.groupby(level=0).diff().dropna())
    has_several = means.groupby(level=0).size() > 1
    return bool(has_several.mean() > 0.5 and abs(steps.mean()) >= ONE_WAY)


def loose_columns(points: np.ndarray, mixes: np.ndarray, reach: float) -> np.ndarray:
    """Which columns often differ, by more than `reach`, between rows of two mixes that agree in most."""
    size = max(PROBES, MOST_CELLS // points.shape[1])
    pool = np.lexsort(points.T)[:size]  # sorted, so that a part of a large table still has its twins
    points, mixes, counts, twins = points[pool], mixes[pool], np.zeros(points.shape[1]), 0
    for probe in np.unique(np.linspace(0, len(pool) - 1, PROBES).astype(int)):
        differs = (abs(points - points[probe]) > reach)[mixes != mixes[probe]]
        differences = differs.sum(axis=1)
        # Two mixes are not alike for both lacking an ingredient.
        if len(differs) and differences.min() <= np.count_nonzero(points[probe]) / 2 - 0.5:
            counts += differs[differences == differences.min()].mean(axis=0)
            twins += 1
    return counts > twins / 4


def replacing_columns(amounts: np.ndarray, loose: np.ndarray) -> np.ndarray:
    """Which of the `loose` columns lose about what another gains, as cement does to an addition."""
    known = pd.DataFrame(np.nan_to_num(amounts))
    offsets = known - known.groupby(number_rows(np.zeros(len(known)), *amounts.T[~loose])).transform("mean")
    products = offsets.cov(ddof=0).to_numpy()
    apart = np.add.outer(products.diagonal(), products.diagonal())
    # The variance of each two columns' sum, against what it would be if they were unrelated.
    is_traded = apart + 2 * products < 0.3 * apart
    is_optional = (known == 0).any().to_numpy()  # wet sand is traded for water too, but neither is ever 0
    return (is_traded & np.logical_or.outer(is_optional, is_optional)).any(axis=1)


def _has_twin(mixes: np.ndarray, joined: np.ndarray) -> np.ndarray:
    firsts = np.unique(mixes, return_index=True)[1]
    return np.bincount(joined[firsts])[joined] > 1


def _squared_errors(X: np.ndarray, y: np.ndarray, *groupings: np.ndarray) -> np.ndarray:
    """Each row's squared error when its group is held out, for each way of grouping the rows.

    The learner is a fixed kernel regression, which tunes nothing and gives these errors without refitting.
    """
    table = pd.DataFrame(X)
    points = ((table - table.mean()) / table.std()).fillna(0).to_numpy()
    distances = pdist(points, "cityblock")
    kernel = squareform(np.exp(-distances / (2 * distances.sum() / len(y) ** 2 or 1)))
    kernel += points @ points.T / points.shape[1] + 1
    kernel[np.diag_indices(len(y))] += 1 + NOISE
    half = dpotri(dpotrf(kernel.T, overwrite_a=True)[0], overwrite_c=True)[0]  # a third of inv's time
    precision = half + np.triu(half, 1).T
    weights, errors = precision @ (y - y.mean(axis=0)), np.empty((len(groupings), len(y)))
    for squares, groups in zip(errors, groupings, strict=True):
        order, sizes = np.argsort(groups, kind="stable"), np.bincount(groups)[groups]
        for size in np.unique(sizes):  # the groups of one size are solved at once
            rows = order[sizes[order] == size].reshape(-1, size)
            blocks = precision[rows[:, :, None], rows[:, None]]
            squares[rows] = (np.linalg.solve(blocks, weights[rows]) ** 2).sum(axis=2)
    return errors


def _sample(X: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Rows a group at a time, chosen by their values and so whatever their order."""
    keys = pd.Series(pd.util.hash_array(number_rows(*X.T)))
    within = keys.groupby(groups)
    order = np.lexsort((keys, within.transform("min")))
    return order[within.rank(method="first").to_numpy()[order] <= MOST_PER_GROUP][:MOST_ROWS]
