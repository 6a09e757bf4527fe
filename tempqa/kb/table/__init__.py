"""Tables as one more schema: each row is a node, and each cell a fact about it."""
