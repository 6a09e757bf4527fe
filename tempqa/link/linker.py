"""The stage. It heeds the links that come from outside, and `binding/` finds the rest."""

from collections.abc import Sequence

from tempqa.common.copying import replace
from tempqa.common.text import content, fold
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.link.binding.facts import Parts, parts_of
from tempqa.link.binding.readings import bind_readings
from tempqa.link.binding.settled import Settled, links_for, names_in, placed, titles_in
from tempqa.link.candidates import Candidate
from tempqa.link.corrections import Corrections
from tempqa.link.failures import Unlinked
from tempqa.result.records import Link, Steps
from tempqa.understand.parser import Parse
from tempqa.understand.supplied import Supplied
from tempqa.understand.written import Readings, kb_specific
from tempqa.weights.decision import Decision

_DOUBT_LEFT = 0.25


def link(
    kb: KnowledgeBase,
    readings: Readings,
    model: Decision,
    corrections: Corrections,
    supplied: Supplied,
) -> list[Candidate]:
    """Best first, with their λ as it was written. Raises Unlinked if there are none."""
    linker = _GuidedLinker(kb, model, corrections, readings.parses)
    if not readings.are_kb_specific:
        shown = readings.shown(readings.parses[0].expression)
        steps = linker.consult(supplied, Steps(str(shown)))
        if own := kb_specific(supplied, steps, shown):
            return link(kb, own, model, corrections, supplied)
    try:
        return [replace(one, neutral=readings.shown(one.neutral)) for one in linker.candidates()]
    except Unlinked as gap:
        raise replace(gap, neutral=gap.neutral and readings.shown(gap.neutral)) from None


class _GuidedLinker:
    def __init__(
        self, kb: KnowledgeBase, model: Decision, corrections: Corrections, parses: Sequence[Parse]
    ) -> None:
        self._kb, self._model, self._corrections, self._parses = kb, model, corrections, parses
        #: The supplied stages. None leaves one to the linker.
        self._entities: tuple[Link, ...] | None = None
        self._relations: tuple[Link, ...] | None = None

    def consult(self, supplied: Supplied, steps: Steps) -> Steps:
        """Take the stages `entities` and `relations`. Gives the steps that `kb-lambda` sees."""
        self._entities = supplied.links("entities", steps)
        steps = self._so_far(steps) if supplied.is_swapped("relations") else steps
        self._relations = supplied.links("relations", replace(steps, relations=()))
        return self._so_far(steps) if supplied.is_swapped("kb-lambda") else steps

    def candidates(self) -> list[Candidate]:
        """Best first. Raises Unlinked if none agrees with what came from outside."""
        parts = [parts_of(one.expression, one.sorts) for one in self._parses]
        settled, found, to_bind = self._settled(parts), [], []
        for parse, own in zip(self._parses, parts, strict=True):
            if parse.tree is None and not (own.facts or own.names):  # it is KB-specific already
                found.append(Candidate(parse.expression, parse.expression, parse.features))
            elif not self._names_not_given(own, settled):
                to_bind.append(self._vouched_for(parse, own, parts[0]))
        if not (found or to_bind):
            name = self._names_not_given(parts[0], settled)[0]
            raise Unlinked(
                f'None of the given entities is for "{name}".', parts[0].expression, step="entities"
            )
        try:
            found += bind_readings(self._kb, to_bind, self._model, settled) if to_bind else []
        except Unlinked:
            if not found:
                raise
        found.sort(key=lambda one: -self._model.score(one.features))
        if agreeing := [one for one in found if not self._objection(one, settled)]:
            return agreeing
        why = (
            f"The KB has no facts that fit the question with {self._objection(found[0], settled)}."
        )
        raise Unlinked(why, found[0].neutral)

    def _vouched_for(self, parse: Parse, own: Parts, first: Parts) -> Parse:
        """Where some words are given as one thing, the tagger's doubt of that counts for little."""

        def phrases(parts: Parts) -> set[tuple[str, ...]]:
            return {content(fold(one)) for one in (*names_in(parts), *titles_in(parts))}

        said = {
            content(fold(x.words)) for x in (*self._corrections.entities, *(self._entities or ()))
        }
        if "tree_gap" not in parse.features or said.isdisjoint(phrases(own) - phrases(first)):
            return parse
        gap = _DOUBT_LEFT * parse.features["tree_gap"]
        return replace(parse, features={**parse.features, "tree_gap": gap})

    def _so_far(self, steps: Steps) -> Steps:
        """With the supplied links, and tempqa's own likeliest for the stages that are left."""
        try:
            best = self.candidates()[0]
            entities, relations = best.entities, best.relations
        except Unlinked as gap:
            entities, relations = gap.entities, ()
        return replace(
            steps,
            entities=entities if self._entities is None else self._entities,
            relations=relations if self._relations is None else self._relations,
        )

    def _settled(self, readings: Sequence[Parts]) -> Settled:
        own, given = self._corrections, self._entities or ()
        only = None if self._relations is None else frozenset(x.iri for x in self._relations)
        if not (own.entities or own.relations or given):
            return Settled(only_relations=only)
        facts = [fact for parts in readings for fact in parts.facts]
        named = [one for parts in readings for one in (*names_in(parts), *titles_in(parts))]
        phrases = [*named, *(fact.words for fact in facts if fact.is_a_noun)]
        # One that takes no phrase keeps its words: in a table, a part of a phrase may be a cell.
        entities = [x for one in own.entities for x in placed(one, phrases) or [one]]
        words = [fact.words for fact in facts]
        relations = [x for one in own.relations for x in placed(one, words) or [one]]
        entries = self._kb.lexicon.entries({one.iri for one in given})
        entities += [
            taken
            for one in given
            for taken in placed(one, phrases, entries[one.iri].names if one.iri in entries else ())
            if not links_for(taken.words, entities)
        ]
        return Settled(tuple(entities), tuple(relations), only, (*own.entities, *own.relations))

    def _names_not_given(self, parts: Parts, settled: Settled) -> list[str]:
        if self._entities is None:
            return []
        titles = titles_in(parts).items()
        owners = {name for title, name in titles if links_for(title, settled.entities)}
        names = (name for name in names_in(parts) if name not in owners)
        return [name for name in names if not links_for(name, settled.entities)]

    def _objection(self, candidate: Candidate, settled: Settled) -> str | None:
        """What from outside it goes against."""
        if unheeded := settled.unheeded_by(candidate):
            return f'"{unheeded[0].words}" as {unheeded[0].label}'
        if self._entities is not None and candidate.entities:
            given = {one.iri for one in (*self._entities, *settled.entities)}
            if given.isdisjoint(one.iri for one in candidate.entities):
                return "the given entities"
        if self._relations is not None:
            # What only says of which kind a thing is needs no listing.
            iris = {*(one.iri for one in self._relations), *self._kb.schema.core_terms.traits}
            labels = {one.label for one in self._relations}
            if any(one.iri not in iris and one.label not in labels for one in candidate.relations):
                return "the given relations"
        return None
