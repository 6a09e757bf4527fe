"""Gathers each signal and its anchor into one constraint, which stays where the words were."""

from collections.abc import Iterator

from tempqa.understand import effort, numbers
from tempqa.understand.dates import Dates
from tempqa.understand.grammar import events, noun_phrases
from tempqa.understand.numbers import CARDINAL, DECADES
from tempqa.understand.tree import (
    Ask,
    Constraint,
    Event,
    Item,
    Items,
    LifeStage,
    Pronoun,
    Rival,
    Signal,
    shape,
    words_in,
)
from tempqa.understand.verb_choice import is_verbal, verb_choices
from tempqa.understand.vocabulary import AUXILIARIES, BE, PREPOSITIONS
from tempqa.understand.words import Word, match_at

_AGE = (
    f"(?:(?:was|is|were|being|'s|(?P<turned>turn(?:ed|ing|s))|became) )?(?:still )?"
    f"(?:in (?:he 's|her|they 's) )?(?:an? )?"
    f"(?:(?P<teenager>teen(?:ager|s)?|teenage years|teen years|adolescen(?:t|ce))"
    f"|(?P<child>child(?:hood)?|kid|boy|girl)|(?P<decade>{'|'.join(DECADES)})"
    f"|(?:the )?(?:aged? )?(?:of )?(?P<age>{CARDINAL})(?: years? old| years of age)?)$"
)

_Anchor = Dates | Event | Rival | LifeStage


def constrained(items: Items) -> Iterator[tuple[Items, float]]:
    """Each way to replace the signals and dates by constraints, with its cost."""
    effort.step()
    at = next((i for i, item in enumerate(items) if isinstance(item, Signal | Dates)), None)
    if at is None:
        yield items, 0.0
        return
    for made, end, cost in _constraints_at(items, at):
        for rest, more in constrained(items[end:]):
            yield items[:at] + made + rest, cost + more


def _constraints_at(items: Items, at: int) -> Iterator[tuple[Items, int, float]]:
    signal = items[at]
    if isinstance(signal, Dates):
        is_a_start = signal.words.text.startswith("from ") and len(signal.terms) == 1
        yield (Constraint("from" if is_a_start else "overlap", signal),), at + 1, 0.0
        if signal.looser:
            yield (Constraint("overlap", Dates(signal.looser, signal.words)),), at + 1, 0.3
        return
    assert isinstance(signal, Signal)
    if signal.weak:
        yield signal.words, at + 1, 0.0
    elif isinstance(date := (*items, None)[at + 1], Dates):
        whole = Dates(date.looser, date.words) if date.looser else date
        yield (Constraint(signal.relation, whole, signal.years_on),), at + 2, 0.0
    for end, cost in anchor_ends(items, at, signal):
        phrase = items[at + 1 : end]
        if signal.relation == "between":
            yield from ((pair, end, cost + more) for pair, more in _between(phrase))
            continue
        for anchor, more in _anchors(phrase, signal):
            constraint = Constraint(signal.relation, anchor, signal.years_on)
            yield (constraint,), end, cost + more + 0.5 * signal.weak


def anchor_ends(items: Items, at: int, signal: Signal) -> Iterator[tuple[int, float]]:
    """Where the anchor may end: at a comma, at another constraint, or where the main verb comes."""
    if at + 1 == len(items) or isinstance(items[at + 1], Ask):
        return
    opens_clause = signal.words[-1].text in ("when", "while", "whilst")
    shapes = [shape(item) for item in items[:at]]
    wants_verb = (
        not any(is_verbal(items, i) or word in BE for i, word in enumerate(shapes))
        or any(word in AUXILIARIES for word in shapes[-1:] + shapes[:2])
        or any(isinstance(item, Ask) and _is_adverbial(item) for item in items[:at])
    )
    cost = 0.0
    for end in range(at + 2, len(items)):
        item = items[end]
        if isinstance(item, Ask) or shape(item) == ",":
            yield end, cost
            return
        if shape(item) == "and" and isinstance((*items, None)[end + 1], Signal | Dates):
            yield end, cost
        elif isinstance(item, Dates) or (isinstance(item, Signal) and not item.weak):
            yield end, cost + 0.3 * isinstance(item, Dates)
            cost += 0.3 * isinstance(item, Signal)
        elif isinstance(item, Signal) and item.words[0].text == "as" and not opens_clause:
            yield end, cost + 0.2  # "after X as president"
        elif is_verbal(items, end) or shape(item) in BE | AUXILIARIES:
            stranded = end == len(items) - 2 and _is_preposition(items[-1])
            if stranded or (wants_verb and (not opens_clause or end > at + 3)):
                yield end, cost + 0.3
    yield len(items), cost


def _is_adverbial(ask: Ask) -> bool:
    return ask.asked != "entity" or ask.has_head or bool(ask.words and "where" in ask.words.text)


def _is_preposition(item: Item) -> bool:
    return shape(item) in PREPOSITIONS or (isinstance(item, Signal) and item.weak)


def _between(phrase: Items) -> Iterator[tuple[Items, float]]:
    for at in (i for i, item in enumerate(phrase) if shape(item) == "and"):
        for first, cost in _anchors(phrase[:at], Signal("after", ())):
            for last, more in _anchors(phrase[at + 1 :], Signal("before", ())):
                yield (Constraint("after", first), Constraint("before", last)), cost + more


def _anchors(phrase: Items, signal: Signal) -> Iterator[tuple[_Anchor, float]]:
    if len(phrase) == 1 and isinstance(phrase[0], Dates) and not signal.words:
        yield phrase[0], 0.0
    if stages := list(_life_stages(phrase)):
        yield from stages
        return
    opener = signal.words[-1].text if signal.words else ""
    for plain, cost in constrained(phrase):
        for tagged, more in verb_choices(plain):
            for event, most in events(tagged, opener):
                yield event, cost + more + most
            if signal.relation != "overlap":
                for member, marks, most in noun_phrases(tagged):
                    if not marks:
                        yield Rival(member), cost + more + most


def _life_stages(phrase: Items) -> Iterator[tuple[LifeStage, float]]:
    """ "X was a teenager", "her childhood", "the age of 30"."""
    words: list[Word] = []
    for item in phrase:
        if isinstance(item, Dates) and item.words.text in DECADES:
            words.append(Word(item.words.text, item.words.start, item.words.end))
        elif isinstance(item, Word | Signal):
            words += item.words if isinstance(item, Signal) else [item]
        else:
            return
    for at in range(len(words)):
        if not (found := match_at(_AGE, words, at)):
            continue
        match = found[0]
        if match["age"] and match[0] == match["age"]:
            return  # a bare number is part of a name: "World War 2"
        ages: str | tuple[int, int] = "teenager" if match["teenager"] else "child"
        if match["decade"]:
            ages = (DECADES[match["decade"]], DECADES[match["decade"]] + 9)
        elif match["age"]:
            ages = (numbers.value(match["age"]),) * 2
        subject = tuple(words[:at])
        people = noun_phrases(subject) if words_in(subject) else [(Pronoun(), (), 0.0)]
        yield from (
            (LifeStage(person, ages, bool(match["turned"])), cost) for person, _, cost in people
        )
        return
