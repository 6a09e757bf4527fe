"""Binds a reading to a table's rows: each row is a fact, and its cells are its qualifiers."""
