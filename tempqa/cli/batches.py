"""The commands that answer many questions. Their imports are late, so that `ask` starts fast."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from tempqa.api.setup import Setup
from tempqa.cli import options as o
from tempqa.cli.output import (
    check_csv,
    check_output,
    note,
    rows_and_csv,
    warn_of_training,
)
from tempqa.cli.progress import progress
from tempqa.cli.scores import check_export, check_stage, export, show_scores
from tempqa.cli.stopping import stoppable
from tempqa.common.copying import replace
from tempqa.common.errors import InputError
from tempqa.common.files import write_bytes
from tempqa.read.tables.sources import CONTEXTS
from tempqa.result.rows import RESULT_COLUMNS, as_csv, row_of_result

_CONTEXT = "How much of the text about a table to read. A description comes with its caption."
_GO_ON = "The finished rows are kept. Go on with --resume."
_NOT_KEPT = "With --out, it could be resumed."
_UNUSED_KB = "Every question has its own table, so --kb is not used."


@o.with_setup("kb", "schema", *o.ANSWERING)
def run(
    setup: Setup,
    questions: Annotated[
        Path, typer.Argument(help="JSON Lines, lines of text, or a benchmark's file.")
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Gets one line of JSON for each question.")
    ] = None,
    csv: o.Csv = None,
    jobs: o.Jobs = 1,
    resume: o.Resume = False,
    given: o.Given = None,
    context: Annotated[
        str, typer.Option(metavar="none|caption|description", help=_CONTEXT)
    ] = "description",
    force: o.Force = False,
) -> None:
    """Answer a file of questions."""
    from tempqa.evaluation.running.batch import have_own_tables, read_questions, run_questions
    from tempqa.evaluation.running.given import given_for, read_outputs
    from tempqa.evaluation.running.row_file import read_rows

    out, csv = rows_and_csv(out, csv, resume=resume)
    if not (out or csv):
        raise InputError("Name a file for the answers, with --out or --csv.")
    asked = read_questions(questions)
    outputs = read_outputs(given or (), (question.id for question in asked), note)
    asked = [question._replace(given=given_for(question.id, outputs)) for question in asked]
    tables = [question.table for question in asked if isinstance(question.table, Path)]
    inputs: list[str | Path] = [questions, *setup.files, *_files(given), *tables]
    check_csv(csv, inputs, force=force)
    if out:
        check_output(out, inputs)
    if setup.kb and have_own_tables(asked):
        note(_UNUSED_KB)
    setup = replace(setup, table=replace(setup.table, context=context))
    with (
        stoppable(_GO_ON if out else _NOT_KEPT),
        progress() as report,
        TemporaryDirectory() as folder,
    ):
        rows = out or Path(folder, "run.jsonl")
        statuses = run_questions(
            asked,
            rows,
            setup.open,
            setup,
            jobs=jobs,
            resume=resume,
            force=force,
            is_kept=bool(out),
            progress=report,
        )
        if csv:
            written = {row["id"]: row for row in read_rows(rows)}
            flat = (row_of_result(written[question.id]) for question in asked)
            write_bytes(csv, as_csv(flat, RESULT_COLUMNS))
    counts = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
    note(f"Wrote {' and '.join(map(str, filter(None, (out, csv))))}: {counts}.")


@o.with_setup("kb", "schema", *o.ANSWERING)
def evaluate(
    setup: Setup,
    dataset: o.Dataset,
    ids: o.Ids = None,
    temporal: o.Temporal = False,
    gold: Annotated[
        str | None,
        typer.Option(
            metavar="STAGE",
            help="Feed in the gold up to amr, lambda, entities, relations, kb-lambda or sparql. "
            "`all` prints the ablation table.",
        ),
    ] = None,
    given: o.Given = None,
    cross_validate: o.CrossValidate = False,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep the rows, as `run` does.")
    ] = None,
    resume: o.Resume = False,
    jobs: o.Jobs = 1,
    exact: o.Exact = False,
    lost: o.Lost = False,
    lost_at: o.LostAt = None,
    csv: o.Csv = None,
    qald: o.Qald = None,
    html: Annotated[
        Path | None,
        typer.Option("--report", metavar="FILE", help="Also write it all as one HTML file."),
    ] = None,
    as_json: o.Json = False,
    context: Annotated[
        str,
        typer.Option(
            metavar="none|caption|description|all", help=f"{_CONTEXT} `all` compares the three."
        ),
    ] = "description",
    force: o.Force = False,
) -> None:
    """Run a data set by its own conventions, score it, and say which stage lost each question."""
    from tempqa.common.files import check_replaceable, check_writable
    from tempqa.evaluation.experiment import Experiment, beside
    from tempqa.evaluation.questions.datasets import load_dataset
    from tempqa.evaluation.running.given import read_outputs, stages_with_gold
    from tempqa.evaluation.running.row_file import check_rows_file

    out, csv = rows_and_csv(out, csv, resume=resume)
    check_stage(lost_at)
    if gold == context == "all":
        raise InputError("Give --gold all or --context all, not both.")
    if qald and "all" in (gold, context):
        several = "--gold" if gold == "all" else "--context"
        raise InputError(f"--qald exports one run, and {several} all makes several.")
    own_context = "description" if context == "all" else context
    table = replace(setup.table, context=own_context)
    setup = replace(setup, cross_validate=cross_validate, table=table)
    questions = load_dataset(dataset, ids, note, setup, only_temporal=temporal)
    outputs = read_outputs(given or (), (example.id for example in questions.examples), note)
    inputs = [questions.path, *setup.files, ids and ids.partition("#")[0], *_files(given)]
    inputs += [example.table for example in questions.examples if isinstance(example.table, Path)]
    others = stages_with_gold(questions.examples) if gold == "all" else ()
    others = [own for own in CONTEXTS if own != own_context] if context == "all" else others
    for path in filter(None, [out, *(beside(out, name) for name in others)]):
        check_output(path, inputs)
        check_rows_file(path, force=force)
    check_export(qald, [out, html, *inputs], force=force)
    check_csv(csv, [*inputs, html], force=force)
    if html:
        from tempqa.web.report import is_report

        check_writable(html)
        check_output(html, inputs)
        check_replaceable(html, "a report of tempqa's", is_report, force=force)
        if out and html.resolve() == out.resolve():
            raise InputError("--report and --out need two different files.")
    if all(example.table for example in questions.examples):
        if setup.kb:
            note(_UNUSED_KB)
    elif not (setup.kb or os.environ.get("TEMPQA_KB")):
        note("No --kb is named, so the questions go to the small sample.")
    questions = questions.for_kb(setup)
    with stoppable(_GO_ON if out else _NOT_KEPT), progress() as tell:
        experiment = Experiment(
            questions, setup, outputs, exact, jobs, resume, tell, bool(html), force=force
        )
        warn_of_training(experiment.trained_on(), cross_validate)
        if gold == "all":
            report, rows = experiment.ablation(out)
        elif context == "all":
            report, rows = experiment.in_each_context(gold, out)
        else:
            report, rows = experiment.evaluate(gold, out)
            export(questions, rows, qald)
    if html:
        from tempqa.web.report import write_report

        write_report(html, questions, rows, report, exact=exact)
        note(f"Wrote {html}.")
    show_scores(questions, rows, report, csv, lost_at, as_json=as_json, all_lost=lost, exact=exact)


def _files(given: list[str] | None) -> list[str]:
    return [option.partition("=")[2] for option in given or ()]
