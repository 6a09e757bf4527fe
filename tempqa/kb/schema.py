"""How a KB lays out its facts, their dates, its names and its types.

A relation is known by one IRI, however many triples a fact of it takes.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Literal as OneOf
from typing import NamedTuple, Protocol, runtime_checkable

from msgspec import Struct

from tempqa.sparql.terms import Expression, Literal, Pattern, Row, Select, Term, Triple, Value, Var
from tempqa.temporal import Date, Day, Precision

Run = Callable[[Select], Iterator[Row]]
Side = OneOf["subject", "value"]


class Edge(NamedTuple):
    """A fact as the linker sees it."""

    subject: str
    relation: str
    entity: str | None  # the value, unless it is a date, a number or a text
    dated: bool = False
    qualifiers: tuple[tuple[str, str], ...] = ()  # (qualifier, entity)

    def place(self) -> tuple[object, ...]:
        """In an order that is the same on every engine."""
        return self.subject, self.relation, self.entity is None, self[2:]


class Naming(NamedTuple):
    iri: str
    text: str
    rank: int  # 0 for the preferred label; up to ALIAS - 1 for other labels
    is_relation: bool


#: The ranks of a relation's usual name, which is matched first but never shown, and of an alias.
USUAL, ALIAS = -1, 9
_LANGUAGE_RANKS = {"en": 0, "mul": 1, "en-gb": 2, "en-us": 2, "en-ca": 2, None: 3}


def language_rank(name: Literal) -> int | None:
    """None if a name is not for readers of English."""
    return _LANGUAGE_RANKS.get(name.language and name.language.lower())


class Stamp(NamedTuple):
    """The variables that hold one date in a query. The precision is a `Precision`'s number."""

    value: Var
    precision: Var

    @classmethod
    def named(cls, name: str) -> "Stamp":
        return cls(Var(name), Var(name + "Precision"))


class CoreTerms(Struct, frozen=True):
    """The relations that have a meaning of their own to the stages. Any may be absent."""

    instance_of: str | None = None
    subclass_of: str | None = None
    birth: str | None = None
    death: str | None = None
    start: str | None = None
    end: str | None = None
    moment: str | None = None
    release: str | None = None
    founding: str | None = None
    dissolution: str | None = None
    #: Dates of no known meaning, commonest first. They date a thing that has none of those.
    other_dates: tuple[str, ...] = ()
    #: For a date whose values are periods, the relation that has their ends.
    period_ends: Mapping[str, str] = {}
    holds_office: str | None = None
    has_holder: str | None = None
    #: The ceremony or the election that a fact belongs to, as its qualifier.
    occasion: str | None = None
    #: To what came next, and to what came before: of a thing, or as a term's qualifier.
    successors: tuple[str, ...] = ()
    predecessors: tuple[str, ...] = ()
    #: From a country or a body to the office of its head.
    head_offices: tuple[str, ...] = ()
    #: From one edition, season or part to its series.
    editions: tuple[str, ...] = ()
    #: What kind of thing something is: its type, occupation, nationality.
    traits: tuple[str, ...] = ()
    #: Relations that may have one holder at a time, each with the side on which the post stands.
    posts: Mapping[str, Side] = {}
    #: From a post, or as a term's qualifier, to the country or the body, the most telling first.
    bodies: tuple[str, ...] = ()
    #: Relations each of whose facts is a win, so that to have a value twice is to have two.
    prizes: tuple[str, ...] = ()
    #: Relations that end with the death of either side.
    partnerships: tuple[str, ...] = ()
    #: From a thing to a place that it lies in, and from a place to a thing in it.
    containers: tuple[str, ...] = ()
    contents: tuple[str, ...] = ()
    #: To its country or its continent: a thing's own wins over that of what it lies in.
    regions: tuple[str, ...] = ()
    #: To what it is part of or lies on, which need not be a place, nor lie in just one.
    parts: tuple[str, ...] = ()
    #: From a person, a body or a work to the place that it is of.
    origins: tuple[str, ...] = ()
    birthplace: str | None = None
    deathplace: str | None = None
    demonym: str | None = None

    @property
    def containment(self) -> tuple[str, ...]:
        return (*self.containers, *self.contents, *self.regions, *self.parts)

    @property
    def series(self) -> set[str]:
        """Those that lead only from an edition to its series, and not from anything to its type."""
        return {relation for relation in self.editions if relation != self.instance_of}

    @property
    def of_a_thing(self) -> set[str]:
        """Those that say what kind of thing something is, and when it was."""
        dates = (relation for pair in self.lifetimes for relation in pair)
        own = (*self.traits, *self.head_offices, *dates, self.holds_office, self.subclass_of)
        return set(filter(None, own))

    @property
    def lifetimes(self) -> list[tuple[str, str | None]]:
        """The (start, end) relations that may date a thing, best first. A moment is both."""
        pairs = [
            (self.start, self.end),
            (self.moment, self.end_of(self.moment)),
            (self.release, self.end_of(self.release)),
            (self.birth, self.death),
            (self.founding, self.dissolution),
            *((date, self.end_of(date)) for date in self.other_dates),
        ]
        return [(start, end) for start, end in pairs if start]

    def end_of(self, date: str | None) -> str | None:
        return self.period_ends.get(date or "", date)


class Schema(Protocol):
    name: str
    prefixes: Mapping[str, str]
    core_terms: CoreTerms
    #: What may make this KB's answers wrong.
    warnings: tuple[str, ...]
    #: For some of the things that have a date which cannot be read, its text.
    unread_dates: Mapping[str, str]
    #: The predicate of a count that says how well known an entity is.
    fame_link: str | None
    #: If it is set, `fame_link` is on a node that leads to the thing by this predicate.
    fame_about: str | None

    def resolve(self, name: str) -> str:
        """The IRI of an entity or a relation, from any of the ways in which people write it."""
        ...

    # Patterns, for the compiler.

    def fact(self, relation: str, subject: Term, value: Term, node: Var) -> list[Pattern]:
        """Match the facts of a relation that count, binding `node` to the record of each."""
        ...

    def qualifier(self, relation: str, node: Var, value: Term) -> list[Pattern]:
        """Match a detail of the fact at `node`."""
        ...

    def trait(self, relation: str, subject: Term, values: Sequence[Term]) -> Expression:
        """Whether `subject` has one of `values` at present."""
        ...

    def fact_dates(
        self, relation: str, node: Var, start: Stamp, end: Stamp, moment: Stamp
    ) -> list[Pattern]:
        """Optionally bind when the fact at `node` began, ended or took place."""
        ...

    def date(
        self,
        relation: str,
        subject: Term,
        stamp: Stamp,
        node: Var,
        *,
        only_first: bool,
        by: Day | None = None,
    ) -> list[Pattern]:
        """Optionally bind the subject's date for a date relation, unless it is after `by`."""
        ...

    def dating(self, relation: str, thing: Var) -> list[Triple]:
        """Triples, one of which every thing matches that has a date of this relation."""
        ...

    def unknown_end(self, relation: str, node: Term, mark: Var) -> list[Pattern]:
        """Optionally bind `mark`, to an unknown value if the fact ended at an unknown time."""
        ...

    def ordinal(self, node: Var, ordinal: Var) -> list[Pattern]:
        """Optionally bind the fact's recorded place in its series."""
        ...

    def day(self, day: Day, precision: Precision = Precision.DAY) -> Literal:
        """A constant that compares with the value of a stamp of that precision."""
        ...

    def read_date(self, value: Value, precision: Value | None) -> Date | None: ...

    def is_known(self, value: Value) -> bool:
        """False for a placeholder that says "there is one, but we don't know which"."""
        ...

    # Exploring, for the linker. Each is a query or a few, however many entities it is given.

    def outgoing(self, run: Run, entities: Sequence[str]) -> list[Edge]:
        """Every fact of the entities."""
        ...

    def incoming(
        self, run: Run, targets: Sequence[tuple[str, str | None]], limit: int
    ) -> list[Edge]:
        """Up to `limit` facts that point at each (entity, relation); None is any relation."""
        ...

    def glance(self, run: Run, entities: Sequence[str], relations: Sequence[str]) -> list[Edge]:
        """The entities' present values for a few relations, with no dates or qualifiers."""
        ...

    def date_relations(self, run: Run) -> set[str]: ...

    # Names.

    @property
    def name_links(self) -> Mapping[str, int]:
        """The predicates that give names, each with the rank of its names."""
        ...

    def naming(self, iri: str, link: str, name: Literal) -> Naming | None:
        """The name that one triple gives, if it is of use."""
        ...

    def default_name(self, iri: str) -> str | None:
        """For a thing that no triple names."""
        ...

    def relation_namings(self, run: Run) -> Iterator[Naming]: ...

    # Whole-KB listings, for building a name index and for `tempqa info`.

    def dated_facts(self, run: Run) -> dict[str, int]:
        """How many facts of each relation are dated, or are dates."""
        ...

    def namings(self, run: Run) -> Iterator[Naming]: ...

    def prominence(self, run: Run) -> Iterator[tuple[str, int]]:
        """Counts, to be summed for each entity, of how much it is referred to."""
        ...


@runtime_checkable
class Selective(Protocol):
    """A schema whose entities have so many facts that it pays to ask for less than `outgoing`."""

    def facts(self, run: Run, entities: Sequence[str], relation: str) -> list[Edge]: ...

    def relations(self, run: Run, entities: Sequence[str]) -> list[Edge]:
        """An edge with no value for each relation that an entity has."""
        ...
