"""The KB's facts as a reader sees them."""

from collections.abc import Iterable, Mapping, Sequence

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.read.tables.model import Cell
from tempqa.reason import Grounds, Match, Outcome, Witness
from tempqa.reason.queries import Applied
from tempqa.result.records import Evidence
from tempqa.sparql.terms import Iri, Value
from tempqa.temporal import Date

_MOST_FACTS = 50  # for one answer, and again for its anchors


class Labelled:
    """The labels of everything in an outcome, fetched at once."""

    def __init__(self, kb: KnowledgeBase, outcome: Outcome) -> None:
        self._kb = kb
        support = outcome.support[:_MOST_FACTS]
        self._anchors = self._telling(support)
        grounds = (item.grounds for item in outcome.items)
        matches = (m for one in grounds for m in (*one.matches, *one.beside[:_MOST_FACTS]))
        facts = [*support, *(fact for match in matches for fact in match.witnesses)]
        iris = {iri for fact in facts for iri in (fact.subject, fact.relation)}
        values = (*(fact.value for fact in facts), *(v for x in outcome.items for v in x.values))
        self.labels = kb.labels(iris | {value.value for value in values if isinstance(value, Iri)})

    def evidence(self, grounds: Grounds) -> tuple[Evidence, ...]:
        """The answer's own facts, then those of its anchors and of what it was compared with."""
        own = self._facts(grounds.matches)
        others = [*self._facts(grounds.beside[:_MOST_FACTS]), *self._anchors]
        shown = [evidence_of(fact, self.labels, self._kb) for fact in list(own)[:_MOST_FACTS]]
        shown += [
            evidence_of(fact, self.labels, self._kb, anchor=True)
            for fact in others
            if fact not in own
        ]
        return tuple(dict.fromkeys(shown))

    def cell_of(self, value: Value, matches: Iterable[Match]) -> Cell | None:
        """The cell of a table that the value came from."""
        facts = (fact for match in matches for fact in match.witnesses[::-1] if fact.value == value)
        return next(filter(None, (self._kb.cell(f.subject, f.relation) for f in facts)), None)

    def _facts(self, matches: Iterable[Match]) -> dict[Witness, None]:
        return dict.fromkeys(fact for match in matches for fact in self._telling(match.witnesses))

    def _telling(self, facts: Sequence[Witness]) -> Sequence[Witness]:
        """That a row is in its table, or where, says nothing beside the row's cells."""
        return [fact for fact in facts if not self._kb.is_scaffolding(fact.relation)] or facts[:1]


def evidence_of(
    fact: Witness, labels: Mapping[str, str], kb: KnowledgeBase, *, anchor: bool = False
) -> Evidence:
    value, period = fact.value, fact.period
    iri = value.value if isinstance(value, Iri) else None
    cell = kb.cell(fact.subject, fact.relation)
    written = cell.text if cell else labels[iri] if iri else str(value)
    return Evidence(
        subject=labels[fact.subject],
        relation=labels[fact.relation],
        object=written if cell or iri or isinstance(value, Date) else value.value,
        start=str(period.start) if period and period.start else None,
        end=str(period.end) if period and period.end else None,
        end_inferred=bool(period and period.end_inferred),
        source=fact.source and kb.source(fact.source),
        subject_iri=fact.subject,
        relation_iri=fact.relation,
        object_iri=iri,
        anchor=anchor,
        hidden=kb.is_hidden(fact.source or fact.subject),
    )


def notes_on_order(outcome: Outcome, kb: KnowledgeBase) -> list[str]:
    """Whether the answer rests on the order of a table's rows."""
    facts = outcome.facts if kb.sheets and outcome.items else []
    is_a_count = isinstance(outcome.query, Applied) and outcome.query.operator == "count"
    return kb.notes_on_order([(x.subject, x.relation) for x in facts], is_a_count=is_a_count)
