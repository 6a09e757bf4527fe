"""What one paragraph says of when an event was. A date counts only if it is the event's own."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tempqa.passages.anchors import event_words as w
from tempqa.passages.anchors.clauses import Stamp
from tempqa.passages.anchors.mentions import Event, Mention, Reader
from tempqa.passages.text.passage import Passage
from tempqa.temporal import Date, Precision

_STATED, _INFERRED = 0.95, 0.85
#: Of a date that only stands nearby: in the heading, or in the sentence before.
NEARBY = 0.75
_LENGTH = re.compile(
    r"\b(?:(?:for|last(?:ed|ing)|after|spent)(?: for)?(?: about| some| nearly| almost)? "
    r"(\d{1,3}|an?) (day|week|month|year)s?|(\d{1,3}|an?) (day|week|month|year)s? later)\b"
)
_MAKING = frozenset(map(w.key_of, ["build", "found", "born", "open", "elect", "die", "appoint"]))
_POINTERS = frozenset({"it", "them", "later", "earlier", "afterwards", "already", "had"})
_SUBORDINATE = frozenset({"after", "before", "since", "until", "till"})


class Account(NamedTuple):
    """With no date, the paragraph only mentions the event."""

    passage: Passage
    start: Date | None = None
    end: Date | None = None
    confidence: float = 0.0
    #: With no end, it has none yet.
    goes_on: bool = False


def accounts_in(passage: Passage, event: Event) -> list[Account]:
    """One for each time that the paragraph takes the event up."""
    reader, groups = _Dater(passage, event), list[list[Mention]]()
    for mention in reader.mentions():
        groups += [[]] if mention.is_full or not groups else []
        groups[-1].append(mention)
    return [account for group in groups for account in reader.accounts(group)]


class _Dater(Reader):
    def accounts(self, group: list[Mention]) -> Iterator[Account]:
        starts, ends, points, length = list[Stamp](), list[Stamp](), list[Stamp](), None
        for mention in group:
            leads = mention is group[0]
            if not (leads or self._event.lasts):
                continue
            for stamp in self._stamps(mention, leads):
                match self._role(mention, stamp, leads):
                    case "range":
                        yield Account(
                            self._passage, stamp.span.start, stamp.span.end, _trust(stamp)
                        )
                    case "start":
                        starts.append(stamp)
                    case "end":
                        ends.append(stamp)
                    case "point":
                        points.append(stamp)
            length = length or self._length(mention, leads)
        if points and not starts and (ends or length):
            starts, points = points[:1], points[1:]
        if starts or ends:
            start = starts[0].span.start if starts else None
            end = ends[0].span.end if ends else None
            trust = min(map(_trust, starts[:1] + ends[:1]))
            if start and length and not end:
                end, trust = _later(start, *length), _INFERRED
            goes_on = bool(starts) and "since" in self._words[: starts[0].words.start][-2:]
            yield Account(self._passage, start, end, trust, goes_on)
        yield from (Account(self._passage, p.span.start, p.span.end, _trust(p)) for p in points)
        yield self._nearby(group[0])

    def _is_denied(self, mention: Mention) -> bool:
        places = self._clauses[mention.clause].places
        said = [self._words[at] for at in places if at not in mention.places]
        return bool(w.DENIALS.intersection(said)) and "until" not in said

    def _stamps(self, mention: Mention, leads: bool) -> list[Stamp]:
        """Those of its clause; or else of a bare date beside it, or one that opens the sentence."""
        at, clause = mention.clause, self._clauses[mention.clause]
        if clause.stamps:
            return clause.stamps
        opener = self._words[clause.places[0]]
        own = [n for n, other in enumerate(self._clauses) if other.sentence == clause.sentence]
        bare = [n for n in own if not self._content(self._clauses[n].places)]
        is_an_aside = opener in _SUBORDINATE
        if at + 1 in bare and not is_an_aside and self._clauses[at + 1].stamps:
            return self._clauses[at + 1].stamps
        if is_an_aside or at == own[0]:
            return []
        before = self._clauses[at - 1]
        if at - 1 in bare and before.stamps and (at - 1 == own[0] or opener == "when"):
            return before.stamps
        follows = opener == "when" or (opener.endswith("ing") and w.key_of(opener) in w.TIMING)
        if follows and before.stamps and before.stamps[-1].words.stop == clause.places[0]:
            return before.stamps[-1:]
        first = self._clauses[own[0]]
        content = self._content(first.places)
        is_fronted = first.stamps and (not content or first.stamps[0].words.start < content[0])
        is_alone = sum(len(self._clauses[n].stamps) for n in own if n < at) == 1
        is_shared = leads and opener not in (
            "which",
            "who",
            "whose",
            "where",
            "because",
            "although",
        )
        return first.stamps if is_fronted and is_alone and is_shared else []

    def _role(self, mention: Mention, stamp: Stamp, leads: bool) -> str | None:
        """None if the date is something else's."""
        event, cues = self._event, self._cues(mention, stamp)
        closing = w.UNDOES if event.is_clause or not leads else w.ENDS
        begins, ends = cues & w.BEGINS, cues & closing
        if not self._is_attached(mention, stamp):
            is_second = any(
                self._is_rival(one, stamp) for one in self._clauses[mention.clause].stamps
            )
            if self._is_denied(mention) or self._word_before(stamp) in ("after", "before", "by"):
                return None
            if is_second and not (begins or ends or stamp.role == "until"):
                return None
            if not self._is_said_of(mention, stamp, bool(begins or ends)):
                return None
        if stamp.role == "range":
            return "range"
        if stamp.role == "until" or (ends and not begins and event.lasts):
            return "end"
        return "start" if stamp.role == "since" or (begins and event.lasts) else "point"

    def _word_before(self, stamp: Stamp) -> str:
        earlier = self._words[max(0, stamp.words.start - 2) : stamp.words.start]
        return next((word for word in reversed(earlier) if word != "the"), "")

    def _is_rival(self, other: Stamp, stamp: Stamp) -> bool:
        return other.words.start < stamp.words.start and self._word_before(other) != "of"

    def _cues(self, mention: Mention, stamp: Stamp) -> set[str]:
        """Of "began in May 1961 ending in 1962", each date has the words that lead up to it."""
        clause, at = self._clauses[mention.clause], stamp.words.start
        first = max((one.words.stop for one in clause.stamps if one.words.start < at), default=0)
        last = at if any(one.words.start > at for one in clause.stamps) else len(self._words)
        own = [p for p in clause.places if first <= p < last and p not in mention.places]
        phrasal = (w.PHRASAL.get(" ".join(self._words[p : p + 2])) for p in own)
        return {self._keys[p] for p in own} | set(filter(None, phrasal))

    def _is_attached(self, mention: Mention, stamp: Stamp) -> bool:
        """Whether the date is part of the name: "the 1961 strike", "the strike of 1961"."""
        if self._event.is_clause or not mention.places:
            return False
        first, last, start = mention.places[0], mention.places[-1], stamp.words.start
        if start < last:
            return start > first or (stamp.words.stop == first and self._words[start - 1] == "the")
        gap = self._words[last + 1 : start]
        return gap == ["of"] or (not gap and stamp.role == "range")

    def _is_said_of(self, mention: Mention, stamp: Stamp, is_an_edge: bool) -> bool:
        places, start = self._clauses[mention.clause].places, stamp.words.start
        if self._word_before(stamp) == "of" and self._keys[start - 2] not in w.PARTS:
            return False  # "the lighthouse of 1880"
        if mention.places and (self._event.is_clause or self._is_told(mention.places)):
            return True
        verbs = [at for at in places if max(mention.places, default=-1) < at and self._is_verb(at)]
        leading = [at for at in verbs if at < start]
        if any(self._keys[at] not in w.TIMING for at in leading[1:]):
            return False  # "closed a line built in 1880"
        if any(self._keys[at] in w.TIMING and self._has_an_object(at, stamp) for at in verbs[:1]):
            return False  # "began a new career in 1999"
        if mention.places:
            return self._is_happening(mention, stamp)
        first = {self._keys[at] for at in self._content(places) if self._words[at] != "not"}
        first &= {self._keys[at] for at in verbs[:1]} if verbs else first
        if is_an_edge:
            return bool(first & (w.TIMING | w.UNDOES | w.PHRASAL_VERBS))
        return bool(first & w.TIMING) and (stamp.role != "point" or not self._event.is_clause)

    def _has_an_object(self, verb: int, stamp: Stamp) -> bool:
        noun = self._content(range(verb + 2, min(verb + 3, stamp.words.start)))
        is_a_length = _LENGTH.search(" ".join(self._words[verb : verb + 3]))
        return bool(noun) and self._words[verb + 1] in w.ARTICLES and not is_a_length

    def _is_happening(self, mention: Mention, stamp: Stamp | None) -> bool:
        """Whether a name is said to have happened, and is not only spoken of."""
        places, first, last = (
            self._clauses[mention.clause].places,
            mention.places[0],
            mention.places[-1],
        )
        lead = [at for at in places if at < first and self._words[at] not in w.ARTICLES]
        is_dated_between = stamp and lead and lead[-1] < stamp.words.start < first
        if lead and self._words[lead[-1]] in w.OBLIQUES and not is_dated_between:
            governors = w.HAPPENS if self._words[lead[-1]] == "by" else w.PARTS
            if len(lead) < 2 or self._keys[lead[-2]] not in governors:
                return False
        following = self._content([at for at in places if at > last])[:1]
        is_a_noun = following == [last + 1] and not self._is_verb(last + 1)
        if is_a_noun and self._words[last + 1] not in w.OBLIQUES:
            return False  # "the strike committee"
        verbs = [at for at in places if self._is_verb(at) and at not in mention.places]
        after = [at for at in verbs if at > last and not (stamp and last < stamp.words.start < at)]
        if nearest := after[:1] or [at for at in verbs if at < first][-1:]:
            return self._keys[nearest[0]] in w.HAPPENS
        return not (following and self._words[last + 1] in ("was", "were", "is"))

    def _is_verb(self, at: int) -> bool:
        word = self._words[at]
        is_present = word.endswith("s") and self._keys[at] in w.BEGINS | w.ENDS | w.LASTS
        return word not in w.SLIGHT and (w.is_past(word) or is_present or word == "over")

    def _length(self, mention: Mention, leads: bool) -> tuple[int, str] | None:
        clause = self._clauses[mention.clause]
        places = list(clause.places)
        for other in self._clauses[mention.clause + 1 :][:1]:  # "ended after three weeks"
            is_its_own = other.places and self._words[other.places[0]] == "after"
            places += other.places if is_its_own and other.sentence == clause.sentence else []
        found = _LENGTH.search(" ".join(self._words[at] for at in places))
        cues = {self._keys[at] for at in clause.places}
        if not found or not (cues & w.UNDOES or (not found[3] and (leads or cues & w.LASTS))):
            return None
        count = found[1] or found[3]
        return int(count) if count.isdigit() else 1, found[2] or found[4]

    def _nearby(self, mention: Mention) -> Account:
        """The heading's date, or the only one of the paragraph, for an event that has none."""
        passage, clause = self._passage, self._clauses[mention.clause]
        stamps = [(one.sentence, stamp) for one in self._clauses for stamp in one.stamps]
        said = {self._words[at] for at in clause.places}
        is_told = mention.places and (self._event.is_clause or self._is_happening(mention, None))
        if not is_told or self._is_denied(mention) or said & (_POINTERS | _SUBORDINATE):
            return Account(passage)
        if not stamps and len(passage.heading_periods) == 1:
            span = passage.heading_periods[0].span
            # Under "1920–1950" it happened at some time, and not for all that time.
            is_a_date = span.is_point and not passage.stored.paragraph.is_heading
            return Account(passage, span.start, span.end, NEARBY) if is_a_date else Account(passage)
        if len(stamps) == 1 and stamps[0][0] == clause.sentence - 1 and not self._event.is_clause:
            stamp = stamps[0][1]
            earlier = [at for c in self._clauses if c.sentence == stamps[0][0] for at in c.places]
            is_fronted = stamp.words.start < min(self._content(earlier), default=0)
            is_summed_up = self._content(clause.places)[0] == mention.places[0]
            is_a_day = stamp.span.is_point and stamp.span.start.precision == Precision.DAY
            if (
                is_fronted
                and is_summed_up
                and is_a_day
                and _MAKING.isdisjoint(self._keys[at] for at in earlier)
            ):
                return Account(passage, stamp.span.start, stamp.span.end, NEARBY)
        return Account(passage)


def _trust(stamp: Stamp) -> float:
    return _INFERRED if stamp.is_inferred else _STATED


def _later(start: Date, count: int, unit: str) -> Date:
    """No finer than the length is told: "three years" from a day do not end on a known day."""
    if unit in ("day", "week"):
        day = start.first.plus_days(count * (7 if unit == "week" else 1))
        return Date.around(day, start.precision)
    day = start.first.plus_months(count * (12 if unit == "year" else 1))
    return Date.around(day, min(start.precision, Precision[unit.upper()]))
