"""Of documents that answer the same question differently, the one in force is the latest."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from tempqa.passages.question import Question
from tempqa.passages.rank.features import Contender
from tempqa.passages.rank.ranking import Rated
from tempqa.passages.rank.timing import bounds, verdict_on
from tempqa.passages.reader.reading import Read, read
from tempqa.passages.reader.succession import leavers
from tempqa.temporal import Day

if TYPE_CHECKING:
    from tempqa.passages.reader.model import Reader

_MOST_READ = 6
_COVERED = "covered, with context"
#: Of the words that the best paragraph has, a later one on the same subject has this share.
_SAME_SUBJECT = 0.6
#: And the reader's margin in it is no more than this below that in the best.
_AS_CLEAR = 9.0


def later_versions(
    question: Question, best: Contender, found: Sequence[Contender]
) -> list[Contender]:
    """Latest first. None, unless the question asks how things stand at some time."""
    when = question.when
    asks_how_it_stands = question.is_of_the_present or (when and when.relation == "overlap")
    if not (asks_how_it_stands and (since := _in_force_from(best))):
        return []
    until = bounds(when)[1] if when else question.as_of
    least = _SAME_SUBJECT * best.features[_COVERED]
    later = [
        (day, one.features[_COVERED], -at, one)
        for at, one in enumerate(found)
        if (day := _in_force_from(one)) and (since < day <= until or day <= until < since)
        if one.features[_COVERED] >= least and not one.features["is a heading"]
        if verdict_on(one.sentence, one.passage, question) != "other time"
    ]
    return [one for *_, one in sorted(later, key=lambda row: row[:3], reverse=True)]


def in_force(
    question: Question, reads: list[Read], found: Sequence[Contender], reader: "Reader"
) -> list[Read]:
    """The latest that answers it stands in for the earlier ones, with their score."""
    best = max(reads, key=lambda one: (one.margin > 0, one.score))
    score = float(np.logaddexp.reduce([one.score for one in reads]))
    covered, rivals = best.candidate.features[_COVERED], 0
    for later in later_versions(question, best.candidate, found)[:_MOST_READ]:
        own = read(question, Rated(later, score), reader)
        is_as_near = later.features[_COVERED] >= covered
        is_whole = own.features["wants a paragraph"] and is_as_near
        is_of_the_kind = is_as_near and own.features["span is of the kind"]
        if is_whole or own.margin > (0 if is_of_the_kind else max(0, best.margin - _AS_CLEAR)):
            return [own._replace(features={**own.features, "supersedes": 1})]
        gone = (later.passage.text[x.start : x.stop] for x in leavers(later.passage.text))
        if question.kind == "person" and best.span and any(x in best.span for x in gone):
            objection = f"{later.passage.stored.source} says that {best.span} has left."
            return [own._replace(objection=objection)]
        rivals += is_as_near
    day = _in_force_from(best.candidate)
    if not (day and (question.when or question.is_of_the_present)):
        return reads
    kept = (x for x in reads if x is best or (_in_force_from(x.candidate) or day) >= day)
    doubt = {"later ones speak of it": math.log1p(rivals)}
    return [one._replace(features=one.features | doubt) for one in kept]


def _in_force_from(contender: Contender) -> Day | None:
    """The day that its sentence says it holds from, or else that on which it was written."""
    passage = contender.passage
    starts = (x for x in passage.periods if x.role == "since" and x.at in contender.sentence)
    day = passage.written
    return next((one.span.start.first for one in starts), day.first) if day else None
