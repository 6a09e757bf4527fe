"""How a tree differs from the tagger's first choice. Some second choices are safer than others."""

from tempqa.text import STOPWORDS, fold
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


def _tag_at(tree: Tree, span: Span) -> str:
    """That of the tree's span which shares the most with this one."""

    def shared(other: Span) -> int:
        return min(span.words.end, other.words.end) - max(span.words.start, other.words.start)

    most = max(tree.spans, key=shared)
    return most.tag if shared(most) > 0 else _FILLER
