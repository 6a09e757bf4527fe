"""What a KB may call the things that questions speak of. It names no KB's identifiers."""

from tempqa.text import stem, stems, word_set

# "question words: names, likeliest first". @name is one of the schema's landmarks.
_RELATIONS = """
bear birth birthplace hometown: @birth, place of birth, birth place
die death: @death, place of death, death place
release: @release, @start, performer, by artist, artist, author, director, publisher, developer
found: @founding, @start, founded by, founder, built by, builder
sink: sunk, sank
founder: founded by
fall: @dissolution, @end
begin start: @start, @founding
end finish: @end, @dissolution
marry marriage wife husband spouse widow widower: spouse
partner date girlfriend boyfriend: unmarried partner, spouse
win winner recipient laureate champion medalist medallist holder get take: award received, winner,
    victory, award
award prize medal honour honor trophy accolade reward distinction decoration: award received
go: award received, educated at, member of sports team
nominate nominee nomination shortlist: nominated for, candidacy in election
play: member of sports team, cast member, member of, teams, performer, occupation, participant
player footballer team club side squad match game: member of sports team, teams, member of
join leave sign move transfer quit belong member switch: member of sports team, member of, employer,
    member of political party
portray: cast member, performer
character role part: character role
star actor actress cast: cast member, actor, voice actor
direct filmmaker: director
make: director, performer, creator, author, manufacturer
write writer: author, screenwriter, lyricist, composer
record singer: performer, by artist, artist
produce: producer, manufacturer
compose: composer
paint design invent discover: creator, designed by, architect, discoverer or inventor
study school college university alumnus alma mater: educated at, alumni of
work company organization organisation: employer, works for, @holds_office, member of sports team
live home: residence
use money: currency
do job position post role office title hold serve become: @holds_office, occupation
lead leader ruler head boss chief: head of government, head of state, chairperson,
    chief executive officer, head coach, officeholder
coach manager: head coach
ceo: chief executive officer
own owner buy acquire: owned by, owner of
son daughter: child, @birth
child: child, @birth
brother sister: sibling
host: presenter, location
happen: location, country
bury: place of burial
citizen citizenship nationality: country of citizenship
party: member of political party
"""
_CLASSES = """
movie picture flick: film
film: movie
team side: club
record lp: album
song: single
book: novel, literary work, written work
school college: university
university: college
prize medal honour honor trophy accolade reward distinction: award
award: prize, medal, order
money: currency
nation: country, state
country: state, nation
town: city
city: town, municipality, capital
band: group
footballer: football player, soccer player
actress: actor
woman: female
person: human
post job role position: office
"""

#: The titles that "leader" may stand for, each with how far it is from the usual meaning.
LEADERS = {
    **dict.fromkeys(("president", "prime minister", "chancellor"), 0.0),
    **dict.fromkeys(("leader", "premier", "governor", "mayor"), 0.3),
    **dict.fromkeys(("king", "queen", "monarch", "emperor", "sultan"), 1.0),
}
#: Which of them may be a head of state, and a head of government, by the stem of that word.
HEADS_OF = {
    "state": ("president", "king", "queen", "monarch", "emperor", "sultan"),
    "govern": ("prime minister", "chancellor", "premier"),
}
LEADING = word_set("lead leader leaders ruler rulers head heads boss chief office power throne")
#: "Took office" names no office: it is one that somebody in the question held.
ANY_OFFICE = word_set("office power throne")

#: Roles that may stand at either end of a relation: a prize has a winner, and a winner a prize.
DOERS = frozenset(
    stems(
        """winner recipient laureate champion medalist medallist holder nominee player footballer
        member star actor actress cast owner"""
    )
)

#: Words that may go unexplained at little cost.
SLIGHT = frozenset(
    map(
        stem,
        word_set(
            """government state office position post role job title name person people one man
            country nation history career life game match official professional main term time
            date place work thing holder team event famous great new own s he she they his her
            him it that there this be is was title mr mrs dr total charge version remake"""
        ),
    )
)


def _read(table: str) -> dict[str, tuple[str, ...]]:
    found: dict[str, tuple[str, ...]] = {}
    for line in table.replace(",\n", ",").strip().splitlines():
        words, names = line.split(":")
        for word in words.split():
            listed = tuple(name.strip() for name in names.split(","))
            found[stems(word)[0]] = found.get(stems(word)[0], ()) + listed
    return found


#: By the stem of a question's word.
RELATION_NAMES = _read(_RELATIONS)
CLASS_NAMES = _read(_CLASSES)
