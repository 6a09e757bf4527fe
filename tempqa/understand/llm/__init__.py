"""A language model as the parser. It only writes λ."""
