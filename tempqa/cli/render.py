"""A result as text for a terminal."""

from collections.abc import Iterator

from tempqa.result import Answer, Evidence, Result
from tempqa.text import printable

_FACTS_SHOWN = 6
_INDENT = "  "


def plain(result: Result) -> str:
    """The answers with their dated facts, then what the names were taken for."""
    return "\n".join(map(printable, _plain(result)))


def explained(result: Result) -> str:
    """Every stage, and then the answers."""
    return "\n".join(map(printable, [*_stages(result), "Answer", *_indented(_plain(result))]))


def _plain(result: Result) -> Iterator[str]:
    if result.status == "no_answer":
        yield f"No answer. {result.message}"
    elif result.status == "declined":
        yield f"{result.message} The best guess:"
    answers = result.answers or result.withheld
    for answer in answers:
        yield from _answer(answer)
    if anchors := list(dict.fromkeys(e for a in answers for e in a.evidence if e.anchor)):
        yield from ("", "Given that", *_facts(anchors))
    if answers and result.steps.ignored:
        yield from ("", f"Left out of account: {' '.join(result.steps.ignored)}")
    if named := [link for link in result.steps.entities if link.words]:
        yield ""
        for link in named:
            yield f'Took "{link.words}" for {link.label} <{link.iri}>'


def _answer(answer: Answer) -> Iterator[str]:
    marks = ["possible"] * (not answer.certain) + ["undated"] * answer.undated
    yield answer.label + (f" ({', '.join(marks)})" if marks else "")
    yield from _facts([fact for fact in answer.evidence if not fact.anchor])


def _facts(facts: list[Evidence]) -> Iterator[str]:
    for fact in facts[:_FACTS_SHOWN]:
        yield f"{_INDENT}{fact.subject} | {fact.relation} | {fact.object}{_period(fact)}"
    if len(facts) > _FACTS_SHOWN:
        yield f"{_INDENT}and {len(facts) - _FACTS_SHOWN} more; --json lists them"


def _period(fact: Evidence) -> str:
    if fact.start == fact.end:
        return "" if fact.start in (None, fact.object) else f" | {fact.start}"
    if fact.start is None or fact.end is None:
        return f" | since {fact.start}" if fact.start else f" | until {fact.end}"
    return f" | {fact.start} to {fact.end}" + " (end inferred)" * fact.end_inferred


def _stages(result: Result) -> Iterator[str]:
    steps = result.steps
    sections = {
        "λ": [steps.lambda_] if steps.lambda_ else [],
        "Entities": [f'"{x.words}" → {x.label} <{x.iri}>' for x in steps.entities],
        "Relations": [
            f"{f'{x.words} → ' * bool(x.words)}{x.label} <{x.iri}>" for x in steps.relations
        ],
        "KB-specific λ": [steps.kb_lambda] if steps.kb_lambda else [],
        "Candidates (0 is the best score)": [
            line
            for rival in steps.candidates
            for line in (
                f"{rival.score:6.2f}  {rival.gloss} → {rival.outcome}",
                f"{'':8}{rival.kb_lambda}",
            )
        ],
        **{
            f"Earlier SPARQL {n}": query.splitlines()
            for n, query in enumerate(steps.anchor_sparql, 1)
        },
        "SPARQL": (steps.sparql or "").splitlines(),
        "Confidence": [f"{result.confidence:.2f}"] if result.answers or result.withheld else [],
    }
    for title, lines in sections.items():
        if lines:
            yield from (title, *_indented(iter(lines)), "")


def _indented(lines: Iterator[str]) -> Iterator[str]:
    return (_INDENT + line if line else line for line in lines)
