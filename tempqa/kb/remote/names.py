"""The queries that find names through an endpoint, which has no index but that of whole terms."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tempqa.common.text import STOPWORDS
from tempqa.kb.layout.dates import steps
from tempqa.kb.names.matching import variants
from tempqa.kb.schema import Naming, Run, Schema
from tempqa.sparql import terms as t
from tempqa.sparql.terms import XSD, Filter, Iri, Literal, Pattern, Select, Triple, Var

_THING, _NAME, _RANK, _FAME, _TEXT, _PAGE = map(
    Var, ("thing", "name", "nameLink", "fame", "text", "page")
)
SAME_AS = Iri("http://www.w3.org/2002/07/owl#sameAs")
_LONGEST_NAME = 9
_NAMESAKES = 120  # for the phrases of one word, and again for the others
_SHORT = 4  # letters that may be initials
_LANGUAGES = ("en", "mul", None)


class Named(NamedTuple):
    namings: tuple[Naming, ...] = ()
    fame: int = 0
    #: Set if the thing has been merged into another.
    redirect: str | None = None


def stretches(question: str) -> Iterator[str]:
    """Every stretch of a question that may be a name, as it is written."""
    words = re.findall(r'[^\s,;?!"“”]+', question)[:50]
    for start in range(len(words)):
        for end in range(start + 1, min(len(words), start + _LONGEST_NAME) + 1):
            if words[end - 1].lower() not in STOPWORDS:
                yield re.sub(r"['’]s$|(?<=\w\w\w)\.$", "", " ".join(words[start:end]))


def spellings(phrase: str) -> list[str]:
    """The ways in which a name is likely to be written, whatever case the question has."""
    words = phrase.lower().split()

    def capitals(word: str, at: int) -> str:
        if re.fullmatch(r"[ivx]+|us|usa|uk|(?:\w\.)+\w?", word):
            return word.upper()
        return word if at and word in STOPWORDS else re.sub(r"(?<!\w')\b\w", _upper, word)

    titled = " ".join(capitals(word, at) for at, word in enumerate(words))
    found = [phrase, titled, re.sub(r"\b([A-Z]) (?=[A-Z])", r"\1. ", titled)]
    found.append(
        re.sub(r"\b(?:O'|Mc)\w", lambda start: start[0][:-1] + start[0][-1].upper(), titled)
    )
    if len(words) <= 3:
        found += [phrase.lower(), phrase.capitalize()]
    if len(words) == 1:  # "Britain" for "british", and "NATO"
        found += [
            *map(str.title, variants(words[0])),
            *([phrase.upper()] if len(phrase) <= _SHORT else []),
        ]
    if " of " in titled:
        title, _, place = titled.partition(" of ")
        places = [place] if place.startswith("the ") else [place, f"the {place}"]
        places += map(str.title, variants(place.lower())) if " " not in place else ()
        found += [f"{one} of {where}" for one in (title, title.lower()) for where in places]
    return list(dict.fromkeys(found))


def _upper(letter: re.Match[str]) -> str:
    return letter[0].upper()


def named(run: Run, schema: Schema, iris: Sequence[str]) -> dict[str, Named]:
    found = _with_names(run, schema, t.one_of(_THING, iris))
    for iri in iris:
        if iri not in found and (text := schema.default_name(iri)):
            found[iri] = Named((Naming(iri, text, 0, False),))
    return found


def named_exactly(run: Run, schema: Schema, phrases: Iterable[str]) -> dict[str, Named]:
    """The best-known things that have one of the phrases for a name."""
    texts = sorted({text for phrase in phrases for text in spellings(phrase)})
    fame = _fame(schema)
    order = (t.function("DESC", _FAME), _THING) if fame else (_THING,)
    languages = _LANGUAGES[:2] if schema.fame_link else _LANGUAGES[::2]
    groups = []
    for is_one_word in (True, False):
        own = [text for text in texts if (" " not in text) == is_one_word]
        names = tuple((Literal(x, XSD + "string", tag),) for x in own for tag in languages)
        links = [Triple(_THING, Iri(link), _TEXT) for link in schema.name_links]
        if names and links:
            where = (t.Values((_TEXT,), names), t.union(links), *fame)
            columns = (_THING, *([_FAME] if fame else []))
            groups.append(Select(columns, where, (), order, _NAMESAKES, distinct=True))
    things = Select((_THING,), (t.union(groups),), distinct=True)
    return _with_names(run, schema, things) if groups else {}


def of_values(
    run: Run, schema: Schema, things: Sequence[str], paths: Sequence[Sequence[str]]
) -> dict[str, Named]:
    """The names of whatever some paths lead to from the things."""
    start = Var("start")
    branches = (
        Select(
            (_THING,), (t.one_of(start, things), *steps(start, tuple(path), _THING)), distinct=True
        )
        for path in paths
    )
    return _with_names(run, schema, Select((_THING,), (t.union(branches),), distinct=True))


def _fame(schema: Schema) -> list[Pattern]:
    if not schema.fame_link:
        return []
    if not schema.fame_about:
        return [t.optional(Triple(_THING, Iri(schema.fame_link), _FAME))]
    count = t.optional(Triple(_PAGE, Iri(schema.fame_link), _FAME))
    return [t.optional(Triple(_PAGE, Iri(schema.fame_about), _THING), count)]


def _with_names(run: Run, schema: Schema, things: Pattern) -> dict[str, Named]:
    links = [*schema.name_links, *filter(None, [schema.fame_link]), SAME_AS.value]
    language = t.function("LANG", _NAME)
    is_wanted = t.any_of(
        t.function("isIRI", _NAME), *(t.op(language, "=", Literal(tag or "")) for tag in _LANGUAGES)
    )
    is_link = t.any_of(*(t.op(_RANK, "=", Iri(link)) for link in links))
    # With a bare filter on the link, Virtuoso takes ten times as long.
    # Blazegraph runs a triple before a subquery, and an OPTIONAL after it. QLever narrows an
    # OPTIONAL only if it is one triple, with no filter.
    triple = Triple(_THING, _RANK, _NAME)
    about = triple if isinstance(things, t.Values) else t.optional(triple)
    where = (things, about, t.keep(is_link), Filter(is_wanted))
    found: dict[str, Named] = {}
    for row in run(Select((_THING, _RANK, _NAME), where)):
        thing, link, name = row["thing"], row["nameLink"].value, row["name"]
        if not isinstance(thing, Iri):
            continue
        own = found.get(thing.value, Named())
        if link == schema.fame_link:
            own = own._replace(fame=_count(name))
        elif link == SAME_AS.value:
            own = own._replace(redirect=name.value)
        elif isinstance(name, Literal) and (naming := schema.naming(thing.value, link, name)):
            own = own._replace(namings=tuple(sorted({*own.namings, naming})))
        found[thing.value] = own
    if schema.fame_about and found:
        where_famous = (
            t.one_of(_THING, sorted(found)),
            *_fame(schema),
            Filter(t.function("BOUND", _FAME)),
        )
        for row in run(Select((_THING, _FAME), where_famous)):
            found[row["thing"].value] = found[row["thing"].value]._replace(fame=_count(row["fame"]))
    return {iri: own._replace(redirect=None) if own.namings else own for iri, own in found.items()}


def _count(value: t.Value) -> int:
    return int(value.value) if value.value.isdecimal() else 0
