"""`tempqa eval`: runs a data set as its conventions ask, and scores the run."""

import tempfile
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from tempqa.api.asking import Pipeline
from tempqa.api.setup import Setup
from tempqa.common.copying import replace
from tempqa.common.errors import InputError
from tempqa.evaluation.questions.datasets import Dataset
from tempqa.evaluation.running.batch import Question, run_questions
from tempqa.evaluation.running.given import Outputs, given_for, gold_up_to, stages_with_gold
from tempqa.evaluation.running.pipelines import Opener
from tempqa.evaluation.running.runs import Run, read_run
from tempqa.evaluation.scores.baseline import Baseline, baseline_on, documents_in
from tempqa.evaluation.scores.scoring import Report, marks_of, rule_of, score
from tempqa.evaluation.seen import trained_on_with
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.read.tables.sources import CONTEXTS
from tempqa.store.folder import Progress

if TYPE_CHECKING:  # it is slow to import
    from tempqa.passages.collection import Collection


@dataclass(frozen=True)
class Experiment:
    dataset: Dataset
    setup: Setup
    outputs: Outputs = field(default_factory=dict)
    exact: bool = False
    jobs: int = 1
    resume: bool = False
    progress: Progress = lambda *_: None
    explain: bool = False
    #: The setup's KB, if it is open already.
    opened: "KnowledgeBase | Collection | None" = None
    force: bool = False

    def __post_init__(self) -> None:
        rule_of(self.dataset, self.exact)  # so that a long run does not fail at its end

    def evaluate(self, gold: str | None, out: Path | None) -> tuple[Report, Run]:
        """Rows go to `out`, if there is one."""
        stages = stages_with_gold(self.dataset.examples)
        if gold and gold not in stages:
            known = f"Choose among: {', '.join(stages)}, all." if stages else "It has only answers."
            raise InputError(f"{self.dataset.name} has no gold for {gold!r}. {known}")
        baseline = self.baseline()  # first, since it finds gold that does not fit the documents
        run = self.run(gold, out)
        return self._report(run, run if gold == "sparql" else self._ceiling(run), baseline), run

    def ablation(self, out: Path | None) -> tuple[Report, Run]:
        """A run with no gold, then one for each stage. Each has its own file beside `out`."""
        if not (stages := stages_with_gold(self.dataset.examples)):
            raise InputError(f"{self.dataset.name} has gold answers only, and none for any stage.")
        runs = {"none": self.run(None, out)}
        plain = replace(self, explain=False)
        for stage in stages:
            runs[stage] = plain.run(stage, beside(out, stage))
        reports = {stage: self._report(run, runs.get("sparql")) for stage, run in runs.items()}
        return {**reports["none"], "ablation": reports}, runs["none"]

    def in_each_context(self, gold: str | None, out: Path | None) -> tuple[Report, Run]:
        """The report and `out` are of this experiment's own context. Others' rows go beside it."""
        if not self.dataset.has_tables:
            raise InputError(
                f"--context all needs questions with tables, and {self.dataset.name} has none."
            )
        report, run = self.evaluate(gold, out)
        contexts = dict.fromkeys(CONTEXTS, report["tables"])
        for context in (name for name in CONTEXTS if name != self.setup.table.context):
            setup = replace(self.setup, table=replace(self.setup.table, context=context))
            other = replace(self, setup=setup, explain=False).run(gold, beside(out, context))
            contexts[context] = score(self.dataset, other)["tables"]
        return {**report, "contexts": contexts}, run

    def trained_on(self) -> int:
        """How many of the questions the weights that will answer them have seen."""
        return trained_on_with(self.dataset, self._setup.settings())

    def baseline(self) -> Baseline | None:
        return None if self._documents is None else baseline_on(self.dataset, self._documents)

    @property
    def _setup(self) -> Setup:
        return replace(self.setup, base=self.dataset.format.pipeline)

    @cached_property
    def _documents(self) -> "Collection | None":
        """Opened once, since a folder is indexed each time."""
        if not self.dataset.has_paragraphs:
            return None
        return documents_in(self.opened or self.setup.open_kb())

    def _opener(self) -> Opener:
        if self._documents is None or self.jobs > 1:  # each process opens its own
            return self._setup.open
        return partial(Pipeline, self._documents, pipeline=self._setup.settings())

    def _report(self, run: Run, ceiling: Run | None, baseline: Baseline | None = None) -> Report:
        report = score(self.dataset, run, exact=self.exact, ceiling=ceiling, baseline=baseline)
        return {**report, "trained_on": self.trained_on()}

    def _ceiling(self, run: Run) -> Run | None:
        """What the gold queries give, for the questions that were lost."""
        marks = marks_of(self.dataset, run, rule_of(self.dataset, self.exact))
        pairs = zip(self.dataset.examples, marks, strict=True)
        lost = tuple(
            e for e, mark in pairs if not mark.is_exact and e.answers and "sparql" in e.steps
        )
        part = replace(self, dataset=replace(self.dataset, examples=lost), jobs=1, explain=False)
        return part.run("sparql") if lost else None

    def run(self, gold: str | None, out: Path | None = None) -> Run:
        is_dated = self._setup.overrides_dates()
        outputs = {} if gold == "sparql" else self.outputs
        questions = []
        for example in self.dataset.examples:
            given = (gold_up_to(example, gold) if gold else {}) | given_for(example.id, outputs)
            as_of = None if is_dated else example.as_of
            questions.append(
                Question(
                    example.id, example.question, None, given, as_of, self.explain, example.table
                )
            )

        def progress(doing: str, share: float | None) -> None:
            self.progress(doing + (f", with gold {gold}" if gold else ""), share)

        with tempfile.TemporaryDirectory() as folder:
            path = out or Path(folder, "run.jsonl")
            run_questions(
                questions,
                path,
                self._opener(),
                self.setup,
                jobs=self.jobs,
                resume=self.resume,
                force=self.force,
                is_kept=out is not None,
                progress=progress,
            )
            return read_run(path)


def beside(out: Path | None, name: str) -> Path | None:
    return out and out.with_suffix(f".{name}{out.suffix}")
