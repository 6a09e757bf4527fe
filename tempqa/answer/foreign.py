"""The result of a query that was supplied in place of tempqa's own."""

from tempqa.answer.values import plain_value
from tempqa.common.copying import replace
from tempqa.kb.engines.foreign import run_foreign
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.result.records import Answer, Result, Steps
from tempqa.sparql.terms import XSD, Iri, Literal, Value
from tempqa.temporal import Day, Precision


def answer_by_query(
    question: str, sparql: str, steps: Steps, kb: KnowledgeBase, as_of: Day
) -> Result:
    """The answers are the values of its first column. They come with no evidence."""
    query, rows = run_foreign(kb, sparql, as_of)
    steps = replace(steps, sparql=query, anchor_sparql=())
    values = dict.fromkeys(next(iter(row.values())) for row in rows if row)
    known = [value for value in values if kb.schema.is_known(value)]
    labels = kb.labels([value.value for value in known if isinstance(value, Iri)])
    answers = tuple(_answer(value, labels, kb) for value in known)
    if not answers:
        steps = replace(steps, stopped_at="query")
        return Result(question, "no_answer", message="The query has no rows.", steps=steps)
    return Result(question, "answered", answers, confidence=None, steps=steps)


def _answer(value: Value, labels: dict[str, str], kb: KnowledgeBase) -> Answer:
    datatype = value.datatype if isinstance(value, Literal) else ""
    if datatype == XSD + "boolean":
        return Answer("boolean", value.value, "yes" if value.value == "true" else "no", True)
    if datatype.startswith(XSD + "date") and (date := kb.schema.read_date(value, None)):
        # The query does not say how exact a date is, and a bare year is stored as its 1 January.
        date = date.coarsened(Precision.YEAR) if date.first[1:] == (1, 1) else date
        return Answer("date", str(date), date.label, True)
    return plain_value(value, labels).as_answer()
