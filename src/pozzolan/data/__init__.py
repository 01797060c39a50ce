"""Tables of mixes: reading, understanding, auditing and expanding them."""
