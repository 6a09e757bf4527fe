"""From a question to its ranked candidates: by its grammar, then by a table's rows or its gist."""

from collections.abc import Sequence

from tempqa.answer import Ranked, rank
from tempqa.answer.confidence import doubts
from tempqa.copying import replace
from tempqa.errors import InputError
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.link import Candidate, Corrections, Hints, Linker, Unlinked
from tempqa.link.weights import GOOD_ENOUGH, score
from tempqa.reason import Reasoner
from tempqa.result import Result, Steps
from tempqa.search.written import parsed, supplied_readings, written_beside
from tempqa.settings import Settings
from tempqa.supplied import Supplied
from tempqa.understand import Reading, understand
from tempqa.understand.reader import MAX_CHARACTERS
from tempqa.weights import Model, Wordings
from tempqa.weights.tables import TableModel, TableWeights

_LOOSENED = 3
_NONE = Corrections()


class Unreadable(Exception):
    """The grammar rejects the question, as it does one with an impossible date."""

    def __init__(self, fault: InputError) -> None:
        self.fault = fault


class Search:
    """Serves one question. pipeline.py calls its public methods, in their order here."""

    def __init__(
        self,
        question: str,
        supplied: Supplied,
        kb: KnowledgeBase,
        settings: Settings,
        wordings: Wordings,
        model: Model,
        corrections: Corrections = _NONE,
        *,
        run_all: bool = False,
    ) -> None:
        self.question, self.supplied, self.kb, self.settings = question, supplied, kb, settings
        #: That by which the candidates were ranked.
        self.model = model
        #: Why the question could not be linked word for word, if it could not.
        self.failure: Unlinked | None = None
        self._corrections, self.reasoner = corrections, Reasoner(kb, settings)
        self._linker = Linker(kb, self.reasoner.members, wordings, corrections)
        self._run_all = run_all or supplied.is_swapped("rank")
        # Whether any λ came from outside, and whether a KB-specific one did.
        self._is_written = self._is_bound = False

    def understand(self) -> list[Reading]:
        """By the grammar, unless they are supplied. Raises Unreadable."""
        supplied = self.supplied
        is_given = "kb-lambda" in supplied.given
        written = written_beside(supplied) if is_given else self._supplied_readings()
        try:
            readings = self._readings(self.question) if written is None else written
        except InputError as fault:
            raise Unreadable(fault) from None
        steps = Steps(str(readings[0].shown) if readings else None)
        steps = steps if is_given else self._hint(readings, steps)
        if bound := supplied.texts("kb-lambda", steps):
            shown = readings[0].shown if readings else None
            readings = [replace(one, written=shown or one.written) for one in parsed(bound)]
            self._linker.hints = Hints()
        self._is_bound, self._is_written = bool(bound), bool(bound) or written is not None
        self._corrections.check_words(self.question, readings)
        return readings

    def link(self, readings: Sequence[Reading], *, loosely: bool = False) -> list[Candidate]:
        try:
            return self._linker.link(readings, loosely=loosely) if readings else []
        except Unlinked as failure:
            self.failure = self.failure if loosely else failure
            return []

    def reason(self, found: list[Candidate]) -> list[Ranked]:
        if not found:
            return []
        try:
            return rank(
                found, self.reasoner, self.kb, self.settings, self.model, run_all=self._run_all
            )
        except InputError as fault:
            if self._is_written:
                raise
            message = f"The question is of a kind that tempqa cannot compute. {fault}"
            self.failure = Unlinked(message, found[0].neutral)
            return []

    def by_rows(self, ranked: list[Ranked]) -> list[Ranked]:
        """Nothing, if the grammar's candidates, or its reason for having none, say more."""
        return [] if self._is_written else self._by_rows(ranked)

    def by_gist(
        self, readings: list[Reading], found: list[Candidate], ranked: list[Ranked]
    ) -> list[Ranked]:
        """`ranked`, with loose links too unless one is good. Raises Unlinked if there are none."""
        is_written = self._is_written
        is_good = any(r.answers and score(r.features) >= GOOD_ENOUGH for r in ranked)
        if not (self._is_bound or is_good) and (self.kb.has_rdf or is_written):
            # The grammar's own readings are trusted further only with help from outside.
            is_helped = is_written or self._linker.hints != Hints()
            looser = [] if is_written else self._readings(self.question, loosely=True)
            looser = sorted(looser + readings[:_LOOSENED] * is_helped, key=lambda one: one.cost)
            known = {candidate.expression for candidate in found}
            loose = [c for c in self.link(looser, loosely=True) if c.expression not in known]
            ranked = self.reason(found + loose)
        if not ranked:
            raise self.failure or Unlinked("The question was not understood.", None)
        return ranked

    def by_rows_alone(self, fault: InputError) -> list[Ranked]:
        """In a table, what looks like a bad date may be a cell. If it is not, raises `fault`."""
        if len(self.question) <= MAX_CHARACTERS and (own := self._by_rows([], only_if_sure=True)):
            return own
        raise fault

    def dates_anchors_from_text(self, found: list[Ranked] | Unlinked) -> bool:
        """Whether documents dated an anchor that the KB could not, so that a new try is due."""
        return False

    def annotated(self, result: Result) -> Result:
        """The result, with what else the search has to say of it."""
        return result

    @property
    def warnings(self) -> tuple[str, ...]:
        return self.kb.warnings_of_antiquity() if self.reasoner.met_antiquity else ()

    def _readings(self, question: str, *, loosely: bool = False) -> list[Reading]:
        return understand(question, self.kb.lexicon.whole_names, loosely=loosely)

    def _supplied_readings(self) -> list[Reading] | None:
        return supplied_readings(self.supplied)

    def _row_candidates(self, question: str, learned: TableModel) -> list[Candidate]:
        from tempqa.search.rows import row_candidates  # numpy is slow to import

        stages, today = (self._linker, self.reasoner), self.settings.today
        return row_candidates(question, self.kb, *stages, learned, self._corrections, today)

    def _by_rows(self, ranked: list[Ranked], *, only_if_sure: bool = False) -> list[Ranked]:
        question, kb, settings = self.question, self.kb, self.settings
        features = ranked[0].candidate.features if ranked else {"loose_words": 1}
        is_plain = score(features) >= GOOD_ENOUGH and "loose_words" not in features
        # Where each row has one date, the grammar leaves ties that the order of the rows settles.
        if not kb.sheets or (is_plain and (kb.has_rdf or any(s.has_ranges for s in kb.sheets))):
            return []
        from tempqa.search.rows import no_such_rows  # numpy is slow to import

        learned = TableWeights.load(settings.weights).model(question * settings.cross_validate)
        model, found = learned.for_ranking, self._row_candidates(question, learned)
        own = rank(found, self.reasoner, kb, settings, model) if found else []
        is_sure = bool(own) and model.probability(doubts(own[0], own, model)) >= model.threshold
        if not is_sure and (only_if_sure or kb.has_rdf or is_plain):
            return []
        if not own:
            raise Unlinked(no_such_rows(question, kb, settings.today), None)
        self.model, self.failure = model, None
        return own

    def _hint(self, readings: Sequence[Reading], steps: Steps) -> Steps:
        """Hand the linker the entities and relations that are supplied."""
        supplied = self.supplied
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
