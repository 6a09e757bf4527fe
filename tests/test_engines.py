"""The three parts of a KB vary independently: the same stages run on another engine."""

import pytest
import rdflib
from support import AS_OF, ROOT, WORLD, rows

import tempqa
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.opening import open_kb
from tempqa.sparql.terms import XSD, Iri, Literal

# rdflib orders years BCE wrongly.
KINDS = [
    *("year", "day", "now", "touching periods", "teenager", "possible answers", "two terms"),
    *(
        "after a death",
        "nth",
        "duration",
        "age now",
        "no",
        "two hops",
        "type",
        "last work",
        "last win",
    ),
]
CASES = [row for row in rows(ROOT / "tests/world/questions.jsonl") if row["kind"] in KINDS]


class RdflibEngine:
    def __init__(self, graph):
        self._graph = graph

    def select(self, query):
        for row in self._graph.query(query).bindings:
            yield {str(name): _value(term) for name, term in row.items() if term is not None}


def _value(term):
    if isinstance(term, rdflib.Literal):
        return Literal(str(term), str(term.datatype or XSD + "string"), term.language)
    return Iri(str(term))


@pytest.fixture(scope="module")
def on_rdflib():
    usual = open_kb(WORLD)
    engine = RdflibEngine(rdflib.Graph().parse(WORLD))
    return tempqa.Pipeline(
        KnowledgeBase("rdflib", usual.schema, engine, usual.lexicon), as_of=AS_OF
    )


@pytest.mark.parametrize("row", CASES, ids=lambda row: row["kind"])
def test_rdflib_gives_the_same_answers(valdoria, on_rdflib, row):
    assert on_rdflib.ask(row["question"]).answers == valdoria.ask(row["question"]).answers != ()
