"""Reading new rows as a model's training table was read."""
