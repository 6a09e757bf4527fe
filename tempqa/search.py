"""From a question to its ranked candidates: by its grammar, then by a table's rows or its gist."""

from collections.abc import Sequence
from dataclasses import replace

from tempqa.answer import Ranked, rank
from tempqa.answer.confidence import doubts
from tempqa.errors import InputError
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.link import Candidate, Corrections, Hints, Linker, Unlinked
from tempqa.link.weights import GOOD_ENOUGH, score
from tempqa.logic import parse
from tempqa.reason import Reasoner
from tempqa.result import Result, Steps
from tempqa.settings import Settings
from tempqa.supplied import Supplied
from tempqa.table_weights import TableModel, load_table_weights
from tempqa.understand import Reading, understand
from tempqa.understand.foreign import in_own_frames
from tempqa.understand.reader import MAX_CHARACTERS
from tempqa.weights import Model, Wordings

_LOOSENED = 3
_NONE = Corrections()
_NEXT_BEST = 0.3  # the cost of each step down a list of supplied λs


class Search:
    """Serves one question."""

    def __init__(
        self,
        kb: KnowledgeBase,
        settings: Settings,
        wordings: Wordings,
        model: Model,
        corrections: Corrections = _NONE,
    ) -> None:
        self._kb, self._settings = kb, settings
        #: That by which the candidates were ranked.
        self.model = model
        self._corrections, self.reasoner = corrections, Reasoner(kb, settings)
        self._linker = Linker(kb, self.reasoner.members, wordings, corrections)
        #: Why the question could not be linked word for word, if it could not.
        self.failure: Unlinked | None = None

    @property
    def warnings(self) -> tuple[str, ...]:
        return self._kb.warnings_of_antiquity() if self.reasoner.met_antiquity else ()

    def candidates(self, question: str, supplied: Supplied, *, run_all: bool) -> list[Ranked]:
        """Raises Unlinked if there are none."""
        is_bound = "kb-lambda" in supplied.given
        written = _written_beside(supplied) if is_bound else self._supplied_readings(supplied)
        try:
            readings = self._readings(question) if written is None else written
        except InputError:  # in a table, what looks like a bad date may be a cell
            if len(question) <= MAX_CHARACTERS and (
                by_rows := self._by_rows(question, [], only_if_sure=True)
            ):
                return by_rows
            raise
        steps = Steps(str(readings[0].shown) if readings else None)
        steps = steps if is_bound else self._hint(readings, supplied, steps)
        if bound := supplied.texts("kb-lambda", steps):
            shown = readings[0].shown if readings else None
            readings = [replace(one, written=shown or one.written) for one in _parsed(bound)]
            self._linker.hints = Hints()
        is_written = bool(bound) or written is not None
        self._corrections.check_words(question, readings)

        found = self._linked(readings, loosely=False)
        ranked = self._ranked(found, run_all, is_written)
        if not is_written and (by_rows := self._by_rows(question, ranked)):
            return by_rows
        is_good = any(r.answers and score(r.features) >= GOOD_ENOUGH for r in ranked)
        if not (bound or is_good) and (self._kb.has_rdf or is_written):
            # The grammar's own readings are trusted further only with help from outside.
            is_helped = is_written or self._linker.hints != Hints()
            looser = [] if is_written else self._readings(question, loosely=True)
            looser = sorted(looser + readings[:_LOOSENED] * is_helped, key=lambda one: one.cost)
            known = {candidate.expression for candidate in found}
            found += [c for c in self._linked(looser, loosely=True) if c.expression not in known]
            ranked = self._ranked(found, run_all, is_written)
        if not ranked:
            raise self.failure or Unlinked("The question was not understood.", None)
        return ranked

    def concluded(self, result: Result) -> Result:
        """The result, with what else the search has to say of it."""
        return result

    def _readings(self, question: str, *, loosely: bool = False) -> list[Reading]:
        return understand(question, self._kb.lexicon.whole_names, loosely=loosely)

    def _supplied_readings(self, supplied: Supplied) -> list[Reading] | None:
        return _supplied_readings(supplied)

    def _row_candidates(self, question: str, learned: TableModel) -> list[Candidate]:
        from tempqa.row_search import row_candidates  # numpy is slow to import

        stages, today = (self._linker, self.reasoner), self._settings.today
        return row_candidates(question, self._kb, *stages, learned, self._corrections, today)

    def _by_rows(
        self, question: str, ranked: list[Ranked], *, only_if_sure: bool = False
    ) -> list[Ranked]:
        """Nothing, if the grammar's candidates, or its reason for having none, say more."""
        kb, settings = self._kb, self._settings
        features = ranked[0].candidate.features if ranked else {"loose_words": 1}
        is_plain = score(features) >= GOOD_ENOUGH and "loose_words" not in features
        # Where each row has one date, the grammar leaves ties that the order of the rows settles.
        if not kb.sheets or (is_plain and (kb.has_rdf or any(s.has_ranges for s in kb.sheets))):
            return []
        from tempqa.row_search import no_such_rows  # numpy is slow to import

        learned = load_table_weights(settings.weights).model(question * settings.cross_validate)
        model, found = learned.for_ranking, self._row_candidates(question, learned)
        own = rank(found, self.reasoner, kb, settings, model) if found else []
        is_sure = bool(own) and model.probability(doubts(own[0], own, model)) >= model.threshold
        if not is_sure and (only_if_sure or kb.has_rdf or is_plain):
            return []
        if not own:
            raise Unlinked(no_such_rows(question, kb, settings.today), None)
        self.model, self.failure = model, None
        return own

    def _hint(self, readings: Sequence[Reading], supplied: Supplied, steps: Steps) -> Steps:
        """Hand the linker the entities and relations that are supplied."""
        entities = supplied.links("entities", steps)
        is_wanted = supplied.is_swapped("relations") or supplied.is_swapped("kb-lambda")
        if entities is not None:
            steps = replace(steps, entities=entities)
        elif is_wanted and readings:
            steps = replace(steps, entities=self._linker.likeliest_entities(readings[0].expression))
        relations = supplied.links("relations", steps)
        iris = None if relations is None else frozenset(link.iri for link in relations)
        self._linker.hints = Hints(entities, iris)
        return replace(steps, relations=relations or ())

    def _linked(self, readings: Sequence[Reading], *, loosely: bool) -> list[Candidate]:
        try:
            return self._linker.link(readings, loosely=loosely) if readings else []
        except Unlinked as failure:
            self.failure = self.failure if loosely else failure
            return []

    def _ranked(self, found: list[Candidate], run_all: bool, is_written: bool) -> list[Ranked]:
        if not found:
            return []
        try:
            return rank(found, self.reasoner, self._kb, self._settings, self.model, run_all=run_all)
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
    """Raises InputError only if every one is malformed."""
    readings, faults = [], []
    for place, text in enumerate(texts):
        try:
            readings.append(Reading(in_own_frames(one := parse(text)), _NEXT_BEST * place, one))
        except InputError as fault:
            faults.append(fault)
    if faults and not readings:
        raise faults[0]
    return readings
