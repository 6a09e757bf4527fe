"""Several KBs' results for one question: the answers lined up, and why they differ."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from tempqa.api.asking import Pipeline, provenance_of
from tempqa.common.errors import InputError, KBError
from tempqa.compare import paragraphs
from tempqa.compare.causes import Cause, Fields, Inquiry, Side
from tempqa.compare.identities import Identities
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.result.records import Result
from tempqa.settings import Settings

if TYPE_CHECKING:  # it is slow to import
    from tempqa.passages.collection import Collection


class _Column(NamedTuple):
    source: "KnowledgeBase | Collection"
    row: Fields

    def side(self) -> Side | None:
        """With a new deadline, if its KB is remote. Documents have no facts to look into."""
        if isinstance(self.source, KnowledgeBase):
            return Side(self.source.for_question(""), self.row)
        return None


def rows_of(
    question: str, pipelines: Sequence[Pipeline], ask: Callable[[Pipeline], Result]
) -> list[Fields]:
    """A KB that fails gets an "error" row, unless they all do."""
    results, faults = [], []
    for pipeline in pipelines:
        try:
            results.append(ask(pipeline))
        except (InputError, KBError) as error:
            faults.append(error)
            own = provenance_of(pipeline)
            results.append(Result(question, "error", message=str(error), provenance=own))
    if len(faults) == len(results):
        raise faults[0]
    return [result.to_dict() for result in results]


def aligned(
    kbs: Sequence["KnowledgeBase | Collection"],
    rows: Sequence[Fields],
    identities: Identities,
    settings: Settings,
) -> dict[str, Any]:
    columns = list(map(_Column, kbs, rows))
    sides = [column.side() for column in columns]
    table: list[list[Fields | None]] = []
    for at, (side, row) in enumerate(zip(sides, rows, strict=True)):
        for answer in row["answers"]:
            free = (line for line in table if line[at] is None)
            line = next((x for x in free if _is_on(x, sides, side, answer, identities)), None)
            if line is None:
                line = [None for _ in sides]
                table.append(line)
            line[at] = answer
    disagreements = []
    for line in table:
        here, answer = next((c, a) for c, a in zip(columns, line, strict=True) if a)
        for there in (column for column, own in zip(columns, line, strict=True) if own is None):
            if there.row["status"] != "error":
                disagreements.append(
                    {
                        "answer": paragraphs.named(answer),
                        "given_by": here.source.name,
                        "lacking_in": there.source.name,
                    }
                    | _cause(answer, here, there, identities, settings)._asdict()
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
    sides: Sequence[Side | None],
    side: Side | None,
    answer: Fields,
    identities: Identities,
) -> bool:
    for theirs, other in ((s, a) for s, a in zip(sides, line, strict=True) if a):
        if not (side and theirs):
            if paragraphs.are_same(answer, other):
                return True
        elif answer["kind"] == other["kind"] == "entity":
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


def _cause(
    answer: Fields, here: _Column, there: _Column, identities: Identities, settings: Settings
) -> Cause:
    if (own := here.side()) and (other := there.side()):
        try:
            return Inquiry(own, other, identities, settings).cause(answer)
        except KBError as error:
            return Cause("not known", f"A KB failed while it was looked into. {error}")
    return paragraphs.cause_of(answer, there.source.name, there.row)
