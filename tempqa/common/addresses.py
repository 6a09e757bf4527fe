"""A server's address, and how tempqa introduces itself there."""

import os
from urllib.parse import parse_qsl, urlencode, urlsplit

from tempqa.common.errors import InputError
from tempqa.common.version import VERSION

SHOWN_PARAMETERS = ("default-graph-uri", "named-graph-uri")


def contact() -> str:
    text = os.environ.get("TEMPQA_CONTACT", "").strip()
    is_address = "@" in text or "://" in text
    if text and not (is_address and text.isascii() and text.isprintable() and len(text) <= 200):
        raise InputError(
            "TEMPQA_CONTACT must be an e-mail address or a URL, in ASCII, on one line."
        )
    return text


def user_agent() -> str:
    return f"tempqa/{VERSION}" + (f" ({own})" if (own := contact()) else "")


def is_url(source: object) -> bool:
    return isinstance(source, str) and source.lower().startswith(("http://", "https://"))


def checked_url(url: str, what: str = "The endpoint's address") -> str:
    """No message repeats the address, which may hold a secret."""
    try:
        parts = urlsplit(url)
        is_whole = is_url(url) and parts.hostname and parts.port != 0
    except ValueError:
        is_whole = False
    if not (is_whole and url.isascii() and url.isprintable() and " " not in url):
        raise InputError(f"{what} is not a URL such as https://example.org/sparql.")
    if "@" in parts.netloc:
        raise InputError(
            f"{what} holds a password. Take it out, and set TEMPQA_ENDPOINT_USER and "
            "TEMPQA_ENDPOINT_PASSWORD."
        )
    return url


def shown_url(url: str) -> str:
    """Without the parameters that may be keys."""
    parts = urlsplit(url)
    kept = [pair for pair in parse_qsl(parts.query) if pair[0] in SHOWN_PARAMETERS]
    return parts._replace(query=urlencode(kept, safe=":/"), fragment="").geturl()
