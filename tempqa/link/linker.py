"""The stage: binds each reading, and ranks the whole candidates."""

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
#: And so is what falls this far below no answer.
_BELOW_NONE = 2.0
_HOPELESS = 1.5
_READINGS = 10
_BY_TEXT = "dated by=text"
_NOTHING = Settled()


def link(
    kb: KnowledgeBase,
    parses: Sequence[Parse],
    model: Decision,
    settled: Settled = _NOTHING,
) -> list[Candidate]:
    """Best first. Raises Unlinked if there are none."""
    score = model.score
    if kb.log:
        parses = as_of_a_log(parses, kb.log, Parties(kb, settled.entities, ""))
    ranked = sorted(parses, key=lambda parse: -score(parse.features))
    # Each anchor that documents date doubles the readings, so those have places of their own.
    by_text = [parse for parse in ranked[_READINGS:] if _BY_TEXT in parse.features]
    tried = [*ranked[:_READINGS], *by_text[:_READINGS]]
    readings = [(parse, parts_of(parse.expression, parse.sorts)) for parse in tried]

    def afresh() -> list[Candidate]:
        context = Context(kb, model, settled, ranked[0].tree.question if ranked[0].tree else "")
        names = [name for _, parts in readings[:3] for name in _names(parts)]
        context.names.look_up(names)
        found: dict[Node, tuple[float, Candidate]] = {}
        stuck: list[tuple[Parse, Stuck]] = []
        for parse, parts in readings:
            heeding = (own for own, one in found.values() if not settled.unheeded_by(one))
            best = max(heeding, default=-math.inf)
            least = max(best - _MARGIN, model.none - _BELOW_NONE)
            if (floor := least - score(parse.features)) > 0 and parse is not ranked[0]:
                break
            options = _on_a_graph(parse)
            if isinstance(bound := bind(context, parts, floor - score(options)), Stuck):
                stuck.append((parse, bound))
                bound = []
            bound = [replace(one, features={**one.features, **options}) for one in bound]
            for candidate in bound + (bind_rows(context, parse, parts, floor) if kb.sheets else []):
                features = combined(candidate.features, parse.features)
                if (own := score(features)) > found.get(candidate.expression, (-math.inf,))[0]:
                    whole = replace(candidate, features=features, tree=parse.tree)
                    found[candidate.expression] = own, whole
            kb.settle()  # a reading that failed for want of a fetch is no reason for the next
        # What is hopeless would only hide why the likeliest reading failed.
        is_hopeless = all(own < model.none - _HOPELESS for own, _ in found.values())
        if not found or (is_hopeless and stuck and stuck[0][0] is ranked[0]):
            stuck.sort(key=lambda pair: -score(pair[0].features) - score(_on_a_graph(pair[0])))
            # An anchor that documents date is not what the KB lacks.
            stuck.sort(key=lambda pair: _BY_TEXT not in pair[0].features)
            raise refusal(context, *stuck[0] if stuck else (ranked[0], None))
        return [one for _, one in sorted(found.values(), key=lambda pair: -pair[0])]

    return kb.in_rounds(afresh)


def _on_a_graph(parse: Parse) -> dict[str, float]:
    """An option that suits a table's rows may be far-fetched on a graph."""
    return {f"graph {name}": 1.0 for name in parse.features if "=" in name}


def _names(parts: Parts) -> list[str]:
    in_facts = (slot.node for fact in parts.facts for slot in fact.slots)
    return [name.value for name in (*in_facts, *parts.names) if isinstance(name, Text)]
