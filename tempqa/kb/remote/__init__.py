"""KBs that are reached over HTTP: any SPARQL endpoint, and live Wikidata."""
