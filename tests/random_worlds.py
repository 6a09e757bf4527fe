"""Random facts about people and their terms, written in four layouts."""

import datetime
import random
from typing import NamedTuple

from support import World

POSTS, PARTIES = ("Warden", "Provost"), ("Reds", "Blues")
NAMES = ("Ada", "Bert", "Cleo", "Dov", "Edda", "Finn")
AS_OF = datetime.date(2000, 6, 15)


class Term(NamedTuple):
    who: str
    post: str
    start: datetime.date
    end: datetime.date
    votes: int


class Facts(NamedTuple):
    terms: list[Term]
    born: dict[str, datetime.date]
    #: Some have none on record.
    party: dict[str, str]


def random_facts(rng: random.Random):
    """The days are few, so that ties and shared ends are common. Some lie after the as-of date."""

    def days(years):
        on = ((1, 2), (2, 28), (6, 15), (12, 31))  # in a table, many a 1 January is a year
        return [datetime.date(year, *day) for year in years for day in on]

    pool, terms = days(range(1990, 2003)), []
    for post in POSTS:
        for at in rng.sample(range(len(pool) - 9), 6):
            end = pool[at + rng.choice((1, 4, 4, 8, 9))]
            terms.append(Term(rng.choice(NAMES), post, pool[at], end, rng.choice((1, 2, 3, 5))))
    people = sorted({term.who for term in terms})
    born = {who: rng.choice(days((1948, 1950, 1951))) for who in people}
    party = {who: PARTIES[at % 2] for at, who in enumerate(rng.sample(people, len(people) - 1))}
    return Facts(terms, born, party)


class Layout(NamedTuple):
    """A file, and what λ calls its things and relations."""

    path: object
    name: object
    holds: str
    party: str
    born: str
    votes: str


def in_wikidata(facts, folder):
    world = World()
    for who, post, start, end, votes in facts.terms:
        world.add(who, "P39", post, str(start), str(end), extra=f"pq:P1111 {votes}")
    for who, day in facts.born.items():
        world.add(who, "P569", str(day))
    for who, party in facts.party.items():
        world.add(who, "P102", party)
    ids = {name: world.id(name) for name in (*NAMES, *POSTS, *PARTIES)}
    path = world.save(folder / "wikidata.ttl")
    return Layout(path, ids.get, "wdt:P39", "wdt:P102", "wdt:P569", "pq:P1111")


def _turtle(path, prefixes, lines):
    prefixes = {"xsd": "http://www.w3.org/2001/XMLSchema#", **prefixes}
    declared = [f"@prefix {name}: <{iri}> ." for name, iri in prefixes.items()]
    path.write_text("\n".join([*declared, *(line + " ." for line in lines)]), encoding="utf-8")
    return path


def in_freebase(facts, folder):
    def mid(name):
        return f"ns:m.{name.lower()}"

    held = "ns:government.government_position_held"
    born, party = "ns:people.person.date_of_birth", "ns:government.politician.affiliation"
    lines = [f'{mid(x)} ns:type.object.name "{x}"@en' for x in (*facts.born, *POSTS, *PARTIES)]
    lines += [
        f"ns:m.term{at} ns:type.object.type {held} ; {held}.office_holder {mid(who)} ; "
        f"{held}.office_position_or_title {mid(post)} ; {held}.votes {votes} ; "
        f'{held}.from "{start}"^^xsd:date ; {held}.to "{end}"^^xsd:date'
        for at, (who, post, start, end, votes) in enumerate(facts.terms)
    ]
    lines += [f'{mid(who)} {born} "{day}"^^xsd:date' for who, day in facts.born.items()]
    lines += [f"{mid(who)} {party} {mid(own)}" for who, own in facts.party.items()]
    path = _turtle(folder / "freebase.ttl", {"ns": "http://rdf.freebase.com/ns/"}, lines)
    holds = f"<http://rdf.freebase.com/ns/{held[3:]}.office_holder..office_position_or_title>"
    return Layout(path, mid, holds, party, born, f"{held}.votes")


def in_plain_rdf(facts, folder):
    lines = [f'ex:{name} schema:name "{name}"' for name in (*facts.born, *POSTS, *PARTIES)]
    lines += [
        f"ex:{who} schema:hasOccupation ex:term{at} . ex:term{at} a schema:Role ; "
        f"schema:hasOccupation ex:{post} ; ex:votes {votes} ; "
        f'schema:startDate "{start}"^^xsd:date ; schema:endDate "{end}"^^xsd:date'
        for at, (who, post, start, end, votes) in enumerate(facts.terms)
    ]
    lines += [f'ex:{who} schema:birthDate "{day}"^^xsd:date' for who, day in facts.born.items()]
    lines += [f"ex:{who} ex:party ex:{own}" for who, own in facts.party.items()]
    prefixes = {"ex": "https://example.org/", "schema": "https://schema.org/"}
    relations = ("<https://schema.org/hasOccupation>", "<https://example.org/party>")
    relations += ("<https://schema.org/birthDate>", "<https://example.org/votes>")
    path = _turtle(folder / "plain.ttl", prefixes, lines)
    return Layout(path, "<https://example.org/{}>".format, *relations)


def in_a_table(facts, folder):
    rows = [
        f"{who},{post},{facts.party.get(who, '')},{facts.born[who]},{start},{end},{votes}"
        for who, post, start, end, votes in facts.terms
    ]
    path = folder / "terms.csv"
    path.write_text("\n".join(["Name,Office,Party,Born,Took office,Left office,Votes", *rows]))
    relations = "of:office", "of:party", "of:birth", "num:votes"
    return Layout(path, lambda name: f"cell:{name.lower()}", *relations)


LAYOUTS = (in_wikidata, in_freebase, in_plain_rdf, in_a_table)
