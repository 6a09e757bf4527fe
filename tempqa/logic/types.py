"""The types of λ, and the shape of an operator's signature."""

from enum import Flag, auto
from typing import Literal

from msgspec import Struct


class Type(Flag):
    """A term has one of these. Several together say that it may be any of them."""

    ENTITY = auto()
    SET = auto()
    FACT = auto()
    TIME = auto()
    AMOUNT = auto()
    TRUTH = auto()

    def __str__(self) -> str:
        if self == ANYTHING:
            return "any"
        return " or ".join(str(one.name).lower() for one in self)

    @property
    def with_article(self) -> str:
        if self == ANYTHING:
            return "an entity, a fact, a time or an amount"
        return ("an " if str(self)[0] in "ae" else "a ") + str(self)


#: What a fact of the KB may have as its value, and what a variable may stand for.
VALUE = Type.ENTITY | Type.TIME | Type.AMOUNT
ANYTHING = VALUE | Type.FACT


class Slot(Struct, frozen=True):
    """An argument that is a term. A set may stand for its members."""

    name: str
    accepts: Type
    #: What the operator does for a variable here: says what it is, or can find its values.
    binds: Literal["defines", "ranges"] | None = None
    #: For a set, the types that its members may have.
    members: Type = ANYTHING
    #: It is a date that λ itself states.
    is_stated: bool = False


class Constant(Struct, frozen=True):
    """An argument that is written out."""

    name: str
    form: Literal["string", "integer", "role"]
    choices: tuple[str, ...] = ()


class Operator(Struct, frozen=True):
    name: str
    forms: tuple[tuple[Slot | Constant, ...], ...]
    gives: Type
    meaning: str
    #: Its last argument may be given any number of times.
    repeats: bool = False

    @property
    def defines(self) -> bool:
        """Whether it says what the variable in its first place is."""
        return isinstance(first := self._first, Slot) and first.binds == "defines"

    @property
    def _first(self) -> Slot | Constant | None:
        return next(iter(self.forms[0]), None)

    def forms_for(self, count: int) -> list[tuple[Slot | Constant, ...]]:
        """Those that take so many arguments."""
        more = ((*form, *form[-1:] * (count - len(form))) for form in self.forms)
        return [form for form in (more if self.repeats else self.forms) if len(form) == count]

    @property
    def summary(self) -> str:
        return f"{' or '.join(self.signatures)} -> {self.gives}. {self.meaning}"

    @property
    def signatures(self) -> list[str]:
        def shown(slot: Slot | Constant) -> str:
            return f"{slot.name}: {slot.accepts}" if isinstance(slot, Slot) else slot.name

        rest = ["…"] if self.repeats else []
        return [f"{self.name}({', '.join([*map(shown, form), *rest])})" for form in self.forms]
