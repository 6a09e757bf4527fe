"""Several KBs' results for one question: the answers lined up, and why they differ."""

from collections.abc import Sequence
from typing import Any

from tempqa.compare.causes import Fields, Inquiry, Side
from tempqa.compare.identities import Identities
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.settings import Settings


def aligned(
    kbs: Sequence[KnowledgeBase], rows: Sequence[Fields], identities: Identities, settings: Settings
) -> dict[str, Any]:
    sides = [Side(kb.for_question(""), row) for kb, row in zip(kbs, rows, strict=True)]
    table: list[list[Fields | None]] = []
    for column, side in enumerate(sides):
        for answer in side.row["answers"]:
            free = (line for line in table if line[column] is None)
            line = next((x for x in free if _is_on(x, sides, side, answer, identities)), None)
            if line is None:
                line = [None for _ in sides]
                table.append(line)
            line[column] = answer
    disagreements = []
    for line in table:
        here, answer = next((s, a) for s, a in zip(sides, line, strict=True) if a)
        for there in (side for side, own in zip(sides, line, strict=True) if own is None):
            if there.row["status"] != "error":
                inquiry = Inquiry(_afresh(here), _afresh(there), identities, settings)
                cause = inquiry.cause(answer)
                disagreements.append(
                    {
                        "answer": answer["label"],
                        "given_by": here.kb.name,
                        "lacking_in": there.kb.name,
                    }
                    | cause._asdict()
                )
    lambdas = {row["steps"]["lambda"] for row in rows if row["steps"]["kb_lambda"]}
    lambdas = lambdas or {row["steps"]["lambda"] for row in rows}
    return {
        "question": rows[0]["question"],
        "lambda": lambdas.pop() if len(lambdas) == 1 else None,
        "kbs": [kb.name for kb in kbs],
        "results": list(rows),
        "answers": [[answer and answer["label"] for answer in line] for line in table],
        "disagreements": disagreements,
    }


def _is_on(
    line: Sequence[Fields | None],
    sides: Sequence[Side],
    side: Side,
    answer: Fields,
    identities: Identities,
) -> bool:
    for theirs, other in ((s, a) for s, a in zip(sides, line, strict=True) if a):
        if answer["kind"] == other["kind"] == "entity":
            one, two = (
                s.thing(a["value"], a["label"]) for s, a in ((side, answer), (theirs, other))
            )
            if identities.are_same(one, two):
                return True
        elif answer["label"] == other["label"] or _meaning(answer) == _meaning(other):
            return True
    return False


def _meaning(answer: Fields) -> tuple[str, str]:
    """A table's label is its cell, so one date or number has many."""
    return answer["kind"], answer["value"]


def _afresh(side: Side) -> Side:
    """With a new deadline, if its KB is remote."""
    return side._replace(kb=side.kb.for_question(""))
