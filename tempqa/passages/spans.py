"""The few words of a paragraph that say who, when, how many or where."""

import re
from collections.abc import Iterator

import numpy as np

from tempqa.passages.features import Candidate, Features
from tempqa.passages.kinds import WITH_SPANS
from tempqa.passages.languages import FUNCTION_WORDS
from tempqa.passages.network import Network, shares
from tempqa.passages.question import Question
from tempqa.passages.timing import fit
from tempqa.text import word_set

_SENTENCES, _LONGEST = 3, 7  # the best sentences, and the words of a span
_LEAST_CHANCE = 0.08  # under this, the whole sentence says more
_BREAK = re.compile(r"[,;:()\[\]\"“”„«»—]")
_CUES = {
    "agent": word_set("by von durch por către"),
    "place": word_set("in at near into en în la im bei"),
    "article": word_set("the a an der die das el la los las un una"),
    "of": word_set("of de del des din"),
    "and": word_set("and or und y și"),
    "being": word_set("is was are were ist war es fue era este fost named called"),
}
_SCALES = word_set("million billion thousand hundred percent millionen millones milioane prozent")
_SIGNS = re.compile(r"[$€£] ?$"), re.compile(r" ?%")
_ASKS_YEAR = word_set("year jahr año an")
_ASKS_AMOUNT = word_set("long much far large big lange hoch cuánto cât")


def label_of(question: Question, candidate: Candidate, network: Network) -> str:
    """The span, where one is asked for and found, or else the best sentence."""
    spans = list(spans_of(question, candidate)) if question.kind in WITH_SPANS else []
    if spans:
        chances = shares(network([features for _, features in spans]))
        if chances.max() >= _LEAST_CHANCE:
            return span_text(candidate, spans[int(chances.argmax())][0])
    return candidate.passage.whole_sentence(candidate.sentence)


def span_text(candidate: Candidate, span: range) -> str:
    """With its currency or per cent sign."""
    text, tokens = candidate.passage.text, candidate.passage.tokens
    start, end = tokens.starts[span[0]], tokens.ends[span[-1]]
    before, after = _SIGNS[0].search(text, max(0, start - 2), start), _SIGNS[1].match(text, end)
    return text[before.start() if before else start : after.end() if after else end]


def spans_of(question: Question, candidate: Candidate) -> Iterator[tuple[range, Features]]:
    fits, sentences = candidate.sentence_fits, candidate.passage.sentences
    reader = _Reader(question, candidate)
    for place, at in enumerate(np.argsort(-fits, kind="stable")[:_SENTENCES]):
        shared = {
            question.kind: 1,
            "sentence": float(fits[at]),
            "sentence, short of the best": float(fits[at] - fits.max()),
            "best sentence": place == 0,
            "is spoken": candidate.passage.is_spoken,
            "nouns have capitals": question.language == "german",
            "asks for a year": not _ASKS_YEAR.isdisjoint(question.tokens.words),
            "asks for an amount": not _ASKS_AMOUNT.isdisjoint(question.tokens.words[:3]),
        }
        for span in reader.spans(sentences[at]):
            yield span, shared | reader.features(span, sentences[at])


class _Reader:
    def __init__(self, question: Question, candidate: Candidate) -> None:
        self._question, self._passage = question, (passage := candidate.passage)
        text, tokens = passage.text, passage.tokens
        self._words, self._dates = tokens.words, {range(p.at, p.end) for p in passage.periods}
        self._dated = {at for span in self._dates for at in span}
        self._is_function = [w in FUNCTION_WORDS[passage.stored.language] for w in tokens.words]
        self._is_asked = [term in question.terms for term in tokens.terms]
        self._is_capital = [text[start].isupper() for start in tokens.starts]
        self._is_figure = [word[0].isdigit() for word in tokens.words]
        #: What stands before each word, and after the last.
        ends, starts = [0, *tokens.ends], [*tokens.starts, len(text)]
        self._gaps = [text[end:start] for end, start in zip(ends, starts, strict=True)]

    def spans(self, sentence: range) -> list[range]:
        found = dict.fromkeys(sorted((s for s in self._dates if s.start in sentence), key=min))
        for start in (at for at in sentence if not self._is_function[at]):
            for end in range(start + 1, min(start + _LONGEST, sentence.stop) + 1):
                if not self._is_function[end - 1] and self._may_answer(range(start, end)):
                    found[range(start, end)] = None
                if _BREAK.search(self._gaps[end]):
                    break
        return list(found)

    def _may_answer(self, span: range) -> bool:
        if self._question.kind in ("time", "count"):
            return any(self._is_figure[at] for at in span)
        is_name = self._is_capital[span[0]] and self._is_capital[span[-1]]
        return (is_name or len(span) <= 3) and not all(self._is_asked[at] for at in span)

    def features(self, span: range, sentence: range) -> Features:
        own = [at for at in span if not self._is_function[at]] or span
        before, after = (self._beside(at, span, sentence) for at in (span.start - 1, span.stop))
        features: Features = {
            "words": len(span) / 4,
            "one word": len(span) == 1,
            "two words": len(span) == 2,
            "function words": len(span) - len(own),
            "capitals": sum(self._is_capital[at] for at in own) / len(own),
            "figures": sum(self._is_figure[at] for at in own) / len(own),
            "opens with a figure": self._is_figure[span[0]],
            "closes with a figure": self._is_figure[span[-1]],
            "closes with a scale": self._words[span[-1]] in _SCALES,
            "asked": sum(self._is_asked[at] for at in own) / len(own),
            "figure asked": any(self._is_asked[at] and self._is_figure[at] for at in own),
            "opens with the asked": self._is_asked[span[0]],
            "closes with the asked": self._is_asked[span[-1]],
            "is a date": span in self._dates,
            "in a date": sum(at in self._dated for at in span) / len(span),
            "in the title": self._passage.tokens.terms[span[-1]] in self._passage.title_terms,
            "is a verb's form": self._words[span[-1]].endswith(("ed", "ing", "ly")),
            "opens the sentence": span.start == sentence.start,
            "in brackets": "(" in self._gaps[span.start],
            **{f"before: {name}": 1 for name in before},
            **{f"after: {name}": 1 for name in after},
            **self._near_the_asked(span, sentence),
        }
        if when := self._question.when:
            features["time"] = 1
            for period in (one for one in self._passage.periods if one.at in sentence):
                gap = max(0, period.at - span.stop, span.start - period.end)
                nearness = fit(period, when) / (1 + gap / 3)
                features["time: near"] = max(features.get("time: near", 0), nearness)
        return features

    def _beside(self, at: int, span: range, sentence: range) -> list[str]:
        gap = self._gaps[max(at, span.start)]
        if at not in sentence or _BREAK.search(gap):
            return ["break"]
        facts = {
            "joined": " " not in gap,
            "capital": self._is_capital[at] and not self._is_function[at],
            "figure": self._is_figure[at],
            "scale": self._words[at] in _SCALES,
            "function word": self._is_function[at],
            "asked": self._is_asked[at],
            **{name: self._words[at] in words for name, words in _CUES.items()},
        }
        return [name for name, holds in facts.items() if holds]

    def _near_the_asked(self, span: range, sentence: range) -> Features:
        terms, asked = self._passage.tokens.terms, self._question.terms
        hits = [at for at in sentence if self._is_asked[at] and at not in span]
        nearness = {at: 1 / (1 + max(span.start - at, at - span[-1]) / 3) for at in hits}
        size = len(asked) ** 0.5

        def near(wanted: tuple[str, ...]) -> float:
            return max((nearness[at] for at in hits if terms[at] in wanted), default=0)

        return {
            "asked before it": sum(nearness[at] for at in hits if at < span.start) / size,
            "asked after it": sum(nearness[at] for at in hits if at > span.start) / size,
            "near the asked": near(asked),
            "near the first asked": near(asked[:1]),
            "near the last asked": near(asked[-1:]),
        }
