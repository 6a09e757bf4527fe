"""Labels a result in the language of its question, as far as the KB has names in that."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime

from tempqa.common.copying import replace
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.texts import labels_in
from tempqa.result.records import Answer, Evidence, Result
from tempqa.temporal import Date, Precision

_SKELETONS = {Precision.DAY: "yMMMd", Precision.MONTH: "yMMM"}


def in_language(result: Result, language: str, kb: KnowledgeBase) -> Result:
    answers = (*result.answers, *result.withheld)
    iris = {one.value for x in answers for one in (x, *x.values) if one.kind == "entity"}
    facts = (fact for answer in answers for fact in answer.evidence)
    iris.update(iri for x in facts for iri in (x.subject_iri, x.relation_iri, x.object_iri) if iri)
    labels = labels_in(language, iris, kb)
    return replace(
        result,
        answers=tuple(_answer(one, labels, language) for one in result.answers),
        withheld=tuple(_answer(one, labels, language) for one in result.withheld),
    )


def _answer(answer: Answer, labels: Mapping[str, str], language: str) -> Answer:
    values = tuple(_answer(one, labels, language) for one in answer.values)
    label = labels.get(answer.value) or (answer.kind == "date" and _date(answer.value, language))
    return replace(
        answer,
        label=" | ".join(one.label for one in values) or label or answer.label,
        evidence=tuple(_fact(fact, labels) for fact in answer.evidence),
        values=values,
    )


def _fact(fact: Evidence, labels: Mapping[str, str]) -> Evidence:
    return replace(
        fact,
        subject=labels.get(fact.subject_iri, fact.subject),
        relation=labels.get(fact.relation_iri, fact.relation),
        object=labels.get(fact.object_iri or "", fact.object),
    )


def _date(value: str, language: str) -> str:
    from babel.dates import format_skeleton  # a question in English is spared the import

    with suppress(ValueError, KeyError):  # a period, a year, or a date BCE
        date = Date.read(value)
        return format_skeleton(_SKELETONS[date.precision], datetime(*date.first), locale=language)
    return ""
