"""Distances between mixes, and the kernels that turn them into correlations."""

from collections.abc import Iterator

import numpy as np

BLOCK_CELLS = 2**15  # kernels are computed in blocks that stay in the processor's cache
# Both are judgements, which were not tuned.
TIP = 0.02  # the width of the rough kernel's rounding, in length scales: a quarter of a standard deviation
REACH = 6  # the standard deviations at which the linear term levels off


def distance_blocks(A: np.ndarray, B: np.ndarray, rows: int, dtype: type = float) -> Iterator[np.ndarray]:
    """The distances from the rows of A, so many at a time, to those of B.

    Their squares are differences of large numbers, so those have double precision whatever the `dtype`.
    """
    left = np.column_stack([A, (A * A).sum(axis=1), np.ones(len(A))])
    right = np.vstack([-2 * B.T, np.ones(len(B)), (B * B).sum(axis=1)])
    for start in range(0, len(A), rows):
        squares: np.ndarray = (left[start : start + rows] @ right).astype(dtype, copy=False)
        yield np.sqrt(np.abs(squares, out=squares), out=squares)


def smooth(r: np.ndarray) -> np.ndarray:
    """Matérn 5/2."""
    return (1 + r * (5**0.5 + 5 / 3 * r)) * np.exp(-(5**0.5) * r)


def smooth_slope(r: np.ndarray) -> np.ndarray:
    """Minus the derivative of `smooth`, over r."""
    return 5 / 3 * (1 + 5**0.5 * r) * np.exp(-(5**0.5) * r)


def rough(r: np.ndarray) -> np.ndarray:
    """Matérn 1/2 with its tip rounded, so that a prediction has no cusp at each tested mix."""
    return np.exp(TIP - np.sqrt(r * r + TIP**2))


def rough_slope(r: np.ndarray) -> np.ndarray:
    """Minus the derivative of `rough`, over r."""
    return rough(r) / np.sqrt(r * r + TIP**2)


def distances(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    return next(distance_blocks(A, B, len(A)))


def level_off(points: np.ndarray) -> np.ndarray:
    """Bounds the points smoothly, so that a typing error does not give an absurd answer."""
    return REACH * np.tanh(points / REACH)
