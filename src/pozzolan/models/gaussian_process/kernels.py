"""Distances between mixes, and the kernels that turn them into likeness."""

from collections.abc import Iterator

import numpy as np


def distance_blocks(A: np.ndarray, B: np.ndarray, rows: int) -> Iterator[np.ndarray]:
    """The distances from the rows of A, so many at a time, to those of B."""
    left = np.column_stack([A, (A * A).sum(axis=1), np.ones(len(A))])
    right = np.vstack([-2 * B.T, np.ones(len(B)), (B * B).sum(axis=1)])
    for start in range(0, len(A), rows):
        squares = left[start : start + rows] @ right
        yield np.sqrt(np.abs(squares, out=squares), out=squares)


def smooth(r: np.ndarray) -> np.ndarray:
    """Matérn 5/2."""
    return (1 + r * (5**0.5 + 5 / 3 * r)) * np.exp(-(5**0.5) * r)


def smooth_slope(r: np.ndarray) -> np.ndarray:
    """Minus the derivative of `smooth`, over r."""
    return 5 / 3 * (1 + 5**0.5 * r) * np.exp(-(5**0.5) * r)


def rough(r: np.ndarray) -> np.ndarray:
    """Matérn 1/2."""
    return np.exp(-r)
