"""The candidates as a result shows them, and as a user's stage `rank` sees and reorders them."""

from collections.abc import Sequence

from tempqa.answer.ranked import Ranked
from tempqa.common.copying import replace
from tempqa.result.records import Rival, Steps
from tempqa.understand.supplied import Supplied


def rivals(ranked: Sequence[Ranked]) -> tuple[Rival, ...]:
    return tuple(map(_rival, ranked))


def reranked(ranked: list[Ranked], supplied: Supplied) -> list[Ranked]:
    ran = [one for one in ranked if one.outcome]
    if not (scores := supplied.numbers("rank", Steps(candidates=rivals(ran)), len(ran))):
        return ranked
    rescored = (replace(one, score=score) for one, score in zip(ran, scores, strict=True))
    return sorted(rescored, key=lambda one: -one.score)


def _rival(ranked: Ranked) -> Rival:
    candidate = ranked.candidate
    labels = ", ".join(answer.label for answer in ranked.answers[:3]) + (
        ", ..." if len(ranked.answers) > 3 else ""
    )
    return Rival(
        kb_lambda=str(candidate.expression),
        gloss=" | ".join(link.label for link in (*candidate.entities, *candidate.relations)),
        score=round(ranked.score, 3),
        outcome=(labels or "no answer") if ranked.outcome else "not run",
        features=dict(ranked.features),
    )
