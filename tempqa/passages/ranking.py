"""Ranks the retrieved paragraphs: all by their words, and the best few by their meaning too."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tempqa.passages.encoder import Encoder
from tempqa.passages.features import Contender
from tempqa.passages.meaning import meaning_features
from tempqa.passages.question import Question
from tempqa.weights.network import Matrix, shares
from tempqa.weights.passages import PassageModel

_MOST, _FEWEST = 10, 3  # that the encoder reads
_FOREIGN = 3  # off the score of a paragraph in another language, whose words match by chance
_OUT_OF_REACH = 5.5  # below the best score: about 250 times less likely


class Rated(NamedTuple):
    candidate: Contender
    #: That it is the answer. What all of them leave over is the chance that none is.
    chance: float


def shortlist(scores: Matrix) -> list[int]:
    order = np.argsort(-scores, kind="stable")[:_MOST]
    within_reach = int((scores[order] > scores.max() - _OUT_OF_REACH).sum())
    return list(map(int, order[: max(_FEWEST, within_reach)]))


@np.errstate(invalid="ignore")  # as in Collection.candidates
def rank(
    question: Question,
    candidates: Sequence[Contender],
    model: PassageModel,
    encoder: Encoder | None,
) -> list[Rated]:
    """Best first."""
    scores = model.words([one.features for one in candidates])
    scores -= [_FOREIGN * (c.passage.stored.language != question.language) for c in candidates]
    chances = shares(scores)
    if encoder:
        best = shortlist(scores)
        rows = meaning_features(question, [candidates[at] for at in best], encoder)
        listed = zip((candidates[at] for at in best), rows, strict=True)
        candidates = [one._replace(features=one.features | row) for one, row in listed]
        chances = shares(scores[best] + model.meaning(rows))
    ranked = map(Rated, candidates, map(float, chances))
    return sorted(ranked, key=lambda one: -one.chance)
