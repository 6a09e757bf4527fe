"""The queries that tell the linker what a Wikidata KB holds."""

from collections import defaultdict
from collections.abc import Sequence

from tempqa.common.errors import InputError
from tempqa.kb.schema import Edge, Run
from tempqa.kb.wikidata import vocabulary as v
from tempqa.kb.wikidata.patterns import not_deprecated
from tempqa.kb.wikidata.vocabulary import form, wikibase
from tempqa.sparql import terms as t
from tempqa.sparql.terms import Bind, Filter, Iri, Pattern, Select, Triple, Var

_SUBJECT, _CLAIM, _NODE, _LINK, _VALUE = map(
    Var, ("subject", "claim", "statement", "link", "value")
)
_TIME_QUALIFIERS = [form(v.PQ, name) for name in (v.START, v.END, v.MOMENT)]


def starts_with(var: Var, namespace: str) -> t.Expression:
    return t.function("STRSTARTS", t.function("STR", var), t.Literal(namespace + "P"))


def _entity(value: t.Value) -> str | None:
    return value.value if isinstance(value, Iri) and v.UNKNOWN not in value.value else None


def is_wikidata(run: Run, source: str) -> bool:
    """Raises InputError for Wikidata's dates without their precisions, which would be misread."""

    def links(link: Var | Iri, limit: int) -> list[t.Row]:
        return list(run(Select((_SUBJECT, _LINK), (Triple(_SUBJECT, link, _VALUE),), limit=limit)))

    if links(wikibase("timePrecision"), 1):
        return True
    dates = (form(v.PQ, v.START), *(Iri(start) for start, _ in v.CORE_TERMS.lifetimes))
    if any(links(date, 1) for date in (*dates, form(v.PQ, v.MOMENT))):
        raise InputError(
            f"{source} has Wikidata's dates without their value nodes (pqv:, psv:), as a truthy "
            "dump has, so a year cannot be told from its 1 January. Use the full RDF, or the JSON."
        )
    return any(row["link"].value.startswith(v.PS) for row in links(_LINK, 1_000))


class WikidataExplorer:
    #: Filters that spare a remote endpoint the parts of a statement that are not read.
    part_filters: tuple[Pattern, ...] = ()

    def outgoing(self, run: Run, entities: Sequence[str]) -> list[Edge]:
        claims = Triple(_SUBJECT, _CLAIM, _NODE), Filter(starts_with(_CLAIM, v.P))
        return self._statements(run, entities, *claims)

    def facts(self, run: Run, entities: Sequence[str], relation: str) -> list[Edge]:
        return self._statements(run, entities, Triple(_SUBJECT, form(v.P, relation), _NODE))

    def relations(self, run: Run, entities: Sequence[str]) -> list[Edge]:
        where = (t.one_of(_SUBJECT, entities), Triple(_SUBJECT, _LINK, _VALUE))
        rows = run(Select((_SUBJECT, _LINK), where, distinct=True))
        links = ((row["subject"].value, row["link"].value) for row in rows)
        return [Edge(subject, link, None) for subject, link in links if link.startswith(v.WDT)]

    def _statements(self, run: Run, entities: Sequence[str], *claims: Pattern) -> list[Edge]:
        where = (
            t.one_of(_SUBJECT, entities),
            *claims,
            Triple(_NODE, _LINK, _VALUE),
            Filter(t.negate(t.function("CONTAINS", t.function("STR", _LINK), t.Literal("/value")))),
            *self.part_filters,
        )
        statements = defaultdict(list)
        for row in run(Select((_SUBJECT, _NODE, _LINK, _VALUE), where)):
            statements[row["subject"].value, row["statement"]].append((row["link"], row["value"]))
        edges = []
        for (subject, _), parts in statements.items():
            if (wikibase("rank"), wikibase("DeprecatedRank")) in parts:
                continue
            dated = any(link in _TIME_QUALIFIERS for link, _ in parts)
            qualifiers = tuple(
                (form(v.WDT, link.value).value, value.value)
                for link, value in parts
                if link.value.startswith(v.PQ + "P") and isinstance(value, Iri)
            )
            edges += [
                Edge(subject, form(v.WDT, link.value).value, _entity(value), dated, qualifiers)
                for link, value in parts
                if link.value.startswith(v.PS + "P")
            ]
        return edges

    def incoming(
        self, run: Run, targets: Sequence[tuple[str, str | None]], limit: int
    ) -> list[Edge]:
        samples = [(self.sample(entity, relation, limit),) for entity, relation in targets]
        # A column for each, since Virtuoso cannot bind one EXISTS || another.
        dated = [Var(name) for name in ("hasStart", "hasEnd", "hasPoint")]
        tests = (t.exists(Triple(_NODE, link, Var("time"))) for link in _TIME_QUALIFIERS)
        binds = list(map(Bind, tests, dated))
        where: tuple[Pattern, ...] = (t.Union(tuple(samples)), not_deprecated(_NODE), *binds)
        return [
            Edge(
                row["subject"].value,
                form(v.WDT, row["claim"].value).value,
                row["value"].value,
                any(t.is_true(row, has) for has in dated),
            )
            for row in run(Select((_SUBJECT, _CLAIM, _VALUE, *dated), where))
            if isinstance(row["subject"], Iri)
        ]

    def sample(self, entity: str, relation: str | None, limit: int) -> Select:
        """Some of the statements that have the entity for their value."""
        if relation:
            pointing: list[Pattern] = [Triple(_NODE, form(v.PS, relation), Iri(entity))]
        else:
            pointing = [Triple(_NODE, _LINK, Iri(entity)), Filter(starts_with(_LINK, v.PS))]
        where = (*pointing, Triple(_SUBJECT, _CLAIM, _NODE))
        return Select((_SUBJECT, _CLAIM, _NODE, Bind(Iri(entity), _VALUE)), where, limit=limit)

    def glance(self, run: Run, entities: Sequence[str], relations: Sequence[str]) -> list[Edge]:
        wanted = t.any_of(*(t.op(_LINK, "=", Iri(relation)) for relation in relations))
        where = (t.one_of(_SUBJECT, entities), Triple(_SUBJECT, _LINK, _VALUE), Filter(wanted))
        return [
            Edge(row["subject"].value, row["link"].value, _entity(row["value"]))
            for row in run(Select((_SUBJECT, _LINK, _VALUE), where))
        ]

    def date_relations(self, run: Run) -> set[str]:
        where = (Triple(_SUBJECT, wikibase("propertyType"), wikibase("Time")),)
        return {form(v.WDT, row["subject"].value).value for row in run(Select((_SUBJECT,), where))}

    def dated_facts(self, run: Run) -> dict[str, int]:
        count = Bind(t.function("COUNT", _NODE), Var("count"))
        times = t.union(Triple(_NODE, q, Var("time")) for q in _TIME_QUALIFIERS)
        where = (
            Select((_NODE,), (times,), distinct=True),
            t.optional(Triple(_SUBJECT, _CLAIM, _NODE)),
        )
        rows = run(Select((_CLAIM, count), where, group_by=(_CLAIM,)))
        found = {
            form(v.WDT, r["claim"].value).value: int(r["count"].value) for r in rows if "claim" in r
        }
        for relation in sorted(self.date_relations(run)):
            rows = run(Select((count,), (Triple(_NODE, form(v.PS, relation), _VALUE),)))
            found[relation] = sum(int(row["count"].value) for row in rows)
        return found
