"""Tables of mixes: reading, understanding, auditing, splitting and expanding them."""
