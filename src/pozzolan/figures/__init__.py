"""The look of every figure, and the figures that several commands share."""
