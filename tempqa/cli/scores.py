"""The commands that score runs. Each has its own imports, so that `ask` starts fast."""

from pathlib import Path
from typing import Annotated, Any

import typer

from tempqa.cli import options as o
from tempqa.cli import reports
from tempqa.cli.output import check_output, note, print_report, warn_of_training
from tempqa.files import check_replaceable


def score(
    gold: o.Dataset,
    predictions: Annotated[Path, typer.Argument(help="What `tempqa run` wrote, or QALD JSON.")],
    as_json: o.Json = False,
    ids: o.Ids = None,
    exact: o.Exact = False,
    lost: o.Lost = False,
    qald: o.Qald = None,
    force: o.Force = False,
) -> None:
    """Score predictions, and their steps, against the gold."""
    from tempqa.evaluate import scoring
    from tempqa.evaluate.datasets import load_dataset
    from tempqa.evaluate.runs import read_run, schema_of
    from tempqa.evaluate.seen import trained_on_by_run

    dataset, rows = load_dataset(gold, ids, note), read_run(predictions, note)
    dataset = dataset.for_schema(schema_of(rows))
    report = scoring.score(dataset, rows, exact=exact)
    report["trained_on"] = trained_on_by_run(dataset, rows)
    warn_of_training(report["trained_on"])
    warn_of_gaps(report)
    if not report["provenance"] and any(own.provenance for own in read_run(dataset.path).values()):
        note(f"Warning: {gold} is a run of tempqa. The gold comes first, then the predictions.")
    check_export(qald, [dataset.path, predictions], force=force)
    export(dataset, rows, qald)
    print_report(report, as_json, lambda: reports.scores(report, lost))


def diff(
    gold: o.Dataset,
    before: Annotated[Path, typer.Argument(help="The rows of one run.")],
    after: Annotated[Path, typer.Argument(help="Those of another.")],
    ids: o.Ids = None,
    exact: o.Exact = False,
    as_json: o.Json = False,
) -> None:
    """List the questions that one run won, and lost, against another."""
    from tempqa.evaluate.datasets import load_dataset
    from tempqa.evaluate.runs import read_run
    from tempqa.evaluate.scoring import difference

    report = difference(
        load_dataset(gold, ids, note), read_run(before, note), read_run(after, note), exact=exact
    )
    for path, side in ((before, report["before"]), (after, report["after"])):
        if side["missing"]:
            note(f"Questions with no row in {path} count as unanswered: {side['missing']}.")
    print_report(report, as_json, lambda: reports.changes(report))


def check_export(folder: Path | None, inputs: list[Any], *, force: bool) -> None:
    from tempqa.evaluate.qald import FILES, is_export

    for path in [folder / name for name in FILES] if folder else ():
        check_output(path, inputs)
        check_replaceable(path, "tempqa's export", is_export, force=force)


def export(dataset: Any, rows: Any, folder: Path | None) -> None:
    from tempqa.evaluate.qald import FILES, export_qald

    if folder:
        export_qald(dataset, rows, folder)
        note(f"Wrote {' and '.join(FILES)} in {folder}.")


def warn_of_gaps(report: dict[str, Any]) -> None:
    if report["missing"]:
        note(f"Questions with no row count as unanswered: {report['missing']}.")
    if report["errors"]:
        note(f"Rows that are errors count as unanswered: {report['errors']}.")
    if not report["questions"] and "documents" not in report:
        note("No question has a gold answer, so only GERBIL's metrics mean anything.")
    for stage, ids in report["malformed_gold"].items():
        note(
            f"The gold {stage} cannot be read for the id {ids[0]}"
            + f" and {len(ids) - 1} more" * (len(ids) > 1)
            + "."
        )
