"""Answers a file of questions, and keeps the rows."""
