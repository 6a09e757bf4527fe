"""Says so when an answer rests on the order of a table's rows."""

from collections.abc import Iterator, Sequence

from tempqa.kb.table import vocabulary as tab
from tempqa.kb.table.sheet import Sheet


def notes_on_order(
    sheets: Sequence[Sheet], facts: Sequence[tuple[str, str]], *, is_a_count: bool
) -> Iterator[str]:
    """`facts` are the subjects and the relations of those behind the answer."""
    by_rows = {row for row, relation in facts if relation in (tab.POSITION, tab.BELOW)}
    by_time = {row for row, relation in facts[:50] if relation in (tab.ORDER, tab.NEXT)}
    for sheet in sheets:
        name = sheet.table.name
        if any(sheet.record_of(row) is not None for row in by_rows):
            why = "the question speaks of its rows" if sheet.is_dated else "its rows have no dates"
            yield f"This answer follows the row order of {name}, since {why}."
        records = {at for row in by_time if (at := sheet.record_of(row)) is not None}
        if records and records & sheet.tied and not is_a_count:
            yield f"{name} has rows of the same date here, and those follow their row order."
