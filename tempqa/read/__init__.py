"""Turns users' files into tables and paragraphs."""
