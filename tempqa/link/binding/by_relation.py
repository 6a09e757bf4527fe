"""Binds a fact to a relation that one of its arguments really has, in either direction."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from tempqa.link.binding import timing
from tempqa.link.binding.bindings import Binding, Bound, Sample, combined, merged, surprise
from tempqa.link.binding.context import PLAUSIBLE, Context, is_known, is_named
from tempqa.link.binding.facts import Fact, Parts, Slot
from tempqa.link.binding.further import further_slots
from tempqa.link.binding.kinds import kind_fit, narrowing
from tempqa.link.routes import Route
from tempqa.link.venues import places_around
from tempqa.logic import Node, Text, Var, call
from tempqa.result import Link

_ROUTES = 5
_GOOD_FIT = 0.5


class ByRelation:
    def __init__(self, context: Context, fact: Fact, bound: Bound, parts: Parts) -> None:
        self._context, self._fact, self._bound, self._parts = context, fact, bound, parts
        self._marks = context.marks
        self._open = [slot for slot in fact.slots if not is_known(slot.node, bound, parts)]
        opened = [(slot,) for slot in self._open]
        #: What the question calls the things that are sought: the "club" of "which club".
        self._nouns = [
            other.words
            for other in parts.facts
            if other != fact and other.words
            if any([s.node for s in other.slots] == [own.node for own in o] for o in opened)
        ]

    def bindings(self) -> Iterator[Binding]:
        context, fact = self._context, self._fact
        known = [slot for slot in fact.slots if slot not in self._open]
        named = [slot for slot in known if is_named(slot.node, self._parts)]
        shortlist = context.named_relations(fact.words, *self._nouns)
        for origin in (named or known)[:2]:
            for sample, settled in context.meanings(origin.node, self._bound, self._parts):
                if sample.entities:
                    found = self._from(origin, sample, shortlist)
                    yield from (merged(settled, binding) for binding in found)

    def _from(self, origin: Slot, sample: Sample, shortlist: Sequence[str]) -> Iterator[Binding]:
        context, fact = self._context, self._fact
        others = [slot for slot in fact.slots if slot != origin]
        yield from self._dates(origin, sample, others)
        routes = [
            route
            for route in context.routes(sample.entities, shortlist)
            if route.last.relation not in context.kb.date_relations
            and not context.kb.is_scaffolding(route.last.relation)
            and not context.kb.is_of_a_row(route.last.relation)
        ]
        if not (others or fact.words):  # "who succeeded X": in one of X's series
            routes = [route for route in routes if any(edge.dated for edge in route.edges)]
        fits = {route: self._fit(route, is_verb_alone=not self._nouns) for route in routes}
        ranked = sorted(routes, key=lambda route: (-fits[route], -len(route.edges)))
        spoken = [route for route in ranked[:_ROUTES] if fits[route] >= PLAUSIBLE]
        is_said_otherwise = not (spoken and fits[spoken[0]] >= _GOOD_FIT)
        for route in ranked:
            for far in others or [None]:
                is_joined = far is not None and far not in self._open
                if route in spoken or is_joined or not fact.words or is_said_otherwise:
                    rest = [slot for slot in others if slot != far]
                    yield from self._along(origin, sample, route, far, rest, route in spoken)

    def _fit(self, route: Route, *, is_verb_alone: bool) -> float:
        words = [self._fact.words, *(() if is_verb_alone else self._nouns)]
        return max(self._context.fit(one, route.last.relation).same for one in words)

    def _dates(self, origin: Slot, sample: Sample, others: list[Slot]) -> Iterator[Binding]:
        """The words speak of a date that the argument has: "born", "came out"."""
        context, fact = self._context, self._fact
        asked = [s for s in others if s in self._open and s.node not in self._parts.sorts]
        is_a_noun = bool(fact.filling("owner")) and asked == fact.filling("subject")
        if not (fact.time or is_a_noun) or (self._open and not is_a_noun):
            return
        value = asked[0].node if asked else Var(f"{fact.handle}_date")
        rest = [slot for slot in others if slot not in asked]
        is_whole = is_named(origin.node, self._parts)
        options = []
        for relation, fit, share in timing.fitting_dates(context, fact.words, sample.entities):
            features = {
                "way=date": 1.0,
                "relation_misfit": surprise(fit),
                "uncovered" if is_whole else "undated_share": 1 - share,
                "date_as_a_thing": float(bool(asked)),
                "date_holds_now": float(fact.time == "now"),
                "date_with_more": float(bool(rest)),
                "edge_of_a_date": float(fact.time == "edge"),
            }
            atom = context.atom(relation, fact.handle, origin.node, value)
            link = Link(fact.words, relation, "", fit)
            samples = {value: Sample((), relation, is_literal=True)}
            options.append(Binding((atom,), features, samples=samples, relations=(link,)))
        if fact.time == "edge" and not others:  # "the war began"
            edges = (r for pair in self._marks.lifetimes for r in pair if r)
            fit = max(context.fit(fact.words, relation).same for relation in edges)
            features = timing.own_time(context, sample.entities, "verb")
            if fit >= PLAUSIBLE and "undated_name" not in features:
                features |= {"way=own time": 1.0, "relation_misfit": surprise(fit)}
                options.append(Binding((), features, origin.node))
        for option in options:
            yield from self._with(option, rest, None, origin.node, sample)

    def _along(
        self,
        origin: Slot,
        sample: Sample,
        route: Route,
        far: Slot | None,
        rest: list[Slot],
        is_spoken: bool,
    ) -> Iterator[Binding]:
        context, fact = self._context, self._fact
        relation = route.last.relation
        for reached, end, things in self._far_ends(sample, route, far, is_spoken):
            is_joined = far is not None and far not in self._open
            middle = Var(f"{fact.handle}_edition")
            nodes = [origin.node, *[middle] * bool(route.middles), end]
            if enclosed := self._enclosed(origin, route, sample):
                nodes[0] = enclosed
            handles = [Var(f"{fact.handle}_of"), fact.handle][-len(route.steps) :]
            atoms = [
                context.atom(step.relation, handle, *(pair if step.forward else pair[::-1]))
                for step, handle, pair in zip(route.steps, handles, pairwise(nodes), strict=True)
            ]
            atoms += [call("within", enclosed, origin.node)] if enclosed else []
            sides = [(nodes[0], sample.entities), (end, things)]
            ends = dict(
                zip(("subject", "value")[:: 1 if route.last.forward else -1], sides, strict=True)
            )
            if route.middles:
                ends = {"edition": (middle, route.middles)}
            dated = sum(edge.dated for edge in route.edges) / len(route.edges)
            fit = context.fit(fact.words, relation).same
            by_noun = self._fit(route, is_verb_alone=False)
            by_kind = 0.0
            if fact.words and fit < _GOOD_FIT and far and fact.filling("owner") and not is_joined:
                by_kind = kind_fit(context, fact.words, things)  # "X's films"
            if fact.words and not (is_spoken or is_joined or by_kind >= _GOOD_FIT or fact.time):
                continue
            for timed, by_date in timing.timings(context, fact, relation, dated, ends):
                if far is None and timed.time and not route.middles:
                    continue  # it would be the date of something that the question leaves unnamed
                best = max(fit, by_kind, by_date)
                if fact.words and max(best, by_noun) < PLAUSIBLE and not is_joined:
                    continue
                features = {
                    "way=relation" if fact.words else "way=unspoken": 1.0,
                    "joined_misfit" if is_joined else "relation_misfit": surprise(best)
                    if fact.words
                    else 0.0,
                    "said_by_noun": max(0.0, surprise(best) - surprise(by_noun)) * bool(fact.words),
                    "said_by_kind": float(by_kind > max(fit, by_date)),
                    "said_by_date": float(by_date > max(fit, by_kind) and fit < _GOOD_FIT),
                    **self._shape(origin, sample, route, far, things),
                }
                link = Link(fact.words, relation, "", fit)
                hops = tuple(Link("", step.relation, "", 1.0) for step in route.steps[:-1])
                own = Binding(tuple(atoms), features, relations=(*hops, link))
                whole = merged(merged(own, reached), timed)
                sought = far if far in self._open else None
                if by_kind > fit:
                    whole = merged(whole, narrowing(context, fact, end, things))
                about = (end, Sample(things)) if sought else (origin.node, sample)
                yield from self._with(whole, rest, route, *about)

    def _enclosed(self, origin: Slot, route: Route, sample: Sample) -> Var | None:
        """What was born or lies in a place may be recorded in any part of it."""
        places = (self._marks.birthplace, self._marks.deathplace)
        is_to_a_place = not route.last.forward and route.last.relation in places
        is_one = isinstance(origin.node, Text) and len(sample.entities) == 1
        return Var(f"{self._fact.handle}_place") if is_to_a_place and is_one else None

    def _far_ends(
        self, sample: Sample, route: Route, far: Slot | None, is_spoken: bool
    ) -> Iterator[tuple[Binding, Node, tuple[str, ...]]]:
        """What stands at the far end, with a sample of it."""
        context, fact, ends = self._context, self._fact, tuple(route.ends)
        found = Sample(ends, route.last.relation, is_literal=not ends)
        if far is None:
            yield Binding(features={"unnamed_end": 1.0}), Var(f"{fact.handle}_value"), ends
        elif far in self._open:
            sort = self._parts.sorts.get(far.node)  # type: ignore[call-overload]
            if found.is_literal == (sort == "amount") or not sort:
                yield Binding(samples={far.node: found}), far.node, ends
        elif isinstance(far.node, Text) and far.node not in self._bound.names:
            yield from self._named_ends(sample, route, far.node, is_spoken)
        elif ends:
            for other, settled in context.meanings(far.node, self._bound, self._parts):
                share = self._share_reached(sample, route, other.entities)
                is_whole = is_named(far.node, self._parts)
                if share and is_whole:
                    features = {"uncovered": 1 - share}
                elif share or not is_whole:
                    features = {"unmet_in_sample": float(not share)}
                else:
                    features = {"no_such_fact" if fact.may_fail else "unmet": 1.0}
                if share or is_spoken:
                    yield merged(settled, Binding(features=features)), far.node, other.entities

    def _named_ends(
        self, sample: Sample, route: Route, name: Text, is_spoken: bool
    ) -> Iterator[tuple[Binding, Node, tuple[str, ...]]]:
        context, fact = self._context, self._fact
        if not route.ends:
            return
        met = context.names.among(name.value, route.ends)
        others = context.names.of(name.value)[:3] if is_spoken else []
        met += [
            m for m in others if m not in met and self._share_reached(sample, route, m.entities)
        ]
        for mention in met[:3]:
            yield Binding(names={name: mention}), name, mention.entities
        if met or not is_spoken:
            return
        is_to_places = route.last.forward and route.last.relation in (
            *(self._marks.birthplace, self._marks.deathplace, *self._marks.containers),
        )
        around = places_around(context.kb, route.ends[:20]) if is_to_places else set()
        for mention in others[:2]:
            is_around = mention.entities[0] in around
            features = {"no_such_fact" if fact.may_fail else "unmet": float(not is_around)}
            if is_to_places:
                place = Var(f"{fact.handle}_place")
                atoms = (call("within", place, name),)
                yield Binding(atoms, features, names={name: mention}), place, tuple(route.ends)
            else:
                features["unlike_ends"] = float(not self._is_alike(route, mention.entities))
                yield Binding(features=features, names={name: mention}), name, mention.entities

    def _share_reached(self, sample: Sample, route: Route, things: Sequence[str]) -> float:
        reached = set(things).intersection(route.ends)
        if not route.last.forward and not route.middles:  # a sample may lack them
            edges = self._context.facts_of(things)
            own = (e for e in edges if e.relation == route.last.relation)
            reached |= {edge.subject for edge in own if edge.entity in sample.entities}
        return len(reached) / max(1, len(things))

    def _is_alike(self, route: Route, things: Sequence[str]) -> bool:
        """Whether they stand at that end of any fact of the relation."""
        relation = route.last.relation
        if route.last.forward:
            return any(self._context.kb.incoming((one, relation) for one in things).values())
        return any(edge.relation == relation for edge in self._context.facts_of(things))

    def _shape(
        self, origin: Slot, sample: Sample, route: Route, far: Slot | None, things: Sequence[str]
    ) -> dict[str, float]:
        context, fact, marks = self._context, self._fact, self._marks
        relation, forward = route.last
        features = {
            "hops": float(len(route.steps) - 1),
            "incoming": float(not forward),
            "few_facts": 1 / math.sqrt(len(route.edges)),
            "not_a_post": float(not fact.words and relation not in marks.posts),
        }
        if is_named(origin.node, self._parts) and not route.middles:
            having = {edge.subject if forward else edge.entity for edge in route.edges}
            features["uncovered"] = 1 - len(having) / len(sample.entities)
        if fact.words and far and origin.role != far.role and relation not in marks.partnerships:
            is_subject = (origin.role == "subject") == forward  # the doer is the relation's subject
            is_own_way = not is_subject if fact.filling("owner") else is_subject
            own = context.fit(fact.words, relation)
            if own.same >= PLAUSIBLE:
                chance = own.forward if is_own_way else 1 - own.forward
                features["joined_reversed" if far not in self._open else "reversed"] = surprise(
                    min(1.0, 2 * chance)
                )
        if far in self._open and far and things:
            sort = self._parts.sorts.get(far.node)  # type: ignore[call-overload]
            if sort in ("who", "where"):
                features[f"sort={sort} {context.are_people(things)}"] = 1.0
        return combined(features)

    def _with(
        self, binding: Binding, rest: list[Slot], route: Route | None, about: Node, sample: Sample
    ) -> Iterator[Binding]:
        state = self._context, self._fact, self._bound, self._parts
        return further_slots(*state, binding, rest, route, about, sample)
