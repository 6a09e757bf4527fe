"""Rewrites of a tree that leave each noun or verb with one subject, one date and its modifiers."""

from collections.abc import Iterable, Sequence
from itertools import permutations

from tempqa.common.copying import replace
from tempqa.logic import Text, Words
from tempqa.understand.composer.draft import Draft
from tempqa.understand.composer.links import MODIFIERS, NEIGHBOURS
from tempqa.understand.spans.tree import THINGS, VERBS, Branch


def without(branch: Branch, gone: Iterable[Branch]) -> Branch:
    words = {child.words for child in gone}
    return replace(branch, children=tuple(c for c in branch.children if c.words not in words))


def along_with(branch: Branch, more: Iterable[Branch]) -> Branch:
    return replace(branch, children=(*branch.children, *more))


def joined(*parts: Words) -> Words:
    ordered = sorted(parts, key=lambda words: words.start)
    return Words(" ".join(words.text for words in ordered), ordered[0].start, ordered[-1].end)


def subjects(branch: Branch) -> list[Branch]:
    """Of a noun, those who are it. Another noun on it only says more about the same thing."""
    tags = ("name",) if branch.tag in ("noun", "who") else THINGS
    return [child for child in branch.tagged(tags) if not child.is_object]


def objects(branch: Branch) -> list[Branch]:
    return [child for child in branch.tagged(THINGS) if child.is_object]


def are_alternatives(branches: Sequence[Branch]) -> bool:
    return len(branches) > 1 and any(branch.tagged("or") for branch in branches)


def is_a_mark(branch: Branch) -> bool:
    """Whether it is the "became" of "became mayor", and so no fact of its own."""
    is_plain = not (branch.is_object or branch.tagged((*THINGS, "not")))
    return branch.tag in ("start", "end") and is_plain


def how_many(noun: Branch) -> Branch | None:
    """The "two" of "which two films"."""
    before = (one for one in noun.tagged("number") if one.words.end < noun.words.start)
    return next(before, None) if noun.tag in ("noun", "who") else None


def is_grounded(branch: Branch) -> bool:
    return any(one.tag in ("name", *MODIFIERS) for one in branch.walk())


def with_its_denial(branch: Branch) -> Branch:
    """ "Never became mayor" denies the noun, where that only describes another."""
    for mark in branch.tagged(("start", "end")):
        is_denied = mark.tagged("not") and not mark.tagged(THINGS)
        if (
            is_denied
            and not objects(branch)
            and len(branch.children) == 1
            and mark.words.start < branch.words.start
        ):
            plain = without(mark, mark.tagged("not"))
            return along_with(without(branch, [mark]), [plain, *mark.tagged("not")])
    return branch


def as_a_noun(branch: Branch) -> Branch:
    """A verb as a number that its arguments have."""
    children = (replace(c, is_object=True) if c.tag in THINGS else c for c in branch.children)
    return replace(branch, tag="noun", children=tuple(children))


def inverted(verb: Branch) -> Branch:
    """ "Mayors served" as "mayors who served". Anything else stays as it is."""
    nouns = verb.tagged("noun") if verb.tag in VERBS else []
    for noun in nouns[:1]:
        said = replace(without(verb, [noun]), is_object=noun.is_object)
        return along_with(replace(noun, is_object=False), [said])
    return verb


def with_lifted_modifiers(draft: Draft, branch: Branch) -> Branch:
    """In "won her second Oscar" and "won the 2015 prize", it is the win that is so."""
    children: list[Branch] = []
    for child in branch.children:
        own = child.tagged(MODIFIERS) if child.tag == "name" and child.is_object else []
        dates = child.tagged("date") if child.tag == "name" else []
        ways = ("apart", "named", "own") if len(dates) == 1 else ("apart",)
        if (way := draft.choose("year", child, ways)) != "apart":
            own = [one for one in own if one != dates[0]]
        if way == "named":
            draft.use(child, dates[0])
            child = replace(without(child, dates), words=joined(child.words, dates[0].words))
            draft.sorts[Text(child.words.text)] = "edition"
        elif way == "apart":
            own += [date for date in dates if date not in own]
        children += [without(child, own), *own]
    return replace(branch, children=tuple(children))


def with_its_owners_time(draft: Draft, branch: Branch) -> Branch:
    """ "The wife of the mayor in 1990" may be only his wife of that year."""
    if branch.tag != "noun" or branch.tagged(MODIFIERS):
        return branch
    for owner in (one for one in objects(branch) if one.tag == "noun"):
        times = owner.tagged(("date", "during"))
        if times and draft.choose("owner's time", owner, ("its own", "shared")) == "shared":
            return along_with(branch, times)
    return branch


def with_a_dated_neighbour(branch: Branch) -> Branch:
    """ "The previous mayor in 1990" came before the mayor of 1990."""
    bare = [one for one in branch.tagged(NEIGHBOURS) if not one.children]
    dates = branch.tagged("date")
    if branch.tag != "noun" or not (bare and dates and objects(branch)) or subjects(branch):
        return branch
    holder = replace(branch, is_object=True, children=(*objects(branch), *dates))
    return along_with(without(branch, [bare[0], *dates]), [along_with(bare[0], [holder])])


def with_one_person(draft: Draft, events: Sequence[Branch]) -> list[Branch]:
    """Of "Ada's wedding and her death", both are hers."""

    def named(event: Branch) -> list[Branch]:
        return [one for one in event.tagged("name") if not one.children]

    def lacks_one(event: Branch, person: Branch) -> bool:
        if event.tag == "name":
            return not event.tagged("name") and not (person.is_object and told.tag in VERBS)
        return not subjects(event) and all(x.words.start > event.words.start for x in named(event))

    for told, other in permutations(events) if len(events) == 2 else ():
        for person in (subjects(told) or named(told))[:1]:
            if person.tag != "name" or person.children or not lacks_one(other, person):
                continue
            is_bare = other.tag != "name" and not other.tagged(THINGS)
            ways = (
                ("shared",) if is_bare else ("shared", "own")[:: 1 if _is_hers(told, other) else -1]
            )
            if draft.choose(f"person of a {other.tag}", other, ways) == "shared":
                is_owner = other.tag == "noun" and is_bare and not other.tagged(("start", "end"))
                shared = along_with(other, [replace(person, is_object=is_owner)])
                return [shared if one is other else one for one in events]
    return list(events)


def _is_hers(told: Branch, other: Branch) -> bool:
    return other.tag in ("start", "end") or other.tag == told.tag == "name"


def with_one_anchor(branch: Branch) -> Branch:
    """In "within two years after X", both words of time are relative to X."""
    pair = [*branch.tagged("within")[:1], *branch.tagged(("before", "after"))[:1]]
    anchors = [child for signal in pair for child in signal.children if child.tag != "number"]
    if len(pair) < 2 or len(anchors) != 1:
        return branch
    return along_with(
        without(branch, pair), (along_with(without(x, anchors), anchors) for x in pair)
    )


def with_measures(branch: Branch) -> Branch:
    """A superlative is compared with nothing: in "best on ImageNet", that is what is measured."""
    children = [with_measures(child) for child in branch.children]
    is_superlative = branch.words.text.lower().endswith("st")
    if branch.tag in ("more", "less") and is_superlative:
        for at, child in enumerate(children):
            if child.is_object and child.tag in ("name", "noun"):
                children[at] = replace(child, tag="noun", is_object=False)
    return replace(branch, children=tuple(children))


def with_neighbours_as_nouns(branch: Branch) -> Branch:
    """ "X's successor" is the next after X of something that has no noun."""
    if branch.tag not in NEIGHBOURS:
        return branch
    own = tuple(
        c
        for c in branch.children
        if c.tag in ("number", *THINGS) or (c.tag == "date" and c.is_object)
    )
    signal = replace(branch, children=own, is_object=False)
    unnamed = Words("", branch.words.start, branch.words.start)
    return Branch(unnamed, "noun", branch.is_object, (signal, *without(branch, own).children))


def copies(draft: Draft, branch: Branch, *, wants_two: bool = False) -> list[Branch]:
    """One for each of several subjects, objects, dates or ordinals that all hold."""
    denied = [child for child in branch.children if child.tagged("not")]
    plain = without(branch, denied)
    ordinals = plain.tagged(("first", "nth", "last"))
    for group in (subjects(plain), plain.tagged("date"), objects(plain), ordinals * wants_two):
        if len(group) < 2 or are_alternatives(group):
            continue
        if group[0].tag in THINGS and not wants_two:
            group = _alike(group)
            name, options = (
                ("objects", ("together", "each"))
                if group[0].is_object
                else ("subjects", ("each", "together"))
            )
            if len(group) < 2 or draft.choose(name, branch, options) == "together":
                continue
        elif group[0].tag in THINGS and len(group := _alike(group)) < 2:
            continue
        return [without(branch, (other for other in group if other != one)) for one in group]
    return [branch]


def _alike(group: list[Branch]) -> list[Branch]:
    """The last two or more that may be a list: "mayor of Leeds and York" has no noun among them."""
    return [branch for branch in group if branch.tag == group[-1].tag]
