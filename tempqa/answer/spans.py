"""The tagged spans of a question, and the ones that each part of its λ came from."""

from collections.abc import Iterator, Sequence

from tempqa.common.copying import replace
from tempqa.logic import And, Call, Lambda, Node, Var, Words, walk
from tempqa.logic.nodes import is_query
from tempqa.logic.operators import CONNECTIVES, DEFINING_A_TIME
from tempqa.logic.stated import is_stated
from tempqa.result.records import LambdaPart, Steps, TaggedSpan
from tempqa.understand.spans.tree import BOUNDS, ORDERS, Tree

_MOMENTS = ("during", "until", "throughout", "within", "same", "teens", "childhood", "age")
_SIDES = ("before", "after", "previous", "next", "since", "between", "first", "last")
#: The tags that may have given an operator which does not carry its own words.
_TAGS = {
    "overlap": ("date", *_MOMENTS, "before", "after", "previous", "next"),
    **dict.fromkeys(("before", "after"), _SIDES),
    "no_earlier": ("since",),
    "no_later": ("by", "until"),
    "current": ("now",),
    **dict.fromkeys(("argmin", "argmax", "min", "max"), (*ORDERS, "nth", "previous", "next")),
    **dict.fromkeys(("greater", "less", "at_least", "at_most", "exceeds"), (*ORDERS, *BOUNDS)),
    "equal": ("number", "same"),
    "unequal": ("except",),
    "count": ("count", "times"),
    "tally": ("times", "more", "less", *BOUNDS),
    "duration": ("length", "longest", "shortest"),
    "old": ("age", "oldest", "youngest"),
    "aged": ("age",),
    "teenager": ("teens",),
    "child": ("childhood",),
    "around": ("within",),
    "shift": ("number",),
    **{tag: (tag,) for tag in ("not", "or", "under", "sum", "average", "difference", "ratio")},
    "percentage": ("percent",),
    "exists": ("whether",),
    "date_part": ("when", "same"),
}
#: Their first argument is the variable that they define.
_DEFINING = {"fact", *DEFINING_A_TIME}


def with_spans(steps: Steps, tree: Tree | None, neutral: Node | None = None) -> Steps:
    """A question that was refused may have a tree and no λ. A written λ has no tree."""
    if tree is None:
        return steps
    spans = tuple(
        TaggedSpan(
            span.words.text,
            span.words.start,
            span.words.end,
            span.tag,
            span.head,
            None if span.head is None else ">>" if span.is_object else ">",
        )
        for span in tree.spans
    )
    parts = _Tracer(spans, neutral).parts() if neutral else ()
    return replace(steps, spans=spans, lambda_parts=tuple(dict.fromkeys(parts)))


class _Tracer:
    def __init__(self, spans: Sequence[TaggedSpan], whole: Node) -> None:
        self._spans, self._whole = spans, whole
        self._definitions: dict[Node, Call] = {}
        for atom in _atoms(whole):
            if atom.name in _DEFINING:
                self._definitions.setdefault(atom.args[0], atom)

    def parts(self) -> Iterator[LambdaPart]:
        """Atoms that only join others, such as `interval(i, e)`, have no words and are left out."""
        root = next(at for at, span in enumerate(self._spans) if span.head is None)
        if isinstance(self._whole, Lambda):
            yield self._part(f"lambda {self._whole.var}", {root})
        for atom in _atoms(self._whole):
            if places := self._carried(atom) | self._of_operator(atom):
                yield self._part(_brief(atom), places)

    def _part(self, expression: str, places: set[int]) -> LambdaPart:
        ordered = tuple(sorted(places))
        return LambdaPart(expression, tuple(self._spans[at].words for at in ordered), ordered)

    def _carried(self, node: Node) -> set[int]:
        """The spans of its own words and of its terms, but not of a query within it."""
        places = self._within(node.words) if node.words else set()
        if isinstance(node, Call):
            terms = (arg for arg in node.args if not _is_a_body(arg, node))
            places.update(*map(self._carried, terms))
        return places

    def _within(self, words: Words) -> set[int]:
        return {
            at
            for at, span in enumerate(self._spans)
            if span.start < words.end and words.start < span.end
            if span.words in words.text or words.text in span.words
        }

    def _of_operator(self, atom: Call) -> set[int]:
        """The one span whose tag gives it. Of several, the one that its anchor depends on."""
        tags = () if atom.words or not atom.args else _TAGS.get(atom.name, ())
        places = {at for at, span in enumerate(self._spans) if span.tag in tags}
        if len(places) > 1:
            origins = self._origins(atom.args[-1])
            heads = {self._spans[at].head for at in origins}
            places = {at for at in places if at in heads} or places & origins
        return places if len(places) == 1 else set()

    def _origins(self, term: Node) -> set[int]:
        """The spans of the nearest words behind a term: from a time to its fact or its date."""
        seen = set()
        while isinstance(term, Var) and term in self._definitions and term not in seen:
            seen.add(term)
            atom = self._definitions[term]
            term = atom if atom.name == "fact" else atom.args[1]
        return set().union(*map(self._carried, walk(term)))


def _is_a_body(arg: Node, of: Call) -> bool:
    """Whether it has atoms of its own, and is no plain term."""
    return is_query(arg) or isinstance(arg, And) or of.name in (*CONNECTIVES, "exists")


def _atoms(node: Node) -> Iterator[Call]:
    match node:
        case Lambda(_, body):
            yield from _atoms(body)
        case And(parts):
            for part in parts:
                yield from _atoms(part)
        case Call() if not is_stated(node):
            yield node
            for body in _bodies(node):
                yield from _atoms(body)


def _bodies(term: Call) -> Iterator[Node]:
    for arg in term.args:
        if _is_a_body(arg, term):
            yield arg
        elif isinstance(arg, Call):
            yield from _bodies(arg)


def _brief(term: Call) -> str:
    """A body has parts of its own."""
    args = (
        "…" if _is_a_body(arg, term) else _brief(arg) if isinstance(arg, Call) else str(arg)
        for arg in term.args
    )
    return f"{term.name}({', '.join(args)})"
