"""Reads a table as people save it: its cells, its header, its columns' kinds, its periods."""
