"""`Pipeline` and `ask`: open a KB, send it questions, and record what they were answered with."""

import datetime
import os
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

from tempqa.answer.explain.entities import find
from tempqa.answer.explain.history import history_of
from tempqa.api.opening import Documents, Source, open_documents, open_source
from tempqa.common.copying import replace
from tempqa.common.errors import InputError, KBError
from tempqa.common.files import checksum
from tempqa.common.text import fold
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.schemas import SchemaChoice
from tempqa.link.binding.facts import parts_of
from tempqa.link.failures import NO_SUCH_NAME
from tempqa.passages.pipeline import answer_from
from tempqa.pipeline import Equipment, answer
from tempqa.read.tables.frames import is_frame
from tempqa.read.tables.sources import TableOptions
from tempqa.reason import Reasoner
from tempqa.reason.planning.planner import make_plan
from tempqa.request import Request
from tempqa.result.records import History, Link, Provenance, Result, Results
from tempqa.settings import Settings, load_settings, with_llm
from tempqa.store.folder import suspecting_damage
from tempqa.understand.loading import load_models
from tempqa.understand.supplied import IN_PLACE_OF_WORDS, Stage
from tempqa.understand.written import read_lambdas

_NAMESAKES = 8


class Pipeline:
    """Opens a KB once, and answers any number of questions from it, on any number of threads.

    `kb` is "sample", "sample-freebase", "wikidata", a store's folder, an RDF file, a table
    file, a folder of documents, the URL of an endpoint, an `rdflib.Graph` or a DataFrame.
    `pipeline` is the name of a shipped pipeline or a TOML file, `weights` a file from `tempqa
    train`, and `table` says how to read a table. `docs` are documents, to date the anchors that the
    KB cannot. `stages` has callables that stand in for stages, and `llm` is the address of a
    language model. Bad input raises InputError, and a KB or a model that fails KBError.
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
        stages: Mapping[str, Stage] | None = None,
        llm: str | None = None,
        llm_model: str | None = None,
        llm_always: bool | None = None,
    ) -> None:
        settings = with_llm(load_settings(pipeline, as_of, weights), llm, llm_model, llm_always)
        equipment = Equipment.load(settings, stages or {})
        self._settings = replace(settings, name="+".join([settings.name, *sorted(stages or ())]))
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

    def follow_up(
        self,
        text: str,
        last: Result,
        *,
        as_of: str | datetime.date | None = None,
        entities: Mapping[str, str] | None = None,
        relations: Mapping[str, str] | None = None,
        explain: bool | None = None,
    ) -> Result:
        """Answer "and before him?" after the result `last`. A whole question is just asked.

        The result's `question` is the one that was understood. `entities` and `relations` apply
        wherever it has their words.
        """
        from tempqa.understand.follow_ups.completion import Completed, completions

        def asked(one: Completed) -> Result:
            own, words = one.question, set(fold(one.question))
            links, others = (
                {said: iri for said, iri in (given or {}).items() if words >= set(fold(said))}
                for given in (entities, relations)
            )
            ask = partial(self.ask, own, as_of=as_of, relations=others, explain=explain)
            result = ask(entities=links)
            taken = {link.iri for link in result.steps.entities}
            mistaken = {name: iri for name, iri in one.entities.items() if iri not in taken}
            return ask(entities=links | mistaken) if mistaken and taken else result

        results = map(asked, completions(text, last) or [Completed(text, {})])
        return max(results, key=lambda one: (one.confidence or 1) if one.answers else 0)

    def ask_many(
        self,
        questions: Iterable[str] | Mapping[Any, str],
        *,
        as_of: str | datetime.date | None = None,
        progress: bool = True,
    ) -> Results:
        """A question that fails gets the status "error". A dict's or a Series' keys are the ids."""
        from tqdm import tqdm

        if isinstance(questions, str) or is_frame(questions):
            raise InputError("ask_many takes a list, a dict or a Series of questions.")
        load_settings(self._settings, as_of)  # a bad date would fail every one of them
        pairs = questions.items() if hasattr(questions, "items") else enumerate(questions, 1)
        results = []
        for id_, question in tqdm(list(pairs), unit="question", disable=not progress):
            try:
                result = self.ask(question, as_of=as_of, explain=False)
            except (InputError, KBError) as error:
                result = Result(str(question), "error", message=str(error))
            results.append(replace(result, id=str(id_)))
        return Results(results)

    def find(self, name: str, *, limit: int = 10) -> list[Link]:
        """The entities that a name may stand for, best first, with what tells them apart."""
        with self._looking_up(None) as (kb, reasoner, _):
            return find(name, kb, reasoner, max(0, limit))

    def history(self, entity: str | Link, *, as_of: str | datetime.date | None = None) -> History:
        """The dated facts of an entity, given by its identifier or its name."""
        name = entity.iri if isinstance(entity, Link) else entity
        with self._looking_up(as_of) as (kb, reasoner, settings):
            if not (found := find(name, kb, reasoner, 1 + _NAMESAKES)):
                raise InputError(f'{NO_SUCH_NAME} "{entity}".')
            link = replace(found[0], alternatives=tuple(found[1:]))
            return history_of(link, kb, reasoner, settings.today)

    def check(self, expression: str) -> str:
        """A λ as tempqa prints it. Raises InputError, with the place, if it is at fault."""
        readings = read_lambdas([expression])
        parse = readings.parses[0]
        parts = parts_of(parse.expression, parse.sorts)
        if not (parts.facts or parts.names):  # it has nothing to link, so it can be planned
            with self._looking_up(None) as (kb, _, settings):
                make_plan(parse.expression, kb, settings)
        return str(readings.shown(parse.expression))

    def __repr__(self) -> str:
        return f"<Pipeline on {self._kb.name}>"

    @contextmanager
    def _looking_up(
        self, as_of: str | datetime.date | None
    ) -> Iterator[tuple[KnowledgeBase, Reasoner, Settings]]:
        if not isinstance(self._kb, KnowledgeBase):
            raise InputError("Documents are asked in words: they have no entities and no λ.")
        settings = load_settings(self._settings, as_of)
        with suspecting_damage(self._kb.name):
            view = self._kb.for_question("", settings.budget())
            yield view, Reasoner(view, settings), settings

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
                if is_in_words and IN_PLACE_OF_WORDS.isdisjoint(request.given):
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
            llm=settings.llm_model + (", always" if settings.llm_always else ""),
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
    stages: Mapping[str, Stage] | None = None,
    llm: str | None = None,
    llm_model: str | None = None,
    llm_always: bool | None = None,
) -> Result:
    """Answer one question. For many, open a `Pipeline` once."""
    opened = Pipeline(
        kb,
        as_of=as_of,
        pipeline=pipeline,
        schema=schema,
        weights=weights,
        table=table,
        docs=docs,
        stages=stages,
        llm=llm,
        llm_model=llm_model,
        llm_always=llm_always,
    )
    return opened.ask(question, entities=entities, relations=relations, explain=explain)
