"""Answers from documents: a short pipeline of its own, with the same result."""
