"""SPARQL 1.1 as typed terms. Only `printer` makes text of them, so no input can become syntax."""
