"""A KB that has tables: it knows their rows and cells as they were written."""

from collections.abc import Collection, Sequence
from urllib.parse import unquote

from tempqa.kb.engine import Engine
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.lexicon import Lexicon
from tempqa.kb.table import vocabulary as tab
from tempqa.kb.table.arrays import SheetArrays
from tempqa.kb.table.row_order import notes_on_order
from tempqa.kb.table.schema import TableSchema
from tempqa.kb.table.sheet import Sheet
from tempqa.kb.table.unfolding import HEADING
from tempqa.read.tables.model import Cell

#: Rows. Through fewer, a query is quicker than the arrays are made.
MOST_UNINDEXED = 200


class TableKB(KnowledgeBase):
    row_number = tab.POSITION

    def __init__(
        self,
        name: str,
        schema: TableSchema,
        engine: Engine,
        lexicon: Lexicon,
        triples: int | None = None,
    ) -> None:
        super().__init__(name, schema, engine, lexicon, triples=triples)
        self.sheets, self._tables = schema.book.sheets, schema
        self.has_rdf = schema.rdf is not None
        if self.table_rows > MOST_UNINDEXED:
            self.row_arrays = [SheetArrays(sheet, schema.book) for sheet in self.sheets]

    def is_of_a_row(self, relation: str) -> bool:
        return self._tables.is_of_a_row(relation)

    def cell(self, row: str, relation: str) -> Cell | None:
        if (found := self._record(row)) and (field := found[0].by_relation.get(relation)):
            return field.cells[found[1]]
        return None

    def cells(self, row: str) -> tuple[tuple[str, str], ...]:
        if not (found := self._record(row)):
            return ()
        table = found[0].table
        at = table.lines.index(found[0].line(found[1]))
        return tuple((column.name, column.cells[at].text) for column in table.columns)

    def is_scaffolding(self, relation: str) -> bool:
        return relation in tab.SCAFFOLDING

    def is_a_name(self, iri: str) -> bool:
        return not iri.startswith(tab.VALUE)

    def notes_on_order(self, facts: Sequence[tuple[str, str]], *, is_a_count: bool) -> list[str]:
        return list(notes_on_order(self.sheets, facts, is_a_count=is_a_count))

    def is_hidden(self, node: str) -> bool:
        found = self._record(node)
        return found is not None and found[0].line(found[1]) in found[0].hidden

    def source(self, node: str) -> str:
        found = self._record(node)
        return f"{found[0].table.name}#row={found[0].line(found[1])}" if found else node

    def labels(self, iris: Collection[str]) -> dict[str, str]:
        own = {iri: label for iri in iris if (label := self._label(iri))}
        theirs = super().labels([iri for iri in iris if iri not in own])
        return {iri: own.get(iri) or theirs[iri] for iri in iris}

    def _record(self, iri: str) -> tuple[Sheet, int] | None:
        records = ((sheet, sheet.record_of(iri)) for sheet in self.sheets)
        return next(((sheet, at) for sheet, at in records if at is not None), None)

    def _label(self, iri: str) -> str | None:
        if found := self._record(iri):
            sheet, record = found
            headings = [
                field for field in sheet.fields if sheet.is_unfolded and field.name == HEADING
            ]
            fields = (sheet.fields[0], *headings) if headings else filter(None, [sheet.key])
            about = ", ".join(filter(None, (field.cells[record].text for field in fields)))
            return f"row {sheet.line(record)}" + (f" ({about})" if about else "")
        if iri.startswith(tab.WORD):
            return unquote(iri.removeprefix(tab.WORD))
        for sheet in self.sheets:
            if iri == sheet.iri:
                return sheet.table.name
            if field := sheet.by_relation.get(iri):
                return field.name
            if iri.startswith((tab.VALUE, tab.CELL)):
                for field in (field for field in sheet.fields if iri in field.texts):
                    return field.texts[iri]
        return tab.LABELS.get(iri)
