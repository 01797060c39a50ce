"""Impurity importance: how much of a tree ensemble's fit came from splits on each input."""

import numpy as np

from pozzolan.models.member import Member


def impurity_importance(member: Member, inputs: int) -> np.ndarray:
    """Each input's share, from trees fitted without engineered features. One-hot columns add up."""
    terms = member.wrapping.features.terms
    gains = member.library.importances(member.learner, len(terms))
    shares = np.bincount([term.over[0] for term in terms], gains, inputs)
    return shares / (shares.sum() or 1)
