"""Reads some of a description's words as a place: "Swiss cities", "born in Ohio".

Only the KB can tell a place from any other name, so each way is proposed and linking decides.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from tempqa.copying import replace
from tempqa.logic import Words
from tempqa.text import word_set
from tempqa.understand import vocabulary as v
from tempqa.understand.tree import (
    Constraint,
    Description,
    Event,
    Gap,
    Ordinal,
    Question,
    marks_within,
)
from tempqa.understand.words import Word

_LYING = "located|situated|based|lying"
_AFTER_THE_NOUN = re.compile(rf"(.+?) (?:(?:{_LYING}) )?(in|within|inside|of|from|across) (.+)")
_IN = word_set("in within inside at")
#: These say where something is by a place that it is not in.
_RELATIVE = word_set("outside near around beyond bordering")
_BEFORE_THE_HEAD = v.DETERMINERS | v.BE | word_set("of all me us name names other different")
_LONGEST_ADJECTIVE = 3
_NO_NAME = v.NOUNS | v.MODIFIERS | v.DETERMINERS | v.PREPOSITIONS
#: Frames that say only where their subject is; that date it too; that have a place of their own.
_LIES = word_set("locate situated based be have")
_ARISES = word_set("happen found")
_VISITS = word_set("bear die")
#: Frames whose unknown is the place where something else took place.
_HOSTS = word_set("host hold happen")
_BORN = "-born"


def placings(question: Question, words: Sequence[Word]) -> Iterator[Question]:
    if not isinstance(about := question.about, Description):
        return
    # The grammar trims the preposition from an argument.
    follow_in = {b.start for a, b in pairwise(words) if a.text in _IN}
    if about.kind and question.ask.words and question.ask.words.text == "where":
        if about.kind.start in follow_in:  # "where in Ohio"; no other noun is what is asked for
            yield replace(question, about=_numbered(replace(about, kind=None, place=about.kind)))
        return
    by_verb = [*_by_verb(about, follow_in), *_by_anchor(about, follow_in)]
    by_noun = (found for one in (about, *by_verb) if not one.place for found in _by_noun(one))
    if about.kind and not _is_the_head(about.kind, question, words):
        by_noun = (x for x in by_noun if not (x.place and x.place.start == about.kind.start))
    for placed in (*by_verb, *by_noun):
        # λ has one variable for where an event took place.
        if sum(bool(event.place) for event in placed.events) < 2:
            yield replace(question, about=_numbered(placed))


def _is_the_head(kind: Words, question: Question, words: Sequence[Word]) -> bool:
    """Deeper in a question, the word before a noun is more often a verb or part of a name."""
    asked = question.ask.words.end if question.ask.words else kind.start
    between = [word.text for word in words if asked <= word.start < kind.start]
    ordinals = [mark for mark in marks_within(question) if isinstance(mark, Ordinal)]
    allowed = sum(1 + (ordinal.count > 1 or ordinal.place < -1) for ordinal in ordinals)
    return sum(word not in _BEFORE_THE_HEAD for word in between) <= allowed


def _by_verb(about: Description, follow_in: set[int]) -> Iterator[Description]:
    for at, event in enumerate(about.events):
        place = next((arg for arg in reversed(event.args) if arg != Gap()), None)
        if not event.role and isinstance(place, Words) and place.start in follow_in:
            others = tuple(arg for arg in event.args if arg is not place)
            yield from _sited(about, at, replace(event, args=others), place)


def _by_anchor(about: Description, follow_in: set[int]) -> Iterator[Description]:
    """The grammar reads "in Switzerland" as it does "in the Cold War", for a time."""
    for at, event in enumerate(about.events):
        for constraint in event.constraints:
            match constraint:
                case Constraint("overlap", Event("happen", (Words() as place,)) as anchor, None):
                    if place.start not in follow_in or anchor.constraints or anchor.ordinal:
                        continue
                    others = tuple(one for one in event.constraints if one is not constraint)
                    yield from _sited(about, at, replace(event, constraints=others), place)


def _sited(about: Description, at: int, event: Event, place: Words) -> Iterator[Description]:
    """What it means for `about` that its event was in that place."""
    is_timed = bool(event.constraints or event.ordinal)
    if event.args != (Gap(),):
        if event.frame in _HOSTS and Gap() in event.args:
            yield replace(_with_events(about, at, event), place=place)
    elif event.frame in _VISITS:
        yield _with_events(about, at, replace(event, place=place))
        if article := re.match("an? ", place.text):  # "in a Swiss city"
            venue = Description(kind=_part(place, article.end(), len(place.text)))
            for one in (one for one in _by_noun(venue) if one.place):
                yield _with_events(about, at, replace(event, place=one.place, place_kind=one.kind))
    elif event.frame in _ARISES and is_timed:
        yield replace(_with_events(about, at, event), place=place)
    elif event.frame in _LIES | _ARISES and not is_timed:
        yield replace(_with_events(about, at), place=place)


def _with_events(about: Description, at: int, *events: Event) -> Description:
    return replace(about, events=(*about.events[:at], *events, *about.events[at + 1 :]))


def _by_noun(about: Description) -> Iterator[Description]:
    if not (kind := about.kind):
        return
    if found := _AFTER_THE_NOUN.fullmatch(kind.text):
        noun, place = _part(kind, *found.span(1)), _part(kind, *found.span(3))
        # "The university of X" is a name, and "the presidents of X" hold its office.
        if not _has_role(noun) and (found[2] != "of" or _is_plural(noun)):
            yield replace(about, kind=noun, place=place)
        return
    for space in list(re.finditer(" ", kind.text))[:_LONGEST_ADJECTIVE]:
        place, noun = _part(kind, 0, space.start()), _part(kind, space.end(), len(kind.text))
        said = place.text.split()
        if place.text.endswith(_BORN):
            birth = Event("bear", (Gap(),), place=_part(place, 0, len(place.text) - len(_BORN)))
            yield replace(about, kind=noun, events=(*about.events, birth))
        elif not (_has_role(noun) or _NO_NAME.issuperset(said) or said[-1] in _RELATIVE):
            yield replace(about, kind=noun, place=place)


def _numbered(about: Description) -> Description:
    """The kind's own noun says whether a list is asked for. A bare "who" asks for one."""
    if not (kind := about.kind):
        return replace(about, plural=about.plural or not any(e.role for e in about.events))
    is_empty = v.singular(kind.text) in v.EMPTY_NOUNS
    return replace(about, kind=None if is_empty else kind, plural=_is_plural(kind))


def _part(words: Words, start: int, end: int) -> Words:
    return Words(words.text[start:end], words.start + start, min(words.end, words.start + end))


def _has_role(noun: Words) -> bool:
    return v.singular(noun.text.split()[-1]) in v.TITLES | v.ROLES


def _is_plural(noun: Words) -> bool:
    head = noun.text.split()[-1]
    return v.singular(head) != head or (head not in v.NOUNS and bool(re.search("[^su]s$", head)))
