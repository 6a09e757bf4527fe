"""A SPARQL 1.1 endpoint as an engine."""

import base64
import http.client
import re
import urllib.error
import urllib.request
import zlib
from collections.abc import Iterator
from functools import partial
from typing import Any
from urllib.parse import quote_plus

from SPARQLWrapper import JSON, POST, SPARQLWrapper

from tempqa.common import addresses
from tempqa.common.budget import Budget
from tempqa.common.cache import DiskCache
from tempqa.common.errors import KBError
from tempqa.kb.remote.credentials import Credentials, secret_parameters
from tempqa.kb.remote.faults import Advice, Fault, Reply, json_of
from tempqa.kb.remote.pace import Pace
from tempqa.kb.remote.service import MOST_BYTES, Service, whole_body
from tempqa.sparql.terms import XSD, Blank, Iri, Literal, Row, Value

_PAGE = 10_000
_MOST_PAGES = 20  # of a question's query; a listing has any number
_LIMIT = re.compile(r"(?is)\bLIMIT\s+(\d+)\s*$")


class Endpoint:
    """One server. Any number of questions, on any number of threads, may share it."""

    def __init__(
        self,
        url: str,
        credentials: Credentials,
        cache: DiskCache | None = None,
        pace: Pace | None = None,
        advice_if_refused: Advice | None = None,
    ) -> None:
        self._url, self._credentials = credentials.added_to(url), credentials
        self._advice = advice_if_refused or partial(credentials.advice, url)
        self._agent = addresses.user_agent()
        basic = base64.b64encode(f"{credentials.user}:{credentials.password}".encode()).decode()
        secrets = [credentials.password, credentials.token, basic if credentials.user else ""]
        keys = [value for _, value in secret_parameters(self._url)]
        secrets += [*keys, *map(quote_plus, keys)]
        self.service = Service(addresses.shown_url(url), cache=cache, pace=pace, secrets=secrets)
        #: What the server calls itself, once it has replied.
        self.server = ""
        self._wants_digest = False

    def page(self, query: str, budget: Budget) -> tuple[list[Row], bool]:
        """The rows, and whether the server may have left some out."""
        key = "\n".join((self._url, self._credentials.user, self._credentials.token, query))
        found = self.service.fetch(key, partial(self._send, query), self._read, budget)
        self.server = found["server"]
        rows = [{name: _value(*term) for name, term in row.items()} for row in found["rows"]]
        return rows, found["is_capped"]

    def _send(self, query: str, seconds: float) -> Reply:
        wrapper = _Wrapper(self._url, returnFormat=JSON, agent=self._agent)
        wrapper.setMethod(POST)
        wrapper.setOnlyConneg(True)
        wrapper.setQuery(query)
        wrapper.addCustomHttpHeader("Accept", "application/sparql-results+json")
        wrapper.addCustomHttpHeader("Accept-Encoding", "gzip")
        if self._credentials.token:
            wrapper.addCustomHttpHeader("Authorization", f"Bearer {self._credentials.token}")
        elif self._credentials.user:
            wrapper.setCredentials(self._credentials.user, self._credentials.password)
        wrapper.wants_digest = self._wants_digest
        reply = wrapper.reply(seconds)
        self._wants_digest = wrapper.wants_digest
        return reply

    def _read(self, reply: Reply) -> dict[str, Any]:
        found = json_of(reply, self._advice)
        try:
            if isinstance(found.get("boolean"), bool):
                truth = {"value": str(found["boolean"]).lower(), "datatype": XSD + "boolean"}
                found = {"head": {"vars": ["answer"]}, "results": {"bindings": [{"answer": truth}]}}
            columns = found["head"]["vars"]
            rows = [
                {name: _fields(row[name]) for name in columns if name in row}
                for row in found["results"]["bindings"]
            ]
        except (KeyError, TypeError, AttributeError):
            said = " ".join(
                str(found.get(k, "")) for k in ("exception", "message", "error")
            ).strip()
            cause = f" ({said[:200]})" if said else ""
            raise Fault(f"sent JSON that is no SPARQL result{cause}. Check the address.") from None
        cap = reply.headers.get("x-sparql-maxrows", "")
        return {
            "rows": rows,
            "is_capped": bool(cap) and not (cap.isdecimal() and len(rows) < int(cap)),
            "server": re.split("[/ ]", reply.headers.get("server", ""))[0],
        }


class EndpointEngine:
    """With a `budget`, it serves one question. Without, each request has a deadline of its own."""

    def __init__(self, endpoint: Endpoint, budget: Budget | None = None) -> None:
        self._endpoint, self._budget = endpoint, budget

    @property
    def name(self) -> str:
        return self._endpoint.server or "a SPARQL endpoint"

    def select(self, query: str) -> Iterator[Row]:
        limit = _LIMIT.search(query)
        if not (limit or self._budget):  # a listing, which may be of any length
            return self.in_pages(query, _PAGE)
        rows, is_capped = self._page(query)
        if not is_capped or (limit and len(rows) >= int(limit[1])):
            return iter(rows)
        if re.search(r"(?i)\b(?:LIMIT|OFFSET)\b[^}]*$", query := _LIMIT.sub("", query)):
            raise self._capped(len(rows))
        most = int(limit[1]) if limit else None
        return iter(list(self._pages(query, len(rows), most, rows)))

    def in_pages(self, query: str, size: int) -> Iterator[Row]:
        return self._pages(query, size, None)

    def has_more_rows(self, query: str, count: int) -> bool:
        return bool(self._page(f"{query} LIMIT 1 OFFSET {count}")[0])

    def _page(self, query: str) -> tuple[list[Row], bool]:
        return self._endpoint.page(query, self._budget or Budget())

    def _pages(
        self, query: str, size: int, most: int | None, rows: list[Row] | None = None
    ) -> Iterator[Row]:
        """Each page repeats the row before it, which shows whether the server keeps its order."""
        is_capped, done, pages = bool(rows), 0, 1
        if rows is None:
            rows, is_capped = self._page(f"{query} LIMIT {size}")
        while True:
            new = (rows[1:] if done else rows)[: None if most is None else most - done]
            yield from new
            done += len(new)
            if done == most or not (is_capped or len(rows) >= size):
                return
            if not new or (self._budget and pages >= _MOST_PAGES):
                raise self._capped(len(rows))
            last, pages = rows[-1], pages + 1
            rows, is_capped = self._page(f"{query} LIMIT {size} OFFSET {done - 1}")
            if rows[:1] != [last]:
                raise self._capped(size)

    def _capped(self, size: int) -> KBError:
        return KBError(
            f"{self._endpoint.service.name} sends at most {size:,} rows, and the rest of a longer "
            "result could not be read. Raise its limit: in Virtuoso, ResultSetMaxRows."
        )


class _Wrapper(SPARQLWrapper):
    """SPARQLWrapper's own sending drops the headers of errors, installs a global opener for digest
    authentication, and takes the credentials along on a redirect."""

    wants_digest = False

    def reply(self, seconds: float) -> Reply:
        opener, passwords = urllib.request.OpenerDirector(), _OnePassword(self.user, self.passwd)
        for handler in (
            urllib.request.ProxyHandler(),
            urllib.request.HTTPHandler(),
            urllib.request.HTTPSHandler(),
        ):
            opener.add_handler(handler)
        request = self._createRequest()
        if self.user and self.wants_digest:
            request.remove_header("Authorization")
        response = opener.open(request, timeout=seconds)
        is_mute = response.status == 401 and "www-authenticate" not in response.headers
        if is_mute and self.user and not self.wants_digest:
            response.close()  # Virtuoso sends its challenge only to a request with no password
            request.remove_header("Authorization")
            response = opener.open(request, timeout=seconds)
        challenges = response.headers.get_all("www-authenticate", [])
        digest = next((one for one in challenges if one.lower().startswith("digest")), None)
        if response.status == 401 and digest and self.user:
            response.close()
            self.wants_digest = True
            opener.add_handler(answering := urllib.request.HTTPDigestAuthHandler(passwords))
            response = answering.retry_http_digest_auth(request, digest)
        with response:
            headers = {name.lower(): value for name, value in response.headers.items()}
            body = whole_body(iter(partial(response.read1, 1 << 16), b""), seconds)
            if response.length:
                raise http.client.IncompleteRead(body)
        if headers.get("content-encoding") == "gzip":
            body = zlib.decompressobj(wbits=31).decompress(body, MOST_BYTES)
        return Reply(response.status, headers, body)


class _OnePassword(urllib.request.HTTPPasswordMgr):
    def __init__(self, user: str | None, password: str | None) -> None:
        self._pair = user, password

    def find_user_password(self, realm: str, authuri: str) -> tuple[str | None, str | None]:
        return self._pair


def _fields(term: dict[str, Any]) -> tuple[str, str, str | None, str | None]:
    return (
        term.get("type", "literal"),
        str(term["value"]),
        term.get("datatype"),
        term.get("xml:lang"),
    )


def _value(kind: str, text: str, datatype: str | None, language: str | None) -> Value:
    if kind == "uri":
        return Iri(text)
    if kind == "bnode":
        return Blank(text)
    return Literal(text, datatype or XSD + "string", language or None)
