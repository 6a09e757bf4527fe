"""Documents behind a KB, as one more resolver of anchors.

An anchor that they date becomes `occasion("its words", start, end)`, in a reading of its own. That
gives way if the KB dates the same words, and competes with whatever is only like them.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, islice

from tempqa.answer.ranked import Ranked
from tempqa.common.copying import replace
from tempqa.common.text import stems
from tempqa.kb.lexicon import Lexicon
from tempqa.link.candidates import Candidate
from tempqa.logic import And, Call, Lambda, Node, Text, Words, call, walk
from tempqa.logic.stated import occasion_term
from tempqa.passages.anchors.described import Anchor, described, named
from tempqa.passages.anchors.occasions import Occasion, Undated, date_anchor, with_paragraphs
from tempqa.passages.collection import Collection
from tempqa.result.records import Link, Result, Steps, answered_if_sure
from tempqa.temporal import Day
from tempqa.understand.parser import Parse
from tempqa.understand.spans.tree import Branch
from tempqa.weights.decision import Decision

#: The feature of such a reading, as the composer names it.
_BY_TEXT = "dated by=text"
_MISFITS = ("name_misfit", "relation_misfit")
#: The most that an anchor lowers a score if the KB has it in so many words.
_PLAIN_ANCHOR = 1.5
_MOST_READINGS_OF_WRITTEN = 7


class TextAnchors:
    """Serves one question."""

    def __init__(self, docs: Collection, question: str, as_of: Day) -> None:
        self._docs, self._question, self._as_of = docs, question, as_of
        self._found: dict[Anchor, Occasion | Undated] = {}
        self._signals: dict[Branch, Anchor] = {}
        self._written: list[Anchor] = []

    def from_text(self, signal: Branch, person: str = "") -> Call | None:
        """The composer's `FromText`."""
        if (anchor := described(self._question, signal, person)) is None:
            return None
        self._signals[signal] = anchor
        spans = [one.words for child in signal.children for one in child.walk()]
        start, end = min(one.start for one in spans), max(one.end for one in spans)
        term = self._term(anchor)
        return term and replace(term, words=Words(self._question[start:end], start, end))

    def with_written(self, parses: Sequence[Parse]) -> list[Parse]:
        """Adds readings that date the names of a written λ: `interval(i, "the strike")`."""
        written = (parse for parse in parses if parse.tree is None)
        dated = (islice(self._dated(parse), _MOST_READINGS_OF_WRITTEN) for parse in written)
        return [*parses, *(parse for own in dated for parse in own)]

    def weighed(self, candidates: Sequence[Candidate], model: Decision) -> list[Candidate]:
        """Best first. Where a paragraph has the very words, something like them counts for less."""
        by_text = next((one for one in candidates if _BY_TEXT in one.features), None)
        if by_text is None:
            return list(candidates)
        found = []
        for one in candidates:
            excess = _misfit(one) - _misfit(by_text)
            features = {**one.features, "looser_than_text": excess}
            found.append(replace(one, features=features) if excess > 0 else one)
        return sorted(found, key=lambda one: -model.score(one.features))

    def unless_the_kb_dates(self, ranked: Sequence[Ranked], model: Decision) -> list[Ranked]:
        """Without those that take a date from the text where the KB has its own."""
        return [one for one in ranked if not any(_overrules(x, one, model) for x in ranked)]

    def annotated(self, result: Result, threshold: float, lexicon: Lexicon) -> Result:
        """With the paragraphs that date its anchors, or with why there are none."""
        undated = list(self._undated(result.steps, lexicon))
        result = with_paragraphs(result, used := self._used(result.steps))
        warnings = [*result.warnings, *self._docs.warnings]
        if result.answers:
            reasons = (one.reason for one in undated if one.is_mentioned)
            warnings += [f"The KB's match is loose, and the documents {r}." for r in reasons]
        elif undated:
            said = ", and ".join(one.reason for one in undated)
            message = f"{result.message} The documents were searched too: they {said}."
            result = replace(result, message=message)
        if used and result.answers:  # the text may be less sure than the KB
            result = answered_if_sure(
                result.question, result.answers, result.confidence or 0, threshold, result.steps
            )
        return replace(result, warnings=tuple(warnings))

    def _term(self, anchor: Anchor) -> Call | None:
        if anchor not in self._found:
            self._found[anchor] = date_anchor(self._docs, anchor, self._as_of)
        found = self._found[anchor]
        return occasion_term(anchor.said, found.span) if isinstance(found, Occasion) else None

    def _dated(self, parse: Parse) -> Iterator[Parse]:
        """One for each choice of names, since the KB may know some of them."""
        names = list(dict.fromkeys(filter(None, map(_name_in, walk(parse.expression)))))
        self._written += map(named, names)
        terms = [(name, term) for name in names if (term := self._term(named(name)))]
        for count in range(len(terms), 0, -1):
            for chosen in combinations(terms, count):
                expression = _with_terms(parse.expression, dict(chosen))
                features = {**parse.features, _BY_TEXT: float(count)}
                yield replace(parse, expression=expression, features=features)

    def _used(self, steps: Steps) -> list[Occasion]:
        used = {
            term: found
            for anchor, found in self._found.items()
            if isinstance(found, Occasion)
            and (term := str(self._term(anchor))) in (steps.kb_lambda or "")
        }
        return list(used.values())

    def _undated(self, steps: Steps, lexicon: Lexicon) -> Iterator[Undated]:
        """Of the reading that is shown, the anchors that the KB did not date either."""
        shown = {(span.start, span.end, span.tag) for span in steps.spans}
        anchors = [
            anchor
            for signal, anchor in self._signals.items()
            if all((one.words.start, one.words.end, one.tag) in shown for one in signal.walk())
        ]
        for anchor in dict.fromkeys([*anchors, *self._written] if steps.lambda_ else ()):
            found = self._found[anchor]
            if isinstance(found, Undated) and not _is_dated_by_kb(anchor, steps, lexicon):
                yield found


def _misfit(candidate: Candidate) -> float:
    return sum(candidate.features.get(name, 0.0) for name in _MISFITS)


def _overrules(rival: Ranked, ranked: Ranked, model: Decision) -> bool:
    """Whether `rival` is the same reading, with an anchor that the KB has named and dated."""
    own, other = ranked.candidate, rival.candidate
    if rival.outcome is None or (rival.outcome.is_blocked and not rival.answers):
        return False
    return (
        other.tree == own.tree
        and _occasions(other) < _occasions(own)
        and len(other.ignored) <= len(own.ignored)
        and _fit(other, model) >= _fit(own, model) - _PLAIN_ANCHOR
    )


def _fit(candidate: Candidate, model: Decision) -> float:
    """Its score without the choices of how to read an anchor, which the text's does not make."""
    return model.score({name: x for name, x in candidate.features.items() if "anchor=" not in name})


def _occasions(candidate: Candidate) -> int:
    calls = (node for node in walk(candidate.expression) if isinstance(node, Call))
    return sum(one.name == "occasion" for one in calls)


def _is_dated_by_kb(anchor: Anchor, steps: Steps, lexicon: Lexicon) -> bool:
    """Whether a query ran with these very words, and not with something like them."""
    own = set(stems(anchor.event))
    if not steps.sparql or own.intersection(stems(" ".join(steps.ignored))):
        return False
    links = [link for link in steps.entities if own.intersection(stems(link.words))]
    entries = lexicon.entries({link.iri for link in links})
    return all(
        _is_spelled_out(link, entries[link.iri].names if link.iri in entries else ())
        for link in links
    )


def _is_spelled_out(link: Link, aliases: Sequence[str]) -> bool:
    return any(set(stems(link.words)) <= set(stems(name)) for name in (link.label, *aliases))


def _name_in(node: Node) -> str | None:
    match node:
        case Call("interval", (_, Text(name))):
            return name
    return None


def _with_terms(node: Node, terms: Mapping[str, Call]) -> Node:
    match node:
        case Call("interval", (time, Text(name))) if name in terms:
            return call("interval", time, terms[name])
        case Call(_, args):
            return replace(node, args=tuple(_with_terms(arg, terms) for arg in args))
        case And(parts):
            dated = (_with_terms(part, terms) for part in parts)
            return And(tuple(part for part in dated if isinstance(part, Call)))
        case Lambda(var, body):
            return Lambda(var, _with_terms(body, terms))
    return node
