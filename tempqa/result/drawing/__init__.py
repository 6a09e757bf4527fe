"""Pictures of a result, as plain values, and their rendering for a page or a terminal."""
