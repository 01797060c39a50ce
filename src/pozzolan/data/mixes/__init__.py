"""Finding which rows are one mix."""

FOLDS = 5  # the outer folds, into which mixes are dealt by their hashes
MIN_MIXES = 10  # two for each of those folds
