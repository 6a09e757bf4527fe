"""The workbench. All of its state is in the address, so every view can be shared."""

import json
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from tempqa.web.catalogue import Catalogue
from tempqa.web.desk import Suggest
from tempqa.web.limits import Refusal
from tempqa.web.query import Asked
from tempqa.web.queue import JobQueue
from tempqa.web.views import render, scripts, stylesheet


def page_routes(catalogue: Catalogue, jobs: JobQueue) -> APIRouter:
    router = APIRouter(include_in_schema=False)
    examples: dict[str, list[str]] = {}

    def page(name: str, asked: Asked, status: int = 200, **values: Any) -> HTMLResponse:
        chosen = [kb for kb in dict.fromkeys(asked.kb or ()) if kb in catalogue.sources]
        known = {"asked": asked, "kbs": catalogue.names, "chosen": chosen or catalogue.names[:1]}
        return HTMLResponse(render(name, **known, **values), status)

    async def examples_of(kb: str) -> list[str]:
        if kb not in examples:
            try:
                examples[kb] = json.loads(await jobs.run(Suggest(kb)))
            except Refusal:  # the page is of use without them
                return []
        return examples[kb]

    @router.get("/")
    async def workbench(asked: Annotated[Asked, Depends()]) -> HTMLResponse:
        try:
            if asked.is_empty:
                kb = catalogue.chosen(asked.kb or ())[0]
                return page("empty.html", asked, examples=await examples_of(kb))
            job = asked.job(catalogue, explain=True)
            found = json.loads(await jobs.run(job))
        except Refusal as refusal:
            return page("refused.html", asked, refusal.status, refusal=refusal)
        if len(job.kbs) > 1:
            return page("comparison.html", asked, report=found)
        return page(
            "paragraphs.html" if found["steps"]["sought"] else "result.html", asked, row=found
        )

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
        return page("docs.html", Asked(), api=request.app.openapi())

    @router.get("/static/style.css")
    async def style() -> Response:
        return Response(stylesheet(), media_type="text/css")

    @router.get("/static/page.js")
    async def script() -> Response:
        return Response(scripts(), media_type="text/javascript")

    return router
