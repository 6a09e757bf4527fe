"""Finds the things that a name may stand for, and says what tells them apart."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import chain
from textwrap import shorten

from tempqa.common.errors import InputError, LimitError
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.texts import descriptions
from tempqa.reason import Reasoner
from tempqa.reason.plan import OwnTime, Plan
from tempqa.result.drawing.timeline import with_eras
from tempqa.result.records import Link
from tempqa.sparql.terms import Var, is_an_iri
from tempqa.temporal import Precision
from tempqa.understand.written import encodable

_LONGEST_NAME, _LONGEST_DESCRIPTION = 300, 120
_KINDS = 3
_THING = Var("answer")


def find(name: str, kb: KnowledgeBase, reasoner: Reasoner, most: int) -> list[Link]:
    """Best first. An identifier finds its own thing."""
    if not name.strip() or len(name) > _LONGEST_NAME:
        raise InputError(f"A name to look for has from 1 to {_LONGEST_NAME} characters.")
    name = encodable(name.strip())
    iri = kb.schema.resolve(name.strip("<>"))

    def scored() -> dict[str, float]:
        if is_an_iri(iri) and kb.lexicon.entries([own := kb.current(iri)]):
            return {own: 1.0}
        kb.lexicon.look_closer([name])
        return {hit.entity: hit.quality for hit in kb.lexicon.find([name])[name][:most]}

    found = kb.in_rounds(scored)
    labels, about = kb.in_rounds(lambda: kb.labels(found)), describe(found, kb, reasoner)
    return [Link(name, iri, labels[iri], round(fit, 2), about[iri]) for iri, fit in found.items()]


def describe(iris: Collection[str], kb: KnowledgeBase, reasoner: Reasoner) -> dict[str, str]:
    """Each one's description, or else its kinds; its years; and its country."""
    marks, things = kb.schema.core_terms, sorted(iris)
    wanted = (marks.traits[:2], _KINDS), ((*marks.bodies[:1], *marks.regions[:1]), 1)
    kinds, countries, origins = kb.in_rounds(
        lambda: [_named(things, *one, kb) for one in (*wanted, (marks.origins[:1], 2))]
    )
    described, years = descriptions(things, kb), _years(things, kb, reasoner)

    def about(iri: str) -> str:
        kind = shorten(described.get(iri, ""), _LONGEST_DESCRIPTION, placeholder="…") or kinds[iri]
        # Of a person's several citizenships, any one would mislead where there are better words.
        parts = (years.get(iri, ""), countries[iri] or ("" if iri in described else origins[iri]))
        return " · ".join(filter(None, [kind, *(part for part in parts if part not in kind)]))

    return {iri: about(iri) for iri in things}


def _named(
    things: Sequence[str], relations: Sequence[str], most: int, kb: KnowledgeBase
) -> dict[str, str]:
    edges = kb.glance(things, list(dict.fromkeys(relations)))
    values = {
        iri: [
            x.entity
            for own in relations
            for x in edges[iri]
            if x.entity and x.entity != iri and x.relation == own
        ]
        for iri in things
    }
    entries = kb.lexicon.entries(set(chain(*(own[:most] for own in values.values()))))
    return {
        iri: ", ".join(dict.fromkeys(entries[one].label for one in own[:most] if one in entries))
        for iri, own in values.items()
    }


def _years(things: Sequence[str], kb: KnowledgeBase, reasoner: Reasoner) -> dict[str, str]:
    found, life = {}, OwnTime(_THING)
    plan = Plan(answer=_THING, also_dated=(life,), looks_ahead=True)
    named = tuple(filter(is_an_iri, things)) if kb.schema.core_terms.lifetimes else ()
    with suppress(LimitError):
        for match in reasoner.matches(plan, ((_THING, named),)) if named else ():
            if match.value and (period := match.periods[life]):
                ends = [x and x.coarsened(Precision.YEAR) for x in (period.start, period.end)]
                years = dict.fromkeys(with_eras(str(year or "")) for year in ends)
                found[match.value.value] = "–".join(years)
    return found
