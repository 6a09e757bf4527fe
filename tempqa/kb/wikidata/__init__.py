"""Wikidata's RDF layout: statement nodes, qualifiers, ranks and value nodes."""

from collections.abc import Mapping
from types import MappingProxyType

from tempqa.kb.wikidata.exploring import WikidataExplorer, is_wikidata
from tempqa.kb.wikidata.naming import WikidataNames
from tempqa.kb.wikidata.patterns import WikidataPatterns

__all__ = ["WikidataSchema", "is_wikidata"]


class WikidataSchema(WikidataPatterns, WikidataExplorer, WikidataNames):
    name = "wikidata"
    warnings: tuple[str, ...] = ()
    unread_dates: Mapping[str, str] = MappingProxyType({})
