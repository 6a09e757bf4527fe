"""The stage: links every frame of every reading, and ranks the whole candidates."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from tempqa.copying import replace
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.representatives import representatives
from tempqa.link.candidates import Candidate, agrees, assemble
from tempqa.link.castings import Caster
from tempqa.link.corrections import Corrections
from tempqa.link.cues import Cues
from tempqa.link.entities import link_entities
from tempqa.link.failures import Unlinked, no_use_for, why_not
from tempqa.link.frames import WITHIN, Frame, all_frames, frames_of
from tempqa.link.hints import Hints, mentions_of
from tempqa.link.links import FrameLink
from tempqa.link.loose import LooseLinker
from tempqa.link.mentions import Mention, apart
from tempqa.link.neighbours import recorded_neighbours
from tempqa.link.placed import PlacesFirst
from tempqa.link.places import placed_links
from tempqa.link.relations import FrameLinker
from tempqa.link.weights import WEIGHTS, combined, score
from tempqa.logic import (
    Name,
    Node,
    atoms_of,
    is_query,
)
from tempqa.result import Link
from tempqa.understand import Reading
from tempqa.weights import Wordings

_BEAM = 12
_WAVE = 0.35  # the range of costs of readings that are linked together
_SLACK = 0.1  # a wave that costs this much more than a candidate's flaws is left unlinked
_MARGIN = 0.35  # and so is a reading whose names leave it this far behind the best
_NAMELESS = -2.0  # the promise of a frame whose entity would have to be implied
_NESTED_TRIED = 2
_MEMBERS_READ = 12

#: The entities that a KB-specific query finds, or else why it finds none.
Members = Callable[[Node], Sequence[str] | str]


class Linker:
    """Links one question. `members` runs the first hop of a question that has two."""

    def __init__(
        self, kb: KnowledgeBase, members: Members, wordings: Wordings, corrections: Corrections
    ) -> None:
        self._kb, self._wordings, self._corrections = kb, wordings, corrections
        self._members: Members = lambda query: kb.at_once(lambda: members(query))
        self._places = PlacesFirst(kb, lambda query: not isinstance(self._members(query), str))
        self.hints = Hints()
        self._loosely = False
        self._mentions: dict[Frame, list[Mention]] = {}
        self._casters: dict[Frame, Caster] = {}
        self._links: dict[tuple[Frame, bool, bool], list[FrameLink]] = {}
        self._nested: dict[Node, Candidate] = {}

    def link(self, readings: Sequence[Reading], *, loosely: bool = False) -> list[Candidate]:
        """The candidates, best first. Raises Unlinked if there are none.

        A gist is always linked loosely. With `loosely`, so is any frame of a reading that has none.
        """
        known = self._mentions, self._casters, self._links, self._nested

        def afresh() -> list[Candidate]:
            self._mentions, self._casters = dict(known[0]), dict(known[1])
            self._links, self._nested = dict(known[2]), dict(known[3])
            link = partial(self._link, loosely=loosely)
            if self.hints != Hints():  # what is supplied was linked with no thought of places
                return link(readings)
            return self._places.link(readings, link, loosely=loosely)

        return self._kb.in_rounds(afresh)

    def _link(self, readings: Sequence[Reading], loosely: bool) -> list[Candidate]:
        found: dict[Node, Candidate] = {}
        failures: list[tuple[float, Reading, Unlinked]] = []
        left = list(readings)
        # Readings of like cost are linked together. The costlier ones are seldom needed.
        while left and not (found and left[0].cost > min(map(_flaws, found.values())) + _SLACK):
            wave = [reading for reading in left if reading.cost <= left[0].cost + _WAVE]
            left = left[len(wave) :]
            self._kb.settle()  # a wave that failed for want of a fetch is no reason for the next
            self._find_mentions(wave)
            for reading in sorted(wave, key=self._promise, reverse=True):
                if (
                    found
                    and self._promise(reading) < max(c.score for c in found.values()) - _MARGIN
                ):
                    break
                query = reading.expression
                self._loosely = loosely and not any(frame.is_gist for frame in all_frames(query))
                candidates = list(recorded_neighbours(self._kb, query, self._mentions))
                try:
                    candidates += self._query(query)
                except Unlinked as failure:
                    failures.append((failure.progress - reading.cost, reading, failure))
                for candidate in candidates:
                    if unheeded := self._corrections.unheeded_by(candidate):
                        failures.append((-reading.cost, reading, no_use_for(unheeded[0], query)))
                        continue
                    features = combined(candidate.features, {"reading": reading.cost})
                    rival = found.get(candidate.expression)
                    if rival is None or score(features) > rival.score:
                        found[candidate.expression] = replace(
                            candidate, neutral=reading.shown, features=features
                        )
        if not found:
            _, nearest, why = max(failures, key=lambda failure: failure[0])
            entities = self.likeliest_entities(nearest.expression)
            raise replace(why, neutral=nearest.shown, entities=entities)
        return sorted(found.values(), key=lambda candidate: -candidate.score)

    def likeliest_entities(self, query: Node) -> tuple[Link, ...]:
        """One for each name, going by the names alone."""
        if not self._mentions.keys() >= set(all_frames(query)):
            self._find_mentions([Reading(query)])
        best = [m for frame in all_frames(query) for m in apart(self._mentions[frame])]
        labels = self._kb.labels({mention.entities[0] for mention in best})
        links = (
            Link(m.words, m.entities[0], labels[m.entities[0]], round(m.score, 2)) for m in best
        )
        return tuple({link.iri: link for link in links}.values())

    def _find_mentions(self, readings: Sequence[Reading]) -> None:
        frames = [frame for reading in readings for frame in all_frames(reading.expression)]
        if (given := self.hints.entities) is None:
            found = link_entities(self._kb, frames, self._corrections.entities)
        else:
            found = {frame: list(mentions_of(self._kb, frame, given)) for frame in frames}
        for frame, mentions in found.items():
            if frame not in self._mentions:
                mentions = self._corrections.mentions(self._kb, frame, mentions)
                self._mentions[frame] = mentions
                self._casters[frame] = Caster(self._kb, frame, mentions)

    def _promise(self, reading: Reading) -> float:
        """About the most that a reading could score, going by its names alone."""
        used: dict[tuple[str, ...], float] = {}
        for frame in dict.fromkeys(all_frames(reading.expression)):
            if frame.verb == WITHIN or (frame.is_placed and frame.verb == "type"):
                continue
            if frame.tokens and not frame.given and not frame.is_gist:
                pairs = self._casters[frame].pairs
                best = filter(None, pairs[0][1:]) if pairs else ()
                used |= {mention.entities: mention.score for mention in best} or {(): _NAMELESS}
        return sum(used.values()) - reading.cost

    def _query(self, query: Node) -> list[Candidate]:
        frames = frames_of(query)
        parts: dict[Node, list[FrameLink]] = {}
        has_rival = len(frames) > 1 and any(a.name in ("before", "after") for a in atoms_of(query))
        for node, frame in sorted(frames.items(), key=lambda item: self._is_castable(item[1])):
            try:
                parts[node] = self._frame(frame, has_rival, query)
            except Unlinked as error:
                progress = (sum(map(self._is_castable, frames.values())) + len(parts)) / len(frames)
                raise Unlinked(error.message, query, progress / 2) from None
        in_frames = {node for frame in frames.values() for node, _ in frame.given}
        for atom in atoms_of(query):
            for nested in (arg for arg in atom.args if is_query(arg) and arg not in in_frames):
                parts[nested] = [self._as_link(c) for c in self._query(nested)[:_NESTED_TRIED]]

        beam: list[dict[Node, FrameLink]] = [{}]
        for node, links in parts.items():
            grown = ({**chosen, node: link} for chosen in beam for link in links)
            beam = sorted(filter(agrees, grown), key=lambda c: -sum(x.score for x in c.values()))
            beam = beam[:_BEAM]
        if not beam:
            said = " and ".join(f'"{frame.said}"' for frame in frames.values())
            raise Unlinked(f"The KB has no facts that connect {said}.", query, 0.9)
        return [assemble(self._kb, query, chosen, self._nested) for chosen in beam]

    def _is_castable(self, frame: Frame) -> bool:
        return bool(frame.given or frame.is_gist or not frame.tokens or self._casters[frame].pairs)

    def _frame(self, frame: Frame, has_rival: bool, query: Node) -> list[FrameLink]:
        key = frame, has_rival, self._loosely
        if key not in self._links and (own := placed_links(self._kb, frame)) is not None:
            self._links[key] = own
        if key not in self._links:
            given = list(self._given(frame, query))
            sample = [replace(one, entities=one.entities[:_MEMBERS_READ]) for one in given]
            links = self._links_from(frame, sample, has_rival, query)
            if not links and sample != given:  # only a later member may have such a fact
                varied = [replace(one, entities=self._varied(one.entities)) for one in given]
                links = self._links_from(frame, varied, has_rival, query)
            self._links[key] = links
        if not self._links[key]:
            raise Unlinked(why_not(frame, self._mentions[frame]), query)
        return self._links[key]

    def _varied(self, members: tuple[str, ...]) -> tuple[str, ...]:
        if len(members) <= _MEMBERS_READ:
            return members
        return tuple(self._kb.at_once(lambda: representatives(self._kb.run, members)))

    def _links_from(
        self, frame: Frame, given: Sequence[Mention], has_rival: bool, query: Node
    ) -> list[FrameLink]:
        mentions = [*self._mentions[frame], *given]
        if frame.target and not (mentions or frame.only_narrows or frame.is_placed):
            mentions = self._implied(frame)
        allowed, links = self.hints.relations, list[FrameLink]()
        if chosen := self._corrections.relation(frame):
            allowed = frozenset({chosen.iri})
        if not frame.is_gist:
            links += FrameLinker(self._kb, frame, mentions, has_rival, allowed, chosen).links()
        if frame.is_gist or (self._loosely and not frame.is_name):
            links += LooseLinker(self._kb, frame, mentions, self._wordings, allowed).links()
        finds_target = frame.tokens or frame.given or frame.only_narrows or not frame.target
        is_typed = any(f.verb == "type" for f in frames_of(query).values())
        return links if finds_target or is_typed or frame.is_placed else []

    def _given(self, frame: Frame, query: Node) -> Iterator[Mention]:
        """A mention for each argument that is an entity already, or a query that finds some."""
        for node, part in frame.given:
            if isinstance(node, Name):
                yield Mention(frozenset(), "", (self._kb.expand(node.value),), {}, part, node)
                continue
            candidates = self._query(node)
            close = [
                c
                for c in candidates[:_NESTED_TRIED]
                if c.score > candidates[0].score + WEIGHTS["no_answer"]
            ]
            outcomes = ((c, self._members(c.expression)) for c in close)
            candidate, members = next(
                (pair for pair in outcomes if not isinstance(pair[1], str)),
                (close[0], self._members(close[0].expression)),
            )
            if isinstance(members, str):
                raise Unlinked(members, query)
            self._nested[candidate.expression] = candidate
            entities = tuple(members)
            yield Mention(frozenset(), "", entities, candidate.features, part, candidate.expression)

    def _implied(self, frame: Frame) -> list[Mention]:
        """For "which currency replaced the crown": whoever has the crown for a currency."""
        relations = Cues.of(frame.tokens[i].word for i in frame.role).shortlist(self._kb)
        named = {m.entities[0] for found in self._mentions.values() for m in found if m.score > -1}
        samples = self._kb.incoming((entity, None) for entity in sorted(named))
        owners = {e.subject for edges in samples.values() for e in edges if e.relation in relations}
        if len(owners) != 1:
            return []
        return [Mention(frozenset(), "", (owners.pop(),), {"implied": 2}, "owner")]

    def _as_link(self, candidate: Candidate) -> FrameLink:
        self._nested[candidate.expression] = candidate
        mention = Mention(frozenset(), "", (), {}, query=candidate.expression)
        return FrameLink((), candidate.expression, candidate.features, (mention,))


def _flaws(candidate: Candidate) -> float:
    """What counts against a candidate, of the kinds that another reading might do better on."""
    shares = {"name_mismatch": 0.1, "names": 0, "obscurity": 0, "namesake": 0, "out_of_context": 0}
    return -score({name: value * shares.get(name, 1) for name, value in candidate.features.items()})
