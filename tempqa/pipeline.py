"""The stages, in order."""

import datetime
import os
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from tempqa.answer import Ranked, answer_by_query, notes_on_order, rivals, validate
from tempqa.errors import InputError
from tempqa.explain import explained
from tempqa.files import checksum
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.schemas import SchemaChoice
from tempqa.link import Corrections, Unlinked
from tempqa.opening import Documents, Source, open_documents, open_source
from tempqa.request import Request
from tempqa.result import Provenance, Result, Steps
from tempqa.search import Search
from tempqa.settings import Settings, load_settings
from tempqa.supplied import Supplied, load_stage
from tempqa.tables.sources import TableOptions
from tempqa.weights import load_weights


class Pipeline:
    """Opens a KB once, and answers any number of questions from it, on any number of threads.

    `kb` is "sample", "sample-freebase", "wikidata", a store's folder, an RDF file, a table
    file, a folder of documents, the URL of an endpoint or an `rdflib.Graph`. `pipeline` is the
    name of a shipped pipeline or a TOML file, `weights` a file from `tempqa train`, and `table`
    says how to read a table. `docs` are documents, to date the anchors that the KB cannot. Bad
    input raises InputError, and a KB that fails KBError.
    """

    def __init__(
        self,
        kb: Source = None,
        *,
        as_of: str | datetime.date | None = None,
        pipeline: str | os.PathLike[str] | Settings = "default",
        schema: SchemaChoice = None,
        weights: str | os.PathLike[str] | None = None,
        table: TableOptions | None = None,
        docs: Documents | None = None,
    ) -> None:
        self._settings = load_settings(pipeline, as_of, weights)
        self._weights = load_weights(self._settings.weights)
        self._stages = {stage: load_stage(name) for stage, name in self._settings.stages}
        self._kb = open_source(kb, schema, table)
        if docs is not None and not isinstance(self._kb, KnowledgeBase):
            raise InputError("--docs stands behind a KB of facts, and this KB is documents itself.")
        self._docs = None if docs is None else open_documents(docs)

    def ask(
        self,
        question: str,
        *,
        as_of: str | datetime.date | None = None,
        given: Mapping[str, Any] | None = None,
        entities: Mapping[str, str] | None = None,
        relations: Mapping[str, str] | None = None,
        explain: bool | None = None,
    ) -> Result:
        """Answer a question in English.

        `entities` and `relations` put links right: {"washington": "wd:Q61"}. `given` has values
        that stand in for whole stages. `explain` costs a few more queries, for every candidate's
        period, the query graph and the links' alternatives; it is the default in a notebook.
        """
        request = Request(question, as_of, given or {}, entities or {}, relations or {}, explain)
        return self._ask(request)

    def execute(
        self,
        expression: str,
        *,
        as_of: str | datetime.date | None = None,
        entities: Mapping[str, str] | None = None,
        relations: Mapping[str, str] | None = None,
        explain: bool | None = None,
    ) -> Result:
        """Run a λ-expression. Its names and frames, if it has any, are linked first."""
        given = {"lambda": expression}
        request = Request(expression, as_of, given, entities or {}, relations or {}, explain)
        return self._ask(request, is_in_words=False)

    def _ask(self, request: Request, *, is_in_words: bool = True) -> Result:
        started, settings = time.perf_counter(), load_settings(self._settings, request.as_of)
        if isinstance(self._kb, KnowledgeBase):
            view = self._kb.for_question(request.question * is_in_words)
            result = self._from_facts(view, request, settings)
        elif request.from_outside:
            raise InputError("Documents are asked in words: they have no λ, links or SPARQL.")
        else:
            from tempqa.passages.pipeline import answer_from  # numpy is slow to import

            result = answer_from(self._kb, request.question, settings)
        provenance = self._provenance(request.from_outside, request.as_of)
        return replace(
            result, seconds=round(time.perf_counter() - started, 4), provenance=provenance
        )

    def _from_facts(self, kb: KnowledgeBase, request: Request, settings: Settings) -> Result:
        question = request.question
        supplied = Supplied(question, request.given, self._stages, kb, settings)
        result = Result(question, "no_answer")
        if "sparql" not in supplied.given:
            result = self._answer(request, kb, supplied, settings)
        if queries := supplied.texts("sparql", result.steps):
            steps = replace(result.steps, timeline=None, graph=None)
            result = answer_by_query(question, queries[0], steps, kb, settings.today)
        if result.status == "no_answer" and kb.caveat:
            result = replace(result, message=f"{result.message} {kb.caveat}")
        return replace(
            result, warnings=(*kb.schema.warnings, *result.warnings), requests=kb.requests
        )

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
            schema=self._kb.schema.name if isinstance(self._kb, KnowledgeBase) else "documents",
            docs=self._docs.name if self._docs else "",
        )

    def _answer(
        self, request: Request, kb: KnowledgeBase, supplied: Supplied, settings: Settings
    ) -> Result:
        question, weights = request.question, self._weights
        model = weights.held_out(question) if settings.cross_validate else weights.model
        corrections = Corrections.read(kb, request.entities, request.relations)
        search = self._search()(kb, settings, weights.wordings, model, corrections)
        try:
            # Understand, link, reason: each candidate with its answers, best first.
            ranked = search.candidates(question, supplied, run_all=supplied.is_swapped("rank"))
        except Unlinked as gap:
            result, outcome = gap.as_result(question), None
        else:
            ranked = _reranked(ranked, supplied)
            result = validate(
                question, ranked, kb, settings, search.model, supplied, search.failure
            )
            outcome = ranked[0].outcome if result.steps.kb_lambda else None
        result = search.concluded(result)
        steps = explained(
            result, outcome, search.reasoner, kb, settings.today, in_full=request.is_explained
        )
        notes = notes_on_order(outcome, kb) if outcome else ()
        return replace(result, steps=steps, warnings=(*search.warnings, *result.warnings, *notes))

    def _search(self) -> Callable[..., Search]:
        if not self._docs:
            return Search
        from tempqa.backed_search import BackedSearch  # numpy is slow to import

        return partial(BackedSearch, self._docs)


def _reranked(ranked: list[Ranked], supplied: Supplied) -> list[Ranked]:
    ran = [one for one in ranked if one.outcome]
    if not (scores := supplied.numbers("rank", Steps(candidates=rivals(ran)), len(ran))):
        return ranked
    rescored = (replace(one, score=score) for one, score in zip(ran, scores, strict=True))
    return sorted(rescored, key=lambda one: -one.score)


def ask(
    question: str,
    kb: Source = None,
    *,
    as_of: str | datetime.date | None = None,
    pipeline: str | os.PathLike[str] = "default",
    schema: SchemaChoice = None,
    weights: str | os.PathLike[str] | None = None,
    table: TableOptions | None = None,
    docs: Documents | None = None,
    entities: Mapping[str, str] | None = None,
    relations: Mapping[str, str] | None = None,
    explain: bool | None = None,
) -> Result:
    """Answer one question. For many, open a `Pipeline` once."""
    opened = Pipeline(
        kb, as_of=as_of, pipeline=pipeline, schema=schema, weights=weights, table=table, docs=docs
    )
    return opened.ask(question, entities=entities, relations=relations, explain=explain)
