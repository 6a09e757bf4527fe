"""The commands that build, describe and compare KBs."""

import os
import re
from pathlib import Path
from typing import Annotated

import typer

import tempqa
from tempqa.api.setup import Setup
from tempqa.cli import kb_reports
from tempqa.cli import options as o
from tempqa.cli.output import note, print_report, warn_of_training
from tempqa.cli.progress import progress
from tempqa.cli.stopping import stoppable
from tempqa.common.copying import replace
from tempqa.common.errors import InputError

_Into = Annotated[
    Path, typer.Option(metavar="DIR", help="A store of the same sources is refreshed.")
]


@o.with_setup("schema", *o.FILES)
def load(
    setup: Setup,
    sources: Annotated[list[str], typer.Argument(metavar="FILE_FOLDER_OR_URL...")],
    into: _Into,
    languages: Annotated[
        str, typer.Option(metavar="CODES", help="Whose names to keep from a dump: en,de.")
    ] = "en",
    force: o.Force = False,
) -> None:
    """Build a store from RDF, a dump, tables or documents; or index an endpoint's names."""
    with stoppable("No store is left half written. Load again."), progress() as report:
        built = tempqa.load(
            sources,
            into,
            schema=setup.schema,
            languages=languages,
            table=setup.table,
            progress=report,
            force=force,
        )
    if built.documents:
        skipped = f" Files skipped: {built.skipped:,}." if built.skipped else ""
        held = f"{built.paragraphs:,} paragraphs of {built.documents:,} documents"
        print(f"{into} now holds {held}.{skipped}")
        return
    triples = "" if built.endpoint else f"{built.triples:,} triples and "
    print(f"{into} now holds {triples}{built.names:,} names.")


@o.with_setup("kb", "schema", *o.FILES)
def info(
    setup: Setup,
    named: Annotated[str | None, typer.Argument(metavar="[KB]", help="The same as --kb.")] = None,
    as_json: o.Json = False,
) -> None:
    """Say what was detected in a KB: its schema, its size, its dated relations or columns."""
    from tempqa.kb.info import describe_kb
    from tempqa.kb.knowledge_base import KnowledgeBase
    from tempqa.kb.sample import SAMPLES
    from tempqa.passages.info import describe_documents
    from tempqa.store.folder import check_in_full

    found = replace(setup, kb=named or setup.kb).open_kb()
    if found.name not in (*SAMPLES, "wikidata"):
        check_in_full(found.name)
    report = describe_kb(found) if isinstance(found, KnowledgeBase) else describe_documents(found)
    print_report(report, as_json, lambda: kb_reports.info(report))


@o.with_setup("as_of", "pipeline")
def pull(
    setup: Setup,
    questions: Annotated[Path, typer.Argument(help="As for `run`. Only their texts are read.")],
    into: Annotated[Path, typer.Option(metavar="DIR", help="Run it again to go on, or to add.")],
    kb: Annotated[
        str, typer.Option("--kb", metavar="KB", help="wikidata, or an endpoint in its layout.")
    ] = "wikidata",
    ids: o.Ids = None,
    force: o.Force = False,
) -> None:
    """Build a store from the part of live Wikidata that some questions lead to."""
    from tempqa.api.pull import pull as pull_slice
    from tempqa.evaluation.questions.datasets import chosen_ids, dataset_path
    from tempqa.evaluation.running.batch import read_questions

    path = dataset_path(questions, note)
    asked = [
        question._replace(fault="It is about a table.") if question.table else question
        for question in read_questions(path)
    ]
    wanted = chosen_ids(path, [question.id for question in asked], ids)
    for question in (question for question in asked if question.fault):
        note(f"Left out {question.id}: {question.fault}")
    texts = [question.text for question in asked if question.id in wanted and not question.fault]
    with stoppable("The same command goes on from here."), progress() as report:
        built = pull_slice(texts, into, kb, setup.settings(), report, force=force)
    print(f"{into} now holds {built.triples:,} triples and {built.names:,} names.")


@o.with_setup(*o.ANSWERING)
def compare(
    setup: Setup,
    subject: Annotated[str, typer.Argument(metavar="QUESTION_OR_DATASET")],
    kbs: Annotated[
        list[str] | None, typer.Option("--kb", metavar="KB", help="Give it two or more times.")
    ] = None,
    id_map: o.IdMap = None,
    ids: o.Ids = None,
    cross_validate: o.CrossValidate = False,
    jobs: o.Jobs = 1,
    as_json: o.Json = False,
) -> None:
    """Ask several KBs the same, and say why their answers differ."""
    from tempqa.compare.comparison import Comparison
    from tempqa.compare.identities import Identities, read_id_map
    from tempqa.evaluation.questions.datasets import load_dataset

    is_dataset = os.path.exists(subject) or re.fullmatch(r"\S+|.*\.(jsonl?|gz)", subject)
    if ids and not is_dataset:
        raise InputError("--ids picks from a data set, and this is a question.")
    dataset = load_dataset(subject, ids, note) if is_dataset else None
    setup = replace(setup, cross_validate=cross_validate)
    comparison = Comparison(kbs or [], setup, Identities(read_id_map(id_map) if id_map else {}))
    if dataset is None:
        report = comparison.of_question(subject)
        for warning in (warning for row in report["results"] for warning in row["warnings"]):
            note(f"Warning: {warning}")
        print_report(report, as_json, lambda: kb_reports.side_by_side(report))
        has_failed = any(row["status"] == "error" for row in report["results"])
        raise typer.Exit(3 if has_failed else int(not report["answers"]))
    with progress() as tell:
        report = comparison.of_dataset(dataset, jobs, tell)
    warn_of_training(report["scores"][0]["trained_on"], cross_validate)
    for own in (own for own in report["scores"] if own["errors"]):
        note(f"Errors on {own['kb']} count as unanswered: {own['errors']}.")
    print_report(report, as_json, lambda: kb_reports.compared_scores(report))
