"""The English words that call for an operation, or stand for a header's. All are stems."""

from tempqa.kb.table.words import pieces
from tempqa.kb.titles import TITLES
from tempqa.temporal import MONTHS
from tempqa.understand.vocabulary import ROLES


def _stems(words: str) -> frozenset[str]:
    return frozenset(pieces(words))


GRAMMAR = _stems(
    """a an and as at by for from in of on the to with is was are were be been being do does did has
    have had what which who whom whose when where how that this these those it its he she they his
    her their him them there or than s many much i me we you please tell"""
)
OPENS_A_CLAIM = _stems("is was are were do does did has have had will can")
#: Between the question word and the noun that it asks for.
BEFORE_THE_NOUN = GRAMMAR | _stems(
    "name list give other one only very same total amount kind type came come comes"
)

EARLY = _stems("first earliest earlier initial original originally debut oldest inaugural sooner")
LATE = _stems(
    """last latest later final finally recent recently newest newer current currently now present
    youngest today incumbent"""
)
#: These may mean either end of the rows.
EDGE = _stems("top bottom begin beginning start end open opening close older younger")
HIGH = _stems(
    """most more highest higher largest larger greatest greater biggest bigger longest longer
    tallest taller maximum max peak heaviest furthest farthest deepest widest richest busiest
    strongest majority often frequent frequently common"""
)
LOW = _stems(
    """least less lowest lower smallest smaller fewest fewer shortest shorter minimum min lightest
    poorest cheapest weakest briefest"""
)
#: Whether these mean high or low depends on the column.
GOOD = _stems("best better top fastest faster quickest outperform leading winning")
BAD = _stems("worst worse bottom slowest slower")
COMPARATIVE = HIGH | LOW | GOOD | BAD

BEFORE = _stems("before prior previous previously preceding preceded predecessor earlier above")
AFTER = _stems("after next following followed subsequent later below succeeded successor replaced")
#: With the anchor as their subject, these point the other way: "whom did X succeed".
EITHER_WAY = _stems("next preceded followed succeeded replaced took take over")
MUST_BE_USED = _stems("before after prior predecessor successor not never except without didnt")
OF_ROWS = _stems("listed list above below under top bottom chart table row entry")
STARTS = _stems(
    """start begin began join joined sign signed move moved arrive took take become became sworn
    appointed elected inaugurated came come assume enter hired crowned ascend debut since"""
)
OF_AGE = _stems("oldest older youngest younger newest newer")
ENDS = _stems(
    "end ended leave left quit resign step stop finish until retire depart lose lost abdicate fired"
)

NOT = _stems("not never except without didnt wasnt besides other aside excluding apart non")
SAME = _stems("same also too equal tied share")
OVER = _stems("more over above greater higher larger bigger longer exceed taller better after")
UNDER = _stems("less fewer under below lower smaller shorter within better before")

COUNT = _stems("many number count often times total")
SUM = _stems("total sum combined altogether together overall all add many much cumulative career")
AVERAGE = _stems("average mean avg typical")
DIFFERENCE = _stems(
    """difference differ more fewer less gap between apart than increase decrease improve gain drop
    change margin range longer higher lower better worse outperform minus exceed rise fall grow"""
)
RATIO = _stems("ratio per times proportion divided factor")
PERCENTAGE = _stems("percentage percent % share proportion fraction")
RANK = _stems("rank place position")
LENGTH = _stems("long longest longer shortest shorter briefest length duration years span time")

#: In columns of these, less is better.
COSTS = _stems(
    """error err wer cer ter loss perplexity ppl rmse mae mse latency time cost rank position pos
    place finish chart peak hallucination deviation"""
)
#: No table is taken to tell of these unless it has the word, or one like it.
TOPICS = _stems(
    "born birth birthday die died death dead marry married wife husband spouse buried why"
)
#: What a time may be "during" without being narrowed.
WHOLE_TIMES = _stems(
    """career season time period year years tenure history era run term reign life stint spell
    training testing inference course entire whole regular game"""
)
ANY_LEADER = _stems("leader ruler boss chief manager coach host owner general")

OFFICES = _stems(" ".join(TITLES)) - _stems("office power throne head member")
KIN = _stems(" ".join(ROLES)) - _stems("winner champion holder successor predecessor recipient")
QUALIFIERS = _stems("vice deputy prime assistant acting")

_SYNONYMS = """
win won winner w victory beat champion defeat gold
lose lost loss l loser defeat
draw tie d t drew
film movie title picture
song single track title
album record title
show series program title episode
book novel work title
team club side
opponent against rival versus vs opposition
venue stadium site arena ground location place
location city place town host held
country nation nationality
attendance people crowd spectator fan attended audience
position place finish rank result pos
year season
competition tournament event championship race
role character part
goal score scorer net
app appearance game match cap played
born birth old oldest youngest age
died death die dead
coach manager
salary pay paid earn earning wage
revenue sales turnover
staff employee people
height tall tallest taller
length long longest longer
time fastest slowest quickest
population populous people
writer written wrote author
employer company firm work
party political faction
income profit earn
elevation altitude high
area land size
house dynasty family
monarch king queen ruler sovereign
ceo executive
position role job title post
number no #
percent percentage % pct
parameter param size
our proposed
without w
"""


def _related() -> dict[str, frozenset[str]]:
    groups = [_stems(line) for line in _SYNONYMS.strip().splitlines()]
    groups += [_stems(f"{month} {month[:3]}") for month in MONTHS] + [_stems("september sept")]
    words = frozenset().union(*groups)
    return {word: frozenset().union(*(g for g in groups if word in g)) for word in words}


RELATED = _related()
#: Of a cell, only these go by a synonym: results, and months.
RESULTS = _stems(
    "win won winner w lose lost loss l draw tie d t sept our " + " ".join(m[:3] for m in MONTHS)
) | _stems(" ".join(MONTHS))
