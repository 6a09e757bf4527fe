"""How a tree differs from the tagger's first choice. Some second choices are safer than others."""

from itertools import pairwise

from tempqa.common.text import STOPWORDS, fold
from tempqa.understand.spans.tree import ASKING, BOUNDS, ORDERS, SIGNALS, THINGS, Span, Tree
from tempqa.understand.spans.values import unit_of

#: Tags that are alike in what it risks to mistake them. Any other is a group by itself.
_GROUPS = {
    **dict.fromkeys(("start", "end"), "edge"),
    **dict.fromkeys(("verb", "exist"), "verb"),
    **dict.fromkeys(("number", "nth"), "number"),
    **dict.fromkeys(ASKING, "asking"),
    **dict.fromkeys(SIGNALS, "signal"),
    **dict.fromkeys((*ORDERS, *BOUNDS), "order"),
}
_FILLER = "filler"


def departures(tree: Tree, first: Tree) -> dict[str, float]:
    if [(one.words, one.tag) for one in tree.spans] == [(x.words, x.tag) for x in first.spans]:
        return {"tree_gap_of_links": tree.cost - first.cost}
    changes = {(_tag_at(first, span), span.tag) for span in tree.spans}
    changes |= {(span.tag, _tag_at(tree, span)) for span in first.spans}
    retagged = (
        f"retagged {_GROUPS.get(old, old)} as {_GROUPS.get(new, new)}"
        for old, new in changes
        if old != new
    )
    kept = {word for span in tree.spans for word in fold(span.words.text)} | STOPWORDS

    def dropped(tags: tuple[str, ...]) -> int:
        texts = (span.words.text for span in first.spans if span.tag in tags)
        return sum(word not in kept for text in texts for word in fold(text))

    names = (span.words for span in first.spans if span.tag == "name")
    pieces = (sum(x.start <= span.words.start < x.end for span in tree.spans) for x in names)
    root = next(span for span in first.spans if span.head is None)
    of_a_unit = (x for x in first.spans if x.tag == "same" and unit_of(x.words.text) == "year")
    self_named = (span for span in first.spans if span.words.text == span.tag in ("start", "end"))
    return {
        **dict.fromkeys(retagged, 1.0),
        "words_dropped": dropped(THINGS),
        "verb_words_dropped": dropped(("verb",)),
        "verb_as_existence": ("verb", "exist") in changes,  # its words then need fit nothing
        "asked_noun_dropped": root.tag == "noun" and _tag_at(tree, root) == _FILLER,
        "retagged_against_its_name": sum(_tag_at(tree, x) != x.tag for x in self_named),
        "unit_dropped": sum(_tag_at(tree, one) != "same" for one in of_a_unit),
        "name_split": sum(count > 1 for count in pieces),
    }


def is_unsafe(tree: Tree, first: Tree) -> bool:
    """A second choice would win by whatever it spares the linker."""
    return (
        any(map(_is_an_empty_name, tree.spans))
        or _leaves_out_a_name(tree, first)
        or any(_is_an_anchor_as_a_subject(tree, span) for span in tree.spans)
    )


def _leaves_out_a_name(tree: Tree, first: Tree) -> bool:
    """Between its spans, the last word of one that has a capital. A title before it may go."""
    names = (x.words for x in first.spans if x.tag == "name")
    ends = [name.end for name in names if name.text.split()[-1][0].isupper()]
    gaps = [(one.words.end, other.words.start) for one, other in pairwise(tree.spans)]
    return any(start < own <= end for own in ends for start, end in gaps)


def _is_an_anchor_as_a_subject(tree: Tree, span: Span) -> bool:
    """In "how long after X did Y start", X is not what starts."""
    subjects = [
        x for x in tree.spans if x.tag == "name" and x.head == span.head and not x.is_object
    ]
    follows_a_side = tree.question[: span.words.start].endswith(("after ", "before "))
    is_of_an_edge = span.head is not None and tree.spans[span.head].tag in ("start", "end")
    return follows_a_side and is_of_an_edge and span in subjects and len(subjects) > 1


def _is_an_empty_name(span: Span) -> bool:
    return span.tag == "name" and span.words.text in STOPWORDS


def _tag_at(tree: Tree, span: Span) -> str:
    """That of the tree's span which shares the most with this one."""

    def shared(other: Span) -> int:
        return min(span.words.end, other.words.end) - max(span.words.start, other.words.start)

    most = max(tree.spans, key=shared)
    return most.tag if shared(most) > 0 else _FILLER
