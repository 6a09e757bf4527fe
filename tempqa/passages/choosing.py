"""From the ranked paragraphs to the one that is given, with the chance of what is shown of it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tempqa.passages.question import Question
from tempqa.passages.rank.features import Contender
from tempqa.passages.rank.ranking import Rated
from tempqa.passages.rank.timing import Verdict, verdict, verdict_on
from tempqa.passages.rank.weighing import PLAIN, row_of, setting_of
from tempqa.passages.reader.reading import Read, objection_to, read_best
from tempqa.passages.reader.superseding import in_force, later_versions
from tempqa.passages.text.kinds import is_a_lawyers
from tempqa.passages.validation import FLAWED, flaw_of, is_timely
from tempqa.weights.network import shares
from tempqa.weights.passages import PassageModel

if TYPE_CHECKING:
    from tempqa.passages.reader.model import Reader

#: A span that is less likely than this to be right is not shown.
_LEAST_SPAN = 0.5
#: On the text that it knows best, a reader that is less sure than this is taken to say "not here".
_LEAST_MARGIN = 2.0
#: The least chance of a sentence in force that has all that is asked. In training, 0.89 were right.
_OUTRIGHT = 0.75
#: Of the words that the best paragraph has, a later version of it has this share.
_SAME_WORDS = 0.95


class Choice(NamedTuple):
    candidate: Contender
    chance: float
    sentence: range
    verdict: Verdict
    #: "" for the whole paragraph.
    span: str = ""
    #: What speaks against it.
    flaw: str = ""


def reads_of(
    question: Question, ranked: Sequence[Rated], found: Sequence[Contender], reader: "Reader"
) -> list[Read]:
    """None, if the reader has nothing to read or cannot read it."""
    timely = [one for one in ranked if is_timely(question, one.candidate)]
    best = timely[0].candidate.passage if timely else None
    if (
        not best
        or best.stored.language != "english"
        or question.is_to_a_rulebook
        or is_a_lawyers(question.kind, question.tokens.words, best.lower)
    ):
        return []
    own = [one for one in timely if one.candidate.passage.stored.language == "english"]
    reads = in_force(question, read_best(question, own, reader), found, reader)
    surest = max(one.features["margin"] for one in reads)
    return [
        one._replace(
            features=one.features
            | {
                "a better one is of another time": timely[0] is not ranked[0],
                "ranked, short of the best": min(0, one.score - own[0].score) / 2,
                "margin, short of the best": one.features["margin"] - surest,
            }
        )
        for one in reads
    ]


def by_reading(
    question: Question, reads: Sequence[Read], model: PassageModel, threshold: float
) -> Choice:
    chances = shares(model.reading([row_of(one.features) for one in reads]))
    best, chance = reads[int(chances.argmax())], float(chances.max())
    chance = max(chance, _OUTRIGHT) if _says_it_outright(best) else chance
    flaw = flaw_of(question, best.candidate) or ""
    is_doubted = setting_of(best.features) == PLAIN and best.margin < _LEAST_MARGIN
    chance *= FLAWED if flaw or is_doubted else 1
    if is_doubted or (best.margin < 0 and not best.features["wants a paragraph"]):
        flaw = flaw or best.objection or "The reader finds no answer in it."
    of_the_span = float(shares(model.span([row_of(best.features)]))[0]) if best.span else 0
    choice = Choice(
        best.candidate, chance, best.sentence, best.verdict, flaw=flaw or best.objection
    )
    if of_the_span >= _LEAST_SPAN and (chance * of_the_span >= threshold or chance < threshold):
        return choice._replace(chance=chance * of_the_span, span=best.span)
    if best.verdict == "other time" and question.when:
        choice = choice._replace(verdict=verdict(best.candidate.passage, question.when))
    return choice


def _says_it_outright(read: Read) -> bool:
    """The ranker looks for the asked year in a paragraph, and a dated one need not repeat it."""
    doubts = ("another of its kind", "span is of another kind", "later ones speak of it")
    return (
        bool(read.features["is dated"])
        and read.features["asked terms in the sentence"] == 1
        and read.margin > _LEAST_MARGIN
        and not (read.objection or any(map(read.features.get, doubts)))
    )


def by_rank(
    question: Question, ranked: Sequence[Rated], found: Sequence[Contender]
) -> Choice | None:
    """Without a reader."""
    chances = shares(np.array([one.score for one in ranked], np.float32))
    pairs = zip((one.candidate for one in ranked), chances.tolist(), strict=True)
    for best, chance in (pair for pair in pairs if is_timely(question, pair[0])):
        least = _SAME_WORDS * best.features["covered, with context"]
        later = later_versions(question, best, found)
        best = next((x for x in later if x.features["covered, with context"] >= least), best)
        flaw, passage = flaw_of(question, best) or "", best.passage
        if question.language == "english" and not (flaw or question.when):
            flaw = objection_to(best.sentence, question, best)
        if question.when and not passage.written:
            when = verdict(passage, question.when)
        else:
            when = verdict_on(best.sentence, passage, question)
        return Choice(best, chance * (FLAWED if flaw else 1), best.sentence, when, flaw=flaw)
    return None
