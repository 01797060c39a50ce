"""Finding a port for a server of ours, and the address that a browser reaches it at."""

import socket
from contextlib import suppress

from pozzolan.errors import PozzolanError


def listening_socket(host: str, wanted: int | None, first: int) -> socket.socket:
    """At the port that is wanted, or else at the first free one from `first` on."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in [wanted] if wanted else range(first, first + 100):
        with suppress(OSError):
            return socket.create_server((host, port), family=family)
    raise PozzolanError(f"Cannot listen on {host} at port {wanted or first}. Try another --port or --host.")


def url_of(host: str, port: int) -> str:
    name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)  # Windows cannot browse to "any address"
    return f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"
