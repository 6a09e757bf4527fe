"""Wikidata's JSON, as a dump or as single entities, in its RDF layout.

Only what a question can use is kept: no references, identifiers, media, descriptions or lexemes,
no scholarly articles, and names only in the chosen languages.
"""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from typing import IO, Any

import pyoxigraph as ox

from tempqa.kb.engines.oxigraph import triple
from tempqa.kb.sample.tables import table
from tempqa.kb.wikidata import vocabulary as v
from tempqa.kb.wikidata.times import day_of, time_triples
from tempqa.sparql.terms import RDFS, XSD

MOST_BYTES = 100_000_000  # of one line, or of a file that is not one entity on each line
_KEPT = {
    **{"wikibase-item": "WikibaseItem", "time": "Time", "quantity": "Quantity"},
    **{"string": "String", "monolingualtext": "Monolingualtext"},
}
_SCHOLARLY_ARTICLE = "Q13442814"
_SAME_AS = "http://www.w3.org/2002/07/owl#sameAs"
_ID = re.compile(rb'"id"\s*:\s*"[QPL]\d+"')
_FIELD = re.compile(rb'"(?:claims|labels|lemmas|sitelinks)"\s*:')


def is_wikidata_json(opening: bytes) -> bool:
    return bool(_ID.search(opening) and _FIELD.search(opening))


def entity_triples(stream: IO[bytes], languages: Collection[str]) -> Iterator[ox.Quad]:
    """Raises SyntaxError, with the line's number."""
    converter = _Converter(languages)
    for line, value in _values(stream):
        try:
            for entity in _entities(value):
                yield from converter.triples(entity)
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise _fault(line, f"This is not an entity ({error!r}).") from None
    yield from converter.properties()


def _values(stream: IO[bytes]) -> Iterator[tuple[int, Any]]:
    """A dump has one entity on each line, within `[` and `]`. Any other file is one value."""
    is_open, is_first, read = False, True, b""
    for number, line in enumerate(iter(lambda: stream.readline(MOST_BYTES), b""), 1):
        text, read = line.strip().removesuffix(b","), read + line if is_first else b""
        if text in (b"[", b"]", b""):
            is_open = text == b"[" or (is_open and not text)
            continue
        try:
            value = json.loads(text)
        except (ValueError, RecursionError) as error:
            if not is_first:
                raise _fault(number, f"{getattr(error, 'msg', error)}.") from None
            yield 1, _whole(read + stream.read(MOST_BYTES))
            return
        is_first = False
        yield number, value
    if is_open:
        raise _fault(number, "The dump ends before its closing bracket.")


def _whole(text: bytes) -> Any:
    if len(text) >= MOST_BYTES:
        raise _fault(1, f"Past {MOST_BYTES // 10**6} MB, each entity needs a line of its own.")
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise _fault(getattr(error, "lineno", 1), f"{getattr(error, 'msg', error)}.") from None


def _fault(line: int, message: str) -> SyntaxError:
    return SyntaxError(message, (None, line, None, None))


def _entities(value: Any) -> Iterable[Any]:
    if isinstance(value, dict) and "entities" in value:
        value = list(_map(value, "entities").values())
    return (one for one in (value if isinstance(value, list) else [value]) if "missing" not in one)


def _map(fields: dict[str, Any], key: str) -> dict[str, Any]:
    return fields.get(key) or {}  # older data has [] for an empty one


class _Converter:
    def __init__(self, languages: Collection[str]) -> None:
        self._languages = languages
        self._datatypes: dict[str, str] = {}
        self._named: set[str] = set()

    def triples(self, entity: dict[str, Any]) -> Iterator[ox.Quad]:
        id_, claims = entity["id"], _map(entity, "claims")
        types = (
            _map(_map(claim["mainsnak"], "datavalue"), "value") for claim in claims.get("P31", ())
        )
        is_article = any(_item_id(kind) == _SCHOLARLY_ARTICLE for kind in types if kind)
        if id_[0] not in "QP" or is_article or entity.get("datatype", "time") not in _KEPT:
            return
        iri = v.WD + id_
        if redirect := entity.get("redirects"):
            yield triple(v.WD + redirect["from"], _SAME_AS, iri)
        for language in self._languages:
            labels = filter(None, [_map(entity, "labels").get(language)])
            aliases = _map(entity, "aliases").get(language, ())
            for link, names in ((RDFS + "label", labels), (v.SKOS + "altLabel", aliases)):
                yield from (
                    triple(iri, link, ox.Literal(n["value"], language=language)) for n in names
                )
        if id_[0] == "P":
            self._named.add(id_)
            self._datatypes[id_] = entity["datatype"]
            return
        if sitelinks := len(_map(entity, "sitelinks")):
            yield triple(iri, v.WIKIBASE + "sitelinks", ox.Literal(sitelinks))
        for property_, statements in claims.items():
            best = "preferred" if any(s["rank"] == "preferred" for s in statements) else "normal"
            for number, statement in enumerate(statements):
                name = statement.get("id", f"{id_}${property_}-{number}").replace("$", "-")
                yield from self._statement(iri, f"{v.WD}statement/{name}", statement, best)

    def properties(self) -> Iterator[ox.Quad]:
        """A file of single items names no property, so the commonest get the sample's names."""
        for id_, datatype in self._datatypes.items():
            yield triple(v.WD + id_, v.WIKIBASE + "directClaim", v.WDT + id_)
            yield triple(v.WD + id_, v.WIKIBASE + "propertyType", v.WIKIBASE + _KEPT[datatype])
        for row in table("relations"):
            if row["property"] in self._datatypes.keys() - self._named:
                name = ox.Literal(row["name"], language="en")
                yield triple(v.WD + row["property"], RDFS + "label", name)

    def _statement(
        self, subject: str, node: str, statement: dict[str, Any], best: str
    ) -> Iterator[ox.Quad]:
        main, rank = statement["mainsnak"], statement["rank"]
        own = list(self._snak(node, main, v.PS))
        if not own:
            return
        yield triple(subject, v.P + main["property"], node)
        if rank == best:
            yield ox.Quad(
                ox.NamedNode(subject), ox.NamedNode(v.WDT + main["property"]), own[0].object
            )
        if rank != "normal":
            yield triple(node, v.WIKIBASE + "rank", f"{v.WIKIBASE}{rank.title()}Rank")
        yield from own
        for snak in chain(*_map(statement, "qualifiers").values()):
            yield from self._snak(node, snak, v.PQ)

    def _snak(self, node: str, snak: dict[str, Any], space: str) -> Iterator[ox.Quad]:
        """The value's triple first. There is none for "no value"."""
        id_, value = snak["property"], _map(snak, "datavalue").get("value")
        datatype = snak.get("datatype") or _map(snak, "datavalue").get("type", "")
        datatype = "wikibase-item" if datatype == "wikibase-entityid" else datatype
        if datatype not in _KEPT or snak["snaktype"] == "novalue":
            return
        self._datatypes[id_] = datatype
        day = None
        if value and datatype == "time":
            day = day_of(value["time"], value["precision"], value.get("calendarmodel", ""))
        if value is None or (datatype == "time" and day is None):
            unknown = f"http://www.wikidata.org{v.UNKNOWN}{node.rpartition('/')[2]}-{id_}"
            yield triple(node, space + id_, unknown)
        elif day:
            yield from time_triples(node, space, id_, day, int(value["precision"]))
        elif datatype == "wikibase-item":
            yield triple(node, space + id_, v.WD + _item_id(value))
        elif datatype == "quantity":
            amount = ox.Literal(value["amount"], datatype=ox.NamedNode(XSD + "decimal"))
            yield triple(node, space + id_, amount)
        elif datatype == "string":
            yield triple(node, space + id_, ox.Literal(value))
        elif value["language"] in self._languages:
            yield triple(node, space + id_, ox.Literal(value["text"], language=value["language"]))


def _item_id(value: dict[str, Any]) -> str:
    return str(value.get("id") or f"Q{value['numeric-id']}")
