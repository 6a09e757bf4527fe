"""`evaluate`: what `tempqa eval` does, from Python."""

import datetime
import json
import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Union

from tqdm import tqdm

from tempqa.api.opening import Documents, Source
from tempqa.api.setup import Setup
from tempqa.common.copying import replace
from tempqa.common.errors import InputError
from tempqa.evaluation.experiment import Experiment
from tempqa.evaluation.questions.datasets import load_dataset
from tempqa.evaluation.scores.scoring import scored_rows
from tempqa.kb.schemas import SchemaChoice
from tempqa.read.tables.frames import is_frame
from tempqa.read.tables.sources import TableOptions
from tempqa.result.rows import SCORED_COLUMNS, frame
from tempqa.understand.supplied import Stage

if TYPE_CHECKING:
    from pandas import DataFrame

Questions = Union[str, os.PathLike[str], Iterable[Mapping[str, Any]], "DataFrame"]


@dataclass(frozen=True)
class Evaluation:
    f1: float
    hits_at_1: float
    #: All the figures, as `eval --json` prints them.
    report: Mapping[str, Any]
    #: One for each question, as `eval --csv` writes them.
    rows: tuple[Mapping[str, Any], ...] = field(repr=False)

    def to_frame(self) -> "DataFrame":
        return frame(self.rows, SCORED_COLUMNS)

    def __repr__(self) -> str:
        counts = "{questions} questions, {answered} answered, {wrong} wrongly".format(**self.report)
        return f"<Evaluation: F1 {self.f1:.3f}, Hits@1 {self.hits_at_1:.3f}; {counts}>"


def evaluate(
    dataset: Questions,
    kb: Source = None,
    *,
    ids: Iterable[str | int] | str | None = None,
    temporal: bool = False,
    gold: str | None = None,
    cross_validate: bool = False,
    jobs: int = 1,
    progress: bool = True,
    as_of: str | datetime.date | None = None,
    pipeline: str | os.PathLike[str] | None = None,
    schema: SchemaChoice = None,
    weights: str | os.PathLike[str] | None = None,
    table: TableOptions | None = None,
    docs: Documents | None = None,
    stages: Mapping[str, Stage] | None = None,
    llm: str | None = None,
    llm_model: str | None = None,
    llm_always: bool | None = None,
) -> Evaluation:
    """Answer a data set by its own conventions, and score the answers and the steps.

    `dataset` is a file, or rows that have a "question" and its "answers". The other arguments are
    those of `Pipeline`, and the options of `tempqa eval`.
    """
    setup = Setup(kb, as_of, pipeline, schema, weights, cross_validate, docs=docs, stages=stages)
    setup = replace(setup, llm=llm, llm_model=llm_model, llm_always=llm_always)
    setup = replace(setup, table=table or setup.table)
    is_in_memory = not isinstance(kb, str | os.PathLike | None)
    if jobs > 1 and (stages or is_in_memory):
        raise InputError(
            "With several jobs, name the KB by its path and stages in a pipeline file."
        )
    setup = replace(setup, kb=setup.open_kb()) if is_in_memory else setup
    listed = ids if isinstance(ids, str | None) else json.dumps(list(map(str, ids)))
    warn = logging.getLogger("tempqa").warning
    with _as_a_file(dataset) as source:
        questions = load_dataset(source, listed, warn, setup, only_temporal=temporal).for_kb(setup)
    with tqdm(total=len(questions.examples), unit="question", disable=not progress) as bar:

        def tell(_: str, share: float | None) -> None:
            bar.update(max(0, round((share or 0) * len(questions.examples)) - bar.n))

        report, run = Experiment(questions, setup, jobs=jobs, progress=tell).evaluate(gold, None)
    if report["trained_on"]:
        warn("The weights were trained on %d of these questions.", report["trained_on"])
    rows = tuple(scored_rows(questions, run, report, exact=False))
    return Evaluation(report["f1"], report["hits_at_1"], report, rows)


@contextmanager
def _as_a_file(dataset: Questions) -> Iterator[str]:
    if isinstance(dataset, str | os.PathLike):
        yield os.fspath(dataset)
        return
    rows = dataset.to_dict("records") if is_frame(dataset) else list(dataset)
    with TemporaryDirectory() as folder:
        (path := Path(folder, "questions.json")).write_text(json.dumps(rows, default=_plain))
        try:
            yield str(path)
        except InputError as error:
            raise InputError(str(error).replace(str(path), "The data set")) from None


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)
