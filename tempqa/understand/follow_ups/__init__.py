"""Writes a follow-up out as a question that stands alone."""
