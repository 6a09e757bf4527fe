"""An anchor as documents are asked for it, from the spans of a question or from a name."""

import re
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from tempqa.passages.anchors import event_words as w
from tempqa.passages.anchors.verbs import WORDS, has_a_past_form
from tempqa.understand.spans.tree import THINGS, VERBS, Branch

Part = Literal["whole", "start", "end"]

PRONOUN = re.compile(r"(?i)^(?:he|she|they|it|(his|her|their|its))\b")
#: A paragraph is matched by words alone, so it cannot honour a "not", an "or" or a further signal.
_PLAIN_TAGS = (*THINGS, *VERBS, "date", "number", "nth", "first", "last")
_RELATIONS = {
    **dict.fromkeys(("before", "previous"), "before"),
    **dict.fromkeys(("after", "next", "since"), "after"),
    **dict.fromkeys(("throughout", "between"), "throughout"),
}
#: Between a signal and its anchor: "he had been".
_MOST_WORDS_OF_A_LEAD = 3


class Anchor(Struct, frozen=True):
    #: What happened, as it is written, less "the end of" or "began".
    event: str
    part: Part = "whole"
    #: "before" needs its start, "after" and "since" its end, and "throughout" both.
    relation: str = "overlap"
    #: It is put with a verb, and not by a name.
    is_clause: bool = False
    #: Its signal speaks of a stretch of time.
    lasts: bool = False

    @property
    def said(self) -> str:
        return self.event if self.part == "whole" else f"the {self.part} of {self.event}"


def named(name: str) -> Anchor:
    return Anchor(name, is_clause=_has_a_verb(name), lasts=True)


def described(question: str, signal: Branch, person: str = "") -> Anchor | None:
    """None unless the signal has one plain anchor. `person` is whom "he" or "leaving" is about."""
    anchors = signal.tagged((*THINGS, *VERBS))
    if len(anchors) != 1 or any(one.tag not in _PLAIN_TAGS for one in anchors[0].walk()):
        return None
    anchor, relation = anchors[0], _RELATIONS.get(signal.tag, "overlap")
    signal_words = set(_words(signal.words.text))
    lasts = not signal_words.isdisjoint(WORDS["before_a_state"].split())
    thing, part = _taken_apart(anchor)
    event = _stretch(question, signal, thing)
    lacks_a_subject = thing.tag in VERBS and event.startswith(thing.words.text)
    if lacks_a_subject or PRONOUN.search(event):
        if not person:
            return None
        event = f"{person} {event}" if lacks_a_subject else _with_antecedent(event, person)
    if thing is not anchor or (thing.tag == "name" and not thing.tagged(VERBS)):
        return Anchor(event, part, relation, lasts=lasts)
    follows_when = not signal_words.isdisjoint(WORDS["before_a_clause"].split())
    return Anchor(
        event, part, relation, lacks_a_subject or follows_when or _has_a_verb(event), lasts
    )


def _with_antecedent(event: str, name: str) -> str:
    return PRONOUN.sub(lambda found: f"{name}'s" if found[1] else name, event)


def _taken_apart(anchor: Branch) -> tuple[Branch, Part]:
    """The event and its part, in "the drought ended" or "the start of the drought"."""
    if len(anchor.children) == 1:
        (child,) = anchor.children
        if child.tag in THINGS and (part := _part(anchor)):
            return child, part
        if anchor.tag in THINGS and not child.children and (part := _part(child)):
            return Branch(anchor.words, anchor.tag), part
    return anchor, "whole"


def _part(verb: Branch) -> Part | None:
    """None if it says more than that: the "resigned" of "Ada resigned" is not the end of Ada."""
    words = _words(verb.words.text)
    keys = {*map(w.key_of, words), w.PHRASAL.get(" ".join(words))}
    if verb.tag == "start" and keys & w.BEGINS:
        return "start"
    if verb.tag == "end" and keys & w.ENDS:
        return "end"
    return "whole" if verb.tag == "exist" else None


def _stretch(question: str, signal: Branch, anchor: Branch) -> str:
    """Its spans with the filler among them, and the article or the pronoun that leads them."""
    start = min(one.words.start for one in anchor.walk())
    end = max(one.words.end for one in anchor.walk())
    lead = question[signal.words.end : start].split()
    if len(lead) > _MOST_WORDS_OF_A_LEAD or not PRONOUN.search(" ".join(lead)):
        lead = [word for word in lead[-1:] if word.lower() in w.ARTICLES]
    return " ".join([*lead, *question[start:end].split()])


def _has_a_verb(event: str) -> bool:
    pairs = pairwise(_words(event))
    return any(has_a_past_form(word) and before not in w.ARTICLES for before, word in pairs)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())
