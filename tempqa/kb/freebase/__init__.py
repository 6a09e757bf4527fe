"""Freebase is a layout like any other. These are its differences.

Its mediators, reverse properties and dates are taken from its own schema triples, or surveyed in an
extract that has none. A property and its reverse are one relation, and so are those that mean the
same, such as `any:release`. Wikipedia keys are aliases.
"""

import re
from collections.abc import Iterator

from tempqa.kb.freebase.declared import DeclaredSchema, has_schema
from tempqa.kb.freebase.vocabulary import NAME, NS, PLACES, WIKIPEDIA_KEY, FreebaseVocabulary
from tempqa.kb.layout import PlainSchema
from tempqa.kb.layout.model import Layout, Relation
from tempqa.kb.layout.sampling import NODE, VALUE
from tempqa.kb.layout.survey import survey
from tempqa.kb.schema import ALIAS, Naming, Run, language_rank
from tempqa.sparql.terms import Iri, Literal, Pattern, Select, Term, Triple, Var


def is_freebase(run: Run) -> bool:
    return bool(list(run(Select((NODE,), (Triple(NODE, Iri(NAME), VALUE),), limit=1))))


def freebase_layout(run: Run) -> Layout:
    """An extract that has none of Freebase's schema triples is surveyed like any other RDF."""
    return DeclaredSchema(run).layout() if has_schema(run) else survey(run, FreebaseVocabulary())


def wikipedia_title(key: str) -> str:
    """ "Psycho" for `Psycho_$00281960_film$0029`."""
    title = re.sub(r"\$([0-9A-F]{4})", lambda code: chr(int(code[1], 16)), key).replace("_", " ")
    title = title.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return re.sub(r" \([^()]*\)$", "", title)


class FreebaseSchema(PlainSchema):
    name = "freebase"
    #: Names in these languages are indexed too.
    languages: frozenset[str] = frozenset()

    def resolve(self, name: str) -> str:
        """/m/02mjmr, m.02mjmr and ns:m.02mjmr are one topic."""
        if ":" in name:
            return super().resolve(name)
        return NS + name.strip("/").replace("/", ".")

    def unknown_end(self, relation: str, node: Term, mark: Var) -> list[Pattern]:
        return []  # its dates are all typed

    def place_meaning(self, relation: Relation) -> str:
        return PLACES.get(relation.iri, "")

    def naming(self, iri: str, link: str, name: Literal) -> Naming | None:
        is_property = iri.removeprefix(NS).count(".") > 1 and not iri.startswith(NS + "base.")
        if is_property or (language_rank(name) is None and name.language not in self.languages):
            return None
        if link == WIKIPEDIA_KEY:
            return Naming(iri, wikipedia_title(name.value), ALIAS + 1, False)
        return super().naming(iri, link, name)

    def default_name(self, iri: str) -> str | None:
        return None  # a MID says nothing

    def _nameless(self, run: Run) -> Iterator[str]:
        return iter(())
