"""On documents, a question whose time is an event: "who was mayor during the harbour strike?"."""

from collections.abc import Callable

from tempqa.common.copying import replace
from tempqa.common.text import stems
from tempqa.passages.anchors.occasions import Occasion, date_anchor, with_paragraphs
from tempqa.passages.anchors.phrases import AnchorPhrase, anchor_phrase
from tempqa.passages.collection import Collection
from tempqa.passages.question import Question, read_question
from tempqa.passages.text.tokens import tokens_of
from tempqa.result.records import Result
from tempqa.temporal import Date, Span

#: A sentence with one of these may name the neighbour itself.
_SUCCESSION = frozenset(
    stems("before after succeeded successor predecessor replaced followed preceded previously then")
)


def by_its_anchor(
    collection: Collection, question: Question, answer: Callable[[Question], Result]
) -> Result:
    """The direct answer, unless the anchor's date leads to a better one."""
    direct = answer(question)
    if question.when or question.language != "english":
        return direct
    if (phrase := anchor_phrase(question.text)) is None:
        return direct
    term = _term_of_the_anchor(direct, phrase)
    occasion = term or date_anchor(collection, phrase.anchor, question.as_of)
    if not isinstance(occasion, Occasion):
        return direct
    dated = read_question(_dated(question.text, phrase, occasion), ["english"], question.as_of)
    asked = set(dated.terms) - dated.time_terms
    if not (dated.when and asked):
        return direct
    anchor = set(question.terms).intersection(_terms(phrase.anchor.event))
    has_anchor, share = _share(direct, anchor) >= 0.5, _share(direct, asked)
    if has_anchor and share == 1 and not term:
        return direct
    timed = answer(dated)
    if timed.answers and not _share(timed, asked):
        message = f'No paragraph has its words for the time of "{phrase.anchor.said}".'
        timed = replace(
            timed, status="declined", answers=(), withheld=timed.answers, message=message
        )
    is_better = timed.answers and timed.answers[0].certain and _share(timed, asked) > share
    # A paragraph that speaks of only one half of the question is no answer to it.
    if term or is_better or not (has_anchor and share):
        return _shown(timed, question, phrase, occasion)
    return direct


def _term_of_the_anchor(direct: Result, phrase: AnchorPhrase) -> Occasion | None:
    """Asked "who was mayor after Ann Lee?", the best paragraph is often that of her own term."""
    is_in_a_series = phrase.signal in ("before", "after") and not phrase.anchor.is_clause
    for answer in (*direct.answers, *direct.withheld) if is_in_a_series else ():
        fact, named = answer.evidence[0], set(_terms(phrase.anchor.event))
        said = _terms(direct.steps.candidates[0].outcome)
        is_only_its_own = named <= set(said) and _SUCCESSION.isdisjoint(said)
        if fact.start and fact.start != fact.end and is_only_its_own:
            span = Span(Date.read(fact.start), Date.read(fact.end or fact.start))
            return Occasion(span, 1.0, (replace(fact, anchor=True),))
    return None


def _dated(text: str, phrase: AnchorPhrase, occasion: Occasion) -> str:
    start, end = occasion.span.start.label, occasion.span.end.label
    during = f"in {start}" if start == end else f"from {start} to {end}"
    sides = {"before": f"before {start}", "after": f"after {end}", "since": f"since {end}"}
    return text[: phrase.start] + sides.get(phrase.signal, during) + text[phrase.end :]


def _terms(text: str) -> list[str]:
    return tokens_of(text, "english").terms


def _share(result: Result, terms: set[str]) -> float:
    """How many of the terms the answer's paragraph has, with its title and headings."""
    facts = [answer.evidence[0] for answer in (*result.answers, *result.withheld)]
    said = " ".join(f"{fact.subject} {fact.relation} {fact.object}" for fact in facts)
    return len(terms.intersection(_terms(said))) / max(1, len(terms))


def _shown(timed: Result, question: Question, phrase: AnchorPhrase, occasion: Occasion) -> Result:
    steps, message = timed.steps, timed.message
    if timeline := steps.timeline:
        label = f"{phrase.signal} {phrase.anchor.said}"
        bars = (replace(bar, label=label) if bar.role == "anchor" else bar for bar in timeline.bars)
        steps = replace(steps, timeline=replace(timeline, bars=tuple(bars)))
    if timed.status == "no_answer":
        source = occasion.evidence[0].source
        message = f'{message} That is the time of "{phrase.anchor.said}", by {source}.'
    timed = replace(timed, question=question.text, steps=steps, message=message)
    return with_paragraphs(timed, [occasion])
