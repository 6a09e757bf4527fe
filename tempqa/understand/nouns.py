"""Cuts a run of words with no verb into a role and its owner: "the wife of X", "US president"."""

from collections.abc import Iterator
from itertools import pairwise

from tempqa.logic import Words
from tempqa.understand.tree import Constraint, Items, Ordinal, Verb, shape, words_in
from tempqa.understand.vocabulary import (
    AUXILIARIES,
    BE,
    DETERMINERS,
    EMPTY_NOUNS,
    MODIFIERS,
    NOUNS,
    PREPOSITIONS,
    PRONOUNS,
    RELATIVES,
    ROLES,
    TITLES,
    singular,
)
from tempqa.understand.words import Word, match_at, source

_EDGES = BE | AUXILIARIES | PREPOSITIONS | RELATIVES | {",", "and", "-", "there"}
_COMPOUNDS = (
    "(?:heads?|chiefs?|secretar(?:y|ies)) of (?:state|government)|(?:place|city) of (?:birth|death)"
    "|country of (?:citizenship|origin)|form of government|members? of parliament"
)
_WRAPPERS = (
    "(?:the |an? )?(?:(?:full )?names?|title|position|office|post|role|job|kind|type|sort) "
    f"(?:of|as)(?= .)|(?:the )?(?:holder|occupant)s? of(?=.* (?:{'|'.join(sorted(TITLES))})\\b)"
)


def is_breaker(item: object) -> bool:
    """Whether a noun phrase's head ends before this item."""
    return isinstance(item, Verb) or (
        isinstance(item, Word) and item.shape in BE | AUXILIARIES | RELATIVES
    )


def trimmed(items: Items, also: frozenset[str] = frozenset()) -> Items:
    """Without the little words at either end. Marks stay."""
    solid = [
        i
        for i, item in enumerate(items)
        if not isinstance(item, Constraint | Ordinal) and shape(item) not in _EDGES | also
    ]
    if all(shape(items[i]) in DETERMINERS for i in solid):
        solid = []
    return tuple(
        item
        for i, item in enumerate(items)
        if not isinstance(item, Word) or (solid and solid[0] <= i <= solid[-1])
    )


def bare(items: Items) -> Items:
    """A noun phrase without its article, and without "the name of" or "the office of"."""
    items = trimmed(items)
    words = words_in(items)
    while found := match_at(_WRAPPERS, words):
        wrapper, words = words[: found[1]], words[found[1] :]
        items = tuple(item for item in items if not any(item is word for word in wrapper))
    if [word.shape for word in words[-2:]] in (["'s", "name"], ["'s", "names"]):
        items = tuple(item for item in items if not any(item is word for word in words[-2:]))
    return trimmed(items, DETERMINERS)


def phrase(items: Items) -> Words | None:
    words = words_in(items)
    return source(words) if words else None


def without_own(words: list[Word]) -> Items:
    """Less "his" and "her": in "X won his first prize" they only repeat the subject."""
    shapes = [word.shape for word in words]
    pairs = {
        i for i, pair in enumerate(pairwise(shapes)) if pair[0] in PRONOUNS and pair[1] == "'s"
    }
    dropped = pairs | {i + 1 for i in pairs} | ({0} if shapes[0] == "her" else set())
    return tuple(word for i, word in enumerate(words) if i not in dropped)


def nouns_in(items: Items) -> list[str]:
    return [singular(word.shape) for word in words_in(items)]


def has_role(items: Items) -> bool:
    words = (singular(part) for word in words_in(items) for part in word.text.split())
    return any(word in TITLES or word in ROLES for word in words)


def may_be_a_role(items: Items) -> bool:
    """Any noun may be one before "of": "keeper of the lighthouse"."""
    at = next((i for i, item in enumerate(items[:3]) if shape(item) == "of"), 0)
    own = [shape(item) for item in items[:at] if _is_solid(item)]
    return 0 < at == len(own) and PREPOSITIONS.union(["'s", "§"]).isdisjoint(own)


def is_plural(items: Items) -> bool:
    return any(singular(word.shape) != word.shape for word in words_in(items))


def is_empty_noun(items: Items) -> bool:
    return all(noun in EMPTY_NOUNS or noun in DETERMINERS for noun in nouns_in(items))


def role_splits(items: Items) -> Iterator[tuple[Items, Items]]:
    """(role, owner). The owner has no words if there is none. Marks go with their side."""
    places = [i for i, item in enumerate(items) if isinstance(item, Word)]
    words = words_in(items)
    shapes = [word.shape for word in words]
    fixed = {
        i
        for at in range(len(words))
        if (m := match_at(_COMPOUNDS, words, at))
        for i in range(at, m[1])
    }
    prepositions = [i for i, w in enumerate(shapes) if i and w in PREPOSITIONS and i not in fixed]
    possessives = [i for i, w in enumerate(shapes[:-1]) if i and w == "'s"]
    if possessives:
        yield items[places[possessives[-1]] + 1 :], items[: places[possessives[-1]]]
    if prepositions and not (possessives and possessives[0] < prepositions[0]):
        yield items[: places[prepositions[0]]], items[places[prepositions[0]] + 1 :]
    if possessives or prepositions:
        return
    nouns = [i for i, word in enumerate(shapes) if singular(word) in NOUNS or i in fixed]
    if nouns and nouns[-1] == len(words) - 1:
        first = nouns[-1]
        while first and (shapes[first - 1] in MODIFIERS or first - 1 in fixed):
            first -= 1
        leading, role = items[: places[0]], items[places[first] :]
        yield leading + role, items[places[0] : places[first]]
    elif nouns and all(word in MODIFIERS for word in shapes[: nouns[0]]):
        yield items[: places[nouns[0]] + 1], items[places[nouns[0]] + 1 :]
    else:
        yield items, ()


def subject_splits(items: Items) -> Iterator[tuple[Items, Items]]:
    """(subject, what is said of it), where no verb parts them: "was | X | president of Y"."""
    shapes = [singular(shape(item)) for item in items]
    first = next((i for i, item in enumerate(items) if _is_solid(item)), len(items))
    for at in range(first + 1, len(items)):
        opens = shapes[at] in DETERMINERS or isinstance(items[at], Ordinal)
        opens = opens or shapes[at] in MODIFIERS or has_role(items[at : at + 1])
        opens = opens or may_be_a_role(items[at:])
        follows_opener = shapes[at - 1] in DETERMINERS | MODIFIERS | PREPOSITIONS | {"'s"}
        opens = opens or (shapes[at] in ("at", "in", "with") and not has_role(items))
        # "Was X | Valdoria's president", "was X | US president"
        opens_owner = (
            "'s" in shapes[at + 1 : at + 4] and has_role(items[at:]) and shapes[at] != "'s"
        )
        opens_owner |= (
            _is_solid(items[at])
            and not MODIFIERS.union(TITLES).isdisjoint(shapes[at + 1 : at + 2])
            and shapes[at] != "'s"
        )
        if (opens or opens_owner) and not follows_opener and not isinstance(items[at - 1], Ordinal):
            yield items[:at], items[at:]


def _is_solid(item: object) -> bool:
    return isinstance(item, Word) and item.shape not in DETERMINERS
