"""A follow-up gives another time, another name, or a whole question with "he" or "then" in it."""

import re
from typing import NamedTuple

from tempqa.common.copying import replace
from tempqa.common.errors import InputError
from tempqa.result.records import Result
from tempqa.understand.follow_ups.last_turn import ORDERS, LastTurn, in_the_past
from tempqa.understand.parser import likeliest_tree
from tempqa.understand.spans import values
from tempqa.understand.spans.tree import VERBS, Tree

_LEAD = re.compile(
    r"(?i)(?:(?:and|but|so|ok|okay|no|sorry|I meant?|what about|how about|(?:the )?same for)\b[, ]*"
    r"|(?:who|what) (?:was|is) it (?=in |on |now|during |when )|(?:now|then) (?=for |in ))+"
)
_SHIFT = re.compile(r"(?i)(?:the|a|(.+?)) years? (?:(after|later)|before|earlier)(?: that)?")
_ASKING_WORD = re.compile(r"(?i)(?:(?:since|until|from|till) )?when|(?:for )?how long|where")
_WHO_WAS = re.compile(r"(?i)who(?: (?:was|is)|'s) (.+)")
_NEIGHBOUR = re.compile(
    r"(?i)(?:(?:who|what|which)(?: one)? (?:was|came|is|comes)(?: it)? |the one )?(?:just |right )?"
    r"(?:(?P<side>before|after|next|previously|earlier|later|afterwards)"
    r"(?: (?P<pronoun>him|her|them|it|that|this|then))?"
    r"|(?:who (?:was|is) )?(?:his|her|their|its|the) (?P<noun>predecessor|successor|next|previous)"
    r"(?: one)?|who (?P<verb>succeeded|preceded|followed|replaced) (?:him|her|them))"
)
_EARLIER = ("before", "previously", "earlier", "predecessor", "previous", "preceded")
_TIME = re.compile(r"(?i)(?:in|on|at|during|before|after|since|until|by|between|from|under|as of) ")
_CLAUSE = re.compile(r"(?i)(?:when|while) (?!(?:was|were|did|is|are|do|does|will|has|had)\b)")
_NOW = re.compile(r"(?i)(?:right )?now|today|currently|at present|these days")
_QUESTION = re.compile(
    r"(?i)(?:\w+ )?(?:who|whom|whose|what|which|when|where|how)\b"
    r"|(?:was|were|is|are|did|does|do|has|had|list|name|show|tell)\b"
)
_PRONOUN = re.compile(r"\b(?:he|she|him|her|his|they|them|their|it|its)\b")
_THEN = re.compile(r"(?i)\b(?:back then|then|at (?:that|the) (?:time|point)|(?:in )?that year)$")
_AFTER_AN_OBJECT = re.compile(r"$| (?:in|on|at|as|to|from|for|before|after|during|when)\b")
_IDLE_IT = re.compile(
    r"(?i)\bit (?:that|who|when|take|been|to)\b|\b(?:year|day|date) (?:is|was) it"
)
_ORDER = re.compile(r"(?i)(?:the )?(first|second|third|\w+th|\d+(?:st|nd|rd)|last|latest)(?: one)?")
_MOST_CHOICES = 4
_LONGEST, _FRAGMENT = 300, 3  # characters, and words


class Completed(NamedTuple):
    question: str
    #: The last answers that it names, by their labels, lest a namesake be taken.
    entities: dict[str, str]


def completions(text: str, last: Result) -> list[Completed]:
    """The likeliest first. There are none if it stands alone."""
    said = " ".join(text.split()).strip(" .?!")
    lead = _LEAD.match(said)
    if not (rest := said[lead.end() :] if lead else said) or len(said) > _LONGEST:
        return []
    turn = LastTurn(last)
    if neighbour := _NEIGHBOUR.fullmatch(rest):
        return [_neighbour(neighbour, turn)]
    if _ASKING_WORD.fullmatch(rest):
        return [_asked_otherwise(rest.lower(), turn)]
    if time := _shifted(rest, turn) or _time_in(rest):
        return _at_another_time(time, turn)
    if _QUESTION.match(rest):
        found = _resolved(rest, turn, likeliest_tree(rest))
        return [found._replace(question=f"{found.question}?")] if found else []
    is_short = text.rstrip().endswith("?") and len(rest.split()) <= _FRAGMENT
    if lead or _ORDER.fullmatch(rest) or (is_short and rest.istitle()):
        return _with_another(rest, turn, last)
    return []


def _at_another_time(time: str, turn: LastTurn) -> list[Completed]:
    core = turn.without_its_time(keeps_order=True)
    whole = core if _NOW.fullmatch(time) else in_the_past(core)
    own = _resolved(time, turn, None) or Completed(time, {})
    return [own._replace(question=f"{whole} {own.question}?")] if turn.is_a_question else []


def _shifted(rest: str, turn: LastTurn) -> str | None:
    """ "The year after", or "ten years earlier"."""
    if not (found := _SHIFT.fullmatch(rest)):
        return None
    amount, year = values.quantity(found[1] or "1"), re.search(r"\d{4}$", turn.then())
    if not (amount and year):
        raise InputError(f'The last question has no year from which to count "{rest}".')
    return f"in {int(year[0]) + int(amount.value if found[2] else -amount.value)}"


def _asked_otherwise(asking: str, turn: LastTurn) -> Completed:
    """ "Where?" after a "when", or "since when?" after a "who"."""
    core = turn.without_its_time(keeps_order=True)
    if opening := _ASKING_WORD.match(core):
        return Completed(f"{asking}{core[opening.end() :]}?", {})
    if (post := _WHO_WAS.fullmatch(core)) and asking != "where":
        name, iri = turn.thing("he")
        role = re.sub(
            r"(?i)^the ", "", _WHO_WAS.sub(r"\1", turn.without_its_time(keeps_order=False))
        )
        return Completed(f"{asking} was {name} {role or post[1]}?", {name: iri} if iri else {})
    raise InputError(f'It is not clear what "{asking}" asks about. Write the whole question.')


def _time_in(rest: str) -> str | None:
    """If it is nothing but a time."""
    if _NOW.fullmatch(rest):
        return rest
    if _TIME.match(rest) or _CLAUSE.match(rest):
        is_a_question = re.search(r"(?i).\b(?:who|whom|what|which|how|where|was|did)\b", rest)
        is_passive = _CLAUSE.match(rest) and not re.search(r"(?i)\b(?:who|what|which|how)\b", rest)
        return None if is_a_question and not is_passive else rest
    if not (readings := values.stated_times(rest)):
        return None
    is_relative = readings[0].terms[0].name != "date"
    return rest if is_relative else f"{'on' if len(rest.split()) > 2 else 'in'} {rest}"


def _neighbour(found: re.Match[str], turn: LastTurn) -> Completed:
    word = (found["side"] or found["noun"] or found["verb"]).lower()
    side, core = "before" if word in _EARLIER else "after", turn.without_its_time(keeps_order=False)
    pronoun = (found["pronoun"] or "").lower().replace("this", "that").replace("then", "that")
    is_of_a_person = pronoun in ("him", "her") or found["noun"] or found["verb"]
    if not turn.asks_for_a_thing and (is_of_a_person or not turn.asks_for_a_time):
        name, iri = turn.thing(pronoun or "he", side)
        neighbour = "predecessor" if side == "before" else "successor"
        return Completed(f"who was {name}'s {neighbour}?", {name: iri} if iri else {})
    if turn.asks_for_a_time:
        return Completed(f"{core} {side} {turn.then().partition(' ')[2]}?", {})
    if not (pronoun or is_of_a_person) and (anchor := turn.anchor_on_the_other_side(side)):
        return Completed(f"{core} {side} {anchor}?", {})
    name, iri = turn.thing(pronoun, side)
    return Completed(f"{in_the_past(core)} {side} {name}?", {name: iri} if iri else {})


def _resolved(text: str, turn: LastTurn, tree: Tree | None) -> Completed | None:
    """In "how old was Obama when he took office", "he" needs no last question."""
    entities, whole = {}, text
    pronoun = None if _IDLE_IT.search(text) else _PRONOUN.search(text)
    if pronoun and not (tree and _has_its_own_antecedent(pronoun, tree)):
        word, after = pronoun[0].lower(), text[pronoun.end() :]
        name, iri = turn.thing(word)
        owns = word in ("his", "their", "its") or (
            word == "her" and not _AFTER_AN_OBJECT.match(after)
        )
        if word == "they" and turn.has_one_answer and (others := turn.parts("name")):
            name = f"{others[0].words.text} and {name}"
        whole = text[: pronoun.start()] + name + ("'s" if owns else "") + after
        entities = {name: iri} if iri and word != "they" else {}
        if turn.asks_for_a_time and re.fullmatch(r"(?i)how old was \w+", text):
            whole += " then"
    if then := _THEN.search(whole):
        start, time = whole[: then.start()], turn.then()
        is_after_a_signal = start.endswith(("before ", "after ", "since ", "until ", "by "))
        whole = start + (re.sub(r"^(?:in|on) ", "", time) if is_after_a_signal else time)
    return Completed(whole, entities) if whole != text else None


def _has_its_own_antecedent(pronoun: re.Match[str], tree: Tree) -> bool:
    """What is asked for, and its owner, are none: "who was king of Spain when he died"."""
    if pronoun[0] in ("him", "them"):
        return False
    root = tree.root
    asked = [root, *(x for x in root.children if x.is_object)] if root.tag == "noun" else []
    things = (x for x in root.walk() if x.tag in ("name", "noun") and x not in asked)
    is_its = pronoun[0] in ("it", "its") and len(asked) > 1
    return is_its or any(one.words.end <= pronoun.start() for one in things)


def _with_another(words: str, turn: LastTurn, last: Result) -> list[Completed]:
    """The KB will show which of the last question's names or nouns it stands in for."""
    if timed := re.fullmatch(r"(.+?) ((?:in|on|during|before|after) .+)", words):
        asked = (replace(last, question=x.question) for x in _with_another(timed[1], turn, last))
        return [own for one in asked for own in _at_another_time(timed[2], LastTurn(one))]
    bare, text = re.sub(r"(?i)^(?:for|of|the) ", "", words), turn.question
    if order := _ORDER.fullmatch(words):
        parts, bare = turn.parts(*ORDERS), order[1]
    elif bare[0].isupper():
        parts = turn.parts("name")
    else:
        parts = turn.parts(*VERBS) if bare.endswith("ed") else turn.parts("noun")
        parts += [] if bare.endswith("ed") else turn.parts("name")
    return [
        Completed(text[: one.words.start] + bare + text[one.words.end :], {})
        for one in parts[:_MOST_CHOICES]
    ]
