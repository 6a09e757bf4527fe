"""A description of a KB that keeps its facts in plain triples and in nodes with several arms."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from tempqa.sparql.terms import XSD, Iri, Literal, Value

_TEXT = "urn:tempqa:text:"

#: Predicates to follow one after another.
Path = tuple[str, ...]


class Arm(NamedTuple):
    """A predicate that leads from a node to a thing; or, if `inward`, from the thing to it."""

    predicate: str
    inward: bool = False


class Times(NamedTuple):
    """Where a node has its dates. Of several paths, the first that leads to one counts."""

    start: tuple[Path, ...] = ()
    end: tuple[Path, ...] = ()
    moment: tuple[Path, ...] = ()


class Way(NamedTuple):
    """One way in which a relation's facts are written."""

    #: None for a plain triple, whose subject is its own node.
    subject: Arm | None
    value: Arm
    times: Times = Times()
    #: (predicate, value) pairs that the node has: its type, or the role that it is about.
    fixed: tuple[tuple[str, str], ...] = ()
    #: Pairs that neither end of a plain triple has, since they mark a node. "" is any value.
    unless: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Relation:
    iri: str
    #: What the KB calls it, the label first.
    names: tuple[str, ...]
    ways: tuple[Way, ...]
    #: The name that the similarity and the learned wordings know it by, if it has one.
    usual_name: str = ""
    is_date: bool = False
    #: A field of `CoreTerms`, or "post" if its subject has one holder at a time.
    meaning: str = ""

    @property
    def times(self) -> Times:
        sides = zip(*(way.times for way in self.ways), strict=True)
        return Times(*(tuple(dict.fromkeys(p for paths in side for p in paths)) for side in sides))


@dataclass(frozen=True)
class Layout:
    """A store keeps it as JSON, so a new field needs a default that suits older stores."""

    prefixes: Mapping[str, str]
    relations: tuple[Relation, ...]
    #: The predicates that give names, each with the rank of its names.
    name_links: Mapping[str, int]
    #: Arms whose values are texts that stand for things, such as schema:roleName.
    text_arms: tuple[str, ...] = ()
    #: What the arms of nodes are called.
    arm_names: Mapping[str, str] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    #: Whether any date is a decade or a century.
    has_coarse_dates: bool = False
    #: For some of the things that have a date which cannot be read, its text.
    unread_dates: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Layout":
        def way(subject: Any, value: Any, times: Any, *pairs: Any) -> Way:
            return Way(subject and Arm(*subject), Arm(*value), Times(*times), *pairs)

        def relation(own: dict[str, Any]) -> Relation:
            own = {name: _frozen(value) for name, value in own.items()}
            own["ways"] = tuple(way(*parts) for parts in own["ways"])
            return Relation(**own)

        own = {name: _frozen(value) for name, value in fields.items()}
        own["relations"] = tuple(map(relation, own["relations"]))
        return cls(**own)


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def thing_of(value: Value) -> str:
    """The stages know things by their IRIs, so a text that stands for a thing is given one."""
    if isinstance(value, Literal):
        return f"{_TEXT}{quote(value.value, safe='')}:{value.language or ''}"
    return value.value


def term_of(thing: str) -> Iri | Literal:
    if not thing.startswith(_TEXT):
        return Iri(thing)
    text, _, language = thing.removeprefix(_TEXT).partition(":")
    return Literal(unquote(text), XSD + "string", language or None)
