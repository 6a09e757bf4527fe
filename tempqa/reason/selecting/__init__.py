"""One plan to SPARQL, and its rows to the matches that the rules of time keep.

Anchors and first hops run first, and enter the query as constants. The query selects and orders the
facts and says which are certain; Python picks the nearest or the nth.

Engines disagree on date arithmetic, so the query has none: it compares a stored date with a
constant that was rounded to that date's precision. Clauses for deaths, successors, decades and
centuries are long and seldom matter, so it is run again with them only if its rows show the need.

On a table of over 200 rows, arrays serve as an index (`shortlist.py`). The query that is shown has
no such start.
"""
