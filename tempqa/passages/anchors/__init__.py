"""Dates an event from text: its mentions in clauses, each paragraph's account, then one span."""
