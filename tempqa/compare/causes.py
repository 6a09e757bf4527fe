"""Why one KB lacks an answer that another gave: each fact behind it is looked for there."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from msgspec import structs

from tempqa.common.errors import InputError, LimitError
from tempqa.compare.identities import Identities, Thing
from tempqa.compare.rows import differences
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.names.tables import relation_key
from tempqa.kb.table import vocabulary as tab
from tempqa.kb.table.knowledge_base import TableKB
from tempqa.logic import Lambda, Name, Var, call, conjoin
from tempqa.reason import Reasoner
from tempqa.settings import Settings

ENTITY, FACT, DATE, LINK = "entity missing", "fact missing", "date differs", "linked differently"
COUNTED = "counted differently"
_FACTS_CHECKED = 12
_NAMELESS = (tab.ROW, tab.VALUE, tab.WORD, tab.TAB)  # parts of a table, which no lexicon lists

#: A result, an answer or a piece of evidence, as its JSON.
Fields = Mapping[str, Any]
_Period = tuple[str | None, str | None]


class Side(NamedTuple):
    kb: KnowledgeBase
    row: Fields

    def thing(self, iri: str, label: str) -> Thing:
        return Thing(iri, label, self.kb)


class Cause(NamedTuple):
    cause: str
    #: A sentence for the reader.
    detail: str


class Inquiry:
    """Looks in the KB of `there` for what the answers of `here` rest on."""

    def __init__(self, here: Side, there: Side, identities: Identities, settings: Settings) -> None:
        self._here, self._there, self._identities = here, there, identities
        self._settings, self._reasoner = settings, Reasoner(there.kb, settings)
        self._counterparts: dict[str, list[str]] = {}

    def cause(self, answer: Fields) -> Cause:
        found, linking = list(self._findings(answer)), self._linking()
        if lack := next((one for one in found if one.cause != DATE), None):
            return lack
        if not linking and (placing := self._placing()):
            return placing
        # With the wrong link, the dates would not have mattered.
        if linking or found:
            return linking or found[0]
        back = Inquiry(self._there, self._here, self._identities, self._settings)
        theirs = (one for other in self._there.row["answers"] for one in back._findings(other))
        return next(theirs, self._last_resort())

    def _placing(self) -> Cause | None:
        """For "the nth", where one KB records the number and the other is counted."""
        names = {x.row["steps"].get("placed_by"): x.kb.name for x in (self._here, self._there)}
        if names.keys() != {"record", "count"}:
            return None
        return Cause(
            COUNTED,
            f"{names['record']} records that number. {names['count']} does not, so its members "
            "were counted: each once, though the numbers may count a second term again, and "
            "only those that it has.",
        )

    def _last_resort(self) -> Cause:
        name, row = self._there.kb.name, self._there.row
        shared = row["steps"]["lambda"] if row["answers"] else None
        if shared == self._here.row["steps"]["lambda"] and "argm" in (shared or ""):
            lack = "One KB lacks a member of it, or the members' recorded places."
            return Cause(FACT, f"{name} has these facts, but counts the series otherwise. {lack}")
        why = row["message"] or "It reads the question otherwise."
        if not isinstance(self._there.kb, TableKB) and any(
            _is_of_a_row(fact) for one in self._here.row["answers"] for fact in one["evidence"]
        ):
            return Cause(LINK, f"{name} has no rows to compare. {why}")
        return Cause(LINK, f"{name} has the same facts. {why}")

    def _findings(self, answer: Fields) -> Iterator[Cause]:
        facts, name = answer["evidence"][:_FACTS_CHECKED], self._there.kb.name
        things = [(link["iri"], link["label"]) for link in self._here.row["steps"]["entities"]]
        things += [(f[f"{end}_iri"], f[end]) for f in facts for end in ("subject", "object")]
        for iri, label in things:
            if iri and not iri.startswith(_NAMELESS) and not self._like(iri, label):
                yield Cause(ENTITY, f"{name} has no {label}.")
                return
        if isinstance(self._there.kb, TableKB):
            yield from self._of_rows(list(filter(_is_of_a_row, facts)))
        for fact in (fact for fact in facts if not _is_of_a_row(fact)):
            said = " | ".join(fact[part] for part in ("subject", "relation", "object"))
            own: _Period = (fact["start"], None if fact["end_inferred"] else fact["end"])
            periods = list(self._periods(fact, own))
            dated = [period for period in periods if any(period)]
            if not periods:
                yield Cause(FACT, f"{name} lacks {said}.")
            elif any(own) and not dated:
                yield Cause(FACT, f"{name} has no date for {said}.")
            elif own not in periods:
                theirs = "; ".join(map(_said, dict.fromkeys(dated)))
                yield Cause(
                    DATE, f"{said} is {_said(own)} in {self._here.kb.name}, and {theirs} in {name}."
                )

    def _of_rows(self, facts: list[Fields]) -> Iterator[Cause]:
        """The cells that the evidence cites, and the rows' dates."""
        here, there, cited = self._here.kb, self._there.kb, {fact["relation"] for fact in facts}
        for source, row in {fact["source"]: fact["subject"] for fact in facts}.items():
            if (found := differences(source or "", here, there)) is None:
                yield Cause(FACT, f"{there.name} has nothing like {row}.")
            for one in (one for one in found or () if one.is_date or one.column in cited):
                said = f"{row} | {one.column} is {one.own} in {here.name}"
                cause = DATE if one.is_date and one.theirs else FACT
                yield Cause(cause, f"{said}, and {one.theirs or 'missing'} in {there.name}.")

    def _linking(self) -> Cause | None:
        there, steps = self._there, self._there.row["steps"]
        theirs = {link["iri"] for link in steps["entities"]}
        for link in self._here.row["steps"]["entities"]:
            if link["iri"].startswith(_NAMELESS):
                continue
            if theirs.isdisjoint(self._like(link["iri"], link["label"])):
                taken = ", ".join(one["label"] for one in steps["entities"]) or "nothing"
                return Cause(LINK, f"{there.kb.name} has {link['label']}, but linked {taken}.")
        if not steps["kb_lambda"]:
            return Cause(LINK, f"{there.kb.name} linked no relation. {there.row['message']}")
        return None

    def _like(self, iri: str, label: str) -> list[str]:
        if iri not in self._counterparts:
            thing = self._here.thing(iri, label)
            self._counterparts[iri] = self._identities.counterparts(thing, self._there.kb)
        return self._counterparts[iri]

    def _periods(self, fact: Fields, own: _Period) -> Iterator[_Period]:
        """Those of the same fact there. Under another name, a fact is the same if its dates are."""
        kb, subjects = self._there.kb, self._like(fact["subject_iri"], fact["subject"])
        values = self._like(fact["object_iri"], fact["object"]) if fact["object_iri"] else []
        edges = [edge for found in kb.outgoing([*subjects, *values]).values() for edge in found]
        for edge in edges:  # a detail of a fact, such as the ceremony of an award
            details = (link for link, detail in edge.qualifiers if detail in values)
            if edge.subject in subjects and any(details):
                yield from (p for p in self._dates_of(*edge[:3]) if _same_start(p, own))
        for subject, relation, value in sorted({edge[:3] for edge in edges}, key=str):
            is_like = self._is_like(fact["relation_iri"], relation)
            if (subject in subjects and value in values) or (
                subject in values and value in subjects
            ):
                periods = self._dates_of(subject, relation, value)
                yield from (p for p in periods if is_like or _same_start(p, own))
            elif subject in subjects and not (values or value) and is_like:
                yield from self._dates_of(subject, relation, None)

    def _is_like(self, mine: str, theirs: str) -> bool:
        marks = (structs.asdict(side.kb.schema.core_terms) for side in (self._here, self._there))
        if (mine, theirs) in zip(*(own.values() for own in marks), strict=True):
            return True
        keys = [
            {
                relation_key(name)
                for e in side.kb.lexicon.entries([iri]).values()
                for name in e.names
            }
            for side, iri in ((self._here, mine), (self._there, theirs))
        ]
        return mine == theirs or not keys[0].isdisjoint(keys[1])

    def _dates_of(self, subject: str, relation: str, value: str | None) -> Iterator[_Period]:
        kb, time, event = self._there.kb, Var("t"), Var("e")
        atom = call(
            kb.shorten(relation),
            event,
            Name(kb.shorten(subject)),
            Name(kb.shorten(value)) if value else time,
        )
        body = conjoin([atom, call("interval", time, event)]) if value else atom
        with suppress(InputError, LimitError):
            found = self._reasoner.run(Lambda(time, body)).selections
            for fact in (fact for own in found for one in own.matches for fact in one.witnesses):
                start, end = (fact.period.start, fact.period.end) if fact.period else (None, None)
                end = None if fact.period and fact.period.end_inferred else end
                yield str(start) if start else None, str(end) if end else None


def _is_of_a_row(fact: Fields) -> bool:
    return str(fact["subject_iri"]).startswith(tab.ROW)


def _same_start(one: _Period, other: _Period) -> bool:
    return bool(one[0]) and (one[0] or "")[:4] == (other[0] or "")[:4]


def _said(period: _Period) -> str:
    start, end = period
    if start == end:
        return start or "undated"
    return f"{start} to {end}" if start and end else f"since {start}" if start else f"until {end}"
