"""An entity's dated facts, by relation."""

from collections.abc import Iterator, Sequence
from itertools import chain

from tempqa.answer.evidence import evidence_of
from tempqa.common.copying import replace
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.reason import Reasoner, Witness
from tempqa.reason.plan import Fact, OwnTime, Plan, Time
from tempqa.reason.selecting.limits import TooMany
from tempqa.result.drawing.timeline import Bar, Timeline
from tempqa.result.records import DatedFacts, Evidence, History, Link
from tempqa.sparql.terms import Iri, Var
from tempqa.temporal import Date, Day

_OTHER, _NODE = Var("answer"), Var("statement")
#: Days between two terms that are only a handover.
_HANDOVER = 7
#: A post has one holder at a time if no more than this share of its terms overlap an earlier one.
_FEW_OVERLAPS = 0.34
#: Of all the facts, and of each relation's.
_MOST_DRAWN, _FEWEST_DRAWN = 400, 30


def history_of(entity: Link, kb: KnowledgeBase, reasoner: Reasoner, as_of: Day) -> History:
    relations = kb.in_rounds(lambda: _dated_relations(entity.iri, kb))
    labels = kb.labels({iri for iri, _ in relations})
    found = []
    for iri, is_incoming in relations:
        listed = DatedFacts(iri, labels[iri], is_incoming, ())
        try:
            facts = _facts(_plan(entity.iri, listed, kb), kb, reasoner)
        except TooMany:
            found.append(replace(listed, is_too_many=True))
            continue
        is_a_post = kb.schema.core_terms.posts.get(iri) == ("value" if is_incoming else "subject")
        if facts:
            listed = replace(listed, facts=facts)
            found.append(_with_gaps(listed, as_of) if is_a_post else listed)
    found = [one for one in found if not any(_mirrors(one, other) for other in found)]
    found.sort(key=lambda one: (one.is_too_many, one.is_incoming, _first_day(one.facts), one.label))
    return History(entity, str(as_of), tuple(found))


def _mirrors(incoming: DatedFacts, outgoing: DatedFacts) -> bool:
    """A marriage is recorded of both spouses."""
    if incoming.iri != outgoing.iri or not incoming.is_incoming or outgoing.is_incoming:
        return False
    own = {(fact.object_iri, fact.start) for fact in outgoing.facts}
    theirs = {(fact.subject_iri, fact.start) for fact in incoming.facts}
    return bool(theirs) and theirs <= own


def _dated_relations(thing: str, kb: KnowledgeBase) -> list[tuple[str, bool]]:
    """Each with whether the thing is its object. Those of a hub are known from a sample."""
    if kb.log:
        sides = ((iri, side) for iri in kb.log.relations for side in (False, True))
        ends = {False: (thing, None), True: (None, thing)}
        return [(iri, side) for iri, side in sides if kb.log.has(ends[side][0], iri, ends[side][1])]
    posts = [iri for iri, side in kb.schema.core_terms.posts.items() if side == "value"]
    outgoing = kb.outgoing([thing])[thing]
    incoming = chain(*kb.incoming((thing, relation) for relation in (None, *posts)).values())
    found = [(x.relation, False) for x in outgoing if x.dated or x.relation in kb.date_relations]
    return sorted({*found, *((edge.relation, True) for edge in incoming if edge.dated)})


def _plan(thing: str, relation: DatedFacts, kb: KnowledgeBase) -> Plan:
    if relation.iri in kb.date_relations:
        date = OwnTime(Iri(thing), relation.iri)
        return Plan(time=Time(date), dates=(date,), looks_ahead=True)
    fact = Fact(relation.iri, Iri(thing), _OTHER, _NODE)
    fact = replace(fact, subject=_OTHER, value=Iri(thing)) if relation.is_incoming else fact
    return Plan(answer=_OTHER, facts=(fact,), also_dated=(fact,), looks_ahead=True)


def _facts(plan: Plan, kb: KnowledgeBase, reasoner: Reasoner) -> tuple[Evidence, ...]:
    relation = plan.main_clock and plan.main_clock.relation
    witnesses = (fact for match in reasoner.matches(plan) for fact in match.witnesses)
    dated: list[Witness] = [x for x in witnesses if x.period and x.relation == relation]
    iris = {iri for fact in dated for iri in (fact.subject, fact.relation)}
    labels = kb.labels(iris | {x.value.value for x in dated if isinstance(x.value, Iri)})
    facts = dict.fromkeys(_by_its_column(evidence_of(x, labels, kb), x, kb) for x in dated)
    return tuple(sorted(facts, key=lambda fact: (_first_day([fact]), fact.subject, fact.object)))


def _by_its_column(fact: Evidence, witness: Witness, kb: KnowledgeBase) -> Evidence:
    """To the linker, any cell of a dated row may be a post that its subject held."""
    columns = (name for name, text in kb.cells(witness.source or "") if text == fact.object)
    return replace(fact, relation=next(columns, fact.relation))


def _first_day(facts: Sequence[Evidence | Bar]) -> tuple[int, ...]:
    return Date.read(facts[0].start or facts[0].end or "").first if facts else ()


def timeline_of_history(history: History) -> Timeline:
    """Of a relation with very many facts, it has the first."""
    most = max(_FEWEST_DRAWN, _MOST_DRAWN // len(history.relations))
    bars = tuple(bar for relation in history.relations for bar in _bars(relation, most))
    omitted = sum(len(relation.facts[most:]) for relation in history.relations)
    return Timeline(history.as_of, bars, omitted)


def _bars(relation: DatedFacts, most: int) -> list[Bar]:
    def bar(fact: Evidence) -> Bar:
        is_a_date = not fact.object_iri and fact.object == fact.start
        label = fact.subject if relation.is_incoming or is_a_date else fact.object
        heading = fact.relation + (", as its object" if relation.is_incoming else "")
        return Bar(label, "fact", fact.start, fact.end, fact.end_inferred, group=heading)

    cut = _first_day(relation.facts[most:])
    faults = [x for x in (*relation.gaps, *relation.overlaps) if not cut or _first_day([x]) < cut]
    bars = list(map(bar, relation.facts[:most]))
    bars += [replace(fault, group=bars[0].group) for fault in faults]
    return sorted(bars, key=lambda one: (one.group, _first_day([one])))


def _with_gaps(post: DatedFacts, as_of: Day) -> DatedFacts:
    found = list(_gaps_and_overlaps(post, as_of))
    gaps, overlaps = (
        tuple(bar for bar in found if bar.role == role) for role in ("gap", "overlap")
    )
    is_a_chamber = len(overlaps) > max(1, _FEW_OVERLAPS * len(post.facts))
    return post if is_a_chamber else replace(post, gaps=gaps, overlaps=overlaps)


def _gaps_and_overlaps(post: DatedFacts, as_of: Day) -> Iterator[Bar]:
    """Only those that coarse dates leave no doubt of."""
    reached: tuple[Date, str, bool] | None = None
    for fact in post.facts:
        holder = fact.subject if post.is_incoming else fact.object
        start = Date.read(fact.start) if fact.start else None
        end = Date.read(fact.end) if fact.end else Date.around(as_of)
        if reached and start:
            until, earlier, is_inferred = reached
            if start.first.number - until.last.number > _HANDOVER:
                terms = f"two terms of {holder}" if holder == earlier else f"{earlier} and {holder}"
                yield Bar(f"none between {terms}", "gap", str(until), str(start))
            elif start.last < until.first and holder != earlier and not is_inferred:
                yield Bar(f"{earlier} and {holder}", "overlap", str(start), str(min(until, end)))
        if reached is None or end.last > reached[0].last:
            reached = end, holder, fact.end_inferred
