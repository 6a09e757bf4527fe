"""The commands that score runs. Each has its own imports, so that `ask` starts fast."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tempqa.api.setup import Setup
from tempqa.cli import options as o
from tempqa.cli import reports
from tempqa.cli.output import check_csv, check_output, note, print_report, warn_of_training
from tempqa.common.errors import InputError
from tempqa.common.files import check_replaceable, write_bytes
from tempqa.result.rows import SCORED_COLUMNS, as_csv

if TYPE_CHECKING:
    from tempqa.evaluation.questions.datasets import Dataset
    from tempqa.evaluation.running.runs import Run


@o.with_setup("kb")
def score(
    setup: Setup,
    gold: o.Dataset,
    predictions: Annotated[Path, typer.Argument(help="What `tempqa run` wrote, or QALD JSON.")],
    as_json: o.Json = False,
    ids: o.Ids = None,
    temporal: o.Temporal = False,
    exact: o.Exact = False,
    lost: o.Lost = False,
    lost_at: o.LostAt = None,
    csv: o.Csv = None,
    qald: o.Qald = None,
    force: o.Force = False,
) -> None:
    """Score predictions, and their steps, against the gold."""
    from tempqa.evaluation.questions.datasets import load_dataset
    from tempqa.evaluation.running.runs import read_run, schema_of
    from tempqa.evaluation.scores import scoring
    from tempqa.evaluation.seen import trained_on_by_run

    check_stage(lost_at)
    dataset = load_dataset(gold, ids, note, setup, only_temporal=temporal)
    rows = read_run(predictions, note)
    check_csv(csv, [dataset.path, predictions, *setup.files], force=force)
    dataset = dataset.for_schema(schema_of(rows))
    report = scoring.score(dataset, rows, exact=exact)
    report["trained_on"] = trained_on_by_run(dataset, rows)
    warn_of_training(report["trained_on"])
    if not report["provenance"] and any(own.provenance for own in read_run(dataset.path).values()):
        note(f"Warning: {gold} is a run of tempqa. The gold comes first, then the predictions.")
    check_export(qald, [dataset.path, predictions], force=force)
    export(dataset, rows, qald)
    show_scores(dataset, rows, report, csv, lost_at, as_json=as_json, all_lost=lost, exact=exact)


@o.with_setup("kb")
def diff(
    setup: Setup,
    gold: o.Dataset,
    before: Annotated[Path, typer.Argument(help="The rows of one run.")],
    after: Annotated[Path, typer.Argument(help="Those of another.")],
    ids: o.Ids = None,
    temporal: o.Temporal = False,
    exact: o.Exact = False,
    as_json: o.Json = False,
) -> None:
    """List the questions that one run won, and lost, against another."""
    from tempqa.evaluation.questions.datasets import load_dataset
    from tempqa.evaluation.running.runs import read_run
    from tempqa.evaluation.scores.scoring import difference

    dataset = load_dataset(gold, ids, note, setup, only_temporal=temporal)
    report = difference(dataset, read_run(before, note), read_run(after, note), exact=exact)
    for path, side in ((before, report["before"]), (after, report["after"])):
        if side["missing"]:
            note(f"Questions with no row in {path} count as unanswered: {side['missing']}.")
    print_report(report, as_json, lambda: reports.changes(report))


def check_export(folder: Path | None, inputs: list[Any], *, force: bool) -> None:
    from tempqa.evaluation.qald import FILES, is_export

    for path in [folder / name for name in FILES] if folder else ():
        check_output(path, inputs)
        check_replaceable(path, "tempqa's export", is_export, force=force)


def export(dataset: "Dataset", rows: "Run", folder: Path | None) -> None:
    from tempqa.evaluation.qald import FILES, export_qald

    if folder:
        export_qald(dataset, rows, folder)
        note(f"Wrote {' and '.join(FILES)} in {folder}.")


def check_stage(stage: str | None) -> None:
    from tempqa.evaluation.scores.blame import BLAMED

    if stage not in (None, *BLAMED):
        raise InputError(f"--lost-at takes one of: {', '.join(BLAMED)}.")


def show_scores(
    dataset: "Dataset",
    run: "Run",
    report: dict[str, Any],
    csv: Path | None,
    stage: str | None,
    *,
    as_json: bool,
    all_lost: bool,
    exact: bool,
) -> None:
    """With a `stage`, only what that one lost is listed."""
    from tempqa.evaluation.scores.scoring import scored_rows

    if csv:
        rows = scored_rows(dataset, run, report, exact=exact)
        write_bytes(csv, as_csv((x for x in rows if stage in (None, x["lost_at"])), SCORED_COLUMNS))
        note(f"Wrote {csv}.")
    _warn_of_gaps(report)
    report = {**report, "lost": [one for one in report["lost"] if stage in (None, one["stage"])]}
    print_report(report, as_json, lambda: reports.scores(report, all_lost or bool(stage)))


def _warn_of_gaps(report: dict[str, Any]) -> None:
    if report["missing"]:
        note(f"Questions with no row count as unanswered: {report['missing']}.")
    if report["errors"]:
        note(f"Rows that are errors count as unanswered: {report['errors']}.")
    if not report["questions"] and "documents" not in report:
        note("No question has a gold answer, so only GERBIL's metrics mean anything.")
    for stage, ids in report["malformed_gold"].items():
        note(
            f"The gold {stage} cannot be read for the id {ids[0]}"
            + (f" and {len(ids) - 1} more" if len(ids) > 1 else "")
            + "."
        )
