"""The tables of one KB, and how they are joined to its other facts. A store keeps it as JSON."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from tempqa.common.copying import replace
from tempqa.kb.layout.model import Relation
from tempqa.kb.schema import ALIAS, USUAL, Naming
from tempqa.kb.table import vocabulary as tab
from tempqa.kb.table.relations import office_of, pair_relations
from tempqa.kb.table.sheet import Sheet
from tempqa.kb.table.unfolding import unfolded
from tempqa.read.tables import saving
from tempqa.read.tables.limits import MAX_CELL_LETTERS
from tempqa.read.tables.model import Table

_LONGEST_NAME = 120


@dataclass(frozen=True)
class Book:
    tables: tuple[Table, ...]
    #: From a table's own IRI for a thing or a relation to that of the RDF which has it too.
    joined: Mapping[str, str] = field(default_factory=dict)
    #: A longer cell's IRI is a hash.
    spelled: int = 500

    @cached_property
    def sheets(self) -> tuple[Sheet, ...]:
        found = []
        for number, table in enumerate(self.tables, 1):
            found.append(Sheet(table, number, self.joined, self.spelled))
            if figures := unfolded(table):
                found.append(Sheet(figures, number, self.joined, self.spelled, is_unfolded=True))
        return tuple(found)

    @cached_property
    def relations(self) -> tuple[Relation, ...]:
        own = pair_relations(self.sheets)
        return tuple(replace(one, iri=self.joined.get(one.iri, one.iri)) for one in own)

    def office(self, sheet: Sheet) -> str | None:
        names = office_of(sheet)
        iri = tab.cell_iri(names[0], is_name=True) if names else None
        return iri and self.joined.get(iri, iri)

    def namings(self) -> Iterator[Naming]:
        """What is joined keeps its label, and gains an alias."""
        theirs = set(self.joined.values())
        for iri, name, rank, is_relation in dict.fromkeys(self._namings()):
            yield Naming(iri, name, ALIAS if iri in theirs else rank, is_relation)

    def _namings(self) -> Iterator[Naming]:
        for relation in self.relations:
            if relation.usual_name:
                yield Naming(relation.iri, relation.usual_name, USUAL, True)
            for place, name in enumerate(relation.names):
                yield Naming(relation.iri, name, ALIAS if place else 0, True)
        for sheet in self.sheets:
            for place, name in enumerate(office_of(sheet)):
                yield Naming(self.office(sheet) or "", name, ALIAS if place else 0, False)
            for own in sheet.fields:
                yield Naming(own.relation, own.name, 0, True)
                for thing, text in own.texts.items() if own.kind == "text" else ():
                    if len(text) <= _LONGEST_NAME:
                        yield Naming(thing, text, 0, False)

    def to_json(self) -> dict[str, Any]:
        tables = list(map(saving.to_json, self.tables))
        return {"tables": tables, "joined": dict(self.joined), "spelled": self.spelled}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Book":
        spelled = fields.get("spelled", MAX_CELL_LETTERS)  # 0.1.0 spelled every cell out
        return cls(tuple(map(saving.from_json, fields["tables"])), fields["joined"], spelled)
