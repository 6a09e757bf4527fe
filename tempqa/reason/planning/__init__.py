"""A checked λ to a tree of queries."""
