"""Finding which rows are one mix."""

FOLDS = 5  # the outer folds, into which mixes are dealt by their hashes
MIN_MIXES = 10  # two for each of those folds
# Under this many mixes, a search picks by luck, and conformal intervals rest on one or two mixes' errors.
MIXES_FOR_A_SEARCH = 20
