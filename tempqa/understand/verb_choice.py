"""Decides which words are verbs. Many could as well be nouns, or part of a name."""

from collections.abc import Iterator
from itertools import combinations, takewhile

from tempqa.understand.tree import Constraint, Item, Items, Ordinal, Verb, shape
from tempqa.understand.verbs import LIGHT, Sense, lemma, verb_at
from tempqa.understand.vocabulary import AUXILIARIES, BE, DETERMINERS, NOUNS, PREPOSITIONS, singular
from tempqa.understand.words import Word, source

_MOST_CANDIDATES = 6
_BEFORE_NOUNS = DETERMINERS | {"'s", "best"}
_UNCHANGED = ("put", "quit", "set", "split", "cast", "wed", "become", "come", "run", "beat", "hit")
_DO = ("do", "does", "did")

_Candidate = tuple[int, int, Sense]


def is_verbal(items: Items, at: int) -> bool:
    return _sense_at(items, at) is not None


def verb_choices(items: Items) -> Iterator[tuple[Items, float]]:
    """The items with some words made verbs, and the cost of the likely verbs passed over."""
    candidates: list[_Candidate] = []
    for at in range(len(items)):
        if (not candidates or at >= candidates[-1][1]) and (found := _sense_at(items, at)):
            candidates.append((at, found[1], found[0]))
    support = next((i for i, item in enumerate(items) if shape(item) in _DO), len(items))
    if support < len(items) and all(at < support for at, _, _ in candidates):
        candidates += _unknown_verbs(items, support)
    # A bare form that nothing governs ("best costume design") is a noun if there is a real verb.
    likely = [c for c in candidates if not _cost(items, c, True, c[0] > support)]
    unknown = [c for c in candidates if c not in likely and lemma(shape(items[c[0]])) is None]
    candidates = (sorted(likely + unknown, key=lambda c: c[0]) if likely else candidates)[
        :_MOST_CANDIDATES
    ]
    for size in range(min(4, len(candidates)) + 1):
        for chosen in combinations(candidates, size):
            if support == len(items) or any(at > support for at, _, _ in chosen):
                cost = sum(_cost(items, c, c in chosen, c[0] > support) for c in candidates)
                yield _with_verbs(items, chosen), cost


def _unknown_verbs(items: Items, support: int) -> Iterator[_Candidate]:
    """ "Did" is followed by a subject and a verb, so any later word may be that verb."""
    for at in range(len(items) - 1, support + 1, -1):
        word = shape(items[at])
        if word.isalpha() and word not in PREPOSITIONS | DETERMINERS:
            yield at, at + 1, Sense(word)


def _sense_at(items: Items, at: int) -> tuple[Sense, int] | None:
    word = items[at]
    if not isinstance(word, Word) or (at and shape(items[at - 1]) in _BEFORE_NOUNS):
        return None
    run = [w for w in takewhile(lambda i: isinstance(i, Word), items[at:]) if isinstance(w, Word)]
    earlier = [shape(item) for item in items[:at]]
    # In "who was X married to" and "is X alive", the "was" of the phrase stands apart.
    auxiliary = next((w for w in reversed(earlier) if w in BE | AUXILIARIES), "")
    if auxiliary in BE and (found := verb_at([Word("be", 0, 0), *run], 0)):
        return found[0], at + found[1] - 1
    if word.shape == "do" and any(w in _DO for w in earlier):
        return Sense("do"), at + 1
    if word.shape in BE | AUXILIARIES and not (lemma(word.shape) == "have" and auxiliary in _DO):
        return None
    if found := verb_at(run, 0):
        return found[0], at + found[1]
    if len(word.shape) > 5 and word.shape.endswith("ed"):
        return Sense(word.shape), at + 1
    return None


def _cost(items: Items, candidate: _Candidate, chosen: bool, after_do: bool) -> float:
    at, end, _ = candidate
    word = shape(items[at])
    base = lemma(word)
    is_past = base is not None and (
        word not in (base, base + "s", base + "es") or word in _UNCHANGED
    )
    is_governed = after_do or (at > 0 and shape(items[at - 1]) == "to")
    is_present = word != base and singular(word) not in NOUNS
    likely = end > at + 1 or is_past or (base and (is_governed or is_present))
    return 0.0 if chosen == bool(likely) else 0.3 if chosen else 0.7


def _with_verbs(items: Items, chosen: tuple[_Candidate, ...]) -> Items:
    made: list[Item] = []
    done = 0
    for at, end, sense in chosen:
        made += items[done:at]
        words = [item for item in items[at:end] if isinstance(item, Word)]
        between = list(takewhile(_joins_verbs, reversed(made)))
        previous = made[-1 - len(between)] if len(between) < len(made) else None
        # "Stop playing", "was elected to serve": the first verb gives only the aspect.
        if isinstance(previous, Verb) and previous.sense.frame in LIGHT:
            del made[-1 - len(between) :]
            made += [item for item in between if not isinstance(item, Word)]
            sense = Sense(sense.frame, previous.sense.aspect or sense.aspect)
        made.append(Verb(sense, source(words)))
        done = end
    return (*made, *items[done:])


def _joins_verbs(item: Item) -> bool:
    return shape(item) in BE | {"to"} or isinstance(item, Ordinal | Constraint)
