"""One rule for each kind of concept: the unknown, a thing, a predicate, a time.

Every rule is handed the concepts on the way to it, since a graph may lead back to any of them.
"""

from collections.abc import Iterator, Sequence

from tempqa.copying import replace
from tempqa.logic import Words
from tempqa.understand.amr.graph import Concept
from tempqa.understand.amr.times import dates_of, is_ordinal, ordinals_of, years_in
from tempqa.understand.compose import Unsayable
from tempqa.understand.grammar import ROLE
from tempqa.understand.tree import (
    Argument,
    Ask,
    Asked,
    Constraint,
    Description,
    Event,
    Gap,
    LifeStage,
    Mark,
    Question,
    Relation,
    Rival,
)
from tempqa.understand.verbs import LIGHT, SENSES, Sense
from tempqa.understand.vocabulary import EMPTY_NOUNS, NOUNS, PRONOUNS

_Path = tuple[Concept, ...]

_UNKNOWN = "amr-unknown"
_DEEPEST = 8
_ROLE_FRAMES = ("have-org-role-91", "have-rel-role-91")
_OTHER_ARGUMENTS = ("beneficiary", "location", "destination", "source")
_MEMBERS = ("person", "team", "organization", "company")  # "before X" is then about a series
_SIGNALS: dict[str, Relation] = {
    **{"before": "before", "prior": "before", "after": "after"},
    **{"since": "since", "until": "until"},
}
_ASKED: dict[str, Asked] = {
    **{"time": "date", "year": "year", "duration": "duration"},
    **{"frequency": "times", "polarity": "truth"},
}


def question_of(concepts: Sequence[Concept]) -> Question:
    unknowns = [concept for concept in concepts if concept.name == _UNKNOWN and concept.parents]
    if len(unknowns) != 1:
        raise Unsayable
    role, host = unknowns[0].parents[0]
    if host.name == "temporal-quantity" and host.parents:
        role, host = host.parents[0]
    if (host.name, role) == ("be-temporally-at-91", "arg2"):
        role = "time"
    if role == "year" and host.parents:
        host = host.parents[0][1]
    if role in _ASKED:
        return Question(Ask(_ASKED[role]), _event(host, None, ()))
    if host.lemma in ("old", "age") and (person := host.one("domain", "arg1")):
        return _age(host, person)
    asked = unknowns[0]
    while role in ("mod", "domain", "quant") or (host.lemma, role) in (
        ("name", "arg2"),
        ("title", "arg2"),
    ):
        asked = (host.one("arg1") if host.is_predicate and role == "arg2" else host) or host
        if host.lemma not in ("kind", "type", "sort") or len(host.parents) != 1:
            break
        role, host = host.parents[0]
        role = role if host.lemma not in ("kind", "type", "sort") else ""
    word = "where" if role == "location" else "what" if asked is not unknowns[0] else "who"
    ask = Ask("count" if role == "quant" else "entity", Words(word, 0, 0))
    return Question(ask, _description(asked, ()))


def _age(host: Concept, person: Concept) -> Question:
    subject = _argument(person, None, (host,))
    constraints = tuple(c for time in host.all("time") for c in _constraints(time, (host,)))
    return Question(Ask("age"), Event("age", (), constraints=constraints), subject)


def _description(thing: Concept, path: _Path) -> Description:
    """The things that fit all that is said of `thing`."""
    said = [p for p in _predicates(thing, path) if p.lemma not in ("name", "title")]
    events = [_event(predicate, thing, path) for predicate in said]
    noun = None if thing.name == _UNKNOWN or thing.lemma in EMPTY_NOUNS else _phrase(thing)
    owner = thing.one("poss", "location")
    if not events and owner:  # "the currency of X"
        args = (Gap(), _argument(owner, None, (*path, thing)))
        events, noun = [Event(ROLE, args, _phrase(thing, owned=False))], None
    if not events:
        raise Unsayable
    events[0] = events[0].marked(tuple(_marks(thing, path)))
    return Description(tuple(events), noun, plural=thing.one("quant") is not None)


def _predicates(thing: Concept, path: _Path) -> list[Concept]:
    """Those that describe it. One that only dates another does not."""
    found = (p for role, p in thing.parents if role.startswith("arg") or role in _OTHER_ARGUMENTS)
    own = (p for p in found if p.is_predicate and p not in path)
    return [p for p in dict.fromkeys(own) if all(r not in ("time", "op1") for r, _ in p.parents)]


def _event(concept: Concept, gap: Concept | None, path: _Path) -> Event:
    negation = concept.one("polarity")
    if concept in path or len(path) > _DEEPEST or (negation and negation.name == "-"):
        raise Unsayable
    marks, path = tuple(_marks(concept, path)), (*path, concept)
    if not concept.is_predicate or concept.one("name"):
        return Event("happen", (_phrase(concept),)).marked(marks)
    things = [*concept.numbered("arg"), *concept.all(*_OTHER_ARGUMENTS)]
    things = [t for t in things if t is gap or (t.name != _UNKNOWN and t.name not in PRONOUNS)]
    if concept.name in _ROLE_FRAMES:
        return _role(concept, gap, path).marked(marks)
    sense, things = _sense(concept, things, gap)
    inner = things[-1] if things and things[-1] is not gap else None
    if inner and sense.frame in LIGHT:
        # "Become president" and "start playing" are the beginning of that other event.
        posts = [p for p in _predicates(inner, path) if p.name in _ROLE_FRAMES]
        if posts and len(things) > 1 and not inner.one("name"):
            post = _event(posts[0], inner, path)
            holder = _argument(things[0], gap, path)
            return replace(post, args=(holder, *post.args[1:])).marked(marks, sense.aspect)
        if inner.is_predicate and inner.numbered("arg"):
            return _event(inner, gap, path).marked(marks, sense.aspect)
    args = tuple(_argument(thing, gap, path) for thing in things)
    for thing, argument in zip(things, args, strict=True):
        marks += tuple(_marks(thing, path)) if isinstance(argument, Words) else ()
    if sense.frame == "office":
        return Event(ROLE, args[:2], Words("office", 0, 0)).marked(marks, sense.aspect)
    frame = "be" if sense.frame == "happen" and len(args) > 1 else sense.frame
    return Event(frame, args, words=Words(concept.lemma, 0, 0)).marked(marks, sense.aspect)


def _sense(
    concept: Concept, things: list[Concept], gap: Concept | None
) -> tuple[Sense, list[Concept]]:
    """A verb may make one phrase with a noun: "take office". Gives the other things too."""
    if not (verb := tuple(concept.lemma.split())):
        raise Unsayable
    for noun in (thing for thing in things if thing is not gap and not thing.one("name")):
        for joint in ((), ("to",), ("into",)):
            if sense := SENSES.get((verb[0], *joint, noun.lemma)):
                return sense, [t for t in things if t is not noun] + noun.all("location", "poss")
    is_copula = concept.name.startswith("be-")
    return SENSES.get(verb) or Sense("be" if is_copula else verb[0]), things


def _role(concept: Concept, gap: Concept | None, path: _Path) -> Event:
    holder, owner, title = (concept.one(f"arg{number}") for number in range(3))
    if not (holder and title):
        raise Unsayable
    if title is gap:  # "what was X"
        return Event("do", (_argument(holder, gap, path), Gap()))
    ends = [holder, owner] if owner and (owner is gap or owner.one("name")) else [holder]
    args = tuple(_argument(end, gap, path) for end in ends)
    marks = (*_marks(title, path), *(_marks(owner, path) if owner and owner is not gap else ()))
    return Event(ROLE, args, _phrase(title)).marked(marks)


def _argument(thing: Concept, gap: Concept | None, path: _Path) -> Argument:
    if thing is gap:
        return Gap()
    if not thing.one("name") and thing not in path and _predicates(thing, path):
        return _description(thing, (*path, thing))
    return _phrase(thing)


def _marks(concept: Concept, path: _Path) -> Iterator[Mark]:
    yield from ordinals_of(concept)
    for time in concept.all("time", "subevent"):
        if time.name != _UNKNOWN and all(child.name != _UNKNOWN for _, child in time.children):
            yield from _constraints(time, (*path, concept))
    for whole in (p for role, p in concept.parents if role == "subevent" and p not in path):
        yield Constraint("overlap", Event("happen", (_phrase(whole),)))


def _constraints(
    time: Concept, path: _Path, relation: Relation = "overlap"
) -> Iterator[Constraint]:
    if time in path or len(path) > _DEEPEST:
        raise Unsayable
    same = next((p.one("arg2") for _, p in time.parents if p.name == "same-01"), None)
    if dates := dates_of(time):
        yield Constraint(relation, dates)
    elif time.name in (*_SIGNALS, "as-of", "during", "and") or same:
        if not (anchors := [same] if same else time.numbered("op")):
            raise Unsayable
        if distance := time.one("quant"):  # "25 years after"
            years = years_in(distance) * (1 if time.name == "after" else -1)
            (constraint, *more) = _constraints(anchors[0], (*path, time))
            yield from (replace(constraint, years_on=years), *more)
            return
        for anchor in anchors:
            yield from _constraints(anchor, (*path, time), _SIGNALS.get(time.name, relation))
    elif time.lemma in ("teenager", "child") and (person := time.one("domain")):
        yield Constraint(relation, LifeStage(_argument(person, None, (*path, time)), time.lemma))
    elif relation != "overlap" and time.name in _MEMBERS and time.one("name"):
        yield Constraint(relation, Rival(_phrase(time)))
    elif time.lemma not in ("history", "ever"):
        anchor_event = _event(time, None, path)
        if time.one("name"):  # "during the war before the raid": both date the fact
            yield from anchor_event.constraints
            anchor_event = replace(anchor_event, constraints=())
        yield Constraint(relation, anchor_event)


def _phrase(thing: Concept, *, owned: bool = True) -> Words:
    """Its name, or else its noun with what modifies it."""

    def word(concept: Concept) -> str:
        name = concept.one("name")
        said = " ".join(op.name for op in name.numbered("op")) if name else concept.lemma
        if not said.strip():
            raise Unsayable
        return said

    if thing.one("name"):
        return Words(word(thing), 0, 0)
    mods = [m for m in thing.all("mod") if not is_ordinal(m)]
    mods = [m for m in mods if _UNKNOWN not in (m.name, *(c.name for _, c in m.children))]
    named = [m for m in (*mods, *thing.all("poss") * owned) if m.one("name")]
    if len(named) == 1 and thing.lemma not in NOUNS - {"team"}:  # "the team of Spain" is "Spain"
        return Words(word(named[0]), 0, 0)
    topics = [f"of {word(topic)}" for topic in thing.all("topic")]
    return Words(" ".join([*map(word, mods), thing.lemma, *topics]), 0, 0)
