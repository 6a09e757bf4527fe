"""An AMR as the tree of spans that the tagger would find in its question.

Every rule is handed the concepts on the way to it, since a graph may lead back to any of them.
"""

from collections.abc import Iterator, Sequence

from tempqa.common.copying import replace
from tempqa.logic import Words
from tempqa.understand.amr.graph import Concept, parse_penman
from tempqa.understand.amr.spans_values import length, ordinals, span, stated, unsayable
from tempqa.understand.composer.reshaping import along_with
from tempqa.understand.frames import is_a_role, senses
from tempqa.understand.parser import NotUnderstood
from tempqa.understand.spans.tree import VERBS, Branch, Span, Tree

_Path = tuple[Concept, ...]

_UNKNOWN = "amr-unknown"
_DEEPEST, _MOST_SPANS = 8, 80
_OTHER_ARGUMENTS = ("beneficiary", "location", "destination", "source")
#: The tag of the root, by the role of the unknown.
_ASKED = {"time": "when", "duration": "length", "frequency": "times", "polarity": "whether"}
_NEAREST = {"before": "previous", "after": "next"}
_SENSES = senses()
_CONCEPTS = _SENSES.amr


def tree_of(penman: str) -> Tree:
    """Raises InputError if it is malformed, and NotUnderstood if λ cannot say what it asks."""
    concepts = parse_penman(penman)
    unknowns = [concept for concept in concepts if concept.name == _UNKNOWN and concept.parents]
    if len(unknowns) != 1:
        raise NotUnderstood(())
    for concept in concepts:
        if any(sign.name == "-" for sign in concept.all("polarity")):
            raise unsayable(concept)
    return _laid_out(_question(unknowns[0]))


def _laid_out(root: Branch) -> Tree:
    """The spans one after another, as if that were the question."""
    spans: list[Span] = []

    def add(branch: Branch, head: int | None) -> None:
        if (place := len(spans)) == _MOST_SPANS:
            raise NotUnderstood(())
        start, text = spans[-1].words.end + 1 if spans else 0, branch.words.text
        spans.append(
            Span(Words(text, start, start + len(text)), branch.tag, head, branch.is_object)
        )
        for child in branch.children:
            add(child, place)

    add(root, None)
    return Tree(" ".join(one.words.text for one in spans), tuple(spans))


def _question(unknown: Concept) -> Branch:
    (role, host), unit = unknown.parents[0], ""
    if host.name == "temporal-quantity" and host.parents:
        unit = "".join(one.lemma for one in host.all("unit"))
        role, host = host.parents[0]
    elif host.name == "date-entity" and host.parents:
        unit = role
        role, host = host.parents[0]
    if (host.name, role) == ("be-temporally-at-91", "arg2"):
        role = "time"
    if host.lemma in _CONCEPTS.ages and (person := host.one("domain", "arg1")):
        return span(unit, "age", _thing(person, (host,)), *_times(host, ()))
    if role in _ASKED:
        return span(unit, _ASKED[role], _event(host, None, ()))
    if role == "quant":
        return span("", "count", _description(host, ()))
    tag = "where" if role == "location" else "who"
    return _description(_asked_for(unknown), (), tag)


def _asked_for(thing: Concept) -> Concept:
    """ "Which film", "what kind of film" and "what is the film's name" all ask for the film."""
    role, host = thing.parents[0]
    if host.lemma in _CONCEPTS.namings and role == "arg2":
        return host.one("arg1") or thing
    if role not in ("mod", "domain"):
        return thing
    if host.lemma in _CONCEPTS.kinds:
        return next((of for role, of in host.parents if role in ("mod", "domain")), host)
    return host


def _description(thing: Concept, path: _Path, asking: str | None = None) -> Branch:
    """The things that fit all that is said of `thing`. `asking` is the tag for having no noun."""
    said = [_event(predicate, thing, path) for predicate in _predicates(thing, path)]
    noun = _noun(thing, path)
    if thing.lemma not in _CONCEPTS.empty_nouns or not said:
        if not (said or noun.children):
            raise unsayable(thing)
        return along_with(noun, said)
    if said[0].tag == "noun" and not said[0].is_object:  # "the person who is mayor" is the mayor
        return along_with(said[0], [*noun.children, *said[1:]])
    return along_with(replace(noun, tag=asking or "noun"), said)


def _predicates(thing: Concept, path: _Path) -> list[Concept]:
    """Those that describe it. One that only dates another does not."""
    found = (p for role, p in thing.parents if role.startswith("arg") or role in _OTHER_ARGUMENTS)
    return [
        one
        for one in dict.fromkeys(found)
        if one.is_predicate and one not in path and one.lemma not in _CONCEPTS.namings
        if not _is_an_anchor(one) and not _is_governed(one, thing)
    ]


def _is_an_anchor(predicate: Concept) -> bool:
    return any(role in ("time", "op1") for role, _ in predicate.parents)


def _is_governed(predicate: Concept, thing: Concept) -> bool:
    """In "who started to play", the start speaks for the playing too."""
    return any(
        _SENSES.aspect(above.lemma) and thing in above.numbered("arg")
        for _, above in predicate.parents
    )


def _event(concept: Concept, gap: Concept | None, path: _Path) -> Branch:
    """What a predicate says of `gap`, which is the span that it will depend on."""
    if concept in path or len(path) > _DEEPEST:
        raise unsayable(concept)
    if not concept.is_predicate or concept.one("name"):
        return _thing(concept, path)
    rule = _role if is_a_role(concept.name) else _verb
    own = rule(concept, gap, (*path, concept))
    return along_with(own, _marks(concept, path, is_of_one=_is_single(gap)))


def _role(concept: Concept, gap: Concept | None, path: _Path) -> Branch:
    holder, owner, title = (concept.one(f"arg{number}") for number in range(3))
    if not title or title is gap:  # "what was X"
        return _stating(_SENSES.worded(concept.lemma), "verb", [holder, title, owner], gap, path)
    # "The president of the country" is of no country in particular.
    is_owned = owner and (owner is gap or owner.one("name") or _predicates(owner, path))
    return _holding(title, holder, owner if is_owned else None, gap, path)


def _holding(
    title: Concept, holder: Concept | None, owner: Concept | None, gap: Concept | None, path: _Path
) -> Branch:
    noun = replace(_noun(title, path), tag="noun", is_object=owner is not None and owner is gap)
    if owner and owner is not gap:
        noun = along_with(noun, [_as_object(_thing(owner, path))])
    if not holder or holder is gap or holder.lemma in _CONCEPTS.pronouns:
        return noun
    held_by = _thing(holder, path)
    is_anyone = holder.lemma in _CONCEPTS.empty_nouns and held_by == span(holder.lemma, "noun")
    return noun if is_anyone else along_with(noun, [held_by])


def _verb(concept: Concept, gap: Concept | None, path: _Path) -> Branch:
    lemma, things = concept.lemma, [*concept.numbered("arg"), *concept.all(*_OTHER_ARGUMENTS)]
    things = [t for t in things if t is gap or not _holds_the_unknown(t)]
    for noun in things:
        if _SENSES.aspect(phrase := f"{lemma} {noun.lemma}") and noun is not gap:  # "take office"
            lemma, things = phrase, [t for t in things if t is not noun]
            things += noun.all("location", "poss")
            break
    aspect = _SENSES.aspect(lemma)
    if aspect and (state := _state(lemma, things, gap, path)):
        return along_with(state, [span(lemma, aspect)])
    if lemma in _SENSES.own_time and len(things) == 1:
        return _stating(lemma, "exist", things, gap, path)
    return _stating(_SENSES.worded(lemma), aspect or "verb", things, gap, path)


def _state(
    lemma: str, things: Sequence[Concept], gap: Concept | None, path: _Path
) -> Branch | None:
    """What begins or ends, if it is another event: "become president", "start playing"."""
    if not things or (inner := things[-1]) is gap or inner.one("name"):
        return None
    if inner.is_predicate and inner.numbered("arg"):
        return _event(inner, gap, path)
    if len(things) < 2:
        return None
    for post in _predicates(inner, path):
        if is_a_role(post.name) and (title := post.one("arg2")):
            held = _holding(title, things[0], post.one("arg1"), gap, (*path, post))
            return along_with(held, _marks(post, path))
    return _holding(inner, things[0], None, gap, path) if lemma in _SENSES.copulas else None


def _stating(
    words: str, tag: str, things: Sequence[Concept | None], gap: Concept | None, path: _Path
) -> Branch:
    """The first of its arguments is its subject."""
    given = [one for one in things if one]
    children = (
        replace(_thing(one, path), is_object=place > 0)
        for place, one in enumerate(given)
        if one is not gap and one.lemma not in _CONCEPTS.pronouns
    )
    return span(words, tag, *children, is_object=gap in given[1:])


def _thing(thing: Concept, path: _Path) -> Branch:
    if len(path) > _DEEPEST:
        raise unsayable(thing)
    if not thing.one("name") and thing not in path and _predicates(thing, path):
        return _description(thing, (*path, thing))
    return _noun(thing, path)


def _noun(thing: Concept, path: _Path) -> Branch:
    """Its name, or else its noun with its restricting words and its owners."""
    marks = _marks(thing, path, is_of_one=_is_single(thing))
    if thing.one("name"):
        return span(_words(thing), "name", *marks)
    mods = [m for m in thing.all("mod") if m.lemma not in _CONCEPTS.places]
    mods = [m for m in mods if not _holds_the_unknown(m) and m.lemma not in _CONCEPTS.now]
    restricting = [m for m in mods if not m.one("name")]
    owners = [*(m for m in mods if m.one("name")), *thing.all("poss", "location")]
    owners = [one for one in owners if one.lemma not in _CONCEPTS.pronouns]
    said = " ".join(map(_words, [*restricting, *thing.all("topic"), thing]))
    return span(said, "noun", *(_as_object(_thing(one, (*path, thing))) for one in owners), *marks)


def _words(concept: Concept) -> str:
    name = concept.one("name")
    said = " ".join(op.name for op in name.numbered("op")) if name else concept.lemma
    if not said.strip():
        raise unsayable(concept)
    return said


def _marks(concept: Concept, path: _Path, *, is_of_one: bool = False) -> list[Branch]:
    """`is_of_one`: whether one thing is sought, so that "before" means just before."""
    now = [span(m.lemma, "now") for m in concept.all("mod") if m.lemma in _CONCEPTS.now]
    wholes = (p for role, p in concept.parents if role == "subevent" and p not in path)
    during = [span("", "during", _noun(whole, (*path, concept))) for whole in wholes]
    times = _times(concept, path)
    if is_of_one:
        times = [replace(one, tag=_NEAREST.get(one.tag, one.tag)) for one in times]
    return [*ordinals(concept), *now, *times, *during]


def _times(concept: Concept, path: _Path) -> list[Branch]:
    times = (time for time in concept.all("time") if not _holds_the_unknown(time))
    return [limit for time in times for limit in _limits(time, (*path, concept))]


def _limits(time: Concept, path: _Path) -> Iterator[Branch]:
    if time in path or len(path) > _DEEPEST:
        raise unsayable(time)
    tag, onwards = _CONCEPTS.signals.get(time.lemma), (*path, time)
    likenesses = (p for role, p in time.parents if (p.name, role) == ("same-01", "arg1"))
    same = [other for likeness in likenesses for other in likeness.all("arg2")]
    if date := stated(time):
        yield date
    elif tag in ("teens", "childhood"):
        yield span(time.lemma, tag, *(_thing(one, onwards) for one in time.all("domain")))
    elif same:  # "the same day as"
        yield from (span(time.lemma, "same", _event(other, None, onwards)) for other in same)
    elif tag:
        if not (anchors := time.numbered("op")):
            raise unsayable(time)
        for limit in (one for anchor in anchors for one in _limits(anchor, onwards)):
            yield limit if tag == "during" else _relative(time, tag, limit)
    elif time.lemma not in _CONCEPTS.any_time:
        anchor = _event(time, None, path)
        if anchor.tag == "name":  # "during the war before the raid": both date the fact
            yield from (own := _times(time, path))
            anchor = span(anchor.words.text, "name", *ordinals(time)) if own else anchor
        yield span("", "during", anchor)


def _relative(signal: Concept, tag: str, limit: Branch) -> Branch:
    """Before, after, since or until what `limit` is during."""
    anchor = limit.children[0] if limit.tag == "during" else limit
    distances = map(length, signal.all("quant"))
    return span(
        signal.lemma, tag, anchor if anchor.tag in VERBS else _as_object(anchor), *distances
    )


def _as_object(branch: Branch) -> Branch:
    return replace(branch, is_object=True)


def _is_single(thing: Concept | None) -> bool:
    """AMR has no plurals, but a thing may have a number."""
    return thing is not None and not thing.one("quant")


def _holds_the_unknown(concept: Concept) -> bool:
    """Whether it is only the "when", the "what year" or the "what kind" of the question."""
    is_a_holder = concept.name == "date-entity" or concept.lemma in _CONCEPTS.kinds
    inner = [child.name for _, child in concept.children if is_a_holder]
    return _UNKNOWN in (concept.name, *inner)
