"""What speaks for each retrieved paragraph. No feature names a word, a document or a language."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz

from tempqa.passages.question import Question
from tempqa.passages.rank.retrieval import Floats, Retrieved, saturated
from tempqa.passages.rank.timing import fit, holds, time_features
from tempqa.passages.text.kinds import TELLING, WITH_SPANS
from tempqa.passages.text.passage import Passage
from tempqa.passages.text.tokens import sound_of

_WINDOWS = (8, 25)  # words
_GRAM = 6  # letters
_SOUNDS_ALIKE = 75  # per cent
#: These also count by how far they fall short of the best paragraph's.
_COMPARED = (
    *("bm25", "covered", "covered, with context", "covered, by sound", "sentence", "phrases"),
    *("near pairs", "letters", "window 25", "title", "rest", "time: best fit", "time: sentence"),
    *("time: begun lately", "rare words"),
)
#: What a sentence counts for by its date alone, and a run of terms by its length alone.
_OFF_TOPIC, _ANY_RUN = 0.3, 0.2
_LENIENT_BM25 = 0.8, 0.3  # k1 and b


class Contender(NamedTuple):
    """A paragraph that may hold the answer."""

    passage: Passage
    features: dict[str, float]
    #: For each of its sentences, how well that fits the question.
    sentence_fits: Floats

    @property
    def sentence(self) -> range:
        return self.passage.sentences[int(self.sentence_fits.argmax())]


def candidates(
    question: Question, found: Retrieved, passages: Sequence[Passage]
) -> list[Contender]:
    found = _with_implied_dates(question, found, passages)
    matcher, columns = _Matcher(question, found), _of_terms(question, found)
    listed = [matcher.candidate(at, passage) for at, passage in enumerate(passages)]
    for at, one in enumerate(listed):
        one.features.update({name: float(column[at]) for name, column in columns.items()})
    for name in _COMPARED:
        best = max(one.features.get(name, 0) for one in listed)
        for one in listed:
            one.features[f"{name}, short of the best"] = one.features.get(name, 0) - best
    return listed


def _implying(question: Question, passage: Passage) -> list[int]:
    """The places of the periods that say the question's date without spelling it: 2004–2007."""
    if not (when := question.when):
        return []
    is_told = when.relation != "overlap"  # "before 1950" is said by any earlier date
    return [p.at for p in passage.periods if (is_told or p.role != "point") and holds(p, when)]


def _with_implied_dates(
    question: Question, found: Retrieved, passages: Sequence[Passage]
) -> Retrieved:
    is_time = np.array([term in question.time_terms for term in found.terms])
    implied = np.outer([bool(_implying(question, one)) for one in passages], is_time)
    counts = np.maximum(found.counts, implied)
    scores = saturated(counts, found.lengths[:, None]) @ found.weights
    return found._replace(counts=counts, scores=scores, is_known=found.is_known | is_time)


def _shares(weights: Floats) -> Floats:
    return weights / max(float(weights.sum()), 1e-6)


def _of_terms(question: Question, found: Retrieved) -> dict[str, Floats]:
    has, share = (found.counts > 0).astype(np.float32), _shares(found.weights)
    is_topic = np.array([term not in question.time_terms for term in found.terms])
    topic, context = _shares(found.weights * is_topic), np.maximum(found.in_title, found.in_heading)
    rest = found.weights * is_topic * (1 - found.in_title)
    # A word that every rival has too decides nothing.
    telling = _shares(found.weights * -np.log((has.sum(0) + 0.5) / (len(has) + 1)) * found.is_known)
    ranks = np.argsort(np.argsort(-found.scores, kind="stable"))
    names = question.names
    is_name = np.array([term in names for term in found.terms], np.float32)
    same = np.ones(len(has), np.float32)
    return {
        "bm25": found.scores / found.weights.sum(),
        "bm25, as a share of the best": found.scores / max(found.scores.max(), 1e-6),
        "bm25, less by length": (
            saturated(found.counts, found.lengths[:, None], *_LENIENT_BM25) @ share
        ),
        "bm25 rank": 1 / np.sqrt(1 + ranks),
        "covered": has @ share,
        "covered words": has.mean(1),
        "rare words": has @ _shares(found.weights**3 * found.is_known),
        "telling words": has @ telling,
        "covered, with context": np.maximum(has, context) @ topic,
        "covered by the one before": (found.in_neighbours[0] * (1 - has)) @ share,
        "covered by the one after": (found.in_neighbours[1] * (1 - has)) @ share,
        "neighbours": found.in_neighbours.mean(0) @ share,
        "title": found.in_title @ topic,
        "heading": (found.in_heading * (1 - found.in_title)) @ topic,
        "rest": (has * rest).sum(1) / np.maximum(rest.sum(1), 1e-6),
        "document": found.document_scores,
        "covered by the document": np.sign(found.in_document) @ topic,
        "names in the document": np.maximum(found.in_document, found.in_title) @ is_name > 0,
        "length": np.log(found.lengths + 0.05) / 2,
        "unknown words": same * (share @ ~found.is_known),
        "question's length": same * math.log(len(found.terms)) / 3,
    }


class _Matcher:
    """Finds one question's words in paragraphs: where, how close together, and in what order."""

    def __init__(self, question: Question, found: Retrieved) -> None:
        self._question = question
        self._shares: dict[str, float] = dict(
            zip(found.terms, _shares(found.weights).tolist(), strict=True)
        )
        terms = question.tokens.terms
        self._content = [term for term in terms if term in self._shares]
        self._names = [term for term in question.names if term in self._shares]
        pairs = zip(terms, question.tokens.words, strict=True)
        self._sounds = {
            t: sound_of(word) for t, word in pairs if t in self._shares and word.isalpha()
        }

    @cached_property
    def _grams(self) -> list[str]:
        sound = "".join(map(sound_of, self._question.tokens.words))[:400]
        return [sound[at : at + _GRAM] for at in range(0, max(1, len(sound) - _GRAM + 1), 2)]

    def candidate(self, at: int, passage: Passage) -> Contender:
        hits = [(p, term) for term in self._shares for p in passage.places.get(term, ())]
        implied = self._question.time_terms.intersection(self._shares)
        hits = sorted({*hits, *product(_implying(self._question, passage), implied)})
        sentences, terms = self._by_sentence(passage, hits), passage.tokens.terms
        covered = np.array([self._share(own) for own in sentences], np.float32)
        stored, title = passage.stored, passage.title_terms
        features = {
            "sentence": float(covered.max()),
            "first sentence": float(covered[0]),
            "two sentences": max(
                map(self._share, map(set.union, sentences, [*sentences[1:], set()]))
            ),
            **{f"window {size}": self._window(hits, size) for size in _WINDOWS},
            **self._in_order(passage),
            **self._by_sound(passage, {term for _, term in hits}),
            "letters": sum(gram in passage.sound for gram in self._grams) / len(self._grams),
            "its words asked": len({term for _, term in hits}) / max(1, len(passage.places)),
            "words": math.log(1 + len(terms)) / 5,
            "is a heading": stored.paragraph.is_heading,
            "is short": len(terms) < 8,
            "leads into a list": passage.text.endswith(":"),
            "opens its document": 1 / stored.paragraph.number,
            "is spoken": passage.is_spoken,
            "title's words asked": len(title.intersection(self._question.tokens.terms))
            / max(1, len(title)),
        }
        fits = covered.copy()
        if when := self._question.when:
            topic = [self._share(own - title - self._question.time_terms) for own in sentences]
            timely = np.zeros_like(fits)
            for period in passage.periods:
                own = passage.sentence_of(period.at)
                timely[own] = max(timely[own], fit(period, when))
            fits = np.asarray(timely * (_OFF_TOPIC + np.array(topic)) + topic, np.float32)
            features |= time_features(passage, when)
            features |= {"time": 1, "time: sentence": float((timely * topic).max())}
            features["time: rest of the sentence"] = max(topic)
        features |= self._of_kind(passage, passage.sentences[int(fits.argmax())])
        return Contender(passage, features, fits)

    def _share(self, terms: set[str]) -> float:
        return math.fsum(self._shares[term] for term in terms)

    def _by_sentence(self, passage: Passage, hits: list[tuple[int, str]]) -> list[set[str]]:
        found: list[set[str]] = [set() for _ in passage.sentences]
        for place, term in hits:
            found[passage.sentence_of(place)].add(term)
        return found

    def _window(self, hits: list[tuple[int, str]], size: int) -> float:
        counts, best, share, start = dict.fromkeys(self._shares, 0), 0.0, 0.0, 0
        for place, term in hits:
            share += self._shares[term] if not counts[term] else 0
            counts[term] += 1
            while hits[start][0] <= place - size:
                counts[old := hits[start][1]] -= 1
                share -= self._shares[old] if not counts[old] else 0
                start += 1
            best = max(best, share)
        return best

    def _in_order(self, passage: Passage) -> dict[str, float]:
        """How much of the question stands in the paragraph as it is worded."""
        terms, places = self._question.tokens.terms[:100], passage.places
        runs: dict[int, int] = {}
        longest, in_runs = 0, {2: 0.0, 3: 0.0}
        for term in terms:
            runs = {place: runs.get(place - 1, 0) + 1 for place in places.get(term, ())}
            longest = max(longest, own := max(runs.values(), default=0))
            for size in in_runs:
                if own >= size:
                    in_runs[size] += self._shares.get(term, 0) + _ANY_RUN / len(terms)
        near = adjacent = 0.0
        for one, other in pairwise(self._content[:100]):
            if one in places and other in places:
                gaps = {b - a for a in places[one][:20] for b in places[other][:20]}
                weight = (self._shares[one] + self._shares[other]) / 2
                near += weight if any(0 < abs(gap) <= 6 for gap in gaps) else 0
                adjacent += weight if gaps & {1, 2} else 0
        return {
            "longest phrase": math.log(1 + longest) / 2,
            "phrases of two": in_runs[2],
            "phrases of three": in_runs[3],
            "phrases": adjacent,
            "near pairs": near,
        }

    def _by_sound(self, passage: Passage, matched: set[str]) -> dict[str, float]:
        """What is met, if only by its sound; and what is not, even by the title or a heading."""
        met = {
            term: 1.0 if term in matched else self._heard(term, passage) for term in self._shares
        }
        own = [term for term in met if term not in passage.context_terms]
        unmet = {term: 1 - met[term] for term in own}
        topic = unmet.keys() - self._question.time_terms
        return {
            "covered, by sound": math.fsum(self._shares[term] * met[term] for term in met),
            "unmet names": sum(unmet.get(term, 0) for term in self._names)
            / max(1, len(self._names)),
            "unmet words' rarest": max((self._shares[x] * unmet[x] for x in topic), default=0),
            "unmet words": sum(unmet.values()) / max(1, len(unmet)),
            "only its title's words": bool(own) and not any(met[term] for term in own),
        }

    def _heard(self, term: str, passage: Passage) -> float:
        if not 5 <= len(sound := self._sounds.get(term, "")) <= len(passage.sound):
            return 0.0
        ratio = fuzz.partial_ratio(sound, passage.sound, score_cutoff=_SOUNDS_ALIKE)
        return max(0.0, ratio - _SOUNDS_ALIKE) / (100 - _SOUNDS_ALIKE)

    def _of_kind(self, passage: Passage, sentence: range) -> dict[str, float]:
        """Whether the paragraph, and its best sentence, have the kind of thing asked for."""
        kind, terms = self._question.kind, passage.tokens.terms
        if cue := TELLING.get(kind):
            in_sentence = cue.search(passage.said(sentence).lower())
            return {
                "explains": 1,
                "explains: in the paragraph": bool(cue.search(passage.lower)),
                "explains: in the sentence": bool(in_sentence),
            }
        if kind == "time":
            places = [period.at for period in passage.periods]
        elif kind == "count":
            places = [at for at, term in enumerate(terms) if term[0].isdigit()]
        else:
            places = passage.capitals
        places = [at for at in places if terms[at] not in self._shares]
        tag = "figure" if kind in ("time", "count") else "name" if kind in WITH_SPANS else "other"
        return {
            tag: 1,
            f"{tag}: in the paragraph": bool(places),
            f"{tag}: in the sentence": any(at in sentence for at in places),
        }
