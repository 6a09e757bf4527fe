"""`tempqa info`: what was detected in a KB."""

from typing import Any

from msgspec import structs

from tempqa.kb.engine import runner
from tempqa.kb.events.schema import EventSchema
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.layout import PlainSchema
from tempqa.kb.layout.model import Way, term_of
from tempqa.kb.layout.remarks import remarks
from tempqa.kb.names.index import NameIndex
from tempqa.kb.remote.endpoint import EndpointEngine
from tempqa.kb.remote.knowledge_base import RemoteKB
from tempqa.kb.table.schema import TableSchema
from tempqa.kb.table.sheet import Sheet
from tempqa.kb.table.vocabulary import PREFIXES
from tempqa.read.tables.model import Cell, Column
from tempqa.sparql import terms as t
from tempqa.sparql.printer import abbreviate
from tempqa.sparql.terms import Bind, Iri, Select, Triple, Var


def describe_kb(kb: KnowledgeBase) -> dict[str, Any]:
    """A count that is None would cost too much: live Wikidata is asked for none."""
    remote = kb.remote if isinstance(kb, RemoteKB) else None
    engine = EndpointEngine(remote.endpoint) if remote else kb.engine
    run, is_live = runner(engine, kb.schema.prefixes), bool(remote and remote.is_live)
    triples = kb.triples
    if triples is None and not is_live:
        count = Bind(t.function("COUNT", Var("s")), Var("count"))
        rows = run(Select((count,), (Triple(Var("s"), Var("p"), Var("o")),), limit=1))
        triples = sum(int(row["count"].value) for row in rows)
    counts: dict[str, int | None] = dict.fromkeys(sorted(kb.date_relations))
    if not is_live:
        counts = {iri: size for iri, size in kb.schema.dated_facts(run).items() if size}
    rdf = kb.schema.rdf if isinstance(kb.schema, TableSchema) else kb.schema
    layout = rdf.layout if isinstance(rdf, PlainSchema) else None
    ways = {relation.iri: relation.ways for relation in layout.relations} if layout else {}
    meanings = {
        name: iri
        for name, iri in structs.asdict(kb.schema.core_terms).items()
        if iri and isinstance(iri, str)
    }
    labels = kb.labels([*counts, *ways])
    is_indexed = isinstance(kb.lexicon, NameIndex)
    things, names = kb.lexicon.size() if isinstance(kb.lexicon, NameIndex) else (None, None)
    return {
        "kb": kb.name,
        "schema": kb.schema.name,
        "engine": engine.name,
        "endpoint": remote and remote.endpoint.service.name,
        "names_found_by": "a local index"
        if is_indexed
        else "the endpoint" + (" and the API" if is_live else ""),
        "name_predicates": list(map(kb.shorten, kb.schema.name_links)),
        "triples": triples,
        "things": things,
        "names": names,
        "landmarks": {name: kb.shorten(iri) for name, iri in meanings.items()},
        "dated_relations": [
            {
                "relation": kb.shorten(iri),
                "label": labels[iri],
                "facts": size,
                "is_date": iri in kb.date_relations,
                "written_as": [_written(kb, way) for way in ways.get(iri, ())],
            }
            for iri, size in sorted(counts.items(), key=lambda item: -(item[1] or 0))
        ],
        "relations": {kb.shorten(iri): labels[iri] for iri in ways} if layout else None,
        "remarks": remarks(run) if layout and not remote else _of_a_log(kb),
        "tables": [_described(sheet) for sheet in kb.sheets if not sheet.is_unfolded],
        "warnings": list(kb.schema.warnings),
    }


def _of_a_log(kb: KnowledgeBase) -> list[str]:
    return list(kb.schema.summary.readings) if isinstance(kb.schema, EventSchema) else []


def _described(sheet: Sheet) -> dict[str, Any]:
    table = sheet.table
    return {
        "name": table.name,
        "title": table.title,
        "caption": table.caption,
        "encoding": table.encoding or None,
        "rows": len(table.lines),
        "hidden_rows": list(table.hidden),
        "dated_rows": sum(map(bool, table.terms)),
        "about": sheet.key and sheet.key.name,
        "joined_names": len({x for f in sheet.fields for x in f.texts} & {*sheet.joined.values()}),
        "columns": [
            {
                "name": field.name,
                "relation": abbreviate(field.relation, PREFIXES),
                "kind": field.kind,
                "role": field.column.role,
                "reading": field.column.reading,
                "example": _example(field.column),
            }
            for field in sheet.fields
        ],
        "remarks": list(table.remarks),
    }


def _example(column: Column) -> str:
    """A cell, and what it was taken for."""
    cell = next((cell for cell in column.cells if cell.text), Cell())
    meant = str(cell.date or ("" if cell.number is None else f"{cell.number:f}"))
    return cell.text[:40] + (
        f" → {meant}" if meant not in ("", cell.text) and column.role != "range" else ""
    )


def _written(kb: KnowledgeBase, way: Way) -> str:
    """In the words of a mapping file."""
    arms = {"subject": way.subject, "value" if way.subject else "predicate": way.value}
    parts = [
        f"{key} {'^' if a.inward else ''}{kb.shorten(a.predicate)}" for key, a in arms.items() if a
    ]
    for link, thing in way.fixed:
        term = term_of(thing)
        value = kb.shorten(thing) if isinstance(term, Iri) else repr(term.value)
        parts.append(f"where {kb.shorten(link)} = {value}")
    for side, paths in way.times._asdict().items():
        parts += [f"{side} {'/'.join(map(kb.shorten, path))}" for path in paths]
    return ", ".join(parts)
