"""Counts which words go with which relations, in questions whose relations are known."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tempqa.errors import InputError
from tempqa.evaluate.formats import question_of, steps_of
from tempqa.evaluate.records import field, read_records
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.wikidata.vocabulary import WD, WDT
from tempqa.text import STOPWORDS, fold, stem, stems
from tempqa.weights import Wordings, fingerprint

_PER_RELATION = 150  # of one file: SimpleQuestions has thousands of birthplaces
_LEAST_COUNT = 3
_LEAST_CHANCE = 0.1
_LEAST_LIFT = 4  # how much likelier the word must make the relation
_MOST_RELATIONS = 6
_CAPITALISED = re.compile(r"(?<=\s)[A-Z][\w'’-]*")


class Worded(NamedTuple):
    """A question, in one wording or several."""

    texts: tuple[str, ...]
    entities: frozenset[str]
    relations: frozenset[str]


def read_worded(path: Path) -> list[Worded]:
    """From JSON rows with a question and its SPARQL, or SimpleQuestions' four columns."""
    found, seen = [], Counter[frozenset[str]]()
    for _, row, _ in read_records(path):
        if isinstance(row, str):
            gold, _, text = row.rpartition("\t")
            texts = [text]
        else:
            gold = json.dumps([steps_of(row), field(row, "gold_rels", "query")])
            texts = [question_of(row) or "", field(row, "paraphrased_question")]
        relations = frozenset(f"{WDT}P{number}" for number in re.findall(r"\b[PR](\d+)\b", gold))
        seen[relations] += 1
        if relations and seen[relations] <= _PER_RELATION:
            entities = frozenset(WD + id_ for id_ in re.findall(r"\bQ\d+\b", gold))
            found.append(Worded(tuple(t for t in texts if isinstance(t, str)), entities, relations))
    if not found:
        raise InputError(f"{path} has no question with Wikidata relations or SPARQL.")
    return found


def learn_wordings(rows: Sequence[Worded], kb: KnowledgeBase, barred: Collection[str]) -> Wordings:
    """`barred` has the fingerprints of questions that must not be learned from."""
    plain, in_names, asked = Counter[str](), Counter[str](), Counter[str]()
    together: dict[str, Counter[str]] = defaultdict(Counter)
    used: set[str] = set()
    marks = kb.schema.landmarks
    generic = {marks.start, marks.end, marks.moment, marks.instance_of}  # they go with any other
    for row in _usable(rows, barred):
        entries = kb.for_question("").lexicon.entries(row.entities | row.relations)
        text = " ".join(row.texts)
        capitalised = {s for one in row.texts for w in _CAPITALISED.findall(one) for s in stems(w)}
        if not (capitalised or row.entities <= entries.keys()):
            continue  # nothing tells which of its words are names
        known = (name for iri in row.entities & entries.keys() for name in entries[iri].names)
        named = capitalised.union(*map(stems, known))
        words = {stem(word) for word in fold(text) if word.isalpha() and word not in STOPWORDS}
        labels = {entries[iri].label for iri in (row.relations - generic) & entries.keys()}
        used.update(map(fingerprint, row.texts))
        plain.update(words - named)
        in_names.update(words & named)
        asked.update(labels)
        for word in words - named:
            together[word].update(labels)
    everyday = {word for word, count in plain.items() if count >= max(2, in_names[word] / 2)}
    relations = {}
    for word in sorted(everyday):
        chances = {
            label: round(chance, 2)
            for label, count in sorted(together[word].items(), key=lambda item: (-item[1], item[0]))
            if count >= _LEAST_COUNT
            and (chance := count / (plain[word] + 2)) >= _LEAST_CHANCE
            and chance >= _LEAST_LIFT * asked[label] / asked.total()
        }
        if chances:
            relations[word] = dict(list(chances.items())[:_MOST_RELATIONS])
    return Wordings(relations, frozenset(everyday), frozenset(used))


def _usable(rows: Sequence[Worded], barred: Collection[str]) -> Iterator[Worded]:
    """Each question once, and none of which any wording is barred."""
    prints = [set(map(fingerprint, filter(None, row.texts))) for row in rows]
    seen = set(barred).union(*(own for own in prints if not own.isdisjoint(barred)))
    for row, own in zip(rows, prints, strict=True):
        if own and own.isdisjoint(seen):
            seen |= own
            yield row
