"""The top of the grammar: what is asked, about what."""

from collections.abc import Iterator

from tempqa.copying import replace
from tempqa.understand import nouns
from tempqa.understand.grammar import descriptions, events, modified, noun_phrases
from tempqa.understand.tree import (
    Ask,
    Constraint,
    Description,
    Event,
    Gap,
    Items,
    Question,
    Verb,
    marks_in,
    shape,
    words_in,
)
from tempqa.understand.words import Word


def questions(items: Items) -> Iterator[tuple[Question, float]]:
    at, ask = next((i, item) for i, item in enumerate(items) if isinstance(item, Ask))
    before, after = (
        tuple(i for i in part if shape(i) != ",") for part in (items[:at], items[at + 1 :])
    )
    # A constraint at the front applies as one at the end does.
    fronted = marks_in(before) if not words_in(nouns.trimmed(before)) else ()
    before, after = (before, after) if not fronted else ((), after + fronted)
    if ask.asked in ("entity", "count"):
        for description, cost in _descriptions(ask, before, after):
            if description.events and not description.marks:
                yield Question(ask, description), cost
        end = next((i for i, item in enumerate(after) if nouns.is_breaker(item)), 0)
        if ask.asked == "count" and end and not nouns.has_role(after[:end]):
            # "How many World Cups has X won" is "how many times has X won the World Cup".
            are_wins = shape(after[end - 1]) in ("titles", "wins", "victories", "trophies")
            for event, cost in events(after[end:] + after[: end - are_wins]):
                if len(event.args) == 2:
                    event = replace(event, frame="win") if are_wins else event
                    yield Question(replace(ask, asked="times"), event), cost + 0.5
        return
    clause = before + after
    if ask.asked == "age":
        for person, marks, cost in noun_phrases(clause):
            timed = [mark for mark in marks if isinstance(mark, Constraint)]
            if len(timed) == len(marks) <= 1:
                yield Question(ask, Event("age", (), constraints=tuple(timed)), person), cost
    if ask.asked == "truth":
        yield from _neighbour_claims(ask, clause)
    for event, cost in events(clause):
        event = event.marked((), ask.aspect)
        if event.ordinal and event.ordinal.describes and event.role:
            if ask.asked == "truth":  # "was X the first president?"
                described = replace(event, args=(Gap(), *event.args[1:]))
                yield Question(ask, Description((described,)), event.args[0]), cost
                continue
            event = replace(event, ordinal=None)
        if ask.asked != "age" or (event.frame != "happen" and (event.words or event.role)):
            yield Question(ask, event, event.args[0] if ask.asked == "age" else None), cost


def _neighbour_claims(ask: Ask, clause: Items) -> Iterator[tuple[Question, float]]:
    """ "Did X succeed Y" asks whether X is among those who succeeded Y."""
    for at, verb in enumerate(clause):
        if isinstance(verb, Verb) and verb.sense.frame in ("succeed", "precede"):
            for subject, marks, cost in noun_phrases(clause[:at]):
                for neighbours, more in modified(Description(), clause[at:] + marks):
                    yield Question(ask, neighbours, subject), cost + more


def _descriptions(ask: Ask, before: Items, after: Items) -> Iterator[tuple[Description, float]]:
    if ask.words is None:
        yield from descriptions(after)
        return
    head: Items = ()
    if ask.has_head:
        end = next((i for i, item in enumerate(after) if nouns.is_breaker(item)), len(after))
        head, after = after[:end], after[end:]
        if before:  # "X played for which team": the question word stands where its answer would
            head, after = tuple(words_in(head)), marks_in(head) + after
    rest = before + after
    if words_in(nouns.trimmed(head)):
        yield from descriptions(head + ((Word("that", 0, 0), *rest) if before else rest))
        return
    plural = any(shape(item) in ("are", "were") for item in rest[:1])
    yield from modified(Description(plural=plural, marks=marks_in(head)), rest)
