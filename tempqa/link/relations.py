"""Relation linking: the facts that one frame may mean, as KB-specific atoms."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.link import thesaurus
from tempqa.link.cues import Cues, Fit
from tempqa.link.entities import Mention
from tempqa.link.frames import Frame
from tempqa.link.kinds import Kinds, Trait
from tempqa.link.routes import Route, Step, find_routes
from tempqa.link.timing import Timing, cued_date, name_time_mismatch, route_timing
from tempqa.link.weights import Features, combined, score
from tempqa.logic import Call, Name, Node, Var, call
from tempqa.text import STOPWORDS, fold, stem, stems
from tempqa.understand.verbs import LIGHT_VERBS
from tempqa.understand.vocabulary import KINDS, singular

_KEPT = 5
_GLANCE = 6  # ends that are looked at to judge a route
_SURVEY = 80  # and to choose its filter
_LIGHT = frozenset(map(stem, LIGHT_VERBS | {"be", "have", "office", "happen", "do", "use"}))
# A national side runs beside a club career, and is not a step in it.
_CONCURRENT = "national"


@dataclass(frozen=True)
class FrameLink:
    """A frame in the KB's terms. For a bare name, `time` is the entity and there are no atoms."""

    atoms: tuple[Call, ...]
    #: What replaces the frame's variable in `interval`.
    time: Node | None
    features: Features
    mentions: tuple[Mention, ...] = ()
    #: (words, relation, quality)
    relations: tuple[tuple[str, str, float], ...] = ()

    @property
    def score(self) -> float:
        return score(self.features)


class FrameLinker:
    def __init__(
        self, kb: KnowledgeBase, frame: Frame, mentions: Sequence[Mention], has_rival: bool = False
    ) -> None:
        self._kb, self._frame, self._mentions = kb, frame, mentions
        self._has_rival = has_rival
        self._marks = kb.schema.landmarks
        self._kind = [singular(word) for word in fold(frame.kind) if word not in STOPWORDS]
        self._verb = Cues.of(fold(frame.verb or "") if frame.verb != "type" else ())

    def links(self) -> list[FrameLink]:
        """The best few, best first."""
        if self._frame.is_name:
            found = self._names()
        elif not self._frame.tokens and not self._frame.given:
            found = self._date_of_target()
        else:
            found = (link for mention in self._mentions for link in self._from(mention))
        best = {(link.atoms, link.time): link for link in sorted(found, key=lambda l: l.score)}
        return sorted(best.values(), key=lambda link: -link.score)[:_KEPT]

    def _names(self) -> Iterator[FrameLink]:
        for mention in self._mentions:
            left, features = self._left_over((mention,))
            mismatch = name_time_mismatch(self._kb, mention.entities[0], self._frame.time)
            slight = [word for word in left if stem(word) in thesaurus.SLIGHT]
            if mismatch is not None and left == slight:
                own = {"time_mismatch": mismatch, "loose_words": len(slight)}
                yield FrameLink((), self._term(mention), combined(features, own), (mention,))

    def _date_of_target(self) -> Iterator[FrameLink]:
        """ "... was released in 2005", of things that another frame finds."""
        frame = self._frame
        if not (frame.target and frame.handle and frame.time):
            return
        if relation := cued_date(self._kb, self._verb):
            date = Var(frame.handle.name + "_date")
            atom = call(self._kb.shorten(relation), frame.handle, frame.target, date)
            yield FrameLink((atom,), date, {}, (), ((frame.verb or "", relation, 1.0),))
        elif frame.verb == "happen":
            yield FrameLink((), frame.target, {})

    def _from(self, origin: Mention) -> Iterator[FrameLink]:
        frame = self._frame
        if origin.part == "holder" and (frame.target or len(frame.given) + len(frame.role) > 0):
            return
        others = [m for m in self._mentions if m is not origin and not m.span & origin.span]
        pairs: list[Mention | None] = [] if frame.target else list(others)
        routes: list[Route] | None = None
        for other in (None, *pairs):
            used = (origin, other) if other else (origin,)
            if sum(mention.query is not None for mention in used) < len(frame.given):
                continue
            left, features = self._left_over(used)
            if any(word.isdigit() for word in left) or self._hides_a_name(used, left):
                continue
            cues = Cues(Cues.of([*left, *self._kind]).stems | self._verb.stems)
            if routes is None:
                everything = Cues(cues.stems | Cues.of(self._words(frame.role - origin.span)).stems)
                nearby = [entity for m in others for entity in m.entities]
                routes = find_routes(self._kb, origin.entities, everything.shortlist(self._kb), nearby)
            entries = self._kb.lexicon.entries({route.last.relation for route in routes})
            names = {relation: entry.names for relation, entry in entries.items()}
            for route in routes:
                if link := self._along(route, origin, other, left, cues, names):
                    yield replace(link, features=combined(features, link.features))

    def _along(
        self,
        route: Route,
        origin: Mention,
        other: Mention | None,
        left: list[str],
        cues: Cues,
        names: Mapping[str, tuple[str, ...]],
    ) -> FrameLink | None:
        frame, kb = self._frame, self._kb
        is_date = route.last.relation in kb.date_relations
        if is_date and (frame.target or other or not frame.time or len(route.steps) > 1):
            return None
        is_true = other is None or self._reaches(route, other)
        if not (is_true or frame.may_be_false):
            return None
        fit = self._fit(route, origin, other, cues, names)
        described = [*left, *self._kind]
        if not fit.quality and not (frame.target and described):
            return None

        ends = list(other.entities) if other else route.ends
        kinds = Kinds(kb, ends[:_GLANCE])
        if fit.quality or kinds.traits(described):
            kinds = Kinds(kb, ends[:_SURVEY]) if described or self._has_rival else kinds
        traits = kinds.traits(described) if frame.target or other else []
        if not fit.quality:  # only the kind speaks for it: "X's first album"
            if not any(trait.relation == self._marks.instance_of for trait in traits):
                return None
            fit = Fit(0.45 + 0.1 * min(1, len(ends) / 10), frozenset())

        timing = route_timing(kb, frame, route, origin.entities, kinds, cues, is_date)
        explained = fit.explained.union(timing.explained, *(trait.explained for trait in traits))
        hinted = {s for name in names.get(route.last.relation, ()) for s in stems(name)}
        if not self._verb.stems <= explained | _LIGHT:
            return None
        loose = [word for word in described if stem(word) not in explained]
        is_untyped = bool(frame.target and ends) and not kinds.values(self._marks.instance_of)
        for word in loose:
            if stem(word) not in thesaurus.SLIGHT | hinted and not (is_untyped and word in KINDS):
                return None
        features = {
            "relation_mismatch": 1 - fit.quality + 0.02 * (not route.last.forward),
            "hops": len(route.steps) - 1,
            "loose_words": len(loose),
            "type_mismatch": self._type_mismatch(kinds),
            "time_mismatch": timing.mismatch,
            "no_such_fact": float(not is_true),
        }
        if frame.target and self._has_rival:
            traits += self._same_series(kinds, traits)
        return self._written(route, origin, other, timing, traits, features, fit, cues)

    def _fit(
        self,
        route: Route,
        origin: Mention,
        other: Mention | None,
        cues: Cues,
        names: Mapping[str, tuple[str, ...]],
    ) -> Fit:
        frame, step = self._frame, route.last
        if frame.verb == "type":  # a class is a starting point only if all its members are at hand
            is_small = len(route.edges) < _SURVEY // 2
            return Fit(0.8 * (route.steps == (Step(self._marks.instance_of or "", False),) and is_small), frozenset())
        names_post = bool(origin.span & frame.role) or origin.part == "role"
        post_side = self._marks.posts.get(step.relation)
        if step.relation == self._marks.holds_office and not step.forward:
            if names_post or not self._verb.stems - _LIGHT:
                return Fit(1.0 if names_post else 0.8, self._verb.stems)
        elif names_post:
            is_holder = post_side == "subject" and step.forward and not cues.stems - self._verb.stems
            is_office = not self._kb.outgoing(origin.entities)[origin.entities[0]] or "holder" in " ".join(names.get(step.relation, ()))
            return Fit(0.7 * (is_holder and is_office), self._verb.stems)
        fit = cues.fit(self._kb, step.relation, names)
        if fit.quality and frame.role and not self._faces_right(fit, step, origin):
            return Fit(0.0, frozenset())
        if not fit.quality and not frame.role and self._verb.stems <= _LIGHT:
            if other and len(route.steps) == 1:
                return Fit(0.7 if step.relation not in self._marks.traits else 0.5, frozenset())
            if frame.target and not step.forward and any(edge.dated for edge in route.edges):
                return Fit(0.4, frozenset())
        return fit

    def _faces_right(self, fit: Fit, step: Step, origin: Mention) -> bool:
        """ "The father of X" is the value of X's "father", and the subject of "father of"."""
        if step.relation in self._marks.partnerships or fit.names_value is None:
            return True
        return step.forward == fit.names_value

    def _reaches(self, route: Route, other: Mention) -> bool:
        if set(other.entities).intersection(route.ends):
            return True
        if len(route.steps) == 1:
            return False
        found = self._kb.incoming((entity, route.last.relation) for entity in other.entities)
        return any(found.values())

    def _type_mismatch(self, kinds: Kinds) -> float:
        if not (self._frame.asks_who or self._frame.asks_where):
            return 0.0
        types = kinds.values(self._marks.instance_of)
        people = kinds.share_with(self._marks.birth) > 0 or any(
            kinds.traits([word]) for word in ("human", "person")
        )
        if self._frame.asks_where:
            return 2.0 * people
        return 0.3 * (bool(types) and not people)

    def _same_series(self, kinds: Kinds, traits: list[Trait]) -> list[Trait]:
        relation = self._marks.instance_of
        if not relation or any(trait.excludes and trait.relation == relation for trait in traits):
            return []
        types = kinds.values(relation)
        labels = self._kb.labels(types)
        beside = set().union(*(types[t] for t in types if _CONCURRENT in fold(labels[t])))
        within = sorted(t for t in types if not types[t] & beside)
        return [Trait(relation, tuple(within), frozenset(), True)] if beside and within else []

    def _left_over(self, used: Sequence[Mention]) -> tuple[list[str], Features]:
        """The words that neither are these mentions nor describe them, and the mentions' features."""
        frame = self._frame
        left = set(frame.content).difference(*(mention.span for mention in used))
        features = [mention.features for mention in used]
        for mention in used:
            parts = {frame.tokens[i].part for i in mention.span}
            parts |= {"owner"} if "role" in parts else set()
            beside = {i for i in left if frame.tokens[i].part in parts - {"role"}}
            if not beside or mention.query:
                continue
            # "Nadia Ferrow's film X", "president" of "Great Britain"
            for other in sorted(self._mentions, key=lambda m: -len(m.span)):
                if other.span and other.span <= beside and self._are_adjacent(mention, other):
                    beside, left = beside - other.span, left - other.span
                    completed = 0.6 * mention.features.get("name_mismatch", 0) * ("role" in parts)
                    context = {"out_of_context": -mention.features.get("out_of_context", 0)}
                    features += [other.features, context, {"name_mismatch": -completed}]
            # "the footballer X"
            traits = Kinds(self._kb, mention.entities).traits(self._words(beside)) if beside else []
            described = frozenset().union(*(trait.explained for trait in traits))
            left -= {i for i in beside if stem(singular(frame.tokens[i].word)) in described}
            features.append({"loose_words": 0.5 * len(described)})
        return self._words(left), combined(*features)

    def _hides_a_name(self, used: Sequence[Mention], left: list[str]) -> bool:
        """Whether a whole argument is left over. Only a role's words may all describe the target."""
        frame = self._frame
        covered = frozenset().union(*(mention.span for mention in used))
        parts = {frame.tokens[i].part for i in covered} | {"role"}
        strays = [frame.tokens[i].word for i in frame.content if frame.tokens[i].part not in parts]
        return not frame.target and any(
            word in left and stem(word) not in thesaurus.SLIGHT and singular(word) not in KINDS
            for word in strays
        )

    def _are_adjacent(self, one: Mention, other: Mention) -> bool:
        pair = {one.entities[0], other.entities[0]}
        edges = self._kb.outgoing(sorted(pair)).values()
        return len(pair) == 2 and any({e.subject, e.entity} == pair for found in edges for e in found)

    def _words(self, positions: frozenset[int] | set[int]) -> list[str]:
        return [singular(self._frame.tokens[i].word) for i in sorted(positions)]

    def _term(self, mention: Mention) -> Node:
        return mention.query or Name(self._kb.shorten(mention.entities[0]))

    def _written(
        self,
        route: Route,
        origin: Mention,
        other: Mention | None,
        timing: Timing,
        traits: list[Trait],
        features: Features,
        fit: Fit,
        cues: Cues,
    ) -> FrameLink:
        frame, shorten = self._frame, self._kb.shorten
        assert frame.handle is not None

        def var(suffix: str) -> Var:
            return Var(f"{frame.handle}_{suffix}")

        is_date = route.last.relation in self._kb.date_relations
        end = self._term(other) if other else frame.target or var("date" if is_date else "value")
        nodes = [self._term(origin), *([var("edition")] if len(route.steps) > 1 else []), end]
        handles = [*([var("of")] if len(route.steps) > 1 else []), frame.handle]
        atoms = [
            call(shorten(step.relation), handle, *((a, b) if step.forward else (b, a)))
            for step, handle, a, b in zip(route.steps, handles, nodes, nodes[1:], strict=False)
        ]
        words = " ".join(
            dict.fromkeys(
                word
                for word in (*fold(frame.verb or ""), *self._words(frame.role), *self._kind)
                if stem(word) in fit.explained or not fit.explained
            )
        )
        relations = [(words, step.relation, fit.quality) for step in route.steps]
        time: Node = frame.handle if timing.of == "fact" else nodes[{"origin": 0, "middle": 1, "end": -1}[timing.of]]
        if timing.relation:
            atoms.append(call(shorten(timing.relation), var("time"), time, var("date")))
            relations.append(("", timing.relation, 1.0))
            time = var("date")
        for number, trait in enumerate(t for t in traits if t.excludes and not other):
            values = [Name(shorten(value)) for value in trait.values]
            value = values[0] if len(values) == 1 else call("any", *values)
            atoms.append(call(shorten(trait.relation), var(f"kind{number or ''}"), end, value))
        used = (origin, other) if other else (origin,)
        return FrameLink(tuple(atoms), time, features, used, tuple(relations))
