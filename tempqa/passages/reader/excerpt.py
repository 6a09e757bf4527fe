"""What the reader is given. It cannot reckon with dates, so those are settled for it."""

from typing import NamedTuple

from tempqa.passages.question import FORMER, Question
from tempqa.passages.rank.features import Contender
from tempqa.passages.rank.timing import fit, holds
from tempqa.passages.text.passage import Passage
from tempqa.passages.text.periods import Mentioned

_MOST_WORDS = 280
_LEADS = ("in", "on", "during", "from", "between", "at", "of", "as", "for", "the")


class Excerpt(NamedTuple):
    text: str
    #: The characters of each sentence, by its words in the paragraph.
    sentences: dict[range, range]
    #: Those of the title and the heading, which only say what it is about.
    context: range
    #: Those of the day on which it was written, if that has been put before it.
    date: range


def excerpt_of(question: Question, contender: Contender) -> Excerpt:
    passage = contender.passage
    unsaid = set(question.terms) - question.time_terms - passage.places.keys()
    above = dict.fromkeys((passage.stored.title, *passage.stored.paragraph.headings[-1:]))
    text = "".join(f"{line}. " for line in above) if unsaid & passage.context_terms else ""
    context, sentences = range(len(text)), {}
    if question.kind == "time" and passage.written and not passage.periods:
        when = passage.written.adverbial
        text += f"{when[0].upper()}{when[1:]}: "
    date = range(context.stop, len(text))
    for sentence in _around(contender):
        said = _with_dates(passage, sentence)
        sentences[sentence] = range(len(text), len(text) + len(said))
        text += said + " "
    return Excerpt(text.rstrip(), sentences, context, date)


def as_the_paragraph_has_it(question: Question, passage: Passage) -> str:
    """Asked "in 2005" of a paragraph that says "from 2004 to 2007", the reader is asked that."""
    text, when, tokens = question.text.strip(), question.when, question.tokens
    if when and not question.time_terms & {*question.terms} <= passage.places.keys():
        first = when.words.start
        while first and tokens.words[first - 1] in _LEADS:
            first -= 1
        periods = (one for one in passage.periods if one.span.start.first <= when.span.end.last)
        best = max(periods, key=lambda one: (holds(one, when), fit(one, when)), default=None)
        if when.relation == "overlap":
            start, end = tokens.starts[first], tokens.ends[when.words[-1]]
            is_an_adjective = tokens.words[when.words.start] == "current"
            start = tokens.starts[when.words.start] if is_an_adjective else start
            words = _phrase(best) if best and not is_an_adjective else ""
            text = " ".join(f"{question.text[:start]}{words}{question.text[end:]}".split())
    text = FORMER.sub("", text).strip() if question.is_of_a_former_state else text
    text = text.replace(" ?", "?").lstrip(", ")
    return text[:1].upper() + text[1:] + ("" if text.endswith(("?", ".")) else "?")


def _around(contender: Contender) -> list[range]:
    """The sentences that fit, with the likeliest among them."""
    sentences, best = contender.passage.sentences, contender.sentence
    start = max(0, min(best.start - _MOST_WORDS // 2, sentences[-1].stop - _MOST_WORDS))
    return [one for one in sentences if start <= one.start < start + _MOST_WORDS]


def _with_dates(passage: Passage, sentence: range) -> str:
    said, tokens = passage.whole_sentence(sentence), passage.tokens
    offset = tokens.starts[sentence.start] if sentence.start else 0
    for one in reversed([one for one in passage.relative if one.at in sentence]):
        start, end = tokens.starts[one.at] - offset, tokens.ends[one.end - 1] - offset
        said = said[:start] + _phrase(one) + said[end:]
    return said


def _phrase(period: Mentioned) -> str:
    start, end = period.span.start, period.span.end
    if start != end:
        return f"from {start.label} to {end.label}"
    return start.adverbial if period.role == "point" else f"{period.role} {start.label}"
