"""The stage: from a question to its likeliest readings."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from itertools import combinations, islice, pairwise

from msgspec import Struct

from tempqa.errors import InputError
from tempqa.logic import Node
from tempqa.understand import effort
from tempqa.understand import vocabulary as v
from tempqa.understand.asking import askings
from tempqa.understand.compose import Unsayable, compose
from tempqa.understand.constraints import constrained
from tempqa.understand.gist import gists
from tempqa.understand.marks import mark
from tempqa.understand.places import placings
from tempqa.understand.questions import questions
from tempqa.understand.spelling import corrections
from tempqa.understand.tree import (
    Description,
    Event,
    Items,
    Ordinal,
    Question,
    Signal,
    marks_in,
    marks_within,
    shape,
)
from tempqa.understand.verb_choice import is_verbal, verb_choices
from tempqa.understand.verbs import lemma
from tempqa.understand.words import Word, source, split_words

MAX_CHARACTERS = 2_000
MAX_WORDS = 50

_MOST_SIGNALS = 7
_LONGEST_NAME = 12
_WORDINGS = 16
_PARSES = 150  # of each wording
_STEPS = 1_500  # likewise
_READINGS = 40
_MENDED = 0.6  # the cost of taking a word for a slip
_GRAMMAR_WORDS = v.BE | v.AUXILIARIES | v.RELATIVES | v.PRONOUNS | {",", "'s", "what", "how"}
_PRESENT_VERBS = (
    "plays",
    "leads",
    "rules",
    "runs",
    "governs",
    "holds",
    "serves",
    "heads",
    "coaches",
)
_BEFORE_NOUNS = ("many", "which", "the", "'s", "head", "all")

#: Which of these phrases are names? The default knows none.
NameCheck = Callable[[Collection[str]], Collection[str]]


class Reading(Struct, frozen=True):
    """A KB-neutral λ. `cost` is 0 for the plainest reading of the words, and grows from there."""

    expression: Node
    cost: float = 0.0
    #: If it was supplied, the λ as it was written.
    written: Node | None = None
    #: The same reading with some of its words taken for a place, in each way that they may be.
    placed: tuple[Node, ...] = ()

    @property
    def shown(self) -> Node:
        return self.written or self.expression


def understand(
    question: str, names: NameCheck = lambda _: (), *, loosely: bool = False
) -> list[Reading]:
    """The readings of a question, cheapest first; none if it is not understood.

    A word such as "before" or "1962" may be part of a name. Where `names` knows such a name,
    the question is read both ways. With `loosely`, the readings are only of its gist.
    """
    if len(question) > MAX_CHARACTERS:
        raise InputError(f"The question is longer than the limit of {MAX_CHARACTERS:,} characters.")
    if not question.strip():
        raise InputError("The question is empty.")
    words = split_words(question)
    if not 0 < len(words) <= MAX_WORDS:
        return []
    costs: dict[Node, float] = {}
    placed: dict[Node, tuple[Node, ...]] = {}
    bad_date: InputError | None = None
    for wording, cost in islice(_wordings(words, names), _WORDINGS):
        if loosely and cost > _MENDED:
            continue  # a strained wording and a loose link together could fit anything
        try:
            with effort.at_most(_STEPS):
                for expression, more, in_places in _expressions(wording, loosely):
                    placed[expression] = placed.get(expression) or in_places
                    costs[expression] = min(cost + more, costs.get(expression, cost + more))
        except InputError as error:  # unless the date turns out to be within a name
            bad_date = bad_date or (error if wording is words else None)
    if bad_date and not any(cost < 0.5 for cost in costs.values()):
        raise bad_date
    ranked = sorted(costs.items(), key=lambda item: item[1])[:_READINGS]
    return [Reading(one, round(cost, 3), placed=placed[one]) for one, cost in ranked]


def _wordings(words: list[Word], names: NameCheck) -> Iterator[tuple[list[Word], float]]:
    spans = _name_spans(words, names)
    # The grammar drops a filler without a trace, so "You Again" would pass for "You".
    yield words, 0.6 * any(b > a + 1 and words[b - 1].shape in v.FILLERS for a, b in spans)
    choices = [(span,) for span in spans] + [
        (a, b) for a, b in combinations(sorted(spans), 2) if a[1] <= b[0]
    ]
    choices.sort(key=lambda choice: -sum((end - start) ** 2 for start, end in choice))
    mended = corrections(words)
    for choice in choices[: _WORDINGS - 1 - min(len(mended), 6)]:
        yield (
            _protected(words, choice),
            sum(0.8 if _is_short(words, a, b) else 0.1 for a, b in choice),
        )
    for wording in mended:
        yield wording, _MENDED
    for wording in mended if choices else ():
        yield _protected(wording, choices[0]), 0.7


def _name_spans(words: list[Word], names: NameCheck) -> list[tuple[int, int]]:
    """The known names that hold a word which the grammar would otherwise act on."""
    try:
        items = mark(words)
    except InputError:
        items = tuple(word for word in words if not any(map(str.isdigit, word.text)))
    inert = {
        item
        for at, item in enumerate(items)
        if shape(item) and shape(item) not in _GRAMMAR_WORDS and not is_verbal(items, at)
    }
    inert.update(item.words[0] for item in items if isinstance(item, Signal) and item.weak)
    spans = {
        (start, end): source(words[start:end]).text
        for start in range(len(words))
        for end in range(start + 1, min(len(words), start + _LONGEST_NAME) + 1)
        if not inert.issuperset(words[start:end])
        and "," not in (words[start].shape, words[end - 1].shape)
        and "'s" not in (words[start].shape, words[end - 1].shape)
        and (not _is_short(words, start, end) or _may_be_a_title(words, end - 1))
    }
    known = names(set(spans.values()))
    found = [span for span, text in spans.items() if text in known]
    return [(a, b) for a, b in found if (a - 1, b) not in found or words[a - 1].text != "the"]


def _is_short(words: list[Word], start: int, end: int) -> bool:
    return end - start <= 1 + (words[start].text == "the")


def _may_be_a_title(words: list[Word], at: int) -> bool:
    """Whether one word of grammar could be a name: "when was 1917 released", "who wrote It"."""
    shapes = {word.shape for word in words[max(0, at - 1) : at + 2]} - {words[at].shape}
    has_verb = any(lemma(word.shape) for word in (*words[:at], *words[at + 1 :]))
    is_placed = at + 1 == len(words) or any(word in v.BE | v.AUXILIARIES for word in shapes)
    is_date = at > 0 and words[at - 1].shape in v.PREPOSITIONS and words[at].shape.isdigit()
    return at > 0 and has_verb and is_placed and not is_date and words[at].shape not in v.BE


def _protected(words: list[Word], spans: tuple[tuple[int, int], ...]) -> list[Word]:
    words = list(words)
    for start, end in sorted(spans, reverse=True):
        name = source(words[start:end])
        words[start:end] = [Word(name.text, name.start, name.end, is_name=True)]
    return words


def _expressions(
    words: list[Word], loosely: bool
) -> Iterator[tuple[Node, float, tuple[Node, ...]]]:
    tense = next((word.shape for word in words if word.shape in v.BE | v.AUXILIARIES), "")
    is_present = tense in v.PRESENT or any(
        word.shape in _PRESENT_VERBS and before.shape not in _BEFORE_NOUNS
        for before, word in pairwise(words)
    )
    for question, cost in islice(_parses(words, loosely), _PARSES):
        with suppress(Unsayable):
            placed = (compose(one, about_now=is_present) for one in placings(question, words))
            yield compose(question, about_now=is_present), cost, tuple(placed)
            if is_present and not _is_about_a_post(question):  # "who is the winner of ..."
                yield compose(question, about_now=False), cost + 0.3, ()


def _parses(words: list[Word], loosely: bool) -> Iterator[tuple[Question, float]]:
    for before, ask, after in askings(words):
        marked: Items = (*mark(before), ask, *mark(after, is_claim=ask.asked == "truth"))
        if sum(isinstance(item, Signal) for item in marked) > _MOST_SIGNALS:
            continue
        for items, cost in sorted(
            islice(constrained(marked), _PARSES // 2), key=lambda way: way[1]
        ):
            if loosely:
                yield from ((question, cost) for question in gists(items))
                continue
            for tagged, more in sorted(verb_choices(items), key=lambda way: way[1]):
                for question, most in questions(tagged):
                    if _keeps_every_mark(question, tagged):
                        yield question, cost + more + most


def _keeps_every_mark(question: Question, items: Items) -> bool:
    """A time constraint is never dropped. Only "became the 3rd president" can spare its ordinal."""
    kept = set(marks_within(question))
    may_describe = isinstance(question.about, Event)
    return all(
        mark in kept or (may_describe and isinstance(mark, Ordinal) and mark.describes)
        for mark in marks_in(items)
    )


def _is_about_a_post(question: Question) -> bool:
    about = question.about
    event = about.events[0] if isinstance(about, Description) else about
    nouns = map(v.singular, event.role.text.split()) if event.role else ()
    return event.role is None or any(noun in v.TITLES | v.PARTNERS for noun in nouns)
