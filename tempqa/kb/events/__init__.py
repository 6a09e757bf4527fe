"""Event logs: who did what to whom, and when."""
