"""The HTTP API."""

import asyncio
import json
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from starlette.requests import ClientDisconnect

from tempqa.result.records import History, Link, Result
from tempqa.web import gerbil
from tempqa.web.catalogue import Catalogue
from tempqa.web.desk import Check, Find, Job, ListFacts
from tempqa.web.guard import TOO_LARGE
from tempqa.web.limits import BODY_BYTES, WAIT_SECONDS, Refusal
from tempqa.web.query import Asked
from tempqa.web.queue import JobQueue

_Explain = Annotated[
    bool, Query(description="Add every candidate's period, the query graph and the alternatives.")
]
_Limit = Annotated[int, Query(ge=1, le=24, description="The most to list.")]
_KB = Annotated[str, Query(description="A name from /api/kbs. Default: the first.")]
_Name = Annotated[str, Query(description="A name, or an identifier.")]
_Day = Annotated[str, Query(description='The day that is "now", as YYYY-MM-DD.')]
_Lambda = Annotated[str, Query(alias="lambda", description="KB-neutral or KB-specific.")]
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

    async def looked_up(job: Job) -> Response:
        return Response(await jobs.run(job), media_type="application/json")

    @router.get("/api/find", responses={200: {"model": list[Link]}, **_REFUSALS})
    async def find(name: _Name, kb: _KB = "", limit: _Limit = 10) -> Response:
        """The entities that a name may stand for, best first, with what tells them apart."""
        return await looked_up(Find(catalogue.one(kb), name, limit))

    @router.get("/api/history", responses={200: {"model": History}, **_REFUSALS})
    async def history(entity: _Name, kb: _KB = "", as_of: _Day = "") -> Response:
        """An entity's dated facts, by relation. Give its identifier, or its name."""
        return await looked_up(ListFacts(catalogue.one(kb), entity, as_of or None))

    @router.get("/api/check", responses=_REFUSALS)
    async def check(expression: _Lambda, kb: _KB = "") -> Response:
        """Whether a λ is well formed and well typed. If not, the reply is a 400 that says why."""
        return await looked_up(Check(catalogue.one(kb), expression))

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
    route = request.app.openapi()["paths"][request.scope["route"].path]
    own = [one["name"] for one in route.get("get", {}).get("parameters", ())]
    unknown = request.query_params.keys() - {*own, "_"}
    if unknown and request.url.path.startswith("/api/"):
        known = ", ".join(own) or "none"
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
