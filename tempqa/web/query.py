"""The parameters of a question. The page and the API take the same ones."""

from dataclasses import dataclass
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import Query

from tempqa.common.copying import replace
from tempqa.common.errors import InputError
from tempqa.request import corrections
from tempqa.settings import as_of_day
from tempqa.web.catalogue import Catalogue
from tempqa.web.desk import Ask
from tempqa.web.limits import Refusal

_Texts = list[str] | None
_LONGEST_NAME = 120


@dataclass(frozen=True)
class Asked:
    q: Annotated[str, Query(description="The question, in English.")] = ""
    kb: Annotated[_Texts, Query(description="A name from /api/kbs. Default: the first.")] = None
    as_of: Annotated[str, Query(description='The day that is "now", as YYYY-MM-DD.')] = ""
    entity: Annotated[_Texts, Query(description="WORDS=ID: take the words for this entity.")] = None
    relation: Annotated[_Texts, Query(description="WORDS=ID: likewise, for a relation.")] = None
    expression: Annotated[
        str, Query(alias="lambda", description="A λ to run in place of the question.")
    ] = ""

    @property
    def is_empty(self) -> bool:
        return not (self.q.strip() or self.expression.strip())

    def job(self, catalogue: Catalogue, *, explain: bool = False) -> Ask:
        """Raises Refusal for the faults that show without a worker."""
        if self.is_empty:
            raise Refusal(400, "The question is empty. Give it as the parameter q.")
        kbs, as_of = catalogue.chosen(self.kb or ()), self.as_of.strip() or None
        try:
            entities, relations = corrections(self.entity or ()), corrections(self.relation or ())
            as_of_day(as_of or "today")
        except InputError as error:
            raise Refusal(400, str(error)) from None
        return Ask(kbs, self.q, self.expression.strip(), as_of, entities, relations, explain)

    def pairs(self, **changes: Any) -> list[tuple[str, str]]:
        own = replace(self, **changes)
        lists = {"kb": own.kb, "entity": own.entity, "relation": own.relation}
        pairs = [("q", own.q), ("as_of", own.as_of), ("lambda", own.expression)]
        pairs += [(name, value) for name, values in lists.items() for value in values or ()]
        return [(name, value) for name, value in pairs if value]

    def url(self, path: str = "./", **changes: Any) -> str:
        """Relative, so that the server may stand under any path of a proxy."""
        return f"{path}?{urlencode(self.pairs(**changes), safe=':/', errors='replace')}"

    def exploring(self, label: str, iri: str, kb: str | None = None) -> str:
        """The address of an entity's timeline."""
        words = " ".join(label.replace("=", " ").split())[:_LONGEST_NAME] or "it"
        own = Asked(f"Timeline of {words}", [kb] if kb else self.kb, self.as_of, [f"{words}={iri}"])
        return own.url()

    def corrected(self, stage: str, words: str, target: str | None) -> str:
        """The address with these words taken for `target`; with None, left to the linker."""
        others = [t for t in getattr(self, stage) or () if t.partition("=")[0].strip() != words]
        return self.url(
            "./", **{stage: others + ([f"{words}={target}"] if target is not None else [])}
        )
