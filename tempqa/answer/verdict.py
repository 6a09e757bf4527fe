"""The last stage: how sure the best candidate is, and the result with all its steps."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

from tempqa.answer.decision import confidence
from tempqa.answer.ranked import Ranked
from tempqa.answer.rivals import rivals
from tempqa.answer.spans import with_spans
from tempqa.common.copying import replace
from tempqa.common.errors import InputError
from tempqa.common.text import fold
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.link import Unlinked
from tempqa.link.candidates import Candidate
from tempqa.logic import Call, Node, walk
from tempqa.logic.stated import is_stated, stated_span
from tempqa.reason import Outcome
from tempqa.reason.describing import describe_query
from tempqa.result.records import Link, Result, Steps, answered_if_sure
from tempqa.settings import Settings
from tempqa.temporal import Day
from tempqa.understand.parser import NotUnderstood, Parse
from tempqa.understand.spans.tree import SIGNALS, Tree
from tempqa.understand.supplied import Supplied
from tempqa.weights.decision import Decision

_RIVALS_SHOWN = 8
_COLUMNS_SHOWN = 12


def verdict(
    question: str,
    ranked: Sequence[Ranked],
    kb: KnowledgeBase,
    settings: Settings,
    model: Decision,
    supplied: Supplied,
) -> Result:
    best, outcome = ranked[0], ranked[0].outcome
    assert outcome is not None
    steps = Steps(
        lambda_=str(best.candidate.neutral),
        entities=_folded(best.candidate.entities),
        relations=_folded(best.candidate.relations),
        kb_lambda=str(best.candidate.expression),
        sparql=outcome.sparql,
        anchor_sparql=tuple(outcome.other_sparql),
        candidates=rivals(ranked[:_RIVALS_SHOWN]),
        ignored=best.candidate.ignored,
        placed_by=_placed_by(outcome),
    )
    steps = with_spans(steps, best.candidate.tree, best.candidate.neutral)
    if not best.answers:
        steps = replace(steps, stopped_at="anchor" if outcome.is_blocked else "query")
        return Result(question, "no_answer", message=_why_none(outcome, kb), steps=steps)
    own = supplied.numbers("confidence", steps, 1)
    if not 0 <= (share := own[0] if own else confidence(best, ranked, model)) <= 1:
        raise InputError("The stage confidence has to return a number from 0 to 1.")
    threshold = settings.threshold_or(model.threshold)
    return answered_if_sure(question, best.answers, share, threshold, steps)


@contextmanager
def faults_as_misreadings(best: Candidate, as_of: Day) -> Iterator[None]:
    """A λ that tempqa wrote and cannot run is no bad input, unless its dates are at fault."""
    try:
        yield
    except InputError:
        if best.tree is None or _has_a_backward_range(best.neutral, as_of):
            raise
        raise NotUnderstood((), best.tree) from None


def _has_a_backward_range(expression: Node, as_of: Day) -> bool:
    """Raises InputError for a date that does not exist."""
    for node in walk(expression):
        terms = filter(is_stated, node.args if isinstance(node, Call) else ())
        spans = [stated_span(term, as_of) for term in terms]
        if len(spans) > 1 and spans[0].start.first > spans[-1].end.last:
            return True
    return False


def not_understood(question: str, message: str, tree: Tree | None) -> Result:
    steps = with_spans(Steps(stopped_at="reading"), tree)
    return Result(question, "no_answer", message=message, steps=steps)


def not_linked(question: str, gap: Unlinked, parses: Sequence[Parse], kb: KnowledgeBase) -> Result:
    gap = replace(gap, message=gap.message + _columns(kb), entities=_folded(gap.entities))
    tree = next((parse.tree for parse in parses if parse.expression == gap.neutral), None)
    if gap.step == "relations" and tree and _is_of_an_anchor(gap.words, tree):
        gap = replace(gap, step="anchor")
    result = gap.as_result(question)
    return replace(result, steps=with_spans(result.steps, tree, gap.neutral))


def _is_of_an_anchor(words: str, tree: Tree) -> bool:
    anchors = [x for one in tree.root.walk() if one.tag in SIGNALS for x in one.walk()]
    own = [x for x in tree.root.walk() if fold(x.words.text) == fold(words)]
    return bool(own) and all(x in anchors for x in own)


def _placed_by(outcome: Outcome) -> Literal["record", "count"] | None:
    plan = outcome.lead.plan if outcome.lead else None
    if not (plan and plan.order and plan.order.offset and outcome.matches):
        return None
    if plan.order.descending or plan.nearest:  # no KB numbers a series from its end
        return None
    return "record" if all(match.ordinal for match in outcome.matches) else "count"


def _folded(links: Sequence[Link]) -> tuple[Link, ...]:
    """A link's words have no case, accents or punctuation, however the question had them."""
    return tuple(replace(link, words=" ".join(fold(link.words))) for link in links)


def _columns(kb: KnowledgeBase) -> str:
    """They tell the user of a lone table what can be asked of it."""
    if kb.has_rdf or len(kb.sheets) != 1:
        return ""
    names = [column.name for column in kb.sheets[0].table.columns]
    shown = [*names[:_COLUMNS_SHOWN], "..."] if len(names) > _COLUMNS_SHOWN else names
    return f" Its columns: {', '.join(shown).removesuffix('.')}."


def _why_none(outcome: Outcome, kb: KnowledgeBase) -> str:
    if outcome.failure:
        return outcome.failure
    return f"The KB's dates for {describe_query(outcome.query, kb)} are too coarse to tell."
