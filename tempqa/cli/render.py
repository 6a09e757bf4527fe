"""A result as text for a terminal."""

import shutil
import textwrap
from collections.abc import Iterator, Sequence

from tempqa.common.text import printable
from tempqa.result.drawing.timeline import Timeline, period_text
from tempqa.result.records import (
    COUNTED,
    Answer,
    Evidence,
    History,
    Link,
    Result,
    Rival,
    Sought,
    Steps,
    TaggedSpan,
)
from tempqa.result.rows import its_row

_FACTS_SHOWN = 6
_ALTERNATIVES_SHOWN = 3
_LINES_SHOWN = 30  # of a paragraph
_WIDEST_COLUMN = 32  # longer words push the rest of their line along
_INDENT = "  "


def plain(result: Result) -> str:
    """The answers with their dated facts, then what the names were taken for."""
    return "\n".join(map(printable, _plain(result)))


def explained(result: Result) -> str:
    """Every stage, and then the answers."""
    return "\n".join(map(printable, [*_stages(result), "Answer", *_indented(_plain(result))]))


def _plain(result: Result) -> Iterator[str]:
    if result.history:
        yield from _history(result.history, result.steps.timeline)
        return
    if result.status == "no_answer":
        yield f"No answer. {result.message}"
    elif result.status == "declined":
        yield f"{result.message} The best guess:"
    answers = result.answers or result.withheld
    for answer in answers:
        yield from _answer(answer)
    if anchors := list(dict.fromkeys(e for a in answers for e in a.evidence if e.anchor)):
        yield from ("", "Given that", *_facts(anchors))
    if result.steps.placed_by == "count":
        yield from ("", COUNTED)
    if answers and result.steps.ignored:
        yield from ("", f"Left out of account: {' '.join(result.steps.ignored)}")
    if answers and result.steps.read_by:
        yield from ("", f"Read by the language model {result.steps.read_by}, as")
        yield f"{_INDENT}{result.steps.lambda_}"
    if named := [link for link in result.steps.entities if link.words]:
        yield ""
        for link in named:
            yield f'Took "{link.words}" for {link.label} <{link.iri}>'


def _history(history: History, timeline: Timeline | None) -> Iterator[str]:
    entity = history.entity
    yield from (f"{entity.label} <{entity.iri}> {entity.about}".strip(), "", *_timeline(timeline))
    if unlisted := [one.label for one in history.relations if one.is_too_many]:
        yield from ("", f"Too many to list: {', '.join(unlisted)}")
    if others := entity.alternatives[:_ALTERNATIVES_SHOWN]:
        yield from ("", "Others of that name")
        yield from (f"{_INDENT}{x.label} <{x.iri}> {x.about}".rstrip() for x in others)


def _answer(answer: Answer) -> Iterator[str]:
    marks = (["possible"] if not answer.certain else []) + (["undated"] if answer.undated else [])
    is_whole = any(fact.is_paragraph and fact.object == answer.label for fact in answer.evidence)
    yield ("This paragraph" if is_whole else answer.label) + (
        f" ({', '.join(marks)})" if marks else ""
    )
    yield from _facts([fact for fact in answer.evidence if not fact.anchor])


def _facts(facts: list[Evidence]) -> Iterator[str]:
    for fact in facts[:_FACTS_SHOWN]:
        if fact.is_paragraph:
            yield from _indented(_paragraph(fact))
        else:
            said = f"{fact.subject} | {fact.relation} | {fact.object}{_period(fact)}"
            said += its_row(fact.subject, fact.source)
            yield _INDENT + said + (" (hidden row)" if fact.hidden else "")
    if len(facts) > _FACTS_SHOWN:
        yield f"{_INDENT}and {len(facts) - _FACTS_SHOWN} more; --json lists them"


def _paragraph(fact: Evidence) -> Iterator[str]:
    place = f" | {fact.relation}" if fact.relation != "says" else ""
    yield f"{fact.source} | {fact.subject}{place}{_period(fact)}"
    yield from textwrap.wrap(
        fact.object[:10_000],
        max(40, min(100, shutil.get_terminal_size((100, 24)).columns) - len(_INDENT)),
        initial_indent="> ",
        subsequent_indent="> ",
        max_lines=_LINES_SHOWN,
        placeholder=" [--json has the rest]",
    )


def _period(fact: Evidence) -> str:
    dates = period_text(fact.start, fact.end, fact.end_inferred)
    return "" if dates in ("", fact.object) else f" | {dates}"


def _timeline(timeline: Timeline | None) -> list[str]:
    from tempqa.result.drawing.timeline_text import timeline_lines  # a plain answer is spared rich

    width = shutil.get_terminal_size((100, 24)).columns - len(_INDENT)
    return list(timeline_lines(timeline, width)) if timeline else []


def _link(link: Link) -> Iterator[str]:
    words = f'"{link.words}" → ' if link.words else ""
    yield f"{words}{link.label} <{link.iri}>"
    others = [
        f"{other.label} <{other.iri}>" + (f" ({other.about})" if other.about else "")
        for other in link.alternatives
        if other.score
    ]
    yield from (f"{_INDENT}or {other}" for other in others[:_ALTERNATIVES_SHOWN])


def _sought(sought: Sought) -> Iterator[str]:
    yield f"In {sought.language.capitalize()}, and of the kind: {sought.kind}"
    yield f"Terms: {' '.join(sought.terms)}"
    yield f"Time: {sought.time or 'any'}"


def _rival(rival: Rival) -> Iterator[str]:
    yield f"{rival.score:6.2f}  {rival.gloss} → {rival.outcome}"
    if rival.kb_lambda:
        yield f"{'':8}{rival.kb_lambda}"


def _spans(spans: Sequence[TaggedSpan]) -> list[str]:
    def role(span: TaggedSpan) -> str:
        if span.head is None:
            return f"{span.tag}, what is asked"
        return f"{span.tag} {span.link} {spans[span.head].words}"

    return _in_columns([(span.words, role(span)) for span in spans])


def _lambda_parts(steps: Steps) -> list[str]:
    return _in_columns([(" · ".join(one.words), one.expression) for one in steps.lambda_parts])


def _in_columns(rows: Sequence[tuple[str, str]]) -> list[str]:
    width = max((len(left) for left, _ in rows if len(left) <= _WIDEST_COLUMN), default=0)
    return [f"{left:{width}}  {right}" for left, right in rows]


def _stages(result: Result) -> Iterator[str]:
    steps = result.steps
    sections = {
        "Spans (> depends on, >> is the object of)": _spans(steps.spans),
        "λ": [steps.lambda_] if steps.lambda_ else [],
        "Words, and their part of λ": _lambda_parts(steps),
        "Entities": [line for link in steps.entities for line in _link(link)],
        "Relations": [line for link in steps.relations for line in _link(link)],
        "KB-specific λ": [steps.kb_lambda] if steps.kb_lambda else [],
        "Reading": list(_sought(steps.sought)) if steps.sought else [],
        "Paragraphs, and the chance of each"
        if steps.sought
        else "Candidates (the highest score is the best)": [
            line for rival in steps.candidates for line in _rival(rival)
        ],
        **{
            f"Other SPARQL {n}": query.splitlines()
            for n, query in enumerate(steps.anchor_sparql, 1)
        },
        "SPARQL": (steps.sparql or "").splitlines(),
        "Timeline": _timeline(None if result.history else steps.timeline),
        "Rows": [" | ".join(f"{a}: {b}" for a, b in row.cells if b) for row in steps.rows],
        "Confidence": [f"{result.confidence:.2f}"] if result.confidence else [],
    }
    for title, lines in sections.items():
        if lines:
            yield from (title, *_indented(iter(lines)), "")


def _indented(lines: Iterator[str]) -> Iterator[str]:
    return (_INDENT + line if line else line for line in lines)
