"""`tempqa mcp`: five tools, over stdio or HTTP."""

import json
from collections.abc import Callable
from typing import Annotated, Any

import uvicorn
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.transport_security import TransportSecuritySettings
from mcp.types import ToolAnnotations
from pydantic import Field

from tempqa.api.setup import Setup
from tempqa.common.version import VERSION
from tempqa.logic.operators import OPERATORS
from tempqa.mcp import replies
from tempqa.web.catalogue import Catalogue
from tempqa.web.desk import Ask, Check, Desk, Find, Job, ListFacts
from tempqa.web.guard import is_loopback
from tempqa.web.limits import Refusal
from tempqa.web.server import listen, url_of

_KB = Annotated[str, Field(description="Which KB. Default: the first.")]
_AsOf = Annotated[str, Field(description='The day that is "now", as YYYY-MM-DD. Default: today.')]
_Links = Annotated[
    dict[str, str] | None,
    Field(description='Words, and the entity to take them for: {"paris": ID}'),
]
_LAMBDA = """`lambda a. ATOM ^ ATOM` gives every `a`, and count(lambda a. …) their number.
In words: lambda a. fact(e, "president", subject(a), owner("France"))
  ^ interval(i, e) ^ overlap(i, date("1962"))
With identifiers: lambda a. <RELATION>(e, a, <ENTITY>) ^ interval(i, e) ^ before(i, date("1990-05"))
The first: argmin(lambda a. <RELATION>(e, a, <ENTITY>), lambda a. lambda i. interval(i, e), 0, 1)
The resource tempqa://operators lists every operator."""
_MOST_BYTES = 100_000  # of a request
_NAMESAKES = 6


def serve(
    catalogue: Catalogue,
    setup: Setup,
    address: tuple[str, int] | None,
    on_ready: Callable[[str, bool], None],
) -> None:
    server = _server(catalogue, Desk(catalogue.sources, setup, setup.settings(), {}))
    if address is None:
        server.run("stdio")
        return
    with listen(*address) as listener:
        url, is_private = url_of(listener), is_loopback(listener.getsockname()[0])
        # Any web page could else point its own name at this machine.
        hosts = [url.split("/")[2], "localhost:*"]
        security = TransportSecuritySettings(
            enable_dns_rebinding_protection=is_private,
            allowed_hosts=hosts,
            allowed_origins=[f"http://{host}" for host in hosts],
        )
        app = server.streamable_http_app(
            stateless_http=True,
            json_response=True,
            max_request_body_size=_MOST_BYTES,
            transport_security=security,
        )
        on_ready(url, is_private)
        uvicorn.Server(uvicorn.Config(app, log_level="error", ws="none")).run([listener])


def _server(catalogue: Catalogue, desk: Desk) -> MCPServer:
    about = (
        "Answers questions about time from a knowledge base (KB), with the dated facts behind each "
        f"answer, and says so when it does not know. The KBs: {', '.join(catalogue.names)}."
    )
    server = MCPServer("tempqa", instructions=about, version=VERSION, log_level="WARNING")
    reads = ToolAnnotations(read_only_hint=True)
    tool = server.tool(annotations=reads, structured_output=False)

    def done(kb: str, job: Callable[[str], Job]) -> Any:
        try:
            return json.loads(desk(job(catalogue.one(kb))))
        except Refusal as refusal:
            raise ToolError(refusal.message) from None

    @tool
    def ask(question: str, kb: _KB = "", as_of: _AsOf = "", entities: _Links = None) -> str:
        """Answer a question, such as "who led France when the Berlin Wall fell?"."""
        day, links = as_of or None, entities or {}
        return replies.result(done(kb, lambda name: Ask((name,), question, "", day, links)))

    @tool
    def find_entity(name: str, kb: _KB = "") -> str:
        """The entities that a name may stand for, best first, each with its identifier."""
        return replies.entities(name, done(kb, lambda own: Find(own, name, _NAMESAKES)))

    @tool
    def dated_relations(
        entity: Annotated[str, Field(description="Its identifier, or its name.")],
        relation: Annotated[str, Field(description="List this one's facts: its name or IRI.")] = "",
        offset: Annotated[int, Field(ge=0, description="How many to skip, to read on.")] = 0,
        kb: _KB = "",
    ) -> str:
        """An entity's dated relations, or one relation's facts in the order of time."""
        history = done(kb, lambda name: ListFacts(name, entity))
        return replies.history(history, relation, offset)

    @tool
    def check_lambda(expression: str, kb: _KB = "") -> str:
        """Say whether a λ is well formed and well typed, or where its fault is. See run_lambda."""
        return f"It is sound: {done(kb, lambda name: Check(name, expression))['lambda']}"

    @server.tool(description=f"Run a λ. {_LAMBDA}", annotations=reads, structured_output=False)
    def run_lambda(expression: str, kb: _KB = "", as_of: _AsOf = "") -> str:
        return replies.result(done(kb, lambda name: Ask((name,), "", expression, as_of or None)))

    @server.resource("tempqa://operators", mime_type="text/plain")
    def operators() -> str:
        """The operators of λ, with their types."""
        return "\n".join(operator.summary for operator in OPERATORS.values())

    return server
