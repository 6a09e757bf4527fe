"""The one model that ranks whole candidates, with "none of these" among them."""

import json
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from tempqa.common.copying import replace
from tempqa.common.errors import InputError
from tempqa.common.files import checksum, read_text
from tempqa.common.text import stems
from tempqa.weights import formats
from tempqa.weights.folds import fingerprint

_SHIPPED = Path(__file__).parent / "decision.json"

Features = Mapping[str, float]
#: For some words, by their `wording_of`, the least that they fit each label.
Floors = Mapping[str, Mapping[str, float]]


def wording_of(words: str) -> str:
    return " ".join(stems(words))


class Decision(Struct, frozen=True):
    #: A feature that is not among them counts for 0.
    weights: Mapping[str, float]
    #: The score of giving no answer.
    none: float
    threshold: float
    #: A user's own words for relations, classes and posts.
    wordings: Floors = {}

    def score(self, features: Features) -> float:
        weights = self.weights
        return sum(weights.get(name, 0.0) * value for name, value in features.items())

    def lifted(self, words: str, label: str, fit: float) -> float:
        """The similarity's `fit`, or more if the words were learned: as a phrase, or one by one."""
        if not (self.wordings and (each := stems(words))):
            return fit
        whole, *alone = (
            self.wordings.get(key, {}).get(label, 0.0) for key in (wording_of(words), *each)
        )
        return max(fit, whole, sum(alone) / len(alone))

    def labels_for(self, words: str) -> list[str]:
        """Those that the words were learned for, likeliest first."""
        keys = (wording_of(words), *stems(words)) if self.wordings else ()
        labels = {label for key in keys for label in self.wordings.get(key, ())}
        return sorted(labels, key=lambda label: (-self.lifted(words, label, 0.0), label))

    def knowing(self, wordings: Floors) -> "Decision":
        """With these beside its own. Where both have a pair, the new one holds."""
        added = {key: {**self.wordings.get(key, {}), **new} for key, new in wordings.items()}
        return replace(self, wordings={**self.wordings, **added})


class Decisions(Struct, frozen=True):
    """What `tempqa train` learns from questions on graphs and tables."""

    model: Decision
    #: For cross-validation: the nth was trained without the questions of fold n.
    folds: tuple[Decision, ...] = ()
    #: The fold of each question that `model` was trained on, by its fingerprint.
    questions: Mapping[str, int] = {}
    #: The fingerprints of what no fold leaves out, since the weights at the start had seen it.
    inherited: frozenset[str] = frozenset()
    format: int = formats.DECISION_FORMAT

    def __post_init__(self) -> None:
        if self.folds and not set(self.questions.values()) <= set(range(len(self.folds))):
            raise ValueError("there is not one model for each fold")
        for model in (self.model, *self.folds):
            floors = (floor for own in model.wordings.values() for floor in own.values())
            if not all(0 <= share <= 1 for share in (model.threshold, *floors)):
                raise ValueError("a probability is not from 0 to 1")

    def held_out(self, question: str) -> Decision:
        """A model that was trained on neither this question nor its table."""
        fold = self.questions.get(fingerprint(question))
        return self.model if fold is None or not self.folds else self.folds[fold]

    def seen(self, *, is_cross_validated: bool = False) -> frozenset[str]:
        """The fingerprints of the questions that would be answered by a model that knows them."""
        if is_cross_validated and self.folds:
            return self.inherited
        return self.inherited.union(self.questions)

    def to_text(self) -> str:
        encoded = msgspec.json.encode(self, order="sorted")
        return msgspec.json.format(encoded, indent=1).decode() + "\n"


class NamedDecisions(Struct, frozen=True):
    decisions: Decisions
    #: The file's name, and the start of a checksum of all that is taken from it or in its place.
    name: str


def load_decisions(path: Path | None = None) -> NamedDecisions:
    """The shipped ones, unless a file is named. They also serve for what that lacks."""
    return _read(path, read_text(path)) if path else _shipped()


def shipped_decisions() -> Decisions:
    return _shipped().decisions


@cache
def _shipped() -> NamedDecisions:
    """Its checksum covers the weights for documents too."""
    text = _SHIPPED.read_text(encoding="utf-8")
    name = f"shipped@{checksum(text + formats.SHIPPED_PASSAGES.read_text(encoding='utf-8'))}"
    return NamedDecisions(msgspec.json.decode(text, type=Decisions), name)


@lru_cache(maxsize=4)  # an evaluation opens a pipeline for each table
def _read(path: Path, text: str) -> NamedDecisions:
    with formats.faults_of(path):
        if formats.has_a_decision(table := json.loads(text)):
            own = msgspec.json.decode(text, type=Decisions)
            return NamedDecisions(own, f"{path}@{checksum(text)}")
        if (found := table["format"]) == formats.FIRST_FORMAT:
            return NamedDecisions(_migrated(table), f"{path}@{checksum(text + _shipped().name)}")
        if found == formats.DECISION_FORMAT:
            raise ValueError("it has no decision")
    raise InputError(
        f"{path} has format {found}, and this tempqa reads up to {formats.DECISION_FORMAT}. "
        "Upgrade tempqa."
    )


def _migrated(table: Mapping[str, Any]) -> Decisions:
    """Of format 1, only the wordings still apply: its models weigh features that are gone."""
    shipped = shipped_decisions()
    if table.keys() in ({"format", "tables"}, {"format", "passages"}):
        return shipped
    wordings = {
        word: {label: float(chance) for label, chance in chances.items()}
        for word, chances in table["wordings"].items()
    }
    model, *folds = (one.knowing(wordings) for one in (shipped.model, *shipped.folds))
    inherited = shipped.inherited.union(table["wording_questions"].split())
    return Decisions(model, tuple(folds), shipped.questions, inherited)
