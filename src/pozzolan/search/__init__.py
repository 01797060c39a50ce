"""Choosing settings: samplers, studies, and picking the winner."""
