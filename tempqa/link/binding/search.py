"""A beam over a reading's facts, each bound in the light of those before it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import combinations

from msgspec import Struct

from tempqa.copying import replace
from tempqa.link.binding import kinds, rivals, timing
from tempqa.link.binding.bindings import Binding, Bound, Features, Sample, merged, surprise
from tempqa.link.binding.by_relation import ByRelation
from tempqa.link.binding.context import PLAUSIBLE, Context, is_known, is_named
from tempqa.link.binding.facts import Fact, Parts, Slot, answer_of, time_of
from tempqa.link.binding.further import further_slots
from tempqa.link.binding.posts import ByPost
from tempqa.link.binding.writing import Empty, candidate
from tempqa.link.candidates import Candidate
from tempqa.logic import Call, Node, Text, Var, walk
from tempqa.result import Link

_BEAM = 6
#: How far behind the best a partly bound reading may fall.
_MARGIN = 5.0
_FEW_DATE_RELATIONS = 40


class Stuck(Struct, frozen=True):
    """The part of a reading for which the KB has nothing."""

    part: Fact | Text
    #: How far it had come.
    bound: Bound


def bind(
    context: Context, parts: Parts, score: Callable[[Features], float], floor: float
) -> list[Candidate] | Stuck:
    """What falls below `floor` is given up."""
    beam, left = [Bound()], list(parts.facts)

    def best_of(grown: Iterator[Bound]) -> list[Bound]:
        best: dict[object, tuple[float, Bound]] = {}
        for one in grown:
            key = _what_it_says(one)
            if (own := score(one.features)) > floor and own > best.get(key, (floor,))[0]:
                best[key] = own, one
        ranked = sorted(best.values(), key=lambda pair: -pair[0])[:_BEAM]
        return [one for own, one in ranked if own > ranked[0][0] - _MARGIN]

    # An anchor that is a name comes first: it says which country a bare title is of.
    for name in (name for name, time in parts.names.items() if time):
        grown = best_of(b.extended(None, x) for b in beam for x in _name(context, name, b, parts))
        if not grown:
            return Stuck(name, beam[0])
        beam = grown
    while left:
        left.remove(fact := min(left, key=lambda one: _readiness(one, beam[0], parts)))
        grown = best_of(b.extended(fact, x) for b in beam for x in _fact(context, fact, b, parts))
        if not grown:
            return Stuck(fact, beam[0])
        beam = grown
    for name in (name for name, time in parts.names.items() if not time):
        grown = best_of(b.extended(None, x) for b in beam for x in _name(context, name, b, parts))
        if not grown:
            return Stuck(name, beam[0])
        beam = grown
    found = []
    for bound in best_of(_with_own_times(context, one, parts) for one in beam):
        with suppress(Empty):
            found.append(candidate(context, parts, bound))
    return found


def _what_it_says(bound: Bound) -> object:
    written = tuple((binding.atoms, binding.time) for binding in bound.facts.values())
    return written, frozenset((name, one.entities) for name, one in bound.names.items())


def _readiness(fact: Fact, bound: Bound, parts: Parts) -> tuple[bool, bool, int, bool, bool]:
    """The least is bound next: one with names, then one whose variable has been found."""
    nodes = [slot.node for slot in fact.slots]
    unknown = [node for node in nodes if not is_known(node, bound, parts)]
    named = sum(is_named(node, parts) for node in nodes)
    waits_for_a_query = any(not isinstance(node, Var) for node in unknown)
    only_describes = (fact.is_a_kind and named > 0) or (fact.may_fail and bool(unknown))
    others = (other for other in parts.facts if other != fact and len(other.slots) > 1)
    is_found_otherwise = any(slot.node in unknown for other in others for slot in other.slots)
    support = len(nodes) - len(unknown) + 2 * named + bool(rivals.model_for(fact, bound, parts))
    has_only_a_date = bool(fact.time) and len(unknown) == len(nodes)
    return waits_for_a_query, only_describes, -support, is_found_otherwise, has_only_a_date


def _fact(context: Context, fact: Fact, bound: Bound, parts: Parts) -> Iterator[Binding]:
    if model := rivals.model_for(fact, bound, parts):
        yield from rivals.like(context, fact, bound, *model)
        return
    found = [
        b
        for variant, own in _variants(context, fact)
        for b in _ways(context, variant, bound, parts, own)
    ]
    yield from found
    is_met = any(not {"unmet", "unmet_in_sample"} & set(one.features) for one in found)
    is_beside = all(
        isinstance(slot.node, Text) or slot.node in bound.samples for slot in fact.slots
    )
    if not (is_met or fact.is_read or fact.may_fail) and is_beside and bound.facts:
        said = [fact.words, *(s.node.value for s in fact.slots if isinstance(s.node, Text))]
        if len(said) > 1:  # a restricting word by itself is never left out
            yield Binding(features={"ignored_clause": 1.0}, ignored=tuple(filter(None, said)))


def _variants(context: Context, fact: Fact) -> Iterator[tuple[Fact, Binding]]:
    """Two names in one role may be one: "Nobel Prize" and "physics"."""
    yield fact, Binding()
    for one, other in combinations(fact.slots, 2):
        if one.role == other.role and isinstance(one.node, Text) and isinstance(other.node, Text):
            name = Text(f"{one.node.value} {other.node.value}")
            if context.names.of(name.value):
                slots = [Slot(one.role, name) if s == one else s for s in fact.slots if s != other]
                yield replace(fact, slots=tuple(slots)), Binding(features={"names_joined": 1.0})


def _ways(
    context: Context, fact: Fact, bound: Bound, parts: Parts, own: Binding
) -> Iterator[Binding]:
    found: list[Binding] = []
    if not fact.is_a_kind:
        found += ByRelation(context, fact, bound, parts).bindings()
    posts = ByPost(context, fact, bound, parts).bindings()
    is_an_aside = fact.is_a_kind and isinstance(fact.slots[0].node, Text)
    for post in posts:  # "President Orlo" only says which Orlo
        found.append(replace(post, atoms=(), values=(), relations=()) if is_an_aside else post)
    if fact.words and not fact.filling("object") and len(fact.filling("subject")) == 1:
        found += _as_a_kind(context, fact, bound, parts)
    if fact.words and fact.time and not any(is_known(s.node, bound, parts) for s in fact.slots):
        found += _by_date_alone(context, fact)
    return (merged(own, binding) for binding in found)


def _as_a_kind(context: Context, fact: Fact, bound: Bound, parts: Parts) -> Iterator[Binding]:
    thing, owners = fact.filling("subject")[0].node, fact.filling("owner")
    options: list[tuple[Sample, Binding]] = []
    for sample, settled in context.meanings(thing, bound, parts):
        found = [*kinds.of_a_sample(context, fact, thing, sample)]
        is_spelled = any(one.features.get("kind_unspelled") == 0 for one in found)
        if (isinstance(thing, Var) or fact.may_fail) and not is_spelled:
            named = list(kinds.by_their_class(context, fact, thing, sample))
            taken = {link.iri for one in named for link in one.relations} - {
                context.marks.instance_of
            }
            # "Female" is in the KB, so it does not mean "male", however near that is.
            found = named + [
                x for x in found if not taken or (x.relations and x.relations[0].iri not in taken)
            ]
        if isinstance(thing, Var) or fact.is_a_kind or fact.may_fail:
            options += [(sample, merged(settled, one)) for one in found]
    if not is_known(thing, bound, parts):
        options += [(b.samples[thing], b) for b in kinds.by_their_class(context, fact, thing, None)]
    for sample, binding in options:
        for whole in further_slots(
            context, fact, bound, parts, binding, owners, None, thing, sample
        ):
            if not (owners and whole.ignored):
                is_of_a_name = bool(owners) and not isinstance(thing, Var)
                yield merged(whole, Binding(features={"kind_with_owner": float(is_of_a_name)}))


def _by_date_alone(context: Context, fact: Fact) -> Iterator[Binding]:
    """ "Who was born in 1955" names nothing."""
    if len(fact.slots) != 1:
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


def _name(context: Context, name: Text, bound: Bound, parts: Parts) -> Iterator[Binding]:
    if name in bound.names:
        yield Binding()
        return
    near = {entity for sample in bound.samples.values() for entity in sample.entities}
    met = context.names.among(name.value, near)
    for mention in [*met, *context.names.of(name.value)]:
        features = {
            "name_apart": float(bool(near) and mention not in met and not parts.names[name])
        }
        if (use := parts.names[name]) == "head":
            features["heads_nothing"] = 1 - context.share_with(
                mention.entities, [context.marks.holds_office]
            )
        elif use:
            features |= timing.own_time(context, mention.entities, use)
        if len(mention.entities) == 1:
            yield Binding(features=features, names={name: mention})


def _with_own_times(context: Context, bound: Bound, parts: Parts) -> Bound:
    """Things that are compared by their own dates have to have some."""
    calls = [node for node in walk(parts.expression) if isinstance(node, Call)]
    timed: list[Node] = [one.args[1] for one in calls if one.name == "old"]
    timed += [var for var in parts.domains if time_of(var, calls)]
    for thing in timed:
        for sample, _ in context.meanings(answer_of(thing), bound, parts):
            if is_named(thing, parts):
                features = timing.own_time(context, sample.entities, "age")
                bound = bound.extended(None, Binding(features=features))
            break
    return bound
