"""The queries that tell the linker and the name index what a Wikidata KB holds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from tempqa.kb.schema import ALIAS, Edge, Naming, Run
from tempqa.kb.wikidata import vocabulary as v
from tempqa.kb.wikidata.patterns import not_deprecated
from tempqa.kb.wikidata.vocabulary import form, wikibase
from tempqa.sparql import terms as t
from tempqa.sparql.terms import Bind, Filter, Iri, Pattern, Select, Triple, Var

_SUBJECT, _CLAIM, _NODE, _LINK, _VALUE, _DATED = map(
    Var, ("subject", "claim", "statement", "link", "value", "dated")
)
_TIME_QUALIFIERS = [form(v.PQ, name) for name in (v.START, v.END, v.MOMENT)]
_LABEL_RANKS = {"en": 0, "mul": 1, "en-gb": 2, "en-us": 2, "en-ca": 2, None: 3}
_LINKS_PER_SITELINK = 5


def _starts_with(var: Var, namespace: str) -> t.Expression:
    return t.function("STRSTARTS", t.function("STR", var), t.Literal(namespace + "P"))


def _entity(value: t.Value) -> str | None:
    return value.value if isinstance(value, Iri) else None


class WikidataExplorer:
    def fits(self, run: Run) -> bool:
        def has(*where: Pattern) -> bool:
            return bool(list(run(Select((_SUBJECT,), where, limit=1))))

        if has(Triple(_SUBJECT, wikibase("timePrecision"), _VALUE)):
            return True
        # Dates with no value nodes have no precision, and would be misread.
        times = (form(space, name) for space in (v.PQ, v.WDT) for name in (v.START, v.MOMENT))
        if any(has(Triple(_SUBJECT, time, _VALUE)) for time in times):
            return False
        return has(Triple(_SUBJECT, _LINK, _VALUE), Filter(_starts_with(_LINK, v.PS)))

    def outgoing(self, run: Run, entities: Sequence[str]) -> list[Edge]:
        where = (
            t.one_of(_SUBJECT, entities),
            Triple(_SUBJECT, _CLAIM, _NODE),
            Filter(_starts_with(_CLAIM, v.P)),
            Triple(_NODE, _LINK, _VALUE),
            Filter(t.negate(t.function("CONTAINS", t.function("STR", _LINK), t.Literal("/value")))),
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
        samples = []
        for entity, relation in targets:
            where: tuple[Pattern, ...] = (
                Triple(_NODE, form(v.PS, relation) if relation else _LINK, Iri(entity)),
                *([] if relation else [Filter(_starts_with(_LINK, v.PS))]),
                Triple(_SUBJECT, _CLAIM, _NODE),
            )
            columns = (_SUBJECT, _CLAIM, _NODE, Bind(Iri(entity), _VALUE))
            samples.append((Select(columns, where, limit=limit),))
        dated = t.any_of(*(t.exists(Triple(_NODE, q, Var("time"))) for q in _TIME_QUALIFIERS))
        where = (t.Union(tuple(samples)), not_deprecated(_NODE), Bind(dated, _DATED))
        return [
            Edge(
                row["subject"].value,
                form(v.WDT, row["claim"].value).value,
                row["value"].value,
                t.is_true(row, _DATED),
            )
            for row in run(Select((_SUBJECT, _CLAIM, _VALUE, _DATED), where))
            if isinstance(row["subject"], Iri)
        ]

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

    def namings(self, run: Run) -> Iterator[Naming]:
        for predicate in (v.RDFS + "label", v.SKOS + "altLabel"):
            where = (Triple(_SUBJECT, Iri(predicate), _VALUE),)
            for row in run(Select((_SUBJECT, _VALUE), where)):
                subject, name = row["subject"], row["value"]
                if not (isinstance(subject, Iri) and isinstance(name, t.Literal)):
                    continue
                if (rank := _LABEL_RANKS.get(name.language)) is not None:
                    is_relation = subject.value.startswith(v.WD + "P")
                    iri = form(v.WDT, subject.value) if is_relation else subject
                    rank = ALIAS if predicate.startswith(v.SKOS) else rank
                    yield Naming(iri.value, name.value, rank, is_relation)

    def prominence(self, run: Run) -> Iterator[tuple[str, int]]:
        sitelinks = (Triple(_SUBJECT, wikibase("sitelinks"), _VALUE),)
        for row in run(Select((_SUBJECT, _VALUE), sitelinks)):
            if row["value"].value.isdigit():
                yield row["subject"].value, _LINKS_PER_SITELINK * int(row["value"].value)
        # One property at a time, so that the engine never holds a count for every entity.
        claims = Select((_CLAIM,), (Triple(_SUBJECT, wikibase("directClaim"), _CLAIM),))
        count = Bind(t.function("COUNT", _SUBJECT), Var("links"))
        for claim in [row["claim"].value for row in run(claims)]:
            where = (Triple(_SUBJECT, Iri(claim), _VALUE), Filter(t.function("isIRI", _VALUE)))
            for row in run(Select((_VALUE, count), where, group_by=(_VALUE,))):
                if "value" in row:
                    yield row["value"].value, int(row["links"].value)
