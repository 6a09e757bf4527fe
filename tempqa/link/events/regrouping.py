"""Regroups a question's spans as a log's events have them: two parties, and one relation.

A log's relation may be long and stand on both sides of a party, as "appealed to Peru for aid" does.
The tagger cannot know where a party's name ends, but the log does.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from tempqa.common.copying import replace
from tempqa.common.text import STOPWORDS, content, fold
from tempqa.link.events.parties import Parties
from tempqa.logic import Words
from tempqa.understand.spans.tree import SIGNALS, THINGS, VERBS, Span, Tree

_MOST_SPANS_OF_A_PARTY = 4
_WITHIN_A_PARTY = re.compile(r"(['’]s?|[-/,\s]|\b(of|in|from|the|and|or)\b)*")
_OWNING = re.compile(r"\s*(['’]s?|of( the)?)\s*")
_COORDINATING = re.compile(r"\b(and|or|but)\b")
_ASKS_FOR_A_PARTY = ("who", "where", "noun")
_COUNTING = ("count", "sum")


def regrouped(tree: Tree, parties: Parties, *, has_periods: bool) -> Tree:
    if not has_periods:  # what takes a moment has no end: to "leave a note" is just to do so
        spans = (replace(x, tag="verb") if x.tag in ("start", "end") else x for x in tree.spans)
        tree = replace(tree, spans=tuple(spans))
    tree = _with_trimmed_names(_with_whole_parties(tree, parties), parties)
    while merged := next(_with_a_whole_relation(tree), None):
        tree = merged
    return tree


def with_starts_as_firsts(tree: Tree) -> Tree:
    """What takes a moment has no start: one "starts visiting" with the first visit."""
    spans = (
        replace(one, tag="first")
        if one.tag == "start"
        and other.tag == "verb"
        and one.head == at + 1
        and other.words.text.split()[0].endswith("ing")
        else one
        for at, (one, other) in enumerate(pairwise(tree.spans))
    )
    return replace(tree, spans=(*spans, *tree.spans[-1:]))


def _with_whole_parties(tree: Tree, parties: Parties) -> Tree:
    """ "The navy | of Peru" is one."""
    for size in range(_MOST_SPANS_OF_A_PARTY, 1, -1):
        for at in range(len(tree.spans) - size + 1):
            run = tree.spans[at : at + size]
            words = _stretch(tree, run[0], run[-1])
            if _may_be_a_party(tree, run) and parties.has(words.text):
                whole = _merged(tree, range(at, at + size), words, "name")
                return _with_whole_parties(whole, parties)
    return tree


def _may_be_a_party(tree: Tree, run: Sequence[Span]) -> bool:
    return (
        all(one.tag in (*THINGS, "or", "except") and one.head is not None for one in run)
        and {run[0].tag, run[-1].tag} <= {*THINGS}
        and any(one.tag == "name" for one in run)
        and all(_WITHIN_A_PARTY.fullmatch(_gap(tree, *pair)) for pair in pairwise(run))
    )


def _with_trimmed_names(tree: Tree, parties: Parties) -> Tree:
    """What follows the party in "gave | Peru a loan" becomes a noun."""
    for at, span in enumerate(tree.spans):
        if span.tag != "name" or span.head is None or parties.has(span.words.text):
            continue
        text, start = span.words.text, span.words.start
        for cut in reversed([gap.start() for gap in re.finditer(" ", text)]):
            # A part of a name will do, where the whole is nobody's.
            is_named = parties.has(text[:cut]) or (parties.of(text[:cut]) and not parties.of(text))
            if content(fold(text[cut:])) and is_named:
                name = replace(span, words=Words(text[:cut], start, start + cut))
                rest = Span(Words(text[cut + 1 :], start + cut + 1, span.words.end), "noun", at)
                spans = (*tree.spans[:at], name, *tree.spans[at + 1 :])
                moved = [replace(x, head=x.head + 1) if (x.head or 0) > at else x for x in spans]  # type: ignore[operator]
                moved.insert(at + 1, rest)
                return _with_trimmed_names(replace(tree, spans=tuple(moved)), parties)
    return tree


def _with_a_whole_relation(tree: Tree) -> Iterator[Tree]:
    """For each clause whose relation is in several spans."""
    spans = tree.spans
    clause_of = [_clause_of(tree, at) for at in range(len(spans))]
    for top in dict.fromkeys(clause_of):
        own = [at for at in range(len(spans)) if clause_of[at] == top]
        names = [at for at in own if spans[at].tag == "name"]
        counts_events = spans[top].tag in _COUNTING and len(names) == 2
        counted = [at for at in own if spans[at].tag == "noun" and counts_events]
        if not (verbs := [at for at in own if spans[at].tag in VERBS] or counted[:1]):
            continue
        nouns = [
            at
            for at in own
            if spans[at].tag == "noun" and at not in (top, *verbs) and (at > verbs[0] or counted)
        ]
        asks = spans[top].tag in (*_ASKS_FOR_A_PARTY, *_COUNTING) and not counts_events
        pieces = [verbs[0], *sorted([*verbs[1:], *nouns])]
        is_split = len(counted) <= 1 if counts_events else len(pieces) > 1
        if is_split and len(names) + asks == 2 and _are_one_relation(tree, pieces):
            edited = [_of_the_verb(tree, at, pieces, names) for at in range(len(spans))]
            if counts_events:
                edited[top] = replace(spans[top], tag="times")
            whole = replace(tree, spans=tuple(edited))
            yield _merged(whole, pieces, _relation_words(tree, pieces), "verb")


def _are_one_relation(tree: Tree, pieces: Sequence[int]) -> bool:
    """Not "met and praised"; nor "met the mayor of", though the log has no such mayor."""
    spans = tree.spans
    gaps = (_gap(tree, *pair) for pair in pairwise(spans[min(pieces) : max(pieces) + 1]))
    has_an_owner = any(
        _OWNING.fullmatch(_gap(tree, one, other))
        for at in pieces
        for one, other in pairwise(spans[max(at - 1, 0) : at + 2])
        if {one.tag, other.tag} == {*THINGS} and spans[at].tag == "noun"
    )
    has_an_or = any(one.tag == "or" for one in spans)
    return not (has_an_owner or has_an_or or any(map(_COORDINATING.search, gaps)))


def _of_the_verb(tree: Tree, at: int, pieces: Sequence[int], names: Sequence[int]) -> Span:
    """A party depends on the verb, and so does what depended on a party."""
    span = tree.spans[at]
    is_moved = at not in pieces and (at in names or span.head in names)
    if at in names and tree.question[: span.words.start].endswith((" by ", " by the ")):
        span = replace(span, is_object=False)
    return replace(span, head=pieces[0]) if is_moved else span


def _relation_words(tree: Tree, pieces: Sequence[int]) -> Words:
    """They lie where the verb does, and hold the other pieces too."""
    verb, *others = (tree.spans[at] for at in pieces)
    if list(pieces) == list(range(pieces[0], pieces[0] + len(pieces))):
        return _stretch(tree, verb, tree.spans[pieces[-1]])
    but_last, _, last = verb.words.text.rpartition(" ")
    lead = but_last if but_last and last in STOPWORDS else verb.words.text
    return replace(verb.words, text=" ".join((lead, *(one.words.text for one in others))))


def _merged(tree: Tree, places: Sequence[int], words: Words, tag: str) -> Tree:
    """With one span for those, where the first is. It depends on what the highest of them did."""
    highest = tree.spans[min(places, key=lambda at: len(_above(tree, at)))]
    kept = [at for at in range(len(tree.spans)) if at == places[0] or at not in places]
    new = {at: kept.index(places[0] if at in places else at) for at in range(len(tree.spans))}
    spans = (
        replace(highest, words=words, tag=tag) if at in places else tree.spans[at] for at in kept
    )
    moved = (x if x.head is None else replace(x, head=new[x.head]) for x in spans)
    return replace(tree, spans=tuple(moved))


def _above(tree: Tree, at: int) -> list[int]:
    head = tree.spans[at].head
    return [] if head is None else [head, *_above(tree, head)]


def _clause_of(tree: Tree, at: int) -> int:
    """The signal that it lies under, or else the root."""
    chain = [at, *_above(tree, at)]
    return next((one for one in chain[1:] if tree.spans[one].tag in SIGNALS), chain[-1])


def _gap(tree: Tree, one: Span, other: Span) -> str:
    return tree.question[one.words.end : other.words.start]


def _stretch(tree: Tree, first: Span, last: Span) -> Words:
    start, end = first.words.start, last.words.end
    return Words(tree.question[start:end], start, end)
