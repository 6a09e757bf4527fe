"""The values of stages that come from outside: given with a question, or by the user's classes."""

import importlib
import importlib.util
import math
import sys
import traceback
from collections.abc import Callable, Mapping
from functools import partial
from numbers import Real
from pathlib import Path
from typing import Any

from tempqa.common.errors import InputError, TempQAError
from tempqa.kb.engines.foreign import run_foreign
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.result.records import Link, Steps
from tempqa.settings import GIVEN_STAGES, NamedStage, Settings, check_stage
from tempqa.sparql.terms import is_an_iri

IN_PLACE_OF_WORDS = frozenset({"amr", "lambda", "kb-lambda", "sparql"})
_MOST_VALUES = 200


class Lookup:
    """What a user's stage may ask of the KB."""

    def __init__(self, kb: KnowledgeBase, settings: Settings) -> None:
        self._kb, self._settings = kb, settings

    def find(self, name: str) -> list[Link]:
        """The entities that `name` may stand for, best first."""
        self._kb.lexicon.look_closer([name])
        hits = self._kb.lexicon.find([name])[name]
        labels = self._kb.labels([hit.entity for hit in hits])
        return [Link(name, hit.entity, labels[hit.entity], hit.quality) for hit in hits]

    def select(self, sparql: str) -> list[dict[str, str]]:
        """The rows of a query. The KB's own prefixes need no declaring."""
        _, rows = run_foreign(self._kb, sparql, self._settings.today)
        return [{name: term.value for name, term in row.items()} for row in rows]


#: It gives its stage's value, from the question and the earlier steps; or None, to leave it.
Stage = Callable[[str, Steps, Lookup], Any]


def load_stage(named: NamedStage) -> Stage:
    """A class is made once, with the arguments. A function gets them at each call."""
    source, _, attribute = named.name.rpartition(":")
    try:
        if source.endswith(".py"):
            alias = f"tempqa_stage_{Path(source).stem}"
            spec = importlib.util.spec_from_file_location(alias, source)
            assert spec and spec.loader
            module = sys.modules[alias] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(module)
        else:
            module = importlib.import_module(source)
        found = getattr(module, attribute)
        made = partial(found, **named.arguments)
        stage: Stage = made() if isinstance(found, type) else made
    except Exception as error:  # her code may raise anything
        raise InputError(f"The stage {named.name} cannot be made: {error!r}.") from error
    if not callable(stage):
        raise InputError(f"The stage {named.name} has no __call__(self, question, steps, kb).")
    return stage


def checked_stages(stages: Mapping[str, Stage]) -> dict[str, Stage]:
    for name, stage in stages.items():
        check_stage(name)
        if isinstance(stage, type) or not callable(stage):
            raise InputError(
                f"The stage {name} has to be a function of (question, steps, kb), or an object "
                "that can be called so."
            )
    return dict(stages)


class Supplied:
    """Serves one question. Each method gives None if nobody supplies its stage."""

    def __init__(
        self,
        question: str,
        given: Mapping[str, Any],
        stages: Mapping[str, Stage],
        kb: KnowledgeBase,
        settings: Settings,
    ) -> None:
        if unknown := sorted(given.keys() - set(GIVEN_STAGES)):
            raise InputError(f"There is no stage {unknown[0]!r}: only {', '.join(GIVEN_STAGES)}.")
        self.given = {stage: value for stage, value in given.items() if value is not None}
        self._question, self._stages, self._kb = question, stages, kb
        self._lookup = Lookup(kb, settings)

    @property
    def has_a_reading(self) -> bool:
        """If so, the question's words are not read."""
        return not self.given.keys().isdisjoint(IN_PLACE_OF_WORDS)

    def is_swapped(self, stage: str) -> bool:
        return stage in self._stages

    def texts(self, stage: str, steps: Steps) -> list[str] | None:
        """One text or several, best first."""
        values = self._values(stage, steps)
        if values is not None and not (values and all(isinstance(v, str) for v in values)):
            raise InputError(f"The value of the stage {stage} is not a text, or a list of some.")
        return values

    def links(self, stage: str, steps: Steps) -> tuple[Link, ...] | None:
        if (values := self._values(stage, steps)) is None:
            return None
        pairs = [self._link(stage, value) for value in values]
        labels = self._kb.labels({iri for _, iri in pairs})
        return tuple(Link(words, iri, labels[iri], 1.0) for words, iri in pairs)

    def numbers(self, stage: str, steps: Steps, count: int) -> list[float] | None:
        if (values := self._values(stage, steps)) is None:
            return None
        if len(values) != count or not all(
            isinstance(v, Real) and math.isfinite(v) for v in values
        ):
            raise InputError(
                f"The stage {stage} has to return {count} number{'s' if count > 1 else ''}."
            )
        return list(map(float, values))

    def _values(self, stage: str, steps: Steps) -> list[Any] | None:
        if isinstance(value := self.given.get(stage), InputError):  # its file could not be read
            raise value
        if value is None and stage in self._stages:
            try:
                value = self._stages[stage](self._question, steps, self._lookup)
            except TempQAError:
                raise
            except Exception as error:
                at = traceback.extract_tb(error.__traceback__)[-1]
                where = f"{Path(at.filename).name}, line {at.lineno}"
                raise InputError(f"Your stage {stage} raised {error!r} ({where}).") from error
        value = sorted(value, key=str) if isinstance(value, set | frozenset) else value
        value = getattr(value, "tolist", lambda: value)()  # NumPy's arrays
        if isinstance(value, list | tuple) and len(value) > _MOST_VALUES:
            raise InputError(f"The stage {stage} has more than the limit of {_MOST_VALUES} values.")
        return (
            None if value is None else list(value) if isinstance(value, list | tuple) else [value]
        )

    def _link(self, stage: str, value: Any) -> tuple[str, str]:
        """(words, IRI), from an IRI, a `Link`, its JSON, or one of TempQA-WD's annotations."""
        words, name = link_fields(value)
        iri = self._kb.schema.resolve(name.strip("<>")) if isinstance(name, str) else ""
        if not is_an_iri(iri):
            raise InputError(
                f"Among the {stage}, {str(value)[:80]} has no IRI. "
                f'Give "wd:Q42", or {{"words": ..., "iri": ...}}.'
            )
        return words, self._kb.current(iri)


def link_fields(value: Any) -> tuple[str, Any]:
    if isinstance(value, Link):
        return value.words, value.iri
    if not isinstance(value, dict):
        return "", value
    name = value.get("iri") or value.get("id") or value.get("WIKIDATAID") or value.get("PROP")
    return str(value.get("words") or value.get("mention") or value.get("SURFACEFORM") or ""), name
