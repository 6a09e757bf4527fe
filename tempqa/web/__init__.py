"""The workbench, the HTTP API and the report. They show results, and compute none.

Pages are rendered from a result's JSON. Every control is a link or a form that leads to a new
address, so there is no state to keep. The server's own process opens no KB: whole questions run in
the workers, behind `queue.py`.
"""
