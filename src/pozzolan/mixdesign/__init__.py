"""Finding mixes that meet a strength at the least carbon and cost."""
