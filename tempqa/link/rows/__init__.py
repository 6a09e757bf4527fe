"""Links a question to a table's rows and columns, where the grammar finds no plain fact.

A sketch is filters on the rows, a pick among them, and an output. Every sketch that the words allow
is scored by learned weights, and the best are written as λ, to run as any other.
"""
