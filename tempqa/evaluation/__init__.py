"""Data sets, runs over them, and the metrics of their answers and steps."""
