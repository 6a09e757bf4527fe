"""The workbench, the HTTP API and the report. They show results, and compute none."""
