"""Finds a KB's layout from samples of its triples."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain

from tempqa.common.copying import replace
from tempqa.kb import meanings
from tempqa.kb.layout import dates, sampling
from tempqa.kb.layout.model import Arm, Layout, Relation, Times, Way, thing_of
from tempqa.kb.layout.nodes import NodeKinds, Predicates, as_path
from tempqa.kb.layout.odd_dates import OddDates
from tempqa.kb.layout.patterns import along, is_no_node
from tempqa.kb.layout.sampling import LINK, NODE, VALUE
from tempqa.kb.layout.shapes import Shape, distant_date, merged, plain_relation
from tempqa.kb.layout.time_nodes import date_paths, flattened, marks_of_times
from tempqa.kb.layout.vocabularies import Vocabulary
from tempqa.kb.layout.works import with_dates_of_works
from tempqa.kb.schema import Run
from tempqa.read.tables.ranges import is_unknown
from tempqa.sparql import terms as t
from tempqa.sparql.terms import RDF, XSD, Filter, Iri, Literal, Triple, Value

_MOST_PREDICATES = 1_000
_MOST_TYPES = 200
_MOST_ROLES = 200
_MOST_DATES = 12  # that may date a node
_YEAR = re.compile(r"\b\d\d(\d[\dX]|XX)\b")
_SUBJECT, _OBJECT = Arm(RDF + "subject"), Arm(RDF + "object")
_OF_STATEMENTS = {RDF + part for part in ("subject", "predicate", "object")}
_DATE_TYPES = {XSD + name for name in ("date", "dateTime", "dateTimeStamp", "gYear", "gYearMonth")}


def survey(run: Run, vocabulary: Vocabulary) -> Layout:
    return _Survey(run, vocabulary).layout()


def kind_of(name: str, values: Sequence[Value]) -> str:
    """ "thing", "date", "number" or "text". A bare year is a date only if its name says so."""
    is_of_time = meanings.is_of_time(name)
    is_called_so = meanings.is_called_a_date(name) or name.endswith(dates.UNTIL)

    def kind(value: Value) -> str:
        if not isinstance(value, Literal):
            return "thing"
        is_typed = value.datatype in _DATE_TYPES or dates.is_edtf(value.datatype)
        is_dated = is_of_time and (_YEAR.search(value.value) or is_unknown(value.value))
        if is_typed or is_dated or is_called_so or re.match(r"-?\d{4}-\d\d-\d\d", value.value):
            return "date"
        return "number" if re.fullmatch(r"[-+.\d]+", value.value) else "text"

    kinds = Counter(map(kind, values))
    return "date" if kinds["date"] > kinds["thing"] else max(kinds, key=kinds.__getitem__)


def shape_relations(
    run: Run, shape: Shape, vocabulary: Vocabulary, name_links: dict[str, int]
) -> Iterator[Relation]:
    yield from shape.relations(vocabulary.main_pairs(shape))
    for body, holder, role in vocabulary.role_arms(shape):
        yield from shape.roles(body, holder, role, _titles_on(run, role, name_links))


def _titles_on(run: Run, arm: Arm, links: dict[str, int]) -> dict[str, list[str]]:
    """The commonest things on the arm that says which role a node is about, with their names."""
    where = Triple(NODE, Iri(arm.predicate), VALUE)
    titles = [v for v in sampling.counts(run, VALUE, where, most=_MOST_ROLES) if _is_thing(v)]
    named = sampling.names(run, titles, links)
    return {
        thing_of(title): named.get(thing_of(title)) or [meanings.spelled_out(title.value)]
        for title in titles
    }


def _is_thing(value: Value) -> bool:
    return not isinstance(value, t.Blank) and bool(value.value.strip())


def _triples_of(link: str) -> Triple:
    return Triple(NODE, Iri(link), VALUE)


class _Survey:
    def __init__(self, run: Run, vocabulary: Vocabulary) -> None:
        self._run, self._vocabulary = run, vocabulary
        used = sampling.counts(run, LINK, Triple(NODE, LINK, VALUE), most=_MOST_PREDICATES)
        sizes = {link.value: n for link, n in used.items() if vocabulary.is_data(link.value)}
        self._name_links = vocabulary.name_links(sizes)
        self._pairs = dict(
            zip(sizes, sampling.samples(run, [[_triples_of(link)] for link in sizes]), strict=True)
        )
        links = [link for link in sizes if link not in self._name_links and self._pairs[link]]
        types = sampling.counts(run, VALUE, _triples_of(vocabulary.type), most=_MOST_TYPES)
        self._types = [kind.value for kind in types if isinstance(kind, Iri)]
        self._names = self._names_of([*links, *self._types])
        kinds = {
            link: kind_of(self._names[link][0], [value for _, value in self._pairs[link]])
            for link in links
        }
        labels = {iri: names[0] for iri, names in self._names.items()}
        edges = {link: meanings.date_meaning(labels[link]) for link in links}
        if any(edges[link] == "start" and kinds[link] == "date" for link in links):
            # Beside a start, an end is meant as a date though none of its values reads as one.
            kinds |= {x: "date" for x in links if edges[x] == "end" and kinds[x] == "text"}
        for link, name in self._names_by_values(kinds):
            labels[link] = name
            self._names[link].append(name)
        self._predicates = Predicates(vocabulary.type, kinds, labels, sizes, self._name_links)

    def layout(self) -> Layout:
        nodes = self._nodes()
        if paths := date_paths(self._predicates, nodes):
            nodes = self._nodes(*paths)
            self._predicates, nodes = flattened(self._predicates, nodes, paths)
        kinds = NodeKinds(self._predicates, nodes, self._vocabulary.node_types(self._run))
        shapes = list(kinds.shapes())
        relations = list(self._of_shapes(shapes))
        relations += self._plain(kinds, {relation.iri for relation in relations})
        whole = with_dates_of_works(
            merged(map(self._vocabulary.corrected, relations)), self._has_makers
        )
        dated = (link for link, kind in self._predicates.kinds.items() if kind == "date")
        odd = OddDates(self._run, list(map(as_path, dated)), self._name_links)
        leaves = (leaf for shape in shapes for leaf in shape.leaves.items())
        text_arms = {arm.predicate for arm, name in leaves if meanings.is_role(name)}
        text_arms |= {r.iri for r in relations if r.meaning and self._kind(r.iri) == "text"}
        arms = (arm for shape in shapes for arm in {**shape.arms, **shape.leaves}.items())
        seen = (term for pairs in self._pairs.values() for pair in pairs for term in pair)
        return Layout(
            self._vocabulary.prefixes([*self._pairs, *(x.value for x in seen if type(x) is Iri)]),
            tuple(self._with_their_ends(whole)),
            self._name_links,
            tuple(sorted(text_arms)),
            {arm.predicate: name for arm, name in arms if not arm.inward},
            tuple(odd.warnings()),
            odd.are_coarse,
            odd.unread(),
        )

    def _kind(self, link: str) -> str | None:
        return self._predicates.kinds.get(link)

    def _names_of(self, iris: Iterable[str]) -> dict[str, list[str]]:
        iris = list(iris)
        own = sampling.names(self._run, map(Iri, iris), self._name_links)
        return {iri: [*own.get(iri, ()), self._vocabulary.spelled_out(iri)] for iri in iris}

    def _names_by_values(self, kinds: Mapping[str, str]) -> Iterator[tuple[str, str]]:
        values = {
            link: list(dict.fromkeys(v.value for _, v in self._pairs[link] if type(v) is Iri))[:8]
            for link, kind in kinds.items()
            if kind == "thing" and link != self._vocabulary.type
            if not any(meanings.usual(self._names[link][0]))
            if not meanings.names_a_holder(self._names[link][0])
        }
        names = self._names_of({iri for own in values.values() for iri in own})
        for link, own in values.items():
            if name := meanings.name_by_values([names[iri][0] for iri in own]):
                yield link, name

    def _nodes(self, *to_times: str) -> list[sampling.Node]:
        """Samples of what may be nodes: by each predicate, so that a rare kind is seen too."""
        predicates = self._predicates
        times = [link for link in predicates.kinds if predicates.dates_a_fact(link)][:_MOST_DATES]
        marks = marks_of_times(predicates)
        times = list(dict.fromkeys([*times, *marks, *to_times[:_MOST_DATES]]))
        may_be = Filter(t.any_of(t.function("isBlank", NODE), sampling.has_any(NODE, times)))
        links = [link for link, kind in predicates.kinds.items() if kind != "date"] + times
        patterns: list[list[t.Pattern]] = [[_triples_of(link), may_be] for link in links]
        patterns += [[Triple(NODE, Iri(predicates.type), Iri(kind))] for kind in self._types]
        is_named = sampling.has_any(NODE, self._name_links)
        if marks:
            is_named = t.all_of(is_named, t.negate(sampling.has_any(NODE, marks)))
        return sampling.nodes(self._run, patterns, is_named)

    def _of_shapes(self, shapes: Sequence[Shape]) -> Iterator[Relation]:
        if statements := [shape for shape in shapes if _SUBJECT in shape.arms]:
            yield from self._reified(statements)
        for shape in (shape for shape in shapes if shape not in statements):
            yield from shape_relations(self._run, shape, self._vocabulary, self._name_links)

    def _reified(self, shapes: Sequence[Shape]) -> Iterator[Relation]:
        """RDF's own statements about statements: each dates a fact of the predicate it names."""
        sides = zip(*(shape.times for shape in shapes), strict=True)
        times = Times(*(tuple(dict.fromkeys(chain(*side))) for side in sides))
        where = _triples_of(RDF + "predicate")
        links = [link.value for link in sampling.counts(self._run, VALUE, where, most=_MOST_ROLES)]
        arms = {arm: name for one in shapes for arm, name in {**one.arms, **one.leaves}.items()}
        roles = [arm for arm, name in arms.items() if meanings.is_role(name) and not arm.inward]
        titles = {role: _titles_on(self._run, role, self._name_links) for role in roles}
        for link, names in self._names_of(links).items():
            is_timeless = link == self._vocabulary.type or link in self._name_links
            if is_timeless or self._kind(link) == "date" or not self._vocabulary.is_data(link):
                continue
            fixed, names = ((RDF + "predicate", link),), self._names.get(link, names)
            way = Way(_SUBJECT, _OBJECT, times, fixed)
            yield replace(plain_relation(link, names, is_date=False), ways=(way,))
            leads_to_one = meanings.names_a_holder(names[0])
            ends = (_SUBJECT, _OBJECT) if leads_to_one else (_OBJECT, _SUBJECT)
            for role in roles:
                used = [_triples_of(role.predicate), along(Arm(RDF + "predicate"), NODE, Iri(link))]
                if sampling.samples(self._run, [used], 1)[0]:
                    yield from Shape("", {}, times, fixed=fixed).roles(*ends, role, titles[role])

    def _has_makers(self, link: str) -> bool:
        """Whether the things that have this predicate are works."""
        labels = self._predicates.labels
        makers = [one for one in self._pairs if meanings.names_a_maker(labels.get(one, ""))]
        if not (makers and link in self._pairs):
            return False
        is_a_work = sampling.has_any(NODE, makers)
        return not sampling.samples(
            self._run, [[_triples_of(link), Filter(t.negate(is_a_work))]], 1
        )[0]

    def _with_their_ends(self, relations: Iterable[Relation]) -> Iterator[Relation]:
        """Beside a date whose values were ranges, the one that has their ends."""
        for relation in relations:
            yield relation
            ends = [Arm(way.value.predicate + dates.UNTIL) for way in relation.ways]
            ways = tuple(
                way._replace(value=end) if self._kind(end.predicate) else way
                for way, end in zip(relation.ways, ends, strict=True)
            )
            if relation.is_date and ways != relation.ways:
                yield Relation(relation.iri + dates.UNTIL, ("until",), ways, is_date=True)

    def _plain(self, kinds: NodeKinds, reified: Collection[str]) -> Iterator[Relation]:
        """The predicates that join two things somewhere, rather than a thing and a node."""
        marks = {link: kinds.marks(link) for link in self._predicates.kinds}
        shared = [link for link in marks if marks[link] is not None and self._kind(link) != "date"]
        no_blank = [Filter(t.negate(t.function("isBlank", end))) for end in (NODE, VALUE)]
        tests = [
            [_triples_of(link), *no_blank, *is_no_node(NODE, own), *is_no_node(VALUE, own)]
            for link in shared
            for own in [marks[link] or ()]
        ]
        found = dict(zip(shared, sampling.samples(self._run, tests, 1), strict=True))
        for link, kind in self._predicates.kinds.items():
            if not found.get(link, True) or link.endswith(dates.UNTIL) or link in _OF_STATEMENTS:
                continue
            if link not in self._names:
                yield distant_date(as_path(link), self._predicates.labels[link])
                continue
            relation = plain_relation(link, self._names[link], is_date=kind == "date")
            if link == self._predicates.type:
                relation = Relation(
                    link, ("type",), relation.ways, "instance of", False, "instance_of"
                )
            times = kinds.own_times(link) if relation.meaning == "holds_office" else Times()
            is_a_part = kind == "thing" and not relation.meaning and kinds.is_of_events(link)
            if (relation.meaning == "post" or is_a_part) and not (marks[link] or link in reified):
                times = kinds.own_period(link)
            unless = (marks[link] or ()) if link in found else ()
            yield replace(relation, ways=(Way(None, Arm(link), times, (), unless),))
