"""From inputs to predictions: features, families, the blend, intervals and the fitted model."""
