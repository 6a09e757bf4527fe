"""The commands that start a server."""

from typing import Annotated

import typer

from tempqa.api.setup import Setup
from tempqa.cli import options as o
from tempqa.cli.output import note

_OPEN_TO_ALL = "Warning: whoever can reach this address can read the KBs. There is no login."


@o.with_setup("schema", *o.ANSWERING)
def serve(
    setup: Setup,
    kbs: o.KBs = None,
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free one.")
    ] = 8000,
    host: o.Host = "127.0.0.1",
    workers: Annotated[
        int, typer.Option(min=1, max=64, metavar="N", help="Processes, each with every KB open.")
    ] = 4,
    timeout: Annotated[
        float | None,
        typer.Option(
            min=0.1, max=3600, metavar="SECONDS", help="For a request: 30, or 120 with a remote KB."
        ),
    ] = None,
    id_map: o.IdMap = None,
) -> None:
    """Open the workbench and the HTTP API."""
    from tempqa.compare.identities import read_id_map
    from tempqa.web import server
    from tempqa.web.catalogue import Catalogue

    catalogue = Catalogue(kbs or [])
    same = read_id_map(id_map) if id_map else {}

    def announce(url: str, is_private: bool) -> None:
        print(f"The workbench is at {url}", flush=True)
        note(f"KBs: {', '.join(catalogue.names)}. The API is described at {url}docs. Ctrl-C stops.")
        if not is_private:
            note(_OPEN_TO_ALL)

    server.serve(catalogue, setup, same, (host, port), workers, timeout, announce)


@o.with_setup("schema", *o.ANSWERING)
def mcp(
    setup: Setup,
    kbs: o.KBs = None,
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, metavar="N", help="Serve HTTP there, in place of stdio."),
    ] = None,
    host: o.Host = "127.0.0.1",
) -> None:
    """Serve an agent, by the Model Context Protocol."""
    from tempqa.mcp import server
    from tempqa.web.catalogue import Catalogue

    def announce(url: str, is_private: bool) -> None:
        print(f"The MCP server is at {url}mcp", flush=True)
        if not is_private:
            note(_OPEN_TO_ALL)

    server.serve(Catalogue(kbs or []), setup, None if port is None else (host, port), announce)
