"""Dates an anchor from documents: "the harbour strike", "when the lighthouse burned down"."""

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import combinations
from typing import NamedTuple

import numpy as np

from tempqa.common.copying import replace
from tempqa.common.text import word_set
from tempqa.passages.anchors.accounts import NEARBY, Account, accounts_in
from tempqa.passages.anchors.described import PRONOUN, Anchor
from tempqa.passages.anchors.event_words import is_past, key_of
from tempqa.passages.anchors.mentions import Event
from tempqa.passages.collection import Collection
from tempqa.passages.evidence import evidence_of
from tempqa.passages.index import IN_HEADING, IN_TITLE, Index, Ints
from tempqa.passages.text.languages import FUNCTION_WORDS
from tempqa.passages.text.periods import periods_in
from tempqa.passages.text.tokens import term_of, tokens_of
from tempqa.result.records import Answer, Evidence, Result
from tempqa.temporal import Date, Day, Span

_MOST_READ = 200  # paragraphs
_BE = word_set("was were is are being")
_IDLE = FUNCTION_WORDS["english"] | word_set("s still got went him")


class Occasion(NamedTuple):
    #: Of the part that is asked for: its start, if that is all that the phrase speaks of.
    span: Span
    confidence: float
    evidence: tuple[Evidence, ...]
    #: What the documents leave open.
    caveat: str | None = None


class Undated(NamedTuple):
    #: What the documents do: 'do not mention "the strike"'.
    reason: str
    is_mentioned: bool = True


def date_anchor(collection: Collection, anchor: Anchor, as_of: Day) -> Occasion | Undated:
    text = anchor.event
    tokens, name = tokens_of(text, "english"), f'"{anchor.event}"'
    stated = periods_in(text, tokens)  # "the strike of 1934" picks among strikes
    dated = {at for one in stated for at in range(one.at, one.end)}
    words = [word for at, word in enumerate(tokens.words) if at not in dated and word not in _IDLE]
    if not words or PRONOUN.search(text):
        return Undated(f"do not mention {name}", is_mentioned=False)
    event = _event(anchor, tokens.words, words)
    passages = map(collection.passage, _paragraphs(collection.index, words)[:_MOST_READ].tolist())
    accounts = [account for passage in passages for account in accounts_in(passage, event)]
    if not accounts:
        return Undated(f"do not mention {name}", is_mentioned=False)
    accounts = [one for one in accounts if one.start or one.end]
    accounts = [one for one in accounts if all(_meet(_span(one), s.span) for s in stated)]
    accounts = [one for one in accounts if one.confidence > NEARBY] or accounts
    if not accounts:
        return Undated(f"give no date for {name}")
    for pair in combinations(accounts, 2):
        if _conflict(*pair):
            both = " and ".join(f"{_span(one)} in {one.passage.stored.source}" for one in pair)
            return Undated(f"give conflicting dates for {name}: {both}")
    return _agreed(accounts, anchor, as_of)


def with_paragraphs(result: Result, occasions: Sequence[Occasion]) -> Result:
    """With the evidence and the caveats of its anchors, and no surer than they are."""

    def shown(answers: Sequence[Answer]) -> tuple[Answer, ...]:
        paragraphs = dict.fromkeys(fact for one in occasions for fact in one.evidence)
        return tuple(replace(one, evidence=(*one.evidence, *paragraphs)) for one in answers)

    return replace(
        result,
        answers=shown(result.answers),
        withheld=shown(result.withheld),
        confidence=min([result.confidence or 0, *(one.confidence for one in occasions)]),
        warnings=(*result.warnings, *(one.caveat for one in occasions if one.caveat)),
    )


def _event(anchor: Anchor, words: Sequence[str], content: Sequence[str]) -> Event:
    is_clause = anchor.is_clause and len(content) > 1
    is_a_state = not _BE.isdisjoint(words) and not any(map(is_past, content[1:]))
    keys = tuple(dict.fromkeys(map(key_of, content)))
    return Event(keys, is_clause, not is_clause or anchor.lasts or is_a_state)


def _paragraphs(index: Index, words: Sequence[str]) -> Ints:
    """Those with every word, in their text or above it. The index knows no irregular verbs."""

    def having(term: str) -> Ints:
        titled = np.flatnonzero(np.isin(index.document_of, index.postings(IN_TITLE + term)[0]))
        own = (index.postings(term)[0], index.postings(IN_HEADING + term)[0], titled)
        return np.unique(np.concatenate(own)).astype(np.int32)

    terms = [term_of(word, "english") for word in words]
    nouns = [term for term, word in zip(terms, words, strict=True) if not is_past(word)]
    found = reduce(np.intersect1d, map(having, nouns or terms))
    # If there are too many to read, those that have the most words in their own text come first.
    counts = sum(np.isin(found, index.postings(term)[0]).astype(int) for term in terms)
    return np.asarray(found[np.argsort(-np.asarray(counts), kind="stable")])


def _span(account: Account) -> Span:
    start = account.start or account.end
    assert start is not None
    return Span(start, account.end or start)


def _meet(one: Span, other: Span) -> bool:
    return one.start.first <= other.end.last and other.start.first <= one.end.last


def _is_point(account: Account) -> bool:
    return account.start == account.end


def _conflict(one: Account, other: Account) -> bool:
    if _is_point(one) or _is_point(other):  # "the strike of 1934" may name any year of it
        return not _meet(_span(one), _span(other)) and not _leaves_room(one, other)
    sides = ((one.start, other.start), (one.end, other.end))
    differ = any(a and b and not _meet(Span(a, a), Span(b, b)) for a, b in sides)
    turned = ((one.start, other.end), (other.start, one.end))
    return differ or any(start and end and start.first > end.last for start, end in turned)


def _leaves_room(one: Account, other: Account) -> bool:
    point, half = (one, other) if _is_point(one) else (other, one)
    return half.goes_on and _span(point).start >= _span(half).start


def _finest(accounts: Iterable[Account], side: str) -> Account | None:
    own = [one for one in accounts if getattr(one, side)]
    return max(
        own,
        key=lambda one: (getattr(one, side).precision, bool(one.start and one.end), one.confidence),
        default=None,
    )


def _agreed(accounts: Sequence[Account], anchor: Anchor, as_of: Day) -> Occasion | Undated:
    periods = [one for one in accounts if not _is_point(one)] or accounts
    first, last = _finest(periods, "start"), _finest(periods, "end")
    start, end = first and first.start, last and last.end
    if first and first.goes_on and start and not end and anchor.part != "end":
        end = max(start, Date.around(as_of))
    sides = {"before": "start", "after": "end", "since": "end"}
    needed = anchor.part if anchor.part != "whole" else sides.get(anchor.relation)
    lacking = "start" if not start else "end" if not end else None
    if lacking and (lacking == needed or anchor.relation == "throughout"):
        return Undated(f'give no date for the {lacking} of "{anchor.event}"')
    start, end = start or end, end or start
    assert start and end
    if start.first > end.last:
        return Undated(f'give conflicting dates for "{anchor.event}": {start} to {end}')
    span = Span(end if anchor.part == "end" else start, start if anchor.part == "start" else end)
    used = list(dict.fromkeys(filter(None, (first, last))))
    caveat = f'The documents give no {lacking} for "{anchor.event}", so it is taken at {span}.'
    trust = min(one.confidence for one in used)
    return Occasion(
        span, trust, tuple(map(_shown, used)), caveat if lacking and not needed else None
    )


def _shown(account: Account) -> Evidence:
    start, end = (str(date) if date else None for date in (account.start, account.end))
    return replace(evidence_of(account.passage, None), start=start, end=end, anchor=True)
