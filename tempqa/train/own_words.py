"""Learns a user's own words for relations, from answers alone.

Where a question is missed, the labels that its words fit poorly are lifted, a few at a time. A
pair is learned if that often leads to the gold answer.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from msgspec import Struct, field

from tempqa.answer import Ranked
from tempqa.api.setup import Setup
from tempqa.evaluation.questions.formats import Example
from tempqa.evaluation.scores.matching import DateRule
from tempqa.link.binding.context import GOOD_FIT
from tempqa.train.deciding import LEAST_MERIT, guess_of
from tempqa.train.trying import Examiner, Trial
from tempqa.weights.decision import Decision, Floors, wording_of

#: A wording, and the label of a relation, a class or a post.
Pair = tuple[str, str]

_TRIED_FIT = 0.9
#: Fewer than the routes that the linker follows, so that each of them gives a candidate.
_LABELS_AT_ONCE = 3
_MOST_LABELS = 24
#: One answer may be right by chance.
_LEAST_QUESTIONS = 2
_LEAST_CHANCE = 0.3
_RIGHT_BY_CHANCE = frozenset(("true", "false", "yes", "no", "0", "1"))


class Study(Struct, frozen=True):
    trial: Trial
    #: The pairs that came up, and fitted poorly.
    doubted: frozenset[Pair] = frozenset()
    #: Those of them that it speaks for or against; and those that it speaks for.
    tested: frozenset[Pair] = frozenset()
    helpful: frozenset[Pair] = frozenset()


class _Listening(Decision, frozen=True):
    """Notes the poor fits that the linker meets."""

    doubted: dict[Pair, float] = field(default_factory=dict)

    def lifted(self, words: str, label: str, fit: float) -> float:
        if (own := super().lifted(words, label, fit)) < GOOD_FIT:
            self.doubted[wording_of(words), label] = own
        return own


class Student:
    def __init__(self, setup: Setup, rule: DateRule, model: Decision) -> None:
        self._examiner, self._model = Examiner(setup, rule, model), model

    def __call__(self, example: Example) -> Study:
        model = self._model
        listening = _Listening(model.weights, model.none, model.threshold, model.wordings)
        ranked = self._examiner.attempted(example, listening)
        trial, doubted = self._examiner.marked(example, ranked), frozenset(listening.doubted)
        if _RIGHT_BY_CHANCE.issuperset(answer.lower() for answer in example.answers):
            return Study(trial, doubted)
        guess = guess_of(trial, model)
        if guess and guess.is_right and guess.confidence >= model.threshold:
            return Study(trial, doubted, doubted, doubted & self._behind_gold(example, ranked))
        tested, helpful = set[Pair](), set[Pair]()
        for pairs in _batches(listening.doubted):
            lifting = model.knowing(_floors(dict.fromkeys(pairs, _TRIED_FIT)))
            tested |= pairs
            helpful |= pairs & self._behind_gold(
                example, self._examiner.attempted(example, lifting)
            )
        return Study(trial, doubted, frozenset(tested), frozenset(helpful))

    def _behind_gold(self, example: Example, ranked: Iterable[Ranked]) -> set[Pair]:
        """The links of the best candidate that is right."""
        ran = [one for one in ranked if one.outcome]
        for one, tried in zip(ran, self._examiner.marked(example, ran).candidates, strict=True):
            if tried.merit >= LEAST_MERIT:
                links = (*one.candidate.relations, *one.candidate.entities)
                return {(wording_of(link.words), link.label) for link in links}
        return set()


def learned_wordings(studies: Collection[Study]) -> Floors:
    tested = Counter(pair for study in studies for pair in study.tested)
    helped = Counter(pair for study in studies for pair in study.helpful)
    chances = {
        pair: round(count / (tested[pair] + 1), 2)
        for pair, count in helped.items()
        if count >= _LEAST_QUESTIONS
    }
    return _floors({pair: chance for pair, chance in chances.items() if chance >= _LEAST_CHANCE})


def is_affected(study: Study, wordings: Floors) -> bool:
    """Whether its question may have other candidates with these."""
    words = {word for wording, _ in study.doubted for word in (wording, *wording.split())}
    return not words.isdisjoint(wordings)


def _batches(fits: Mapping[Pair, float]) -> Iterator[set[Pair]]:
    """The likeliest labels first."""
    ranked = sorted(fits, key=lambda pair: (-fits[pair], pair))
    labels = list(dict.fromkeys(label for _, label in ranked))[:_MOST_LABELS]
    for at in range(0, len(labels), _LABELS_AT_ONCE):
        yield {pair for pair in fits if pair[1] in labels[at : at + _LABELS_AT_ONCE]}


def _floors(chances: Mapping[Pair, float]) -> Floors:
    floors: dict[str, dict[str, float]] = defaultdict(dict)
    for (wording, label), chance in chances.items():
        floors[wording][label] = chance
    return dict(floors)
