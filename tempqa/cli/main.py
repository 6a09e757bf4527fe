"""The `tempqa` command. Exit status: 0 answered, 1 no answer, 2 bad input, 3 the KB failed."""

import gc
import io
import json
import signal
import sys
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

import tempqa
from tempqa.cli import prompt, render
from tempqa.cli.progress import progress
from tempqa.errors import InputError, KBError
from tempqa.result import Result
from tempqa.text import printable

app = typer.Typer(
    help="Answers questions about time from a knowledge base (KB), and shows its work.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

KB = Annotated[
    str | None,
    typer.Option(
        "--kb", metavar="KB", help="sample, a store or an RDF file. Default: $TEMPQA_KB, or sample."
    ),
]
AsOf = Annotated[
    str | None,
    typer.Option(metavar="DATE", help='The day that is "now". Default: the pipeline\'s.'),
]
PipelineName = Annotated[
    str,
    typer.Option("--pipeline", metavar="NAME_OR_FILE", help="default, tempqa-wd or a TOML file."),
]
Schema = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The KB's layout, if not to be detected: wikidata."),
]
Explain = Annotated[
    bool, typer.Option("--explain", help="Show every stage, and the rival candidates.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@app.command()
def ask(
    question: Annotated[str | None, typer.Argument(help="Without one, a prompt opens.")] = None,
    kb: KB = None,
    as_of: AsOf = None,
    explain: Explain = False,
    as_json: Json = False,
    pipeline: PipelineName = "default",
    schema: Schema = None,
) -> None:
    """Answer a question."""
    opened = tempqa.Pipeline(kb, as_of=as_of, pipeline=pipeline, schema=schema)
    if question is not None:
        raise typer.Exit(_show(opened.ask(question), explain, as_json))
    for line in prompt.questions():
        try:
            _show(opened.ask(line), explain, as_json)
        except InputError as error:
            _complain(error)
        if not as_json:
            print(flush=True)


@app.command("exec")
def execute(
    expression: Annotated[str, typer.Argument(metavar="LAMBDA", help="As --explain prints it.")],
    kb: KB = None,
    as_of: AsOf = None,
    explain: Explain = False,
    as_json: Json = False,
    pipeline: PipelineName = "default",
    schema: Schema = None,
) -> None:
    """Run a λ-expression, KB-neutral or KB-specific."""
    opened = tempqa.Pipeline(kb, as_of=as_of, pipeline=pipeline, schema=schema)
    raise typer.Exit(_show(opened.execute(expression), explain, as_json))


@app.command()
def load(
    sources: Annotated[list[Path], typer.Argument(metavar="FILE_OR_FOLDER...")],
    into: Annotated[Path, typer.Option(metavar="DIR", help="A store that is there is replaced.")],
    schema: Schema = None,
) -> None:
    """Build a store, with its name index, from RDF files."""
    with progress() as report:
        built = tempqa.load(sources, into, schema=schema, progress=report)
    print(f"{into} now holds {built.triples:,} triples and {built.names:,} names.")


@app.command()
def run(
    questions: Annotated[
        Path, typer.Argument(help="JSON Lines, lines of text, or a benchmark's file.")
    ],
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="Gets one line of JSON for each question.")
    ],
    kb: KB = None,
    as_of: AsOf = None,
    jobs: Annotated[int, typer.Option(min=1, max=256, metavar="N", help="Processes to use.")] = 1,
    resume: Annotated[
        bool, typer.Option("--resume", help="Keep the rows in FILE; retry errors.")
    ] = False,
    pipeline: PipelineName = "default",
    schema: Schema = None,
) -> None:
    """Answer a file of questions."""
    from tempqa.evaluate.batch import read_questions, run_questions

    asked = read_questions(questions)
    if out.exists() and any(
        Path(p).exists() and out.samefile(p) for p in (questions, kb or questions, pipeline)
    ):
        raise InputError(f"{out} is an input of this run. Choose another file for --out.")
    opener = partial(tempqa.Pipeline, kb, as_of=as_of, pipeline=pipeline, schema=schema)
    with progress() as report:
        statuses = run_questions(asked, out, opener, jobs=jobs, resume=resume, progress=report)
    counts = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
    print(f"Wrote {out}: {counts}.", file=sys.stderr)


@app.command()
def score(
    gold: Annotated[
        Path, typer.Argument(help='TempQA-WD\'s file, or JSON Lines of "id", "answers".')
    ],
    predictions: Annotated[Path, typer.Argument(help="What `tempqa run` wrote.")],
    as_json: Json = False,
) -> None:
    """Score predictions by TempQA-WD's recipe."""
    from tempqa.evaluate.scoring import score_files

    found = score_files(gold, predictions)
    if found.missing:
        print(f"{found.missing} questions have no row, and count as unanswered.", file=sys.stderr)
    if as_json:
        print(json.dumps(asdict(found)))
        return
    print(f"Macro precision  {found.macro_precision:.3f}")
    print(f"Macro recall     {found.macro_recall:.3f}")
    print(f"F1               {found.f1:.3f}")
    print(
        f"{found.questions} questions, {found.answered} answered, {found.skipped} skipped (no gold)"
    )


def _show(result: Result, explain: bool, as_json: bool) -> int:
    if as_json:
        print(json.dumps(result.to_dict()), flush=True)
    else:
        print(render.explained(result) if explain else render.plain(result))
    return int(result.status != "answered")


def _complain(error: Exception) -> None:
    print(f"tempqa: {printable(str(error))}", file=sys.stderr)


def main() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a console that has no λ still gets the answer
            stream.reconfigure(errors="replace")
    gc.set_threshold(50_000)  # the default spends a tenth of the time rescanning the caches
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that a load clears up after itself
    try:
        app(prog_name="tempqa")
    except (InputError, KBError) as error:
        _complain(error)
        sys.exit(2 if isinstance(error, InputError) else 3)
