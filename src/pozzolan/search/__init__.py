"""Choosing settings: samplers, studies and the workers that run their trials."""
