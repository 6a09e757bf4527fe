"""The command that starts the workbench."""

from typing import Annotated

import typer

from tempqa.cli import options as o
from tempqa.cli.output import note
from tempqa.tables.sources import TableOptions


def serve(
    kbs: Annotated[
        list[str] | None,
        typer.Option("--kb", metavar="[NAME=]KB", help="Once for each. The first is the default."),
    ] = None,
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free one.")
    ] = 8000,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="0.0.0.0 opens it to the network, with no login.")
    ] = "127.0.0.1",
    workers: Annotated[
        int, typer.Option(min=1, max=64, metavar="N", help="Processes, each with every KB open.")
    ] = 4,
    timeout: Annotated[
        float | None,
        typer.Option(
            min=0.1, max=3600, metavar="SECONDS", help="For a request: 30, or 120 with a remote KB."
        ),
    ] = None,
    docs: o.Docs = None,
    id_map: o.IdMap = None,
    as_of: o.AsOf = None,
    pipeline: o.PipelineName = None,
    schema: o.Schema = None,
    weights: o.WeightsFile = None,
    sheet: o.Sheet = None,
    dates: o.Dates = None,
    decimal: o.DecimalMark = None,
    encoding: o.Encoding = None,
) -> None:
    """Open the workbench and the HTTP API."""
    from tempqa.compare.identities import read_id_map
    from tempqa.evaluate.batch import Setup
    from tempqa.web import server
    from tempqa.web.catalogue import Catalogue

    table = TableOptions(sheet=sheet, dates=dates, decimal=decimal, encoding=encoding)
    catalogue, setup = (
        Catalogue(kbs or []),
        Setup(None, as_of, pipeline, schema, weights, table=table, docs=docs),
    )
    same = read_id_map(id_map) if id_map else {}

    def announce(url: str, is_private: bool) -> None:
        print(f"The workbench is at {url}", flush=True)
        note(f"KBs: {', '.join(catalogue.names)}. The API is described at {url}docs. Ctrl-C stops.")
        if not is_private:
            note("Warning: whoever can reach this address can read the KBs. There is no login.")

    server.serve(catalogue, setup, same, (host, port), workers, timeout, announce)
