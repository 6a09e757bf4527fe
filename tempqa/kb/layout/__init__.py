"""The schema of any RDF that keeps its facts in plain triples, or in nodes with several arms.

A `Layout` says which is which. It is surveyed from the KB, and a mapping file can correct it.

Annotations, dated graphs and ranges are first rewritten as plain triples (`mending.py`), so no
query needs more than SPARQL 1.1. Such a KB mixes date types, which no engine compares, so its
queries take each date apart into an integer, `yyyymmdd`.
"""

from tempqa.kb.layout.exploring import LayoutExplorer
from tempqa.kb.layout.model import Layout
from tempqa.kb.layout.naming import LayoutNames
from tempqa.kb.layout.patterns import LayoutPatterns
from tempqa.kb.schema import Run
from tempqa.sparql import terms as t
from tempqa.sparql.terms import Bind, Select, Var


class PlainSchema(LayoutPatterns, LayoutExplorer, LayoutNames):
    name = "plain"

    def __init__(self, layout: Layout) -> None:
        LayoutPatterns.__init__(self, layout)
        LayoutExplorer.__init__(self, layout)
        self.warnings, self.unread_dates = layout.warnings, layout.unread_dates

    def dated_facts(self, run: Run) -> dict[str, int]:
        found = {}
        subject, value, node = map(Var, ("subject", "value", "node"))
        count = Bind(t.function("COUNT", subject), Var("count"))
        for relation in self.layout.relations:
            firsts = [t.Iri(path[0]) for paths in relation.times for path in paths]
            where = self.fact(relation.iri, subject, value, node)
            if firsts:
                tests = (t.exists(t.Triple(node, first, Var("date"))) for first in firsts)
                where.append(t.Filter(t.any_of(*tests)))
            if firsts or relation.is_date:
                rows = run(Select((count,), tuple(where)))
                found[relation.iri] = sum(int(row["count"].value) for row in rows)
        return found
