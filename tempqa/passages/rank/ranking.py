"""Ranks the retrieved paragraphs: all by their words, and the best few by their meaning too."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tempqa.passages.question import Question
from tempqa.passages.rank.features import Contender
from tempqa.passages.rank.meaning import meaning_features
from tempqa.weights.network import Matrix
from tempqa.weights.passages import PassageModel

_MOST, _FEWEST = 10, 7  # that the encoder reads
_FOREIGN = 3  # off the score of a paragraph in another language, whose words match by chance
_OUT_OF_REACH = 5.5  # below the best score: about 250 times less likely


class Rated(NamedTuple):
    candidate: Contender
    #: The log-odds that it is the answer, against that none is.
    score: float


def shortlist(scores: Matrix) -> list[int]:
    order = np.argsort(-scores, kind="stable")[:_MOST]
    within_reach = int((scores[order] > scores.max() - _OUT_OF_REACH).sum())
    return list(map(int, order[: max(_FEWEST, within_reach)]))


@np.errstate(invalid="ignore")  # as in Collection.candidates
def rank(question: Question, candidates: Sequence[Contender], model: PassageModel) -> list[Rated]:
    """Best first."""
    scores = model.words([one.features for one in candidates])
    scores -= [
        _FOREIGN if c.passage.stored.language != question.language else 0 for c in candidates
    ]
    if question.language == "english":
        best = shortlist(scores)
        rows = meaning_features(question, [candidates[at] for at in best])
        listed = zip((candidates[at] for at in best), rows, strict=True)
        candidates = [one._replace(features=one.features | row) for one, row in listed]
        scores = scores[best] + model.meaning(rows)
    return sorted(map(Rated, candidates, map(float, scores)), key=lambda one: -one.score)
