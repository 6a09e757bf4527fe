"""A KB behind an endpoint. Each question gets a view of its own, with a deadline.

Views share nothing that is fetched, so an answer never depends on the questions before it.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from tempqa.common.budget import Budget
from tempqa.common.copying import replace
from tempqa.kb.knowledge_base import INCOMING_SAMPLE, Done, KnowledgeBase
from tempqa.kb.names.index import NameIndex
from tempqa.kb.remote import names
from tempqa.kb.remote.action_api import ActionApi
from tempqa.kb.remote.endpoint import Endpoint, EndpointEngine
from tempqa.kb.remote.lexicon import RemoteLexicon
from tempqa.kb.remote.name_list import MOST_NAMES, NameList
from tempqa.kb.remote.rounds import Rounds, each_with_its_rows
from tempqa.kb.schema import Edge, Run, Schema
from tempqa.kb.wikidata.bounded import TRIPLES_READ
from tempqa.kb.wikidata.vocabulary import OF_ARTICLES
from tempqa.sparql import terms as t
from tempqa.sparql.terms import Bind, Iri, Pattern, Row, Select, Triple, Var

#: The most facts of one relation, pointing at one entity, that a query may have to sort.
MOST_INCOMING = 20_000
_BUSY = 400  # facts, past which an entity's neighbours are seldom all looked at

_ONLY_WHOLE_NAMES = (
    f"Only whole names were looked for, since this endpoint has over {MOST_NAMES:,} of them. "
    "`tempqa load URL --into DIR` indexes them, so that a part of one is found too."
)
_SCHOLARLY = (
    "Wikidata's main graph has no scholarly articles, so none is counted or listed. To ask about "
    "them, name an endpoint that has the whole of Wikidata in TEMPQA_WIKIDATA_SPARQL."
)

_Target = tuple[str, str | None]


@dataclass(frozen=True)
class Remote:
    """What all questions share."""

    name: str
    schema: Schema
    endpoint: Endpoint
    date_relations: frozenset[str]
    #: The names of the relations; and of everything else too, if `is_indexed`.
    index: NameIndex
    is_indexed: bool
    search: ActionApi | NameList
    #: Texts that stand for things, such as the names of roles. No label leads to them.
    texts: tuple[str, ...] = ()

    @property
    def is_live(self) -> bool:
        return isinstance(self.search, ActionApi)


class RemoteKB(KnowledgeBase):
    def __init__(self, remote: Remote, question: str = "", budget: Budget | None = None) -> None:
        self.remote, self.budget = remote, budget
        self._rounds = rounds = Rounds(self._send)
        self._replies: dict[tuple[str, int | None], list[Row]] = {}
        self._rows = rounds.lookup(each_with_its_rows, list[Row]())
        self.names = RemoteLexicon(remote.schema, remote.index, rounds, self._search, question)
        self.names.know(remote.texts)
        self._endpoint = engine = EndpointEngine(remote.endpoint, budget)
        lexicon = remote.index if remote.is_indexed else self.names
        super().__init__(remote.name, remote.schema, engine, lexicon)
        self._selective = None  # all of an entity's facts come in one round
        self.date_relations = remote.date_relations
        self.subjects = rounds.lookup(self._fetch_outgoing, list[Edge]())
        self.targets = rounds.lookup(self._fetch_incoming, list[Edge]())
        self.glances = rounds.lookup(self._fetch_glances, list[Edge]())
        self._sizes = rounds.lookup(self._fetch_sizes, 0)
        self._classes = rounds.lookup(self._fetch_classes, None)
        self._trait_names = rounds.lookup(self._fetch_trait_names, None)
        dates = remote.date_relations
        self._expect_names(dates - remote.index.entries(dates).keys())

    def rename(self, name: str) -> None:
        self.name, self.remote = name, replace(self.remote, name=name)

    def for_question(self, question: str, budget: Budget | None = None) -> "RemoteKB":
        return RemoteKB(self.remote, question, budget or Budget())

    def run(self, query: Select) -> Iterator[Row]:
        if self._rounds.is_deferring:
            return iter(self._rows.get([query])[query])
        return self._send(query)

    def _send(self, query: Select) -> Iterator[Row]:
        return self.engine.select(self.text(query))  # each request keeps to the deadline

    #: Its look at a relation has to be one that Blazegraph can stop early.
    most_unnamed = 999

    def run_guarded(self, query: str, most: int | None = None) -> list[Row]:
        if (query, most) not in self._replies:  # a question's candidates share many queries
            self._replies[query, most] = list(islice(self.engine.select(query), most))
        return list(self._replies[query, most])

    def in_rounds(self, work: Callable[[], Done]) -> Done:
        return self._rounds.in_rounds(work)

    def settle(self) -> None:
        self._rounds.settle()

    def outgoing(self, entities: Iterable[str]) -> dict[str, list[Edge]]:
        return self.subjects.get(entities)

    def incoming(self, targets: Iterable[_Target]) -> dict[_Target, list[Edge]]:
        targets = list(targets)
        self._sizes.welcome.update(target for target in targets if target[1] is None)
        return self.targets.get(targets)

    def is_hub(self, entity: str, sample: Sequence[Edge]) -> bool:
        size = self._sizes.get([(entity, None)])[entity, None]
        return size > TRIPLES_READ or super().is_hub(entity, sample)

    def glance(self, entities: Iterable[str], relations: Sequence[str]) -> dict[str, list[Edge]]:
        entities = list(entities)
        if not self.remote.is_indexed and self.schema.core_terms.instance_of in relations:
            self._classes.welcome.update(entities)
            self._trait_names.welcome.update(entities)
        marks = self.schema.core_terms
        if {*marks.containment, *marks.origins}.issuperset(relations):  # one level of many
            self.glances.can_wait.update((entity, one) for entity in entities for one in relations)
        found = self.glances.get((entity, one) for entity in entities for one in relations)
        return {
            e: sorted((x for r in relations for x in found[e, r]), key=Edge.place) for e in entities
        }

    def has_many_members(self, classes: Collection[str], relation: str) -> bool:
        return self.is_crowded(classes, relation)

    def is_crowded(self, entities: Collection[str], relation: str) -> bool:
        """It takes a request, unless linking has counted all that points at them."""
        entities = sorted(set(entities))
        sizes = (self._sizes.items.get((entity, None), MOST_INCOMING + 1) for entity in entities)
        if sum(sizes) <= MOST_INCOMING:
            return False
        if len(entities) == 1:
            return sum(self._sizes.get([(entities[0], relation)]).values()) > MOST_INCOMING
        subject, value, node = map(Var, ("subject", "value", "node"))
        where = (t.one_of(value, entities), *self.schema.fact(relation, subject, value, node))
        return self._endpoint.has_more_rows(self.text(Select((subject,), where)), MOST_INCOMING)

    def warnings_about(self, relations: Collection[str]) -> tuple[str, ...]:
        search = self.remote.search
        if isinstance(search, NameList):
            return (_ONLY_WHOLE_NAMES,) if self.names.has_searched and search.is_too_long else ()
        absent = [f'"{name}" is not in this graph.' for name in self.names.absent()]
        if absent or not OF_ARTICLES.isdisjoint(relations):
            return (" ".join([*absent, _SCHOLARLY]),)
        return ()

    def current(self, iri: str) -> str:
        if self.remote.is_indexed or self.remote.index.entries([iri]):
            return iri
        return self.names.named.get([iri])[iri].redirect or iri

    def _search(self, phrase: str) -> Iterator[list[tuple[str, str]]]:
        search, budget = self.remote.search, self.budget or Budget()
        if isinstance(search, ActionApi):
            return search.searches(phrase, budget)
        with budget.paused():  # to list the names is a part of opening the KB
            return iter([search.with_words(phrase)])

    def _fetch_outgoing(self, run: Run, entities: list[str]) -> dict[str, list[Edge]]:
        found = _grouped((edge.subject, edge) for edge in self.schema.outgoing(run, entities))
        self._expect_names(e.entity for own in found.values() if len(own) < _BUSY for e in own)
        return found

    def _fetch_incoming(self, run: Run, targets: list[_Target]) -> dict[_Target, list[Edge]]:
        edges = set(self.schema.incoming(run, targets, INCOMING_SAMPLE))
        self._expect_names(edge.subject for edge in edges)
        keyed = (((e.entity or "", relation), e) for e in edges for relation in (e.relation, None))
        return _grouped(pair for pair in keyed if pair[0] in targets)

    def _fetch_glances(
        self, run: Run, wanted: list[tuple[str, str]]
    ) -> dict[tuple[str, str], list[Edge]]:
        """Whoever asks for one of the core terms soon asks for others."""
        entities = sorted({entity for entity, _ in wanted})
        relations = sorted({relation for _, relation in wanted} | self.schema.core_terms.of_a_thing)
        edges = self.schema.glance(run, entities, relations)
        found = _grouped(((edge.subject, edge.relation), edge) for edge in edges)
        return {(e, r): found.get((e, r), []) for e in entities for r in relations}

    def _fetch_sizes(self, run: Run, targets: list[_Target]) -> dict[_Target, int]:
        """How many triples point at each entity, counted no further than matters."""
        subject, node, one, count, part = map(Var, ("subject", "node", "one", "count", "part"))
        counts = []
        for number, (entity, relation) in enumerate(targets):
            first: Pattern = Triple(node, subject, Iri(entity))
            first = self.schema.fact(relation, subject, Iri(entity), node)[0] if relation else first
            bounded = Select((Bind(t.integer(1), one),), (first,), limit=MOST_INCOMING + 1)
            columns = (Bind(t.integer(number), part), Bind(t.function("COUNT", one), count))
            counts.append(Select(columns, (bounded,)))
        rows = run(Select((part, count), (t.union(counts),)))
        return {targets[int(row["part"].value)]: int(row["count"].value) for row in rows}

    # The linker goes on from a thing to its classes, to theirs, and to the names of them all.
    # Fetching those with the thing saves two rounds.

    def _fetch_classes(self, run: Run, things: list[str]) -> dict[str, None]:
        marks = self.schema.core_terms
        if marks.instance_of and (link := marks.subclass_of):
            thing, kind, above = map(Var, ("thing", "class", "above"))
            where = (
                t.one_of(thing, things),
                Triple(thing, Iri(marks.instance_of), kind),
                t.optional(Triple(kind, Iri(link), above)),
            )
            found: dict[tuple[str, str], list[Edge]] = {}
            for row in run(Select((kind, above), where, distinct=True)):
                own = found.setdefault((row["class"].value, link), [])
                own += (
                    [Edge(row["class"].value, link, row["above"].value)] if "above" in row else []
                )
            self.glances.items |= found
        return {}

    def _fetch_trait_names(self, run: Run, things: list[str]) -> dict[str, None]:
        marks = self.schema.core_terms
        paths = [[link] for link in (*marks.traits, marks.holds_office) if link]
        paths += (
            [[marks.instance_of, marks.subclass_of]]
            if marks.instance_of and marks.subclass_of
            else []
        )
        self.names.named.items |= names.of_values(run, self.schema, things, paths)
        return {}

    def _expect_names(self, iris: Iterable[str | None]) -> None:
        if not self.remote.is_indexed:
            self.names.named.welcome.update(filter(None, iris))


def _grouped(pairs: Iterable[tuple[Done, Edge]]) -> dict[Done, list[Edge]]:
    found = defaultdict(list)
    for key, edge in pairs:
        found[key].append(edge)
    return {key: sorted(edges, key=Edge.place) for key, edges in found.items()}
