"""What each way of splitting is called."""

from pozzolan.data.splittings import SPLITTINGS

LEVELS = {name: each.label for name, each in SPLITTINGS.items()}
