"""Closes an open term at the next holder's start, in a post that has one holder at a time."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct

from tempqa.common.batching import batches
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.reason.plan import Fact
from tempqa.reason.selecting.clocks import Succession, fact_dial
from tempqa.reason.selecting.limits import MAX_ROWS, TooMany
from tempqa.sparql import terms as t
from tempqa.temporal import Date, Day, Period

#: The share of a post's closed terms that may overlap the next: acting holders, slips in the data.
_ALMOST_NEVER = 0.15
_FEW = 2
_POSTS_PER_QUERY = 20


class _Term(NamedTuple):
    holder: str
    period: Period
    start: Date
    stored_start: t.Literal


class Series(Struct, frozen=True):
    #: The open terms that a successor had closed by the as-of date.
    successions: tuple[Succession, ...] = ()
    #: The posts that have one holder at a time.
    of_one_holder: frozenset[str] = frozenset()
    #: Those who have a term with a start, and those whose deaths close one.
    holders: frozenset[str] = frozenset()
    dead: frozenset[str] = frozenset()

    def __add__(self, other: "Series") -> "Series":
        return Series(
            self.successions + other.successions,
            self.of_one_holder | other.of_one_holder,
            self.holders | other.holders,
            self.dead | other.dead,
        )


def find_series(kb: KnowledgeBase, relation: str, posts: Sequence[str], as_of: Day) -> Series:
    each = (_of_batch(kb, relation, batch, as_of) for batch in batches(posts, _POSTS_PER_QUERY))
    return sum(each, Series())


def _of_batch(kb: KnowledgeBase, relation: str, posts: Sequence[str], as_of: Day) -> Series:
    post, holder = t.Var("post"), t.Var("holder")
    post_is_value = kb.schema.core_terms.posts[relation] == "value"
    fact = Fact(
        relation, *((holder, post) if post_is_value else (post, holder)), t.Var("statement")
    )
    dial = fact_dial(kb, fact, "", (), as_of)
    where = (
        t.one_of(post, posts),
        *kb.schema.fact(relation, fact.subject, fact.value, fact.node),
        *dial.patterns,
    )
    columns = (post, holder, *dict.fromkeys(dial.columns))
    most = max(MAX_ROWS, kb.table_rows)
    rows = list(kb.run(t.Select(columns, where, limit=most + 1)))
    if len(rows) > most and (half := len(posts) // 2):
        return _of_batch(kb, relation, posts[:half], as_of) + _of_batch(
            kb, relation, posts[half:], as_of
        )
    terms = defaultdict(list)
    for row in rows:
        period, stored = dial.period(kb.schema, row), row.get(dial.starts[0].value.name)
        if (
            period
            and period.start
            and isinstance(stored, t.Literal)
            and kb.schema.is_known(row["holder"])
        ):
            terms[row["post"].value].append(
                _Term(row["holder"].value, period, period.start, stored)
            )
    for held in terms.values():
        held.sort(key=lambda term: (term.start, term.holder))
    # Some of its terms can show that a post has many holders at once, but not who followed whom.
    if len(rows) > most and any(map(_has_one_holder_at_a_time, terms.values())):
        name = kb.labels(posts)[posts[0]]
        raise TooMany(f"{name} has more than the limit of {most:,} terms, and some have no end.")
    successions = tuple(
        Succession(
            *((term.holder, name) if post_is_value else (name, term.holder)), term.stored_start, end
        )
        for name, held in sorted(terms.items())
        for term, end in _closed(held)
        if end.first <= as_of
    )
    single = (name for name, held in terms.items() if _has_one_holder_at_a_time(held))
    every = [term for held in terms.values() for term in held]
    dead = frozenset(term.holder for term in every if term.period.end_inferred)
    return Series(successions, frozenset(single), frozenset(x.holder for x in every), dead)


def _closed(terms: list[_Term]) -> Iterable[tuple[_Term, Date]]:
    if not _has_one_holder_at_a_time(terms):
        return
    for at, term in enumerate(terms):
        death = term.period.end
        if death is None or term.period.end_inferred:
            later = (
                o.start
                for o in terms[at + 1 :]
                if o.holder != term.holder and o.start != term.start
            )
            if (start := next(later, None)) and (death is None or start.first < death.first):
                yield term, start


def _has_one_holder_at_a_time(terms: list[_Term]) -> bool:
    closed = [t for t in terms if t.period.end and not t.period.end_inferred]
    # So few closed terms show little about each other, so the open ones are compared too.
    compared = terms if len(closed) <= _FEW else closed
    overlaps = sum(
        first.holder != second.holder and second.start.last < end.first
        for first, second in pairwise(compared)
        if (end := first.period.end) and not first.period.end_inferred
    )
    # Many who take their seats on one day are a chamber, even if none of them has left yet.
    together = sum(
        a.start == b.start and a.holder != b.holder and a.start.first == a.start.last
        for a, b in pairwise(terms)
    )
    return (
        bool(closed)
        and overlaps <= _ALMOST_NEVER * len(closed)
        and together <= _ALMOST_NEVER * len(terms)
    )
