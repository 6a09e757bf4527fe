"""Where a fact gets its time: from its own dates, or from one of the things that it joins."""

import re
from collections.abc import Iterator, Mapping, Sequence

from tempqa.common.text import content, fold
from tempqa.encoder.similarity import fit as fit_of
from tempqa.link.binding.bindings import Binding, merged, surprise
from tempqa.link.binding.context import GLANCED, GOOD_FIT, PLAUSIBLE, Context
from tempqa.link.binding.facts import Fact
from tempqa.logic import Node, Var
from tempqa.result.records import Link

#: The things at one end of a fact: what stands for them in λ, and a sample.
End = tuple[Node, Sequence[str]]
_READ_FOR_DATES = 4
_AS_A_MAKING = 0.8
#: In "start her terms", the verb alone says which edge is meant.
_POSSESSED = re.compile(r" (his|her|its|their) .*")


def timings(
    context: Context, fact: Fact, relation: str, dated: float, ends: Mapping[str, End]
) -> Iterator[tuple[Binding, float]]:
    """Each with how well its date fits the fact's words. `dated` is the share of dated facts."""
    marks = context.marks
    if not fact.time or fact.time == "now":
        # An undated fact is taken to hold now, but not of a thing that is no more.
        sought = [
            end for end in ends.values() if isinstance(end[0], Var) and fact.time and not dated
        ]
        ended = (node for node, things in sought if context.share_with(things, [marks.dissolution]))
        yield Binding(features={"untimed_undated": 1 - dated}, time=next(ended, None)), 0.0
        return
    yield Binding(features={"undated": float(not dated), "undated_share": 1 - dated}), 0.0
    if relation in marks.posts or relation in marks.partnerships:
        return
    is_dated_by_words = speaks_of_a_date(context, fact)
    if dated > GOOD_FIT and not is_dated_by_words:
        return
    crossed = (marks.birthplace, marks.death), (marks.deathplace, marks.birth)
    for side, (node, things) in ends.items():
        passed_over = {"passes_over_dates": dated, f"time_of={side}": 1.0}
        passed_over["marks_another_time"] = bool(fact.mark)  # a band's start is no one's joining
        for date, fit, share in fitting_dates(context, fact.words, things) if things else ():
            if fit >= GOOD_FIT and (relation, date) not in crossed:
                value = Var(f"{fact.handle}_date")
                atom = context.atom(date, Var(f"{fact.handle}_time"), node, value)
                features = {**passed_over, "undated_share": 1 - share, "time_misfit": surprise(fit)}
                if side == "edition" and date in (marks.moment, marks.start):
                    yield Binding((), features, node), fit  # some have the one, some the other
                    continue
                link = Link(fact.words, date, "", fit)
                yield Binding((atom,), features, value, relations=(link,)), fit
        is_made = side == "subject" and not dated and is_dated_by_words
        kinds = {
            "work": (marks.release,),
            "event": (marks.moment, marks.start, *marks.other_dates),
            # A painting is dated by its inception, but a club does not so date its players.
            "made": (marks.founding,) if is_made else (),
        }
        for kind, relations in kinds.items():
            if share := context.share_with(things, relations):
                features = {**passed_over, "undated_share": 1 - share, "borrowed_time": 1.0}
                yield Binding((), {**features, f"borrowed={side} {kind}": 1.0}, node), 0.0
                break


def fit_of_mark(context: Context, fact: Fact, binding: Binding) -> Binding:
    """ "Resigned" may be the end of a term, but "divorced" is not."""
    fits = [context.fit(fact.mark, link.iri).same for link in binding.relations]
    said = {fact.mark, _POSSESSED.sub("", fact.mark)}
    best = max([*(fit_of(words, (fact.time,)).same for words in said), *fits])
    return Binding(features={"mark_misfit": surprise(best)})


def fit_as_a_state(fact: Fact, binding: Binding) -> Binding:
    """To be "inaugurated" is the start of a term, and not the whole of it."""
    is_of_a_term = fact.time == "whole" and fact.words and "undated" in binding.features
    if not is_of_a_term or fact.is_a_noun:
        return binding
    as_an_edge = max(fit_of(fact.words, (edge,)).same for edge in ("start", "end"))
    return merged(binding, Binding(features={"edge_as_a_whole": as_an_edge}))


def is_ended_by_death(
    context: Context, fact: Fact, relation: str, subjects: Sequence[str], partners: Sequence[str]
) -> bool:
    """Whether a death is recorded as what ended each of them, though the words speak of none."""
    death = context.marks.death
    own = [e for e in context.facts_by(subjects, relation) if e.entity in partners]
    if not (death and own) or context.fit(fact.words, death).same >= GOOD_FIT:
        return False
    causes = context.kb.labels({value for edge in own for _, value in edge.qualifiers})
    deaths = {iri for iri, label in causes.items() if _is_of(context, label, death)}
    return all(any(value in deaths for _, value in edge.qualifiers) for edge in own)


def _is_of(context: Context, label: str, relation: str) -> bool:
    return any(context.fit(word, relation).same >= GOOD_FIT for word in content(fold(label)))


def speaks_of_a_date(context: Context, fact: Fact) -> bool:
    usual = {relation for pair in context.marks.lifetimes for relation in pair if relation}
    dates = usual | context.kb.date_relations.intersection(context.named_relations(fact.words))
    return bool(fact.time) and any(context.fit(fact.words, r).same >= GOOD_FIT for r in dates)


def fitting_dates(
    context: Context, words: str, things: Sequence[str]
) -> list[tuple[str, float, float]]:
    """The things' date relations that the words may speak of, with the fit and the share."""
    dates = context.kb.date_relations
    having: dict[str, set[str]] = {}
    glanced = (edge[:2] for edge in context.glance(things))
    relations = context.kb.relations(things[:_READ_FOR_DATES])
    for thing, relation in (*glanced, *relations):
        if relation in dates and context.allows(relation):
            having.setdefault(relation, set()).add(thing)
    context.kb.lexicon.entries(having)
    fits = {relation: context.fit(words, relation).same for relation in having}
    if (founding := context.marks.founding) in fits:  # a work is painted or composed as it begins
        as_a_making = _AS_A_MAKING * fit_of(words, ("creator",)).same
        if as_a_making > fits[founding] and _may_be_made(context, words, {r for _, r in relations}):
            fits[founding] = as_a_making
        ending = context.marks.dissolution
        if ending and context.fit(words, ending).same > fits[founding]:  # "went bust"
            fits[founding] = 0.0
    best = sorted((r for r in having if fits[r] >= PLAUSIBLE), key=lambda r: (-fits[r], r))[:3]
    return [(r, fits[r], min(1.0, len(having[r]) / len(things[:GLANCED]))) for r in best]


def _may_be_made(context: Context, words: str, relations: set[str]) -> bool:
    """A club is not painted: of all that the KB says about it, nothing is like the words."""
    others = relations - context.kb.date_relations - {context.marks.instance_of}
    context.kb.lexicon.entries(others)
    return not others or any(context.fit(words, one).same >= GOOD_FIT for one in others)


def own_time(context: Context, things: Sequence[str], use: str) -> dict[str, float]:
    """The features of named things whose own time is asked about, or serves as an anchor."""
    marks = context.marks
    kinds = {
        "event": (marks.start, marks.end, marks.moment),
        "work": (marks.release,),
        "life": (marks.birth, marks.death),
        "body": (marks.founding, marks.dissolution, *marks.other_dates),
    }
    for kind, relations in kinds.items():
        if share := context.share_with(things, relations):
            dated = context.share_with(things, [r for own in kinds.values() for r in own])
            return {f"own_time={kind} {use}": share, "uncovered": 1 - dated}
    return {"undated_name": 1.0}
