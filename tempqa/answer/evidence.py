"""The KB's facts as a reader sees them."""

from collections.abc import Iterable, Sequence

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.table import vocabulary as tab
from tempqa.reason import Match, Outcome, Witness
from tempqa.result import Evidence
from tempqa.sparql.terms import Iri
from tempqa.tables.model import Cell
from tempqa.temporal import Date

_MOST_FACTS = 50  # for one answer, and again for its anchors


class Labelled:
    """The labels of everything in an outcome, fetched at once."""

    def __init__(self, kb: KnowledgeBase, outcome: Outcome) -> None:
        self._kb = kb
        self._support = outcome.support[:_MOST_FACTS]
        matches = (*outcome.matches, *outcome.near_misses[:_MOST_FACTS])
        facts = [*self._support, *(fact for match in matches for fact in match.witnesses)]
        iris = {iri for fact in facts for iri in (fact.subject, fact.relation)}
        iris |= {fact.value.value for fact in facts if isinstance(fact.value, Iri)}
        iris |= {match.value.value for match in matches if isinstance(match.value, Iri)}
        self.labels = kb.labels(iris)

    def evidence(self, matches: Iterable[Match]) -> tuple[Evidence, ...]:
        """The matches' own facts, then those of the anchors."""
        own = list(dict.fromkeys(fact for match in matches for fact in _telling(match.witnesses)))
        anchors = (fact for fact in _telling(self._support) if fact not in own)
        shown = [self._shown(fact, anchor=False) for fact in own[:_MOST_FACTS]]
        return tuple(dict.fromkeys([*shown, *(self._shown(fact, anchor=True) for fact in anchors)]))

    def cell_of(self, match: Match) -> Cell | None:
        """The cell of a table that the match's value came from."""
        facts = (fact for fact in match.witnesses[::-1] if fact.value == match.value)
        return next(filter(None, (self._kb.cell(f.subject, f.relation) for f in facts)), None)

    def _shown(self, fact: Witness, *, anchor: bool) -> Evidence:
        value, period = fact.value, fact.period
        iri = value.value if isinstance(value, Iri) else None
        cell = self._kb.cell(fact.subject, fact.relation)
        written = cell.text if cell else self.labels[iri] if iri else str(value)
        return Evidence(
            subject=self.labels[fact.subject],
            relation=self.labels[fact.relation],
            object=written if cell or iri or isinstance(value, Date) else value.value,
            start=str(period.start) if period and period.start else None,
            end=str(period.end) if period and period.end else None,
            end_inferred=bool(period and period.end_inferred),
            source=fact.source and self._kb.source(fact.source),
            subject_iri=fact.subject,
            relation_iri=fact.relation,
            object_iri=iri,
            anchor=anchor,
            hidden=self._kb.is_hidden(fact.source or fact.subject),
        )


def _telling(facts: Sequence[Witness]) -> Sequence[Witness]:
    """That a row is in its table, or where, says nothing beside the row's cells."""
    return [fact for fact in facts if fact.relation not in tab.SCAFFOLDING] or facts[:1]
