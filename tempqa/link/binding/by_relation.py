"""Binds a fact to a relation that one of its arguments really has, in either direction."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from tempqa.kb.schema import Edge
from tempqa.link.binding import timing
from tempqa.link.binding.bindings import Binding, Sample, merged, surprise
from tempqa.link.binding.context import GOOD_FIT, PLAUSIBLE
from tempqa.link.binding.facts import Slot
from tempqa.link.binding.far_ends import FarEnd, FarEnds
from tempqa.link.binding.further import further_slots
from tempqa.link.binding.kinds import kind_fits, narrowing, only_people
from tempqa.link.binding.site import Site
from tempqa.link.binding.titles import Titles
from tempqa.link.routes import Route
from tempqa.logic import Call, Lambda, Node, Number, Text, Var, call
from tempqa.result.records import Link

_ROUTES = 4
#: A route whose fit is under this share of the best one's is not followed.
_SHARE_OF_BEST = 0.2
_UNSPOKEN_ROUTES = 8
_EDITIONS_READ = 3
_MARGIN = 1.5
_MOST_OUTSAID = 3.0


class _Fits(NamedTuple):
    """How well a route is spoken of: by the fact's words, by another noun, by its ends' kind."""

    words: float
    noun: float
    kind: float = 0.0


def by_relation(site: Site) -> Iterator[Binding]:
    if site.fact.is_a_kind:
        return
    best = -math.inf
    for origin, sample, settled in site.origins():
        # What a namesake's name alone puts this far behind, no fact of it could make up.
        if site.context.merit(settled) > best - _MARGIN:
            for binding in _FromOrigin(site, origin, sample).bindings():
                yield (whole := merged(settled, binding))
                best = max(best, site.context.merit(whole))


def _to(route: Route, end: FarEnd) -> Sequence[Edge]:
    """Its facts that reach that end; or all, if the sample has none of them."""
    reaching = (e for e in route.edges if {e.subject, e.entity}.intersection(end.things))
    return list(reaching) or route.edges


class _FromOrigin:
    def __init__(self, site: Site, origin: Slot, sample: Sample) -> None:
        self._site, self._origin, self._sample = site, origin, sample
        self._context, self._fact, self._marks = site.context, site.fact, site.context.marks
        self._others = [slot for slot in site.fact.slots if slot != origin]
        self._richest = 1
        #: The fit of the relation that the words speak of best, whether it has the fact or not.
        self._best_said = 0.0
        sort = site.parts.sorts.get(site.fact.handle)
        #: If the fact is a thing's own record of what came next, or before.
        self._side = sort if sort in ("next", "previous") else None

    def bindings(self) -> Iterator[Binding]:
        context, fact, site = self._context, self._fact, self._site
        if not (self._others or fact.is_read or fact.may_fail or not fact.is_a_noun):
            return  # a noun by itself says what a thing is, and not that it has something
        if self._side:
            routes = context.routes(
                self._sample.entities, self._marks.successors + self._marks.predecessors
            )
            routes = [route for route in routes if self._fits(route).words]
        else:
            shortlist = context.named_relations(fact.words, *site.nouns)
            routes = context.routes(self._sample.entities, shortlist)
            if more := self._of_its_editions(routes):
                routes = context.routes(self._sample.entities, (*shortlist, *more))
        if not (self._others or fact.words):  # "who succeeded X": in one of X's series
            routes = [route for route in routes if any(edge.dated for edge in route.edges)]
        fits = self._with_kinds(routes, [self._fits(route) for route in routes])
        best = max(map(max, fits), default=0.0)
        named = set(context.named_relations(fact.words)) - context.kb.date_relations
        said = [*(own.words for own in fits), *(context.fit(fact.words, r).same for r in named)]
        self._best_said = max(said, default=0.0)
        least = max(PLAUSIBLE, _SHARE_OF_BEST * best)
        ranked = sorted(
            zip(routes, fits, strict=True), key=lambda p: (-max(p[1]), -len(p[0].edges))
        )
        spoken = sum(max(own) >= least for _, own in ranked[:_ROUTES])
        unspoken = ranked[spoken:]
        fitting = (route for route, own in ranked[:spoken] if max(own) >= GOOD_FIT)
        self._richest = max(map(self._wealth, fitting), default=1)
        ends = FarEnds(site, self._sample, routes)

        far: Slot | None
        for far in self._others or (None,):
            rest = [slot for slot in self._others if slot != far]
            followed = ranked[:spoken]
            if far and far not in site.open:
                followed = followed + [pair for pair in unspoken if ends.joins(pair[0], far)]
            elif not fact.words:
                followed = followed or sorted(unspoken, key=lambda p: -len(p[0].edges))[:_ROUTES]
            elif far and best < GOOD_FIT:
                followed = followed + self._by_their_ends(unspoken)
            for route, own in followed:
                for end in ends.of(route, far, is_spoken=max(own) >= least):
                    yield from self._along(route, own, far, end, rest)

    def _of_its_editions(self, routes: Sequence[Route]) -> list[str]:
        """The relations of a series' editions that the words fit but do not name: "lifted"."""
        context, series = self._context, self._marks.series
        if any(route.middles and self._fits(route).words >= GOOD_FIT for route in routes):
            return []
        incoming = (route for route in routes if not (route.last.forward or route.middles))
        editions = [end for r in incoming if r.last.relation in series for end in r.ends]
        if not (editions and self._fact.words and self._others):
            return []
        relations = {e.relation for e in context.facts_of(editions[:_EDITIONS_READ]) if e.entity}
        context.kb.lexicon.entries(relations)
        return [r for r in sorted(relations) if context.fit(self._fact.words, r).same >= PLAUSIBLE]

    def _wealth(self, route: Route) -> int:
        """How many facts it has that could serve."""
        return max(1, sum(edge.dated or not self._fact.time for edge in route.edges))

    def _fits(self, route: Route) -> _Fits:
        relation = route.last.relation
        if side := self._side:
            is_onwards = (side == "next") == (self._origin.role == "object")
            forward = is_onwards == route.last.forward
            own = self._marks.successors if forward else self._marks.predecessors
            return _Fits(float(relation in own and not route.middles), 0.0)
        by_noun = max((self._context.fit(n, relation).same for n in self._site.nouns), default=0.0)
        return _Fits(self._context.fit(self._fact.words, relation).same, by_noun)

    def _with_kinds(self, routes: Sequence[Route], fits: list[_Fits]) -> list[_Fits]:
        """Someone's "films" are as much those of one role that the word may mean as of another."""
        fact, context = self._fact, self._context
        if not (fact.is_a_noun and self._site.open and self._others):
            return fits
        roles = [
            at
            for at, route in enumerate(routes)
            if fits[at].words >= PLAUSIBLE and not (route.last.forward or route.middles)
        ]
        if len(roles) < 2 or not context.are_people(self._sample.entities):
            return fits
        kinds = kind_fits(context, fact.words, [routes[at].ends for at in roles])
        fitting = {at: kind for at, kind in zip(roles, kinds, strict=True) if kind >= GOOD_FIT}
        return [
            own._replace(words=max(own.words, fitting.get(at, 0))) for at, own in enumerate(fits)
        ]

    def _by_their_ends(self, routes: list[tuple[Route, _Fits]]) -> list[tuple[Route, _Fits]]:
        """Those that only the kind of their ends speaks for: "X's films", "which film did X do"."""
        fact = self._fact
        nouns = [fact.words] if fact.is_a_noun else self._site.nouns
        beside = (*self._marks.successors, *self._marks.predecessors)  # a sequel is not "of" a film
        plain = [p for p in routes if p[0].ends and p[0].last.relation not in beside]
        plain = sorted(plain, key=lambda pair: -len(pair[0].ends))[:_UNSPOKEN_ROUTES]
        if not nouns:
            return plain[:2] if timing.speaks_of_a_date(self._context, fact) else []
        kinds = kind_fits(self._context, nouns[0], [route.ends for route, _ in plain])
        fitting = [
            (r, own._replace(kind=kind)) for (r, own), kind in zip(plain, kinds, strict=True)
        ]
        return [pair for pair in fitting if pair[1].kind >= GOOD_FIT][:_ROUTES]

    def _along(
        self, route: Route, fits: _Fits, far: Slot | None, end: FarEnd, rest: Sequence[Slot]
    ) -> Iterator[Binding]:
        context, fact, site = self._context, self._fact, self._site
        is_sought = far in site.open
        start, atoms = self._atoms(route, end.node)
        sides = ("subject", "value") if route.last.forward else ("value", "subject")
        dated_by = {sides[0]: (start, self._sample.entities), sides[1]: (end.node, end.things)}
        if route.middles:
            dated_by = {"edition": (Var(f"{fact.handle}_edition"), tuple(route.middles))}
        elif far is None:  # the date of something that is left unnamed is no answer
            is_an_occasion = self._is_an_occasion(route, fits, end.things)
            dated_by = {"occasion": (end.node, end.things)} if is_an_occasion else {}
        if route.middles and fact.time == "now":
            atoms = (*atoms, self._of_the_latest_edition(atoms[0]))
        dated = sum(edge.dated for edge in route.edges) / len(route.edges)
        by_kind = fits.kind if fact.is_a_noun else 0
        as_a_kind = self._fit_as_a_kind(route) if is_sought else None
        is_a_kind = by_kind or (as_a_kind or 0.0) >= GOOD_FIT
        narrowed = narrowing(context, fact, end.node, end.things) if is_a_kind else Binding()
        hops = (Link("", step.relation, "", 1.0) for step in route.steps[:-1])
        links = (*hops, Link(fact.words, route.last.relation, "", fits.words))
        shape = self._shape(route, far, end.things)
        outsaid = self._outsaid(fits) if far and not self._side else 0.0
        mentions = end.binding.names.values()
        is_one_of_many = any("name_one_of_many" in mention.features for mention in mentions)
        has_an_edge = fact.time in ("start", "end")
        is_all_named = bool(far and fact.words) and not (site.open or fact.may_fail)
        if far and not is_sought and not route.middles:
            shape["stated_backwards"] = (far.role == "subject") == route.last.forward
        is_undated = dated > 0 and not is_sought and not any(e.dated for e in _to(route, end))
        is_one, of_origin = len(self._sample.entities) == 1, f"time_of={sides[0]}"

        for timed, by_date in timing.timings(context, fact, route.last.relation, dated, dated_by):
            best = max(fits.words, by_kind, by_date) if fact.words else 1.0
            features = {
                "way=relation" if fact.words else "way=unspoken": 1.0,
                "relation_misfit" if is_sought or not far else "joined_misfit": surprise(best),
                f"outsaid {'sought' if is_sought else 'joined'} {by_date > fits.words}": outsaid,
                "said_by_noun": max(0.0, surprise(best) - surprise(max(fits.noun, fits.kind))),
                "said_by_kind": fits.kind > max(fits.words, fits.noun),
                "said_by_date": by_date > max(fits.words, by_kind) and fits.words < GOOD_FIT,
                "time_of_the_named": is_sought and is_one and bool(timed.features.get(of_origin)),
                "undated_among_the_dated": is_undated and "undated" in timed.features,
                "edge_of_a_named_end": is_all_named and has_an_edge and timed.time is not None,
                "reads_one_of_many": is_one_of_many and fact.is_read,
                "misfit_of_the_dated": surprise(best) if is_all_named and bool(fact.time) else 0,
                "ends_of_another_kind": as_a_kind is not None and as_a_kind < PLAUSIBLE,
                **shape,
            }
            whole = merged(Binding(atoms, features, relations=links), end.binding, timed, narrowed)
            about = (end.node, Sample(end.things)) if is_sought else (start, self._sample)
            yield from further_slots(site, whole, rest, route, *about)
            if is_sought and site.parts.sorts.get(end.node) == "who":
                for only in only_people(context, fact, end.node, end.things):
                    yield from further_slots(site, merged(whole, only), rest, route, *about)

    def _fit_as_a_kind(self, route: Route) -> float | None:
        """A band's "albums" speak of the relation, and are still not its singles."""
        context, marks, (relation, forward) = self._context, self._marks, route.last
        is_a_role = relation in (*marks.posts, *marks.partnerships, *marks.traits)
        if forward or is_a_role or not (self._fact.is_a_noun and self._fact.words):
            return None
        if context.are_people(route.ends) or not context.share_with(
            route.ends, [marks.instance_of]
        ):
            return None
        return kind_fits(context, self._fact.words, [route.ends])[0]

    def _is_an_occasion(self, route: Route, fits: _Fits, things: Sequence[str]) -> bool:
        """Whether the fact is recorded on the event at which it happened, as on an election."""
        is_said = self._fact.time and fits.words >= GOOD_FIT and not route.last.forward
        return bool(is_said and self._context.share_with(things, [self._marks.moment]))

    def _of_the_latest_edition(self, to_its_series: Call) -> Call:
        """A title is held until the next edition."""
        _, edition, series = to_its_series.args
        own, other, time = (Var(f"{self._fact.handle}_{x}") for x in ("any", "other", "held"))
        editions = Lambda(other, Call(to_its_series.name, (own, other, series)))
        dates = Lambda(other, Lambda(time, call("interval", time, other)))
        return call("among", edition, call("argmax", editions, dates, Number(0), Number(1)))

    def _outsaid(self, fits: _Fits) -> float:
        """To "direct" a film is not to act in it, since the KB has a relation for just that."""
        if self._best_said < GOOD_FIT:
            return 0.0
        return min(_MOST_OUTSAID, surprise(fits.words) - surprise(self._best_said))

    def _atoms(self, route: Route, end: Node) -> tuple[Node, tuple[Call, ...]]:
        """With what stands at their start."""
        handle, start, within = self._fact.handle, self._origin.node, ()
        places = (self._marks.birthplace, self._marks.deathplace)
        is_from_a_place = not route.last.forward and route.last.relation in places
        if is_from_a_place and isinstance(start, Text) and len(self._sample.entities) == 1:
            start = Var(f"{handle}_place")  # a birth may be recorded in any part of it
            within = (call("within", start, self._origin.node),)  # type: ignore[assignment]
        nodes = [start, Var(f"{handle}_edition"), end] if route.middles else [start, end]
        handles = [Var(f"{handle}_of"), handle][-len(route.steps) :]
        atoms = (
            self._context.atom(step.relation, own, *(pair if step.forward else pair[::-1]))
            for step, own, pair in zip(route.steps, handles, pairwise(nodes), strict=True)
        )
        return start, (*atoms, *within)

    def _is_fixed(self, route: Route) -> bool:
        """Who made a work, or where someone was born, needs no date and has no other values."""
        marks, facts = self._marks, self._context.facts_of(self._sample.entities)
        is_of_a_work = any(edge.relation == marks.release for edge in facts)
        is_dated = any(edge.dated for edge in route.edges)
        places = (marks.birthplace, marks.deathplace)
        return not is_dated and (is_of_a_work or route.last.relation in places)

    def _shape(self, route: Route, far: Slot | None, things: Sequence[str]) -> dict[str, float]:
        context, fact, marks, origin = self._context, self._fact, self._marks, self._origin
        relation, forward = route.last
        is_sought = far in self._site.open
        features: dict[str, float] = {
            "hops": len(route.steps) - 1,
            "incoming": not forward,
            "few_facts": is_sought / math.sqrt(len(route.edges)),
            "not_a_post": not fact.words and not far and relation not in marks.posts,
            "thinner": max(0.0, math.log(self._richest / self._wealth(route))) if is_sought else 0,
            "office_for_holder": relation in marks.head_offices,
            "post_by_its_body": marks.posts.get(relation) == "subject",
            "trait_as_a_relation": relation in marks.traits and not forward,
        }
        if not fact.time and is_sought and forward:
            features["fixed_for_good"] = self._is_fixed(route)
        if fact.time == "now" and route.middles:
            features["latest_edition"] = 1.0
        if fact.time == "end" and not fact.mark and relation in marks.partnerships:
            pair = (self._sample.entities, things)[:: 1 if forward else -1]
            features["ended_by_death"] = timing.is_ended_by_death(context, fact, relation, *pair)
        if fact.time == "now" and self._site.is_named(origin.node):
            ends = (marks.death, marks.dissolution)
            features["now_of_the_ended"] = context.share_with(self._sample.entities, ends)
        if fact.is_a_noun and fact.words and far and marks.posts.get(relation) == "subject":
            holders = things if forward else self._sample.entities
            if not (titles := Titles(context, fact.words)).is_the_label_of(relation):
                features["titled_otherwise"] = titles.share_without(holders)
        elif fact.words and (fact.is_a_noun or not far) and relation == marks.holds_office:
            features["title_is_another"] = Titles(context, fact.words).is_a_title()
        if self._site.is_named(origin.node) and not route.middles:
            having = {edge.subject if forward else edge.entity for edge in route.edges}
            features["uncovered"] = 1 - len(having) / len(self._sample.entities)
        own = context.fit(fact.words, relation)
        has_a_direction = far and origin.role != far.role and relation not in marks.partnerships
        if has_a_direction and not self._side and own.same >= PLAUSIBLE:
            doer_is_subject = (origin.role == "subject") == forward
            chance = own.forward if doer_is_subject != fact.is_a_noun else 1 - own.forward
            features["reversed" if is_sought else "joined_reversed"] = surprise(min(1, 2 * chance))
        if far and is_sought and things and (sort := self._site.parts.sorts.get(far.node)):
            features[f"sort={sort} {context.are_people(things)}"] = 1.0
        return features
