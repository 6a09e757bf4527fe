"""What the tags leave unsaid: a word that is the very name of a tag, a unit, a tense."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tempqa.common.copying import replace
from tempqa.logic import Words
from tempqa.understand.composer import reshaping as shape
from tempqa.understand.composer.links import MODIFIERS, NEIGHBOURS
from tempqa.understand.spans import values
from tempqa.understand.spans.patterns import CLASSES
from tempqa.understand.spans.tree import SIGNALS, VERBS, Branch, Tree

_SIDES = ("before", "after", "since", "until")
_PRESENT = re.compile(r"\w\w+[^\Was]s\b")
_TWO_WORDS = re.compile(r"(\s+\w+){2}")
_THE_YEAR_OF = re.compile(r"(?i)\bthe year( of)?$")
_WORD = re.compile(r"\w+")
_EITHER_SIDE = re.compile(r"(?i)\b(before|after) (.+?),? (or) (before|after) (?=\w)")


def with_stranded_words(tree: Tree) -> Branch:
    """The tree's root, with a span for each such word that changes the answer."""
    filler = [
        Words(word[0].lower(), *word.span())
        for word in _WORD.finditer(tree.question)
        if not any(one.words.start <= word.start() < one.words.end for one in tree.spans)
    ]
    sides = {word.end + 1: word for word in filler if word.text in _SIDES}
    root = _with_its_tense(_with_sides(_with_its_unit(tree.root, tree.question), sides))
    root = _with_either_side(_with_whole_dates(root, tree.question), tree.question)
    root = _as_a_claim(_with_lasting_ends(_with_same_years(root)), tree, filler)
    if root.tag in VERBS and not any(one.tag == "or" for one in root.walk()):
        for who in (word for word in filler if word.text.removesuffix("m") == "who"):
            verb = replace(root, is_object=bool(shape.subjects(root)))
            return Branch(who, "who", False, (verb,))
    return root


def _with_its_unit(root: Branch, question: str) -> Branch:
    """ "How many full years" asks for a length, however its last two words were tagged."""
    following = _TWO_WORDS.match(question, root.words.end)
    if root.tag not in ("length", "count") or not following:
        return root
    if not values.is_a_completed_unit(following[0]):
        return root
    start, end = root.words.start, following.end()

    def outside(branch: Branch) -> Iterator[Branch]:
        for child in branch.children:
            if start <= child.words.start < end:
                yield from outside(child)
            else:
                yield replace(child, children=tuple(outside(child)))

    return Branch(Words(question[start:end], start, end), "length", False, tuple(outside(root)))


def _with_whole_dates(branch: Branch, question: str) -> Branch:
    """The patterns may know as one date what was tagged in parts: "2017 between May and June"."""
    branch = replace(
        branch, children=tuple(_with_whole_dates(c, question) for c in branch.children)
    )
    dates = sorted(branch.tagged("date"), key=lambda date: date.words.start)
    groups = [[one] for one in branch.tagged("within") if one.tagged("now")]
    groups += [
        list(pair) for pair in pairwise(dates) if not values.stated_times(pair[1].words.text)
    ]
    for group in groups:
        parts = [part for one in group for part in one.walk()]
        start, end = min(x.words.start for x in parts), max(x.words.end for x in parts)
        if values.stated_times(question[start:end]):
            whole = Branch(Words(question[start:end], start, end), "date")
            return shape.along_with(shape.without(branch, group), [whole])
    return branch


def _with_either_side(branch: Branch, question: str) -> Branch:
    """In "before 1980 or after 2019", the "or after" is not that of "in or after 2019"."""
    if not (found := _EITHER_SIDE.search(question)):
        return branch
    first, either, second = (Words(found[n].lower(), *found.span(n)) for n in (1, 3, 4))
    signals = [x for x in branch.tagged(SIGNALS) if first.start <= x.words.start < second.end]
    parts = {part.words.start: part for one in signals for part in one.walk()}
    dates = [x for at in (found.start(2), found.end()) if (x := parts.get(at)) and x.tag == "date"]
    if len(dates) < 2:
        return replace(
            branch, children=tuple(_with_either_side(c, question) for c in branch.children)
        )
    one, other = (Branch(date.words, "date", True) for date in dates)
    sides = (
        Branch(first, first.text, False, (one,)),
        Branch(second, second.text, False, (other, Branch(either, "or"))),
    )
    return shape.along_with(shape.without(branch, signals), sides)


def _with_its_tense(root: Branch) -> Branch:
    """With no "is" or "does" to tag, only its verb says that "who leads Leeds" asks about now."""
    if root.tag != "who" or any(one.tag in MODIFIERS for one in root.walk()):
        return root
    for verb in root.tagged("verb"):
        if verb.words.start == root.words.end + 1 and _PRESENT.match(verb.words.text):
            now = Branch(Words("", verb.words.end, verb.words.end), "now")
            return shape.along_with(shape.without(root, [verb]), [shape.along_with(verb, [now])])
    return root


def _as_a_claim(root: Branch, tree: Tree, filler: list[Words]) -> Branch:
    """ "Ada was mayor in 1990?" is a yes/no question in the order of a statement."""
    name = tree.spans[0].words
    copulas = [x for x in filler if x.start == name.end + 1 and x.text in CLASSES["COPULA"]]
    subjects = [one for one in root.tagged("name") if one.words == name and name.start == 0]
    asks = not CLASSES["ASKS"].isdisjoint(x.text for x in filler)
    if root.tag != "noun" or asks or not (copulas and subjects and tree.question.endswith("?")):
        return root
    said = shape.along_with(shape.without(root, subjects), [replace(subjects[0], is_object=False)])
    return Branch(copulas[0], "whether", False, (said,))


def _with_same_years(branch: Branch) -> Branch:
    """ "In the year of" an event is all that year, and not only while it lasted."""
    is_a_year = branch.tag == "during" and _THE_YEAR_OF.search(branch.words.text)
    is_an_age = branch.tag == "age"  # which is told for the very day
    children = branch.children if is_an_age else tuple(map(_with_same_years, branch.children))
    return replace(branch, tag="same" if is_a_year else branch.tag, children=children)


def _with_lasting_ends(branch: Branch) -> Branch:
    """To be "dead" at some time is to have died by then."""
    children = [_with_lasting_ends(child) for child in branch.children]
    if branch.tag in VERBS and branch.words.text.lower() in CLASSES["ENDED"]:
        for at, child in enumerate(children):
            if child.tag == "during":
                children[at] = replace(child, tag="by")
            elif child.tag in ("date", "now"):
                unsaid = Words("", child.words.start, child.words.start)
                children[at] = Branch(unsaid, "by", False, (replace(child, is_object=True),))
    return replace(branch, children=tuple(children))


def _with_sides(branch: Branch, sides: dict[int, Words]) -> Branch:
    """`sides` are by the place where the next word starts."""
    children = []
    for child in (_with_sides(child, sides) for child in branch.children):
        side = sides.get(child.words.start)
        is_free = branch.tag not in (*SIGNALS, "first", "last", "name")
        if side and child.tag == "date" and is_free and not branch.tagged(SIGNALS):
            children.append(Branch(side, side.text, False, (replace(child, is_object=True),)))
        elif child.tag in NEIGHBOURS and (dates := _far_dates(child, branch, sides)):
            children += [shape.without(child, dates), *dates]
        else:
            children.append(child)
    return replace(branch, children=tuple(children))


def _far_dates(neighbour: Branch, noun: Branch, sides: dict[int, Words]) -> list[Branch]:
    """With no word for a side, the date of "the previous mayor in 1990" is not its anchor."""
    return [
        replace(date, is_object=False)
        for date in neighbour.tagged("date")
        if noun.tag == "noun" and date.words.start not in sides
        if neighbour.words.start < noun.words.start < date.words.start
    ]
