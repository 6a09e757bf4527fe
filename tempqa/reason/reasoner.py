"""The stage: runs a KB-specific λ."""

from tempqa.common.copying import replace
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.logic import Node
from tempqa.reason.computing.evaluation import Evaluation
from tempqa.reason.outcome import Given, Match, Outcome
from tempqa.reason.plan import Plan
from tempqa.reason.planning.planner import make_plan
from tempqa.reason.queries import Body, Query
from tempqa.reason.selecting.limits import TooMany
from tempqa.reason.selecting.selector import Selector, no_entity
from tempqa.settings import Settings


class Reasoner:
    """Serves one question: its candidates share anchors, and no query is run twice."""

    def __init__(self, kb: KnowledgeBase, settings: Settings) -> None:
        self._kb, self._settings = kb, replace(settings, as_of=settings.today)
        self._selector = Selector(kb, self._settings, self._run)
        self._outcomes: dict[Query, Outcome] = {}

    @property
    def met_antiquity(self) -> bool:
        """Whether dates before the year 1 may have been compared, which some engines get wrong."""
        return self._selector.met_antiquity

    def run(self, expression: Node) -> Outcome:
        return self._run(make_plan(expression, self._kb, self._settings))

    def matches(self, plan: Plan, given: Given = ()) -> tuple[Match, ...]:
        return self._selector.select(plan, given).matches

    def members(self, expression: Node) -> list[str] | str:
        """The entities that a query finds, or else why it finds none."""
        try:
            outcome = self.run(expression)
        except TooMany as error:
            if not error.sample:
                raise
            return list(error.sample)  # they will do for linking, and the whole query then fails
        return outcome.entities or no_entity(outcome, self._kb)

    def timed_hop(self, outcome: Outcome) -> Outcome:
        """In "where was the president of 1980 born", time bears only on the first hop."""
        lead = outcome.lead
        if not lead or _is_timed(outcome) or lead.plan.time or not isinstance(outcome.query, Body):
            return outcome
        return next(filter(_is_timed, map(self.timed_hop, lead.inputs)), outcome)

    def rivals(self, outcome: Outcome) -> tuple[Match, ...]:
        """What would match if there were no condition on the time, and no order."""
        if not (lead := outcome.lead) or lead.is_blocked:
            return ()
        try:
            return lead.near_misses or self._selector.unconstrained(lead)
        except TooMany:  # they are only for the picture
            return ()

    def _run(self, query: Query) -> Outcome:
        if query not in self._outcomes:
            evaluation = Evaluation(self._kb, self._settings, self._selector, self._run)
            self._outcomes[query] = evaluation.outcome(query)
        return self._outcomes[query]


def _is_timed(outcome: Outcome) -> bool:
    return bool(outcome.lead and (outcome.lead.plan.conditions or outcome.lead.plan.order))
