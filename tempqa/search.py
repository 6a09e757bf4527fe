"""From a question to its ranked candidates: by its grammar first, and by its gist if that fails."""

from collections.abc import Sequence
from dataclasses import replace

from tempqa.answer import Ranked, rank
from tempqa.errors import InputError
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.link import Candidate, Hints, Linker, Unlinked
from tempqa.link.weights import score
from tempqa.logic import parse
from tempqa.reason import Reasoner
from tempqa.result import Steps
from tempqa.settings import Settings
from tempqa.supplied import Supplied
from tempqa.understand import Reading, understand
from tempqa.understand.foreign import in_own_frames
from tempqa.weights import Model, Wordings

_GOOD_ENOUGH = -1.5  # a loose link seldom scores more
_NEXT_BEST = 0.3  # the cost of each step down a list of supplied λs


class Search:
    """Serves one question."""

    def __init__(
        self, kb: KnowledgeBase, settings: Settings, wordings: Wordings, model: Model
    ) -> None:
        self._kb, self._settings, self._wordings, self._model = kb, settings, wordings, model
        self._reasoner = Reasoner(kb, settings)
        #: Why the question could not be linked word for word, if it could not.
        self.failure: Unlinked | None = None

    def candidates(self, question: str, supplied: Supplied, *, run_all: bool) -> list[Ranked]:
        """Raises Unlinked if there are none."""
        names, is_bound = self._kb.lexicon.whole_names, "kb-lambda" in supplied.given
        written = _written_beside(supplied) if is_bound else _supplied_readings(supplied)
        readings = understand(question, names) if written is None else written
        steps = Steps(str(readings[0].shown) if readings else None)
        linker = Linker(self._kb, self._reasoner.members, self._wordings)
        if not is_bound:
            steps = self._hint(linker, readings, supplied, steps)
        if bound := supplied.texts("kb-lambda", steps):
            shown = readings[0].shown if readings else None
            readings = written = [replace(r, written=shown or r.written) for r in _parsed(bound)]
            linker.hints = Hints()

        found = self._linked(linker, readings, loosely=False)
        ranked = self._ranked(found, run_all, is_written=written is not None)
        is_settled = any(r.answers and score(r.features) >= _GOOD_ENOUGH for r in ranked)
        if not (bound or is_settled):
            gists = understand(question, names, loosely=True) if written is None else written
            known = {candidate.expression for candidate in found}
            found += [
                c for c in self._linked(linker, gists, loosely=True) if c.expression not in known
            ]
            ranked = self._ranked(found, run_all, is_written=written is not None)
        if not ranked:
            raise self.failure or Unlinked("The question was not understood.", None)
        return ranked

    def _hint(
        self, linker: Linker, readings: Sequence[Reading], supplied: Supplied, steps: Steps
    ) -> Steps:
        """Hand the linker the entities and relations that are supplied."""
        entities = supplied.links("entities", steps)
        is_wanted = supplied.is_swapped("relations") or supplied.is_swapped("kb-lambda")
        own = (
            linker.likeliest_entities(readings[0].expression)
            if is_wanted and readings and entities is None
            else ()
        )
        steps = replace(steps, entities=entities or own)
        relations = supplied.links("relations", steps)
        linker.hints = Hints(
            entities, None if relations is None else frozenset(r.iri for r in relations)
        )
        return replace(steps, relations=relations or ())

    def _linked(
        self, linker: Linker, readings: Sequence[Reading], loosely: bool
    ) -> list[Candidate]:
        try:
            return linker.link(readings, loosely=loosely) if readings else []
        except Unlinked as failure:
            self.failure = self.failure or failure
            return []

    def _ranked(self, found: list[Candidate], run_all: bool, *, is_written: bool) -> list[Ranked]:
        if not found:
            return []
        try:
            return rank(
                found, self._reasoner, self._kb, self._settings, self._model, run_all=run_all
            )
        except InputError as fault:
            if is_written:
                raise
            message = f"The question is of a kind that tempqa cannot compute. {fault}"
            self.failure = Unlinked(message, found[0].neutral)
            return []


def _supplied_readings(supplied: Supplied) -> list[Reading] | None:
    if "lambda" not in supplied.given and (graphs := supplied.texts("amr", Steps())):
        from tempqa.understand.amr import read_amr  # penman is slow to import

        return read_amr(graphs[0])
    texts = supplied.texts("lambda", Steps())
    return _parsed(texts) if texts else None


def _written_beside(supplied: Supplied) -> list[Reading]:
    """With a KB-specific λ given, the other is only for show, and a fault in it costs nothing."""
    try:
        return (
            _parsed(supplied.texts("lambda", Steps()) or ()) if "lambda" in supplied.given else []
        )
    except InputError:
        return []


def _parsed(texts: Sequence[str]) -> list[Reading]:
    expressions = enumerate(map(parse, texts))
    return [Reading(in_own_frames(one), _NEXT_BEST * place, one) for place, one in expressions]
