"""Links a frame by its words alone: the facts of each name, and how many words each explains.

`FrameLinker` rules a link out for any word that nothing accounts for. Here some may be spared.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from msgspec import Struct

from tempqa.copying import replace
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.link.castings import Casting
from tempqa.link.frame_words import FrameWords
from tempqa.link.frames import Frame
from tempqa.link.kinds import Kinds, Trait, type_mismatch
from tempqa.link.leftovers import Cover, Leftovers, Speaks
from tempqa.link.links import FrameLink, best_links, term_for, write_atoms
from tempqa.link.mentions import Mention, Span, is_whole
from tempqa.link.omissions import left_out, omissions
from tempqa.link.routes import Route, Step, find_routes
from tempqa.link.timing import name_time_mismatch, route_timing
from tempqa.link.weights import combined, score
from tempqa.logic import call
from tempqa.understand.vocabulary import KINDS, TITLES, singular
from tempqa.weights import Features, Wordings

_ORIGINS = 5
_TRIED = 12
_SURVEY = 20
_WELL_SPOKEN = 0.6
_NOTHING: Span = frozenset()


class _Option(Struct, frozen=True):
    """A fact of the origin, before the kinds and the dates of its ends are looked at."""

    origin: Mention
    left: Leftovers
    route: Route
    speaks: Speaks
    #: The fact's far end, if the words name it.
    other: Mention | None = None
    #: A qualifier, with the value that the words name; with none, its value is what is asked.
    detail: tuple[str, Mention | None] | None = None
    #: Words that are in the names of the answers: "which Oscar".
    shared: Span = _NOTHING

    @property
    def named(self) -> list[Mention]:
        return [m for m in (self.other, self.detail and self.detail[1]) if m]

    @property
    def asked_detail(self) -> str | None:
        return self.detail[0] if self.detail and not self.detail[1] else None


class LooseLinker:
    def __init__(
        self,
        kb: KnowledgeBase,
        frame: Frame,
        mentions: Sequence[Mention],
        wordings: Wordings,
        allowed: frozenset[str] | None = None,
    ) -> None:
        self._kb, self._frame, self._mentions, self._allowed = kb, frame, mentions, allowed
        self._vocabulary = FrameWords(frame, mentions, wordings)

    def links(self) -> list[FrameLink]:
        origins = self._origins()
        self._kb.outgoing(origin.entities[0] for origin in origins)
        options = [option for origin in origins for option in self._options(origin)]
        scored = [(score(f), o) for o in options if (f := self._features(o, None)) is not None]
        scored.sort(key=lambda pair: -pair[0])
        tried = [option for _, option in scored[:_TRIED]]
        Kinds.prefetch(self._kb, [end for option in tried for end in self._ends(option)])
        found = [*chain(*map(self._links, tried)), *chain(*map(self._own_time, origins))]
        return best_links(found)

    def _origins(self) -> list[Mention]:
        def merit(mention: Mention) -> float:
            telling = mention.span - self._vocabulary.everyday
            return mention.score + min(len(telling), 2) + 0.3 * len(mention.span)

        given = [mention for mention in self._mentions if mention.query]
        named = [m for m in self._mentions if not TITLES.issuperset(self._frame.words(m.span))]
        return given or sorted(named, key=merit, reverse=True)[:_ORIGINS]

    def _options(self, origin: Mention) -> Iterator[_Option]:
        left = Leftovers(self._kb, self._vocabulary, origin.span)
        shortlist = sorted(self._allowed) if self._allowed else left.shortlist()
        routes = [
            route
            for route in find_routes(self._kb, origin.entities, shortlist, ())
            if not route.middles and (self._allowed is None or route.last.relation in self._allowed)
        ]
        details = {value for route in routes for e in route.edges for _, value in e.qualifiers}
        covers = left.covers(details.union(*(route.ends for route in routes)))
        marks = self._kb.schema.landmarks
        for route in routes:
            if self._frame.target and route.last.relation in marks.successors + marks.predecessors:
                continue  # only the grammar can tell which of the two is meant
            option = _Option(origin, left, route, self._speaks(left, route.last, origin))
            if route.last.relation in self._kb.date_relations:
                yield from [] if self._frame.target or not option.speaks.named else [option]
                continue
            others = [_mention(left, end, covers[end]) for end in route.ends if end in covers]
            others = sorted(others, key=lambda other: -other.score - len(other.span))[:2]
            is_spoken_of = option.speaks.named or option.speaks.learned
            if is_spoken_of:
                yield replace(option, shared=_shared(route, covers))
            joined = [replace(option, route=_joining(route, o), other=o) for o in others]
            yield from [] if self._frame.target else joined
            for narrowed in [option] * bool(is_spoken_of) + joined:
                yield from self._with_details(narrowed, covers)

    def _speaks(self, left: Leftovers, step: Step, origin: Mention) -> Speaks:
        speaks = left.speaks_of(step.relation)
        is_post = step == Step(self._kb.schema.landmarks.holds_office or "", False)
        # "Valdoria" is in the name "President of Valdoria", and does not name that post.
        is_post &= is_whole(origin) or not TITLES.isdisjoint(self._frame.words(origin.span))
        if self._allowed:  # then it is what the verb means
            verb = (i for i in left.words if i >= len(self._frame.tokens))
            return Speaks(1.0, 1.0, speaks.span.union(verb))
        return Speaks(1.0, 1.0, speaks.span) if is_post else speaks

    def _with_details(self, option: _Option, covers: Mapping[str, Cover]) -> Iterator[_Option]:
        values = defaultdict(list)
        for qualifier, value in dict.fromkeys(q for e in option.route.edges for q in e.qualifiers):
            values[qualifier].append(value)
        taken = option.other.span if option.other else _NOTHING
        for qualifier, found in values.items():
            if self._frame.target and not self._points_away(qualifier, option.left):
                yield replace(option, detail=(qualifier, None))
            for value in found:
                is_named = value in covers and covers[value].span - taken
                if is_named and not (self._frame.target and option.other):
                    named = _mention(option.left, value, covers[value])
                    yield replace(option, detail=(qualifier, named))

    def _points_away(self, qualifier: str, left: Leftovers) -> bool:
        """ "Who replaced X" asks for X's successor, and "whom did X replace" for the other."""
        marks = self._kb.schema.landmarks
        is_past = any(left.words[i].endswith("ed") for i in left.speaks_of(qualifier).span)
        return qualifier in (marks.predecessors if is_past else marks.successors)

    def _explained(self, option: _Option, traits: Sequence[Trait]) -> Span:
        left = option.left
        spans = [option.speaks.span, option.shared, *(mention.span for mention in option.named)]
        spans += [left.speaks_of(option.detail[0]).span] if option.detail else []
        return _NOTHING.union(*spans, *(left.with_stems(trait.explained) for trait in traits))

    def _features(self, option: _Option, traits: Sequence[Trait] | None) -> Features | None:
        """Until the `traits` of the ends are known, any noun for a kind may turn out to be one."""
        names, explained = (option.origin, *option.named), self._explained(option, traits or ())
        if traits is None:
            explained |= {i for i, word in option.left.words.items() if singular(word) in KINDS}
        omitted = omissions(option.left, names, explained, has_both_ends=bool(option.named))
        if omitted is None:
            return None
        named, spoken = option.speaks.named, option.speaks.best
        if omitted["aside"] and not (self._frame.time and spoken >= _WELL_SPOKEN):
            return None  # without the aside, too little would be left to pick out an answer
        own = {"loose": 1.0, "backwards": float(not option.route.last.forward)}
        if option.other:
            own["link_unspoken"] = 1 - spoken
        else:
            own |= {"relation_unnamed": 1 - named, "relation_unspoken": 1 - spoken}
        if option.asked_detail:
            speaks = option.left.speaks_of(option.asked_detail)
            own["detail_asked"] = 1.0
            own["detail_unspoken"] = 0 if traits or traits is None else 1 - speaks.best
        return combined(*(name.features for name in names), omitted, own)

    def _ends(self, option: _Option) -> list[str]:
        if asked := option.asked_detail:
            pairs = (pair for edge in option.route.edges for pair in edge.qualifiers)
            return [value for qualifier, value in pairs if qualifier == asked][:_SURVEY]
        return option.route.ends[:_SURVEY]

    def _links(self, option: _Option) -> Iterator[FrameLink]:
        frame, ends = self._frame, Kinds(self._kb, self._ends(option))
        unexplained = option.left.words.keys() - self._explained(option, ())
        traits = ends.traits(frame.words(i for i in unexplained if i < len(frame.tokens)))
        traits += ends.traits(frame.kind.split())
        # A type is always kept. Another trait may be one that the KB does not record of everyone.
        types = [t for t in traits if t.relation == self._kb.schema.landmarks.instance_of]
        for kept in (traits, types) if types != traits else (traits,):
            if (features := self._features(option, kept)) is not None:
                yield self._link(option, ends, kept, features)

    def _link(
        self, option: _Option, ends: Kinds, traits: Sequence[Trait], features: Features
    ) -> FrameLink:
        kb, frame, left, route = self._kb, self._frame, option.left, option.route
        cues = left.cues_apart_from(_NOTHING.union(*(name.span for name in option.named)))
        dated_by = Kinds(kb, ()) if option.asked_detail else ends
        timing = route_timing(kb, frame, route, option.origin.entities, dated_by, cues)
        casting = Casting(option.origin, option.other, (), {})
        is_plain = frame.target and not option.asked_detail
        filters = [trait for trait in traits if trait.excludes and is_plain]
        host = frame if is_plain else replace(frame, target=None)
        atoms, time = write_atoms(kb, host, casting, route, timing, filters)
        relations = [(left.said(option.speaks.span), route.last.relation, option.speaks.best)]
        if option.detail:
            qualifier, value = option.detail
            term = term_for(kb, value) if value else frame.target
            assert frame.handle and term
            atoms += (call(kb.shorten(qualifier), frame.handle, term),)
            relations.append((left.said(left.speaks_of(qualifier).span), qualifier, 1.0))
        relations += [("", timing.relation, 1.0)] if timing.relation else []
        fit = {"time_mismatch": timing.mismatch, "type_mismatch": type_mismatch(frame, ends)}
        return FrameLink(
            atoms,
            time,
            combined(features, fit),
            (option.origin, *option.named),
            tuple(relations),
            tuple(left.said(left_out(left, self._explained(option, traits))).split()),
        )

    def _own_time(self, origin: Mention) -> Iterator[FrameLink]:
        """With no word for a relation, "when" asks for the thing's own time."""
        if self._frame.target:
            return
        left = Leftovers(self._kb, self._vocabulary, origin.span)
        omitted = omissions(left, [origin], _NOTHING, has_both_ends=False)
        if omitted is None or sum(omitted.values()) > 1:
            return
        mismatch = name_time_mismatch(self._kb, origin.entities[0], "event") or 0.0
        own = {"loose": 1, "link_unspoken": 1, "undated_name": mismatch}
        term, ignored = term_for(self._kb, origin), left.said(left_out(left, _NOTHING)).split()
        yield FrameLink(
            (), term, combined(origin.features, omitted, own), (origin,), (), tuple(ignored)
        )


def _mention(left: Leftovers, entity: str, cover: Cover) -> Mention:
    return Mention(cover.span, left.said(cover.span), (entity,), {"partial_name": 1 - cover.share})


def _joining(route: Route, other: Mention) -> Route:
    ends = ((edge.entity if route.last.forward else edge.subject, edge) for edge in route.edges)
    return replace(route, edges=tuple(edge for end, edge in ends if end in other.entities))


def _shared(route: Route, covers: Mapping[str, Cover]) -> Span:
    """The words that are in the name of every one of several ends."""
    spans = [covers[end].span if end in covers else _NOTHING for end in route.ends]
    return frozenset.intersection(*spans) if len(spans) > 1 else _NOTHING
