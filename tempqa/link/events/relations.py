"""Which of a log's relations a verb may mean. They are near neighbours, so each is one of many."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tempqa.common.text import stems
from tempqa.encoder.overlap import word_matches
from tempqa.encoder.phrases import phrase, words_of
from tempqa.encoder.similarity import fit
from tempqa.link.binding.bindings import Features, surprise
from tempqa.link.binding.context import Context
from tempqa.link.binding.settled import links_for
from tempqa.link.events.vocabulary import vocabulary_of

_KEPT = 5
_REMEMBERED = 32_768
#: To the encoder, lifting a ban is much like imposing one. These words turn an act round.
_UNDOING = frozenset(
    stems(
        """abandon break broke broken cancel cease cut decline deny denial downgrade drop ease end
        halt lift quit recall reduce refuse refusal reject rejection relax remove rescind revoke
        scrap sever stop suspend terminate undo violate withdraw withdrew withdrawn"""
    )
)
_UNDOING_WITH_A_PARTICLE = re.compile(r"\b(call\w* off|turn\w* down|(rul|pull|back)\w* out|away)\b")
_OPPOSED = 0.2


class Meant(NamedTuple):
    relation: str
    features: Features
    #: Among the log's relations.
    share: float


def relations_for(context: Context, words: str) -> list[Meant]:
    """Likeliest first."""
    kb, model, vocabulary = context.kb, context.model, vocabulary_of(context.kb)
    assert kb.log
    if chosen := links_for(words, context.settled.relations):
        return [Meant(link.iri, {}, 1.0) for link in chosen]
    entries, sizes = vocabulary.entries, kb.log.relations
    learned = model.labels_for(words)
    near = [*vocabulary.near_relations(words), *(r for r in entries if entries[r].label in learned)]
    near = [r for r in (*near, *(context.settled.only_relations or ())) if r in entries]
    if not (near := list(filter(context.allows, dict.fromkeys(near)))):
        return []
    likeness = {relation: _likeness(words, entries[relation].names) for relation in near}
    least, runner_up = sorted([1.0, *(own["log_unlike"] for own in likeness.values())])[:2]
    said = stems(" ".join(filter(str.islower, words.split())))  # no name is to be learned
    commonest, described = max(sizes.values()), {}
    for relation, own in likeness.items():
        label = entries[relation].label
        described[relation] = {
            **own,
            "log_outdone": own["log_unlike"] - least,
            "log=lead": max(0.0, runner_up - own["log_unlike"]),
            "log_rarity": math.log(commonest / sizes[relation]),
            **{f"log {word}={label}": 1.0 for word in said},
        }
    scores = np.array([context.score(own) for own in described.values()])
    odds = np.exp(scores - scores.max())
    found = []
    for (relation, own), share in zip(described.items(), odds / odds.sum(), strict=True):
        if (lifted := model.lifted(words, entries[relation].label, share)) > share:
            lexical = {name: value for name, value in own.items() if "=" in name}
            taught = {**lexical, "log=learned": 1.0, "relation_misfit": surprise(lifted)}
            own = max(own, taught, key=context.score)
        found.append(Meant(relation, own, float(lifted)))
    return sorted(found, key=lambda one: -context.score(one.features))[:_KEPT]


@lru_cache(_REMEMBERED)
def _likeness(words: str, names: tuple[str, ...]) -> Features:
    """Of the words and the name that is nearest to them."""
    asked = phrase(words_of(words))
    name = max(
        (phrase(own) for own in map(words_of, names) if own),
        key=lambda one: float(one.vector @ asked.vector),
    )
    cosines = word_matches(asked, name)
    attitudes = _attitude(asked.words), _attitude(name.words)
    is_opposed = _undoes(asked.words) != _undoes(name.words)
    features = {
        "log_opposed": is_opposed,
        "log_misfit": surprise(fit(words, names).same),
        "log_unlike": 1 - float(asked.meaning @ name.meaning) + (_OPPOSED if is_opposed else 0),
        "log_words_unmet": 1 - float(cosines.max(axis=1).mean()),
        "log_name_unsaid": 1 - float(cosines.max(axis=0).mean()),
        "log_no_word_met": 1 - float(cosines.max()),
        "log_attitude_unsaid": bool(attitudes[1]) and not attitudes[0],
        "log_attitude_unmet": bool(attitudes[0]) and not attitudes[1],
    }
    if all(attitudes):
        one, other = (phrase(own).meaning for own in attitudes)
        features["log=attitudes"] = 1.0
        features["log_attitudes_unlike"] = 1 - float(one @ other)
    return features


def _undoes(words: tuple[str, ...]) -> bool:
    said = " ".join(words)
    return not _UNDOING.isdisjoint(stems(said)) or bool(_UNDOING_WITH_A_PARTICLE.search(said))


def _attitude(words: tuple[str, ...]) -> tuple[str, ...]:
    """The "refused" of "refused to meet": that is no meeting."""
    return words[: words.index("to")] if "to" in words[1:-1] and words[0] != "to" else ()
