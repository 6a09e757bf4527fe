"""From RDF files and dumps to the triples and names of a store."""
