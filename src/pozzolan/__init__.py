"""Tuned, explained and versioned models of concrete, scored on mixes they have never seen."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pozzolan.api.design import design
    from pozzolan.api.equation import equation
    from pozzolan.api.explain import shap_values
    from pozzolan.api.inspect import inspect
    from pozzolan.api.monitor import monitor
    from pozzolan.api.predict import load
    from pozzolan.api.suggest import suggest
    from pozzolan.api.train import train
    from pozzolan.errors import PozzolanError
    from pozzolan.estimators import MixKFold, PozzolanClassifier, PozzolanRegressor
    from pozzolan.search.fbio import FBIOSampler

__all__ = [
    "FBIOSampler",
    "MixKFold",
    "PozzolanClassifier",
    "PozzolanError",
    "PozzolanRegressor",
    "design",
    "equation",
    "inspect",
    "load",
    "monitor",
    "shap_values",
    "suggest",
    "train",
]

# Each name is imported on first use, because the libraries behind them take seconds to load.
_HOMES = {
    "FBIOSampler": "search.fbio",
    "MixKFold": "estimators",
    "PozzolanClassifier": "estimators",
    "PozzolanError": "errors",
    "PozzolanRegressor": "estimators",
    "design": "api.design",
    "equation": "api.equation",
    "inspect": "api.inspect",
    "load": "api.predict",
    "monitor": "api.monitor",
    "shap_values": "api.explain",
    "suggest": "api.suggest",
    "train": "api.train",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'pozzolan' has no attribute '{name}'")
    return getattr(import_module(f"pozzolan.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
