"""The stage: links every frame of every reading, and ranks the whole candidates."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, permutations

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.link.castings import Caster
from tempqa.link.cues import Cues
from tempqa.link.entities import Mention, link_entities
from tempqa.link.frames import Frame, frames_of, name_frame
from tempqa.link.links import FrameLink
from tempqa.link.relations import FrameLinker
from tempqa.link.thesaurus import SLIGHT
from tempqa.link.weights import Features, combined, score
from tempqa.logic import (
    And,
    Call,
    Lambda,
    Name,
    Node,
    Text,
    Var,
    atoms_of,
    conjoin,
    conjuncts,
    is_query,
    walk,
)
from tempqa.result import Link
from tempqa.text import stem, word_set
from tempqa.understand import Reading
from tempqa.understand.vocabulary import NOUNS, singular

_BEAM = 12
_WAVE = 0.35  # the range of costs of readings that are linked together
_SLACK = 0.1  # a wave that costs this much more than a candidate's flaws is left unlinked
_MARGIN = 0.35  # and so is a reading whose names leave it this far behind the best
_NESTED_TRIED = 2
_MEMBERS_READ = 12
_LOGICAL_WORDS = word_set("not never wasnt werent didnt isnt without except or nor twice only")

#: The entities that a KB-specific query finds, or else why it finds none.
Members = Callable[[Node], Sequence[str] | str]


@dataclass(frozen=True)
class Candidate:
    neutral: Node
    expression: Node
    features: Features
    entities: tuple[Link, ...] = ()
    relations: tuple[Link, ...] = ()

    @property
    def score(self) -> float:
        return score(self.features)


@dataclass
class Unlinked(Exception):
    """A reading has a part that the KB knows nothing of."""

    message: str
    neutral: Node
    #: The share of the reading's frames that were linked.
    progress: float = 0.0


class Linker:
    """Links one question. `members` runs the first hop of a question that has two."""

    def __init__(self, kb: KnowledgeBase, members: Members) -> None:
        self._kb, self._members = kb, members
        self._mentions: dict[Frame, list[Mention]] = {}
        self._casters: dict[Frame, Caster] = {}
        self._links: dict[tuple[Frame, bool], list[FrameLink]] = {}
        self._nested: dict[Node, Candidate] = {}

    def link(self, readings: Sequence[Reading]) -> list[Candidate]:
        """The candidates, best first. Raises Unlinked if there are none."""
        found: dict[Node, Candidate] = {}
        failures: list[tuple[float, Unlinked]] = []
        left = list(readings)
        # Readings of like cost are linked together. The costlier ones are seldom needed.
        while left and not (found and left[0].cost > min(map(_flaws, found.values())) + _SLACK):
            wave = [reading for reading in left if reading.cost <= left[0].cost + _WAVE]
            left = left[len(wave) :]
            frames = [frame for reading in wave for frame in _all_frames(reading.expression)]
            new = link_entities(self._kb, frames)
            new = {frame: ms for frame, ms in new.items() if frame not in self._mentions}
            self._mentions |= new
            self._casters |= {frame: Caster(self._kb, frame, ms) for frame, ms in new.items()}
            for promise, reading in sorted(
                ((self._promise(r), r) for r in wave), key=lambda p: -p[0]
            ):
                if found and promise < max(c.score for c in found.values()) - _MARGIN:
                    break
                try:
                    candidates = self._query(reading.expression)
                except Unlinked as failure:
                    merit = failure.progress - reading.cost
                    failures.append((merit, Unlinked(failure.message, reading.expression)))
                    continue
                for candidate in candidates:
                    features = combined(candidate.features, {"reading": reading.cost})
                    rival = found.get(candidate.expression)
                    if rival is None or score(features) > rival.score:
                        found[candidate.expression] = replace(candidate, features=features)
        if not found:
            raise max(failures, key=lambda failure: failure[0])[1]
        return sorted(found.values(), key=lambda candidate: -candidate.score)

    def _promise(self, reading: Reading) -> float:
        """About the most that a reading could score, going by its names alone."""
        used: dict[tuple[str, ...], float] = {}
        for frame in set(_all_frames(reading.expression)):
            if frame.tokens and not frame.given:
                pairs = self._casters[frame].pairs
                _, *best = pairs[0] if pairs else (0, Mention(frozenset(), "", (), {"implied": 5}))
                used |= {mention.entities: mention.score for mention in best if mention}
        return sum(used.values()) - reading.cost

    def _query(self, query: Node) -> list[Candidate]:
        frames = _frames(query)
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
            beam = sorted(filter(_agrees, grown), key=lambda c: -sum(x.score for x in c.values()))
            beam = beam[:_BEAM]
        if not beam:
            said = " and ".join(f'"{frame.said}"' for frame in frames.values())
            raise Unlinked(f"The KB has no facts that connect {said}.", query, 0.9)
        return [self._candidate(query, frames, chosen) for chosen in beam]

    def _is_castable(self, frame: Frame) -> bool:
        pairs = self._casters[frame].pairs
        return bool(pairs or frame.given or not frame.tokens)

    def _frame(self, frame: Frame, has_rival: bool, query: Node) -> list[FrameLink]:
        if (frame, has_rival) not in self._links:
            mentions = [*self._mentions[frame], *self._given(frame, query)]
            if frame.target and not mentions and not frame.only_narrows:
                mentions = self._implied(frame)
            links = FrameLinker(self._kb, frame, mentions, has_rival).links()
            finds_target = frame.tokens or frame.given or frame.only_narrows or not frame.target
            if not finds_target and not any(f.verb == "type" for f in _frames(query).values()):
                links = []
            self._links[frame, has_rival] = links
        if not self._links[frame, has_rival]:
            raise Unlinked(self._why_not(frame), query)
        return self._links[frame, has_rival]

    def _given(self, frame: Frame, query: Node) -> Iterator[Mention]:
        """A mention for each argument that is an entity already, or a query that finds some."""
        for node, part in frame.given:
            if isinstance(node, Name):
                yield Mention(frozenset(), "", (self._kb.expand(node.value),), {}, part, node)
                continue
            candidates = self._query(node)
            close = [c for c in candidates[:_NESTED_TRIED] if c.score > candidates[0].score - 0.8]
            outcomes = ((c, self._members(c.expression)) for c in close)
            candidate, members = next(
                (pair for pair in outcomes if not isinstance(pair[1], str)),
                (close[0], self._members(close[0].expression)),
            )
            if isinstance(members, str):
                raise Unlinked(members, query)
            self._nested[candidate.expression] = candidate
            entities = tuple(members[:_MEMBERS_READ])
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

    def _why_not(self, frame: Frame) -> str:
        mentions = [m for m in self._mentions[frame] if m.score > -1.5]
        covered = frozenset().union(*(mention.span for mention in mentions))
        words = [frame.tokens[i].word for i in sorted(frame.content - covered - frame.role)]
        if logical := [token.word for token in frame.tokens if token.word in _LOGICAL_WORDS]:
            return f'tempqa cannot answer questions that hinge on "{logical[0]}".'
        if any(stem(word) not in SLIGHT and singular(word) not in NOUNS for word in words):
            return f'Nothing in the KB matches "{frame.said}".'
        asked = " ".join(filter(None, (frame.kind, frame.verb)))
        what = "date" if frame.time and not frame.target else "facts"
        return f'The KB has no {what} for "{frame.said}"' + (f" ({asked})." if asked else ".")

    def _candidate(
        self, query: Node, frames: Mapping[Node, Frame], chosen: Mapping[Node, FrameLink]
    ) -> Candidate:
        mentions = [mention for link in chosen.values() for mention in link.mentions]
        named = [mention for mention in mentions if mention.query is None]
        relations = [found for link in chosen.values() for found in link.relations]
        labels = self._kb.labels({*(m.entities[0] for m in named), *(r for _, r, _ in relations)})
        entities = [
            Link(m.words, m.entities[0], labels[m.entities[0]], round(m.score, 2)) for m in named
        ]
        linked = [Link(words, iri, labels[iri], round(fit, 2)) for words, iri, fit in relations]
        for nested in (self._nested[m.query] for m in mentions if m.query in self._nested):
            entities += nested.entities
            linked += nested.relations
        # A name that two frames share is counted once.
        repeats = [b.features for a, b in combinations(named, 2) if a.entities == b.entities]
        refunds = [{name: -value for name, value in features.items()} for features in repeats[:2]]
        times = {frame.handle: chosen[node].time for node, frame in frames.items() if frame.handle}
        return Candidate(
            query,
            _rewritten(query, chosen, times),
            combined(*(link.features for link in chosen.values()), *refunds),
            tuple({link.iri: link for link in reversed(entities)}.values())[::-1],
            tuple({link.iri: link for link in reversed(linked)}.values())[::-1],
        )


def _flaws(candidate: Candidate) -> float:
    """What counts against a candidate, of the kinds that another reading might do better on."""
    shares = {"name_mismatch": 0.1, "names": 0, "obscurity": 0, "namesake": 0, "out_of_context": 0}
    return -score({name: value * shares.get(name, 1) for name, value in candidate.features.items()})


def _frames(query: Node) -> dict[Node, Frame]:
    if isinstance(query, Call) and query.name == "among":
        return {arg: name_frame(arg) for arg in query.args if isinstance(arg, Text)}
    may_be_false = isinstance(query, Call) and query.name == "exists"
    return dict(frames_of(atoms_of(query), may_be_false=may_be_false).items())


def _all_frames(expression: Node) -> Iterator[Frame]:
    yield from _frames(expression).values()
    for atom in atoms_of(expression):
        for nested in filter(is_query, atom.args):
            yield from _all_frames(nested)


def _is_rival(one: Node, other: Node) -> bool:
    """Whether `one` is the frame `other` with a name in place of its open variable."""
    if not (isinstance(one, Call) and isinstance(other, Call) and one.is_frame):
        return False
    if one.name != other.name or len(one.args) != len(other.args):
        return False
    changed = [(a, b) for a, b in zip(one.args[1:], other.args[1:], strict=True) if a != b]
    return (
        len(changed) == 1 and isinstance(changed[0][1], Var) and not isinstance(changed[0][0], Var)
    )


def _agrees(chosen: Mapping[Node, FrameLink]) -> bool:
    """The same words are the same entity, and a rival is in the same series."""
    meanings: dict[str, tuple[str, ...]] = {}
    for mention in (mention for link in chosen.values() for mention in link.mentions):
        if mention.span and mention.part != "role":
            if meanings.setdefault(mention.words, mention.entities) != mention.entities:
                return False
    for (one, rival), (other, series) in permutations(chosen.items(), 2):
        if _is_rival(one, other):
            names = {node for atom in rival.atoms for node in walk(atom) if isinstance(node, Name)}
            first = series.atoms[0]
            if first.name not in {atom.name for atom in rival.atoms}:
                return False
            if not all(arg in names for arg in first.args if isinstance(arg, Name)):
                return False
    return True


def _rewritten(
    node: Node, chosen: Mapping[Node, FrameLink], times: Mapping[Var, Node | None]
) -> Node:
    """`node` with each linked part in the KB's terms."""
    match node:
        case Lambda(var, body) if node not in chosen:
            return Lambda(var, _rewritten(body, chosen, times))
        case And(parts):
            atoms = (conjuncts(_rewritten(part, chosen, times)) for part in parts)
            return conjoin(atom for found in atoms for atom in found)
        case Call() if node.is_frame:
            return conjoin(chosen[node].atoms if node in chosen else ())
        case Call(name, (first, Text(), *rest)) if node in chosen:
            linked = (_rewritten(arg, chosen, times) for arg in rest)
            return Call(name, (first, chosen[node].time or first, *linked))
        case Call("interval", (first, Var() as handle)) if handle in times:
            return Call("interval", (first, times[handle] or handle))
        case Call(name, args) if node not in chosen:
            return Call(name, tuple(_rewritten(arg, chosen, times) for arg in args))
    return (chosen[node].time or node) if node in chosen else node
