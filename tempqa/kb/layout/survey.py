"""Finds a KB's layout from samples of its triples."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from tempqa.copying import replace
from tempqa.kb import meanings
from tempqa.kb.layout import dates, sampling
from tempqa.kb.layout.model import Arm, Layout, Relation, Times, Way, thing_of
from tempqa.kb.layout.nodes import NodeKinds, Predicates, as_path
from tempqa.kb.layout.patterns import is_no_node
from tempqa.kb.layout.sampling import LINK, NODE, VALUE
from tempqa.kb.layout.shapes import Shape, distant_date, merged, plain_relation
from tempqa.kb.layout.time_nodes import date_paths, flattened
from tempqa.kb.layout.vocabularies import Vocabulary
from tempqa.kb.schema import Run
from tempqa.sparql import terms as t
from tempqa.sparql.terms import RDF, XSD, Filter, Iri, Literal, Triple, Value

_MOST_PREDICATES = 1_000
_MOST_TYPES = 200
_MOST_ROLES = 200
_MOST_DATES = 12  # that may date a node
_DATE_TYPES = {XSD + name for name in ("date", "dateTime", "dateTimeStamp", "gYear", "gYearMonth")}
#: What people write for an end that has not come, or a date that is not known.
NO_DATE = r"^ *(present|now|current|incumbent|ongoing|today|unknown|none|null|n/a|[-?]*) *$"


def survey(run: Run, vocabulary: Vocabulary) -> Layout:
    return _Survey(run, vocabulary).layout()


def kind_of(name: str, values: Sequence[Value]) -> str:
    """ "thing", "date", "number" or "text". A bare year is a date only if its name says so."""
    is_of_time = meanings.is_of_time(name)

    def kind(value: Value) -> str:
        if not isinstance(value, Literal):
            return "thing"
        is_dated = is_of_time and re.search(r"\b\d{4}\b", value.value)
        if value.datatype in _DATE_TYPES or is_dated or re.match(r"-?\d{4}-\d\d-\d\d", value.value):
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
        relations = [relation for shape in shapes for relation in self._of_shape(shape)]
        relations += self._plain(kinds)
        leaves = (leaf for shape in shapes for leaf in shape.leaves.items())
        text_arms = {arm.predicate for arm, name in leaves if meanings.is_role(name)}
        text_arms |= {r.iri for r in relations if r.meaning and self._kind(r.iri) == "text"}
        arms = (arm for shape in shapes for arm in {**shape.arms, **shape.leaves}.items())
        seen = (term for pairs in self._pairs.values() for pair in pairs for term in pair)
        return Layout(
            self._vocabulary.prefixes([*self._pairs, *(x.value for x in seen if type(x) is Iri)]),
            merged(map(self._vocabulary.corrected, relations)),
            self._name_links,
            tuple(sorted(text_arms)),
            {arm.predicate: name for arm, name in arms if not arm.inward},
            tuple(self._odd_dates()),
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
        times += to_times[:_MOST_DATES]
        may_be = Filter(t.any_of(t.function("isBlank", NODE), sampling.has_any(NODE, times)))
        links = [link for link, kind in predicates.kinds.items() if kind != "date"] + times
        patterns: list[list[t.Pattern]] = [[_triples_of(link), may_be] for link in links]
        patterns += [[Triple(NODE, Iri(predicates.type), Iri(kind))] for kind in self._types]
        return sampling.nodes(self._run, patterns, sampling.has_any(NODE, self._name_links))

    def _of_shape(self, shape: Shape) -> Iterator[Relation]:
        if Arm(RDF + "subject") in shape.arms:
            yield from self._reified(shape)
            return
        yield from shape_relations(self._run, shape, self._vocabulary, self._name_links)

    def _reified(self, shape: Shape) -> Iterator[Relation]:
        """RDF's own statements about statements: each dates a fact of the predicate it names."""
        where = _triples_of(RDF + "predicate")
        links = [link.value for link in sampling.counts(self._run, VALUE, where, most=_MOST_ROLES)]
        for link, names in self._names_of(links).items():
            fixed = ((RDF + "predicate", link),)
            way = Way(Arm(RDF + "subject"), Arm(RDF + "object"), shape.times, fixed)
            yield replace(plain_relation(link, names, is_date=False), ways=(way,))

    def _plain(self, kinds: NodeKinds) -> Iterator[Relation]:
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
            if not found.get(link, True):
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
            unless = (marks[link] or ()) if link in found else ()
            yield replace(relation, ways=(Way(None, Arm(link), times, (), unless),))

    def _odd_dates(self) -> Iterator[str]:
        links = [link for link, kind in self._predicates.kinds.items() if kind == "date"]
        links = list(dict.fromkeys(as_path(link)[-1] for link in links))
        is_none = t.function("REGEX", t.function("STR", VALUE), Literal(NO_DATE), Literal("i"))
        is_odd = Filter(t.negate(t.any_of(dates.is_readable(VALUE), is_none)))
        samples = sampling.samples(self._run, [(_triples_of(link), is_odd) for link in links], 1)
        for link, pairs in zip(links, samples, strict=True):
            for _, value in pairs:
                yield (
                    f"<{link}> has values that are not read as dates, such as "
                    f"{value.value[:40]!r}. They count as absent, so a period may look open."
                )
