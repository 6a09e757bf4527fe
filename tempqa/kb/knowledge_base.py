"""The one object through which the stages see a KB."""

import copy
import threading
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain
from typing import TYPE_CHECKING, Generic, TypeVar

from tempqa.common.budget import Budget
from tempqa.common.errors import InputError
from tempqa.common.workers import Guarded
from tempqa.kb.engine import FAULTS_BCE, Engine, reader
from tempqa.kb.lexicon import Lexicon
from tempqa.kb.log import Log
from tempqa.kb.schema import Edge, Schema, Selective
from tempqa.read.tables.model import Cell
from tempqa.sparql.printer import abbreviate, to_text
from tempqa.sparql.terms import Bind, Row, Select, Var, function, one_of

if TYPE_CHECKING:
    from tempqa.kb.row_arrays import RowArrays
    from tempqa.kb.table.sheet import Sheet

#: How many of an entity's incoming facts are read. An entity that has more is a hub.
INCOMING_SAMPLE = 60
_CACHED_EDGES = 200_000

Key = TypeVar("Key", bound=Hashable)
Done = TypeVar("Done")


class KnowledgeBase:
    """A schema, an engine and a lexicon. Every method takes a batch."""

    #: The tables within it.
    sheets: Sequence["Sheet"] = ()
    #: One for each of them, if they are too large for a query to go through.
    row_arrays: Sequence["RowArrays"] = ()
    has_rdf = True
    #: Set if it is a log of events.
    log: Log | None = None
    #: The most things that a question with no named start may be asked of.
    most_unnamed = 30_000
    #: The relation that gives a record's place in its file.
    row_number: str | None = None
    #: That of the question which this view of the KB serves.
    budget: Budget | None = None

    def __init__(
        self,
        name: str,
        schema: Schema,
        engine: Engine,
        lexicon: Lexicon,
        *,
        caveat: str = "",
        triples: int | None = None,
    ) -> None:
        self.name = name
        self.schema = schema
        self.engine = engine
        #: A worker gets the engine once, by pickling: a store's path, or else all its triples.
        self.guarded = Guarded(partial(reader, engine))
        self.lexicon = lexicon
        #: Added to the message when there is no answer.
        self.caveat = caveat
        #: Their number, if it is known without counting.
        self.triples = triples
        self._outgoing = _EdgeCache[str]()
        self._selective = schema if isinstance(schema, Selective) else None
        self._facts, self._relations = _EdgeCache[tuple[str, str]](), _EdgeCache[str]()
        self._incoming = _EdgeCache[tuple[str, str | None]]()
        self._glances = _EdgeCache[tuple[str, tuple[str, ...]]]()

    def rename(self, name: str) -> None:
        self.name = name

    def for_question(self, question: str, budget: Budget | None = None) -> "KnowledgeBase":
        """A view that shares all that has been looked up, and keeps to the budget."""
        view = copy.copy(self)
        view.budget, view.date_relations = budget or Budget(), self.date_relations
        return view

    # What makes a difference only to a KB that is remote.

    @property
    def requests(self) -> int:
        return self.budget.requests if self.budget else 0

    def in_rounds(self, work: Callable[[], Done]) -> Done:
        """Do work that can be repeated, so that its look-ups can be gathered into few requests."""
        return work()

    def settle(self) -> None:
        """Within `in_rounds`, fetch what has been lacking so far, and begin the work again."""

    def is_crowded(self, entities: Collection[str], relation: str) -> bool:
        """Whether too many facts of a relation point at the entities for a query to read them."""
        return False

    def current(self, iri: str) -> str:
        """The entity that `iri` has been merged into, or else `iri`."""
        return iri

    # What makes a difference only to a KB that has tables, or is a log.

    @property
    def table_rows(self) -> int:
        return sum(sheet.size for sheet in self.sheets)

    def is_of_a_row(self, relation: str) -> bool:
        """Whether the subject of such a fact is a row, which is its own record."""
        return False

    def cell(self, row: str, relation: str) -> Cell | None:
        return None

    def cells(self, row: str) -> tuple[tuple[str, str], ...]:
        """Those of a table's row, each after its column's name."""
        return ()

    def is_scaffolding(self, relation: str) -> bool:
        """Whether it only holds a table together, and so tells a reader nothing."""
        return False

    def is_a_name(self, iri: str) -> bool:
        """False for a cell that holds a number or a date."""
        return True

    def notes_on_order(self, facts: Sequence[tuple[str, str]], *, is_a_count: bool) -> list[str]:
        """Whether an answer from facts of these subjects and relations rests on the rows' order."""
        return []

    def is_hidden(self, node: str) -> bool:
        return False

    def source(self, node: str) -> str:
        """Where a reader can look up the record of a fact."""
        return node

    def place_in_a_log(self, node: str) -> tuple[int, ...]:
        """It orders the events of one date."""
        return ()

    # For every KB.

    def text(self, query: Select) -> str:
        return to_text(query, self.schema.prefixes)

    def run(self, query: Select) -> Iterator[Row]:
        """For a look-up, which starts from known things and reads what lies next to them."""
        if self.budget:
            self.budget.check_time()
        return self.engine.select(self.text(query))

    def run_guarded(self, query: str, most: int | None = None) -> list[Row]:
        """For a query that may cost anything. Raises LimitError past the budget."""
        budget = self.budget or Budget()
        budget.check_time()
        return self.guarded.do((query, most), budget)

    def outgoing(self, entities: Iterable[str]) -> dict[str, list[Edge]]:
        def fetch(missing: list[str]) -> Iterable[tuple[str, Edge]]:
            return ((edge.subject, edge) for edge in self.schema.outgoing(self.run, missing))

        return self._outgoing.get(entities, fetch)

    def facts(self, entities: Iterable[str], relation: str) -> list[Edge]:
        """Those of `outgoing` that have this relation."""
        if not (schema := self._selective):
            return [e for e in chain(*self.outgoing(entities).values()) if e.relation == relation]

        def fetch(missing: list[tuple[str, str]]) -> Iterable[tuple[tuple[str, str], Edge]]:
            edges = schema.facts(self.run, [entity for entity, _ in missing], relation)
            return (((edge.subject, edge.relation), edge) for edge in edges)

        return list(chain(*self._facts.get(((x, relation) for x in entities), fetch).values()))

    def relations(self, entities: Iterable[str]) -> list[tuple[str, str]]:
        """Each entity, with each relation that it has."""
        if schema := self._selective:
            found = self._relations.get(
                entities,
                lambda missing: ((e.subject, e) for e in schema.relations(self.run, missing)),
            )
        else:
            found = self.outgoing(entities)
        return list(dict.fromkeys(edge[:2] for edge in chain(*found.values())))

    def incoming(
        self, targets: Iterable[tuple[str, str | None]]
    ) -> dict[tuple[str, str | None], list[Edge]]:
        """A sample of the facts that point at each (entity, relation); None is any relation."""

        def fetch(
            missing: list[tuple[str, str | None]],
        ) -> Iterator[tuple[tuple[str, str | None], Edge]]:
            for edge in set(self.schema.incoming(self.run, missing, INCOMING_SAMPLE)):
                assert edge.entity is not None
                yield (edge.entity, edge.relation), edge
                yield (edge.entity, None), edge

        return self._incoming.get(targets, fetch)

    def has_many_members(self, classes: Collection[str], relation: str) -> bool:
        """Whether a query could not go through all their members' dates in time."""
        member, kind, node, count = map(Var, ("member", "class", "node", "count"))
        where = (one_of(kind, classes), *self.schema.fact(relation, member, kind, node))
        some = Select((member,), where, limit=self.most_unnamed + 1)
        rows = self.run(Select((Bind(function("COUNT", member), count),), (some,)))
        return any(int(row[count.name].value) > self.most_unnamed for row in rows)

    def is_hub(self, entity: str, sample: Sequence[Edge]) -> bool:
        """Whether the sample of the facts that point at the entity may miss some relations."""
        return len(sample) >= INCOMING_SAMPLE // 2

    def glance(self, entities: Iterable[str], relations: Sequence[str]) -> dict[str, list[Edge]]:
        """The entities' present values for a few relations: cheaper than `outgoing`."""
        if not (wanted := tuple(relations)):
            return {entity: [] for entity in entities}

        def fetch(
            missing: list[tuple[str, tuple[str, ...]]],
        ) -> Iterable[tuple[tuple[str, tuple[str, ...]], Edge]]:
            edges = self.schema.glance(self.run, [entity for entity, _ in missing], wanted)
            return (((edge.subject, wanted), edge) for edge in edges)

        found = self._glances.get(((entity, wanted) for entity in entities), fetch)
        return {entity: edges for (entity, _), edges in found.items()}

    @cached_property
    def date_relations(self) -> frozenset[str]:
        known = {relation for pair in self.schema.core_terms.lifetimes for relation in pair}
        return frozenset(filter(None, known)) | self.schema.date_relations(self.run)

    def labels(self, iris: Collection[str]) -> dict[str, str]:
        """A label for each IRI; for one that has none, its short form."""
        entries = self.lexicon.entries(iris)
        return {iri: entries[iri].label if iri in entries else self.shorten(iri) for iri in iris}

    def warnings_about(self, relations: Collection[str]) -> tuple[str, ...]:
        """What the KB is known to lack for this view's question, which used these relations."""
        return ()

    def warnings_of_antiquity(self) -> tuple[str, ...]:
        fault = FAULTS_BCE.get(self.engine.name)
        advice = "so this result may be wrong. A store from `tempqa load` has no such fault"
        return (f"{self.engine.name} {fault}, {advice}.",) if fault else ()

    def shorten(self, iri: str) -> str:
        """An IRI as λ writes it."""
        return abbreviate(iri, self.schema.prefixes, any_dots=True)

    def expand(self, name: str) -> str:
        """The IRI for a name in λ."""
        return self.current(self._spelled_out(name))

    def look_up(self, names: Iterable[str]) -> None:
        """Fetch at once what `expand` and `labels` would ask about each of these names in λ."""
        self.labels({self._spelled_out(name) for name in names})

    def _spelled_out(self, name: str) -> str:
        if name.startswith("<"):
            return name[1:-1]
        prefix, _, local = name.partition(":")
        if prefix not in self.schema.prefixes:
            known = ", ".join(self.schema.prefixes)
            raise InputError(f"The prefix of {name} is not one of this KB's: {known}.")
        return self.schema.prefixes[prefix] + local


class _EdgeCache(Generic[Key]):
    """Remembers the most recently used lists of edges, and fetches the rest in one batch."""

    def __init__(self) -> None:
        self._edges: OrderedDict[Key, list[Edge]] = OrderedDict()
        self._size = 0
        self._lock = threading.Lock()

    def get(
        self, keys: Iterable[Key], fetch: Callable[[list[Key]], Iterable[tuple[Key, Edge]]]
    ) -> dict[Key, list[Edge]]:
        wanted = list(dict.fromkeys(keys))
        with self._lock:
            found = {key: self._edges[key] for key in wanted if key in self._edges}
        if missing := [key for key in wanted if key not in found]:
            fetched = defaultdict(list)
            for key, edge in fetch(missing):
                fetched[key].append(edge)
            found |= {key: sorted(fetched[key], key=Edge.place) for key in missing}
        with self._lock:
            for key, edges in found.items():
                self._size += 0 if key in self._edges else 1 + len(edges)
                self._edges.setdefault(key, edges)
                self._edges.move_to_end(key)
            while self._size > _CACHED_EDGES:
                self._size -= 1 + len(self._edges.popitem(last=False)[1])
        return {key: found[key] for key in wanted}
