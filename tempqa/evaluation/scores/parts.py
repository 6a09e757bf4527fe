"""The entities, relations and triples of a question's steps, whichever steps there are."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from tempqa.common.batching import batches
from tempqa.common.errors import InputError
from tempqa.evaluation.questions.records import field
from tempqa.kb.engines.foreign import declared, plain
from tempqa.kb.wikidata import vocabulary as v
from tempqa.logic import Call, Name, Node, parse, walk
from tempqa.sparql.terms import RDFS
from tempqa.understand.supplied import link_fields

BLANK = "?"
Triple = tuple[str, str, str]

#: How a query reads dates and names, and not what it asks for.
_PLUMBING = (v.PQV, v.PSV, v.WIKIBASE, RDFS, v.SKOS)
_TIME_QUALIFIERS = {v.form(v.PQ, name).value for name in (v.START, v.END, v.MOMENT)}


class Parts(NamedTuple):
    """Each is None if the steps do not tell."""

    entities: frozenset[str] | None
    relations: frozenset[str] | None
    #: Every variable is a blank.
    triples: frozenset[Triple] | None


def parts_of(steps: Mapping[str, Any]) -> Parts:
    """From the lists of entities and relations; else from the KB-specific λ; else the SPARQL."""
    relations = steps.get("relations")
    triples: frozenset[Triple] | None
    listed = relations if isinstance(relations, list) else []
    if listed and all(field(one, "subject") and field(one, "object") for one in listed):
        fields = (
            [str(field(one, name)) for name in ("subject", "prop", "object")] for one in listed
        )
        triples = frozenset((_term(s), _term(p), _term(o)) for s, p, o in fields)
    elif (query := parsed(steps.get("kb-lambda"))) is not None:
        triples = frozenset(_lambda_triples(query))
    else:
        triples = sparql_triples(steps["sparql"]) if isinstance(steps.get("sparql"), str) else None
    terms = [term for subject, _, value in triples or () for term in (subject, value)]
    return Parts(
        _iris(steps.get("entities")) or (None if triples is None else frozenset(terms) - {BLANK}),
        _iris(relations) or (None if triples is None else frozenset(t[1] for t in triples)),
        triples,
    )


def parsed(expression: Any) -> Node | None:
    with suppress(InputError):
        return parse(expression) if isinstance(expression, str) else None
    return None


@lru_cache(maxsize=4096)
def sparql_triples(sparql: str) -> frozenset[Triple] | None:
    """A statement's p: and ps: make one triple. None if the query cannot be read."""
    from rdflib.plugins.sparql import prepareQuery  # slow to import

    try:
        patterns = list(_patterns(prepareQuery(declared(plain(sparql), v.PREFIXES)).algebra))
    except Exception:  # rdflib raises a bare Exception for an unknown prefix
        return None
    subjects = {o: s for s, p, o in patterns if p.startswith(v.P + "P")}
    found = set()
    for subject, predicate, value in patterns:
        if predicate.startswith(v.PS + "P"):
            subject = subjects.get(subject, BLANK)
        elif predicate.startswith((*_PLUMBING, BLANK)) or predicate in _TIME_QUALIFIERS:
            continue
        elif predicate.startswith(v.P + "P"):
            if any(s == value and p.startswith(v.PS + "P") for s, p, _ in patterns):
                continue
            value = BLANK
        found.add((_term(subject), _term(predicate), _term(value)))
    return frozenset(found)


def _patterns(part: Any) -> Iterator[Triple]:
    if isinstance(part, dict):
        for block in dict.get(part, "triples", ()):
            for subject, path, value in batches(block, 3):  # within EXISTS, a block holds several
                yield from _along(_name(subject), path, _name(value))
        part = [child for key, child in part.items() if key != "triples"]
    for child in part if isinstance(part, list) else ():
        yield from _patterns(child)


def _along(subject: str, path: Any, value: str) -> Iterator[Triple]:
    """A triple for each step of a property path."""
    from rdflib import paths

    match path:
        case paths.SequencePath(args=steps):
            nodes = [subject, *(f"{BLANK}{id(path)}.{i}" for i in range(1, len(steps))), value]
            for start, step, end in zip(nodes[:-1], steps, nodes[1:], strict=True):
                yield from _along(start, step, end)
        case paths.AlternativePath(args=steps):
            yield from (triple for step in steps for triple in _along(subject, step, value))
        case paths.InvPath(arg=step):
            yield from _along(value, step, subject)
        case paths.MulPath(path=step):
            yield from _along(subject, step, value)
        case _:
            yield subject, _name(path), value


def _name(term: Any) -> str:
    from rdflib import URIRef

    return str(term) if isinstance(term, URIRef) else f"{BLANK}{term}"


def _lambda_triples(query: Node) -> Iterator[Triple]:
    for atom in walk(query):
        if isinstance(atom, Call) and atom.is_relation and len(atom.args) in (2, 3):
            subject, value = atom.args[-2:]
            for one in value.args if isinstance(value, Call) and value.name == "any" else [value]:
                ends = [
                    _term(end.value) if isinstance(end, Name) else BLANK for end in (subject, one)
                ]
                yield ends[0], _term(atom.name), ends[1]


def _iris(links: Any) -> frozenset[str]:
    values: Iterable[Any] = links if isinstance(links, list) else ()
    return frozenset(_term(name) for _, name in map(link_fields, values) if isinstance(name, str))


def _term(text: str) -> str:
    iri = v.resolve(text.strip().strip("<>"))
    return iri if ":" in iri and not iri.startswith(BLANK) else BLANK
