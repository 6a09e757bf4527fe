"""Results as a few lines of text, since an agent pays for every token."""

from collections.abc import Iterator, Mapping, Sequence
from textwrap import shorten
from typing import Any

from tempqa.common.text import fold, printable
from tempqa.result.drawing.timeline import period_text

_Json = Mapping[str, Any]

_ANSWERS, _FACTS, _ANCHORS, _RELATIONS, _LISTED = 8, 6, 3, 7, 12
_LONGEST_TEXT, _LONGEST_LAMBDA = 600, 300


def result(row: _Json) -> str:
    return "\n".join(map(printable, _result(row)))


def entities(name: str, links: Sequence[_Json]) -> str:
    return "\n".join(map(printable, map(_entity, links))) or f'Nothing in the KB matches "{name}".'


def history(found: _Json, wanted: str, offset: int) -> str:
    lines = _facts_of(found, wanted, offset) if wanted else _relations(found, offset)
    return "\n".join(map(printable, [_entity(found["entity"]), *lines]))


def _result(row: _Json) -> Iterator[str]:
    answers, steps = row["answers"], row["steps"]
    if not answers:  # a guess that was withheld would be repeated as a fact
        yield f"No answer. {row['message']}"
    for answer in answers[:_ANSWERS]:
        is_named = answer["kind"] == "entity" and len(answers) <= _ANCHORS
        yield (
            shorten(answer["label"], _LONGEST_TEXT)
            + (f" <{answer['value']}>" if is_named else "")
            + ("" if answer["certain"] else " (possible)")
        )
        own = [fact for fact in answer["evidence"] if not fact["anchor"]]
        yield from (f"  {_fact(fact)}" for fact in own[: max(1, _FACTS // len(answers))])
    if answers[_ANSWERS:]:
        yield f"and {len(answers) - _ANSWERS:,} more answers. Ask a narrower question for them."
    anchors = dict.fromkeys(_fact(x) for one in answers for x in one["evidence"] if x["anchor"])
    yield from (f"Given: {fact}" for fact in list(anchors)[:_ANCHORS])
    if answers and steps["ignored"]:
        yield f"Left out of account: {' '.join(steps['ignored'])}"
    if taken := [
        f'"{x["words"]}" = {x["label"]} <{x["iri"]}>' for x in steps["entities"] if x["words"]
    ]:
        yield f"Took {'; '.join(taken[:_FACTS])}"
    if (
        (written := steps["lambda"])
        and written != row["question"]
        and len(written) < _LONGEST_LAMBDA
    ):
        yield f"λ{' by ' + steps['read_by'] if steps['read_by'] else ''}: {written}"
    yield from (f"Warning: {warning}" for warning in row["warnings"][:2])
    if answers and row["confidence"] is not None:  # a timeline has none
        yield f"Confidence {row['confidence']:.2f}"


def _entity(link: _Json) -> str:
    return f"{link['label']} <{link['iri']}> {link['about']}".strip()


def _fact(fact: _Json) -> str:
    dates = period_text(fact["start"], fact["end"], fact["end_inferred"])
    source = fact["source"] if "#" in (fact["source"] or "") and "://" not in fact["source"] else ""
    parts = (
        fact["subject"],
        fact["relation"],
        shorten(fact["object"], _LONGEST_TEXT),
        dates,
        source,
    )
    return " | ".join(dict.fromkeys(filter(None, parts)))


def _relations(found: _Json, offset: int) -> Iterator[str]:
    relations = found["relations"][offset:]
    for one in relations[:_RELATIONS]:
        facts, side = one["facts"], ", as its object" if one["is_incoming"] else ""
        shown = f"{len(facts):,}, the first {_far_end(facts[0], one)}" if facts else "too many"
        yield f"{one['label']} <{one['iri']}>{side}: {shown}"
    if not found["relations"]:
        yield "It has no dated facts."
    yield from _more(len(relations) - _RELATIONS, offset + _RELATIONS)


def _facts_of(found: _Json, wanted: str, offset: int) -> Iterator[str]:
    def is_wanted(one: _Json) -> bool:
        local = wanted.strip("<>").rpartition(":")[2]
        return fold(one["label"]) == fold(wanted) or one["iri"].endswith(local)

    relations = list(filter(is_wanted, found["relations"]))
    is_two_way = len({one["is_incoming"] for one in relations}) > 1
    shown = (lambda fact, _: _fact(fact)) if is_two_way else _far_end
    every = [shown(fact, one) for one in relations for fact in one["facts"]]
    if not (lines := every[offset:]) and every:
        yield f"There are only {len(every):,}."
    if not relations:
        names = ", ".join(dict.fromkeys(one["label"] for one in found["relations"])) or "none"
        yield f"It has no such dated relation. It has: {names}"
    if any(one["is_too_many"] for one in relations):
        yield "There are too many to list. Ask about a period."
    yield from lines[:_LISTED]
    yield from _more(len(lines) - _LISTED, offset + _LISTED)


def _far_end(fact: _Json, relation: _Json) -> str:
    other = fact["subject" if relation["is_incoming"] else "object"]
    dates = period_text(fact["start"], fact["end"], fact["end_inferred"])
    return " | ".join(dict.fromkeys((other, dates)))


def _more(count: int, offset: int) -> list[str]:
    return [f"and {count:,} more: give offset={offset}."] if count > 0 else []
