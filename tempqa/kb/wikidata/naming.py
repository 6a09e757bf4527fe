"""The names of Wikidata's items and properties, and how well known each is."""

from collections.abc import Iterator, Mapping

from tempqa.kb.names.tables import LINKS_PER_SITELINK
from tempqa.kb.schema import ALIAS, Naming, Run, language_rank
from tempqa.kb.wikidata import vocabulary as v
from tempqa.kb.wikidata.vocabulary import form, wikibase
from tempqa.sparql import terms as t
from tempqa.sparql.terms import RDFS, Bind, Filter, Iri, Literal, Select, Triple, Var

_SUBJECT, _CLAIM, _LINK, _VALUE, _ITEM = map(Var, ("subject", "claim", "link", "value", "item"))


class WikidataNames:
    name_links: Mapping[str, int] = {RDFS + "label": 0, v.SKOS + "altLabel": ALIAS}
    fame_link: str | None = v.WIKIBASE + "sitelinks"
    fame_about: str | None = None
    #: Names in these languages are indexed too, as aliases.
    languages: frozenset[str] = frozenset()

    def naming(self, iri: str, link: str, name: Literal) -> Naming | None:
        rank = language_rank(name)
        if rank is None and name.language not in self.languages:
            return None
        is_relation = iri.startswith(v.WD + "P")
        rank = max(self.name_links[link], ALIAS if rank is None else rank)
        return Naming(form(v.WDT, iri).value if is_relation else iri, name.value, rank, is_relation)

    def default_name(self, iri: str) -> str | None:
        return None

    def relation_namings(self, run: Run) -> Iterator[Naming]:
        """Most properties are external identifiers, of which no question asks."""
        is_identifier = Triple(_SUBJECT, wikibase("propertyType"), wikibase("ExternalId"))
        tags = (t.op(t.function("LANG", _VALUE), "=", Literal(tag)) for tag in ("en", "mul"))
        known = (
            Triple(_SUBJECT, wikibase("directClaim"), _CLAIM),
            Filter(t.not_exists(is_identifier)),
            Filter(t.any_of(*tags)),
        )
        branches = (
            Select(
                (_SUBJECT, Bind(Iri(link), _LINK), _VALUE),
                (*known, Triple(_SUBJECT, Iri(link), _VALUE)),
            )
            for link in self.name_links
        )
        for row in run(Select((_SUBJECT, _LINK, _VALUE), (t.union(branches),))):
            if naming := self._named(row, row["link"].value):
                yield naming

    def namings(self, run: Run) -> Iterator[Naming]:
        for link in self.name_links:
            for row in run(Select((_SUBJECT, _VALUE), (Triple(_SUBJECT, Iri(link), _VALUE),))):
                if naming := self._named(row, link):
                    yield naming

    def _named(self, row: t.Row, link: str) -> Naming | None:
        subject, name = row["subject"], row["value"]
        if isinstance(subject, Iri) and isinstance(name, Literal):
            return self.naming(subject.value, link, name)
        return None

    def prominence(self, run: Run) -> Iterator[tuple[str, int]]:
        counted = Triple(_SUBJECT, wikibase("sitelinks"), _VALUE)
        sitelinks = (counted, t.optional(Triple(_SUBJECT, Iri(v.ABOUT), _ITEM)))
        for row in run(Select((_SUBJECT, _ITEM, _VALUE), sitelinks)):
            if row["value"].value.isdigit():
                item = row.get("item", row["subject"])
                yield item.value, LINKS_PER_SITELINK * int(row["value"].value)
        # One property at a time, so that the engine never holds a count for every entity.
        is_used = Filter(t.exists(Triple(Var("holder"), _CLAIM, _VALUE)))
        claims = Select((_CLAIM,), (Triple(_SUBJECT, wikibase("directClaim"), _CLAIM), is_used))
        count = Bind(t.function("COUNT", _SUBJECT), Var("links"))
        for claim in [row["claim"].value for row in run(claims)]:
            where = (Triple(_SUBJECT, Iri(claim), _VALUE), Filter(t.function("isIRI", _VALUE)))
            for row in run(Select((_VALUE, count), where, group_by=(_VALUE,))):
                if "value" in row:
                    yield row["value"].value, int(row["links"].value)
