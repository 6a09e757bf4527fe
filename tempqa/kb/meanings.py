"""What a predicate means, going by its name. It serves every vocabulary alike."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

from tempqa.common.text import STOPWORDS, fold, stem, stems, word_set

#: A date's meaning, and the words that give it away. The first that fits counts.
_DATES = {
    "birth": "birth birthday birthdate born dob",
    "death": "death deathdate died dod",
    "release": "release published publication issued premiere aired launched opened",
    "founding": "founded foundation inception established formation formed built constructed",
    "dissolution": """dissolution dissolved defunct ceased abolished discontinued disbanded
        demolished""",
    "end": """end enddate to until till through thru left finish expires stop divorce departed
        graduation invalidated""",
    "start": """start startdate begin beginning began from since joined hired appointed took
        inaugurated wedding sworn""",
}
_DATE_STEMS = {meaning: set(map(stem, words.split())) for meaning, words in _DATES.items()}
_OF_ANY_DATE = set(map(stem, word_set("date year time point when on at in of has valid event xsd")))
_OF_MAKING = word_set("created creation made written produced production painted composed")
_OF_A_PERIOD = word_set("valid validity during temporal period interval span timespan tenure")
#: These date what is said of a fact, and not the fact.
_OF_THE_RECORD = word_set(
    "retrieved accessed modified updated imported harvested generated verified checked asserted"
)
_ABBREVIATED = {"dob": "date of birth", "dod": "date of death"}
_MAKERS = word_set("author creator publisher artist composer writer painter maker")

# "usual name, meaning: the names that vocabularies have for it"
_RELATIONS = """
position held, holds_office: has occupation, office, position, post, role, role name, title,
    job title, job, holds office, held office, held position, holds position, holds, held,
    served as, office held, named position
character role: character name
spouse, partnerships: married to, married, wife, husband, marriage, spouses, bride, groom
unmarried partner, partnerships: partner
occupation, traits: profession
country of citizenship, traits: nationality, citizenship
sex or gender, traits: gender, sex
genre, traits:
member of political party, traits: party, political party
replaced by, successors: successor, succeeded by, followed by, predecessor of
replaces, predecessors: predecessor, preceded by, follows, successor of
part of the series, editions: part of series, super event, season of, edition of, series
subclass of, subclass_of: sub class of
chief executive officer, post: ceo, chief executive
head coach, post: coach, manager, trainer
chairperson, post: chair, chairman, chairwoman
head of government, post: leader, leader name, head, ruler
officeholder, post: held by, incumbent
member of sports team: member of, team, club, plays for, played for, membership
employer: works for, worked for, works at, worked at, employed by, employed at, company,
    organization, organisation, employment
educated at: alumni of, alma mater, studied at, school, university, education
employee: employees, employs, staff
alumnus: alumni, alumna
athlete: athletes, roster, squad
award received: award, awards, prize, honour, honor, won, won award, received award
cast member: actor, starring, cast, stars
director: directed by
performer: by artist, artist, recorded by, musical artist
author: written by, writer
place of birth: birth place, birthplace, born in
place of death: death place, died in
residence: home location, lives in, lived in
child: children
owned by: owner
founded by: founder
winner: champion, won by
"""
#: By usual name.
INVERSES = {"employee": "employer", "alumnus": "educated at", "athlete": "member of sports team"}
#: Titles that a place or a body gives to one person at a time.
_POSTS = set(map(stem, word_set("president minister chancellor governor mayor king queen monarch")))
#: What a predicate may be called, if the names of its values have these head nouns.
_BY_VALUES = {
    "office": _POSTS.union(
        stems("secretary officer chairman speaker ambassador senator bishop dean rector treasurer")
    ),
    "award": set(stems("award prize medal order trophy")),
}
_NO_TITLE = ("holds_office", "partnerships")
_HOLDERS = word_set(
    """holder officeholder incumbent person member employee player athlete winner nominee student
    recipient laureate agent who subject politician resident"""
)


def local_part(iri: str) -> str:
    return re.split("[/#:]", iri.rstrip("/#"))[-1]


def spelled_out(iri: str) -> str:
    """The words of an IRI's local part: "Maren Oskel" for ex:Maren_Oskel and ex:MarenOskel."""
    local = unquote(local_part(iri))
    if "_" not in local:
        local = re.sub(r"(?<=[a-z])(?<!Mc)(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])|-", " ", local)
    return " ".join(local.replace("_", " ").split())


def date_meaning(name: str, *, of_a_fact: bool = False) -> str:
    """A field of `CoreTerms`, or "". A career's start dates a fact, but does not date a person."""
    # CIDOC-CRM's "end of the begin" is a start.
    words = set(map(stem, fold(re.sub(r"^(begin|end) of the (?=(begin|end)$)", "", name))))
    for meaning, signs in _DATE_STEMS.items():
        is_plain = of_a_fact or meaning not in ("start", "end") or words <= signs | _OF_ANY_DATE
        if words & signs and is_plain and not words & {"latest", "last"}:
            return meaning
    return "moment" if words <= _OF_ANY_DATE else ""


def in_full(name: str) -> str:
    """The similarity can make nothing of "DOB"."""
    return _ABBREVIATED.get("".join(fold(name)), name)


def is_of_time(name: str) -> bool:
    is_said = is_of_making(name) or not {"date", "year"}.isdisjoint(fold(name))
    return is_said or is_a_period(name) or bool(date_meaning(name, of_a_fact=True))


def is_called_a_date(name: str) -> bool:
    """So plainly that even a value with no figure in it is meant as one."""
    return bool(re.search(r"\bdate$|^date( of |$)|^valid (from|until|to|through)$", name.lower()))


def is_a_period(name: str) -> bool:
    words = fold(name)
    is_a_time = words[-1:] == ("time",) or words[-2:] in (("as", "of"), ("time", "within"))
    return is_a_time or not _OF_A_PERIOD.isdisjoint(words)


def is_of_making(name: str) -> bool:
    words = [word for word in fold(name) if stem(word) not in _OF_ANY_DATE]
    return len(words) == 1 and words[0] in _OF_MAKING


def is_of_the_record(name: str, *, of_a_statement: bool = False) -> bool:
    said = _OF_THE_RECORD | {"created", "recorded"} if of_a_statement else _OF_THE_RECORD
    return not said.isdisjoint(fold(name))


def names_a_maker(name: str) -> bool:
    return not _MAKERS.isdisjoint(fold(usual(name)[0] or name))


def usual(name: str) -> tuple[str, str]:
    """The usual name of a relation that is called `name`, and its meaning. Either may be ""."""
    words = tuple(word for word in fold(name) if word.isalpha())  # "spouse 2" is a spouse
    bare = tuple(word for word in words if word not in ("has", "is", "was"))
    is_post = bool(words) and stem(words[-1]) in _POSTS
    return _USUAL.get(words) or _USUAL.get(bare) or ("", "post" if is_post else "")


def name_by_values(names: Sequence[str]) -> str:
    """A `portfolio` is an office if most of its values are like "Minister of Finance"."""
    heads = [stems(re.split(r"(?i) (?:of|for|in|to) ", name)[0])[-1:] for name in names]
    for name, nouns in _BY_VALUES.items():
        if 2 * sum(bool(nouns.intersection(head)) for head in heads) > len(heads):
            return name
    return ""


def is_role(name: str) -> bool:
    usual_name, meaning = usual(name)
    return meaning == "holds_office" or usual_name == "character role"


def names_a_holder(name: str) -> bool:
    return not _HOLDERS.isdisjoint(fold(name)[-1:])


def holder_of(kind: str, arm: str) -> str:
    """What to call an arm of a node: the `person` of a `Captaincy` is a captain."""
    found = re.fullmatch(r"(.+?)(?: (?:spell|term|tenure|appointment)|ship|cy)", kind.lower())
    if not (found and arm.lower() in ("person", "holder", "agent", "who")):
        return arm
    title = found[1] + ("t" if kind.endswith("ncy") and not kind.endswith("incy") else "")
    return arm if names_a_holder(title) or usual(title)[1] in _NO_TITLE else title


def shares_a_word(one: str, other: str) -> bool:
    return bool((set(stems(one)) & set(stems(other))) - STOPWORDS)


def _read(table: str) -> dict[tuple[str, ...], tuple[str, str]]:
    found: dict[tuple[str, ...], tuple[str, str]] = {}
    for line in table.replace(",\n", ",").strip().splitlines():
        head, others = line.split(":")
        name, _, meaning = head.partition(", ")
        found |= {fold(other): (name, meaning) for other in (name, *others.split(",")) if other}
    return found


_USUAL = _read(_RELATIONS)
