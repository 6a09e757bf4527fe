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
from tempqa.weights.decision import Decisions, load_decisions, shipped_decisions

if TYPE_CHECKING:
    from tempqa.passages.collection import Collection


class Equipment(NamedTuple):
    weights: Weights
    decisions: Decisions
    #: Of the weights that the pipeline's parser uses, with their checksum.
    weights_name: str
    #: The user's classes, by the stage that each stands in for.
    stages: Mapping[str, Stage]
    #: They date the anchors that the KB cannot.
    docs: "Collection | None" = None

    @classmethod
    def load(cls, settings: Settings) -> "Equipment":
        if settings.parser == "learned":
            own = load_decisions(settings.weights)
            weights, decisions, name = load_weights(), own.decisions, own.name
        else:
            weights = load_weights(settings.weights)
            decisions, name = shipped_decisions(), weights.name
        stages = {stage: load_stage(class_name) for stage, class_name in settings.stages}
        return cls(weights, decisions, name, stages)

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
