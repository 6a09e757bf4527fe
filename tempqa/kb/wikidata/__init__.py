"""Wikidata's RDF layout: statement nodes, qualifiers, ranks and value nodes."""

from tempqa.kb.wikidata.exploring import WikidataExplorer
from tempqa.kb.wikidata.patterns import WikidataPatterns


class WikidataSchema(WikidataPatterns, WikidataExplorer):
    name = "wikidata"
