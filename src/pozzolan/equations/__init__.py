"""A short closed form for a model's target: choosing it, testing it and writing it out."""
