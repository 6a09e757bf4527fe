"""A knowledge base is a schema, an engine and a lexicon, which vary independently."""
