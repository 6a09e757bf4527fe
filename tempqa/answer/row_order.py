"""Says so when an answer rests on the order of a table's rows."""

from collections.abc import Iterator

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.table import vocabulary as tab
from tempqa.reason import Outcome


def notes_on_order(outcome: Outcome, kb: KnowledgeBase) -> Iterator[str]:
    facts = outcome.facts if kb.sheets and outcome.matches else []
    by_rows = {fact.subject for fact in facts if fact.relation in (tab.POSITION, tab.BELOW)}
    by_time = {fact.subject for fact in facts[:50] if fact.relation in (tab.ORDER, tab.NEXT)}
    for sheet in kb.sheets:
        name = sheet.table.name
        if any(sheet.record_of(row) is not None for row in by_rows):
            why = "the question speaks of its rows" if sheet.is_dated else "its rows have no dates"
            yield f"This answer follows the row order of {name}, since {why}."
        records = {at for row in by_time if (at := sheet.record_of(row)) is not None}
        if records and records & sheet.tied and not outcome.plan.counts:
            yield f"{name} has rows of the same date here, and those follow their row order."
