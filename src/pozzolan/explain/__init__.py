"""Why a model answers as it does: SHAP values, interactions, effects and importance."""
