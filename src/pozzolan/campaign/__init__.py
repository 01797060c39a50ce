"""Choosing the next round of trial mixes from a laboratory's sheet."""
