"""The settings of remote KBs. They belong to a machine and its operator, not to a pipeline."""

import math
import os
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlencode, urlsplit

from tempqa.errors import InputError
from tempqa.result import VERSION

_SHOWN_PARAMETERS = ("default-graph-uri", "named-graph-uri")


def number(name: str, default: float, *, may_be_zero: bool = False) -> float:
    text = os.environ.get(name, "").strip()
    try:
        value = float(text or default)
    except ValueError:
        value = math.nan
    if not (0 < value < 1e7 or (may_be_zero and value == 0)):
        least = "0 or more" if may_be_zero else "above 0"
        raise InputError(f"{name} must be a number {least}, not {text[:40]!r}.")
    return value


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
    kept = [pair for pair in parse_qsl(parts.query) if pair[0] in _SHOWN_PARAMETERS]
    return parts._replace(query=urlencode(kept, safe=":/"), fragment="").geturl()


def hidden_parameters(url: str) -> list[str]:
    return [
        value for name, value in parse_qsl(urlsplit(url).query) if name not in _SHOWN_PARAMETERS
    ]


@dataclass(frozen=True)
class Credentials:
    user: str = field(default="", repr=False)
    password: str = field(default="", repr=False)
    token: str = field(default="", repr=False)

    @classmethod
    def for_url(cls, url: str) -> "Credentials":
        parts, only = urlsplit(url), os.environ.get("TEMPQA_ENDPOINT_HOST", "").lower()
        only = urlsplit(only).netloc if is_url(only) else only
        if only and only not in (parts.hostname, parts.netloc.lower()):
            return cls()
        names = (f"TEMPQA_ENDPOINT_{part}" for part in ("USER", "PASSWORD", "TOKEN"))
        user, password, token = (os.environ.get(name, "").strip("\r\n") for name in names)
        if not (token.isascii() and (user + password + token).isprintable()):
            raise InputError(
                "A TEMPQA_ENDPOINT_ variable holds a character that HTTP cannot carry."
            )
        if bool(user) != bool(password):
            raise InputError(
                "Set both TEMPQA_ENDPOINT_USER and TEMPQA_ENDPOINT_PASSWORD, or neither."
            )
        return cls(user, password, token)
