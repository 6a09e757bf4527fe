"""What the last question and its answer have for a follow-up to point back to."""

import re
from collections.abc import Iterator

from tempqa.common.errors import InputError
from tempqa.result.records import Answer, Result
from tempqa.temporal import Date
from tempqa.understand.parser import likeliest_tree
from tempqa.understand.spans.tree import SIGNALS, Branch

ORDERS = ("first", "last", "nth")
_TIMES = ("date", "now", *SIGNALS)
_MOMENTS = ("date", "during", "under")
_LEAD = re.compile(r"(?i)(?:\b(?:in|on|at|as of|from|for|back in) +)?(?:the +)?$")
_PAST = {"is": "was", "are": "were", "'s": " was", "does": "did", "has": "had"}
_PRESENT = re.compile(r"(?i)\b(?:is|are|does|has)\b|(?<=\bwho)'s|(?<=\bwhat)'s")
_SHOWN = 4  # answers, in a message
_LONGEST_NAME = 80  # characters


def in_the_past(question: str) -> str:
    return _PRESENT.sub(lambda verb: _PAST[verb[0].lower()], question, count=1)


class LastTurn:
    def __init__(self, result: Result) -> None:
        self.question, self._result = result.question.strip(), result
        tree = None if result.history else likeliest_tree(self.question)
        self._root = tree.root if tree else None

    def parts(self, *tags: str) -> list[Branch]:
        """Those of the question itself come before those of its anchor."""
        every = [x for x in self._root.walk() if x.tag in tags] if self._root else []
        return sorted(every, key=lambda one: (self._is_of_its_time(one), one.words.start))

    def without_its_time(self, *, keeps_order: bool) -> str:
        cuts = list(map(self._stretch, self._times()))
        for order in () if keeps_order else self.parts(*ORDERS):
            cuts.append((order.words.start, order.words.end))
        kept = (x for at, x in enumerate(self.question) if not any(a <= at < b for a, b in cuts))
        return " ".join("".join(kept).split()).strip(" ,.?!")

    @property
    def asks_for_a_time(self) -> bool:
        return any(answer.kind == "date" for answer in self._result.answers)

    @property
    def asks_for_a_thing(self) -> bool:
        return bool(self._root and self._root.tag in ("who", "noun"))

    @property
    def is_a_question(self) -> bool:
        return self._root is not None

    @property
    def has_one_answer(self) -> bool:
        return len(answers := self._result.answers) == 1 and _is_named(answers[0])

    def anchor_on_the_other_side(self, side: str) -> str | None:
        """After "before Putin", "and after?" is after Putin too."""
        other = ("next", "after") if side == "before" else ("previous", "before")
        anchors = (x for time in self._times() if time.tag in other for x in time.children)
        return next((self.question[slice(*self._stretch(one))] for one in anchors), None)

    def then(self) -> str:
        """Such as "in 1990", or "when the Wall fell"."""
        answers = self._result.answers
        if self.asks_for_a_time:
            return Date.read(answers[0].value.partition("/")[0]).adverbial
        if moments := [time for time in self._times() if time.tag in _MOMENTS]:
            said = self.question[slice(*self._stretch(moments[0]))]
            return f"in {said}" if said == moments[0].words.text and said[0].isdigit() else said
        starts = [fact.start for one in answers[:1] for fact in one.evidence if not fact.anchor]
        if len(answers) > 1 or not (start := next(filter(None, starts), None)):
            raise InputError("The last question has no one time to go by. Name one.")
        return Date.read(start).adverbial

    def thing(self, pronoun: str, side: str = "") -> tuple[str, str | None]:
        """Its name, and its IRI if it was the answer. `side` picks the earliest or the latest."""
        is_a_person, asked = pronoun not in ("it", "its", "there"), self._root and self._root.tag
        names = [one.words.text for one in self.parts("name")]
        named = [x for x in self._result.answers if _is_named(x)]
        if asked == "where" and is_a_person:
            named = []
        if not is_a_person and re.match(r"(?i)\W*who\b", self.question):
            named = []
        if named[1:] and not (side and pronoun in ("them", "that", "")):
            some = ", ".join(one.label for one in named[:_SHOWN])
            raise InputError(
                f'The last question had several answers: {some}. Which is "{pronoun}"?'
            )
        if named:
            one = named[-1 if side == "after" else 0]
            return one.label, one.value if one.kind == "entity" else None
        if is_a_person:  # "who was mayor of Elmsby in 1800?" may have left no one to be "he"
            own = [x for x in self.parts("name") if not self._is_of_its_time(x)]
            subjects = [x.words.text for x in own if not x.is_object]
            names = subjects or ([] if asked in ("noun", "who") else names)
        if not names:
            raise InputError("The last question left nothing to go by. Write the whole question.")
        return names[0 if is_a_person else -1], None

    def _is_of_its_time(self, part: Branch) -> bool:
        return any(part in time.walk() for time in self._times())

    def _times(self) -> list[Branch]:
        def below(branch: Branch) -> Iterator[Branch]:
            for child in branch.children:
                yield from [child] if child.tag in _TIMES else below(child)

        return list(below(self._root)) if self._root else []

    def _stretch(self, branch: Branch) -> tuple[int, int]:
        start = min(one.words.start for one in branch.walk())
        lead = _LEAD.search(self.question[:start]) if branch.tag == "date" else None
        return lead.start() if lead else start, max(one.words.end for one in branch.walk())


def _is_named(answer: Answer) -> bool:
    return answer.kind in ("entity", "text", "paragraph") and len(answer.label) <= _LONGEST_NAME
