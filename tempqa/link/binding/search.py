"""A beam over a reading's facts, each bound in the light of those before it."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations

from msgspec import Struct

from tempqa.common.copying import replace
from tempqa.common.errors import InputError
from tempqa.link.binding import rivals, timing
from tempqa.link.binding.bindings import Binding, Bound, merged
from tempqa.link.binding.by_date import by_date
from tempqa.link.binding.by_relation import by_relation
from tempqa.link.binding.context import Context
from tempqa.link.binding.facts import Fact, Parts, Slot
from tempqa.link.binding.kinds import by_kind
from tempqa.link.binding.modifiers import with_its_modifiers_checked
from tempqa.link.binding.posts import by_post
from tempqa.link.binding.restating import by_restating
from tempqa.link.binding.settled import samples_of_linked
from tempqa.link.binding.site import Site, meanings
from tempqa.link.binding.writing import Empty, candidate
from tempqa.link.candidates import Candidate
from tempqa.link.events.by_event import by_event
from tempqa.logic import Call, Node, Text, Var, check

_BEAM = 5
#: How far behind the best a partly bound reading may fall.
_MARGIN = 4.0
_UNMET = {"unmet", "unmet_in_sample"}


class Stuck(Struct, frozen=True):
    """The part of a reading for which the KB has nothing."""

    part: Fact | Text
    #: How far it had come.
    bound: Bound


def bind(context: Context, parts: Parts, floor: float) -> list[Candidate] | Stuck:
    """What falls below `floor` is given up."""
    beam = [Bound(samples=samples_of_linked(context.kb, parts.expression))]
    left = list(parts.facts)

    def grown(fact: Fact | None, options: Callable[[Bound], Iterable[Binding]]) -> list[Bound]:
        best: dict[Hashable, tuple[float, Bound]] = {}
        top = floor + _MARGIN
        for bound in beam:
            if context.score(bound.features) <= top - _MARGIN:
                break
            for one in (bound.extended(fact, binding) for binding in options(bound)):
                own, key = context.score(one.features), _what_it_says(one)
                if own > best.get(key, (floor,))[0]:
                    best[key], top = (own, one), max(top, own)
        ranked = sorted(best.values(), key=lambda pair: -pair[0])[:_BEAM]
        return [one for own, one in ranked if own > top - _MARGIN]

    # An anchor that is a name comes first: it says which country a bare title is of.
    early = [name for name, use in parts.names.items() if use]
    late = [name for name, use in parts.names.items() if not use]
    while early or left or late:
        part: Fact | Text
        if early or not left:
            part = (early or late).pop(0)
            following = grown(None, partial(_name, context, parts, part))
        else:
            part = min(left, key=lambda one: _readiness(Site(context, one, beam[0], parts)))
            left.remove(part)
            following = grown(part, partial(_fact, context, parts, part))
        if not following:
            return Stuck(part, beam[0])
        beam = following
    for thing in parts.aged:
        beam = grown(None, partial(_own_time, context, parts, thing)) or beam
    found = []
    for bound in beam:
        with suppress(Empty, InputError):
            written = candidate(context, parts, bound)
            if "way=restating" in bound.features:  # what it restates may be in another query
                check(written.expression)
            found.append(written)
    return found


def _what_it_says(bound: Bound) -> Hashable:
    written = tuple((binding.atoms, binding.time) for binding in bound.facts.values())
    return written, frozenset((name, one.entities) for name, one in bound.names.items())


def _readiness(site: Site) -> tuple[bool, bool, int, bool, bool]:
    """The least is bound next: one with names, then one whose variable has been found."""
    fact, unknown = site.fact, [slot.node for slot in site.open]
    named = sum(site.is_named(slot.node) for slot in fact.slots)
    waits_for_a_query = any(not isinstance(node, Var) for node in unknown)
    only_describes = (fact.is_a_kind and named > 0) or (fact.may_fail and bool(unknown))
    others = (other for other in site.parts.facts if other != fact and len(other.slots) > 1)
    is_found_otherwise = any(slot.node in unknown for other in others for slot in other.slots)
    support = len(fact.slots) - len(unknown) + 2 * named + bool(rivals.model_for(site))
    can_wait = is_found_otherwise and support > 0
    return waits_for_a_query, only_describes, -support, can_wait, not fact.is_a_noun


def _fact(context: Context, parts: Parts, fact: Fact, bound: Bound) -> list[Binding]:
    site = Site(context, fact, bound, parts)
    if model := rivals.model_for(site):
        return rivals.like(site, *model)
    found = [one for way in _ways(site) for one in rivals.with_its_series(site, way)]
    for joined in _with_names_joined(context, fact):
        mark = Binding(features={"names_joined": 1.0})
        found += [merged(one, mark) for one in _ways(Site(context, joined, bound, parts))]
    if fact.has_an_idle_subject and len(owners := fact.filling("owner")) == 1:
        # "The presidency of X" and "the launch of X" are X's own.
        own = replace(fact, slots=(Slot("subject", owners[0].node),), is_a_noun=False)
        mark = Binding(features={"owner_as_subject": 1.0})
        found += [merged(one, mark) for one in _ways(Site(context, own, bound, parts))]
    found = [one for way in found for one in _with_its_years(parts, way)]
    if fact.mark:
        found = [merged(one, timing.fit_of_mark(context, fact, one)) for one in found]
    if not context.kb.log:
        found = [with_its_modifiers_checked(site, timing.fit_as_a_state(fact, x)) for x in found]
    if any(slot.node in parts.domains or _is_a_choice(slot.node) for slot in fact.slots):
        found = list(map(_for_each_of_a_choice, found))
    names = [slot.node.value for slot in fact.slots if isinstance(slot.node, Text)]
    is_met = any(_UNMET.isdisjoint(binding.features) for binding in found)
    is_a_further_clause = bound.facts and not (site.open or fact.is_read or fact.may_fail)
    has_a_date = any(parts.sorts.get(slot.node) == "date" for slot in fact.slots)
    # A restricting word by itself is never left out.
    if names and is_a_further_clause and not (is_met or has_a_date):
        ignored = tuple(filter(None, (fact.words, *names)))
        found.append(Binding(features={"ignored_clause": 1.0}, ignored=ignored))
    return found


def _is_a_choice(node: Node) -> bool:
    return isinstance(node, Call) and node.name == "any"


def _for_each_of_a_choice(binding: Binding) -> Binding:
    """One that lacks the fact is as bad as all: there is then no choosing."""
    is_uncovered = binding.features.get("uncovered", 0.0) > 0
    return replace(binding, features={**binding.features, "uncovered": is_uncovered})


def _ways(site: Site) -> list[Binding]:
    known = site.context.found
    if site.context.kb.log:
        if site.key not in known:
            known[site.key] = list(by_event(site))
        return known[site.key]
    if (key := site.key) not in known:
        known[key] = [*by_date(site), *by_relation(site), *by_kind(site)]
    found = [*known[key], *by_post(site)]
    # Some unnamed fact of a relation that is already used would leave its words unheeded.
    if (same := by_restating(site)) or site.fact.is_a_noun:
        used = {link.iri for one in site.bound.facts.values() for link in one.relations}
        found = same + [
            one
            for one in found
            if not (one.features.get("unnamed_end") and one.relations[-1].iri in used)
        ]
    return found


def _with_its_years(parts: Parts, binding: Binding) -> Iterator[Binding]:
    """A date may be part of a name. It is likely to be if the KB has just that name."""
    for name, mention in binding.names.items():
        if (sort := parts.sorts.get(name)) in ("date", "edition"):
            # Nobody fails to die in a place that is called "Christmas Day".
            is_no_such_thing = sort == "date" and binding.features.get("unlike_ends")
            if mention.features.get("name_shortened") or is_no_such_thing:
                return
            is_whole = not mention.features.get("name_partial")
            if is_whole and _UNMET.isdisjoint(binding.features):
                binding = merged(binding, Binding(features={f"whole_name={sort}": 1.0}))
    yield binding


def _with_names_joined(context: Context, fact: Fact) -> Iterator[Fact]:
    """Two names in one role may be one: "Nobel Prize" and "physics"."""
    for one, other in combinations(fact.slots, 2):
        if one.role == other.role and isinstance(one.node, Text) and isinstance(other.node, Text):
            name = Text(f"{one.node.value} {other.node.value}")
            if any(not m.features.get("name_shortened") for m in context.names.of(name.value)):
                slots = (Slot(one.role, name) if s == one else s for s in fact.slots if s != other)
                yield replace(fact, slots=tuple(slots))


def _name(context: Context, parts: Parts, name: Text, bound: Bound) -> Iterator[Binding]:
    """One that stands outside any fact: an anchor, an exception, what is claimed."""
    if name in bound.names:
        yield Binding()
        return
    use, holds = parts.names[name], context.marks.holds_office
    near = {entity for sample in bound.samples.values() for entity in sample.entities}
    met = [one for one in context.names.among(name.value, near) if len(one.entities) == 1]
    options = [*met, *context.names.of(name.value)]
    context.glance_at_once(mention.entities[0] for mention in options if use)
    for mention in options:
        if use == "head":
            features = {"heads_nothing": 1 - context.share_with(mention.entities, [holds])}
        elif use:
            features = timing.own_time(context, mention.entities, parts.sorts.get(name, use))
            features["beside_a_life"] = parts.has_sides and "own_time=life whole" in features
        else:
            features = {"name_apart": bool(near) and mention not in met}
        yield Binding(features=features, names={name: mention})


def _own_time(context: Context, parts: Parts, thing: Node, bound: Bound) -> list[Binding]:
    """Named things that are compared by their own dates have to have some."""
    found = meanings(context, thing, bound, parts)[:1]
    return [Binding(features=timing.own_time(context, one.entities, "age")) for one, _ in found]
