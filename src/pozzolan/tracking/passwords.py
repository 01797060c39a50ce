"""Keeping the passwords in the stores' URIs out of everything that is shown."""

import logging
import re

from pozzolan.errors import PozzolanError

CREDENTIALS = re.compile(r"(?<=://)[^\s/]*@")
IN_A_QUERY = re.compile(r"(password=)[^\s&'\"]+", re.IGNORECASE)


def without_passwords(text: str) -> str:
    return IN_A_QUERY.sub(r"\1***", CREDENTIALS.sub("", text))


def check_password(setting: str, uri: str) -> None:
    """Parsers would take part of such a password for the host, and quote it in their errors."""
    if re.match(r"[\w+]+://[^:/]*:.*[@/?#\s].*@", uri):
        raise PozzolanError(
            f"The password in {setting} has a character that a URI reserves. "
            "Write @ as %40, / as %2F, ? as %3F, # as %23 and a space as %20."
        )


def hide_passwords(record: logging.LogRecord) -> bool:
    """A filter for a logging handler."""
    record.msg, record.args = without_passwords(record.getMessage()), ()
    if record.exc_info:
        record.exc_text = without_passwords(logging.Formatter().formatException(record.exc_info))
    return True
