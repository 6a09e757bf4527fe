"""An endpoint's secrets: they come from the environment, and go only where the user says."""

import ipaddress
import os
from urllib.parse import SplitResult, parse_qsl, urlencode, urlsplit

from msgspec import Struct

from tempqa.common.addresses import SHOWN_PARAMETERS, is_url
from tempqa.common.errors import InputError

_DEFAULT_PORTS = {"http": 80, "https": 443}
_VARIABLES = (
    "TEMPQA_ENDPOINT_USER",
    "TEMPQA_ENDPOINT_PASSWORD",
    "TEMPQA_ENDPOINT_TOKEN",
    "TEMPQA_ENDPOINT_PARAMETERS",
)


class Credentials(Struct, frozen=True):
    user: str = ""
    password: str = ""
    token: str = ""
    #: For the address, such as "apikey=…".
    parameters: str = ""
    #: Some are set, but are not tied to this endpoint.
    are_withheld: bool = False

    def __repr__(self) -> str:
        return "Credentials(…)"

    @classmethod
    def for_url(cls, url: str) -> "Credentials":
        user, password, token, parameters = (
            os.environ.get(v, "").strip("\r\n") for v in _VARIABLES
        )
        if not _is_tied(urlsplit(url)):
            return cls(are_withheld=bool(user or password or token or parameters))
        if not (token.isascii() and (user + password + token + parameters).isprintable()):
            raise InputError(
                "A TEMPQA_ENDPOINT_ variable holds a character that HTTP cannot carry."
            )
        if bool(user) != bool(password):
            raise InputError(
                "Set both TEMPQA_ENDPOINT_USER and TEMPQA_ENDPOINT_PASSWORD, or neither."
            )
        return cls(user, password, token, parameters.lstrip("?"))

    def added_to(self, url: str) -> str:
        """The address with those of `parameters` that it lacks."""
        parts = urlsplit(url)
        given = dict(parse_qsl(parts.query))
        added = [pair for pair in parse_qsl(self.parameters) if pair[0] not in given]
        query = "&".join(filter(None, (parts.query, urlencode(added))))
        return parts._replace(query=query).geturl() if added else url

    def advice(self, url: str, status: int) -> str:
        """For when the endpoint at `url` refuses a request."""
        parts = urlsplit(url)
        tie = f"export TEMPQA_ENDPOINT_HOST={parts.scheme}://{parts.netloc}"
        if self.are_withheld:
            return (
                "Your credentials were not sent, since they are not tied to this endpoint. "
                f"If they are meant for it: {tie}"
            )
        sent = self._sent(url)
        if sent and status == 401:
            return f"Check {sent}."
        if sent:
            return f"Check {sent}, and ask its operator whether that allows queries."
        log_in = (
            "set TEMPQA_ENDPOINT_USER and TEMPQA_ENDPOINT_PASSWORD, TEMPQA_ENDPOINT_TOKEN, or "
            f"TEMPQA_ENDPOINT_PARAMETERS for a key in the address, and tie them to it: {tie}"
        )
        if status == 401:
            return f"To log in, {log_in}"
        return (
            "It may turn away clients that give no contact details (set TEMPQA_CONTACT), or serve "
            f"only some networks: ask its operator. If it needs a login, {log_in}"
        )

    def _sent(self, url: str) -> str:
        if self.token:
            return "TEMPQA_ENDPOINT_TOKEN, which is sent in place of any password"
        if self.user:
            return "TEMPQA_ENDPOINT_USER and TEMPQA_ENDPOINT_PASSWORD"
        if self.parameters:
            return "TEMPQA_ENDPOINT_PARAMETERS"
        return "the key in the address" if secret_parameters(url) else ""


def secret_parameters(url: str) -> list[tuple[str, str]]:
    """Nothing tells a key from a setting, so any that does not name a graph may be one."""
    return [pair for pair in parse_qsl(urlsplit(url).query) if pair[0] not in SHOWN_PARAMETERS]


def stored_url(url: str) -> str:
    """What a store may hold. A parameter that may be a key keeps only its name."""
    parts = urlsplit(url)
    kept = [(name, own if name in SHOWN_PARAMETERS else "") for name, own in parse_qsl(parts.query)]
    return parts._replace(query=urlencode(kept, safe=":/"), fragment="").geturl()


def without_blanks(url: str) -> tuple[str, list[str]]:
    """A stored address as it can be sent, and the names of the parameters that were emptied."""
    parts = urlsplit(url)
    pairs = parts.query.split("&")
    blanks = [pair for pair in pairs if pair.endswith("=") and pair.count("=") == 1]
    query = "&".join(pair for pair in pairs if pair not in blanks)
    return parts._replace(query=query).geturl(), [pair[:-1] for pair in blanks]


def _is_tied(endpoint: SplitResult) -> bool:
    """A bare host stands for HTTPS, so that a store cannot have a secret sent in the clear."""
    if not (host := os.environ.get("TEMPQA_ENDPOINT_HOST", "").strip()):
        return False
    try:
        tied = urlsplit(host if is_url(host) else f"//{host}")
        port = tied.port or _DEFAULT_PORTS.get(tied.scheme)
    except ValueError:
        raise InputError("TEMPQA_ENDPOINT_HOST is not a host, such as example.org.") from None
    if tied.hostname != endpoint.hostname:
        return False
    if port not in (None, endpoint.port or _DEFAULT_PORTS[endpoint.scheme]):
        return False
    if tied.scheme:
        return tied.scheme == endpoint.scheme
    return endpoint.scheme == "https" or _is_this_machine(endpoint.hostname or "")


def _is_this_machine(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
