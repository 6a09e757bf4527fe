"""A fact's arguments beyond its two ends: a qualifier of it, or something true of one end."""

from collections import Counter
from collections.abc import Iterator, Sequence

from tempqa.kb.schema import Edge
from tempqa.link.binding.bindings import Binding, Sample, merged
from tempqa.link.binding.context import Context
from tempqa.link.binding.facts import Fact, Slot
from tempqa.link.binding.hosts import leads_to_a_place
from tempqa.link.binding.places import lies_in, places_named
from tempqa.link.binding.site import Site
from tempqa.link.routes import Route
from tempqa.logic import Node, Text, Var, call
from tempqa.result.records import Link

_MOST_QUALIFIERS = 3


def further_slots(
    site: Site,
    binding: Binding,
    slots: Sequence[Slot],
    route: Route | None,
    about: Node,
    sample: Sample,
) -> Iterator[Binding]:
    """`binding`, with a place for each of `slots`. `about` is the end that they may describe."""
    if not slots:
        yield binding
        return
    context, fact = site.context, site.fact
    slot, edges = slots[0], _edges(context, binding, route)
    if slot in site.open:
        options = list(_asked_qualifiers(context, fact, slot.node, edges))
        if route and slot.node in site.parts.unread:  # "won an award, the Booker" names it twice
            values = tuple(dict.fromkeys(edge.entity for edge in edges if edge.entity))
            restated = {slot.node: Sample(values, route.last.relation)}
            options.append(Binding(features={"says_it_twice": 1.0}, samples=restated))
    elif isinstance(slot.node, Text):
        options = list(_named_qualifiers(context, fact, slot.node, edges))
        if (key := ("beside", fact.handle, slot.node, about, sample)) not in context.found:
            context.found[key] = said_of(context, fact, slot.node, about, sample)
        options += context.found[key]
        has_both_ends = len(fact.slots) - len(slots) >= 2
        is_a_date = site.parts.sorts.get(slot.node) == "date"
        may_be_a_place = route is not None and leads_to_a_place(context, route)
        if not options and has_both_ends and not (fact.may_fail or is_a_date or may_be_a_place):
            options = [Binding(features={"ignored_name": 1.0}, ignored=(slot.node.value,))]
    else:
        options = []
    for option in options:
        whole = merged(binding, option)
        yield from further_slots(site, whole, slots[1:], route, about, sample)


def said_of(context: Context, fact: Fact, name: Text, about: Node, sample: Sample) -> list[Binding]:
    """The facts that join `about` to the name, with no word for them: "Labour", "French"."""
    marks, found = context.marks, []
    handle, is_sought = Var(f"{fact.handle}_{len(name.value)}"), isinstance(about, Var)
    edges = [*context.facts_of(sample.entities), *context.glance(sample.entities)]
    values = {edge.entity for edge in edges if edge.entity}
    mentions = [*context.names.among(name.value, values), *context.names.of_a_place(name.value)[:2]]
    for mention in list({one.entities: one for one in reversed(mentions)}.values())[::-1][:3]:
        relations = Counter(edge.relation for edge in edges if edge.entity in mention.entities)
        is_met = bool(relations)
        if not is_met and is_sought:
            held = context.kb.incoming((mention.entities[0], r) for r in context.traits)
            known = {edge.relation for edge in edges}
            relations = Counter({r: len(own) for (_, r), own in held.items() if own and r in known})
        may_be_a_place = marks.containment and (not is_met or set(relations) & {*marks.containment})
        is_inside = may_be_a_place and lies_in(context, sample, mention)
        # A sample may miss the few that lie there, and a place is never dropped.
        if is_inside or (may_be_a_place and is_sought and mention in places_named(context, name)):
            atoms = (call("within", about, name),) if is_sought else ()
            features = {"way=within": 1.0, "unmet_place": float(not is_inside)}
            # What the KB does not put in a place is not known to lie outside it.
            if not (is_sought and fact.may_fail):
                found.append(Binding(atoms, features, names={name: mention}))
            # One step would miss what lies deeper.
            relations = Counter({r: n for r, n in relations.items() if r not in marks.containment})
        for relation, _ in relations.most_common(1):
            atoms = (context.atom(relation, handle, about, name),) if is_sought else ()
            features = {"way=beside": 1.0, "unmet_in_sample": float(not is_met)}
            links = (Link("", relation, "", 1.0),) if is_sought else ()
            found.append(Binding(atoms, features, names={name: mention}, relations=links))
    return found


def _edges(context: Context, binding: Binding, route: Route | None) -> list[Edge]:
    """The facts of the route that join the names which are settled, with their qualifiers."""
    if route is None:
        return []
    edges = list(route.edges)
    if not route.last.forward:  # a sample of incoming facts has no qualifiers
        values = {edge.entity for edge in edges}
        edges = [e for e in context.facts_by(route.ends, route.last.relation) if e.entity in values]
    for mention in binding.names.values():
        joined = [e for e in edges if {e.subject, e.entity}.intersection(mention.entities)]
        edges = joined or edges
    return edges


def _named_qualifiers(
    context: Context, fact: Fact, name: Text, edges: Sequence[Edge]
) -> Iterator[Binding]:
    qualifiers = {value: relation for edge in edges for relation, value in edge.qualifiers}
    for mention in context.names.among(name.value, qualifiers)[:2]:
        relation = qualifiers[mention.entities[0]]
        atom, link = context.atom(relation, fact.handle, name), Link("", relation, "", 1.0)
        yield Binding((atom,), {"way=qualifier": 1.0}, names={name: mention}, relations=(link,))


def _asked_qualifiers(
    context: Context, fact: Fact, var: Node, edges: Sequence[Edge]
) -> Iterator[Binding]:
    values: dict[str, list[str]] = {}
    for relation, value in (pair for edge in edges for pair in edge.qualifiers):
        values.setdefault(relation, []).append(value)
    for relation in sorted(values, key=lambda one: -len(values[one]))[:_MOST_QUALIFIERS]:
        yield Binding(
            (context.atom(relation, fact.handle, var),),
            {"asks_a_qualifier": 1.0},
            samples={var: Sample(tuple(dict.fromkeys(values[relation])), relation)},
            relations=(Link("", relation, "", 1.0),),
        )
