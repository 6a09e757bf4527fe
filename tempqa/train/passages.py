"""Learns to rank paragraphs, and to find the span in one, from questions and their gold."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from tempqa.copying import replace
from tempqa.errors import InputError
from tempqa.evaluate.batch import Setup
from tempqa.evaluate.calibration import Guessed
from tempqa.evaluate.formats import Example
from tempqa.sources.opening import open_documents
from tempqa.store import Progress
from tempqa.train.networks import Rivals, fit_network
from tempqa.train.passage_marking import Asked, Marked, Marker
from tempqa.train.plan import Source
from tempqa.weights import fingerprint, fold_of
from tempqa.weights.network import Network, shares
from tempqa.weights.passages import PassageModel, PassageWeights
from tempqa.workers import in_order

#: The hidden units of each network, and the decay of its weights.
_SHAPES = {"words": (16, 0.03), "meaning": (4, 0.03), "spans": (12, 0.2)}
_LOTS = 12  # a question's lot decides in which other way it is asked
_RANGE = re.compile(r"(?i)\b(?:from|between) (?:\w+ )?(\d{4}) (?:to|and) (?:\w+ )?(\d{4})\b")
_FEWEST = 50  # lists of rivals. With fewer, a part stays as it was shipped.
#: Set by hand. The best for c@1 is a little under the accuracy, which differs by collection.
_THRESHOLD = 0.35


class Lesson(NamedTuple):
    source: Source
    asked: Asked
    marked: Marked


def learn_passages(
    sources: Sequence[Source], setup: Setup, folds: int, jobs: int, progress: Progress
) -> tuple[PassageWeights, list[Guessed]]:
    """With the guesses of each fold's model on the documents that it has not seen."""
    lessons = [one for source in sources for one in _lessons(source, setup, jobs, progress)]
    if sum(bool(one.marked.paragraphs.right.any()) for one in lessons) < _FEWEST:
        raise InputError(
            f"Fewer than {_FEWEST} questions led to a gold paragraph, which is too few to learn "
            "from. Is --kb the right folder?"
        )
    folded = Folded(lessons, folds)
    progress("Fitting", None)
    words = folded.fit("words", [one.marked.paragraphs for one in lessons])
    shortlists = [
        rivals
        for source in sources
        for rivals in _marked(source, setup, words, folded.jobs_of(source), jobs, progress)
    ]
    progress("Fitting", None)
    meaning = folded.fit("meaning", shortlists)
    spans = folded.fit("spans", [one.marked.spans for one in lessons])
    models = list(map(PassageModel, words, meaning, spans))
    guesses = [
        _guess(meaning[n], second) if second else _guess(words[n], one.marked.paragraphs)
        for one, second, n in zip(lessons, shortlists, folded.own, strict=True)
    ]
    return PassageWeights.of(models, folded.by_question, _THRESHOLD), guesses


class Folded:
    """Folds go by document, and are counted from 1."""

    def __init__(self, lessons: Sequence[Lesson], folds: int) -> None:
        self._lessons, self._folds = lessons, folds
        self.own = [fold_of(one.marked.group, folds) + 1 for one in lessons]
        self._marks = [fingerprint(one.asked.example.question) for one in lessons]
        # A question that stands twice is held out with the first of its documents.
        self.by_question = dict(zip(self._marks[::-1], self.own[::-1], strict=True))

    def jobs_of(self, source: Source) -> list[tuple[Asked, int]]:
        pairs = zip(self._lessons, self.own, strict=True)
        return [(one.asked, fold) for one, fold in pairs if one.source is source]

    def fit(self, part: str, lists: Sequence[Rivals | None]) -> list[Network]:
        """`lists` has one for each lesson. Network 0 learns from all, and n from all but fold n."""
        rows = zip(lists, self._lessons, self.own, self._marks, strict=True)
        known = [
            (rivals._replace(weight=one.source.weight), {own, self.by_question[mark]})
            for rivals, one, own, mark in rows
            if rivals
        ]
        shipped = partial(_shipped, part)
        kept = ([r for r, folds in known if n not in folds] for n in range(self._folds + 1))
        return [fit_network(k, *_SHAPES[part]) if len(k) >= _FEWEST else shipped() for k in kept]


def _shipped(part: str) -> Network:
    return PassageWeights.load().model()[PassageModel._fields.index(part)]


def _lessons(source: Source, setup: Setup, jobs: int, progress: Progress) -> Iterator[Lesson]:
    # By document, so that the paragraphs that were just read are still at hand.
    examples = sorted(source.dataset.examples, key=lambda example: example.paragraphs or ())
    asked = [one for example in examples for one in _ways_to_ask(example)]
    found = zip(asked, _marked(source, setup, (), asked, jobs, progress), strict=True)
    return (Lesson(source, one, marked) for one, marked in found if marked)


def _ways_to_ask(example: Example) -> Iterator[Asked]:
    yield Asked(example)
    if not example.paragraphs:
        return
    lot, few = fold_of(example.question, _LOTS), 1 + fold_of(example.question, 7) % 5
    if lot == 0:
        yield Asked(example, is_bereft=True)
    elif lot <= 3:
        yield Asked(example, is_bereft=lot > 1, among=few)
    # What held from 2004 to 2008 is the answer for 2006, which its paragraph need not mention.
    years = _RANGE.search(example.question)
    if years and (first := int(years[1])) + 1 < (last := int(years[2])):
        within = _RANGE.sub(f"in {(first + last) // 2}", example.question, count=1)
        yield Asked(replace(example, question=within))


def _marked(
    source: Source,
    setup: Setup,
    rankers: Sequence[Network],
    items: Sequence[Any],
    jobs: int,
    progress: Progress,
) -> Iterable[Any]:
    setup = replace(setup, kb=source.kb or setup.kb, as_of=source.as_of or setup.as_of)
    if not setup.kb:
        raise InputError(f"Name the documents of {source.dataset.name} with --kb.")
    if jobs > 1 and not rankers:
        open_documents(setup.kb)  # so that a folder that cannot be opened gives its own error
    doing = "Reread" if rankers else "Asked"
    for done, found in enumerate(in_order(partial(Marker, setup, rankers), items, jobs), 1):
        progress(
            f"{doing} {done:,} of {len(items):,} from {source.dataset.name}", done / len(items)
        )
        yield found


def _guess(network: Network, rivals: Rivals) -> Guessed:
    chances = shares(network.of_matrix(rivals.matrix(network.names)) + rivals.head_start)
    return Guessed(float(chances.max()), bool(rivals.right[chances.argmax()]))
