"""`tempqa compare`, for one question and for a data set."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from tempqa.api.asking import Pipeline
from tempqa.api.opening import open_source
from tempqa.api.setup import Setup
from tempqa.common.copying import replace
from tempqa.common.errors import InputError
from tempqa.compare.alignment import aligned, rows_of
from tempqa.compare.causes import Fields
from tempqa.compare.identities import Identities
from tempqa.evaluation.experiment import Experiment
from tempqa.evaluation.questions.datasets import Dataset
from tempqa.evaluation.scores.scoring import Report, score
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.store.folder import Progress

_FIGURES = ("macro_precision", "macro_recall", "f1", "hits_at_1", "questions", "answered", "wrong")


class Comparison:
    def __init__(self, sources: Sequence[str], setup: Setup, identities: Identities) -> None:
        if len(sources) < 2 or len(set(sources)) < len(sources):
            raise InputError("Name two or more different KBs: --kb A --kb B.")
        self._sources, self._setup, self._identities = sources, setup, identities
        self._kbs = [open_source(source, None, setup.table) for source in sources]

    def of_question(self, question: str) -> Report:
        settings, docs = self._setup.settings(), self._setup.documents
        pipelines = [Pipeline(kb, pipeline=settings, docs=docs) for kb in self._kbs]
        return self._aligned(rows_of(question, pipelines, lambda one: one.ask(question)))

    def of_dataset(self, dataset: Dataset, jobs: int, progress: Progress) -> Report:
        """Each KB is scored against its own gold, where the data set has one for it."""
        if dataset.has_tables:
            raise InputError(f"The questions of {dataset.name} have their own tables. Use `eval`.")
        self._setup = replace(self._setup, base=dataset.format.pipeline)
        experiments = [
            Experiment(
                dataset.for_schema(kb.schema.name) if isinstance(kb, KnowledgeBase) else dataset,
                replace(self._setup, kb=source),
                jobs=jobs,
                progress=progress,
                opened=kb,
            )
            for source, kb in zip(self._sources, self._kbs, strict=True)
        ]
        baselines = [one.baseline() for one in experiments]  # a KB that does not fit fails at once
        runs, scores = [], []
        for kb, experiment, baseline in zip(self._kbs, experiments, baselines, strict=True):
            own = experiment.dataset
            report = score(own, run := experiment.run(None), baseline=baseline)
            runs.append([prediction.row or {} for prediction in run.values()])
            scores.append(
                {
                    "kb": kb.name,
                    "gold": own.gold,
                    **{name: report[name] for name in (*_FIGURES, "intervals", "errors")},
                    **({"documents": report["documents"]} if baseline else {}),
                    "by_category": report["breakdown"].get("category", {}),
                    "mean_seconds": fmean(row["seconds"] for row in runs[-1]),
                    "trained_on": experiment.trained_on(),
                }
            )
        questions = []
        for done, rows in enumerate(zip(*runs, strict=True), 1):
            questions.append({"id": rows[0]["id"], **self._aligned(rows)})
            progress(f"Compared {done:,} of {len(runs[0]):,}", done / len(runs[0]))
        causes = Counter(
            (one["lacking_in"], one["cause"])
            for q in questions
            for one in _distinct(q["disagreements"])
        )
        return {
            "dataset": dataset.name,
            "scores": scores,
            "agreeing": sum(bool(q["answers"]) and not q["disagreements"] for q in questions),
            "unanswered": sum(not q["answers"] for q in questions),
            "causes": [
                {"lacking_in": kb, "cause": cause, "questions": count}
                for (kb, cause), count in causes.most_common()
            ],
            "questions": questions,
        }

    def _aligned(self, rows: Sequence[Fields]) -> Report:
        return aligned(self._kbs, rows, self._identities, self._setup.settings())


def _distinct(disagreements: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    return list({(one["lacking_in"], one["cause"]): one for one in disagreements}.values())
