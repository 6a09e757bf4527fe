"""Reads benchmarks and users' own sets of questions, with their gold."""
