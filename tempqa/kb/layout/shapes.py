"""From a kind of node to relations: one for each pair of its arms, and one for each role."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from tempqa.common.copying import replace
from tempqa.common.text import fold
from tempqa.kb import meanings
from tempqa.kb.layout.model import Arm, Path, Relation, Times, Way
from tempqa.kb.schema import CoreTerms

#: Of a core term that several predicates share, such as the release of a film and of an album.
SHARED = "urn:tempqa:relation:"

_SURE_HOLDER = 5


@dataclass(frozen=True)
class Shape:
    """A kind of node: a term of office, a marriage."""

    name: str
    #: The arms that lead to things, each with its name.
    arms: Mapping[Arm, str]
    times: Times
    #: The arms that lead to numbers or texts.
    leaves: Mapping[Arm, str] = field(default_factory=dict)
    #: The name of the predicate that leads back along an arm.
    twins: Mapping[Arm, str] = field(default_factory=dict)
    fixed: tuple[tuple[str, str], ...] = ()
    #: The arms on which the KB has people.
    people: frozenset[Arm] = frozenset()

    def holds(self, arm: Arm) -> int:
        """How likely the thing on an arm is the one whom the fact is about."""
        name = self.arms[arm]
        if self._holds_an_office(arm):
            return _SURE_HOLDER
        if self._is_post(arm):
            return -1
        is_holder = meanings.names_a_holder(name) or meanings.usual(name)[1] == "partnerships"
        signs = (
            (arm.inward, 2),
            (is_holder, 2),
            (arm in self.people, 1),
            (self._is_detail(arm), -4),
        )
        return sum(points for holds, points in signs if holds)

    def _holds_an_office(self, arm: Arm) -> bool:
        """The "incumbent" or "held by" of a fact whose other arm is the office."""
        is_of_an_office = any(map(meanings.is_role, self.arms.values()))
        return is_of_an_office and meanings.usual(self.arms[arm])[0] == "officeholder"

    def _is_post(self, arm: Arm) -> bool:
        """ "Vicar" is one, where it names the only person of a fact about something else."""
        if arm.inward or arm not in self.arms or self._holds_an_office(arm):
            return False
        usual_name, meaning = meanings.usual(name := self.arms[arm])
        is_title = not (usual_name or meaning or meanings.names_a_holder(name))
        others = [one for one in self.arms if one != arm and not self._is_detail(one)]
        is_of_a_body = len(others) == 1 and not meanings.is_role(self.arms[others[0]])
        is_only_person = arm in self.people and self.people.isdisjoint(others)
        is_a_term = bool(self.times.start) and is_only_person and is_of_a_body
        return meaning == "post" or (is_title and is_a_term and not any(a.inward for a in others))

    def _is_detail(self, arm: Arm) -> bool:
        return meanings.usual(self.arms[arm])[1] in ("successors", "predecessors")

    def pair(self, subject: Arm, value: Arm, *, is_main: bool) -> Relation:
        """Only the main pair goes by what the whole fact is called."""
        name = {**self.arms, **self.leaves}[value]
        outer = self.arms[subject] if subject.inward else self.twins.get(subject, "")
        names = ([outer] if is_main else []) + [name]
        if subject != value:
            backwards = ([self.arms[subject]] if not subject.inward else []) + [
                self.twins.get(value, "")
            ]
            names += [f"{one} of" for one in backwards if one and is_main]
        names += [self.name, f"{self.name} of"] if is_main and bool(self.name) else []
        names = list(dict.fromkeys(filter(None, names)))
        known = [found for found in map(meanings.usual, names) if any(found)]
        usual_name, meaning = known[0] if known and is_main else ("", "")
        if self._is_post(value) and is_main:
            usual_name, meaning = meanings.usual(name)[0], "post"
        elif not is_main and (self.holds(subject) > 0 or value in self.leaves):
            usual_name, meaning = meanings.usual(name)
            meaning *= meaning == "holds_office"
        if self.leaves.get(value) and meaning != "holds_office":
            usual_name = meaning = ""
        is_role = subject.predicate == value.predicate and subject != value
        tail = [] if is_role else [meanings.local_part(value.predicate).rpartition(".")[2]]
        iri = joined(subject.predicate, *tail, *(thing for _, thing in self.fixed))
        way = Way(subject, value, self.times, self.fixed)
        return Relation(iri, tuple(names), (way,), usual_name, meaning=meaning)

    def main_pair(self) -> tuple[Arm, Arm] | None:
        """Who, and what. A role of schema.org repeats the predicate that leads to it."""
        for arm in self.arms:
            if arm.inward and (repeated := Arm(arm.predicate)) in {**self.arms, **self.leaves}:
                return arm, repeated
        if not self.arms:
            return None
        subject = max(self.arms, key=self.holds)
        others = {
            a: name for a, name in self.arms.items() if a != subject and not self._is_detail(a)
        }
        is_mutual = meanings.usual(self.arms[subject])[1] == "partnerships" and not subject.inward
        if is_mutual and all(meanings.usual(name)[1] != "partnerships" for name in others.values()):
            return subject, subject
        others = others or dict(self.leaves)
        said = f"{self.name} {self.arms[subject] * subject.inward} {self.twins.get(subject, '')}"

        def merit(arm: Arm) -> tuple[bool, ...]:
            usual_name, meaning = meanings.usual(others[arm])
            is_said = meanings.shares_a_word(said, others[arm])
            return meaning in ("holds_office", "post", "partnerships"), is_said, bool(usual_name)

        if others:
            return subject, max(others, key=merit)
        return None if subject.inward else (subject, subject)

    def role_arms(self) -> list[tuple[Arm, Arm, Arm]]:
        """(body, holder, role), where one arm says which role somebody had in something."""
        roles = [a for a, name in {**self.arms, **self.leaves}.items() if meanings.is_role(name)]
        others = [a for a in self.arms if (a not in roles or a.inward) and not self._is_detail(a)]

        def holds(arm: Arm) -> tuple[bool, int]:
            name = self.arms[arm]  # schema:employee leads from the body, and on to the holder
            leads_to_one = meanings.names_a_holder(name) or meanings.usual(name)[1] == "post"
            is_repeated = Arm(arm.predicate, True) in self.arms
            leads_to_one |= is_repeated and meanings.usual(name)[0] == "cast member"
            leads_to_one |= is_repeated and self.people == {arm}
            return leads_to_one and not arm.inward, self.holds(arm)

        others.sort(key=holds, reverse=True)
        return [(body, others[0], r) for body in others[1:] for r in roles if not r.inward]

    def relations(self, mains: Sequence[tuple[Arm, Arm]]) -> Iterator[Relation]:
        yield from (self.pair(*main, is_main=True) for main in mains)
        subjects = [subject for subject, _ in mains]
        by_holder = sorted(self.arms, key=lambda arm: (arm not in subjects, arm))
        holders = [holder for _, holder, _ in self.role_arms()[:1]] or by_holder[:1]
        pairs = [*combinations(by_holder, 2), *((a, b) for a in holders for b in self.leaves)]
        for pair in pairs:
            if set(pair) not in map(set, mains):
                yield self.pair(*pair, is_main=False)

    def roles(
        self, body: Arm, holder: Arm, role: Arm, titles: Mapping[str, Sequence[str]]
    ) -> Iterator[Relation]:
        """ "CEO" is a relation from a company to a person, if a node has the three on its arms."""
        for title, names in titles.items():
            way = Way(body, holder, self.times, (*self.fixed, (role.predicate, title)))
            iri = joined(body.predicate, names[0])
            yield Relation(iri, tuple(names), (way,), meanings.usual(names[0])[0], meaning="post")


def plain_relation(predicate: str, names: Sequence[str], *, is_date: bool) -> Relation:
    ways = (Way(None, Arm(predicate)),)
    if is_date:
        names = list(map(meanings.in_full, names))
        return Relation(predicate, tuple(names), ways, "", True, meanings.date_meaning(names[0]))
    usual_name, meaning = next(filter(any, map(meanings.usual, names)), ("", ""))
    return Relation(predicate, tuple(names), ways, usual_name, meaning=meaning)


def distant_date(path: Path, name: str) -> Relation:
    iri = joined(path[0], *map(meanings.local_part, path[1:]))
    way = Way(None, Arm(path[0]), Times(moment=(path,) if len(path) > 1 else ()))
    return Relation(iri, (name,), (way,), "", True, meanings.date_meaning(name))


def merged(relations: Iterable[Relation]) -> tuple[Relation, ...]:
    """One relation for each IRI, and one for each core term of which the stages know only one."""
    groups: dict[str, list[Relation]] = {}
    for relation in _with_inverses_joined(list(relations)):
        groups.setdefault(relation.iri, []).append(relation)
    whole, groups = [_as_one(iri, group) for iri, group in groups.items()], {}
    for relation in whole:
        is_single = getattr(CoreTerms(), relation.meaning, ()) is None
        groups.setdefault(SHARED + relation.meaning if is_single else relation.iri, []).append(
            _both_ways(relation) if relation.meaning == "partnerships" else relation
        )
    return tuple(group[0] if len(group) == 1 else _as_one(i, group) for i, group in groups.items())


def _as_one(iri: str, group: Sequence[Relation]) -> Relation:
    first = next((relation for relation in group if relation.meaning), group[0])
    names = [name for relation in group for name in relation.names]
    if iri.startswith(SHARED):
        names.insert(0, first.usual_name or first.meaning)
    ways = tuple(dict.fromkeys(way for relation in group for way in relation.ways))
    return replace(first, iri=iri, names=tuple(dict.fromkeys(names)), ways=ways)


def _both_ways(relation: Relation) -> Relation:
    """A partnership that is stated of one partner holds of the other."""
    ways = (*relation.ways, *map(_turned, relation.ways))
    return replace(relation, ways=tuple(dict.fromkeys(ways)))


def _turned(way: Way) -> Way:
    if way.subject:
        return way._replace(subject=way.value, value=way.subject)
    return way._replace(value=way.value._replace(inward=not way.value.inward))


def _with_inverses_joined(relations: Sequence[Relation]) -> Iterator[Relation]:
    """A career may be written partly as `worksFor` and partly as `employee`."""
    usual = {one.usual_name: one for one in reversed(relations)}
    yield from (one for one in relations if one.usual_name not in meanings.INVERSES)
    for one in (one for one in relations if one.usual_name in meanings.INVERSES):
        name = meanings.INVERSES[one.usual_name]
        own = usual.get(name) or Relation(joined(one.iri, "of"), (name,), (), name)
        names = (*own.names, f"{one.names[0]} of")
        yield replace(own, names=names, ways=tuple(map(_turned, one.ways)))


def joined(predicate: str, *parts: str) -> str:
    """As Freebase's benchmarks write a path through a node: `holder..office`."""
    words = (part if re.fullmatch(r"\w+", part, re.ASCII) else _slug(part) for part in parts)
    return "..".join([predicate, *words])


def _slug(text: str) -> str:
    return "_".join(fold(meanings.local_part(text) if "://" in text else text)) or "_"
