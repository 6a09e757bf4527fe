"""Random well-typed λ on random worlds, against plain Python over the facts, in four layouts.

Each method of `Questions` returns a λ, with {placeholders} for the KB's names, and its meaning.
"""

import datetime
import operator
import random
from itertools import count

import pytest
from random_worlds import AS_OF, LAYOUTS, NAMES, PARTIES, POSTS, random_facts

import tempqa

WORLDS, QUESTIONS = 6, 30
COMPARISONS = {
    **{"greater": operator.gt, "less": operator.lt, "equal": operator.eq},
    **{"at_least": operator.ge, "at_most": operator.le, "unequal": operator.ne},
}
RELATIONS = {
    "overlap": lambda start, end, first, last: start <= last and end >= first,
    "before": lambda start, end, first, last: start < first,
    "after": lambda start, end, first, last: end > last or start >= last,
    "no_later": lambda start, end, first, last: start <= last,
    "no_earlier": lambda start, end, first, last: end >= first,
}
PERIODS = {
    'date("{y}")': ((1, 1), (12, 31)),
    'date("{y}-02")': ((2, 1), (2, 28)),
    'portion("H1", date("{y}"))': ((1, 1), (6, 30)),
    'portion("Q4", date("{y}"))': ((10, 1), (12, 31)),
    'portion(-7, "month", date("{y}"))': ((6, 1), (12, 31)),
}


def days_held(terms):
    spans = ((term.start.toordinal(), min(term.end, AS_OF).toordinal()) for term in terms)
    return len({day for start, end in spans for day in range(start, end)})


def months_between(first, last):
    is_month_end = (last + datetime.timedelta(1)).day == 1
    is_short = last.day < first.day and not is_month_end
    return (last.year - first.year) * 12 + last.month - first.month - is_short


class Questions:
    def __init__(self, facts, rng):
        self.facts, self.rng, self.numbers = facts, rng, count()
        self.terms = [term for term in facts.terms if term.start <= AS_OF]
        self.people = sorted(facts.born)

    def var(self):
        return f"v{next(self.numbers)}"

    def of(self, who, terms):
        return [term for term in terms if term.who == who]

    def time_test(self, time):
        """An atom about a time, and a test of its two ends."""
        relation, period = (self.rng.choice(list(table)) for table in (RELATIONS, PERIODS))
        year = self.rng.choice((1991, 1993, 1994, 1995, 1997, 1999))
        ends = [datetime.date(year, *day) for day in PERIODS[period]]
        atom = f"{relation}({time}, {period.format(y=year)})"
        return atom, lambda start, end: RELATIONS[relation](start, end, *ends)

    def holding(self, who):
        """The atoms for someone's terms, the fact's variable, and those terms of everybody."""
        post, fact, time = self.rng.choice(POSTS), self.var(), self.var()
        atoms = f"{{holds}}({fact}, {who}, {{{post}}})"
        terms = [term for term in self.terms if term.post == post]
        (one, holds), (other, also) = self.time_test(time), self.time_test(time)
        narrowing, test = self.rng.choice(
            [
                (one, holds),
                (f"or({one}, {other})", lambda *ends: holds(*ends) or also(*ends)),
                (f"not({one})", lambda *ends: not holds(*ends)),
                *[("", None)] * 3,
            ]
        )
        if narrowing:
            atoms += f" ^ interval({time}, {fact}) ^ {narrowing}"
            terms = [term for term in terms if test(term.start, term.end)]
        return atoms, fact, terms

    def claim(self, who, depth):
        """Atoms about a person, and those of whom they are true."""
        rng, facts, fact, time = self.rng, self.facts, self.var(), self.var()
        party, other = rng.choice(PARTIES), rng.choice(self.people)
        atoms, handle, terms = self.holding(who)
        holders, known = {term.who for term in terms}, {term.who for term in self.terms}
        name = rng.choice(list(COMPARISONS))
        match rng.randrange(9 if depth else 7):
            case 0:
                members = {x for x, own in facts.party.items() if own == party}
                return f"{{party}}({fact}, {who}, {{{party}}})", members
            case 1:  # of someone with no party on record, the KB does not say
                others = {x for x, own in facts.party.items() if own != party}
                return f"not({{party}}({fact}, {who}, {{{party}}}))", others
            case 2:
                return f"not({atoms})", known - holders
            case 3:
                return f"unequal({who}, {{{other}}})", set(self.people) - {other}
            case 4:
                times = rng.randint(0, 2)
                meets = {x for x in known if COMPARISONS[name](len(self.of(x, terms)), times)}
                return f"{name}(count(lambda {handle}. {atoms}), {times})", meets
            case 5:
                births = (
                    f"{{born}}({fact}, {who}, {time}) ^ {{born}}({handle}, {{{other}}}, {time}b)"
                )
                meets = {x for x in known if COMPARISONS[name](facts.born[x], facts.born[other])}
                return f"{births} ^ {name}({time}, {time}b)", meets
            case 6:
                return f"or({atoms}, equal({who}, {{{other}}}))", holders | {other}
            case 7:
                (one, some), (another, more) = (self.claim(who, depth - 1) for _ in "ab")
                return f"or({one}, {another})", some | more
        query, members = self.people_set(depth - 1)
        return f"among({who}, {query})", members

    def key(self, who, fact, terms):
        """The atoms that bind `k`, and each person's values of it."""
        time, born = self.var(), self.facts.born
        dated = f"interval({time}, {fact})"
        return self.rng.choice(
            [
                (f"interval(k, {fact})", lambda x: [t.start for t in self.of(x, terms)]),
                (f"{{born}}({time}b, {who}, k)", lambda x: [born[x]]),
                (f"tally(k, {fact})", lambda x: [len(self.of(x, terms))]),
                (f"{dated} ^ duration(k, {time})", lambda x: [days_held(self.of(x, terms))]),
                (f"{{votes}}({fact}, k)", lambda x: [t.votes for t in self.of(x, terms)]),
                (
                    f"{{votes}}({fact}, {time}) ^ total(k, {time})",
                    lambda x: [sum(t.votes for t in self.of(x, terms))],
                ),
                (
                    f"{dated} ^ start({time}s, {time}) ^ old(k, {who}, {time}s)",
                    lambda x: [t.start - born[x] for t in self.of(x, terms)],
                ),
            ]
        )

    def people_set(self, depth):
        who = self.var()
        atoms, fact, terms = self.holding(who)
        people = {term.who for term in terms}
        for _ in range(self.rng.randint(0, 2)):
            more, meets = self.claim(who, depth)
            atoms, people = f"{atoms} ^ {more}", people & meets
        if self.rng.random() < 0.5:
            return f"lambda {who}. {atoms}", people
        key, values = self.key(who, fact, terms)
        best, is_ahead = self.rng.choice([(min, operator.lt), (max, operator.gt)])
        sizes = {x: best(values(x)) for x in people if values(x) != [0]}
        offset, limit = self.rng.choice((0, 0, 1)), self.rng.choice((1, 1, 2))

        def is_placed(size):
            ahead = sum(is_ahead(other, size) for other in sizes.values())
            return ahead < offset + limit and ahead + list(sizes.values()).count(size) > offset

        order = f"lambda {who}. lambda k. {key}, {offset}, {limit}"
        query = f"arg{best.__name__}(lambda {who}. {atoms}, {order})"
        return query, {x for x, size in sizes.items() if is_placed(size)}

    def question(self):
        """A λ, and the labels of its answers."""
        query, people = self.people_set(2)
        one, other = self.rng.sample(self.people, 2)
        born = self.facts.born
        births = f"{{born}}(b, {{{one}}}, i) ^ {{born}}(c, {{{other}}}, j)"
        first, last = sorted((born[one], born[other]))
        atoms, fact, terms = self.holding("x")
        lengths = {x: days for x in self.people if (days := days_held(self.of(x, terms)))}
        served = f'lambda x. lambda n. {atoms} ^ interval(i, {fact}) ^ duration(n, i, "day")'
        match self.rng.randrange(12):
            case 0 if people:
                return f"count({query})", [len(people)]
            case 1 if people and one in self.facts.party:
                return f"among({{{one}}}, {query})", ["yes" if one in people else "no"]
            case 2:
                unit, months = self.rng.choice([("month", 1), ("quarter", 3), ("year", 12)])
                gap = months_between(first, last) // months
                return f'lambda a. {births} ^ duration(a, i, j, "{unit}")', [gap]
            case 3:
                return served, [f"{x} | {days}" for x, days in lengths.items()]
            case 4 if lengths:
                return f"average({served})", [sum(lengths.values()) // len(lengths)]
            case 5 if terms:
                votes = f"sum(lambda n. {atoms} ^ {{votes}}({fact}, n))"
                return votes, [sum(term.votes for term in terms)]
            case 6:
                days = f'lambda a. {{born}}(b, {query}, i) ^ date_part(a, i, "weekday")'
                return days, {born[x].strftime("%A") for x in people}
        return query, people


@pytest.mark.parametrize("seed", range(WORLDS))
def test_the_product_agrees_with_plain_python(seed, tmp_path):
    rng = random.Random(seed)
    facts = random_facts(rng)
    asker = Questions(facts, rng)
    questions = [asker.question() for _ in range(QUESTIONS)]
    assert sum(bool(answers) for _, answers in questions) > QUESTIONS / 3
    for layout in (write(facts, tmp_path) for write in LAYOUTS):
        pipeline = tempqa.Pipeline(layout.path, as_of=AS_OF)
        names = layout._asdict() | {name: layout.name(name) for name in (*NAMES, *POSTS, *PARTIES)}
        for template, expected in questions:
            result = pipeline.execute(expression := template.format(**names))
            answers = result.answers or result.withheld
            assert sorted(a.label for a in answers) == sorted(map(str, expected)), expression
            assert all(answer.certain and answer.evidence for answer in answers), expression
