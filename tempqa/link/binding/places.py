"""Binds a place to what lies in it at any depth, and leaves it to another fact to find that."""

from collections.abc import Iterator

from tempqa.link.binding.bindings import Binding, Mention, Sample, merged, surprise
from tempqa.link.binding.context import GLANCED, GOOD_FIT, Context
from tempqa.link.binding.hosts import Hosts, hosts_of
from tempqa.link.binding.site import Site
from tempqa.link.entities.venues import is_a_place, places_around
from tempqa.link.routes import Route
from tempqa.logic import Call, Node, Text, Var, call
from tempqa.result.records import Link

_NAMESAKES = 2
#: Of the routes that fit nearly as well as the best, the richest is the likeliest.
_NEARLY = 0.9


def places_named(context: Context, name: Text) -> list[Mention]:
    """By a name or a demonym."""
    mentions = context.names.of_a_place(name.value)[:_NAMESAKES]
    return [one for one in mentions if is_a_place(context.kb, one.entities[0])]


def enclosing(context: Context, thing: Node, whole: Node) -> list[Binding]:
    """The ways to say that it lies in a named place, or in any of several."""
    if isinstance(whole, Text):
        atoms = (call("within", thing, whole),)
        return [Binding(atoms, names={whole: one}) for one in places_named(context, whole)]
    if not (isinstance(whole, Call) and whole.name == "any"):
        return []
    each = [enclosing(context, thing, name) for name in whole.args]
    if not all(each):
        return []
    likeliest = merged(*(options[0] for options in each))
    return [Binding((call("or", *likeliest.atoms),), names=likeliest.names)]


def lies_in(context: Context, sample: Sample, place: Mention) -> bool:
    """Whether any of them does, or is from there."""
    return place.entities[0] in places_around(context.kb, sample.entities[:GLANCED], or_of=True)


def by_place(site: Site) -> Iterator[Binding]:
    """A verb and its place: "located in Grisons", "held in Valdoria", "founded in Europe"."""
    context, fact = site.context, site.fact
    nodes = [slot.node for slot in fact.slots]
    things = [node for node in nodes if isinstance(node, Var)]
    names = [node for node in nodes if isinstance(node, Text)]
    if not (len(nodes) == 2 and things and names) or fact.may_fail or fact.is_a_kind:
        return
    (thing,), (name,) = things, names
    others = (slot.node for other in site.parts.facts if other != fact for slot in other.slots)
    is_who_or_where = site.parts.sorts.get(thing) in ("who", "where")
    if thing not in others or is_who_or_where or not (ways := list(_sayings(site, thing))):
        return
    known = site.bound.samples.get(thing)
    if known and context.are_people(known.entities):  # a person is not sited anywhere
        return
    for place in places_named(context, name):
        is_unmet = known is not None and not lies_in(context, known, place)
        features = {"way=in a place": 1.0, "unmet_in_sample": is_unmet}
        own = Binding((call("within", thing, name),), features, names={name: place})
        yield from (merged(way, own) for way in ways)


def expected_hosts(site: Site, thing: Node) -> Hosts | Sample | None:
    """What a fact that is yet to be bound will probably find for the thing."""
    context, fits = site.context, list[tuple[float, Route]]()
    for fact in site.parts.facts:
        nodes = [slot.node for slot in fact.slots]
        if fact == site.fact or fact.may_fail or thing not in nodes:
            continue
        shortlist = context.named_relations(fact.words)
        names = (node for node in nodes if site.is_named(node))
        for origin, _ in (one for name in names for one in site.meanings(name)[:_NAMESAKES]):
            routes = (one for one in context.routes(origin.entities, shortlist) if one.ends)
            fits += [(context.fit(fact.words, one.last.relation).same, one) for one in routes]
    least = max(GOOD_FIT, _NEARLY * max((fit for fit, _ in fits), default=0.0))
    if not (fitting := [route for fit, route in fits if fit >= least]):
        return None
    route = max(fitting, key=lambda one: len(one.ends))
    hosts = hosts_of(context, route, site.fact.words)
    return hosts or Sample(tuple(route.ends), route.last.relation)


def _sayings(site: Site, thing: Var) -> Iterator[Binding]:
    """The words say only where the thing is, or else that it was founded there."""
    context, fact, marks = site.context, site.fact, site.context.marks
    fits = [context.fit(fact.words, relation).same for relation in marks.containment]
    if not fact.words and not fact.is_read:
        yield Binding(features={"way=unspoken": 1.0})
    elif (fit := max(fits, default=0.0)) >= GOOD_FIT:
        is_timed = fact.time not in ("", "now")
        features = {"joined_misfit": surprise(fit), "place_with_own_time": is_timed}
        yield Binding(features=features, time=thing if is_timed else None)
    if marks.founding and (fit := context.fit(fact.words, marks.founding).same) >= GOOD_FIT:
        atom = context.atom(marks.founding, fact.handle, thing, Var(f"{fact.handle}_date"))
        link = Link(fact.words, marks.founding, "", fit)
        features = {"relation_misfit": surprise(fit), "place_with_own_time": 1.0}
        yield Binding((atom,), features, relations=(link,))
