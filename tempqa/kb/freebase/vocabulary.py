"""Freebase's namespace, and the properties that mean something to the stages."""

from collections.abc import Iterable

from tempqa.common.copying import replace
from tempqa.kb import meanings
from tempqa.kb.layout import vocabularies
from tempqa.kb.layout.model import Arm, Relation
from tempqa.kb.layout.sampling import NODE, VALUE
from tempqa.kb.layout.shapes import Shape
from tempqa.kb.schema import ALIAS, Run
from tempqa.sparql.terms import Iri, Select, Triple

NS = "http://rdf.freebase.com/ns/"
NAME, ALIASES, TYPE = NS + "type.object.name", NS + "common.topic.alias", NS + "type.object.type"
WIKIPEDIA_KEY = "http://rdf.freebase.com/key/wikipedia.en"
MEDIATOR = NS + "freebase.type_hints.mediator"
NAME_LINKS = {NAME: 0, ALIASES: ALIAS, WIKIPEDIA_KEY: ALIAS + 1}
PREFIXES = {"ns": NS, **{name: vocabularies.PREFIXES[name] for name in ("xsd", "any")}}

# "usual name, meaning: properties". `subject..value` are the two main arms of a mediator.
_KNOWN = """
instance of, instance_of: type.object.type
date of birth, birth: people.person.date_of_birth
date of death, death: people.deceased_person.date_of_death
start time, start: time.event.start_date government.legislative_session.date_began
end time, end: time.event.end_date government.legislative_session.date_ended
publication date, release: film.film.initial_release_date music.album.release_date
    book.written_work.date_of_first_publication tv.tv_program.air_date_of_first_episode
    tv.tv_series_episode.air_date cvg.computer_videogame.release_date
inception, founding: organization.organization.date_founded location.dated_location.date_founded
    sports.sports_team.founded architecture.structure.opened music.artist.active_start
dissolved, dissolution: location.dated_location.date_dissolved
    business.defunct_company.ceased_operations architecture.structure.destruction_date
position held, holds_office:
    government.government_position_held.office_holder..office_position_or_title
spouse, partnerships: people.marriage.spouse..spouse
unmarried partner, partnerships: celebrities.romantic_relationship.celebrity..celebrity
statement is subject of, occasion: award.award_honor.ceremony
part of the series, editions: time.event.instance_of_recurring_event film.film.film_series
    sports.sports_championship_event.championship sports.sports_league_season.league
followed by, successors: film.film.sequel
follows, predecessors: film.film.prequel
occupation, traits: people.person.profession
sex or gender, traits: people.person.gender
country of citizenship, traits: people.person.nationality
ethnic group, traits: people.person.ethnicity
genre, traits: film.film.genre
head coach, post: sports.sports_team_coach_tenure.team..coach
    soccer.football_team_management_tenure.team..manager
    american_football.football_historical_coach_position.team..coach
    basketball.basketball_historical_coach_position.team..coach
member of sports team: sports.sports_team_roster.player..team
member of: music.group_membership.member..group
    organization.organization_membership.member..organization
member of political party: government.political_party_tenure.politician..party
award received: award.award_honor.award_winner..award award.award_honor.honored_for..award
nominated for: award.award_nomination.award_nominee..award
    award.award_nomination.nominated_for..award
cast member: film.performance.film..actor tv.regular_tv_appearance.series..actor
character role: film.performance.actor..character tv.regular_tv_appearance.actor..character
educated at: education.education.student..institution
employer: business.employment_tenure.person..company organization.leadership.person..organization
residence: people.place_lived.person..location
director: film.film.directed_by
screenwriter: film.film.written_by
producer: film.film.produced_by
composer: film.film.music
performer: music.album.artist music.recording.artist
author: book.written_work.author
place of birth: people.person.place_of_birth
place of death: people.deceased_person.place_of_death
child: people.person.children
founded by: organization.organization.founders
winner: sports.sports_championship_event.champion
currency: location.country.currency_used
capital: location.country.capital
location: time.event.locations
"""
#: Mediators that say which role somebody had where: the arms of the body, the holder and the role.
ROLES = {
    NS + "government.government_position_held": "jurisdiction_of_office office_holder basic_title",
    NS + "organization.leadership": "organization person role",
    NS + "business.employment_tenure": "company person title",
}
#: The properties that say where things are, each with its field of `CoreTerms`.
PLACES = {
    NS + "location.location.containedby": "containers",
    NS + "time.event.locations": "containers",
    NS + "location.location.contains": "contents",
    NS + "location.administrative_division.country": "regions",
    NS + "people.person.nationality": "origins",
    NS + "film.film.country": "origins",
    NS + "sports.sports_team.location": "origins",
    NS + "people.person.place_of_birth": "birthplace",
    NS + "people.deceased_person.place_of_death": "deathplace",
    NS + "location.location.adjectival_form": "demonym",
}
_NO_DATA = tuple(NS + domain for domain in ("type.", "freebase.", "common.", "dataworld.", "kg."))


def _read(table: str) -> dict[str, tuple[str, str]]:
    found: dict[str, tuple[str, str]] = {}
    for line in table.replace("\n    ", " ").strip().splitlines():
        head, properties = line.split(":")
        name, _, meaning = head.partition(", ")
        found |= {NS + one: (name, meaning) for one in properties.split()}
    return found


KNOWN = _read(_KNOWN)


def known_pairs(arms: Iterable[Arm]) -> list[tuple[Arm, Arm]]:
    arms = list(arms)
    pairs = {f"{a.predicate}..{b.predicate.rpartition('.')[2]}": (a, b) for a in arms for b in arms}
    return [pairs[iri] for iri in KNOWN if iri in pairs]


class FreebaseVocabulary(vocabularies.Vocabulary):
    type = TYPE

    def is_data(self, link: str) -> bool:
        is_own = link.startswith(NS) and not link.startswith(_NO_DATA)
        return is_own or link == TYPE or link in NAME_LINKS

    def spelled_out(self, iri: str) -> str:
        return meanings.local_part(iri).rpartition(".")[2].removesuffix("_s").replace("_", " ")

    def name_links(self, links: Iterable[str]) -> dict[str, int]:
        return dict(NAME_LINKS)

    def node_types(self, run: Run) -> set[str]:
        rows = run(Select((NODE, VALUE), (Triple(NODE, Iri(MEDIATOR), VALUE),)))
        return {row["node"].value for row in rows if row["value"].value in ("true", "1")}

    def main_pairs(self, shape: Shape) -> list[tuple[Arm, Arm]]:
        return known_pairs(shape.arms) or super().main_pairs(shape)

    def role_arms(self, shape: Shape) -> list[tuple[Arm, Arm, Arm]]:
        listed = ([Arm(f"{kind}.{arm}") for arm in arms.split()] for kind, arms in ROLES.items())
        return [(a, b, c) for a, b, c in listed if {a, b, c} <= shape.arms.keys()]

    def corrected(self, relation: Relation) -> Relation:
        """Among thousands of properties, a name is too little to go by."""
        if any(way.fixed for way in relation.ways):
            return relation
        usual_name, meaning = KNOWN.get(relation.iri, ("", ""))
        return replace(relation, usual_name=usual_name, meaning=meaning)

    def prefixes(self, iris: Iterable[str]) -> dict[str, str]:
        return dict(PREFIXES)
