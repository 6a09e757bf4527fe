"""The `tempqa` command. Exit status: 0 answered, 1 no answer, 2 bad input, 3 the KB failed."""

import gc
import io
import json
import logging
import os
import signal
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from tempqa.api.setup import Setup
from tempqa.cli import batches, kbs, prompt, render, scores, serving, training
from tempqa.cli import options as o
from tempqa.cli.options import Entities, Explain, Json, Relations
from tempqa.cli.output import Notes
from tempqa.common.errors import InputError, KBError
from tempqa.common.files import FULL, cannot_write, read_text
from tempqa.common.memory import collect_seldom
from tempqa.common.text import printable
from tempqa.common.version import VERSION
from tempqa.request import corrections
from tempqa.result.records import Result

app = typer.Typer(
    help="Answers questions about time from a knowledge base (KB), and shows its work.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"tempqa {VERSION}")
        raise typer.Exit


_VERSION = typer.Option("--version", callback=_print_version, help="Show the version and exit.")


@app.callback()
def _before_a_command(version: Annotated[bool, _VERSION] = False) -> None:
    pass


@app.command()
@o.with_setup("kb", "schema", *o.ANSWERING)
def ask(
    setup: Setup,
    question: Annotated[str | None, typer.Argument(help="Without one, a prompt opens.")] = None,
    explain: Explain = False,
    as_json: Json = False,
    entity: Entities = None,
    relation: Relations = None,
    amr: Annotated[
        str | None, typer.Option(metavar="PENMAN_OR_FILE", help="The question's meaning, as AMR.")
    ] = None,
) -> None:
    """Answer a question."""
    if question is not None:
        gc.disable()  # the process ends before its garbage matters
    opened = setup.open()
    entities, relations = corrections(entity or ()), corrections(relation or ())
    answer = partial(opened.ask, entities=entities, relations=relations, explain=explain)
    follow = partial(opened.follow_up, entities=entities, relations=relations, explain=explain)
    if amr is not None:
        graph = read_text(Path(amr)) if os.path.isfile(amr) or "(" not in amr else amr
        raise typer.Exit(_show(answer(question or graph, given={"amr": graph}), explain, as_json))
    if question is not None:
        raise typer.Exit(_show(answer(question), explain, as_json))
    last = None
    for line in prompt.questions():
        try:
            last = follow(line, last) if last else answer(line)
            if last.question != line and not as_json:
                print(f"Understood as: {printable(last.question)}")
            _show(last, explain, as_json)
        except InputError as error:
            _complain(error)
        if not as_json:
            print(flush=True)


@app.command("exec")
@o.with_setup("kb", "schema", *o.ANSWERING)
def execute(
    setup: Setup,
    expression: Annotated[str, typer.Argument(metavar="LAMBDA", help="As --explain prints it.")],
    explain: Explain = False,
    as_json: Json = False,
    entity: Entities = None,
    relation: Relations = None,
) -> None:
    """Run a λ-expression, KB-neutral or KB-specific."""
    opened = setup.open()
    entities, relations = corrections(entity or ()), corrections(relation or ())
    result = opened.execute(expression, entities=entities, relations=relations, explain=explain)
    raise typer.Exit(_show(result, explain, as_json))


app.command()(serving.serve)
app.command()(serving.mcp)
app.command()(kbs.load)
app.command()(kbs.info)
app.command()(kbs.pull)
app.command()(kbs.compare)
app.command()(batches.run)
app.command()(scores.score)
app.command("eval")(batches.evaluate)
app.command()(scores.diff)
app.command()(training.train)


def _show(result: Result, explain: bool, as_json: bool) -> int:
    for warning in result.warnings:
        logging.getLogger("tempqa").warning("Warning: %s", warning)
    if as_json:
        print(json.dumps(result.to_dict()), flush=True)
    else:
        print(render.explained(result) if explain else render.plain(result))
    return int(result.status != "answered")


def _complain(error: Exception | str) -> None:
    print(f"tempqa: {printable(str(error))}", file=sys.stderr)


def main() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a console that has no λ still gets the answer
            stream.reconfigure(errors="replace")
    if sys.argv[1:2] == ["ask"]:  # typer would first build every command
        app.registered_commands = [one for one in app.registered_commands if one.callback is ask]
    logging.getLogger("tempqa").addHandler(Notes())
    collect_seldom()
    # Our matrices are small. More threads only spin, and take the cores of the other jobs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that a load clears up after itself
    try:
        try:
            app(prog_name="tempqa")
        finally:
            _flush()
    except (InputError, KBError) as error:
        _fail(str(error), 2 if isinstance(error, InputError) else 3)
    except MemoryError:
        _fail("Memory ran out. Use fewer --jobs, or load a large file into a store first.", 3)
    except OSError as error:
        if error.errno not in FULL:
            raise
        _fail(cannot_write(error.filename or "The output", error), 2)


def _flush() -> None:
    """At exit, a failure to write would be only an "Exception ignored"."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):  # `head` has read enough
            raise


def _fail(message: str, status: int) -> NoReturn:
    with suppress(OSError):
        _complain(message)
    sys.exit(status)
