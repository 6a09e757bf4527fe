"""Binds a fact to a log's events: its relations are shortlisted by meaning, and then probed."""

import re
from collections.abc import Iterator
from itertools import product

from tempqa.link.binding.bindings import Binding, Features, Sample, merged
from tempqa.link.binding.facts import Slot, answer_of
from tempqa.link.binding.site import Site
from tempqa.link.events.relations import Meant, relations_for
from tempqa.logic import Node, Var
from tempqa.result.records import Link

_NAMESAKES = 6
#: To get an apology from someone is for them to apologize.
_RECEIVING = re.compile(r"(?i)(receiv|get|got|obtain).*")
_ANYONE = Sample(()), Binding()


def by_event(site: Site) -> Iterator[Binding]:
    fact = site.fact
    slots = list(fact.slots)
    if fact.is_a_noun and len(slots) == 1:
        if not fact.is_read:  # a log does not say what its parties are
            yield Binding(
                features={"way=log noun": 1.0}, ignored=(fact.words,) if fact.words else ()
            )
        return
    if fact.has_an_idle_subject and fact.is_a_noun:  # "Ada's visit to Peru"
        if len(owners := slots[1:]) > 2:
            return
        slots = [Slot(role, x.node) for role, x in zip(("subject", "object"), owners, strict=False)]
    elif fact.is_a_noun and slots[0].node != answer_of(site.parts.expression):
        return  # "the critics of Peru" may be asked for, but "the navy of Peru" is one party
    if len(slots) == 1:
        role = "object" if slots[0].role == "subject" else "subject"
        slots.append(Slot(role, Var(f"{fact.handle}_value")))
    if len(slots) != 2 or all(_is_anyone(site, slot.node) for slot in slots):
        return
    doer, other = sorted(slots, key=lambda slot: slot.role != "subject")
    shape = {"unnamed_end": len(fact.slots) == 1, "log_noun": fact.is_a_noun}
    turned = {"log_reversed": 1.0} if doer.role != other.role else {"log_out_of_order": 1.0}
    for meant in relations_for(site.context, fact.words):
        label = site.context.kb.labels([meant.relation])[meant.relation]
        is_turned = bool(_RECEIVING.fullmatch(fact.words) and not _RECEIVING.match(label))
        one, two = (other.node, doer.node) if is_turned else (doer.node, other.node)
        yield from _between(site, meant, one, two, shape)
        yield from _between(site, meant, two, one, {**shape, **turned})


def _is_anyone(site: Site, node: Node) -> bool:
    return isinstance(node, Var) and not site.is_named(node)


def _between(
    site: Site, meant: Meant, subject: Node, other: Node, shape: Features
) -> Iterator[Binding]:
    """For each two parties that it joins; and for the likeliest two, even if it does not."""
    context, fact, log = site.context, site.fact, site.context.kb.log
    assert log
    ends = [
        site.meanings(node)[:_NAMESAKES] if site.is_named(node) else [_ANYONE]
        for node in (subject, other)
    ]
    own = Binding(
        (context.atom(meant.relation, fact.handle, subject, other),),
        {**shape, **meant.features},
        samples={slot.node: Sample((), meant.relation) for slot in site.open},
        relations=(Link(fact.words, meant.relation, "", meant.share),),
    )
    for place, ((doers, one), (others, two)) in enumerate(product(*ends)):
        pairs = product(doers.entities or [None], others.entities or [None])
        if any(log.has(doer, meant.relation, done_to) for doer, done_to in pairs):
            yield merged(own, one, two)
        elif not place:
            lack = "no_such_fact" if fact.may_fail else "log_unmet"
            yield merged(own, one, two, Binding(features={lack: 1.0}))
