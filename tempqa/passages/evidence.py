"""A paragraph as evidence."""

from tempqa.passages.question import Question
from tempqa.passages.rank.timing import fit, holds
from tempqa.passages.text.passage import Passage
from tempqa.passages.text.periods import Mentioned
from tempqa.result.records import Evidence


def period_of(passage: Passage, sentence: range, question: Question) -> Mentioned | None:
    """The one that meets the question's time; with no such time, the sentence's only one."""
    when = question.when
    own = [period for period in passage.periods if period.at in sentence]
    if not when:
        return own[0] if len(own) == 1 else None
    periods = passage.periods or passage.heading_periods
    periods = passage.heading_periods if passage.written and not own else periods
    return max(periods, key=lambda p: (holds(p, when), p in own, fit(p, when)), default=None)


def evidence_of(passage: Passage, period: Mentioned | None) -> Evidence:
    stored, paragraph = passage.stored, passage.stored.paragraph
    place = (*paragraph.headings, *filter(None, [paragraph.spoken_at]))
    place += (f"page {paragraph.page}",) if paragraph.page else ()
    return Evidence(
        subject=stored.title,
        relation=" › ".join(place) or "says",
        object=paragraph.text,
        start=str(period.span.start) if period and period.role != "until" else None,
        end=str(period.span.end) if period and period.role != "since" else None,
        end_inferred=False,
        source=stored.source,
        subject_iri="",
        relation_iri="",
        object_iri=None,
        is_paragraph=True,
        page=paragraph.page or None,
    )
