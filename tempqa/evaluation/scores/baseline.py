"""What the documents add to a run's scores: BM25's choices, and which gold they have."""

import logging
import os
from collections import Counter
from collections.abc import Collection as Names
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from tempqa.common.errors import InputError, KBError
from tempqa.evaluation.questions.datasets import Dataset
from tempqa.evaluation.running.runs import Run

if TYPE_CHECKING:  # `score` starts faster without these
    from tempqa.kb.knowledge_base import KnowledgeBase
    from tempqa.passages.collection import Collection


class Baseline(NamedTuple):
    #: Why there is none; "" if there is one.
    why_not: str
    #: BM25's paragraph for the id of each answerable question.
    choices: Mapping[str, str] = {}
    language: str = ""
    #: Of each gold paragraph that the documents have.
    texts: Mapping[str, str] = {}
    warnings: tuple[str, ...] = ()

    def lacks(self, gold: tuple[str, ...]) -> bool:
        return bool(gold) and not self.why_not and not any(one in self.texts for one in gold)


def baseline_on(dataset: Dataset, documents: "Collection") -> Baseline:
    """It is an error if the documents have none of the gold paragraphs."""
    return _warned(_baseline(dataset, documents, ()))


def baseline_of_run(dataset: Dataset, run: Run) -> Baseline:
    """On the documents that the rows name, if they are still there."""
    rows = [run[example.id] for example in dataset.examples if example.id in run]
    given = [own.best_guesses[0].value for own in rows if own.best_guesses]
    kbs = {
        (own.provenance.get("kb"), own.provenance.get("schema")) for own in rows if own.provenance
    }
    try:
        return _warned(_baseline(dataset, _reopened(kbs), given))
    except (InputError, KBError) as error:
        return _warned(Baseline(str(error), warnings=tuple(_unlike_gold(dataset, given))))


def _reopened(kbs: Names[tuple[object, object]]) -> "Collection":
    if len(kbs) != 1:
        raise InputError(f"The rows name {'several KBs' if kbs else 'no KB'}.")
    ((kb, schema),) = kbs
    if schema != "documents":
        raise InputError(f"The run was made on {kb}, which holds no documents.")
    if not os.path.exists(str(kb)):  # so a row cannot have a URL asked
        where = "" if os.path.isabs(str(kb)) else " from this folder"
        raise InputError(f"The run was made on {kb}, which cannot be found{where}.")
    from tempqa.api.opening import open_source

    return documents_in(open_source(str(kb)))


def documents_in(source: "KnowledgeBase | Collection") -> "Collection":
    from tempqa.passages.collection import Collection

    if not isinstance(source, Collection):
        raise InputError(
            f"The gold is paragraphs, but {source.name} holds no documents. "
            "As --kb, name their folder, or the store that `tempqa load` made of it."
        )
    return source


def _warned(baseline: Baseline) -> Baseline:
    for warning in baseline.warnings:
        logging.getLogger("tempqa").warning("Warning: %s", warning)
    return baseline


def _baseline(dataset: Dataset, documents: "Collection", given: Names[str]) -> Baseline:
    """`given` are the paragraphs that a run gave."""
    from tempqa.evaluation.scores.bm25 import best_texts

    stored, name = list(documents.index), documents.name
    texts = {one.source: one.paragraph.text for one in stored}
    if gone := next((one for one in given if one not in texts), None):
        raise InputError(f"{name} has changed since the run: it has no {gone}.")
    asked, gold = [example for example in dataset.examples if example.gold], _gold(dataset)
    absent = [one for one in gold if one not in texts]
    if gold and absent == gold:
        raise InputError(f"{name} has none of the gold paragraphs. {_hint(absent[0], texts)}")
    language = max(counts := Counter(one.language for one in stored), key=counts.__getitem__)
    places = best_texts(
        [one.paragraph.text for one in stored], [e.question for e in asked], language
    )
    lack = f"{name} lacks {len(absent):,} of the {len(gold):,} gold paragraphs."
    return Baseline(
        "",
        {example.id: stored[at].source for example, at in zip(asked, places, strict=True)},
        language,
        {one: texts[one] for one in gold if one in texts},
        (f"{lack} {_hint(absent[0], texts)}",) if absent else (),
    )


def _unlike_gold(dataset: Dataset, given: Names[str]) -> list[str]:
    gold = _gold(dataset)
    if not (gold and given) or not set(map(_file, gold)).isdisjoint(map(_file, given)):
        return []
    first = next(iter(given))
    return [f"No answer is in a file of the gold: it has {gold[0]}, and the run has {first[:80]}."]


def _hint(absent: str, sources: Names[str]) -> str:
    file = _file(absent)
    if own := [one for one in sources if _file(one) == file]:
        return f"The gold names {absent}, and that file ends with {own[-1]}."
    base = file.rpartition("/")[2]
    if like := next((f for f in map(_file, sources) if f.rpartition("/")[2] == base), None):
        return (
            f"The gold names {file}, which is {like} there. "
            "Load the folder that the gold's names are relative to."
        )
    return f"The gold names {absent}, and there is no file {file}."


def _gold(dataset: Dataset) -> list[str]:
    return list(dict.fromkeys(one for example in dataset.examples for one in example.gold))


def _file(source: str) -> str:
    return source.rpartition("#")[0]
