"""The commands that answer many questions. Their imports are late, so that `ask` starts fast."""

import os
from pathlib import Path
from typing import Annotated

import typer

from tempqa.cli import options as o
from tempqa.cli import reports
from tempqa.cli.output import check_output, note, print_report, warn_of_training
from tempqa.cli.progress import progress
from tempqa.cli.scores import check_export, export, warn_of_gaps
from tempqa.cli.stopping import stoppable
from tempqa.errors import InputError
from tempqa.tables.sources import CONTEXTS, TableOptions

_CONTEXT = "How much of the text about a table to read. A description comes with its caption."
_GO_ON = "The finished rows are kept. Go on with --resume."
_UNUSED_KB = "Every question has its own table, so --kb is not used."


def run(
    questions: Annotated[
        Path, typer.Argument(help="JSON Lines, lines of text, or a benchmark's file.")
    ],
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="Gets one line of JSON for each question.")
    ],
    kb: o.KB = None,
    docs: o.Docs = None,
    as_of: o.AsOf = None,
    jobs: o.Jobs = 1,
    resume: o.Resume = False,
    pipeline: o.PipelineName = None,
    schema: o.Schema = None,
    weights: o.WeightsFile = None,
    given: o.Given = None,
    sheet: o.Sheet = None,
    dates: o.Dates = None,
    decimal: o.DecimalMark = None,
    encoding: o.Encoding = None,
    context: Annotated[
        str, typer.Option(metavar="none|caption|description", help=_CONTEXT)
    ] = "description",
    force: o.Force = False,
) -> None:
    """Answer a file of questions."""
    from tempqa.evaluate.batch import Setup, have_own_tables, read_questions, run_questions
    from tempqa.evaluate.given import given_for, read_outputs

    asked = read_questions(questions)
    outputs = read_outputs(given or (), (question.id for question in asked), note)
    asked = [question._replace(given=given_for(question.id, outputs)) for question in asked]
    tables = [question.table for question in asked if isinstance(question.table, Path)]
    check_output(out, [questions, kb, docs, pipeline, weights, schema, *_files(given), *tables])
    if kb and have_own_tables(asked):
        note(_UNUSED_KB)
    table = TableOptions(
        sheet=sheet, dates=dates, decimal=decimal, encoding=encoding, context=context
    )
    setup = Setup(kb, as_of, pipeline, schema, weights, table=table, docs=docs)
    with stoppable(_GO_ON), progress() as report:
        statuses = run_questions(
            asked, out, setup.open, setup, jobs=jobs, resume=resume, force=force, progress=report
        )
    counts = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
    note(f"Wrote {out}: {counts}.")


def evaluate(
    dataset: o.Dataset,
    kb: o.KB = None,
    docs: o.Docs = None,
    ids: o.Ids = None,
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
    qald: o.Qald = None,
    html: Annotated[
        Path | None,
        typer.Option("--report", metavar="FILE", help="Also write it all as one HTML file."),
    ] = None,
    as_json: o.Json = False,
    as_of: o.AsOf = None,
    pipeline: o.PipelineName = None,
    schema: o.Schema = None,
    weights: o.WeightsFile = None,
    sheet: o.Sheet = None,
    dates: o.Dates = None,
    decimal: o.DecimalMark = None,
    encoding: o.Encoding = None,
    context: Annotated[
        str,
        typer.Option(
            metavar="none|caption|description|all", help=f"{_CONTEXT} `all` compares the three."
        ),
    ] = "description",
    force: o.Force = False,
) -> None:
    """Run a data set by its own conventions, score it, and say which stage lost each question."""
    from tempqa.api import provenance_of
    from tempqa.evaluate.batch import Setup
    from tempqa.evaluate.datasets import load_dataset
    from tempqa.evaluate.experiment import Experiment, beside
    from tempqa.evaluate.given import read_outputs, stages_with_gold
    from tempqa.evaluate.row_file import check_rows_file
    from tempqa.files import check_replaceable, check_writable

    if resume and not out:
        raise InputError("--resume needs --out, the file that holds the rows so far.")
    if gold == context == "all":
        raise InputError("Give --gold all or --context all, not both.")
    if qald and "all" in (gold, context):
        several = "--gold" if gold == "all" else "--context"
        raise InputError(f"--qald exports one run, and {several} all makes several.")
    own_context = "description" if context == "all" else context
    table = TableOptions(
        sheet=sheet, dates=dates, decimal=decimal, encoding=encoding, context=own_context
    )
    questions = load_dataset(dataset, ids, note)
    outputs = read_outputs(given or (), (example.id for example in questions.examples), note)
    inputs = [questions.path, kb, pipeline, weights, ids and ids.partition("#")[0], *_files(given)]
    inputs += [docs, schema]
    inputs += [example.table for example in questions.examples if isinstance(example.table, Path)]
    others = stages_with_gold(questions.examples) if gold == "all" else ()
    others = [own for own in CONTEXTS if own != own_context] if context == "all" else others
    for path in filter(None, [out, *(beside(out, name) for name in others)]):
        check_output(path, inputs)
        check_rows_file(path, force=force)
    check_export(qald, [out, html, *inputs], force=force)
    if html:
        from tempqa.web.report import is_report

        check_writable(html)
        check_output(html, inputs)
        check_replaceable(html, "a report of tempqa's", is_report, force=force)
        if out and html.resolve() == out.resolve():
            raise InputError("--report and --out need two different files.")
    if all(example.table for example in questions.examples):
        if kb:
            note(_UNUSED_KB)
    elif not (kb or os.environ.get("TEMPQA_KB")):
        note("No --kb is named, so the questions go to the small sample.")
    setup = Setup(kb, as_of, pipeline, schema, weights, cross_validate, table=table, docs=docs)
    if questions.has_freebase_gold:
        questions = questions.for_schema(provenance_of(setup.open()).schema)
    with stoppable(_GO_ON if out else "With --out, it could be resumed."), progress() as tell:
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
    warn_of_gaps(report)
    print_report(report, as_json, lambda: reports.scores(report, lost))


def _files(given: list[str] | None) -> list[str]:
    return [option.partition("=")[2] for option in given or ()]
