"""The verbs that the grammar knows, in all their forms."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from tempqa.understand.words import Word

Aspect = Literal["start", "end"]


class Sense(Struct, frozen=True):
    """`frame` names the verb in λ. `aspect` tells whether it speaks of one end of a state."""

    frame: str
    aspect: Aspect | None = None


#: Frames that say no more than "is" or "has": the nouns around them carry the relation.
LIGHT = frozenset({"be", "have", "happen", "office"})
#: Frames that may be true now, so that their present tense asks about now.
STATES = frozenset(
    {"be", "have", "happen", "office", "play", "work", "live", "use", "marry", "lead", "coach"}
)

# One line for each sense: "frame aspect: verb, verb, ...". Only a phrase's first word inflects.
_SENSES = """
be start: become, elect, appoint, name, make, crown, swear in, inaugurate, install, take over as,
    take up, assume, take on, step in, join, sign, move, transfer, enter, come, go, arrive, switch,
    rise to, ascend to, accede to, step into, land
be end: stop, cease, leave, quit, depart, give up, relinquish, vacate, retire, hand over, lose,
    step away, withdraw, exit
be: serve, hold, act as, occupy, remain, stay, spend, belong, work as, sit, fill, maintain
have: have, get, take, go through
happen: happen, occur, take place, last, exist, rage, go on, run from,
    be alive, be fought,
    be underway, be going on, be under way, be ongoing, be held
happen start: begin, start, break out, commence, erupt, kick off
happen end: end, finish, conclude, be over, come to an end, come to a close, draw to a close,
    draw to an end, wrap up, wind down
office: reign, be in office, be in power, hold office, hold power, be on the throne
office start: take office, take power, take over, assume office, assume power, enter office,
    come to power, come into power, come into office, rise to power, swear into office,
    take the throne, ascend the throne, ascend to the throne, come to the throne, accede,
    take the oath of office, take charge, reach power
office end: leave office, resign, step down, stand down, abdicate, leave power, lose power
lead: lead, rule, govern, head, run, preside, be in charge, reign over, rule over,
    be at the helm, be in control, be in command, call the shots
succeed: succeed, replace, follow, take over from, take over after, supersede, supplant
precede: precede, hand over to
bear: bear, come into the world, enter the world
die: die, pass away, assassinate, kill, murder, perish, pass on, kick the bucket
marry: be married, be wed, be wedded
marry start: marry, wed, get married, tie the knot, remarry
marry end: divorce, be divorced, get divorced, separate, split, split up, break up
release: release, come out, publish, premiere, put out, bring out, issue, air, debut, drop, launch,
    hit theaters, hit theatres, hit cinemas, open, broadcast
found: found, establish, form, create, set up, build, erect, construct, incorporate
fall: fall, collapse, dissolve, demolish, abolish, disband, come down, tear down
win: win, receive, award, earn, give, collect, claim, honor, honour, lift, capture, take home,
    pick up, garner, clinch, grant, bestow, present, secure, scoop, bag, obtain, induct, confer,
    decorate, snag, attain, reap
play: play, turn out, represent, line up, be signed, be contracted, be on the books
star: star, act, appear, feature, cast, perform
direct: direct, helm, shoot
write: write, author, pen
record: record, sing
study: study, attend, educate, go to school, go to college
study start: enrol, enroll
study end: graduate
work: work, employ
work start: hire
live: live, reside
use: use, pay, circulate, be in use, be in circulation
use start: adopt, introduce
coach: coach, manage
own start: buy, acquire, purchase
own end: sell
"""
_OTHER_VERBS = """nominate shortlist
    produce compose own invade conquer host discover invent
    design develop paint bury defeat beat fight visit meet teach draft locate chair portray voice
    compete participate command captain edit distribute sponsor date sink"""
_IRREGULAR = """become became; make made; swear swore sworn; take took taken; come came;
    go went gone; leave left; give gave given; lose lost; hold held; spend spent; sit sat;
    have has had having; get got gotten; run ran; begin began begun; break broke broken;
    rise rose risen; stand stood; lead led; bear born; bring brought; build built;
    fall fell fallen; tear tore torn; win won; shoot shot; write wrote written; sing sang sung;
    pay paid; buy bought; sell sold; beat beaten; fight fought; meet met; teach taught;
    draw drew drawn; wind wound; sink sank sunk;
    be is was are were been being; die dying; tie tying"""


def _inflections(verb: str) -> Iterator[str]:
    stem = verb[:-1] + "i" if verb[-1] == "y" and verb[-2] not in "aeiou" else verb
    yield from (verb, verb + "s", stem + "es", stem.removesuffix("e") + "ed")
    yield from (verb.removesuffix("e") + "ing", verb + verb[-1] + "ed", verb + verb[-1] + "ing")


def _read_senses() -> dict[tuple[str, ...], Sense]:
    senses: dict[tuple[str, ...], Sense] = {(verb,): Sense(verb) for verb in _OTHER_VERBS.split()}
    for line in _SENSES.replace(",\n", ",").strip().splitlines():
        head, phrases = line.split(":")
        frame, _, aspect = head.partition(" ")
        sense = Sense(frame, "start" if aspect == "start" else "end" if aspect else None)
        senses |= {tuple(phrase.split()): sense for phrase in phrases.split(",")}
    return senses


SENSES = _read_senses()
_LEMMAS = {form: verb for verb, *_ in SENSES if verb != "be" for form in _inflections(verb)}
_LEMMAS |= {form: line.split()[0] for line in _IRREGULAR.split(";") for form in line.split()}
_LEMMAS |= {verb: verb for verb, *_ in SENSES}


#: The verbs that may stand for any relation between two things that are named.
LIGHT_VERBS = frozenset(
    verb for (verb, *_), sense in SENSES.items() if sense.frame in ("be", "have")
)


def lemma(word: str) -> str | None:
    return _LEMMAS.get(word)


def frame_of(word: str) -> str | None:
    """What λ calls a verb of one word, in any of its forms."""
    sense = SENSES.get((lemma(word) or "",))
    return sense.frame if sense else None


def verb_at(words: Sequence[Word], at: int) -> tuple[Sense, int] | None:
    """The longest verb or verbal phrase that begins at `at`, and the index after it."""
    if (verb := lemma(words[at].shape)) is None:
        return None
    for end in range(min(at + 5, len(words)), at, -1):
        if sense := SENSES.get((verb, *(word.shape for word in words[at + 1 : end]))):
            return sense, end
    return None
