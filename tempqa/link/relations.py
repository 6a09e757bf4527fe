"""Relation linking: the facts that one frame may mean, best first."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from tempqa.kb.knowledge_base import INCOMING_SAMPLE, KnowledgeBase
from tempqa.kb.matching import variants
from tempqa.link import thesaurus
from tempqa.link.castings import Caster, Casting
from tempqa.link.cues import NO_FIT, Cues, Fit
from tempqa.link.frames import Frame
from tempqa.link.kinds import Kinds, Trait, type_mismatch
from tempqa.link.links import FrameLink, best_links, term_for, write_atoms
from tempqa.link.mentions import Mention
from tempqa.link.routes import Route, Step, find_routes, own_dates
from tempqa.link.timing import cued_date, date_fit, name_time_mismatch, route_timing
from tempqa.link.venues import hosts_around, places_around
from tempqa.link.weights import WEIGHTS, combined
from tempqa.logic import Var, call
from tempqa.result import Link
from tempqa.text import STOPWORDS, fold, stem, stems
from tempqa.understand.verbs import LIGHT_VERBS
from tempqa.understand.vocabulary import KINDS, TENURES, singular

_CASTINGS = 12
_CLOSE = 1.4
_ROUTES = 3
_GLANCE = 4  # ends that are looked at to judge a route
_SURVEY = 40  # and to choose its filter
_LIGHT = frozenset(map(stem, LIGHT_VERBS | {"be", "have", "office", "happen", "do", "use"}))
# A national side runs beside a club career, and is not a step in it.
_CONCURRENT = "national"
# "X's career" and "the presidency of X" did not begin when X did.
_NO_LIFETIME = TENURES | {"career", "job", "work"}

_Names = Mapping[str, tuple[str, ...]]


class FrameLinker:
    def __init__(
        self,
        kb: KnowledgeBase,
        frame: Frame,
        mentions: Sequence[Mention],
        has_rival: bool = False,
        allowed: frozenset[str] | None = None,
        chosen: Link | None = None,
    ) -> None:
        """`chosen` is the relation that the user says some of the words mean."""
        self._chosen = chosen
        self._kb, self._frame, self._has_rival, self._allowed = kb, frame, has_rival, allowed
        self._caster = Caster(kb, frame, mentions)
        self._marks = kb.schema.landmarks
        self._kind = [singular(word) for word in fold(frame.kind) if word not in STOPWORDS]
        self._verb = Cues.of(fold(frame.verb or "") if frame.verb != "type" else ())
        self._is_light = self._verb.stems <= _LIGHT

    def links(self) -> list[FrameLink]:
        if not self._frame.tokens and not self._frame.given:
            return list(self._date_of_target())
        found: list[FrameLink] = []
        pairs = list(self._caster.pairs)
        if len(pairs) > _CASTINGS:  # among many namesakes, try first those that a fact joins
            close = [(a, b) for most, a, b in pairs if b and most > pairs[0][0] - _CLOSE]
            self._kb.outgoing(mention.entities[0] for pair in close for mention in pair)
            joined = [pair for pair in close if self._caster.are_adjacent(*pair)]
            pairs.sort(key=lambda pair: pair[1:] not in joined)
        for most, origin, other in pairs[:_CASTINGS]:
            # What is further behind than this could not win even by having the only answer.
            if found and most < max(link.score for link in found) + WEIGHTS["no_answer"]:
                continue
            if casting := self._caster.cast(origin, other):
                found += self._name(casting) if self._frame.is_name else self._facts(casting)
        return best_links(found)

    def _name(self, casting: Casting) -> Iterator[FrameLink]:
        mismatch = name_time_mismatch(self._kb, casting.origin.entities[0], self._frame.time)
        beside = self._frame.words(self._frame.content - casting.origin.span)
        if mismatch is not None and _NO_LIFETIME.isdisjoint(beside):
            features = {"undated_name": mismatch, "loose_words": len(casting.left)}
            term = term_for(self._kb, casting.origin)
            yield FrameLink((), term, combined(casting.features, features), casting.mentions)

    def _date_of_target(self) -> Iterator[FrameLink]:
        """For "was released in 2005", said of things that another frame finds."""
        frame = self._frame
        if not (frame.target and frame.handle and frame.time):
            return
        relation = cued_date(self._kb, self._verb)
        if self._chosen:
            relation = self._chosen.iri if self._chosen.iri in self._kb.date_relations else None
        if not self._chosen and (frame.verb == "happen" or (relation or "") == self._marks.moment):
            yield FrameLink((), frame.target, {})  # any date of its own will do
        elif relation:
            date = Var(f"{frame.handle}_date")
            atom = call(self._kb.shorten(relation), frame.handle, frame.target, date)
            yield FrameLink((atom,), date, {}, (), ((frame.verb or "", relation, 1.0),))

    def _facts(self, casting: Casting) -> Iterator[FrameLink]:
        kb, frame = self._kb, self._frame
        described = [*casting.left, *self._kind]
        cues = Cues(Cues.of(described).stems | self._verb.stems)
        others = casting.other.entities if casting.other else ()
        date = cued_date(kb, self._verb) if frame.time else None
        if date and not (
            self._chosen or frame.target or casting.other or described
        ):  # "when did X die"
            routes = own_dates(kb, casting.origin.entities)
        else:
            shortlist = sorted(self._allowed) if self._allowed else cues.shortlist(kb)
            routes = find_routes(kb, casting.origin.entities, shortlist, others)
        routes = [route for route in routes if self._is_usable(route, casting)]
        entries = kb.lexicon.entries({route.last.relation for route in routes})
        names = {relation: entry.names for relation, entry in entries.items()}

        # The verb has to be accounted for, by the relation or by the date that it speaks of.
        owed = self._verb.stems - _LIGHT
        owed -= date_fit(kb, self._verb, date).explained if date else set()
        fits = [(self._fit(route, casting, cues, names), route) for route in routes]
        fitting = [(fit, route) for fit, route in fits if fit.quality and owed <= fit.explained]
        if frame.target and described and not owed and not any(f.quality > 0.5 for f, _ in fitting):
            fitting = self._by_kind(routes, described) or fitting
        fitting.sort(key=lambda pair: (-pair[0].quality, -len(pair[1].edges)))
        fitting = [
            pair for pair in fitting[:_ROUTES] if pair[0].quality > fitting[0][0].quality - 0.4
        ]

        size = _SURVEY if frame.target and (described or self._has_rival) else _GLANCE
        samples = [list(others) or route.ends[:size] for _, route in fitting]
        if fitting:
            middles = (middle for _, route in fitting for middle in route.middles)
            Kinds.prefetch(kb, [*casting.origin.entities, *middles, *chain(*samples)])
        for (fit, route), ends in zip(fitting, samples, strict=True):
            if link := self._link(casting, route, fit, Kinds(kb, ends), cues, names):
                yield link

    def _is_usable(self, route: Route, casting: Casting) -> bool:
        frame = self._frame
        if self._allowed is not None and route.last.relation not in self._allowed:
            return False
        if route.last.relation in self._kb.date_relations:
            return bool(frame.time) and not (frame.target or casting.other or route.middles)
        return casting.other is None or frame.may_be_false or self._reaches(route, casting.other)

    def _reaches(self, route: Route, other: Mention) -> bool:
        if set(other.entities).intersection(route.ends) or self._surrounds(route, other):
            return True
        targets = [(entity, route.last.relation) for entity in other.entities if route.middles]
        return any(self._kb.incoming(targets).values())

    def _surrounds(self, route: Route, other: Mention | None) -> bool:
        """Whether the editions of a series were held within the place that is named as a host."""
        if not (other and other.query is None and route.middles and self._is_where(route)):
            return False
        return other.entities[0] in places_around(self._kb, route.ends[:_SURVEY])

    def _is_where(self, route: Route) -> bool:
        return route.last.forward and route.last.relation in self._marks.containers

    def _fit(self, route: Route, casting: Casting, cues: Cues, names: _Names) -> Fit:
        frame, step, marks = self._frame, route.last, self._marks
        if self._chosen:
            return Fit(1.0, self._verb.stems.union(stems(self._chosen.words)))
        if frame.verb == "type":  # a class is a starting point only if it is small
            is_members = route.steps == (Step(marks.instance_of or "", False),)
            return Fit(0.8 * (is_members and len(route.edges) < INCOMING_SAMPLE), frozenset())
        is_holder = route.steps == (Step(marks.holds_office or "", False),)
        if casting.origin.part == "role" or casting.origin.span & frame.role:  # it is the post
            is_listed = step.forward and step.relation == marks.has_holder
            return Fit(1.0 if is_holder else 0.8 * is_listed, self._verb.stems)
        if is_holder and self._is_light and not frame.role:
            return Fit(0.8, frozenset())
        fit = cues.fit(self._kb, step.relation, names)
        # "The father of X" is the value of X's "father", and the subject of "father of".
        is_plain_role = len(frame.role) <= len(fit.explained)  # not "X's film as director"
        if (
            frame.role
            and is_plain_role
            and step.relation not in marks.partnerships
            and fit.names_value is not None
        ):
            return fit if step.forward == fit.names_value else NO_FIT
        is_of_a_kind = casting.other and KINDS.issuperset(frame.words(frame.role))
        if (
            not fit.quality
            and self._is_light
            and not route.middles
            and (is_of_a_kind or not frame.role)
        ):
            if casting.other:
                return Fit(0.5 if step.relation in marks.traits else 0.7, frozenset())
            if frame.target and not step.forward and any(edge.dated for edge in route.edges):
                return Fit(0.4, frozenset())
        return fit

    def _by_kind(self, routes: list[Route], described: list[str]) -> list[tuple[Fit, Route]]:
        """The routes that only the kind of their ends speaks for: "X's first album"."""
        beside = (*self._marks.successors, *self._marks.predecessors)  # a sequel is not "of" a film
        routes = [r for r in routes if not r.middles and r.last.relation not in beside]
        Kinds.prefetch(self._kb, [end for route in routes for end in route.ends[:_GLANCE]])
        parts = [Step(relation, False) for relation in self._marks.editions]
        return [
            (
                Fit(
                    0.5 + 0.01 * min(len(route.ends), 10) + 0.2 * (route.last in parts), frozenset()
                ),
                route,
            )
            for route in routes
            if Kinds(self._kb, route.ends[:_GLANCE]).is_a(described[-1])
        ]

    def _link(
        self, casting: Casting, route: Route, fit: Fit, ends: Kinds, cues: Cues, names: _Names
    ) -> FrameLink | None:
        kb, frame = self._kb, self._frame
        described = [*casting.left, *self._kind]
        hosts = self._hosts(route)
        kinds = Kinds(kb, [*route.ends[:_SURVEY], *hosts]) if hosts else ends
        traits = kinds.traits(described) if frame.target or casting.other else []
        timing = route_timing(kb, frame, route, casting.origin.entities, ends, cues)
        explained = fit.explained.union(timing.explained, *(trait.explained for trait in traits))
        dates_a_stranger = (
            timing.explained and timing.of == "end" and not (frame.target or casting.other)
        )
        if dates_a_stranger or not self._verb.stems <= explained | _LIGHT:
            return None
        loose = [word for word in described if stem(word) not in explained]
        hinted = {s for name in names.get(route.last.relation, ()) for s in stems(name)}
        # A noun for a kind is no objection if the KB types nothing here, or names both ends.
        is_moot = casting.other or (
            frame.target and route.ends and not ends.values(self._marks.instance_of)
        )
        if not casting.other and any(
            word in KINDS and stem(word) in fit.explained for word in described
        ):
            is_moot = False  # in "which film did X win an award for", the award is no film
        for word in loose:
            is_excused = is_moot if word in KINDS else stem(word) in hinted
            if not (is_excused or stem(word) in thesaurus.SLIGHT):
                return None
        features = {
            "relation_mismatch": 1 - fit.quality + 0.02 * (not route.last.forward),
            "hops": len(route.steps) - 1,
            "loose_words": len(loose),
            "type_mismatch": type_mismatch(frame, ends),
            "time_mismatch": timing.mismatch,
            "no_such_fact": float(bool(casting.other and not self._reaches(route, casting.other))),
        }
        filters = [t for t in traits if frame.target and self._narrows(t, route, fit, names)]
        filters = traits if hosts else filters
        if frame.target and self._has_rival and not filters:
            filters = self._same_series(ends)
        by_venue = bool(hosts) or self._surrounds(route, casting.other)
        atoms, time = write_atoms(kb, frame, casting, route, timing, filters, by_venue=by_venue)
        words = (*fold(frame.verb or ""), *frame.words(frame.role), *self._kind)
        said = " ".join(
            dict.fromkeys(w for w in words if stem(w) in fit.explained or not fit.explained)
        )
        said = self._chosen.words if self._chosen else said
        relations = [(said * (s is route.last), s.relation, fit.quality) for s in route.steps]
        relations += [("", timing.relation, 1.0)] if timing.relation else []
        return FrameLink(
            atoms, time, combined(casting.features, features), casting.mentions, tuple(relations)
        )

    def _hosts(self, route: Route) -> list[str]:
        if not (self._frame.is_placed and self._kind and self._is_where(route)):
            return []
        return hosts_around(self._kb, route.ends[:_SURVEY], self._kind[-1])

    def _narrows(self, trait: Trait, route: Route, fit: Fit, names: _Names) -> bool:
        """A club's manager is a manager, and what is won an award, however the KB types them."""
        if trait.relation != self._marks.instance_of:
            return trait.excludes and not trait.explained <= fit.explained
        label = names.get(route.last.relation, ("",))[0] if route.last.forward else ""
        implied = {stem(form) for word in fold(label) for form in variants(word)}
        return trait.excludes and not trait.explained <= implied

    def _same_series(self, ends: Kinds) -> list[Trait]:
        types = ends.values(self._marks.instance_of)
        labels = self._kb.labels(types)
        beside = set().union(*(types[t] for t in types if _CONCURRENT in fold(labels[t])))
        within = tuple(sorted(t for t in types if not types[t] & beside))
        if not (beside and within and self._marks.instance_of):
            return []
        return [Trait(self._marks.instance_of, within, frozenset(), excludes=True)]
