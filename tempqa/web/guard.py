"""What every request passes first, and the headers that every reply gets."""

import ipaddress
import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tempqa.web.limits import BODY_BYTES, URL_BYTES, Refusal

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; "
    "connect-src 'self'; img-src 'self' data:; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}
TOO_LARGE = Refusal(413, f"The body is larger than the limit of {BODY_BYTES:,} bytes.")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def as_json(refusal: Refusal) -> JSONResponse:
    message = refusal.message.encode(errors="replace").decode()
    return JSONResponse({"status": "error", "message": message}, refusal.status, refusal.headers)


class Guard:
    """On loopback the Host is checked: any web page could else point its own name at 127.0.0.1."""

    def __init__(self, app: ASGIApp, *, checks_host: bool) -> None:
        self._app, self._checks_host = app, checks_host

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (as_json(refusal) if refusal else self._app)(scope, receive, with_headers)

    def _refusal(self, scope: Scope) -> Refusal | None:
        headers = Headers(scope=scope)
        if self._checks_host and not is_loopback(re.sub(r":\d*$", "", headers.get("host", ""))):
            return Refusal(403, "This server answers only as localhost or 127.0.0.1.")
        if len(scope["path"]) + len(scope["query_string"]) > URL_BYTES:
            return Refusal(414, f"The address is longer than the limit of {URL_BYTES:,} bytes.")
        return TOO_LARGE if int(headers.get("content-length", 0)) > BODY_BYTES else None
