"""The command `train`. It has its own imports, so that `ask` starts fast."""

from pathlib import Path
from typing import Annotated

import typer

from tempqa.api.setup import Setup
from tempqa.cli import options as o
from tempqa.cli import reports
from tempqa.cli.output import check_output, note
from tempqa.cli.progress import progress
from tempqa.common.copying import replace


@o.with_setup("kb", "as_of", "pipeline", "schema")
def train(
    setup: Setup,
    datasets: Annotated[
        list[str],
        typer.Argument(
            metavar="DATASET_OR_PLAN...", help="Questions with answers, or a TOML plan."
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="Gets the weights, for --weights.")],
    ids: o.Ids = None,
    folds: Annotated[
        int, typer.Option(min=2, max=20, metavar="K", help="For `eval --cross-validate`.")
    ] = 5,
    jobs: o.Jobs = 1,
    weights: Annotated[
        str | None, typer.Option(metavar="FILE", help="To start from, in place of the shipped.")
    ] = None,
    force: o.Force = False,
) -> None:
    """Learn the ranking and the confidence from questions and answers."""
    from tempqa.common.files import check_replaceable, check_writable, write_text
    from tempqa.train.plan import read_plan
    from tempqa.train.training import learn
    from tempqa.weights.formats import is_weights_file

    plan = read_plan(datasets, ids, note)
    files = [source.dataset.path for source in plan.sources]
    check_output(out, [*datasets, *files, *setup.files, weights])
    check_writable(out)
    check_replaceable(out, "weights", is_weights_file, force=force)
    with progress() as tell:
        trained = learn(plan, replace(setup, weights=weights), folds, jobs, tell)
    write_text(out, trained.text)
    count, threshold = trained.questions, trained.threshold
    print(f"Wrote {out}: trained on {count:,} questions. The threshold is {threshold}.")
    print("\n".join(reports.calibration(trained.calibration)))
