"""Wikidata's two searches by name."""

import re
from collections.abc import Iterator
from typing import Any

import requests

from tempqa.common import addresses
from tempqa.common.budget import Budget
from tempqa.kb.remote.faults import Advice, Fault, Reply, json_of, told_to_wait
from tempqa.kb.remote.service import Service, whole_body
from tempqa.kb.wikidata.vocabulary import WD

_HITS = 15
_MAXLAG = "5"  # seconds, as Wikimedia asks of programs


class ActionApi:
    def __init__(self, url: str, service: Service, advice_if_refused: Advice) -> None:
        self._url, self._service, self._advice = url, service, advice_if_refused
        self._agent = addresses.user_agent()

    def searches(self, phrase: str, budget: Budget) -> Iterator[list[tuple[str, str]]]:
        """(IRI, name) of the names that begin with the phrase; then of those that have its words.

        Each takes a request. The second gives no names.
        """
        by_prefix = {"action": "wbsearchentities", "search": phrase, "language": "en"}
        yield self._hits(by_prefix | {"uselang": "en", "type": "item", "limit": str(_HITS)}, budget)
        words = " ".join(re.findall(r"\w+", phrase.lower()))  # so that none is an operator
        by_words = {"action": "query", "list": "search", "srsearch": words, "srlimit": str(_HITS)}
        yield self._hits(by_words, budget)

    def _hits(self, parameters: dict[str, str], budget: Budget) -> list[tuple[str, str]]:
        parameters = parameters | {"format": "json"}
        key = f"{self._url}\n{sorted(parameters.items())}"
        # The lag may last for hours. Having given way once, a user's one search goes ahead.
        tries = iter([parameters | {"maxlag": _MAXLAG}])

        def send(seconds: float) -> Reply:
            return self._send(next(tries, parameters), seconds)

        found = self._service.fetch(key, send, self._read, budget)
        return [(WD + id_, name) for id_, name in found]

    def _send(self, parameters: dict[str, str], seconds: float) -> Reply:
        with requests.get(
            self._url,
            params=parameters,
            headers={"User-Agent": self._agent},
            timeout=seconds,
            stream=True,
            allow_redirects=False,
        ) as reply:
            headers = {name.lower(): value for name, value in reply.headers.items()}
            body = whole_body(reply.iter_content(1 << 14), seconds)
        return Reply(reply.status_code, headers, body)

    def _read(self, reply: Reply) -> list[tuple[str, str]]:
        found = json_of(reply, self._advice)
        try:
            if "error" in found:  # which comes with HTTP 200
                raise _error(reply, found["error"])
            hits = found["search"] if "search" in found else found["query"]["search"]
            return [
                (id_, str(hit.get("match", {}).get("text", "")))
                for hit in hits
                if re.fullmatch(r"Q\d+", id_ := hit.get("id") or hit["title"])
                # Disambiguation pages, categories and the like.
                if not (hit.get("description") or hit.get("snippet") or "").startswith("Wikimedia ")
            ]
        except (KeyError, TypeError, AttributeError):
            raise Fault("sent JSON that is no search result. Check TEMPQA_WIKIDATA_API.") from None


def _error(reply: Reply, error: dict[str, Any]) -> Fault:
    code = str(error.get("code"))[:60]
    if code in ("maxlag", "ratelimited") or "too-busy" in code:
        return told_to_wait(reply, f"is overloaded ({code})", 5)
    return Fault(f"refused a search ({code}: {str(error.get('info'))[:200]}). Try again later.")
