"""One plan to SPARQL, and its rows to the matches that the rules of time keep."""
