"""The workbench. All of its state is in the address, so every view can be shared."""

import json
from contextlib import suppress
from functools import partial
from typing import Annotated, Any, Literal
from urllib.parse import parse_qs, urlencode

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from tempqa.common.copying import replace
from tempqa.result.rows import ANSWER_COLUMNS, FACT_COLUMNS, as_csv, rows_of_answers, rows_of_facts
from tempqa.web.catalogue import Catalogue
from tempqa.web.desk import Ask, Complete, ListFacts, Suggest
from tempqa.web.limits import Refusal
from tempqa.web.query import Asked
from tempqa.web.queue import JobQueue
from tempqa.web.views import render, scripts, stylesheet

_ENTITIES_SUMMED_UP = 2


def page(
    catalogue: Catalogue, name: str, asked: Asked, status: int = 200, **values: Any
) -> HTMLResponse:
    chosen = [kb for kb in dict.fromkeys(asked.kb or ()) if kb in catalogue.sources]
    known = {"asked": asked, "kbs": catalogue.names, "chosen": chosen or catalogue.names[:1]}
    return HTMLResponse(render(name, **{"root": "./", **known, **values}), status)


def page_routes(catalogue: Catalogue, jobs: JobQueue) -> APIRouter:
    router = APIRouter(include_in_schema=False)
    examples: dict[str, list[str]] = {}

    async def examples_of(kb: str) -> list[str]:
        if kb not in examples:
            try:
                examples[kb] = json.loads(await jobs.run(Suggest(kb)))
            except Refusal:  # the page is of use without them
                return []
        return examples[kb]

    async def what_is_known(row: dict[str, Any], job: Ask) -> list[Any]:
        """The dated relations of the entities of a question that got no answer."""
        found, links = [], row["steps"]["entities"][:_ENTITIES_SUMMED_UP]
        for link in () if row["answers"] else links:
            with suppress(Refusal):  # the page is of use without them
                facts = await jobs.run(ListFacts(job.kbs[0], link["iri"], job.as_of))
                found.append(json.loads(facts))
        return found

    async def completed(asked: Asked, last: str) -> str:
        """The address of the whole question, which no longer names the last one."""
        earlier = Asked(kb=asked.kb, as_of=asked.as_of, **_parameters(last))
        whole = json.loads(await jobs.run(Complete(asked.q, earlier.job(catalogue))))
        if not whole:
            return asked.url()
        url = asked.url(q=whole["q"], entity=whole["entities"], relation=whole["relations"])
        return f"{url}&{urlencode({'typed': asked.q}, errors='replace')}"

    @router.get("/")
    async def workbench(
        asked: Annotated[Asked, Depends()], last: str = "", typed: str = ""
    ) -> Response:
        shown = partial(page, catalogue, asked=asked)
        try:
            if asked.is_empty:
                kb = catalogue.chosen(asked.kb or ())[0]
                return shown("empty.html", examples=await examples_of(kb))
            job = asked.job(catalogue, explain=True)
            if _parameters(last)["q"].strip() not in ("", asked.q.strip()):
                return RedirectResponse(await completed(asked, last), 303)
            found = json.loads(await jobs.run(job))
        except Refusal as refusal:
            return shown("refused.html", status=refusal.status, refusal=refusal, last=last)
        if len(job.kbs) > 1:
            return shown("comparison.html", report=found, typed=typed)
        if found["history"] or found["steps"]["sought"]:
            name = "history.html" if found["history"] else "paragraphs.html"
            return shown(name, row=found, typed=typed)
        return shown("result.html", row=found, typed=typed, known=await what_is_known(found, job))

    @router.get("/facts.csv")
    async def facts(asked: Annotated[Asked, Depends()]) -> Response:
        job = asked.job(catalogue)
        row = json.loads(await jobs.run(replace(job, kbs=job.kbs[:1])))
        if history := row["history"]:
            table = as_csv(rows_of_facts(history), FACT_COLUMNS)
        else:
            table = as_csv(rows_of_answers(row), ANSWER_COLUMNS)
        saved = {"Content-Disposition": 'attachment; filename="facts.csv"'}
        return Response(table, media_type="text/csv", headers=saved)

    @router.get("/correct")
    async def correct(
        asked: Annotated[Asked, Depends()],
        stage: Literal["entity", "relation"],
        words: str,
        target: str,
    ) -> Response:
        return RedirectResponse(asked.corrected(stage, words.strip(), target.strip()), 303)

    @router.get("/docs")
    async def docs(request: Request) -> HTMLResponse:
        """FastAPI's own page would fetch its scripts from a CDN."""
        return page(catalogue, "docs.html", Asked(), api=request.app.openapi())

    @router.get("/static/style.css")
    async def style() -> Response:
        return Response(stylesheet(), media_type="text/css")

    @router.get("/static/page.js")
    async def script() -> Response:
        return Response(scripts(), media_type="text/javascript")

    return router


def _parameters(address: str) -> dict[str, Any]:
    own = parse_qs(address.partition("?")[2])
    return {
        "q": own.get("q", [""])[0],
        "entity": own.get("entity"),
        "relation": own.get("relation"),
    }
