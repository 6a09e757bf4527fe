"""Learns to rank paragraphs, and to weigh what the reader finds, from questions and their gold."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from tempqa.api.opening import open_documents
from tempqa.api.setup import Setup
from tempqa.common.copying import replace
from tempqa.common.errors import InputError
from tempqa.common.workers import in_order
from tempqa.evaluation.questions.formats import Example
from tempqa.evaluation.scores.calibration import Guessed
from tempqa.store.folder import Progress
from tempqa.train.networks import Rivals, fit_network
from tempqa.train.passage_marking import Asked, Marked, Marker, Part, Reads
from tempqa.train.plan import Source
from tempqa.weights import fingerprint, fold_of
from tempqa.weights.network import Network, shares
from tempqa.weights.passages import PassageModel, PassageWeights

#: The hidden units of each network, and the decay of its weights.
_SHAPES = {"words": (16, 0.03), "meaning": (4, 0.03), "reading": (2, 0.3), "span": (4, 0.2)}
_LOTS = 12  # a question's lot decides in which other way it is asked
_RANGE = re.compile(r"(?i)\b(?:from|between) (?:\w+ )?(\d{4}) (?:to|and) (?:\w+ )?(\d{4})\b")
_FEWEST = 50  # lists of rivals. With fewer, a part stays as it was shipped.
#: Set by hand. The best for c@1 is a little under the accuracy, which differs by collection.
_THRESHOLD = 0.35
#: A question with no answer counts for more, since a wrong answer is worse than none.
_UNANSWERABLE = 1.4


class Lesson(NamedTuple):
    source: Source
    asked: Asked
    marked: Marked

    def weight_in(self, part: str) -> float:
        has_none = part == "reading" and not self.asked.example.paragraphs
        return self.source.weight * (_UNANSWERABLE if has_none else 1)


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
    folded, models = Folded(lessons, folds), [PassageWeights.load().model()] * (folds + 1)

    def marked(part: Part) -> list[Any]:
        own = (_marked(x, setup, part, models, folded.jobs_of(x), jobs, progress) for x in sources)
        return list(chain.from_iterable(own))

    def fit(part: str, lists: Sequence[Rivals | None]) -> None:
        progress("Fitting", None)
        pairs = zip(models, folded.fit(part, lists), strict=True)
        models[:] = [model._replace(**{part: network}) for model, network in pairs]

    fit("words", [one.marked.paragraphs for one in lessons])
    fit("meaning", marked("meaning"))
    reads: list[Reads | None] = marked("reading")
    fit("reading", [one.paragraphs if one else None for one in reads])
    fit("span", [one.span if one else None for one in reads])
    guesses = [
        _guess(models[n].reading, read.paragraphs)
        if read
        else _guess(models[n].words, one.marked.paragraphs)
        for one, read, n in zip(lessons, reads, folded.own, strict=True)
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
            (rivals._replace(weight=one.weight_in(part)), {own, self.by_question[mark]})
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
    found = zip(
        asked,
        _marked(source, setup, "words", (), [(one, 0) for one in asked], jobs, progress),
        strict=True,
    )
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
    part: Part,
    models: Sequence[PassageModel],
    items: Sequence[tuple[Asked, int]],
    jobs: int,
    progress: Progress,
) -> Iterable[Any]:
    setup = replace(setup, kb=source.kb or setup.kb, as_of=source.as_of or setup.as_of)
    if not setup.kb:
        raise InputError(f"Name the documents of {source.dataset.name} with --kb.")
    if jobs > 1 and not models:
        open_documents(str(setup.kb))  # so that a folder that cannot be opened gives its own error
    doing = {"words": "Asked", "meaning": "Compared", "reading": "Read"}[part]
    for done, found in enumerate(in_order(partial(Marker, setup, part, models), items, jobs), 1):
        progress(
            f"{doing} {done:,} of {len(items):,} from {source.dataset.name}", done / len(items)
        )
        yield found


def _guess(network: Network, rivals: Rivals) -> Guessed:
    chances = shares(network.of_matrix(rivals.matrix(network.names)) + rivals.head_start)
    return Guessed(float(chances.max()), bool(rivals.right[chances.argmax()]))
