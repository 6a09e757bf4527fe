"""Questions for the empty page. On a local KB, only those that it answers."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice

from tempqa.api.asking import Pipeline
from tempqa.common.errors import InputError
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.remote.knowledge_base import RemoteKB
from tempqa.kb.table.knowledge_base import TableKB
from tempqa.passages.collection import Collection
from tempqa.sparql.terms import Iri, Select, Var

_SHOWN, _TRIED = 6, 16
_OF_THE_WORLD = (
    "Who led France when the Wall fell?",
    "Who was president of the United States before Lincoln?",
    "How old was Barack Obama when he became president?",
    "Who was prime minister of the United Kingdom during World War II?",
    "Which team did Cristiano Ronaldo play for in 2005?",
    "How long was Angela Merkel chancellor of Germany?",
)


def examples(kb: KnowledgeBase | Collection, pipeline: Pipeline) -> list[str]:
    if isinstance(kb, RemoteKB):  # trying them would take a hundred requests
        return list(_OF_THE_WORLD if kb.remote.is_live else islice(_of_own_facts(kb), 3))

    def is_answered(question: str) -> bool:
        with suppress(InputError):
            return pipeline.ask(question).status == "answered"
        return False

    if isinstance(kb, Collection):
        questions = _of_headings(kb)
    else:
        famous = () if kb.schema.name == "table" else _OF_THE_WORLD
        questions = chain(famous, _of_own_facts(kb), _of_columns(kb))
    return list(islice(filter(is_answered, islice(questions, _TRIED)), _SHOWN))


def _of_headings(collection: Collection) -> Iterator[str]:
    first = (one for one in islice(collection.index, 500) if one.language == "english")
    topics = dict.fromkeys(topic for one in first for topic in (*one.paragraph.headings, one.title))
    worded = (topic for topic in topics if topic.replace(" ", "").isalpha() and len(topic) < 50)
    return (f'What is said of "{topic}"?' for topic in worded)


def _of_own_facts(kb: KnowledgeBase) -> Iterator[str]:
    kb, marks = kb.for_question(""), kb.schema.core_terms
    posts = sorted(marks.posts, key=lambda relation: relation != marks.holds_office)
    for relation in posts[:3]:
        for subject, name, value in _one_fact(kb, relation):
            is_office = marks.posts[relation] == "value"
            holder, post = (subject, value) if is_office else (value, f"{name} of {subject}")
            yield f"Who was the first {post}?"
            yield f"How long was {holder} {post}?"
            yield f"Who was {post} after {holder}?"
    verbs = {marks.birth: "born", marks.release: "released", marks.founding: "founded"}
    for date, verb in verbs.items():
        for subject, _, _ in _one_fact(kb, date) if date else ():
            yield f"When was {subject} {verb}?"


def _of_columns(kb: KnowledgeBase) -> Iterator[str]:
    columns = kb.sheets[0].table.columns if isinstance(kb, TableKB) else ()
    names, numbers = ([c for c in columns if c.kind == kind] for kind in ("text", "number"))
    for name in names[:1]:
        yield f"What was the first {name.name}?"
        for number in numbers[:1]:
            yield f"Which {name.name} has the highest {number.name}?"
            yield f"What is the {number.name} of {name.cells[0].text}?"


def _one_fact(kb: KnowledgeBase, relation: str) -> Iterator[tuple[str, str, str]]:
    subject, value = Var("subject"), Var("value")
    where = tuple(kb.schema.fact(relation, subject, value, Var("node")))
    for row in kb.run(Select((subject, value), where, limit=1)):
        ends = [row["subject"], Iri(relation), row["value"]]
        labels = kb.labels([end.value for end in ends if isinstance(end, Iri)])
        first, second, third = (labels.get(end.value, end.value) for end in ends)
        yield first, second, third
