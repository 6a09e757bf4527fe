"""Binds a fact to a date that its argument has: "born", "came out"."""

from collections.abc import Iterator

from tempqa.common.text import stems
from tempqa.encoder.similarity import fit as fit_of
from tempqa.link.binding import timing
from tempqa.link.binding.bindings import Binding, Mention, Sample, merged, surprise
from tempqa.link.binding.context import PLAUSIBLE, Context
from tempqa.link.binding.facts import Slot
from tempqa.link.binding.further import further_slots
from tempqa.link.binding.site import Site
from tempqa.logic import Text, Var
from tempqa.result.records import Link

#: With more, only the usual ones and those that the words name are tried.
_FEW_DATE_RELATIONS = 40


def by_date(site: Site) -> Iterator[Binding]:
    fact, asked = site.fact, site.open
    is_the_answer = fact.is_a_noun and asked == fact.filling("subject") and len(fact.slots) > 1
    if asked and (not is_the_answer or asked[0].node in site.parts.sorts):
        yield from _of_anything(site)
    elif fact.time or asked:
        for origin, sample, settled in site.origins():
            yield from (merged(settled, one) for one in _of(site, origin, sample))
        yield from _of_a_named_event(site)


def _of(site: Site, origin: Slot, sample: Sample) -> Iterator[Binding]:
    context, fact, asked = site.context, site.fact, site.open
    value = asked[0].node if asked else Var(f"{fact.handle}_date")
    rest = [slot for slot in fact.slots if slot != origin and slot not in asked]
    for relation, fit, share in timing.fitting_dates(context, fact.words, sample.entities):
        features = {
            "way=date": 1.0,
            "relation_misfit": surprise(fit),
            "uncovered" if site.is_named(origin.node) else "undated_share": 1 - share,
            "date_as_a_thing": bool(asked),
            "date_holds_now": fact.time == "now",
            "wrong_edge": relation in _at_the_other_edge(context, fact.time),
            "date_with_more": bool(rest),
        }
        own = Binding(
            (context.atom(relation, fact.handle, origin.node, value),),
            features,
            samples={value: Sample((), relation, is_literal=True)},
            relations=(Link(fact.words, relation, "", fit),),
        )
        yield from further_slots(site, own, rest, None, origin.node, sample)
    if len(fact.slots) == 1 and fact.time in ("start", "end"):  # "the war began"
        side = ("start", "end").index(fact.time)
        usual = (context.marks.start, context.marks.end)[side]
        # The name of the operator stands in where the KB has no such relation.
        by_itself = max(
            fit_of(fact.words, (fact.time,)).same, context.fit(fact.words, usual or "").same
        )
        features = timing.own_time(context, sample.entities, "verb")
        # A person is born, and does not start: "appointed" and "joined" are of something else.
        lacks_it = not features.keys().isdisjoint(("undated_name", "own_time=life verb"))
        # And a release or a founding is no end.
        ends = (context.marks.end, context.marks.moment, context.marks.dissolution)
        lacks_it |= bool(side) and not context.share_with(sample.entities, ends)
        if by_itself >= PLAUSIBLE and not lacks_it:
            features |= {"way=own time": 1.0, "relation_misfit": surprise(by_itself)}
            features["own_time_of_an_object"] = origin.role == "object"
            yield Binding((), features, origin.node)


def _of_a_named_event(site: Site) -> Iterator[Binding]:
    """ "Pearl Harbor was attacked" is the time of the "Attack on Pearl Harbor"."""
    context, fact = site.context, site.fact
    if len(fact.slots) != 1 or not isinstance(name := fact.slots[0].node, Text):
        return
    if not (said := set(stems(fact.words))) or name in site.bound.names:
        return
    for mention in context.names.of(name.value):
        label = context.kb.labels(mention.entities)[mention.entities[0]]
        if set(stems(label)) - set(stems(name.value)) == said:
            features = timing.own_time(context, mention.entities, "named")
            whole = Mention(name.value, mention.entities, {})
            yield Binding((), {**features, "way=named event": 1.0}, name, {name: whole})


def _at_the_other_edge(context: Context, side: str) -> set[str | None]:
    lasting = [pair for pair in context.marks.lifetimes if pair[0] != pair[1]]
    return {end if side == "start" else start for start, end in lasting if side in ("start", "end")}


def _of_anything(site: Site) -> Iterator[Binding]:
    """ "Who was born in 1955" names nothing."""
    context, fact = site.context, site.fact
    if len(fact.slots) != 1 or not (fact.time and fact.words) or fact.is_a_noun:
        return
    dates = context.kb.date_relations
    if len(dates) > _FEW_DATE_RELATIONS:
        usual = {relation for pair in context.marks.lifetimes for relation in pair}
        dates = dates & {*usual, *context.named_relations(fact.words)}
    context.kb.lexicon.entries(dates)
    for relation in sorted(dates):
        fit = context.fit(fact.words, relation).same
        if fit >= PLAUSIBLE and context.allows(relation) and not context.kb.is_of_a_row(relation):
            thing = fact.slots[0].node
            yield Binding(
                (context.atom(relation, fact.handle, thing, Var(f"{fact.handle}_date")),),
                {"way=date alone": 1.0, "relation_misfit": surprise(fit)},
                samples={thing: Sample(())},
                relations=(Link(fact.words, relation, "", fit),),
            )
