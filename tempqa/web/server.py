"""`tempqa serve`: the workers, the routes and the socket, put together."""

import json
import socket
from collections.abc import Callable, Mapping
from contextlib import closing
from functools import partial

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from tempqa.api.setup import Setup
from tempqa.common.addresses import is_url
from tempqa.common.copying import replace
from tempqa.common.errors import InputError
from tempqa.common.version import VERSION
from tempqa.common.workers import Task
from tempqa.web import limits
from tempqa.web.api import api_routes
from tempqa.web.catalogue import Catalogue
from tempqa.web.desk import Desk
from tempqa.web.guard import Guard, as_json, is_loopback
from tempqa.web.limits import Refusal
from tempqa.web.pages import page, page_routes
from tempqa.web.query import Asked
from tempqa.web.queue import JobQueue


def serve(
    catalogue: Catalogue,
    setup: Setup,
    id_map: Mapping[str, set[str]],
    address: tuple[str, int],
    workers: int,
    seconds: float | None,
    on_ready: Callable[[str, bool], None],
) -> None:
    """`on_ready` is told the URL, and whether only this machine can reach it."""
    is_remote = any(kb == "wikidata" or is_url(kb) for kb in catalogue.sources.values())
    settings = setup.settings()
    is_remote |= bool(settings.llm)
    settings = replace(settings, timeout=seconds or settings.timeout)
    seconds = seconds or (
        limits.REMOTE_SECONDS if is_remote else min(limits.SECONDS, settings.timeout)
    )
    task = Task(partial(Desk, catalogue.sources, setup, settings, id_map))
    with (
        listen(*address) as listener,
        closing(JobQueue(task, workers, seconds, settings.memory)) as jobs,
    ):
        host = listener.getsockname()[0]
        config = uvicorn.Config(
            Guard(_app(catalogue, jobs), checks_host=is_loopback(host)),
            log_level="error",
            lifespan="off",
            ws="none",
            http="h11",  # which bounds the size of the headers
            server_header=False,
        )
        on_ready(url_of(listener), is_loopback(host))
        _Server(config, jobs).run([listener])


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, jobs: JobQueue) -> None:
        super().__init__(config)
        self._jobs = jobs

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._jobs.close()  # so that Ctrl-C waits for no slow question
        await super().shutdown(sockets)


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=512)
    except (OSError, TypeError, UnicodeError) as error:
        reason = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise InputError(
            f"tempqa cannot listen on {host}, port {port}: {reason}. Try another --port or --host."
        ) from None
    # Its connections inherit this. Without it, each reply on a kept connection waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/"


def _app(catalogue: Catalogue, jobs: JobQueue) -> FastAPI:
    about = "Answers questions about time from a knowledge base, and shows its work."
    app = FastAPI(title="tempqa", version=VERSION, description=about, docs_url=None, redoc_url=None)
    app.include_router(api_routes(catalogue, jobs))
    app.include_router(page_routes(catalogue, jobs))
    for kind in (Refusal, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, partial(_refuse, catalogue))
    # `Steps.lambda_` is "lambda" in JSON.
    schema = json.loads(json.dumps(app.openapi()).replace('"lambda_"', '"lambda"'))
    app.openapi = lambda: schema  # type: ignore[method-assign]
    return app


def _refuse(catalogue: Catalogue, request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        faults = (f"{fault['loc'][-1]}: {fault['msg']}." for fault in error.errors())
        error = Refusal(400, " ".join(faults))
    if isinstance(error, HTTPException):
        error = Refusal(error.status_code, f"{error.detail}. /docs lists the routes.")
    assert isinstance(error, Refusal)
    path = request.url.path
    if path.startswith("/api/") or "text/html" not in request.headers.get("accept", ""):
        return as_json(error)
    root = "../" * (path.count("/") - 1) or "./"
    return page(catalogue, "refused.html", Asked(), error.status, refusal=error, root=root)
