"""The stages for documents, in order: understand, retrieve, rank, read, choose."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from tempqa.common.copying import replace
from tempqa.passages.anchors.anchored import by_its_anchor
from tempqa.passages.choosing import Choice, by_rank, by_reading, reads_of
from tempqa.passages.collection import Collection
from tempqa.passages.evidence import evidence_of, period_of
from tempqa.passages.question import Question
from tempqa.passages.rank.ranking import Rated, rank
from tempqa.passages.reader.loading import load_reader
from tempqa.passages.reader.reading import Read
from tempqa.passages.validation import on_topic
from tempqa.result.drawing.timeline import Bar, Role, Timeline
from tempqa.result.records import Answer, Result, Rival, Sought, Steps, answered_if_sure
from tempqa.settings import Settings
from tempqa.weights.network import shares
from tempqa.weights.passages import PassageWeights

if TYPE_CHECKING:
    from tempqa.passages.reader.model import Reader

_RIVALS_SHOWN = 10
_EXCERPT = 200  # characters


def answer_from(collection: Collection, text: str, settings: Settings) -> Result:
    question = collection.read(text, settings.today)
    reader = load_reader(settings.encoder) if question.language == "english" else ""
    usable = None if isinstance(reader, str) else reader
    result = by_its_anchor(collection, question, lambda q: _answer(collection, q, settings, usable))
    lacking = [reader] if reader and isinstance(reader, str) else []
    return replace(result, warnings=(*collection.warnings, *lacking, *result.warnings))


def _answer(
    collection: Collection, question: Question, settings: Settings, reader: "Reader | None"
) -> Result:
    text, when, weights = question.text, question.when, PassageWeights.load(settings.weights)
    model = weights.model(text if settings.cross_validate else None)
    threshold = settings.threshold_or(weights.threshold)
    steps = Steps(
        sought=Sought(question.language, question.kind, question.terms, when and str(when))
    )
    if not (found := on_topic(question, collection.candidates(question))):
        steps = replace(steps, stopped_at="retrieval")
        return Result(text, "no_answer", message="No paragraph has its words.", steps=steps)
    ranked = rank(question, found, model)
    reads = reads_of(question, ranked, found, reader) if reader else []
    if reads:
        choice: Choice | None = by_reading(question, reads, model, threshold)
    else:
        choice = by_rank(question, ranked, found)
    steps = replace(steps, candidates=_rivals(ranked, reads, choice))
    if choice is None:
        asked = when or "before the change"
        message = f"The paragraphs that have its words are about other times than {asked}."
        return Result(text, "no_answer", message=message, steps=replace(steps, stopped_at="time"))
    passage = choice.candidate.passage
    answer = Answer(
        "paragraph",
        passage.stored.source,
        choice.span or passage.stored.paragraph.text,
        certain=choice.verdict == "holds",
        evidence=(evidence_of(passage, period_of(passage, choice.sentence, question)),),
        undated=choice.verdict == "undated",
    )
    result = answered_if_sure(text, (answer,), choice.chance, threshold, steps)
    if choice.flaw and result.withheld:
        result = replace(result, message=f"{choice.flaw} {result.message}")
    return replace(
        result, steps=replace(result.steps, timeline=_timeline(question, answer, result))
    )


def _rivals(
    ranked: Sequence[Rated], reads: Sequence[Read], choice: Choice | None
) -> tuple[Rival, ...]:
    """The chosen one first. The scores are the chances before any was read."""
    chances = shares(np.array([one.score for one in ranked], np.float32)).tolist()
    rivals = {x.candidate.passage: (x.candidate, c) for x, c in zip(ranked, chances, strict=True)}
    if choice:
        own = choice.candidate.passage
        rivals = {own: rivals.get(own, (choice.candidate, choice.chance)), **rivals}
    read = {one.candidate.passage: one.features for one in reads}
    return tuple(
        Rival(
            kb_lambda="",
            gloss=passage.stored.source,
            score=round(chance, 3),
            outcome=_shortened(passage.whole_sentence(one.sentence)),
            features={
                name: round(float(value), 3)
                for name, value in (one.features | read.get(passage, {})).items()
                if value
            },
        )
        for passage, (one, chance) in list(rivals.items())[:_RIVALS_SHOWN]
    )


def _shortened(said: str) -> str:
    return said if len(said) <= _EXCERPT else said[: _EXCERPT - 1] + "…"


def _timeline(question: Question, answer: Answer, result: Result) -> Timeline | None:
    if not (when := question.when):
        return None
    fact, start, end = answer.evidence[0], str(when.span.start), str(when.span.end)
    role: Role = "withheld" if result.withheld else "chosen" if answer.certain else "possible"
    own = Bar(answer.value, role, fact.start, fact.end)
    return Timeline(str(question.as_of), (Bar(str(when), "anchor", start, end), own))
