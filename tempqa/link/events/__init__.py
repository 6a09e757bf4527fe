"""Binding to a log of events."""
