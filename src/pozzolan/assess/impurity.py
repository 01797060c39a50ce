"""Impurity importance: how much of a tree ensemble's fit came from splits on each input."""

import numpy as np

from pozzolan.learn.member import Member


def impurity_importance(member: Member, inputs: int) -> np.ndarray:
    """Each input's share, from trees fitted without engineered features. A category's flags add up."""
    terms = member.wrapping.features.terms
    shares = np.bincount([term.over[0] for term in terms], _gains(member, len(terms)), inputs)
    return shares / (shares.sum() or 1)


def _gains(member: Member, features: int) -> np.ndarray:
    learner = member.learner
    if member.wrapping.library == "xgboost":
        gains = learner.get_booster().get_score(importance_type="total_gain")
        return np.array([gains.get(f"f{i}", 0) for i in range(features)])
    if hasattr(learner, "estimators_features_"):  # bagging, whose trees each number their own features
        trees = zip(learner.estimators_features_, learner.estimators_, strict=True)
        return np.sum([np.bincount(own, tree.feature_importances_, features) for own, tree in trees], axis=0)
    return np.nan_to_num(learner.feature_importances_)
