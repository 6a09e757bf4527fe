"""Binds a noun to what its subject is: a type, an occupation, a sex."""

import math
from collections.abc import Iterator, Sequence

from tempqa.copying import replace
from tempqa.kb.lexicon import Hit
from tempqa.kb.matching import WHOLE
from tempqa.link.binding import timing
from tempqa.link.binding.bindings import Binding, Mention, Sample, merged, surprise
from tempqa.link.binding.context import GLANCED, PLAUSIBLE, Context
from tempqa.link.binding.facts import Fact
from tempqa.logic import Node, Var, call
from tempqa.result import Link
from tempqa.text import fold

_FITS = 0.45
_COMMONEST = 25


def kind_fit(context: Context, words: str, things: Sequence[str]) -> float:
    """How well the words describe a fair share of the things."""
    holders = context.holders(
        e for e in context.glance(things[:8]) if _is_a_type(context, e.relation)
    )
    return max((_class_fit(context, words, value) for _, value in holders), default=0.0)


def narrowing(context: Context, fact: Fact, thing: Node, things: Sequence[str]) -> Binding:
    """Keeps those of a relation's ends that are of the kind: "X's albums" are not the singles."""
    kind = replace(fact, handle=Var(f"{fact.handle}_kind"), time="", may_fail=False, is_read=False)
    options = of_a_sample(context, kind, thing, Sample(tuple(things)))
    best = min(
        options, key=lambda one: one.features.get("kind_misfit", math.inf), default=Binding()
    )
    return replace(best, features={}, ignored=())


def _is_a_type(context: Context, relation: str) -> bool:
    return relation == context.marks.instance_of


def _class_fit(context: Context, words: str, value: str) -> float:
    """A class also has the names of those just above it."""
    fit = context.fit(words, value).same
    if fit >= _FITS or not (above := context.marks.subclass_of):
        return fit
    parents = [edge.entity for edge in context.kb.glance([value], [above])[value] if edge.entity]
    return max([fit, *(0.9 * context.fit(words, parent).same for parent in parents[:4])])


def of_a_sample(context: Context, fact: Fact, thing: Node, sample: Sample) -> Iterator[Binding]:
    """The noun restates what found the things, or picks those of them that are of its kind."""
    things, is_sought = sample.entities[:GLANCED], isinstance(thing, Var) and not fact.may_fail
    holders = context.holders(
        e for e in context.glance(things) if e.relation in context.marks.traits
    )
    commonest = sorted(holders, key=lambda key: (-len(holders[key]), key))[:_COMMONEST]
    named = context.kb.lexicon.find([key := " ".join(fold(fact.words))], {v for _, v in holders})[
        key
    ]
    spelled = {hit.entity for hit in named}
    context.kb.glance(
        [v for r, v in commonest if _is_a_type(context, r)],
        [*filter(None, [context.marks.subclass_of])],
    )
    fits = {
        (relation, value): _class_fit(context, fact.words, value)
        if _is_a_type(context, relation)
        else context.fit(fact.words, value).same
        for relation, value in holders
        if (relation, value) in commonest or value in spelled
    }
    options = []
    for relation in dict.fromkeys(relation for relation, _ in fits):
        own = {value: fit for (r, value), fit in fits.items() if r == relation}
        if (best := max(own.values())) < PLAUSIBLE:
            continue
        values = sorted(value for value, fit in own.items() if fit >= min(best, _FITS))
        having = set().union(*(held for (r, _), held in holders.items() if r == relation))
        fitting = set().union(*(holders[relation, value] for value in values))
        known = having if _is_a_type(context, relation) else set(things)
        features = {"way=kind": 1.0, "kind_misfit": surprise(best)}
        features["kind_unspelled"] = float(spelled.isdisjoint(values))
        if fact.may_fail or (is_sought and known - fitting):
            atom = context.atom(relation, fact.handle, thing, context.term(values))
            features |= {"kind_excludes": 1 - len(fitting) / max(1, len(things))}
            value, link = Mention(fact.words, tuple(values), {}), Link("", relation, "", 1.0)
            options.append(Binding((atom,), features, values=(value,), relations=(link,)))
        else:
            options.append(Binding(features=features))
    narrows = any(one.atoms and one.features["kind_misfit"] < surprise(_FITS) for one in options)
    if (
        is_sought
        and sample.via
        and not narrows
        and (fit := context.fit(fact.words, sample.via).same) >= PLAUSIBLE
    ):
        options.append(Binding(features={"way=restated": 1.0, "kind_misfit": surprise(fit)}))
    if not options and not fact.may_fail and not fact.is_read:
        is_typed = any(_is_a_type(context, relation) for relation, _ in holders)
        if not (is_typed and is_sought):
            feature = "kind_contradicted" if is_typed else "kind_unchecked"
            options.append(Binding(features={feature: 1.0}, ignored=(fact.words,)))
    for option in options:
        yield _timed(context, fact, option, thing, things)


def by_their_class(
    context: Context, fact: Fact, thing: Node, known: Sample | None
) -> Iterator[Binding]:
    """The noun names a class, or another trait's value."""
    marks, key = context.marks, " ".join(fold(fact.words))
    hits = [hit for hit in context.kb.lexicon.find([key])[key] if hit.quality >= WHOLE - 0.02][:4]
    uses = context.kb.incoming((hit.entity, r) for hit in hits for r in marks.traits)
    for hit in hits:
        relation = max(marks.traits, key=lambda one: len(uses[hit.entity, one]), default=None)
        if relation and context.allows(relation) and (edges := uses[hit.entity, relation]):
            things = tuple(dict.fromkeys(edge.subject for edge in edges))
            is_comparable = known and context.share_with(known.entities, [relation])
            if known is None or is_comparable:
                own = _members(context, fact, thing, hit, relation, things, is_alone=known is None)
                yield _timed(context, fact, own, thing, things)


def _members(
    context: Context,
    fact: Fact,
    thing: Node,
    hit: Hit,
    relation: str,
    things: tuple[str, ...],
    *,
    is_alone: bool,
) -> Binding:
    kind, above = context.term([hit.entity]), context.marks.subclass_of
    atoms = (context.atom(relation, fact.handle, thing, kind),)
    if is_alone and above and context.kb.incoming([(hit.entity, above)])[hit.entity, above]:
        own = Var(f"{fact.handle}_class")
        atoms = (context.atom(relation, fact.handle, thing, own), call("subclass", own, kind))  # type: ignore[assignment]
    features = {
        "way=class" if is_alone else "way=class unmet": 1.0,
        "class_misfit": 6 * (1 - hit.quality),
        "few_facts": len(things) ** -0.5,
    }
    value, link = Mention(fact.words, (hit.entity,), {}), Link("", relation, "", 1.0)
    samples = {thing: Sample(things, hit.entity)}
    return Binding(atoms, features, samples=samples, values=(value,), relations=(link,))


def _timed(
    context: Context, fact: Fact, binding: Binding, thing: Node, things: Sequence[str]
) -> Binding:
    """A kind has no time, so the thing's own is meant."""
    if not fact.time:
        return merged(binding, Binding(features={"counts_a_kind": float(fact.is_read)}))
    return merged(binding, Binding(features=timing.own_time(context, things, "kind"), time=thing))
