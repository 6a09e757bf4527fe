"""Binds a noun to what its subject is: a type, an occupation, a sex, a thing in some place."""

import math
from collections.abc import Iterator, Mapping, Sequence

from tempqa.common.copying import replace
from tempqa.common.text import content, fold, stems
from tempqa.encoder.similarity import fit as fit_of
from tempqa.kb.knowledge_base import INCOMING_SAMPLE
from tempqa.kb.lexicon import Hit
from tempqa.kb.names.matching import variants
from tempqa.link.binding import timing
from tempqa.link.binding.bindings import Binding, Mention, Sample, merged, surprise
from tempqa.link.binding.classes import class_fit, is_a_type, look_above
from tempqa.link.binding.context import GLANCED, GOOD_FIT, PLAUSIBLE, READ, Context
from tempqa.link.binding.facts import Fact
from tempqa.link.binding.further import further_slots
from tempqa.link.binding.hosts import Hosts
from tempqa.link.binding.places import by_place, enclosing, expected_hosts, lies_in
from tempqa.link.binding.site import Site
from tempqa.link.binding.titles import Titles
from tempqa.link.entities.names import BY_ALIAS, misfit
from tempqa.logic import Call, Node, Var, call
from tempqa.result.records import Link

_COMMONEST = 16
_SURVEYED = 4
_CLASSES = 4
_SURE_FIT = 0.8

_Holders = Mapping[tuple[str, str], set[str]]


def by_kind(site: Site) -> Iterator[Binding]:
    context, fact = site.context, site.fact
    if not fact.is_a_noun:
        yield from by_place(site)
    if not (fact.words and fact.is_a_noun and len(subjects := fact.filling("subject")) == 1):
        return
    thing, owners = subjects[0].node, fact.filling("owner")
    options: list[tuple[Sample, Binding]] = []
    if site.open == subjects:
        if placed := list(_in_a_place(site, thing)):
            yield from placed
            return
        options = [(one.samples[thing], one) for one in _by_their_class(context, fact, thing, None)]
    elif isinstance(thing, Var) or fact.is_a_kind or fact.may_fail:
        for sample, settled in site.meanings(thing):
            options += [
                (sample, merged(settled, x)) for x in _of_known(context, fact, thing, sample)
            ]
    beside = Binding(features={"kind_with_owner": bool(owners) and not isinstance(thing, Var)})
    for sample, option in options:
        for whole in further_slots(site, option, owners, None, thing, sample):
            if not (owners and whole.ignored):
                yield merged(whole, beside)


def kind_fits(context: Context, words: str, samples: Sequence[Sequence[str]]) -> list[float]:
    """How well the words describe some of each sample."""
    context.glance_at_once(thing for sample in samples for thing in sample[:_SURVEYED])
    types = [
        {e.entity for e in context.glance(sample[:_SURVEYED]) if is_a_type(context, e.relation)}
        for sample in samples
    ]
    look_above(context, sorted(filter(None, set().union(*types))))
    return [max((class_fit(context, words, t) for t in own if t), default=0.0) for own in types]


def narrowing(context: Context, fact: Fact, thing: Node, things: Sequence[str]) -> Binding:
    """Keeps those of a relation's ends that are of the kind: "X's albums" are not the singles."""
    kind = replace(fact, handle=Var(f"{fact.handle}_kind"), time="", may_fail=False, is_read=False)
    options = _among(context, kind, thing, Sample(tuple(things)))
    best = min(options, key=lambda one: one.features.get("kind_misfit", math.inf), default=None)
    return replace(best, features={}, ignored=()) if best else Binding()


def only_people(context: Context, fact: Fact, thing: Node, things: Sequence[str]) -> list[Binding]:
    """A prize may be recorded as won by an actor and by her film, and "who" asks for her."""
    marks, edges = context.marks, context.glance(things)
    people = {edge.subject for edge in edges if edge.relation == marks.birth}
    typed = context.holders(edge for edge in edges if is_a_type(context, edge.relation))
    kinds = sorted(kind for (_, kind), held in typed.items() if held & people)
    people = people.union(*(held for (_, kind), held in typed.items() if kind in kinds))
    if not (marks.instance_of and kinds and any(held - people for held in typed.values())):
        return []
    atom = context.atom(marks.instance_of, Var(f"{fact.handle}_who"), thing, context.term(kinds))
    return [Binding((atom,), {"who=only people": 1.0})]


def _in_a_place(site: Site, thing: Node) -> Iterator[Binding]:
    """If another fact finds the things, "Swiss cities" only filters them."""
    context, fact = site.context, site.fact
    others = [slot.node for slot in fact.slots if slot.node != thing]
    if len(others) != 1 or fact.is_read or fact.may_fail:
        return
    if (filters := enclosing(context, thing, others[0])) and (seen := expected_hosts(site, thing)):
        # The other fact may yet find other things, so the kind is stated even if these all have it.
        if isinstance(seen, Hosts):
            sample, stated = Sample(seen.places), [_of_classes(context, fact, thing, seen.classes)]
        else:
            sample, stated = seen, _of_known(context, replace(fact, may_fail=True), thing, seen)
        for own in filters:
            is_met = any(lies_in(context, sample, place) for place in own.names.values())
            mark = Binding(features={"kind_of_a_place": 1.0, "unmet_in_sample": not is_met})
            yield from (merged(kind, own, mark) for kind in stated)


def _of_classes(context: Context, fact: Fact, thing: Node, classes: tuple[str, ...]) -> Binding:
    relation = context.marks.instance_of
    assert relation
    atom = context.atom(relation, fact.handle, thing, context.term(classes))
    value, link = _mention(context, fact.words, classes), Link("", relation, "", 1.0)
    return Binding((atom,), {"way=kind": 1.0}, values=(value,), relations=(link,))


def _mention(context: Context, words: str, values: Sequence[str]) -> Mention:
    """It is shown by the first, so that is the plainest: "city", not "city of Japan"."""
    labels = context.kb.labels(values)
    return Mention(words, tuple(sorted(values, key=lambda value: len(labels[value]))), {})


def _of_known(context: Context, fact: Fact, thing: Node, sample: Sample) -> list[Binding]:
    found = _among(context, fact, thing, sample)
    is_spelled = any(one.features.get("kind_unspelled") is False for one in found)
    if not is_spelled and (isinstance(thing, Var) or fact.may_fail):
        named = list(_by_their_class(context, fact, thing, sample))
        # The KB has "female", so that does not mean "male", however near the two are.
        taken = {link.iri for one in named for link in one.relations} - {context.marks.instance_of}
        kept = (x for x in found if not taken or (x.relations and x.relations[0].iri not in taken))
        found = [*named, *kept]
    if any(_is_a_spelled_trait(context, one) for one in found):  # nor does it mean "human"
        found = [one for one in found if not _is_a_loose_kind(one)]
    return [_timed(context, fact, one, thing, sample.entities) for one in found]


def _is_a_spelled_trait(context: Context, binding: Binding) -> bool:
    is_a_trait = bool(binding.relations) and not is_a_type(context, binding.relations[0].iri)
    return is_a_trait and not binding.features.get("kind_unspelled")


def _is_a_loose_kind(binding: Binding) -> bool:
    features = binding.features
    return bool(features.get("kind_unspelled")) and features["kind_misfit"] > surprise(_SURE_FIT)


def _among(context: Context, fact: Fact, thing: Node, sample: Sample) -> list[Binding]:
    """The noun restates what found the things, or picks those of them that are of its kind."""
    things, is_sought = sample.entities[:GLANCED], isinstance(thing, Var) and not fact.may_fail
    traits = context.marks.traits
    holders = context.holders(edge for edge in context.glance(things) if edge.relation in traits)
    options = []
    described = list(_described(context, fact.words, holders))
    # Where a type has the very words, "films" are not those whose genre is "drama film".
    by_type = [x for x in described if is_a_type(context, x[0]) and not x[2]["kind_unspelled"]]
    for relation, values, features in by_type or described:
        having = set().union(*(held for (r, _), held in holders.items() if r == relation))
        fitting = set().union(*(holders[relation, value] for value in values))
        # Nothing is known of a thing with no type, but one with no sex is not known to be female.
        others = (having if is_a_type(context, relation) else set(things)) - fitting
        if fact.may_fail or (is_sought and others):
            atom = context.atom(relation, fact.handle, thing, context.term(values))
            features["kind_excludes"] = len(others) / len(things)
            value, link = _mention(context, fact.words, values), Link("", relation, "", 1.0)
            options.append(Binding((atom,), features, values=(value,), relations=(link,)))
        else:
            options.append(Binding(features=features))
    is_typed = any(is_a_type(context, relation) for relation, _ in holders)
    narrows = any(one.atoms and one.features["kind_misfit"] < surprise(GOOD_FIT) for one in options)
    if is_sought and sample.via and (fit := context.fit(fact.words, sample.via).same) >= PLAUSIBLE:
        label, said = context.kb.labels([sample.via])[sample.via], stems(fact.words)
        if set(said) <= set(stems(label)):  # whatever is an "award received" is an award
            return [Binding(features={"way=restated": 1.0})]
        features = {"way=restated": 1.0, "kind_misfit": surprise(fit), "kind_passed_over": narrows}
        # A band's "films" are not its albums, though both have performers.
        if not options:
            features["restated_against_types"] = _doubt(context, fact.words, sample, fit, is_typed)
        options.append(Binding(features={**features, f"restates={' '.join(said)}": narrows}))
    if not (options or fact.may_fail or (is_typed and is_sought)):
        feature = "kind_contradicted" if is_typed else "kind_unchecked"
        options.append(Binding(features={feature: 1.0}, ignored=(fact.words,)))
    return options


def _doubt(context: Context, words: str, sample: Sample, fit: float, is_typed: bool) -> float:
    """That things are what the words say, when only the relation that found them speaks for it."""
    things = sample.entities[:_SURVEYED]
    # A relation is named for its values: what has a "winner" need not be a medal.
    if any(relation == sample.via for _, relation in context.kb.relations(things[:1])):
        labels = context.kb.labels(things).values()
        said = {word for label in labels for word in content(fold(label)) if word.isalpha()}
        return surprise(min(fit, max(fit_of(words, (one,)).same for one in (*labels, *said))))
    return surprise(fit) if is_typed else 0.0


def _described(
    context: Context, words: str, holders: _Holders
) -> Iterator[tuple[str, tuple[str, ...], dict[str, float]]]:
    """For each trait, the values that the words fit; and those of them that have the very words."""
    key = " ".join(fold(words))
    hits = context.kb.lexicon.find([key], {value for _, value in holders})[key]
    labels = context.kb.labels({value for own, value in holders if not is_a_type(context, own)})
    spelled = {hit.entity for hit in hits}
    # A "Democrat" is of the "Democratic" party, and not of all that are near it in meaning.
    spelled |= {value for value, label in labels.items() if stems(words) == stems(label)}
    commonest = sorted(holders, key=lambda pair: (-len(holders[pair]), pair))[:_COMMONEST]
    tried = [pair for pair in holders if pair in commonest or pair[1] in spelled]
    look_above(context, [value for relation, value in tried if is_a_type(context, relation)])
    for relation, label in context.kb.labels(sorted({one for one, _ in tried})).items():
        if not is_a_type(context, relation) and set(stems(words)) <= set(stems(label)):
            continue  # a member of a party is no party
        fits = {
            value: class_fit(context, words, value)
            if is_a_type(context, relation)
            else context.fit(words, value).same
            for own, value in tried
            if own == relation
        }
        if (best := max(fits.values())) < PLAUSIBLE:
            continue
        wide = tuple(sorted(value for value, fit in fits.items() if fit >= min(best, GOOD_FIT)))
        narrow = tuple(value for value in wide if value in spelled)
        if narrow and not is_a_type(context, relation):  # near in meaning is the rival party
            wide = narrow
        for values in dict.fromkeys(filter(None, (narrow, wide))):
            yield (
                relation,
                values,
                {
                    "way=kind": 1.0,
                    "kind_misfit": surprise(best),
                    "kind_unspelled": not narrow,
                    "kind_widened": bool(narrow) and values != narrow,
                },
            )


def _by_their_class(
    context: Context, fact: Fact, thing: Node, known: Sample | None
) -> Iterator[Binding]:
    """The noun is the name of a class, of another trait's value, or of a series."""
    marks, key = context.marks, " ".join(fold(fact.words))
    traits = marks.traits if known else (*marks.traits, *sorted(marks.series))
    hits = [
        hit for hit in context.kb.lexicon.find(_inflections(key))[key] if hit.quality >= BY_ALIAS
    ]
    if known:
        traits = tuple(one for one in traits if context.share_with(known.entities, [one]))
    uses = context.kb.incoming((hit.entity, r) for hit in hits[:_CLASSES] for r in traits)
    for hit in hits[:_CLASSES]:
        relation = max(traits, key=lambda one: len(uses[hit.entity, one]), default=None)
        if relation and context.allows(relation) and (edges := uses[hit.entity, relation]):
            things = tuple(dict.fromkeys(edge.subject for edge in edges))
            # "The president" is someone, and not one of the offices that are of that class.
            are_posts = not known and _are_posts(context, things)
            if are_posts and Titles(context, fact.words).is_a_title():
                continue
            own = Binding(
                _membership(context, fact, thing, hit, relation, is_alone=known is None),
                {
                    "way=class unmet" if known else "way=class": 1.0,
                    "class_misfit": misfit(hit),
                    "class_is_large": not known and len(edges) >= INCOMING_SAMPLE,
                    "few_facts": 1 / math.sqrt(len(things)),
                },
                samples={thing: Sample(things, hit.entity)},
                values=(Mention(fact.words, (hit.entity,), {}),),
                relations=(Link("", relation, "", 1.0),),
            )
            yield own if known else _timed(context, fact, own, thing, things)


def _are_posts(context: Context, things: Sequence[str]) -> bool:
    holds = context.marks.holds_office
    if not holds or context.are_people(things):
        return False
    return any(context.kb.incoming((thing, holds) for thing in things[:READ]).values())


def _inflections(noun: str) -> list[str]:
    """An endpoint finds only exact names, and a class has its name in the singular."""
    *first, last = noun.split() or [noun]
    forms = (word for word in variants(last) if stems(word) == stems(last))
    return [" ".join((*first, word)) for word in forms]


def _membership(
    context: Context, fact: Fact, thing: Node, hit: Hit, relation: str, *, is_alone: bool
) -> tuple[Call, ...]:
    kind, above = context.term([hit.entity]), context.marks.subclass_of
    if is_alone and above and context.kb.incoming([(hit.entity, above)])[hit.entity, above]:
        own = Var(f"{fact.handle}_class")
        return context.atom(relation, fact.handle, thing, own), call("subclass", own, kind)
    return (context.atom(relation, fact.handle, thing, kind),)


def _timed(
    context: Context, fact: Fact, binding: Binding, thing: Node, things: Sequence[str]
) -> Binding:
    """A kind has no time, so the thing's own is meant."""
    if not fact.time:
        return merged(binding, Binding(features={"counts_a_kind": fact.is_read}))
    return merged(binding, Binding(features=timing.own_time(context, things, "kind"), time=thing))
