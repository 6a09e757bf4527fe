"""The HTTP API."""

import asyncio
import json
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from starlette.requests import ClientDisconnect

from tempqa.result import Result
from tempqa.web import gerbil
from tempqa.web.catalogue import Catalogue
from tempqa.web.guard import TOO_LARGE
from tempqa.web.limits import BODY_BYTES, WAIT_SECONDS, Refusal
from tempqa.web.query import Asked
from tempqa.web.queue import JobQueue

_Explain = Annotated[
    bool, Query(description="Add every candidate's period, the query graph and the alternatives.")
]
_PARAMETERS = ("q", "kb", "as_of", "entity", "relation", "lambda", "explain")
_REFUSALS: dict[int | str, dict[str, Any]] = {
    "4XX": {"description": 'Bad input, or past a limit: {"status": "error", "message": "…"}.'},
    502: {"description": "The KB failed."},
    503: {"description": "The server is busy, or the question took too long."},
}
_GERBIL_BODY = {
    "required": True,
    "content": {
        "application/x-www-form-urlencoded": {
            "schema": {"type": "string"},
            "example": "query=Who led France when the Wall fell?&lang=en",
        }
    },
}


def api_routes(catalogue: Catalogue, jobs: JobQueue) -> APIRouter:
    router = APIRouter(dependencies=[Depends(_check_names)])

    @router.get("/api/ask", responses={200: {"model": Result}, **_REFUSALS})
    async def ask(asked: Annotated[Asked, Depends()], explain: _Explain = False) -> Response:
        """Answer a question, as `tempqa ask --json` does. No answer is a 200 too."""
        job = asked.job(catalogue, explain=explain)
        if len(job.kbs) > 1:
            raise Refusal(400, "Name one KB, or use /api/compare.")
        return Response(await jobs.run(job), media_type="application/json")

    @router.get("/api/compare", responses=_REFUSALS)
    async def compare(asked: Annotated[Asked, Depends()], explain: _Explain = False) -> Response:
        """Ask two or more KBs, as `tempqa compare --json` does. Give `kb` once for each."""
        job = asked.job(catalogue, explain=explain)
        if len(job.kbs) < 2:
            raise Refusal(400, "Name two or more different KBs: kb=A&kb=B.")
        return Response(await jobs.run(job), media_type="application/json")

    @router.get("/api/kbs")
    async def kbs() -> list[str]:
        """The names that `kb` may have. The first is the default."""
        return catalogue.names

    @router.post("/gerbil", responses=_REFUSALS, openapi_extra={"requestBody": _GERBIL_BODY})
    async def answer_gerbil(request: Request, kb: str = "", as_of: str = "") -> dict[str, Any]:
        """Answer in QALD JSON. The body is GERBIL's, which is not percent-encoded."""
        question, language = gerbil.read_body(await _body(request))
        job = Asked(question, [kb], as_of).job(catalogue)
        try:
            is_english = language.lower().partition("-")[0] == "en"
            return gerbil.reply(question, json.loads(await jobs.run(job)) if is_english else None)
        except Refusal as refusal:
            if refusal.status not in (400, 422):
                raise
            return gerbil.reply(question, None)  # GERBIL gives up on a system that often fails

    @router.get("/healthz", responses={503: {"description": "No worker is running."}})
    async def health() -> dict[str, Any]:
        """Whether a worker is running. It never waits for one."""
        if not jobs.ready:
            raise Refusal(503, "No worker is running.")
        return {"status": "ok", "workers": jobs.ready, "kbs": catalogue.names}

    return router


async def _check_names(request: Request) -> None:
    """A mistyped `as_of` would silently answer for today."""
    unknown = request.query_params.keys() - {*_PARAMETERS, "_"}
    if unknown and request.url.path.startswith("/api/"):
        known = ", ".join(_PARAMETERS)
        raise Refusal(400, f"There is no parameter {min(unknown)[:40]!r}. There are: {known}.")


async def _body(request: Request) -> bytes:
    body = b""
    try:
        async with asyncio.timeout(WAIT_SECONDS):
            async for chunk in request.stream():
                if len(body := body + chunk) > BODY_BYTES:
                    raise Refusal(*TOO_LARGE.args)
    except (TimeoutError, ClientDisconnect):
        raise Refusal(408, f"The body did not arrive within {WAIT_SECONDS} s.") from None
    return body
