"""The closed classes of English words, and the nouns that the grammar needs to recognise."""

from tempqa.kb.titles import TITLES as TITLES
from tempqa.text import word_set

BE = word_set("is was are were be been being")
AUXILIARIES = word_set("do does did has have had will would might could")
PRESENT = word_set("is are does do")
DETERMINERS = word_set("the a an")
PREPOSITIONS = word_set("of for in at by from to on with as into")
RELATIVES = word_set("that which who whom where")
PRONOUNS = word_set("he she they him her them it")
#: Words that change nothing about what is asked.
FILLERS = word_set(
    """ever exactly actually officially formally also then just right immediately directly
    altogether please so again already else other all different distinct originally precisely"""
)

#: Words that change what is asked in ways that tempqa cannot compute.
LOGICAL_WORDS = word_set(
    """not never wasnt wasn't werent weren't didnt didn't isnt isn't without except excluding
    besides or nor neither twice only than both most least more fewer youngest oldest longest
    shortest why how"""
)

#: Words that make one title or noun with the noun after them.
MODIFIERS = word_set(
    """vice prime deputy acting lieutenant chief foreign supreme grand attorney head football
    soccer basketball sports national studio feature home birth political public"""
)
PARTNERS = word_set("wife husband spouse marriage partner widow widower girlfriend boyfriend")
WINNERS = word_set("winner champion laureate recipient holder")
#: Other nouns that name someone by a relation to something else.
ROLES = (
    PARTNERS
    | WINNERS
    | word_set(
        """father mother parent son daughter child brother sister sibling director author writer
    founder creator composer producer star successor
    predecessor employer currency capital birthplace hometown"""
    )
)
KINDS = word_set(
    """film movie picture album record lp single song book novel work show series game club team
    side award prize medal honour honor title trophy position post job role country nation city
    town place state school college university company organization organisation party band war
    battle event money actor actress player footballer singer woman accolade"""
)
#: Nouns that say nothing of the answer.
EMPTY_NOUNS = word_set("person individual one man guy thing name somebody someone")

_IRREGULAR_PLURALS = {
    **{"people": "person", "men": "man", "women": "woman", "children": "child"},
    **{
        "everyone": "person",
        "everybody": "person",
        "anyone": "person",
        "wives": "wife",
        "chairmen": "chairman",
        "coaches": "coach",
        "movies": "movie",
    },
}
NOUNS = TITLES | ROLES | KINDS | EMPTY_NOUNS


def singular(word: str) -> str:
    """The singular of a noun listed here; any other word is returned as it is."""
    if word in NOUNS:
        return word
    forms = (word.removesuffix("s"), word.removesuffix("ies") + "y", word.removesuffix("es"))
    return _IRREGULAR_PLURALS.get(word) or next((form for form in forms if form in NOUNS), word)


#: A noun for an event, with the verb that says the same.
EVENT_NOUNS = {
    noun: verb
    for verb, nouns in {
        "bear": "birth birthday birthdate",
        "die": "death passing assassination murder demise",
        "release": "release premiere publication",
        "begin": "start beginning outbreak onset",
        "end": "end close conclusion ending",
        "found": "founding foundation creation establishment formation",
        "fall": "fall collapse dissolution",
        "be married": "marriage",
        "marry": "wedding",
        "divorce": "divorce",
        "serve": "term tenure reign rule administration time stint spell years days period era",
        "take office": "inauguration accession coronation appointment election",
        "resign": "resignation abdication",
        "join": "move transfer arrival",
        "leave": "departure",
        "graduate": "graduation",
        "win": "win victory induction",
        "happen": "lifetime life",
    }.items()
    for noun in nouns.split()
}
#: Nouns for the holding of a post: "her presidency".
TENURES = word_set("presidency premiership governorship chancellorship mayorship mayoralty")
