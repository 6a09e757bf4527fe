"""From a KB-neutral λ to KB-specific ones: each `fact` and each name is bound to the KB's own."""
