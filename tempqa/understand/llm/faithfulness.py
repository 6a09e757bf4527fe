"""A model's λ has to have every name, number and date of the question, and no others."""

import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from typing import NamedTuple

from tempqa.common.errors import InputError
from tempqa.common.text import content, fold
from tempqa.kb.lexicon import Lexicon, exact_names
from tempqa.logic import Amount, Call, Name, Node, Number, Text, Var, read_date, stated_span, walk
from tempqa.logic.operators import OPERATORS
from tempqa.logic.types import Constant
from tempqa.temporal import Date, Day, Precision, Span
from tempqa.understand.llm.grammar import ALLOWED
from tempqa.understand.llm.languages import months, spelled_numbers, stop_words
from tempqa.understand.parser import DENIAL
from tempqa.understand.spans import values
from tempqa.understand.spans.tree import Tree

_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_CAPITALISED = re.compile(r"(?<!\w)[^\W\d_](?:\w|\.(?=\w))*")
_SENTENCE_START = re.compile(r"(?:^|[.?!:])\W*$")
_BOUND = re.compile(r"(?i)\bnot (?:later|earlier|more|less|fewer|before|after)\b")
_SHORTEST_STEM, _LONGEST_ENDING = 4, 3
_STATING = ("date", "ago", "whole", "portion", "shift")
_ANY_DAY = Day(2001, 6, 15)  # both sides are counted from the same one
_ORDERS = ("argmin", "argmax", "min", "max")
#: They write every noun with a capital.
_CAPITAL_NOUNS = ("de",)


class _Figure(NamedTuple):
    said: str
    #: Any of these would be it.
    numbers: frozenset[Decimal]
    #: The other side has to have it. "One" may be a pronoun, and a limit of 1 needs no word.
    is_needed: bool = True


class Source:
    """What a question says. `tree` is the tagger's guess, if it is in English."""

    def __init__(self, question: str, language: str, tree: Tree | None, lexicon: Lexicon) -> None:
        self._question, self._language, self._lexicon = question, language, lexicon
        self._tree, self._words = tree, words_in(question)

    def check(self, expression: Node) -> None:
        """Raises InputError, with what the model is told."""
        calls = [node for node in walk(expression) if isinstance(node, Call)]
        for node in walk(expression):
            is_barred = isinstance(node, Call) and (node.is_relation or node.name in _BARRED)
            if is_barred or isinstance(node, Name):
                raise InputError(f"{node} is not from the question. Use its own words.")
        names = [text for call in calls for text, slot in _texts(call) if not slot]
        words = [text for call in calls for text, slot in _texts(call) if slot == "words"]
        covered = [own for name in names for own in self._as_it_is_said(name)]
        self._check_words(words)
        self._check_names(covered, words)
        self._check_numbers(calls, [*covered, *words])
        self._check_dates(calls, covered)
        is_denied = any(call.name in ("not", "unequal") for call in calls)
        is_denied |= any(map(DENIAL.search, names))
        if (denial := DENIAL.search(_BOUND.sub("", self._question))) and not is_denied:
            raise InputError(f'It leaves out "{denial[0]}".')

    def _check_dates(self, calls: list[Call], names: list[str]) -> None:
        """The same figures can make another date: 3 October and 10 March, or 1970 and 197X."""
        written = [span for call in calls for span in _spans_of(call)]
        for text in (
            text for text in self._tagged("date") if not any(text in name for name in names)
        ):
            readings = values.stated_times(text)
            meant = [[x for term in one.terms for x in _spans_of(term)] for one in readings]
            if meant and all(meant) and not any(_is_stated(own, written) for own in meant):
                raise InputError(f'"{text}" is {" to ".join(map(str, readings[0].terms))}.')

    def _says(self, text: str) -> bool:
        own = content(fold(text))
        is_unspaced = not text.isascii() and " ".join(own) in " ".join(self._words)
        return is_unspaced or all(any(_is_a_form(x, y) for y in self._words) for x in own)

    def _as_it_is_said(self, name: str) -> list[str]:
        """The KB may have the question's words as another name of the same thing."""
        if self._says(name) or values.named_part(name):
            return [name]
        if said := [other for other in exact_names(name, self._lexicon) if self._says(other)]:
            return said
        raise InputError(f'The question does not have "{name}". Copy its names as they are.')

    def _check_words(self, phrases: list[str]) -> None:
        """A name could be slipped in among a fact's words."""
        for phrase in phrases:
            own = _CAPITALISED.findall(phrase)
            stretches = (" ".join(own[a:b]) for b in range(len(own) + 1) for a in range(b))
            for stretch in (one for one in stretches if not self._says(one)):
                names = exact_names(stretch, self._lexicon)
                label = names[0].split() if names and not any(map(self._says, names)) else []
                is_a_name = len(label) > 1 and label[0].istitle() and label[-1].istitle()
                if is_a_name or (stretch.istitle() and stretch != own[0]):
                    raise InputError(f'The question does not have the name "{stretch}".')

    def _check_names(self, names: list[str], phrases: list[str]) -> None:
        has = [word for text in (*names, *phrases) for word in fold(text)]
        lacking = [
            name
            for name in dict.fromkeys(self._names())
            if not all(any(_is_a_form(word, own) for own in has) for word in fold(name))
        ]
        if self._language in _CAPITAL_NOUNS:  # so many of them have been translated
            nouns = [name for name in lacking if not self._is_a_proper_name(name)]
            is_all = len(nouns) <= sum(len(fold(phrase)) for phrase in phrases)
            lacking = [name for name in lacking if name not in nouns or not is_all]
        if lacking:
            raise InputError(f'It leaves out "{" ".join(lacking)}".')

    def _names(self) -> Iterator[str]:
        language, question = self._language, self._question
        common = {*stop_words(language), *months(language), *stop_words("en")}
        is_cased = not (question.isupper() or question.istitle())
        for word in _CAPITALISED.finditer(question) if is_cased else ():
            is_common = word[0].lower() in common or "".join(fold(word[0])) in common
            is_first = _SENTENCE_START.search(question[: word.start()])
            if word[0][0].isupper() and not (is_common or is_first or self._is_dated(word.start())):
                yield word[0]
        for name in sorted(self._lexicon.whole_names(self._tagged("name"))):
            yield from (word for word in content(fold(name)) if word not in common)

    def _tagged(self, tag: str) -> list[str]:
        return [x.words.text for x in self._tree.spans if x.tag == tag] if self._tree else []

    def _is_dated(self, at: int) -> bool:
        spans = self._tree.spans if self._tree else ()
        return any(x.tag == "date" and x.words.start <= at < x.words.end for x in spans)

    def _is_a_proper_name(self, word: str) -> bool:
        names = exact_names(word, self._lexicon)
        return bool(names) and names[0][0].isupper()

    def _check_numbers(self, calls: list[Call], texts: list[str]) -> None:
        asked = [*self._figures(self._question), *self._of_its_dates()]
        stated = [figure for call in calls for figure in _figures_of(call)]
        written = [figure for text in texts for figure in self._figures(text)]
        said = frozenset[Decimal]().union(*(figure.numbers for figure in asked))
        for figure in (*stated, *written):
            if figure.is_needed and figure.numbers.isdisjoint(said):
                raise InputError(f"The question does not have {figure.said}.")
        has = frozenset[Decimal]().union(*(figure.numbers for figure in (*stated, *written)))
        for figure in asked:
            if figure.is_needed and figure.numbers.isdisjoint(has):
                raise InputError(f"It leaves out {figure.said}.")

    def _figures(self, text: str) -> Iterator[_Figure]:
        for found in _FIGURE.finditer(text):
            said, parts = found[0], re.split("[.,]", found[0])
            if len(parts) == 3 and len(parts[2]) != 3:  # 3.10.1990
                yield from (_figure(part, Decimal(part)) for part in parts)
                continue
            numbers = [Decimal("".join(parts)), Decimal(f"{''.join(parts[:-1])}.{parts[-1]}")]
            scaled = values.quantity(" ".join(text[found.start() :].split()[:2]).strip("?.,"))
            yield _figure(said, *numbers[: len(parts)], *([scaled.value] if scaled else []))
        words, at = fold(text), 0
        spelled = spelled_numbers(self._language)
        while at < len(words):
            size = next((n for n in (3, 2, 1) if words[at : at + n] in spelled), 0)
            if size:
                number = spelled[own := words[at : at + size]]
                yield _figure(f'"{" ".join(own)}"', number, is_needed=number > 1)
            elif month := months(self._language).get(words[at]):
                is_dated = any(word.isdecimal() for word in words[max(0, at - 1) : at + 3])
                yield _figure(f'"{words[at]}"', month, is_needed=is_dated and len(words[at]) > 2)
            elif self._language == "en" and words[at].isalpha():
                amount = values.quantity(words[at])  # "twice", "a dozen"
                yield from [_figure("", amount.value, is_needed=False)] if amount else ()
            at += size or 1

    def _of_its_dates(self) -> Iterator[_Figure]:
        """English says some in other words: "the nineties", "Christmas 1990"."""
        for reading in (one for text in self._tagged("date") for one in values.stated_times(text)):
            calls = (x for term in reading.terms for x in walk(term) if isinstance(x, Call))
            yield from (own._replace(is_needed=False) for x in calls for own in _figures_of(x))


_BARRED = OPERATORS.keys() - ALLOWED.keys()


def words_in(question: str) -> tuple[str, ...]:
    """Also those that an apostrophe joins to another: "l'Autriche"."""
    return fold(question) + fold(re.sub("['’]", " ", question))


def _spans_of(term: Node) -> list[Span]:
    """The time that it states, if it does so with no variable."""
    if isinstance(term, Call) and not any(isinstance(one, Var) for one in walk(term)):
        with suppress(InputError):
            return [stated_span(term, _ANY_DAY)] if term.name in _STATING else []
    return []


def _is_stated(meant: list[Span], written: list[Span]) -> bool:
    starts, ends = {x.start.first for x in written}, {x.end.last for x in written}
    return meant[0].start.first in starts and meant[-1].end.last in ends


def _figure(said: str, *numbers: Decimal | int, is_needed: bool = True) -> _Figure:
    return _Figure(said, frozenset(map(Decimal, numbers)), is_needed)


def _texts(call: Call) -> Iterator[tuple[str, str]]:
    """Its strings, each with the name of its constant; "" for a name."""
    forms = OPERATORS[call.name].forms_for(len(call.args)) if call.name in OPERATORS else []
    for at, arg in enumerate(call.args):
        if isinstance(arg, Text):
            slots = (form[at] for form in forms)
            yield arg.value, next((x.name for x in slots if isinstance(x, Constant)), "")


def _figures_of(call: Call) -> Iterator[_Figure]:
    match call:
        case Call("date", (Text(text),)):
            yield from _of_a_date(str(call), read_date(text))
        case Call(name, (*_, Number(offset), Number(limit))) if name in _ORDERS:
            # "Penultimate" has no number in it.
            yield _figure(f"the place {offset + 1}", offset + 1, is_needed=offset > 1)
            yield _figure(f"the number {limit}", limit, is_needed=limit > 1)
        case Call("portion", (Text(part), _)) if part[1:].isdecimal():
            yield _figure(f'"{part}"', int(part[1:]))
        case _:
            for size in (
                abs(Decimal(x.value)) for x in call.args if isinstance(x, Number | Amount)
            ):
                yield _figure(f"the number {size}", size, is_needed=size > 1)


def _of_a_date(said: str, date: Date) -> Iterator[_Figure]:
    year, month, day = date.first
    year = year if year > 0 else 1 - year
    as_a_century = [(year - 1) // 100 + 1, year // 100 + 1]
    is_round = date.precision < Precision.YEAR or (
        date.precision == Precision.YEAR and year % 100 < 2
    )
    yield _figure(said, year, year % 100 or year, *(as_a_century if is_round else ()))
    parts = {Precision.MONTH: [month], Precision.DAY: [month, day]}.get(date.precision, [])
    yield from (_figure(said, part) for part in parts)


def _is_a_form(word: str, other: str) -> bool:
    """ "Frankreichs" is one of Frankreich, and "Польши" of Польша."""
    stem = max(_SHORTEST_STEM, len(word) - _LONGEST_ENDING, len(other) - _LONGEST_ENDING)
    stem = max(stem, min(len(word), len(other)) - 1)
    return word == other or (word.isalpha() and word[:stem] == other[:stem] and len(word) >= stem)
