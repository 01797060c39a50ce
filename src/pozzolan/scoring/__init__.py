"""Splits that keep mixes whole, metrics, and how sure a score is."""
