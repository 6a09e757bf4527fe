"""Every way in which a server says that it failed, as one error that says what to do."""

import email.utils
import json
import re
import time
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from tempqa.common.errors import KBError

LONGEST_WAIT = 60
_TIMED_OUT = re.compile(
    r"TimeoutException|timed out|(?:gateway|backend)_timeout|request timeout|S1T(?:00|AT)"
    r"|estimated execution time",
    re.IGNORECASE,
)
WHEN_SLOW = "Try again later, or use a local copy: `tempqa load`, or for Wikidata `tempqa pull`."


_SET_CONTACT = (
    "It wants your contact details: export TEMPQA_CONTACT=you@example.org. If they are set, ask "
    "its operator to admit this client."
)

#: What to do, by the status with which access was refused.
Advice = Callable[[int], str]


class Reply(NamedTuple):
    status: int
    #: With their names in lower case.
    headers: Mapping[str, str]
    body: bytes


class Fault(KBError):
    """Its message completes a sentence that begins with the server's name."""

    def __init__(self, message: str, wait: float | None = None, *, is_told: bool = False) -> None:
        super().__init__(message)
        #: The seconds after which another try may succeed, if one may.
        self.wait = wait
        #: Whether the server itself asked for that wait.
        self.is_told = is_told


def json_of(reply: Reply, advice_if_refused: Advice) -> dict[str, Any]:
    """The JSON object of a reply that is whole and a success. Raises Fault for any other."""
    status, text = reply.status, reply.body.decode("utf-8-sig", "replace")
    if status == 206 or reply.headers.get("x-sql-state", "00000") != "00000":
        raise Fault(f"ran out of time, and sent only a part of the result. {WHEN_SLOW}")
    if status == 200:
        try:
            if isinstance(found := json.loads(text), dict):
                return found
        except (ValueError, RecursionError):
            pass
    if status in (408, 504) or (
        _TIMED_OUT.search(_in_json(text) or text[-20_000:]) and not _is_page(text)
    ):
        raise Fault(f"timed out (HTTP {status}). {WHEN_SLOW}")
    if status == 200:
        raise _not_json(text)
    if status == 429:
        raise told_to_wait(reply, "limits the rate of requests (HTTP 429)", LONGEST_WAIT)
    if status in (502, 503) and "retry-after" in reply.headers:
        raise told_to_wait(reply, f"is unavailable (HTTP {status})", 5)
    if status in (502, 503):
        raise Fault(f"is unavailable (HTTP {status}). Try again later.", wait=1)
    if status in (401, 403):
        advice = _SET_CONTACT if _is_about_the_agent(text) else advice_if_refused(status)
        raise Fault(f"refused access (HTTP {status}{_said(text)}). {advice}")
    if 300 <= status < 400:
        moved = reply.headers.get("location", "").partition("?")[0][:200]
        raise Fault(f"has moved to {moved or 'another place'} (HTTP {status}). Use that address.")
    if status in (404, 405):
        raise Fault(f"answers no queries (HTTP {status}). Check the address.")
    raise Fault(f"could not run a query (HTTP {status}{_said(text)}). See the server's log.")


def told_to_wait(reply: Reply, cause: str, default: float) -> Fault:
    wait = _seconds(reply.headers.get("retry-after", "").strip(), default)
    message = f"{cause}, and asks for a wait of {wait:,.0f} s. Try again after that."
    if "retry-after" not in reply.headers:
        message = f"{cause}. Try again in a few minutes."
    return Fault(message, wait, is_told=True)


def _seconds(retry_after: str, default: float) -> float:
    if re.fullmatch(r"[0-9]{1,9}(\.[0-9]*)?", retry_after):
        return float(retry_after)
    try:
        return max(0.0, email.utils.parsedate_to_datetime(retry_after).timestamp() - time.time())
    except (ValueError, OverflowError):
        return default


def _is_about_the_agent(text: str) -> bool:
    return bool(re.search("(?i)user[- ]?agent", text[:2_000]))


def _not_json(text: str) -> Fault:
    if _is_about_the_agent(text):
        return Fault(f"refused the request{_said(text)}. {_SET_CONTACT}")
    if _is_page(text):
        return Fault(
            "sent an HTML page in place of results. Check the address, and whether a proxy or a "
            "login page is in the way."
        )
    if text.lstrip().startswith("{") or not text.strip():
        return Fault(f"sent results that were cut off, as happens in a time-out. {WHEN_SLOW}")
    return Fault(f"did not send JSON{_said(text)}. Check the address.")


def _is_page(text: str) -> bool:
    return bool(re.search(r"(?i)<(?:!doctype html|html|body|head)[ >]", text[:2_000]))


def _said(text: str) -> str:
    """The server's own words, without the query that it repeats."""
    words = " ".join((_in_json(text) or _in_text(text)).split())
    return f": {words[:300].rstrip('.')}" if words else ""


def _in_json(text: str) -> str:
    """As QLever puts it, and Wikidata's proxy before it."""
    try:
        fields = json.loads(text)
        return str(fields.get("exception") or fields.get("message") or "")
    except (ValueError, RecursionError, AttributeError):
        return ""


def _in_text(text: str) -> str:
    if cause := re.search(r"\w+Exception:? .*", text):  # Blazegraph's
        return cause[0]
    plain = re.sub(r"(?is)<(head|script|style)\b.*?</\1>|<[^<>]*>", " ", text[:5_000])
    return re.split(r"(?m)^SPARQL query:", plain)[0]  # Virtuoso's
