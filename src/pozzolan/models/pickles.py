"""Opening scikit-learn's learners under another version of it than the one that saved them.

Its trees changed their layout in 1.10, for splits on categories, which no learner here makes.
"""

import pickle
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.tree._tree import NODE_DTYPE, Tree


def load_learner(path: Path) -> Any:
    with path.open("rb") as file:
        learner = _Unpickler(file).load()
    for tree in np.ravel(getattr(learner, "estimators_", [])):
        vars(tree).setdefault("is_categorical_", None)
    return learner


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        return _TreeOfAnyLayout if found is Tree else found


class _TreeOfAnyLayout(Tree):
    """It is pickled again as a plain `Tree`."""

    def __new__(cls, features: int, classes: np.ndarray, outputs: int, *_: Any) -> Self:
        no_categories = [np.full(features, -1, np.intp)] if "split_kind" in NODE_DTYPE.names else []
        return super().__new__(cls, features, classes, outputs, *no_categories)

    def __setstate__(self, state: dict[str, Any]) -> None:
        nodes = np.zeros(len(state["nodes"]), NODE_DTYPE)
        for field in set(NODE_DTYPE.names).intersection(state["nodes"].dtype.names):
            nodes[field] = state["nodes"][field]
        super().__setstate__(state | {"nodes": nodes})
