"""Binds each reading of a question, and ranks the whole candidates."""

import math
from collections.abc import Sequence

from tempqa.common.copying import replace
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.link.binding.bindings import combined
from tempqa.link.binding.context import Context
from tempqa.link.binding.facts import Parts, parts_of
from tempqa.link.binding.refusals import refusal
from tempqa.link.binding.search import Stuck, bind
from tempqa.link.binding.settled import Settled
from tempqa.link.candidates import Candidate
from tempqa.link.cells.binder import bind_rows
from tempqa.link.events.parties import Parties
from tempqa.link.events.readings import as_of_a_log
from tempqa.logic import Node, Text
from tempqa.understand.parser import Parse
from tempqa.weights.decision import Decision

#: What falls this far behind the best candidate is given up.
_MARGIN = 4.0
#: And so is what falls this far below the score of giving no answer.
_BELOW_NONE = 2.0
#: If all candidates are this far below it, why the likeliest reading failed is of more use.
_FAR_BELOW_NONE = 1.5
_READINGS = 10
_LOOKED_UP_AT_ONCE = 3  # readings
_BY_TEXT = "dated by=text"
_NOTHING = Settled()

_Reading = tuple[Parse, Parts]


def bind_readings(
    kb: KnowledgeBase, parses: Sequence[Parse], weights: Decision, settled: Settled = _NOTHING
) -> list[Candidate]:
    """Best first. Raises Unlinked if there are none."""
    if kb.log:
        parses = as_of_a_log(parses, kb.log, Parties(kb, settled.entities, ""))
    ranked = sorted(parses, key=lambda parse: -weights.score(parse.features))
    # Each anchor that documents date doubles the readings, so those have places of their own.
    by_text = [parse for parse in ranked[_READINGS:] if _BY_TEXT in parse.features]
    tried = [*ranked[:_READINGS], *by_text[:_READINGS]]
    readings = [(parse, parts_of(parse.expression, parse.sorts)) for parse in tried]
    question = ranked[0].tree.question if ranked[0].tree else ""
    return kb.in_rounds(lambda: _Search(Context(kb, weights, settled, question)).run(readings))


class _Search:
    """Takes the readings likeliest first, until the next one could not win."""

    def __init__(self, context: Context) -> None:
        self._context, self._score, self._none = context, context.score, context.model.none
        #: By their λ, each with its score.
        self._found: dict[Node, tuple[float, Candidate]] = {}
        self._stuck: list[tuple[Parse, Stuck]] = []

    def run(self, readings: Sequence[_Reading]) -> list[Candidate]:
        context, likeliest = self._context, readings[0][0]
        context.names.look_up([x for _, own in readings[:_LOOKED_UP_AT_ONCE] for x in _names(own)])
        for parse, parts in readings:
            floor = self._least_score() - self._score(parse.features)
            if floor > 0 and parse is not likeliest:
                break
            self._add(parse, parts, floor)
            context.kb.settle()  # a reading that failed for want of a fetch is no reason to go on
        are_poor = all(own < self._none - _FAR_BELOW_NONE for own, _ in self._found.values())
        if not self._found or (are_poor and self._stuck and self._stuck[0][0] is likeliest):
            raise refusal(context, *min(self._stuck, key=self._place, default=(likeliest, None)))
        return [one for _, one in sorted(self._found.values(), key=lambda pair: -pair[0])]

    def _least_score(self) -> float:
        """A candidate that goes against a user's correction sets no bar."""
        is_against = self._context.settled.unheeded_by
        scores = (own for own, one in self._found.values() if not is_against(one))
        return max(max(scores, default=-math.inf) - _MARGIN, self._none - _BELOW_NONE)

    def _add(self, parse: Parse, parts: Parts, floor: float) -> None:
        """A graph's candidates and a table's compete."""
        context, options = self._context, _on_a_graph(parse)
        if isinstance(bound := bind(context, parts, floor - self._score(options)), Stuck):
            self._stuck.append((parse, bound))
            bound = []
        bound = [replace(one, features={**one.features, **options}) for one in bound]
        bound += bind_rows(context, parse, parts, floor) if context.kb.sheets else []
        for candidate in bound:
            features = combined(candidate.features, parse.features)
            best, _ = self._found.get(candidate.expression, (-math.inf, None))
            if (own := self._score(features)) > best:
                whole = replace(candidate, features=features, tree=parse.tree)
                self._found[candidate.expression] = own, whole

    def _place(self, failure: tuple[Parse, Stuck]) -> tuple[bool, float]:
        """The likeliest first. An anchor that documents date is not what the KB lacks."""
        parse, _ = failure
        score = self._score(parse.features) + self._score(_on_a_graph(parse))
        return _BY_TEXT not in parse.features, -score


def _on_a_graph(parse: Parse) -> dict[str, float]:
    """The composer's choices, named `choice=option`, again: a graph has its own weights."""
    return {f"graph {name}": 1.0 for name in parse.features if "=" in name}


def _names(parts: Parts) -> list[str]:
    in_facts = (slot.node for fact in parts.facts for slot in fact.slots)
    return [name.value for name in (*in_facts, *parts.names) if isinstance(name, Text)]
