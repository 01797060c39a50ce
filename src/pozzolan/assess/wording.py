"""What metrics and tests are called for readers."""

LABELS = {
    "rmse": "RMSE",
    "mae": "MAE",
    "r2": "R²",
    "pearson_r2": "Pearson r²",
    "mape": "MAPE (%)",
    "wape": "WAPE (%)",
    "a20": "a20",
    "obj": "OBJ",
    "bias": "bias",
    "log_loss": "log loss",
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced accuracy",
    "precision": "precision",
    "recall": "recall",
    "f1": "F1",
    "roc_auc": "ROC AUC",
}
HELD_OUT = {
    "random_rows": "random rows (leaky)",
    "unseen_mix": "unseen mixes",
    "new_base": "a new base concrete",
    "new_source": "a new source",
}
