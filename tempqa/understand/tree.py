"""What the grammar makes of a question, before it is written as λ."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct, structs

from tempqa.copying import replace
from tempqa.logic import Words
from tempqa.understand.dates import Dates
from tempqa.understand.verbs import Aspect, Sense
from tempqa.understand.vocabulary import TITLES, singular
from tempqa.understand.words import Word

Asked = Literal[
    "entity", "count", "times", "date", "year", "duration", "age", "gap", "ago", "truth"
]
Relation = Literal[
    "overlap",
    "before",
    "after",
    "from",
    "since",
    "until",
    "between",
    "ended",
    "upcoming",
    "by",
    "throughout",
]
_ASPECTS: dict[str, Aspect] = {
    **dict.fromkeys(("since", "from", "start", "starting", "beginning"), "start"),
    **dict.fromkeys(("until", "till", "end", "ending"), "end"),
}


class Ask(Struct, frozen=True):
    """The question word. With `has_head`, a noun may follow it: "which film"."""

    asked: Asked
    words: Words | None = None
    has_head: bool = False

    @property
    def aspect(self) -> Aspect | None:
        """The end of a period that it asks for: "since when", "the end date of"."""
        words = self.words.text.split() if self.words else []
        aspects = {_ASPECTS[word] for word in words if word in _ASPECTS}
        return aspects.pop() if len(aspects) == 1 and self.asked != "entity" else None


class Signal(Struct, frozen=True):
    """A word that opens a time constraint. A weak one ("in") usually does something else."""

    relation: Relation
    words: tuple[Word, ...]
    weak: bool = False
    #: 0 for "in the year that", 1 for "the year after", -2 for "two years before".
    years_on: int | None = None


class Ordinal(Struct, frozen=True):
    """1 is the first and -1 the last. `describes` is for "the first president", not "first won"."""

    place: int
    count: int = 1
    describes: bool = False


#: Stands for two ordinals on one event. Neither may be dropped, so the parse is of no use.
CONFLICT = Ordinal(0)


class Verb(Struct, frozen=True):
    sense: Sense
    words: Words


class Gap(Struct, frozen=True):
    """The place of the thing that a description describes."""


class Pronoun(Struct, frozen=True):
    """Someone who is named elsewhere in the question."""


class Event(Struct, frozen=True):
    """A verb and its arguments, or a role: then the arguments are its holder and its owner."""

    frame: str
    args: tuple[Argument, ...]
    role: Words | None = None
    aspect: Aspect | None = None
    constraints: tuple[Constraint, ...] = ()
    ordinal: Ordinal | None = None
    words: Words | None = None
    #: It took place somewhere within this, and maybe at a place of some kind.
    place: Words | None = None
    place_kind: Words | None = None

    @property
    def is_post(self) -> bool:
        words = self.role.text.split() if self.role else ()
        return any(singular(word) in TITLES for word in words)

    def marked(self, marks: tuple[Mark, ...], aspect: Aspect | None = None) -> Event:
        ordinals = [mark for mark in (self.ordinal, *marks) if isinstance(mark, Ordinal)]
        if len({ordinal.place for ordinal in ordinals}) > 1:
            ordinals = [CONFLICT]
        return replace(
            self,
            aspect=self.aspect or aspect,
            constraints=self.constraints + tuple(m for m in marks if isinstance(m, Constraint)),
            ordinal=ordinals[0] if ordinals else None,
        )


class Description(Struct, frozen=True):
    """Things of a kind that take part in some events. `marks` wait for an event to hold them."""

    events: tuple[Event, ...] = ()
    kind: Words | None = None
    plural: bool = False
    marks: tuple[Mark, ...] = ()
    #: They lie within this.
    place: Words | None = None


class Rival(Struct, frozen=True):
    """Another member of the series that is asked about: "before Nixon"."""

    member: Argument


class LifeStage(Struct, frozen=True):
    person: Argument
    ages: str | tuple[int, int]  # a stage's name, or its first and last age
    only_start: bool = False


class Constraint(Struct, frozen=True):
    relation: Relation
    anchor: Dates | Event | Rival | LifeStage
    years_on: int | None = None


class Question(Struct, frozen=True):
    ask: Ask
    about: Description | Event
    #: Whose age is asked for, or of whom it is asked whether the description fits.
    subject: Argument | None = None


Argument = Words | Gap | Pronoun | Description
Mark = Constraint | Ordinal
#: What a question is a list of while it is being parsed.
Item = Word | Ask | Signal | Dates | Verb | Constraint | Ordinal
Items = tuple[Item, ...]


def shape(item: Item) -> str:
    """The text of a plain word; empty for any other item."""
    return item.shape if isinstance(item, Word) else ""


def marks_in(items: Items) -> tuple[Mark, ...]:
    return tuple(item for item in items if isinstance(item, Constraint | Ordinal))


def marks_within(part: object) -> Iterator[Mark]:
    """The marks at any depth of a tree."""
    if isinstance(part, Constraint | Ordinal):
        yield part
    if isinstance(part, Question | Description | Event | Constraint | Rival | LifeStage):
        part = structs.astuple(part)
    for child in part if isinstance(part, tuple) else ():
        yield from marks_within(child)


def words_in(items: Items) -> list[Word]:
    return [item for item in items if isinstance(item, Word)]
