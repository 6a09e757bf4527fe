"""Who came and who went, by a paragraph. The reader often takes the one for the other."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tempqa.common.text import fold
from tempqa.passages.text.languages import FUNCTION_WORDS
from tempqa.temporal import MONTHS

_TITLE = r"(?:(?:Mr|Mrs|Ms|Dr|Prof|Professor|Cllr|Revd?|Sir|Captain|President|King)\.? )?"
_WORD = r"[^\W\d_a-zß-ÿ][\w’'-]*\w(?<!['’]s)"
_NAME = rf"{_TITLE}(?P<name>{_WORD}(?: (?:(?:van|von|de|der|da|di) )?{_WORD}){{0,3}})\b"
_ASIDE = r"(?: \([^)]{1,40}\)|, [^,.]{1,70},|, who)?"
_WILL = r"(?: (?:has|have|had|will|is|was|to|be|been|now|finally|formally|then|\w+ly))*"
_AS = r"(?: (?:the \w+|as(?: [\w-]+){1,4}?))?"
_TAKING = (
    r"(?:replac(?:e|es|ed|ing)|succeed(?:s|ed|ing)?|in place of|successor (?:to|of)"
    rf"|t(?:ake|akes|ook|aken|aking){_AS} over{_AS} from)"
)
_PASSED = rf"(?:replaced|succeeded|followed){_AS}(?: in \d+)? by"
_LEAVING = (
    r"(?:resign(?:s|ed|ing)?|retir(?:e|es|ed|ing)|st(?:eps?|epped|epping|ands?|ood|anding) down"
    r"|le(?:ft|aves?|aving)\b(?! (?:the|a|an|£|\$) ?\d)|hand(?:s|ed|ing)? over)"
)
_COMING = (
    r"(?:elected|appointed|co-opted|named|chosen|became|becomes?|joins?|joined|t(?:akes?|ook|aken))"
)
_WENT = [
    re.compile(pattern)
    for pattern in (
        rf"(?<!was )(?<!is )(?<!be )\b{_TAKING} (?!by )(?:[a-z]+ ){{0,2}}?{_NAME}",
        rf"{_NAME}{_ASIDE}{_WILL} (?:{_PASSED}|{_LEAVING})",
        rf"(?:resignation|retirement|departure) of {_NAME}",
        rf"{_NAME}['’]s (?:successor|replacement|resignation|retirement|departure)",
    )
]
_CAME = [
    re.compile(pattern)
    for pattern in (
        rf"{_NAME}{_ASIDE}{_WILL} (?:{_TAKING}(?! by)|{_COMING}\b|follow(?:s|ed) h(?:im|er))",
        rf"{_PASSED} (?:[a-z]+ ){{0,2}}?{_NAME}",
        rf"{_NAME} as (?:his|her|their) (?:successor|replacement)",
        rf"(?:successor|replacement)(?: is| was| will be|,) {_NAME}",
    )
]
_X = r"(?P<name>[^?,]+?)(?: (?:as|in|at|on) [^?]*)?\W*$"
#: Each with whether it asks who came after.
_ASKED = [
    (re.compile(pattern, re.IGNORECASE), is_forwards)
    for pattern, is_forwards in (
        (
            r"^whom? (?:did|does|will|has) (?P<name>.+?) (?:replace|succeed|follow|taken? over)",
            False,
        ),
        (r"^whom? (?:was|is) (?P<name>.+?) (?:replaced|succeeded|followed) by", True),
        (r"^by whom (?:was|is) (?P<name>.+?) (?:replaced|succeeded)", True),
        (rf"^who (?:was|is) (?:replaced|succeeded|followed) by {_X}", False),
        (rf"^who (?:has |will |is )?(?:{_TAKING}|followed) {_X}", True),
        (r"^(?:who (?:was|is) )?(?P<name>.+?)['’]s (?:successor|replacement)", True),
        (r"^(?:who (?:was|is) )?(?P<name>.+?)['’]s predecessor", False),
        (rf"^who\b.* (?:after|successor (?:to|of)) {_X}", True),
        (rf"^who\b.* (?:before|preceded|predecessor of) {_X}", False),
    )
]
_NO_NAME = FUNCTION_WORDS["english"] | {"i", "following", "after", *map(str.lower, MONTHS)}


class Handover(NamedTuple):
    """What a paragraph says of the one that is asked for."""

    #: The characters of the names that may be the answer.
    names: list[range]
    #: The person of the question is there, but on the wrong side.
    is_reversed: bool


def handover(question: str, text: str) -> Handover | None:
    """None unless the question asks who came before or after someone whom the text names."""
    found = ((asked, way) for pattern, way in _ASKED if (asked := pattern.search(question.strip())))
    asked, is_forwards = next(found, (None, False))
    if asked is None:
        return None
    went, came = list(_named(_WENT, text)), list(_named(_CAME, text))
    own, others = (went, came) if is_forwards else (came, went)

    def is_asked(place: range) -> bool:
        one, other = {*fold(text[place.start : place.stop])}, {*fold(asked["name"])}
        return one <= other or other <= one

    is_mentioned = any(is_asked(range(*one.span("name"))) for one in re.finditer(_NAME, text))
    if not (is_mentioned and (went or came)):
        return None
    if any(map(is_asked, own)):
        return Handover([one for one in others if not is_asked(one)], False)
    # Unless someone else is on that side, "he" may be the one that is asked about.
    is_reversed = any(map(is_asked, others)) or bool(own)
    return Handover([] if is_reversed else others, is_reversed)


def leavers(text: str) -> list[range]:
    """The characters of the names of those who it says have left a post, and taken no other."""
    came = {text[one.start : one.stop] for one in _named(_CAME, text)}
    return [one for one in _named(_WENT, text) if text[one.start : one.stop] not in came]


def _named(patterns: list[re.Pattern[str]], text: str) -> Iterator[range]:
    for found in (one for pattern in patterns for one in pattern.finditer(text)):
        if not _NO_NAME.issuperset(found["name"].lower().split()):
            yield range(*found.span("name"))
