"""Watching a model against a plant's growing log of results."""
