"""The names of a KB's things and relations, in any layout."""

from collections.abc import Iterator

from tempqa.kb import meanings
from tempqa.kb.layout.model import Layout, term_of, thing_of
from tempqa.kb.layout.sampling import LINK, NODE, VALUE, has_any
from tempqa.kb.schema import ALIAS, USUAL, Naming, Run, language_rank
from tempqa.sparql import terms as t
from tempqa.sparql.terms import Bind, Filter, Iri, Literal, Select, Triple, Var

_OTHER_LANGUAGE = 5


class LayoutNames:
    layout: Layout
    fame_link: str | None = None
    fame_about: str | None = None

    @property
    def name_links(self) -> dict[str, int]:
        return dict(self.layout.name_links)

    def naming(self, iri: str, link: str, name: Literal) -> Naming | None:
        rank = language_rank(name)
        rank = max(self.layout.name_links[link], _OTHER_LANGUAGE if rank is None else rank)
        return Naming(iri, name.value.strip(), rank, False) if name.value.strip() else None

    def default_name(self, iri: str) -> str | None:
        term = term_of(iri)
        return term.value if isinstance(term, Literal) else meanings.spelled_out(iri)

    def relation_namings(self, run: Run) -> Iterator[Naming]:
        own = {relation.iri for relation in self.layout.relations}
        for relation in self.layout.relations:
            if relation.usual_name:
                yield Naming(relation.iri, relation.usual_name, USUAL, True)
            for place, name in enumerate(relation.names):
                yield Naming(relation.iri, name, ALIAS if place else 0, True)
        for arm, name in self.layout.arm_names.items():
            if arm not in own:
                yield Naming(arm, name, 0, True)

    def namings(self, run: Run) -> Iterator[Naming]:
        relations = list(self.relation_namings(run))
        yield from relations
        taken = {naming.iri for naming in relations}
        for link in self.layout.name_links:
            for row in run(Select((NODE, VALUE), (Triple(NODE, Iri(link), VALUE),))):
                thing, name = row["node"], row["value"]
                if (
                    isinstance(thing, Iri)
                    and isinstance(name, Literal)
                    and thing.value not in taken
                ):
                    yield from filter(None, [self.naming(thing.value, link, name)])
        for iri in self._nameless(run):
            if iri not in taken and (text := self.default_name(iri)):
                yield Naming(iri, text, 0, False)

    def prominence(self, run: Run) -> Iterator[tuple[str, int]]:
        count = Bind(t.function("COUNT", NODE), Var("links"))
        for link in self._links_to_things():
            where = (Triple(NODE, Iri(link), VALUE), Filter(t.function("isIRI", VALUE)))
            for row in run(Select((VALUE, count), where, group_by=(VALUE,))):
                if "value" in row:
                    yield row["value"].value, int(row["links"].value)

    def _links_to_things(self) -> list[str]:
        ways = (way for one in self.layout.relations if not one.is_date for way in one.ways)
        arms = (arm for way in ways for arm in (way.subject, way.value) if arm)
        return sorted({arm.predicate for arm in arms})

    def texts(self, run: Run, most: int | None = None) -> Iterator[str]:
        """Those that stand for things."""
        for link in self.layout.text_arms:
            where = (Triple(NODE, Iri(link), VALUE), Filter(t.function("isLiteral", VALUE)))
            rows = run(Select((VALUE,), where, limit=most, distinct=True))
            yield from (thing_of(row["value"]) for row in rows)

    def _nameless(self, run: Run) -> Iterator[str]:
        """The texts that stand for things, and the IRIs that have no name and are no node."""
        yield from self.texts(run)
        ways = (way for relation in self.layout.relations for way in relation.ways)
        marks = sorted({mark for way in ways for mark in way.unless if mark[1]})
        labels = [link for link, rank in self.layout.name_links.items() if rank < ALIAS]
        ends = t.union([Triple(NODE, LINK, VALUE), Triple(VALUE, LINK, NODE)])
        things = Select((NODE,), (ends, Filter(t.function("isIRI", NODE))), distinct=True)
        is_node = (t.exists(Triple(NODE, Iri(link), Iri(kind))) for link, kind in marks)
        is_nameless = Filter(t.negate(t.any_of(has_any(NODE, labels), *is_node)))
        yield from (row["node"].value for row in run(Select((NODE,), (things, is_nameless))))
