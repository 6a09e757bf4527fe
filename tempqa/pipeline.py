"""The stages, in order."""

import datetime
import os
import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from tempqa.answer import answer_by_query, rivals, validate
from tempqa.files import checksum
from tempqa.kb.opening import KBSource, open_kb
from tempqa.link import Unlinked
from tempqa.result import Provenance, Result, Steps
from tempqa.search import Search
from tempqa.settings import Settings, load_settings
from tempqa.supplied import Supplied, load_stage
from tempqa.weights import load_weights


class Pipeline:
    """Opens a KB once, and answers any number of questions from it, on any number of threads.

    `kb` is "sample", a store's folder or an RDF file. `pipeline` is the name of a shipped pipeline
    or a TOML file, and `weights` a file from `tempqa train`. Bad input raises InputError, and a KB
    that fails raises KBError.
    """

    def __init__(
        self,
        kb: KBSource = None,
        *,
        as_of: str | datetime.date | None = None,
        pipeline: str | os.PathLike[str] | Settings = "default",
        schema: str | None = None,
        weights: str | os.PathLike[str] | None = None,
    ) -> None:
        self._settings = load_settings(pipeline, as_of, weights)
        self._weights = load_weights(self._settings.weights)
        self._stages = {stage: load_stage(name) for stage, name in self._settings.stages}
        self._kb = open_kb(kb, schema)

    def ask(
        self,
        question: str,
        *,
        as_of: str | datetime.date | None = None,
        given: Mapping[str, Any] | None = None,
    ) -> Result:
        """Answer a question in English. `given` has values that stand in for some stages' own."""
        started, kb, settings = time.perf_counter(), self._kb, load_settings(self._settings, as_of)
        supplied = Supplied(question, given or {}, self._stages, kb, settings)
        result = Result(question, "no_answer")
        if "sparql" not in supplied.given:
            result = self._answer(question, supplied, settings)
        if queries := supplied.texts("sparql", result.steps):
            result = answer_by_query(question, queries[0], result.steps, kb, settings.today)
        if result.status == "no_answer" and kb.caveat:
            result = replace(result, message=f"{result.message} {kb.caveat}")
        seconds = round(time.perf_counter() - started, 4)
        return replace(result, seconds=seconds, provenance=self._provenance(given, as_of))

    def execute(self, expression: str) -> Result:
        """Run a λ-expression. Its names and frames, if it has any, are linked first."""
        return self.ask(expression, given={"lambda": expression})

    def _provenance(
        self, given: Mapping[str, Any] | None = None, as_of: str | datetime.date | None = None
    ) -> Provenance:
        """What a result of `ask` with these arguments is computed with."""
        settings = load_settings(self._settings, as_of)
        return Provenance(
            kb=self._kb.name,
            as_of=str(settings.today),
            weights=self._weights.name,
            pipeline=settings.name,
            given=tuple(sorted(given or ())),
            given_checksum=checksum(repr(given)) if given else "",
            cross_validated=settings.cross_validate,
        )

    def _answer(self, question: str, supplied: Supplied, settings: Settings) -> Result:
        kb, weights = self._kb, self._weights
        model = weights.held_out(question) if settings.cross_validate else weights.model
        search = Search(kb, settings, weights.wordings, model)
        try:
            # Understand, link, reason: each candidate with its answers, best first.
            ranked = search.candidates(question, supplied, run_all=supplied.is_swapped("rank"))
        except Unlinked as gap:
            return gap.as_result(question)
        ran = [one for one in ranked if one.outcome]
        if scores := supplied.numbers("rank", Steps(candidates=rivals(ran)), len(ran)):
            rescored = (replace(one, score=score) for one, score in zip(ran, scores, strict=True))
            ranked = sorted(rescored, key=lambda one: -one.score)
        return validate(question, ranked, kb, settings, model, supplied, search.failure)


def ask(
    question: str,
    kb: KBSource = None,
    *,
    as_of: str | datetime.date | None = None,
    pipeline: str | os.PathLike[str] = "default",
    schema: str | None = None,
    weights: str | os.PathLike[str] | None = None,
) -> Result:
    """Answer one question. For many, open a `Pipeline` once."""
    return Pipeline(kb, as_of=as_of, pipeline=pipeline, schema=schema, weights=weights).ask(
        question
    )
