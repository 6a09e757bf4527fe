"""The search on a KB that has documents behind it, for the anchors that it cannot date.

Such an anchor is taken out of the question, which is then read as any other. In the λ it becomes
`occasion("its words", start, end)`, which is reasoned with as an event of the KB would be.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from tempqa.answer import Ranked
from tempqa.answer.confidence import doubts
from tempqa.copying import replace
from tempqa.errors import InputError
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.link import Candidate, Corrections, Unlinked
from tempqa.logic import And, Call, Lambda, Node, Text, Var, call, conjoin, walk
from tempqa.logic.stated import occasion_term
from tempqa.passages.anchors.occasions import Occasion, Undated, date_occasion, with_paragraphs
from tempqa.passages.collection import Collection
from tempqa.result import Link, Result, answered_if_sure
from tempqa.search.facts import Search
from tempqa.search.stand_ins import CARRIER, dated_words, lone_anchor, with_anchor
from tempqa.settings import Settings
from tempqa.supplied import Supplied
from tempqa.temporal import Precision, Span
from tempqa.text import stems
from tempqa.understand import Reading, understand
from tempqa.understand.anchor_phrases import AnchorPhrase, anchor_phrases
from tempqa.weights import Model, Wordings
from tempqa.weights.tables import TableModel

_READINGS = 3  # of an anchor by itself
_FOR_ROWS = {"overlap": "overlap", "before": "before", "after": "after", "since": "after"}


class _Dated(NamedTuple):
    phrase: AnchorPhrase
    occasion: Occasion

    @property
    def term(self) -> Call:
        return occasion_term(self.phrase.said, self.occasion.span)


class BackedSearch(Search):
    def __init__(
        self,
        docs: Collection,
        question: str,
        supplied: Supplied,
        kb: KnowledgeBase,
        settings: Settings,
        wordings: Wordings,
        model: Model,
        corrections: Corrections,
    ) -> None:
        super().__init__(question, supplied, kb, settings, wordings, model, corrections)
        self._docs, self._own_model = docs, model
        self._dated: list[_Dated] = []
        self._undated: list[Undated] = []
        #: What stands for each name of a written λ.
        self._written: dict[str, Call] = {}

    def dates_anchors_from_text(self, found: list[Ranked] | Unlinked) -> bool:
        best = [] if isinstance(found, Unlinked) else found[:1]
        if not self.supplied.given.keys() & {"lambda", "kb-lambda", "amr"}:
            names = found.entities if isinstance(found, Unlinked) else best[0].candidate.entities
            self._consult(self.question, best, names)
        elif not (best and best[0].answers):
            self._consult_for_written()
        if self._dated:
            self.model, self.failure = self._own_model, None
        return bool(self._dated)

    def annotated(self, result: Result) -> Result:
        if self._undated and not result.answers:
            said = ", and ".join(dict.fromkeys(one.reason for one in self._undated))
            message = f"{result.message} The documents were searched too: they {said}."
            result = replace(result, message=message)
        result = with_paragraphs(result, [one.occasion for one in self._dated])
        warnings = (*result.warnings, *self._docs.warnings)
        if result.answers:
            reasons = (one.reason for one in self._undated if one.is_mentioned)
            warnings += tuple(f"The KB's match is loose, and the documents {r}." for r in reasons)
        if self._dated and result.answers:  # the text may be less sure than the KB
            threshold = self.settings.threshold_or(self.model.threshold)
            result = answered_if_sure(
                result.question, result.answers, result.confidence, threshold, result.steps
            )
        return replace(result, warnings=warnings)

    def _consult(self, question: str, best: Sequence[Ranked], names: Sequence[Link]) -> None:
        done = 0
        for phrases in anchor_phrases(question):
            if phrases[0].opening < done:  # within an anchor that is dealt with
                continue
            known = next((p for p in phrases if self._kb_dates(question, p, best)), None)
            longer = phrases[: phrases.index(known)] if known else phrases
            found = self._from_text(question, longer, names) if longer else None
            if isinstance(found, _Dated):
                self._dated.append(found)
                done = found.phrase.end
            elif known:
                done = known.end
            elif found and phrases[0].is_surely_of_time:
                self._undated.append(found)

    def _from_text(
        self, question: str, phrases: Sequence[AnchorPhrase], names: Sequence[Link]
    ) -> _Dated | Undated:
        refusals = []
        for phrase in phrases:
            before = question[: phrase.opening].lower()
            name = next((link.label for link in names if link.words and link.words in before), "")
            found = date_occasion(self._docs, phrase, self.settings.today, name)
            if isinstance(found, Occasion):
                return _Dated(phrase, found)
            refusals.append(found)
        return max(refusals, key=lambda one: one.is_mentioned)

    def _consult_for_written(self) -> None:
        """In a λ that is written, the anchors that are names: `interval(i, "the strike")`."""
        readings = super()._supplied_readings() or ()
        parts = (part for one in readings for part in walk(one.expression))
        for name in dict.fromkeys(filter(None, map(_name_in, parts))):
            question = f"{CARRIER}during {name}"
            for phrase in (own[0] for own in anchor_phrases(question)[:1]):
                if not self._kb_dates(question, phrase, ()):
                    found = self._from_text(question, [phrase], ())
                    if isinstance(found, _Dated):
                        self._dated.append(found)
                        self._written[name] = found.term
                    else:
                        self._undated.append(found)

    def _kb_dates(self, question: str, phrase: AnchorPhrase, best: Sequence[Ranked]) -> bool:
        """Whether the KB has a date for these very words, and not for something like them."""
        for one in best:  # a neighbour in a series is dated only within the whole question
            if self._stands(one) and self._covers(one.candidate, phrase):
                return True
        signal = "when" if phrase.is_clause else "during"
        alone = f"{CARRIER}{signal} {question[phrase.start : phrase.end]}"
        names = self.kb.lexicon.whole_names
        with suppress(InputError):
            for reading in understand(alone, names)[:_READINGS]:
                if not (anchor := lone_anchor(reading.expression)):
                    continue
                with suppress(Unlinked):
                    linked = self._linker.link([Reading(anchor.query, reading.cost)])[0]
                    is_whole, today = self._covers(linked, phrase), self.settings.today
                    if is_whole and self.reasoner.run(linked.expression).spans(today):
                        return True
        return False

    def _stands(self, best: Ranked) -> bool:
        """Whether it compared with a time, or else is sure of its answer without one."""
        if not best.outcome or best.outcome.is_blocked:
            return False
        anchors = self.reasoner.timed_hop(best.outcome).anchors
        chance = self.model.probability(doubts(best, [best], self.model))
        return bool(anchors or (best.answers and chance >= self.model.threshold))

    def _covers(self, candidate: Candidate, phrase: AnchorPhrase) -> bool:
        own = set(stems(phrase.event))
        links = [link for link in candidate.entities if own.intersection(stems(link.words))]
        entries = self.kb.lexicon.entries({link.iri for link in links})
        for link in links:
            names = (link.label, *(entries[link.iri].names if link.iri in entries else ()))
            if not any(_spelled(link.words) <= _spelled(name) for name in names):
                return False
        said = {stem for link in (*links, *candidate.relations) for stem in stems(link.words)}
        # What a name has besides is lost. The verbs of a clause are seen to by the linker.
        left = own & set(stems(" ".join(candidate.ignored))) if phrase.is_clause else own - said
        return bool(links or phrase.is_clause) and not left

    def _readings(self, question: str, *, loosely: bool = False) -> list[Reading]:
        terms = {}
        for number, one in reversed(list(enumerate(self._dated))):
            terms[name := f"anchor{number}"] = one.term
            phrase = one.phrase
            signal = "during" if phrase.signal.weak else question[phrase.opening : phrase.start]
            stand_in = f'{signal} "{name}" happened'
            question = question[: phrase.opening] + stand_in + question[phrase.end :]
        readings = super()._readings(question, loosely=loosely)
        if not terms:
            return readings
        dated = (_with_terms(reading, terms) for reading in readings)
        return [one for one in dated if _has_all(one.expression, terms)]

    def _supplied_readings(self) -> list[Reading] | None:
        readings = super()._supplied_readings()
        return readings and [_with_terms(one, self._written) for one in readings]

    def _row_candidates(self, question: str, learned: TableModel) -> list[Candidate]:
        if not self._dated:
            return super()._row_candidates(question, learned)
        spans = []
        for one in reversed(self._dated):
            phrase, span, time = one.phrase, one.occasion.span, Var("t")
            if phrase.signal.years_on or not (relation := _FOR_ROWS.get(phrase.signal.relation)):
                return []
            atoms = [call("interval", time, one.term)]
            if phrase.signal.years_on == 0:
                first, last = (d.coarsened(Precision.YEAR) for d in (span.start, span.end))
                span = Span.covering(first.first, last.last)
                atoms = [call("interval", Var("o"), one.term), call("year", time, Var("o"))]
            said = dated_words(relation, span)
            question = question[: phrase.opening] + said + question[phrase.end :]
            spans.append((Lambda(time, conjoin(atoms)), span))
        found = []
        for candidate in super()._row_candidates(question, learned):
            whole = candidate.expression
            for query, span in spans:
                whole = with_anchor(whole, query, span)
            found.append(replace(candidate, neutral=whole, expression=whole))
        return found


def _spelled(name: str) -> set[str]:
    """Its stems, in British and American spelling alike."""
    return set(stems(name.lower().replace("our", "or").replace("iz", "is")))


def _name_in(node: Node) -> str | None:
    match node:
        case Call("interval", (_, Text(name))):
            return name
    return None


def _with_terms(reading: Reading, terms: Mapping[str, Call]) -> Reading:
    def dated(node: Node) -> Node:
        match node:
            case Call("interval", (time, Text(name))) if name in terms:
                return call("interval", time, terms[name])
            case Call(_, args):
                return replace(node, args=tuple(map(dated, args)))
            case And(parts):
                return conjoin(part for part in map(dated, parts) if isinstance(part, Call))
            case Lambda(var, body):
                return Lambda(var, dated(body))
        return node

    written = reading.written and dated(reading.written)
    placed = tuple(map(dated, reading.placed))
    return Reading(dated(reading.expression), reading.cost, written, placed)


def _has_all(expression: Node, terms: Mapping[str, Call]) -> bool:
    """Whether each stand-in was read as an anchor, and none as a part of something else."""
    parts = set(walk(expression))
    texts = [part.value for part in parts if isinstance(part, Text)]
    return parts.issuperset(terms.values()) and not any(n in t for n in terms for t in texts)
