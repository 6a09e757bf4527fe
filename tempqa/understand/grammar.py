"""Noun phrases, descriptions and events, each of which may hold the others.

Every function yields all the parses that it finds, each with a cost; linking chooses among them.
"""

from collections.abc import Iterator
from itertools import pairwise

from tempqa.copying import replace
from tempqa.logic import Words
from tempqa.understand import effort, nouns
from tempqa.understand.nouns import bare, has_role, is_breaker, phrase, trimmed
from tempqa.understand.tree import (
    Argument,
    Constraint,
    Description,
    Event,
    Gap,
    Items,
    Mark,
    Pronoun,
    Rival,
    Verb,
    marks_in,
    shape,
    words_in,
)
from tempqa.understand.verbs import LIGHT, SENSES, Aspect, Sense
from tempqa.understand.vocabulary import (
    BE,
    DETERMINERS,
    EVENT_NOUNS,
    NOUNS,
    PREPOSITIONS,
    PRONOUNS,
    TENURES,
    singular,
)
from tempqa.understand.words import Word

ROLE = "role"
_NEIGHBOURS = {"successor": "succeed", "predecessor": "precede"}

#: An argument, the marks in its words that it leaves to the event around it, and a cost.
NounPhrase = tuple[Argument, tuple[Mark, ...], float]


def noun_phrases(items: Items) -> Iterator[NounPhrase]:
    """A name or a pronoun; or a description, which takes a hop of its own."""
    effort.step()
    items = trimmed(items)
    words, marks = words_in(items), marks_in(items)
    if not words:
        return
    if len(words) == 1 and words[0].shape in PRONOUNS:
        yield Pronoun(), marks, 0.0
        return
    if not any(map(is_breaker, items)):
        if name := phrase(nouns.without_own(words)):
            yield name, marks, 0.0
        if not (has_role(items) or (marks and NOUNS.intersection(nouns.nouns_in(items)))):
            return
    for description, cost in descriptions(items):
        if description.events:
            yield description, (), cost + 0.5
            timed = tuple(c for event in description.events for c in event.constraints)
            if timed and description.events[0].role:  # "the wife of the president in 1962"
                yield description, timed, cost + 0.4
                if not description.events[0].is_post:  # "starred the director of Jaws in 1993"
                    timeless = tuple(replace(e, constraints=()) for e in description.events)
                    yield replace(description, events=timeless), timed, cost + 0.6


def descriptions(items: Items) -> Iterator[tuple[Description, float]]:
    """A head noun and whatever modifies it: "the last film that X directed"."""
    end = next((i for i, item in enumerate(items) if is_breaker(item)), len(items))
    ends = [end]
    if end < len(items):  # "the film X directed" has no "that"
        for at in range(1, end):
            if singular(shape(items[at - 1])) in NOUNS and words_in(trimmed(items[at:end])):
                ends += [at] if shape(items[at]) not in PREPOSITIONS | {"'s"} else []
    of = next((i for i in range(1, end) if shape(items[i]) == "of"), None)
    if of and end < len(items):  # "the wife of the man who ...": the clause is about the owner
        for event, cost in _roles(Gap(), items[:of], items[of + 1 :]):
            yield Description((event,), plural=nouns.is_plural(items[:of])), cost
    for at in ends:
        for head, cost in _heads(bare(items[:at]), is_modified=at < len(items)):
            for description, more in modified(head, items[at:]):
                yield description, cost + more


def modified(head: Description, items: Items) -> Iterator[tuple[Description, float]]:
    """`head`, narrowed by clauses from which it is missing: "(that) X directed", "won Y"."""
    effort.step()
    verbs = [i for i, item in enumerate(items) if isinstance(item, Verb)]
    if not verbs and not words_in(trimmed(items)):
        yield _with_marks(head, marks_in(items)), 0.0
        return
    opening = next((item for item in items if isinstance(item, Word | Verb)), None)
    subject = trimmed(items[: verbs[0]] if verbs else items)
    is_copular = not verbs or (opening is not None and shape(opening) in BE)
    if words_in(subject) and (is_copular or not (head.kind or head.events)):
        is_stranded = bool(verbs) and not words_in(trimmed(items[verbs[-1] + 1 :]))
        for said, cost in descriptions(
            trimmed(items) if not verbs else subject + items[verbs[0] :]
        ):
            if said.events:
                yield _merged(head, said), cost + 0.3 * is_stranded
    if not verbs:
        yield from _related(head, items)
    for at in verbs[:2]:
        verb, left, right = items[at], items[:at], items[at + 1 :]
        assert isinstance(verb, Verb)
        is_passive = "by" in map(shape, right) or any(shape(item) in BE for item in left)
        # An infinitive seldom has a subject: not "the first | king to take office".
        misread = 0.3 * bool(words_in(trimmed(left)) and shape(left[-1]) == "to")
        cuts = [i for i, item in enumerate(right) if is_breaker(item)][:1]
        for cut in {len(right), *cuts}:
            for clause, cost in _clauses(head, left, verb, right[:cut], is_passive):
                for description, more in modified(clause, right[cut:]):
                    yield description, cost + more + misread


def events(items: Items, opener: str = "") -> Iterator[tuple[Event, float]]:
    """A whole clause, or a noun phrase that stands for one. `opener` is the signal before it."""
    effort.step()
    verbs = [(i, item) for i, item in enumerate(items) if isinstance(item, Verb)]
    for at, verb in verbs:
        yield from _predications(items[:at], verb.sense, items[at + 1 :], verb.words)
    items = trimmed(items)
    copulas = [i for i, item in enumerate(items) if shape(item) in BE]
    splits = [(items[:at], items[at + 1 :]) for at in copulas] or nouns.subject_splits(items)
    for subject, said in splits:
        if not any(isinstance(item, Verb) for item in said):
            yield from _predications(subject, Sense("be"), said)
    if verbs or copulas or not words_in(items):
        return
    yield from _nominal_events(items)
    shapes = [word.shape for word in words_in(items)]
    if any(a == "'s" and (b in TENURES or b in EVENT_NOUNS) for a, b in pairwise(shapes)):
        return  # "X's presidency" is not a name for X
    if opener == "under":
        yield from _predications(items, Sense("office"), ())
    elif opener in ("when", "while", "whilst", "as"):  # "while president"
        yield from _predications((), Sense("be"), items)
        if opener == "when" and len(shapes) > 1 and isinstance(last := items[-1], Word):
            for event, cost in _predications(items[:-1], Sense(last.text), ()):  # an unknown verb
                yield event, cost + 0.5
    else:
        for name, marks, cost in noun_phrases(items):
            if not (isinstance(name, Description) and name.events[0].is_post):
                yield Event("happen", (name,)).marked(marks), cost + 0.1


def _heads(items: Items, is_modified: bool) -> Iterator[tuple[Description, float]]:
    plural, marks = nouns.is_plural(items), marks_in(items)
    if nouns.is_empty_noun(items):
        yield Description(plural=plural, marks=marks), 0.0
        return
    is_simple = not PREPOSITIONS.union(["'s"]).intersection(nouns.nouns_in(items))
    if is_modified and (is_simple or not has_role(items)):
        yield Description(kind=phrase(items), plural=plural, marks=marks), 0.2 * has_role(items)
    for role, owner in nouns.role_splits(items):
        if not is_modified or words_in(owner) or has_role(role):
            for event, cost in _roles(Gap(), role, owner):
                yield Description((event,), plural=nouns.is_plural(role)), cost


def _roles(holder: Argument, role: Items, owner: Items) -> Iterator[tuple[Event, float]]:
    role = bare(role)
    if not (name := phrase(role)):
        return
    if frame := _NEIGHBOURS.get(nouns.nouns_in(role)[0]):
        rest = tuple(item for item in role if item is not words_in(role)[0])
        yield from _successions(Description(), frame == "succeed", owner + rest)
    elif not words_in(trimmed(owner)):
        if words_in(role)[0].shape == "her" and (own := phrase(tuple(words_in(role)[1:]))):
            yield Event(ROLE, (holder, Pronoun()), own).marked(marks_in(role + owner)), 0.0
        else:
            yield Event(ROLE, (holder,), name).marked(marks_in(role + owner)), 0.0
    else:
        for of, marks, cost in noun_phrases(owner):
            yield Event(ROLE, (holder, of), name).marked(marks_in(role) + marks), cost


def _related(head: Description, items: Items) -> Iterator[tuple[Description, float]]:
    """With no verb but "be": "which club was X at", "which country was X president of"."""
    last = next((shape(item) for item in reversed(items) if isinstance(item, Word)), "")
    for other, marks, cost in noun_phrases(items):
        if head.kind or last in PREPOSITIONS or not has_role(items):
            yield _extended(head, Event("have", (other, Gap())).marked(marks)), cost + 0.2


def _clauses(
    head: Description, left: Items, verb: Verb, right: Items, is_passive: bool
) -> Iterator[tuple[Description, float]]:
    frame, aspect = verb.sense.frame, verb.sense.aspect
    left, right = trimmed(left), trimmed(right)
    marks = marks_in(left + right)
    has_subject, has_object = bool(words_in(left)), bool(words_in(right))
    if frame in _NEIGHBOURS.values():
        is_later = (frame == "succeed") ^ is_passive ^ has_subject
        joint = (
            (Word("as" if has_role(right) else "in", 0, 0),) if has_subject and has_object else ()
        )
        for event, cost in _successions(head, is_later, left + joint + right):
            yield replace(head, events=(event,), marks=()), cost
        return
    lone_role = head.events[0] if head.events and head.events[0].role else None
    if lone_role and len(lone_role.args) == 1 and frame == "have" and not has_object:
        for owner, more, cost in noun_phrases(left):  # "how many kings did Ashkar have"
            event = replace(lone_role, args=(Gap(), owner)).marked(marks_in(right) + more)
            yield replace(head, events=(event, *head.events[1:])), cost
    if not has_subject and (frame in LIGHT or frame == "lead"):
        if lone_role and not has_object:  # "the first president to take office"
            yield replace(head, events=(lone_role.marked(marks, aspect), *head.events[1:])), 0.0
            return
        if lone_role and len(lone_role.args) == 1:  # "which king ruled Ashkar"
            for owner, more, cost in noun_phrases(right):
                event = replace(lone_role, args=(Gap(), owner)).marked(
                    marks_in(left) + more, aspect
                )
                yield replace(head, events=(event, *head.events[1:])), cost
        if frame == "be" and not (has_object or head.kind or head.events):  # "who came after X"
            yield _extended(head, _office(Gap(), (), verb.words).marked(marks)), 0.2
            return
        if frame in LIGHT and has_role(right):  # "who became president"
            for said, cost in descriptions(right):
                if said.events:
                    first = said.events[0].marked(marks_in(left), aspect)
                    yield _merged(head, replace(said, events=(first, *said.events[1:]))), cost
            return
    for args, more, cost in _arguments(left, right):
        if frame == "office":
            event = _office(Gap(), args, verb.words)
            event = event if not has_subject else Event("office", (*args, Gap()), words=verb.words)
        else:
            ordered = (args[0], Gap(), *args[1:]) if has_subject else (Gap(), *args)
            event = Event(frame, ordered, words=verb.words)
        yield _extended(head, event.marked(more, aspect)), cost


def _successions(head: Description, is_later: bool, items: Items) -> Iterator[tuple[Event, float]]:
    """ "(succeeded) X as president" is "was president after X"."""
    at = next((i for i, item in enumerate(items) if shape(item) in ("as", "in", "on")), len(items))
    post = bare(items[at + 1 :])
    if words_in(post):
        named = shape(items[at]) == "as" or has_role(post) or not (head.kind or head.events)
        splits = nouns.role_splits(post) if named else [((_as_word(head),), post)]
        series = [found for role, owner in splits for found in _roles(Gap(), role, owner)]
    else:
        series = [(head.events[0] if head.events else Event(ROLE, (Gap(),), _noun(head)), 0.0)]
    for event, cost in series:
        for member, marks, more in noun_phrases(items[:at]):
            neighbour = Constraint("after" if is_later else "before", Rival(member))
            yield event.marked((neighbour, *marks, *head.marks)), cost + more


def _noun(head: Description) -> Words:
    role = head.events[0].role if head.events else None
    return role or head.kind or Words("office", 0, 0)


def _as_word(head: Description) -> Word:
    noun = _noun(head)
    return Word(noun.text, noun.start, noun.end)


def _arguments(*parts: Items) -> Iterator[tuple[tuple[Argument, ...], tuple[Mark, ...], float]]:
    if not parts:
        yield (), (), 0.0
        return
    for rest, later_marks, more in _arguments(*parts[1:]):
        if not words_in(parts[0]):
            if not any(isinstance(item, Verb) for item in parts[0]):
                yield rest, marks_in(parts[0]) + later_marks, more
            continue
        for argument, marks, cost in noun_phrases(parts[0]):
            yield (argument, *rest), marks + later_marks, cost + more


def _predications(
    left: Items, sense: Sense, right: Items, words: Words | None = None
) -> Iterator[tuple[Event, float]]:
    left, right = trimmed(left), trimmed(right)
    frame, aspect = sense.frame, sense.aspect
    has_object = bool(words_in(right))
    if frame == "live" and not has_object:
        frame = "happen"
    if frame in LIGHT and words_in(left) and not has_object:  # "her presidency ended"
        for event, cost in _nominal_events(left):
            yield event.marked(marks_in(right), aspect), cost
    subjects = noun_phrases(left) if words_in(left) else [(Pronoun(), marks_in(left), 0.0)]
    for subject, marks, cost in subjects:
        if frame in LIGHT and has_role(right) and not any(map(is_breaker, right)):
            for role, owner in nouns.role_splits(_without_tenure(right)):
                for event, more in _roles(subject, role, owner):
                    yield event.marked(marks, aspect), cost + more
            continue
        if frame == "be" and nouns.may_be_a_role(right) and not any(map(is_breaker, right)):
            for role, owner in nouns.role_splits(right):
                for event, more in _roles(subject, role, owner):
                    yield event.marked(marks, aspect), cost + more + 0.2
        for args, later, more in _arguments(right):
            if frame in _NEIGHBOURS.values() or frame == "office":
                event = _office(subject, args, words)
            elif frame in LIGHT and not args:
                is_state = frame != "happen" and not (words and words.text.startswith("stop"))
                event = _office(subject, (), words) if is_state else Event("happen", (subject,))
            else:
                event = Event("be" if frame == "happen" else frame, (subject, *args), words=words)
            if frame not in _NEIGHBOURS.values():
                yield event.marked(marks + later, aspect), cost + more


def _without_tenure(items: Items) -> Items:
    """ "His term as president" is "president"."""
    at = next((i for i, item in enumerate(items) if shape(item) == "as"), 0)
    if at and EVENT_NOUNS.get(shape(items[at - 1])) == "serve":
        return bare(marks_in(items[:at]) + items[at + 1 :])
    return bare(items)


def _office(holder: Argument, owners: tuple[Argument, ...], words: Words | None) -> Event:
    """Being in office. "The first president took office" is about that very office."""
    if isinstance(holder, Description) and holder.events[0].role:
        post = holder.events[0]
        return Event(ROLE, (holder, *post.args[1:]), post.role)
    start, end = (words.start, words.end) if words else (0, 0)
    return Event(ROLE, (holder, *owners[:1]), Words("office", start, end))


def _nominal_events(items: Items) -> Iterator[tuple[Event, float]]:
    """ "The death of X", "X's marriage to Y", "the start of the war", "her presidency"."""
    for at, item in enumerate(items):
        noun = shape(item)
        if noun not in EVENT_NOUNS and noun not in TENURES:
            continue
        assert isinstance(item, Word)
        before, after = items[:at], items[at + 1 :]
        owner = tuple(i for i in trimmed(before, DETERMINERS) if i is not _last_possessive(before))
        if not words_in(owner):
            owner, after = marks_in(before) + after, ()
        if noun in TENURES:
            yield from _predications(owner, Sense("be"), (item, *after))
            continue
        sense = SENSES[tuple(EVENT_NOUNS[noun].split())]
        words = Words(noun, item.start, item.end)
        if not after and (cut := _preposition_after_name(owner)) and sense.frame in ("be", "marry"):
            yield from _predications(owner[:cut], sense, owner[cut:], words)
        yield from _predications(owner, sense, after, words)


def _last_possessive(items: Items) -> Word | None:
    words = words_in(items)
    return words[-1] if words and words[-1].shape == "'s" else None


def _preposition_after_name(items: Items) -> int:
    return next((i for i, item in enumerate(items) if i > 1 and shape(item) in ("as", "to")), 0)


def _with_marks(
    head: Description, marks: tuple[Mark, ...], aspect: Aspect | None = None
) -> Description:
    if not head.events:
        return replace(head, marks=head.marks + marks)
    return replace(head, events=(*head.events[:-1], head.events[-1].marked(marks, aspect)))


def _extended(head: Description, event: Event) -> Description:
    """In "the first president to win", the order is that of the winning."""
    earlier = head.events
    if earlier and earlier[-1].role and earlier[-1].ordinal and not event.ordinal:
        event = event.marked((earlier[-1].ordinal,))
        earlier = (*earlier[:-1], replace(earlier[-1], ordinal=None))
    return replace(head, events=(*earlier, event.marked(head.marks)), marks=())


def _merged(head: Description, said: Description) -> Description:
    events = (*head.events, said.events[0].marked(head.marks), *said.events[1:])
    return Description(events, said.kind or head.kind, head.plural or said.plural)
