"""The one error that users are meant to read."""


class PozzolanError(ValueError):
    """Something the user can put right. The message names the cause, and the command line exits with 2."""
