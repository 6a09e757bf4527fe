"""The few words of a paragraph that say who, when, how many or where."""

import re
from collections.abc import Iterator

import numpy as np

from tempqa.passages.features import Contender
from tempqa.passages.kinds import WITH_SPANS
from tempqa.passages.question import Question
from tempqa.passages.span_kinds import BREAK, SCALES, Words
from tempqa.passages.timing import fit
from tempqa.text import word_set
from tempqa.weights.network import Network, shares

_SENTENCES = 4  # the best, in which spans are sought
_LEAST_CHANCE = 0.1  # under this, the whole sentence says more
_CUES = {
    "agent": word_set("by von durch por către"),
    "place": word_set("in at near into on en în la im bei pe"),
    "article": word_set("the a an der die das dem des el la los las un una"),
    "of": word_set("of de del des din"),
    "and": word_set("and or und y și"),
    "being": word_set("is was are were ist war es fue era este fost named called"),
}
#: A name with one of these is no person's.
_INSTITUTIONS = word_set(
    """academy act army association award bank bay bowl bridge building center centre church city
    college committee company council county court cup department east empire game government hall
    house institute island kingdom lake league museum national new north office park party port
    province republic river road saint san school sea society south square stadium state states
    station street theatre union united university valley war west world"""
)
_SIGNS = re.compile(r"(?:[$€£]|\b(?:EUR|ECU|USD|GBP|CHF|AED|US\$)) ?$"), re.compile(r" ?%")
_ASKS_SHARE = re.compile(r"(?i)per ?cent|pro[zc]ent|porcentaje|proportion")
_ORDINAL = re.compile(r"(?i)first|second|third|.*(?:th|\dst|\dnd|\drd)")


def label_of(question: Question, candidate: Contender, network: Network) -> str:
    """The span, where one is asked for and found, or else the best sentence."""
    spans = list(spans_of(question, candidate)) if question.kind in WITH_SPANS else []
    if spans:
        chances = shares(network([features for _, features in spans]))
        if chances.max() >= _LEAST_CHANCE:
            return span_text(candidate, spans[int(chances.argmax())][0])
    return candidate.passage.whole_sentence(candidate.sentence)


def span_text(candidate: Contender, span: range) -> str:
    """With its currency, or its per cent sign."""
    text, tokens = candidate.passage.text, candidate.passage.tokens
    start, end = tokens.starts[span[0]], tokens.ends[span[-1]]
    before, after = _SIGNS[0].search(text, max(0, start - 4), start), _SIGNS[1].match(text, end)
    return text[before.start() if before else start : after.end() if after else end]


def spans_of(question: Question, candidate: Contender) -> Iterator[tuple[range, dict[str, float]]]:
    fits, sentences = candidate.sentence_fits, candidate.passage.sentences
    words, top = Words(question, candidate.passage), int(fits.argmax())
    listed = ((int(at), words.spans(sentences[at])) for at in np.argsort(-fits, kind="stable"))
    for place, (at, spans) in enumerate([own for own in listed if own[1]][:_SENTENCES]):
        shared = {
            "sentence": float(fits[at]),
            "sentence, short of the best": float(fits[at] - fits.max()),
            "best sentence": place == 0,
            "next to the best sentence": abs(at - top) == 1,
            "is spoken": candidate.passage.is_spoken,
            "nouns have capitals": question.language == "german",
            "asks for an amount": words.asks_amount,
        }
        for span in spans:
            own = _of_form(words, span, sentences[at])
            by_kind = {f"{question.kind}: {name}": value for name, value in own.items()}
            near = _of_place(words, span, sentences[at])
            yield span, {question.kind: 1, **shared, **by_kind, **near}


def _of_form(words: Words, span: range, sentence: range) -> dict[str, float]:
    """These count differently for each kind of question."""
    own = [at for at in span if not words.is_function[at]] or span
    before, after = (_beside(words, at, span, sentence) for at in (span.start - 1, span.stop))
    features: dict[str, float] = {
        "words": len(span) / 4,
        "one word": len(span) == 1,
        "two words": len(span) == 2,
        "function words": len(span) - len(own),
        "asked": sum(words.is_asked[at] for at in own) / len(own),
        "is a date": span in words.dates,
        **{f"before, {name}": 1 for name in before},
        **{f"after, {name}": 1 for name in after},
    }
    if words.question.kind in ("time", "count"):
        is_share = words.gaps[span.stop].lstrip()[:1] == "%" or words.words[span[-1]] == "percent"
        return features | {
            "closes with a figure": words.is_figure[span[-1]] or words.words[span[-1]] in SCALES,
            "figure asked": words.is_asked[span[0]],
            "is an ordinal": bool(_ORDINAL.fullmatch(words.passage.said(span[:1]))),
            "is one": words.words[span[0]] == "1",
            "is a share, as asked": is_share == bool(_ASKS_SHARE.search(words.question.text)),
        }
    return features | {
        "capitals": words.is_capital[span[-1]] and (span[-1] > sentence.start),
        "opens the sentence": span.start == sentence.start,
        "is an institution": any(words.words[at] in _INSTITUTIONS for at in span),
        "is a verb's form": any(words.words[at].endswith(("ed", "ing", "ly")) for at in span),
        "is an adjective": words.words[span[-1]].endswith(("ish", "ian", "can", "ese", "al", "ic")),
        "in the title": words.passage.tokens.terms[span[-1]] in words.passage.title_terms,
    }


def _beside(words: Words, at: int, span: range, sentence: range) -> list[str]:
    gap = words.gaps[max(at, span.start)]
    if at not in sentence or BREAK.search(gap):
        return ["bracket" if "(" in gap else "break"]
    facts = {
        "joined": " " not in gap,
        "capital": words.is_capital[at] and not words.is_function[at],
        "figure": words.is_figure[at],
        "function word": words.is_function[at],
        "verb": words.words[at].endswith("ed"),
        **{name: words.words[at] in cues for name, cues in _CUES.items()},
    }
    return [name for name, holds in facts.items() if holds]


def _of_place(words: Words, span: range, sentence: range) -> dict[str, float]:
    """How near the span stands to the question's words, and to its time."""
    terms, asked, when = words.passage.tokens.terms, words.question.terms, words.question.when
    hits = [at for at in sentence if words.is_asked[at] and at not in span[:1]]
    nearness = {at: 1 / (1 + max(0, span.start - at, at - span[-1]) / 3) for at in hits}

    def near(wanted: tuple[str, ...], start: int = 0) -> float:
        return max((nearness[at] for at in hits if terms[at] in wanted and at >= start), default=0)

    counted = asked[:2] if words.question.kind == "count" else ()  # "how many ships"
    features: dict[str, float] = {
        "asked before it": sum(nearness[at] for at in hits if at < span.start) / len(asked) ** 0.5,
        "asked after it": sum(nearness[at] for at in hits if at > span.start) / len(asked) ** 0.5,
        "near the asked": near(asked),
        "near the first asked": near(asked[:1]),
        "near the last asked": near(asked[-1:]),
        "before what is counted": near(counted, span.start) ** 2,
        "near all the asked": sum(near((term,)) for term in asked) / len(asked),
    }
    for period in (one for one in words.passage.periods if when and one.at in sentence):
        assert when is not None
        gap = max(0, period.at - span.stop, span.start - period.end)
        nearest = max(features.get("near the time", 0), fit(period, when) / (1 + gap / 3))
        features["near the time"] = nearest
    return features
