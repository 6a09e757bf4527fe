"""Parts of a tree that one word implies: the owner behind "her", the two deaths in "outlive"."""

import re

from tempqa.common.copying import replace
from tempqa.logic import Words
from tempqa.understand.composer import reshaping as shape
from tempqa.understand.spans.patterns import CLASSES
from tempqa.understand.spans.tree import Branch, Tree

_LAST_WORD = re.compile(r"(\w+)\s+$")
_SIDES = {
    **dict.fromkeys(CLASSES["OUTLIVING"], "after"),
    **dict.fromkeys(CLASSES["PREDECEASING"], "before"),
}


def with_owners(branch: Branch, tree: Tree) -> Branch:
    """In "how old was Ada when her father died", the father is Ada's, and not anyone's."""
    children = [with_owners(child, tree) for child in branch.children]
    for at, child in enumerate(children):
        is_an_argument = branch.tag == "verb" and child.tag == "noun"
        is_bare = not any(one.tag == "name" for one in child.walk())
        if is_an_argument and is_bare and (owner := _antecedent(child, branch, tree)):
            children[at] = shape.along_with(child, [Branch(owner, "name", is_object=True)])
    return replace(branch, children=tuple(children))


def _antecedent(noun: Branch, verb: Branch, tree: Tree) -> Words | None:
    """The question's one subject. Where the verb has it too, "won his title" needs no owner."""
    before = _LAST_WORD.search(tree.question[: min(one.words.start for one in noun.walk())])
    if not before or before[1].lower() not in CLASSES["POSSESSIVE"]:
        return None
    is_its_subject = not noun.is_object or noun.words.start < verb.words.start
    if not (is_its_subject or verb.words.text.lower() in _SIDES):
        return None
    names = [span.words for span in tree.spans if span.tag == "name" and not span.is_object]
    return names[0] if len(names) == 1 else None


def with_deaths(branch: Branch) -> Branch:
    """To outlive someone is to die after them, and by as long as lies between the two deaths."""
    children: list[Branch] = []
    for child in map(with_deaths, branch.children):
        side = _SIDES.get(child.words.text.lower()) if child.tag == "verb" else None
        if not side or child.is_object or len(others := shape.objects(child)) != 1:
            children.append(child)
            continue
        start, end = child.words.start, child.words.end
        own = replace(shape.without(child, others), words=Words("died", start, end))
        theirs = Branch(
            Words("died", end, end), "verb", False, (replace(others[0], is_object=False),)
        )
        own = shape.along_with(own, [Branch(Words("", end, end), side, False, (theirs,))])
        children += [theirs, own] if branch.tag == "length" else [own]
    return replace(branch, children=tuple(children))
