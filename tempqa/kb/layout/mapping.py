"""A TOML file that says what a survey cannot see. docs/own-rdf.md describes it."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from tempqa.common.copying import replace
from tempqa.common.errors import InputError
from tempqa.common.files import read_toml
from tempqa.kb import meanings
from tempqa.kb.layout.model import Arm, Layout, Relation, Times, Way, thing_of
from tempqa.kb.layout.sampling import NODE, VALUE
from tempqa.kb.layout.shapes import distant_date, joined, merged
from tempqa.kb.layout.survey import survey
from tempqa.kb.layout.vocabularies import PREFIXES, Vocabulary
from tempqa.kb.schema import ALIAS, Run
from tempqa.sparql.printer import abbreviate
from tempqa.sparql.terms import Iri, Literal, Select, Triple

_DATES = ("birth", "death", "start", "end", "moment", "release", "founding", "dissolution")
_KINDS = {"office": "holds_office", "partnership": "partnerships", "post": "post"}
_KEYS = ("prefixes", "detect", "type", "names", "aliases", "dates", "relation")
_RELATION_KEYS = (
    "name",
    "aliases",
    "kind",
    "predicate",
    "subject",
    "value",
    "where",
    *Times._fields,
)


class LayoutFile(Vocabulary):
    """Raises InputError, naming the file, for any fault in it."""

    def __init__(self, path: Path) -> None:
        self._path, self._used = path, list[str]()
        table = self._table(read_toml(path), "the file", _KEYS)
        own = self._table(table.get("prefixes", {}), "prefixes")
        self._prefixes = PREFIXES | {name: self._text(iri, name) for name, iri in own.items()}
        self._detects = table.get("detect", True) is not False
        self.type = self._predicate(table["type"], "type") if "type" in table else self.type
        self._names = {
            self._predicate(name, key): rank
            for key, rank in (("aliases", ALIAS), ("names", 0))
            for name in _listed(table.get(key, []))
        }
        self._relations = [
            replace(own, meaning=meaning)
            for meaning, names in self._table(table.get("dates", {}), "dates", _DATES).items()
            for path in (self._path_of(name, meaning) for name in _listed(names))
            for own in [distant_date(path, meaning)]
        ]
        self._relations += map(self._relation, _listed(table.get("relation", [])))

    def name_links(self, links: Iterable[str]) -> dict[str, int]:
        return super().name_links(links) | self._names

    def prefixes(self, iris: Iterable[str]) -> dict[str, str]:
        return self._prefixes | super().prefixes(iris) | self._prefixes

    def layout(self, run: Run) -> Layout:
        """What it maps takes the place of whatever was detected on the same predicates."""
        for link in dict.fromkeys(self._used):
            if not list(run(Select((NODE,), (Triple(NODE, Iri(link), VALUE),), limit=1))):
                raise self._fault(f"the KB has no triple with the predicate <{link}>")
        ways = [way for relation in self._relations for way in relation.ways]
        taken = {arm.predicate for way in ways for arm in (way.subject, way.value) if arm}
        if self._detects:
            found = survey(run, self)
        else:
            typed = Relation(self.type, ("type",), (Way(None, Arm(self.type)),))
            typed = replace(typed, usual_name="instance of", meaning="instance_of")
            found = Layout(self._prefixes, (typed,), self._names)

        def is_free(way: Way) -> bool:
            return not taken.issuperset(arm.predicate for arm in (way.subject, way.value) if arm)

        kept = (replace(one, ways=tuple(filter(is_free, one.ways))) for one in found.relations)
        relations = merged([*self._relations, *(one for one in kept if one.ways)])
        return replace(found, relations=relations)

    def _relation(self, fields: Any) -> Relation:
        own = self._table(fields, "a [[relation]]", _RELATION_KEYS)
        name = self._text(own.get("name"), "a relation's name")
        names = (name, *(self._text(one, "aliases") for one in _listed(own.get("aliases", []))))
        usual_name, meaning = meanings.usual(name)
        if "kind" in own:
            if (kind := self._text(own["kind"], "kind")) not in _KINDS:
                raise self._fault(f"the kind of {name!r} must be one of: {', '.join(_KINDS)}")
            meaning = _KINDS[kind]
            usual_name = {"office": "position held", "partnership": "spouse"}.get(kind, usual_name)
        times = Times(
            *(
                tuple(self._path_of(path, side) for path in _listed(own.get(side, [])))
                for side in Times._fields
            )
        )
        ends = own.keys() & {"predicate", "subject", "value"}
        if ends == {"predicate"} and "where" not in own:
            way = Way(None, self._arm(own["predicate"], "predicate"), times)
            return Relation(way.value.predicate, names, (way,), usual_name, meaning=meaning)
        if ends != {"subject", "value"}:
            raise self._fault(f"{name!r} needs either a predicate alone, or a subject and a value")
        fixed = tuple(
            (self._predicate(link, "where"), self._thing(value))
            for link, value in self._table(own.get("where", {}), "where").items()
        )
        subject, value = (self._arm(own[end], end) for end in ("subject", "value"))
        ways = (Way(subject, value, times, fixed),)
        return Relation(joined(subject.predicate, name), names, ways, usual_name, meaning=meaning)

    def _arm(self, name: Any, key: str) -> Arm:
        text = self._text(name, key)
        return Arm(self._predicate(text.removeprefix("^"), key), text.startswith("^"))

    def _path_of(self, path: Any, key: str) -> tuple[str, ...]:
        text = self._text(path, key)
        steps = text.split(" / ") if "://" in text else text.split("/")
        return tuple(self._predicate(step.strip(), key) for step in steps)

    def _thing(self, value: Any) -> str:
        text = self._text(value, "where")
        is_iri = "://" in text or text.partition(":")[0] in self._prefixes
        return self._iri(text) if is_iri else thing_of(Literal(text))

    def _predicate(self, name: Any, key: str) -> str:
        self._used.append(self._iri(self._text(name, key)))
        return self._used[-1]

    def _iri(self, name: str) -> str:
        prefix, _, local = name.partition(":")
        if prefix in self._prefixes:
            iri = self._prefixes[prefix] + local
        elif "://" in name or name.startswith(("<", "urn:")):
            iri = name.strip("<>")
        else:
            raise self._fault(f"{name!r} is neither an IRI nor a name with one of the [prefixes]")
        abbreviate(iri, {})  # which refuses what no query could hold
        return iri

    def _text(self, value: Any, key: str) -> str:
        if not (isinstance(value, str) and value.strip()):
            raise self._fault(f"{key} must be a text")
        return value.strip()

    def _table(self, value: Any, what: str, keys: tuple[str, ...] = ()) -> Mapping[str, Any]:
        if not isinstance(value, dict):
            raise self._fault(f"{what} must be a table")
        if unknown := [key for key in value if keys and key not in keys]:
            raise self._fault(
                f"unknown key {unknown[0]!r} in {what}. The keys are: {', '.join(keys)}"
            )
        return value

    def _fault(self, message: str) -> InputError:
        return InputError(f"{self._path}: {message}.")


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
