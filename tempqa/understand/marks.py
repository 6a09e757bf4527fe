"""Picks out the words that speak of time: dates, signals, ordinals."""

from collections.abc import Sequence
from itertools import pairwise

from tempqa.copying import replace
from tempqa.logic import Call, Text, call, date_term, read_date
from tempqa.temporal import Date
from tempqa.understand import numbers
from tempqa.understand.dates import Dates, date_at
from tempqa.understand.numbers import CARDINAL, ORDINAL
from tempqa.understand.tree import Constraint, Item, Items, Ordinal, Relation, Signal
from tempqa.understand.verbs import lemma, verb_at
from tempqa.understand.vocabulary import FILLERS
from tempqa.understand.words import Word, match_at, source

_SAME_YEAR = "(?:in |during )?the (?:same )?year(?: (?:that|when|as|of|in which))?"
_OTHER_YEAR = f"(?:in )?(?:the|an?|(?P<count>{CARDINAL})) years? (?P<side>after|before)"
_SIGNALS: list[tuple[str, Relation]] = [
    (
        "(?:at|during|in|on|around) the (?:same )?"
        "(?:time|moment|point|period|day|date|course|years)"
        "(?: (?:of|that|when|as|in which|on which))?|the (?:same )?day(?: (?:that|when|as))?"
        "|(?:back )?when|while|whilst|during|amid|under|by the time|as of"
        "|for the duration of|over the course of|in the (?:midst|middle) of|at the height of",
        "overlap",
    ),
    ("(?:shortly )?(?:before|prior to|previous to|earlier than|ahead of|preceding|pre)", "before"),
    (
        "(?:shortly |soon )?(?:after|following|subsequent to|later than|once|in the wake of)"
        "|post(?= [0-9])"
        "|upon|on(?= leaving| retiring| quitting)",
        "after",
    ),
    ("(?:for |during )?(?:all|the whole|the entirety) of|throughout|all through", "throughout"),
    ("since", "since"),
    ("(?:up )?(?:until|till)|up to", "until"),
    ("between", "between"),
]
_IDLE = (
    "in (?:total|all(?! of)|history)|all (?:together|told)|of all time|so far|on earth"
    "|(?:on |at )?that (?:day|time|year)$"
    "|at (?:some|any|one) (?:point|time|stage)|to (?:her|(?:he|they|it) 's) name"
)
_NEAREST = "(?:right|immediately|directly) (before|after)"
_WEAK_SIGNALS = ("in", "at", "as", "on")
_TIME = (
    "(?: (?:time|occasion|year(?! (?:of|in|as|at|,)|$))"
    "(?: (?:that|when|in (?:her|(?:he|they) 's) (?:life(?:time)?|career)))?)?"
)


def mark(words: Sequence[Word], *, is_claim: bool = False) -> Items:
    """The words, with an item in place of each date, signal and ordinal, and no fillers."""
    items: list[Item] = []
    at = 0
    while at < len(words):
        # "Was X king right before Y" claims that X is the nearest, not just earlier.
        if is_claim and (side := match_at(_NEAREST, words, at)):
            items.append(Ordinal(-1 if side[0][1] == "before" else 1, describes=True))
        found, at = _item_at(words, at)
        items += found
    return tuple(items)


def _item_at(words: Sequence[Word], at: int) -> tuple[Sequence[Item], int]:
    word = words[at]
    if idle := match_at(_IDLE, words, at):
        return [], idle[1]
    if (verb := verb_at(words, at)) and verb[1] > at + 1 and not date_at(words, verb[1] - 1):
        return words[at : verb[1]], verb[1]  # the "after" of "took over after" is no signal
    if date := date_at(words, at):
        if onwards := match_at("onwards?|on$|forward", words, date[1]):
            return [Signal("since", (word,)), date[0]], onwards[1]
        is_elected = any(lemma(earlier.shape) == "elect" for earlier in words[:at])
        return [_with_next_year(date[0]) if is_elected else date[0]], date[1]
    if at + 1 < len(words) and (date := date_at(words, at + 1)):
        if word.shape == "by":
            return [Signal("by", (word,))], at + 1
        if word.shape == "during" and date[1] == len(words):
            return [], at + 1
    if found := match_at(_OTHER_YEAR, words, at):
        years = numbers.value(found[0]["count"] or "1") * (1 if found[0]["side"] == "after" else -1)
        return [Signal("overlap", tuple(words[at : found[1]]), years_on=years)], found[1]
    if found := match_at(_SAME_YEAR, words, at):
        return [Signal("overlap", tuple(words[at : found[1]]), years_on=0)], found[1]
    if not _is_the_verb_last(words, at) and (ordinal := _ordinal_at(words, at)):
        return ordinal
    for pattern, relation in _SIGNALS:
        if found := match_at(pattern, words, at):
            return [Signal(relation, tuple(words[at : found[1]]))], found[1]
    if word.shape in _WEAK_SIGNALS and not (
        word.shape == "as" and at and lemma(words[at - 1].shape) == "serve"
    ):
        return [Signal("overlap", (word,), weak=True)], at + 1
    return [] if word.shape in FILLERS else [word], at + 1


def _with_next_year(dates: Dates) -> Dates:
    """Whoever is elected late in a year takes office in the next."""
    match dates.terms:
        case (Call("date", (Text(text),)) as term,):
            return replace(dates, looser=(term, date_term(Date.of(read_date(text).last.year + 1))))
    return dates


def _is_the_verb_last(words: Sequence[Word], at: int) -> bool:
    """ "How long did the war last", as against "when did they win last"."""
    if [word.shape for word in words[at:]] not in (["last"], ["last", "for"]):
        return False
    pairs = pairwise(word.shape for word in words[:at])
    has_verb = any(lemma(word) and before not in ("the", "'s") for before, word in pairs)
    return words[0].shape in ("did", "does") and not has_verb


def _ordinal_at(words: Sequence[Word], at: int) -> tuple[Sequence[Item], int] | None:
    if found := match_at(
        "(?:the )?(previous(?:ly)?|former(?:ly)?|ex|past|prior(?! to))", words, at
    ):
        now = Dates((call("now"),), source(words[at : found[1]]))
        nearest = [Ordinal(-1)] if found[0][1] in ("previous", "prior") else []
        return [Constraint("ended", now), *nearest], found[1]
    if found := match_at("(?:the )?next(?! to last)", words, at):
        now = Dates((call("now"),), source(words[at : found[1]]))
        return [Constraint("upcoming", now), Ordinal(1)], found[1]
    found = match_at(
        f"(?:for )?(?P<the>the )?(?:very )?"
        f"(?:(?P<back>{ORDINAL}|next) (?:to |from )?(?:last|most recent)"
        f"|(?P<nth>{ORDINAL})|(?P<first>earliest|initial(?:ly)?|original|inaugural)"
        f"|(?P<last>last|latest|final|newest|most recent(?:ly)?)|(?P<penultimate>penultimate))"
        f"(?: (?P<count>two|three|four|five|ten|[2-9]))?(?P<time>{_TIME})"
        f"|debut(?= (?:album|film|movie|novel|book|single|record|feature))"
        f"|(?:number|no) (?P<number>{CARDINAL})",
        words,
        at,
    )
    if not found:
        return None
    match, end = found
    if match["back"]:
        place = -2 if match["back"] == "next" else -numbers.value(match["back"])
    elif match["last"] or match["penultimate"]:
        place = -1 if match["last"] else -2
    else:
        place = numbers.value(match["nth"] or match["number"] or "1")
    count = numbers.value(match["count"] or "1")
    return (
        ([Ordinal(place, count, bool(match["the"] and not match["time"]))], end) if place else None
    )
