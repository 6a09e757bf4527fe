"""When a predicted answer is a gold one."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from typing import Literal, NamedTuple

from tempqa.evaluation.scores.denotations import distinct, of_gold, of_guess
from tempqa.kb.wikidata.vocabulary import WD
from tempqa.temporal import Date, Precision

#: How a data set's dates are read. docs/evaluation.md has the rules.
DateRule = Literal["timestamp", "year-if-1-january", "year", "exact", "cells", "paragraphs"]
DATE_RULES: dict[DateRule, str] = {
    "timestamp": "a predicted date is right if the gold timestamp falls within it",
    "year-if-1-january": "a gold 1 January stands for its year; others as for a timestamp",
    "year": "dates match by their year",
    "exact": "values match as GERBIL's do, as exact strings",
    "cells": "as WikiTableQuestions does: by normalised text, by number or by date",
    "paragraphs": "the first answer is right if it is any one of the gold paragraphs",
}

_TIMESTAMP = re.compile(r"\+?(-?\d+)-(\d\d)-(\d\d)(?:[T ][\d:.]+(?:Z|[+-]\d\d:?\d\d)?)?", re.ASCII)
_WIKIDATA_ID = re.compile(r"(?:wd:|https?://www\.wikidata\.org/entity/)?(Q\d+)")
_FREEBASE_ID = re.compile(r"(?:ns:)?m\.0[0-9a-z_]+")
_YEAR = re.compile(r"-?[0-9]{1,4}")
_TUPLE = re.compile(r"\((.+,.+)\)")


class Guess(NamedTuple):
    """One predicted answer. `kind` is empty if the system did not say."""

    value: str
    label: str = ""
    kind: str = ""


class Overlap(NamedTuple):
    """How one question's predictions and gold answers meet."""

    guesses: int
    right_guesses: int
    answers: int
    found_answers: int
    #: The place of the first right guess, from 1; 0 if there is none.
    rank: int = 0

    @property
    def precision(self) -> float:
        return self.right_guesses / self.guesses if self.guesses else 0.0

    @property
    def recall(self) -> float:
        return self.found_answers / self.answers if self.answers else 0.0

    @property
    def f1(self) -> float:
        return harmonic_mean(self.precision, self.recall)

    @property
    def is_exact(self) -> bool:
        return (self.right_guesses, self.found_answers) == (self.guesses, self.answers)


def harmonic_mean(one: float, other: float) -> float:
    return 2 * one * other / (one + other) if one + other else 0.0


def overlap(gold: Sequence[str], guesses: Sequence[Guess], rule: DateRule) -> Overlap:
    if rule == "cells":
        return _overlap_of_cells(gold, guesses)
    if rule == "exact":
        gold, strings = as_strings(gold, guesses)
        found = [{value}.intersection(gold) for value in strings]
    else:
        unique = {guess.value: guess for guess in guesses}.values()
        found = [{answer for answer in gold if matches(answer, g, rule)} for g in unique]
    rank = next((place for place, own in enumerate(found, 1) if own), 0)
    return Overlap(
        len(found), sum(map(bool, found)), len(set(gold)), len(set().union(*found)), rank
    )


def overlap_of_paragraphs(gold: Sequence[str], guesses: Sequence[Guess]) -> Overlap:
    """The gold paragraphs are alternatives, and a system has one try."""
    right = int(bool(guesses) and guesses[0].value in gold)
    return Overlap(int(bool(guesses)), right, int(bool(gold)), right, right)


def _overlap_of_cells(gold: Sequence[str], guesses: Sequence[Guess]) -> Overlap:
    wanted, given = distinct(map(of_gold, gold)), distinct(of_guess(*guess) for guess in guesses)
    found = [[answer for answer in wanted if answer.is_met_by(guess)] for guess in given]
    rank = next((place for place, own in enumerate(found, 1) if own), 0)
    # Two guesses that meet one answer make one pair, and so do two answers that one guess meets.
    pairs = min(sum(map(bool, found)), len(set().union(*found))) if rank else 0
    return Overlap(len(given), pairs, len(wanted), pairs, rank)


def matches(gold: str, guess: Guess, rule: DateRule = "timestamp") -> bool:
    if (members := _members(gold)) != [gold]:
        return gold == guess.value or any(matches(member, guess, rule) for member in members)
    if entity := _WIKIDATA_ID.fullmatch(gold):
        other = _WIKIDATA_ID.fullmatch(guess.value)
        return other is not None and other[1] == entity[1]
    if _FREEBASE_ID.fullmatch(gold):
        return guess.value.rpartition("/")[2] == gold.removeprefix("ns:")
    if (stated := _day(gold)) and (date := _date(guess.value)):
        is_year = rule == "year" or (rule == "year-if-1-january" and stated.first[1:] == (1, 1))
        date = date.coarsened(Precision.YEAR) if is_year else date
        return date.first <= stated.first <= date.last
    if rule == "year" and (date := _date(guess.value)):
        guess = Guess(str(date.first.year))
    with suppress(InvalidOperation):
        return Decimal(gold) == Decimal(guess.value)
    return _plain(gold) in (_plain(guess.value), _plain(guess.label))


def _members(gold: str) -> list[str]:
    """The members of a tuple such as "(1998-01-01T00:00:00Z, wd:Q42)"; any other answer whole."""
    inside = _TUPLE.fullmatch(gold)
    members = [part.strip().strip("'\"") for part in inside[1].split(",")] if inside else []
    is_tuple = any(_WIKIDATA_ID.fullmatch(part) or _TIMESTAMP.fullmatch(part) for part in members)
    return members if is_tuple else [gold]


def spelled(value: str, *, is_date: bool = False) -> str:
    """One spelling for each value: a full IRI, or a timestamp as Wikidata writes it."""
    if entity := _WIKIDATA_ID.fullmatch(value):
        return WD + entity[1]
    date = _date(value) if is_date else _day(value)
    return f"{date.first}T00:00:00Z" if date else value


def as_strings(gold: Sequence[str], guesses: Sequence[Guess]) -> tuple[list[str], list[str]]:
    """Both sides as GERBIL gets them. A predicted year is spelled as the gold spells years."""
    answers = [spelled(part) for answer in gold for part in _members(answer)]
    are_years = bool(answers) and all(map(_YEAR.fullmatch, answers))
    given = (
        str(int(g.value))
        if are_years and g.kind == "date" and _YEAR.fullmatch(g.value)
        else spelled(g.value, is_date=g.kind == "date")
        for g in guesses
    )
    return list(dict.fromkeys(answers)), list(dict.fromkeys(given))


def _day(text: str) -> Date | None:
    if stamp := _TIMESTAMP.fullmatch(text):
        year, month, day = map(int, stamp.groups())
        with suppress(ValueError):
            return Date.of(year, month or 1, day or 1)
    return None


def _date(text: str) -> Date | None:
    with suppress(ValueError):
        return _day(text) or Date.parse(text)
    return None


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
