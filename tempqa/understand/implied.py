"""What a question means and does not say: "now", an order, both ends of a range, who "he" is."""

from collections.abc import Iterator

from tempqa.copying import replace
from tempqa.logic import Call, Text, Words, call, date_term, read_date
from tempqa.temporal import Date
from tempqa.understand.dates import Dates
from tempqa.understand.tree import (
    Argument,
    Constraint,
    Description,
    Event,
    LifeStage,
    Ordinal,
    Pronoun,
)
from tempqa.understand.verbs import STATES
from tempqa.understand.vocabulary import WINNERS, singular

NOW = Constraint("overlap", Dates((call("now"),), Words("", 0, 0)))
_AT_THAT_TIME = ("sitting", "reigning", "incumbent", "still")


def present(event: Event, *, about_now: bool, is_dated: bool = False) -> Event:
    # In "the sitting president in 1933" and "still king in 1933", the other date is meant.
    firm = tuple(c for c in event.constraints if not _is_relative(c))
    event = replace(event, constraints=firm) if firm else event
    is_state = event.role is not None or event.frame in STATES
    is_timeless = not (is_dated or event.constraints or event.ordinal or event.aspect)
    return event.marked((NOW,)) if about_now and is_state and is_timeless else event


def as_claimed(constraint: Constraint) -> tuple[Constraint, ...]:
    """To claim "since 2009" or "from 2005 to 2012" is to claim both ends."""
    dates = constraint.anchor
    if not isinstance(dates, Dates):
        return (constraint,)
    if constraint.relation == "since":
        return Constraint("overlap", dates), NOW
    if constraint.relation == "overlap" and dates.words.text.startswith("from "):
        return tuple(Constraint("overlap", Dates((term,), dates.words)) for term in dates.terms)
    return (constraint,)


def stated_over_now(event: Event) -> Event:
    """The current president in 2011 is 2011's."""
    dated = [
        c for c in event.constraints if c.relation == "overlap" and isinstance(c.anchor, Dates)
    ]
    now = [c for c in dated if isinstance(c.anchor, Dates) and c.anchor.terms == (call("now"),)]
    others = tuple(c for c in event.constraints if c not in now)
    return replace(event, constraints=others) if len(now) < len(dated) else event


def latest_if_won(event: Event) -> Event:
    """The current champion is the latest: a win is a moment, and holds at no other."""
    now = [
        c
        for c in event.constraints
        if isinstance(c.anchor, Dates)
        and c.anchor.terms == (call("now"),)
        and c.relation == "overlap"
        and c is not NOW
    ]
    if not (now and event.role and singular(event.role.text.split()[-1]) in WINNERS):
        return event
    others = tuple(c for c in event.constraints if c not in now)
    return replace(event, constraints=others).marked((Ordinal(-1),))


def up_to(constraint: Constraint) -> Constraint:
    """Of several things, "by 2005" and "until 2005" ask for all before 2006."""
    match constraint:
        case Constraint("by" | "until", Dates((*_, Call("date", (Text(text),))), words)):
            following = Date.around(read_date(text).last.plus_days(1))
            return Constraint("before", Dates((date_term(following),), words))
    return constraint


def order_of(event: Event, plural: bool) -> Ordinal | None:
    """The ordinal that is stated, or the nearest one where one thing before or after is asked."""
    sides = {c.relation for c in event.constraints} & {"before", "after"}
    if event.ordinal or plural or len(sides) != 1:
        return event.ordinal
    return Ordinal(-1 if "before" in sides else 1)


def antecedents(about: Description | Event) -> Iterator[Argument]:
    """Those to whom a pronoun may refer, likeliest first."""
    for event in about.events if isinstance(about, Description) else (about,):
        args = event.args[:1] if event.is_post else event.args
        if Pronoun() not in args:
            yield from (arg for arg in args if isinstance(arg, Words | Description))
        for constraint in event.constraints:
            if isinstance(constraint.anchor, Event):
                yield from antecedents(constraint.anchor)
            elif isinstance(constraint.anchor, LifeStage):
                yield constraint.anchor.person


def _is_relative(constraint: Constraint) -> bool:
    anchor = constraint.anchor
    return isinstance(anchor, Dates) and anchor.words.text in _AT_THAT_TIME
