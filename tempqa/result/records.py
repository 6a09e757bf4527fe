"""What a question returns: answers, their evidence, and the steps that led to them."""

import json
from collections import Counter
from dataclasses import asdict, dataclass, field
from textwrap import shorten
from typing import TYPE_CHECKING, Any, Literal

from tempqa.common.copying import replace
from tempqa.common.version import VERSION
from tempqa.result.drawing.graph import QueryGraph
from tempqa.result.drawing.timeline import Bar, Timeline
from tempqa.result.rows import (
    ANSWER_COLUMNS,
    FACT_COLUMNS,
    RESULT_COLUMNS,
    frame,
    row_of_result,
    rows_of_answers,
    rows_of_facts,
)

if TYPE_CHECKING:
    from pandas import DataFrame

COUNTED = "The KB records no such number, so its members were counted in the order of time."
_SHOWN = 5  # answers, in a `repr`

Status = Literal["answered", "no_answer", "declined", "error"]
Step = Literal[
    "reading", "entities", "relations", "anchor", "query", "retrieval", "time", "confidence"
]
Kind = Literal["entity", "date", "number", "duration", "boolean", "text", "paragraph"]


@dataclass(frozen=True)
class Evidence:
    """One fact of the KB. `subject`, `relation` and `object` are labels; dates are ISO 8601."""

    subject: str
    relation: str
    object: str
    start: str | None
    end: str | None
    end_inferred: bool
    source: str | None
    subject_iri: str
    relation_iri: str
    object_iri: str | None
    #: Whether the fact dates or names something in the question, rather than giving the answer.
    anchor: bool = False
    #: If so, `subject` is a document's title, `relation` the headings, and `object` the text.
    is_paragraph: bool = False
    #: Whether it is from a row that its workbook hides.
    hidden: bool = False
    #: Of a paragraph in a file that has pages, the one on which it begins.
    page: int | None = None


@dataclass(frozen=True)
class Answer:
    kind: Kind
    value: str
    label: str
    certain: bool
    evidence: tuple[Evidence, ...] = ()
    #: The KB has no date for the fact behind this answer.
    undated: bool = False
    #: If several values were asked for, each of them. `value` is then the first.
    values: tuple["Answer", ...] = ()


@dataclass(frozen=True)
class Link:
    """Words of the question, and the entity or relation that they were taken for."""

    words: str
    iri: str
    label: str
    score: float
    #: These two are filled in if the question was asked with `explain`.
    about: str = ""
    alternatives: tuple["Link", ...] = ()


@dataclass(frozen=True)
class Rival:
    """A whole reading of the question, or a paragraph, that was considered, and how it fared."""

    kb_lambda: str
    gloss: str
    score: float
    outcome: str
    features: dict[str, float]


@dataclass(frozen=True)
class Sought:
    """How a question to documents was read."""

    language: str
    #: What is asked for: person, time, count, place, definition, reason, purpose, procedure, other.
    kind: str
    terms: tuple[str, ...]
    #: Such as "before 1950".
    time: str | None = None


@dataclass(frozen=True)
class TaggedSpan:
    """Words of the question, with their role in it. The offsets are in characters."""

    words: str
    start: int
    end: int
    tag: str
    #: The place among the spans of the one that it depends on. What is asked for has none.
    head: int | None = None
    #: ">>" if it is its head's object or owner, or what that is relative to; or else ">".
    link: str | None = None


@dataclass(frozen=True)
class LambdaPart:
    """A part of the KB-neutral λ, with the words that it came from."""

    #: "…" stands for a body, which has parts of its own.
    expression: str
    words: tuple[str, ...]
    #: The place of each among the spans.
    spans: tuple[int, ...]


@dataclass(frozen=True)
class TableRow:
    """The whole of a row that evidence cites."""

    source: str
    #: Each column's name, and its cell.
    cells: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Steps:
    """The value of each stage. A stage that was not reached leaves its own empty."""

    lambda_: str | None = None
    entities: tuple[Link, ...] = ()
    relations: tuple[Link, ...] = ()
    kb_lambda: str | None = None
    sparql: str | None = None
    #: The other queries: for its anchors, its first hops, and what it compares or rules out.
    anchor_sparql: tuple[str, ...] = ()
    candidates: tuple[Rival, ...] = ()
    #: The words of the question that the answer takes no account of.
    ignored: tuple[str, ...] = ()
    #: The anchors and the answers; with `explain`, every candidate.
    timeline: Timeline | None = None
    #: Only with `explain`.
    graph: QueryGraph | None = None
    #: Only on documents, which have no λ and no SPARQL.
    sought: Sought | None = None
    #: Only if the question was tagged. The words outside them are filler.
    spans: tuple[TaggedSpan, ...] = ()
    lambda_parts: tuple[LambdaPart, ...] = ()
    #: The language model that read the question, if one did.
    read_by: str | None = None
    #: The step that failed, if there is no answer.
    stopped_at: Step | None = None
    #: For a name that matched nothing, the entities whose names come nearest.
    near_names: tuple[Link, ...] = ()
    #: For "the 35th": whether the KB records that number, or the members were counted.
    placed_by: Literal["record", "count"] | None = None
    #: Only with `explain`.
    rows: tuple[TableRow, ...] = ()
    #: The words at which linking stuck.
    stuck_on: str | None = None


@dataclass(frozen=True)
class Provenance:
    """What a result was computed with."""

    kb: str
    as_of: str
    #: Each is a name and the start of a checksum: "shipped@1f0c93aa".
    weights: str
    pipeline: str
    #: The stages whose values were given with the question.
    given: tuple[str, ...] = ()
    given_checksum: str = ""
    cross_validated: bool = False
    version: str = VERSION
    schema: str = ""
    #: The documents that stood behind the KB.
    docs: str = ""
    #: The language model that could be asked.
    llm: str = ""


@dataclass(frozen=True)
class DatedFacts:
    """Those of one relation, for one entity, in the order of time."""

    iri: str
    label: str
    #: The entity is their object, as a post is of its holders' facts.
    is_incoming: bool
    facts: tuple[Evidence, ...]
    #: There are more than one query may read, so none are listed.
    is_too_many: bool = False
    #: For a post that has one holder at a time: when it had none, and when it had several.
    gaps: tuple[Bar, ...] = ()
    overlaps: tuple[Bar, ...] = ()


@dataclass(frozen=True)
class History:
    """An entity's dated facts. Its `alternatives` are its namesakes."""

    entity: Link
    as_of: str
    relations: tuple[DatedFacts, ...]

    def to_dict(self) -> dict[str, Any]:
        return _plain(self)

    def to_frame(self) -> "DataFrame":
        """A row for each fact."""
        return frame(rows_of_facts(self.to_dict()), FACT_COLUMNS)


@dataclass(frozen=True)
class Result:
    question: str
    status: Status
    answers: tuple[Answer, ...] = ()
    withheld: tuple[Answer, ...] = ()
    #: None for a supplied query, which tempqa has no way to judge, and for a `history`.
    confidence: float | None = 0.0
    message: str | None = None
    steps: Steps = field(default_factory=Steps)
    seconds: float = 0.0
    id: str | None = None
    provenance: Provenance | None = None
    #: Known faults of the KB or of its engine that may bear on this answer.
    warnings: tuple[str, ...] = ()
    #: How many were sent to a remote KB. What the cache answered does not count.
    requests: int = 0
    #: For "timeline of X" or a bare name. The one answer is then X.
    history: History | None = None

    def to_dict(self) -> dict[str, Any]:
        """The result as `ask --json` prints it."""
        plain = _plain(self)
        plain["steps"] = {name.rstrip("_"): value for name, value in plain["steps"].items()}
        return {"id": plain.pop("id"), **plain}

    def to_frame(self) -> "DataFrame":
        """A row for each answer and each fact behind it."""
        return frame(rows_of_answers(self.to_dict()), ANSWER_COLUMNS)

    def __repr__(self) -> str:
        labels = [shorten(answer.label, 60) for answer in self.answers[:_SHOWN]]
        more = f" and {len(self.answers) - _SHOWN:,} more" if self.answers[_SHOWN:] else ""
        said = f"{labels}{more}, confidence {self.confidence}" if labels else self.message
        return f"<Result {shorten(self.question, 100)!r} {self.status}: {shorten(str(said), 400)}>"

    def _repr_html_(self) -> str:
        from tempqa.result.drawing.notebook import notebook_html

        sureness = "" if self.confidence is None else f"Confidence {self.confidence:.2f}."
        remarks = [self.message or sureness, *self.warnings]
        labels = [
            answer.label + (" (possible)" if not answer.certain else "") for answer in self.answers
        ]
        return notebook_html(labels, " ".join(remarks), self.steps.timeline)


class Results(tuple[Result, ...]):
    """Those of `Pipeline.ask_many`, in the order of the questions."""

    def to_frame(self) -> "DataFrame":
        """A row for each question."""
        return frame((row_of_result(result.to_dict()) for result in self), RESULT_COLUMNS)

    def __repr__(self) -> str:
        counts = Counter(result.status for result in self).most_common()
        return f"<Results: {', '.join(f'{n:,} {status}' for status, n in counts) or 'none'}>"


def _plain(value: Result | History) -> dict[str, Any]:
    plain: dict[str, Any] = json.loads(json.dumps(asdict(value)))
    return plain


def answered_if_sure(
    question: str, answers: tuple[Answer, ...], confidence: float, threshold: float, steps: Steps
) -> Result:
    if (confidence := round(confidence, 3)) >= threshold:
        return Result(question, "answered", answers, confidence=confidence, steps=steps)
    shown = min(confidence, max(0.0, threshold - 0.01))  # rounded up, it might equal the threshold
    message = f"Not sure enough: the confidence, {shown:.2f}, is under {threshold}."
    steps = replace(steps, stopped_at="confidence")
    return Result(question, "declined", (), answers, confidence, message, steps)
