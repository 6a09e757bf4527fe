"""The tags, and the tree of spans. training/README.md says what each tag means."""

from collections.abc import Collection, Iterator

from msgspec import Struct

from tempqa.logic import Words

VERBS = ("verb", "start", "end", "exist")
THINGS = ("name", "noun")
VALUES = ("date", "now", "number", "nth")
FIGURES = ("sum", "average", "difference", "ratio", "percent")
ASKING = ("who", "where", "when", "count", "times", "length", "age", "whether", *FIGURES)
SIGNALS = (
    *("during", "previous", "next", "before", "after", "since", "by", "until", "throughout"),
    *("between", "within", "same", "under", "teens", "childhood"),
)
ORDERS = ("first", "last", "oldest", "youngest", "longest", "shortest", "more", "less")
BOUNDS = ("atleast", "atmost")
MARKS = ("unit", "also", "not", "except", "or", "other")
TAGS = (*THINGS, *VERBS, *VALUES, *ASKING, *SIGNALS, *ORDERS, *BOUNDS, *MARKS)


class Span(Struct, frozen=True):
    words: Words
    tag: str
    #: The place in the tree of the span that it depends on. The root has none.
    head: int | None = None
    #: Whether it is that span's object or owner, or what that span is relative to.
    is_object: bool = False


class Tree(Struct, frozen=True):
    question: str
    #: In the order of the question. What lies outside them is filler.
    spans: tuple[Span, ...]
    #: Minus the logarithm of its probability.
    cost: float = 0.0

    @property
    def root(self) -> "Branch":
        return self._branch(next(i for i, span in enumerate(self.spans) if span.head is None))

    def _branch(self, at: int) -> "Branch":
        span = self.spans[at]
        below = (self._branch(i) for i, other in enumerate(self.spans) if other.head == at)
        return Branch(span.words, span.tag, span.is_object, tuple(below))


class Branch(Struct, frozen=True):
    """A span with all that depends on it."""

    words: Words
    tag: str
    is_object: bool = False
    children: tuple["Branch", ...] = ()

    def tagged(self, tags: str | Collection[str]) -> list["Branch"]:
        wanted = (tags,) if isinstance(tags, str) else tags
        return [child for child in self.children if child.tag in wanted]

    def walk(self) -> Iterator["Branch"]:
        yield self
        for child in self.children:
            yield from child.walk()
