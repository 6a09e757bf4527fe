"""Checks that do not depend on weights: the time, the topic and the names."""

import re
from collections.abc import Sequence

from tempqa.passages.question import Question
from tempqa.passages.rank.features import Contender
from tempqa.passages.rank.timing import verdict, verdict_on

#: What is left of the chance of a paragraph that has a flaw.
FLAWED = 0.3
_NEW_STATE = re.compile(r"(?i)\b(?:will|now|new|(?:chang|mov|ris|rais|increas|go)\w* (?:up )?to)\b")
_OLD_STATE = re.compile(
    r"(?i)\b(?:was|were|been|used to|previous\w*|former\w*|currently|old|instead of|up from"
    r"|down from|from \S+ to)\b"
)


def on_topic(question: Question, found: Sequence[Contender]) -> Sequence[Contender]:
    """A paragraph that shares only its date with the question is no rival to one that says more."""
    topical = [one for one in found if one.features["covered, with context"]]
    return topical if question.when and topical else found


def is_timely(question: Question, contender: Contender) -> bool:
    passage = contender.passage
    if question.is_of_a_former_state and _announces_a_change(passage.said(contender.sentence)):
        return False
    if question.when and passage.written:
        return any(verdict_on(one, passage, question) != "other time" for one in passage.sentences)
    return not question.when or verdict(passage, question.when) != "other time"


def _announces_a_change(said: str) -> bool:
    return bool(_NEW_STATE.search(said)) and not _OLD_STATE.search(said)


def flaw_of(question: Question, contender: Contender) -> str | None:
    """Why the best paragraph may be about something else, however alike it sounds."""
    features, stored = contender.features, contender.passage.stored
    # A transcript garbles names, and German gives every noun a capital.
    has_names = not contender.passage.is_spoken and question.language != "german"
    if has_names and features["unmet names"] == 1 and not features["names in the document"]:
        return f"{stored.name} does not mention {' or '.join(question.names.values())}."
    return None
