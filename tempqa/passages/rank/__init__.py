"""Retrieves paragraphs, and ranks them by their words, their dates and their meaning."""
