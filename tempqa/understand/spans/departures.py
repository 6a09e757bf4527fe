"""How a tree differs from the tagger's first choice. Some second choices are safer than others."""

from tempqa.understand.spans.tree import ASKING, BOUNDS, ORDERS, SIGNALS, Span, Tree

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
    return {
        f"retagged {_GROUPS.get(old, old)} as {_GROUPS.get(new, new)}": 1.0
        for old, new in changes
        if old != new
    }


def _tag_at(tree: Tree, span: Span) -> str:
    """That of the tree's span which shares the most with this one."""

    def shared(other: Span) -> int:
        return min(span.words.end, other.words.end) - max(span.words.start, other.words.start)

    most = max(tree.spans, key=shared)
    return most.tag if shared(most) > 0 else _FILLER
