"""What was rewritten in tempqa's copy of a KB. The copy keeps it, for `tempqa info`."""

import pyoxigraph as ox

from tempqa.kb.schema import Run
from tempqa.sparql.terms import Iri, Select, Triple, Var

REMARK = "urn:tempqa:remark"
_MOST = 50


def remark(store: ox.Store, text: str) -> None:
    store.add(ox.Quad(ox.BlankNode(), ox.NamedNode(REMARK), ox.Literal(text)))


def remarks(run: Run) -> list[str]:
    text = Var("text")
    rows = run(Select((text,), (Triple(Var("node"), Iri(REMARK), text),), limit=_MOST))
    return sorted(row[text.name].value for row in rows)
