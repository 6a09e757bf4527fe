"""What the confidence in a candidate's answers is computed from."""

import math
from collections.abc import Sequence

from tempqa.answer.ranking import Ranked
from tempqa.weights import Features, Model


def doubts(best: Ranked, ranked: Sequence[Ranked], model: Model) -> Features:
    """Its own features, and how close the best candidate with other entities came."""

    def entities(one: Ranked) -> set[str]:
        return {link.iri for link in one.candidate.entities}

    own = model.score(best.candidate.features)
    rivals = [model.score(r.candidate.features) for r in ranked if entities(r) != entities(best)]
    closeness = math.exp(min(0.0, max(rivals) - own)) if rivals else 0.0
    return {**best.features, "close_rival": closeness, "bias": 1.0}
