"""Reads files of text as titled, numbered paragraphs."""
