"""Synthetic concretes from SDV's Gaussian copula, and how closely they resemble the real ones."""

from pozzolan.data.synthesis.expansion import Expansion, expand
from pozzolan.data.synthesis.extra import has_sdv, require_sdv
from pozzolan.data.synthesis.quality import Quality, judge

__all__ = ["Expansion", "Quality", "expand", "has_sdv", "judge", "require_sdv"]
