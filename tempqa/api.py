"""`Pipeline` and `ask`: open a KB, send it questions, and record what they were answered with."""

import datetime
import os
import time
from collections.abc import Mapping
from typing import Any

from tempqa.copying import replace
from tempqa.errors import InputError
from tempqa.files import checksum
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.schemas import SchemaChoice
from tempqa.passages.pipeline import answer_from
from tempqa.pipeline import Equipment, answer
from tempqa.request import Request
from tempqa.result import Provenance, Result
from tempqa.settings import Settings, load_settings
from tempqa.sources.opening import Documents, Source, open_documents, open_source
from tempqa.store import suspecting_damage
from tempqa.tables.sources import TableOptions
from tempqa.understand.loading import load_models

#: With any of these given, the question's words are not read.
_IN_PLACE_OF_WORDS = frozenset({"amr", "lambda", "kb-lambda", "sparql"})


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
        equipment = Equipment.load(self._settings)
        self._kb = open_source(kb, schema, table)
        if docs is not None and not isinstance(self._kb, KnowledgeBase):
            raise InputError("--docs stands behind a KB of facts, and this KB is documents itself.")
        documents = None if docs is None else open_documents(docs, table)
        self._equipment = equipment._replace(docs=documents)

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
        with suspecting_damage(*(own.name for own in (self._kb, self._equipment.docs) if own)):
            if isinstance(self._kb, KnowledgeBase):
                words = request.question if is_in_words else ""
                view = self._kb.for_question(words, budget := settings.budget())
                if is_in_words and _IN_PLACE_OF_WORDS.isdisjoint(request.given):
                    with budget.paused():
                        load_models()
                result = answer(request, view, settings, self._equipment)
            elif request.from_outside:
                raise InputError("Documents are asked in words: they have no λ, links or SPARQL.")
            else:
                result = answer_from(self._kb, request.question, settings)
        provenance = self._provenance(request.from_outside, request.as_of)
        return replace(
            result, seconds=round(time.perf_counter() - started, 4), provenance=provenance
        )

    def _provenance(
        self, given: Mapping[str, Any] | None = None, as_of: str | datetime.date | None = None
    ) -> Provenance:
        settings, docs = load_settings(self._settings, as_of), self._equipment.docs
        return Provenance(
            kb=self._kb.name,
            as_of=str(settings.today),
            weights=self._equipment.weights_name,
            pipeline=settings.name,
            given=tuple(sorted(given or ())),
            given_checksum=checksum(repr(given)) if given else "",
            cross_validated=settings.cross_validate,
            schema=self._kb.schema.name if isinstance(self._kb, KnowledgeBase) else "documents",
            docs=docs.name if docs else "",
        )


def provenance_of(
    pipeline: Pipeline, given: Mapping[str, Any] | None = None, as_of: str | None = None
) -> Provenance:
    """What a result of `ask` with these arguments would be computed with."""
    return pipeline._provenance(given, as_of)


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
