"""Finds the question word, and so the kind of answer that is wanted."""

from collections.abc import Iterator
from itertools import pairwise

from tempqa.copying import replace
from tempqa.understand.idioms import plainer
from tempqa.understand.tree import Ask, Asked
from tempqa.understand.vocabulary import AUXILIARIES, BE, EVENT_NOUNS, PREPOSITIONS
from tempqa.understand.words import Word, match_at, source

_COURTESY = (
    "(?:(?:please|pls|hey|hi|so|and|ok|,|(?:can|could|would|will) (?:you|anyone|someone)|remind me"
    "|(?:tell|give|show) (?:me|us)|do you (?:know|remember)|i (?:want|need|would like) to know"
    "|i'd like to know|i wonder|i was wondering|any idea|name(?! of)|list(?: of)?|identify"
    "|find(?: out)?|give|state|true or false|is it true that|quick question) ?)+"
)
_WHICH = "(?:(?:in|on|at|during|for|from|by|since|until|between) )?(?:what|which)"
_WHAT_IS = "(?:(?:what|which) (?:is|was|are|were) )?(?:the )?(?:exact )?"
_OF = "(?:of|when|that|in which|on which|for)"
_BOUND = "(?:start(?:ing)?|beginning|end(?:ing)?)"
_BOUNDS = f"{_BOUND}(?:(?: time| date| year)? and (?:the )?{_BOUND})?"
_NTH_TIME = (
    "(?:(?P<wh>(?:what|which|when) (?:is|was)) )?(?P<the>the )?(?:very )?"
    "(?:first|last|latest|earliest|final|most recent) (?P<unit>time|year)"
)
_AFTERTHOUGHT = "(?:was )?when$|(?:in|during) the year$"

_FORMS: list[tuple[str, Asked]] = [
    ("how many years ago", "ago"),
    ("how long ago|how (?:long|many years) (?:has it been|is it|have passed) since", "gap"),
    ("how (?:long|soon|much time|many (?:years|months|days))(?= after| before)", "gap"),
    ("(?:for )?how (?:long(?: a time)?|much time|many (?:years|months|days)(?! old))", "duration"),
    (f"{_WHAT_IS}(?:total )?(?:length|duration) of", "duration"),
    (f"how (?:many years )?old|{_WHICH} age|{_WHAT_IS}age of", "age"),
    (
        f"how (?:many (?:times|terms)|often)|on how many occasions|{_WHAT_IS}number of times",
        "times",
    ),
    (f"how many(?: of)?|{_WHAT_IS}(?:total )?number of|count(?= the)", "count"),
    (f"{_WHICH} (?:years?|seasons?)(?: was it (?:that|when))?", "year"),
    (f"{_WHICH} (?:exact )?(?:(?:point|period) (?:in|of) time|time (?:period|frame))", "date"),
    (f"{_WHICH} (?:exact )?(?:dates?|day|time|month(?: and year)?|period)", "date"),
    ("(?:since|until|till|from) when|when(?: was it(?: that| when|(?= \\S+ \\S+ \\S)))?", "date"),
    ("(?:in|during) the year$", "year"),
    ("(?:(?:to|for|with|by|in|at|from|of|on) )?(?:whom?|what|which|where)", "entity"),
]
_NOUN_FORMS: list[tuple[str, Asked]] = [
    (f"{_WHAT_IS}years? {_OF}(?! [0-9])", "year"),
    (f"{_WHAT_IS}(?:dates?|day|point in time|time period|period of time) {_OF}", "date"),
    (f"{_WHAT_IS}{_BOUNDS} years? {_OF}", "year"),
    (f"{_WHAT_IS}{_BOUNDS} (?:times?|dates?) {_OF}", "date"),
    ("(?:what|which|when) (?:is|was) the year", "year"),
]
_MEASURES: dict[str, Asked] = {"date": "date", "dates": "date", "year": "year", "age": "age"}

Asking = tuple[list[Word], Ask, list[Word]]


def askings(words: list[Word]) -> Iterator[Asking]:
    """Each way to read the words as (those before the question word, it, those after it)."""
    if (courtesy := match_at(_COURTESY, words)) and courtesy[1] < len(words):
        polite, words = courtesy[0][0], words[courtesy[1] :]
        if "true" in polite or words[0].shape in ("if", "whether"):
            yield [], Ask("truth"), words[words[0].shape in ("if", "whether") :]
            return
    words = plainer(words)
    found = list(_question_words(words))
    if nth_time := _nth_time(words, found):
        yield nth_time
        return
    clause_starts = [0, *(i + 1 for i, word in enumerate(words[:-1]) if word.shape == ",")]
    opening = next(
        (at for at, *_ in found if at in clause_starts and _asks(words, at, found)), None
    )
    for at in clause_starts:
        asks_later = at > 0 and any(
            other > at and words[other].shape in PREPOSITIONS for other, *_ in found
        )
        if (
            words[at].shape in BE | AUXILIARIES
            and not asks_later
            and (opening is None or at < opening)
        ):
            yield words[:at], Ask("truth"), words[at:]
            return
    if opening is None:
        yield _without_question_word(words)
        if not found and match_at("(?:in|on|during) (?:\\S+ ){1,3}(?:was|did|were|is)", words):
            yield [], Ask("truth"), words
    for at, ask, end in found:
        if at == opening or (opening is None and _asks(words, at, found)):
            yield _by_measure(words[:at], ask, words[end:])
            return


def _question_words(words: list[Word]) -> Iterator[tuple[int, Ask, int]]:
    at = 0
    while at < len(words):
        forms = _NOUN_FORMS + _FORMS if at == 0 else _FORMS
        match = next(
            ((m, asked) for form, asked in forms if (m := match_at(form, words, at))), None
        )
        if match is None:
            at += 1
            continue
        (_, end), asked = match
        has_head = asked == "count" or words[end - 1].text in ("what", "which")
        yield at, Ask(asked, source(words[at:end]), has_head), end
        at = end


def _nth_time(words: list[Word], found: list[tuple[int, Ask, int]]) -> Asking | None:
    """ "What was the last year that ..." and "the first time ... was when" ask for a date."""
    if not (opening := match_at(_NTH_TIME, words)):
        return None
    match, unit = opening[0], opening[1] - 1
    end = next((at for at in range(len(words)) if match_at(_AFTERTHOUGHT, words, at)), len(words))
    asks_more = any(unit + 1 < at < end for at, *_ in found) or match_at(".* , (?:was|did)", words)
    if not match["wh"] and (asks_more or not (match["the"] or match["unit"] == "time")):
        return None
    ask = Ask("year" if match["unit"] == "year" else "date", source(words[: unit + 1]))
    joint = match_at(_OF, words, unit + 1)
    ordinal = [*words[2 * bool(match["wh"]) : unit], replace(words[unit], text="time")]
    return [], ask, ordinal + words[joint[1] if joint else unit + 1 : end]


def _asks(words: list[Word], at: int, found: list[tuple[int, Ask, int]]) -> bool:
    """False for a "when" that opens a time constraint."""
    if words[at].text not in ("when", "year", "the") or at + 1 == len(words):
        return True
    if words[at + 1].shape in BE | AUXILIARIES and (at == 0 or words[at - 1].text != "and"):
        return True
    return (
        at == 0
        and all(words[other].text == "when" for other, *_ in found[1:])
        and not any(
            word.shape == "," and after.shape in BE | AUXILIARIES for word, after in pairwise(words)
        )
    )


def _without_question_word(words: list[Word]) -> Asking:
    return _by_measure([], Ask("entity"), words)


def _by_measure(before: list[Word], ask: Ask, after: list[Word]) -> Asking:
    """ "What is X's age", "X release date" and "X date of birth" ask for an age or a date."""
    if ask.asked != "entity" or (ask.words and not ask.words.text.endswith("what")):
        return before, ask, after
    shapes = ["", *(word.shape for word in after), "", ""]
    for i, word in enumerate(after):
        previous, following = shapes[i], shapes[i + 2 : i + 4]
        if word.shape in ("birthday", "birthdate"):
            return before, Ask("date", ask.words), after
        if word.shape not in _MEASURES:
            continue
        measured = Ask(_MEASURES[word.shape], source([word]))
        if word.shape == "age" and previous not in PREPOSITIONS | {"the"}:
            return before, measured, after[: i - (previous == "'s")] + after[i + 1 :]
        if following[0] == "of" and following[1] in EVENT_NOUNS:
            return before, measured, after[:i] + after[i + 2 :]
        if previous in EVENT_NOUNS or previous in ("first", "last", "latest", "earliest"):
            return before, measured, after[:i] + after[i + 1 :]
    return before, ask, after
