"""SHAP values as figures."""

import numpy as np
import shap
from matplotlib.figure import Figure

from pozzolan.assess.shapley import Explanation
from pozzolan.data.schema import Schema


def shap_bar(schema: Schema, explanation: Explanation) -> Figure:
    figure = Figure()
    shap.plots.bar(_for_shap(schema, explanation), ax=figure.subplots(), show=False)
    return figure


def shap_beeswarm(schema: Schema, explanation: Explanation) -> Figure:
    figure = Figure()
    shap.plots.beeswarm(_for_shap(schema, explanation), ax=figure.subplots(), plot_size=None, show=False)
    return figure


def _for_shap(schema: Schema, explanation: Explanation) -> shap.Explanation:
    base = np.full(len(explanation.X), explanation.base)
    return shap.Explanation(explanation.values, base, explanation.X, feature_names=schema.names)
