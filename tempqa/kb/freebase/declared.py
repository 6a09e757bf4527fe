"""Reads Freebase's layout from its own schema triples, with no look at its billions of facts."""

from collections import defaultdict
from collections.abc import Iterator

from tempqa.kb import meanings
from tempqa.kb.freebase.vocabulary import KNOWN, NAME, NAME_LINKS, NS, TYPE, FreebaseVocabulary
from tempqa.kb.layout.model import Arm, Layout, Relation, Times
from tempqa.kb.layout.sampling import NODE, VALUE
from tempqa.kb.layout.shapes import Shape, merged, plain_relation
from tempqa.kb.layout.survey import shape_relations
from tempqa.kb.schema import Run, language_rank
from tempqa.sparql.terms import Iri, Literal, Select, Triple, Var, optional

_SCHEMA, _EXPECTS, _REVERSE, _MASTER = (
    f"{NS}type.property.{name}"
    for name in ("schema", "expected_type", "reverse_property", "master_property")
)
_DATE = NS + "type.datetime"
_NUMBERS = (NS + "type.int", NS + "type.float")


def has_schema(run: Run) -> bool:
    return bool(list(run(Select((NODE,), (Triple(NODE, Iri(_EXPECTS), VALUE),), limit=1))))


class DeclaredSchema:
    def __init__(self, run: Run) -> None:
        self._run, self._vocabulary = run, FreebaseVocabulary()
        self._mediators = self._vocabulary.node_types(run)
        expects = self._values(_EXPECTS)
        self._expects = {p: kind for p, kind in expects.items() if self._vocabulary.is_data(p)}
        self._masters = self._values(_MASTER)
        reverses = {**self._values(_REVERSE), **self._masters}
        self._twins = {twin: link for link, twin in reverses.items()} | reverses
        self._names = {**self._names_by(_EXPECTS), **self._names_by(NS + "type.type.properties")}

    def layout(self) -> Layout:
        shapes = list(self._shapes())
        relations = [
            relation
            for shape in shapes
            for relation in shape_relations(self._run, shape, self._vocabulary, {NAME: 0})
        ]
        relations += [plain_relation(TYPE, ["type"], is_date=False), *self._plain()]
        arms = (arm for shape in shapes for arm in shape.arms.items())
        return Layout(
            self._vocabulary.prefixes(()),
            merged(map(self._vocabulary.corrected, relations)),
            NAME_LINKS,
            arm_names={arm.predicate: name for arm, name in arms if not arm.inward},
        )

    def _values(self, link: str) -> dict[str, str]:
        rows = self._run(Select((NODE, VALUE), (Triple(NODE, Iri(link), VALUE),)))
        return dict(sorted((row["node"].value, row["value"].value) for row in rows))

    def _names_by(self, link: str) -> dict[str, str]:
        """The English names of the subjects of `link`."""
        subjects = Select((NODE,), (Triple(NODE, Iri(link), Var("any")),), distinct=True)
        rows = self._run(
            Select((NODE, VALUE), (subjects, optional(Triple(NODE, Iri(NAME), VALUE))))
        )
        return {
            row["node"].value: name.value
            for row in rows
            if isinstance(name := row.get("value"), Literal) and language_rank(name) is not None
        }

    def _name(self, iri: str) -> str:
        return self._names.get(iri) or self._vocabulary.spelled_out(iri)

    def _leads_to_things(self, link: str) -> bool:
        kind = self._expects[link]
        is_value = kind.startswith(NS + "type.") and kind != NS + "type.object"
        return not is_value and kind not in self._mediators

    def _plain(self) -> Iterator[Relation]:
        """Of two properties that are each other's reverse, only one is a relation."""

        def merit(link: str) -> tuple[bool, bool, str]:
            return link in KNOWN, link not in self._masters, link

        for link, kind in self._expects.items():
            twin = self._twins.get(link, link)
            if link.rpartition(".")[0] in self._mediators or link == TYPE:
                continue
            if twin in self._expects and merit(twin) > merit(link):
                continue
            if kind == _DATE or kind in _NUMBERS or self._leads_to_things(link):
                names = [self._name(link), self._vocabulary.spelled_out(link)]
                names += [f"{self._name(twin)} of"] if twin != link else []
                yield plain_relation(link, list(dict.fromkeys(names)), is_date=kind == _DATE)

    def _shapes(self) -> Iterator[Shape]:
        own, leading = defaultdict(list), defaultdict(list)
        for link, kind in self._expects.items():
            own[link.rpartition(".")[0]].append(link)
            if self._twins.get(link) not in self._expects:
                leading[kind].append(link)
        for kind in sorted(self._mediators):
            arms = {Arm(p): self._name(p) for p in own[kind] if self._leads_to_things(p)}
            leaves = {Arm(p): self._name(p) for p in own[kind] if self._expects[p] in _NUMBERS}
            twins = {a: self._name(self._twins[a.predicate]) for a in arms if a[0] in self._twins}
            times = self._times([link for link in own[kind] if self._expects[link] == _DATE])
            # A dated number hangs on any of many properties, each of which makes it another fact.
            for way_in in [{Arm(p, True): self._name(p)} for p in leading[kind]] or [{}]:
                yield Shape("" if way_in else self._name(kind), way_in | arms, times, leaves, twins)

    def _times(self, links: list[str]) -> Times:
        meant = {
            link: meanings.date_meaning(self._vocabulary.spelled_out(link), of_a_fact=True)
            for link in links
        }
        start, end = ([(p,) for p in links if meant[p] == side] for side in ("start", "end"))
        others = [(link,) for link in links if (link,) not in start + end]
        return Times(tuple(start), tuple(end), tuple(others[:1]))
