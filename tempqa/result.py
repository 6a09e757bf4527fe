"""What a question returns: answers, their evidence, and the steps that led to them."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from tempqa.drawing.graph import QueryGraph
from tempqa.drawing.timeline import Timeline

VERSION = "0.1.0"

Status = Literal["answered", "no_answer", "declined", "error"]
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


@dataclass(frozen=True)
class Result:
    question: str
    status: Status
    answers: tuple[Answer, ...] = ()
    withheld: tuple[Answer, ...] = ()
    confidence: float = 0.0
    message: str | None = None
    steps: Steps = field(default_factory=Steps)
    seconds: float = 0.0
    id: str | None = None
    provenance: Provenance | None = None
    #: Known faults of the KB or of its engine that may bear on this answer.
    warnings: tuple[str, ...] = ()
    #: How many were sent to a remote KB. What the cache answered does not count.
    requests: int = 0

    def to_dict(self) -> dict[str, Any]:
        """The result as `ask --json` prints it."""
        plain: dict[str, Any] = json.loads(json.dumps(asdict(self)))
        plain["steps"] = {name.rstrip("_"): value for name, value in plain["steps"].items()}
        return {"id": plain.pop("id"), **plain}

    def _repr_html_(self) -> str:
        from tempqa.drawing.notebook import notebook_html

        remarks = [self.message or f"Confidence {self.confidence:.2f}.", *self.warnings]
        labels = [answer.label + " (possible)" * (not answer.certain) for answer in self.answers]
        return notebook_html(labels, " ".join(remarks), self.steps.timeline)


def answered_if_sure(
    question: str, answers: tuple[Answer, ...], confidence: float, threshold: float, steps: Steps
) -> Result:
    if (confidence := round(confidence, 3)) >= threshold:
        return Result(question, "answered", answers, confidence=confidence, steps=steps)
    shown = min(confidence, max(0.0, threshold - 0.01))  # rounded up, it might equal the threshold
    message = f"Not sure enough: the confidence, {shown:.2f}, is under {threshold}."
    return Result(question, "declined", (), answers, confidence, message, steps)
