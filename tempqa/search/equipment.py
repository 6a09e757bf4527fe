"""What is loaded once, beside the KB, and serves the search of every question."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.link import Corrections
from tempqa.request import Request
from tempqa.search.facts import Search
from tempqa.settings import Settings
from tempqa.supplied import Stage, Supplied, load_stage
from tempqa.weights import Weights, load_weights

if TYPE_CHECKING:
    from tempqa.passages.collection import Collection


class Equipment(NamedTuple):
    weights: Weights
    #: The user's classes, by the stage that each stands in for.
    stages: Mapping[str, Stage]
    #: They date the anchors that the KB cannot.
    docs: "Collection | None" = None

    @classmethod
    def load(cls, settings: Settings) -> "Equipment":
        weights = load_weights(settings.weights)
        return cls(weights, {stage: load_stage(name) for stage, name in settings.stages})

    def search_for(
        self, request: Request, supplied: Supplied, kb: KnowledgeBase, settings: Settings
    ) -> Search:
        question, weights = request.question, self.weights
        model = weights.held_out(question) if settings.cross_validate else weights.model
        corrections = Corrections.read(kb, request.entities, request.relations)
        parts = question, supplied, kb, settings, weights.wordings, model, corrections
        if not self.docs:
            return Search(*parts)
        from tempqa.search.backed import BackedSearch  # numpy is slow to import

        return BackedSearch(self.docs, *parts)
