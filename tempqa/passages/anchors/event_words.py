"""The English words by which a text says that something began, happened or ended."""

from tempqa.common.text import word_set
from tempqa.passages.anchors.verbs import has_a_past_form, lemma
from tempqa.passages.text.tokens import term_of

_IRREGULAR = {"burnt": "burn", "struck": "strike", "fled": "flee", "swept": "sweep"}
_IRREGULAR |= {"shook": "shake", "froze": "freeze", "frozen": "freeze", "blew": "blow"}
_IRREGULAR |= {"saw": "see", "blown": "blow", "stolen": "steal", "stole": "steal"}


def key_of(word: str) -> str:
    """A stem that irregular forms share too."""
    return term_of(_IRREGULAR.get(word) or lemma(word) or word, "english")


def _keys(words: str) -> frozenset[str]:
    return frozenset(map(key_of, words.split()))


def is_past(word: str) -> bool:
    """Whether it looks like a verb in the past."""
    return has_a_past_form(word) or word in _IRREGULAR or word in ("hit", "shut", "burst")


ARTICLES = word_set("the a an")
PRONOUNS = word_set("it he she they which who that this")
#: They may stand between an event and its date, and leave the date the event's.
SLIGHT = PRONOUNS | word_set(
    """a an the in on at of from to by for between until till through into and but then so well um
    uh was were is are be been had has have did finally eventually officially formally only again
    itself also early late mid about around year years month months day night morning evening spring
    summer autumn winter following next same back when while where since there some nearly almost
    all up out off"""
)
BEGINS = _keys("begin start commence erupt outbreak launch declare impose introduce onset")
ENDS = _keys("end finish conclude cease settle lift collapse abandon crush subside over expire")
#: These end a state: an exile, a closure, a term in prison.
UNDOES = ENDS | _keys("return reopen release free resume recover restore repeal")
LASTS = _keys("last continue run rage go drag persist span remain stay")
TIMING = BEGINS | ENDS | LASTS | _keys("happen occur take hold fight")
PHRASAL = {"broke out": "begin", "went into": "begin", "called off": "end", "came back": "return"}
PHRASAL_VERBS = _keys("break go call come")
#: What an event does when it happens, and what is done in making it happen.
HAPPENS = TIMING | _keys(
    """place come break strike hit sweep kill destroy devastate ravage
    paralyse paralyze stop halt close shut cripple flood shake grip engulf claim damage ruin stage
    conduct wage sign suffer see endure host experience open call lead organise celebrate
    date force effect"""
)
DENIALS = word_set(
    "not never no nor would might could should planned scheduled proposed expected cancelled if"
)
#: After one of these, an event is only spoken of: "a memorial to the strike".
OBLIQUES = word_set("of to about after before since for from until by with against like than on")
#: But "the outbreak of the strike" is the strike's.
PARTS = BEGINS | _keys("end time year date period spring summer autumn winter night")
