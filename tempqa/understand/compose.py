"""Writes a parsed question as λ, in TempQA-WD's notation."""

from collections import Counter
from itertools import chain

from tempqa.copying import replace
from tempqa.logic import Call, Lambda, Node, Number, Text, Var, Words, call, conjoin
from tempqa.understand import implied
from tempqa.understand.dates import Dates
from tempqa.understand.tree import (
    CONFLICT,
    Argument,
    Constraint,
    Description,
    Event,
    Gap,
    LifeStage,
    Ordinal,
    Pronoun,
    Question,
    Rival,
)
from tempqa.understand.verbs import lemma
from tempqa.understand.vocabulary import ROLES, singular

_PLACE = Var("place")


class Unsayable(Exception):
    """The parse has no meaning, as when a pronoun refers to nobody."""


def compose(question: Question, *, about_now: bool) -> Node:
    """With `about_now`, a state that has no time of its own is taken to hold now."""
    return _Composer(question, about_now).question()


class _Composer:
    def __init__(self, question: Question, about_now: bool) -> None:
        self._question = question
        self._about_now = about_now
        self._used: Counter[str] = Counter(a=1)
        self._antecedent = question.subject or next(implied.antecedents(question.about), None)

    def question(self) -> Node:
        ask, about, subject = self._question.ask, self._question.about, self._question.subject
        answer = Var("a", words=ask.words)
        if isinstance(about, Description):
            if ask.asked == "count":
                return call("count", self.description(replace(about, plural=True), answer))
            described = self.description(about, answer)
            return call("among", self.argument(subject), described) if subject else described
        if ask.asked == "age":
            assert subject is not None
            return Lambda(answer, conjoin(self.age(answer, subject, about)))
        if ask.asked == "truth":
            claim = replace(
                about, constraints=tuple(chain(*map(implied.as_claimed, about.constraints)))
            )
            claim = implied.present(claim, about_now=self._about_now)
            return call("exists", conjoin(self.event(claim, timed=False)[0]))
        if ask.asked == "gap":
            return Lambda(answer, conjoin(self.gap(answer, about)))
        atoms, time = self.event(about, time=answer if ask.asked == "date" else None)
        if ask.asked == "times":
            return call("count", Lambda(time, conjoin(atoms)))
        if ask.asked in ("duration", "ago") and about.ordinal:
            atoms, time = self.anchor_event(about)
        if ask.asked != "date":
            atoms.append(call({"ago": "old"}.get(ask.asked, ask.asked), answer, time))
        dates = Lambda(answer, conjoin(atoms))
        return _nth(dates, about.ordinal) if ask.asked in ("date", "year") else dates

    def age(self, answer: Var, person: Argument, event: Event) -> list[Call]:
        if event.frame != "age":
            atoms, time = self.anchor_event(event)
        elif not event.constraints:
            return [call("old", answer, self.argument(person))]
        elif event.constraints[0].relation == "overlap":
            atoms, time = self.anchor(event.constraints[0], None)
        else:
            raise Unsayable
        return [call("old", answer, self.argument(person), time), *atoms]

    def gap(self, answer: Var, event: Event) -> list[Call]:
        """How long before or after something, or before now, an event was."""
        sides = [c for c in event.constraints if c.relation in ("before", "after")][-1:]
        others = tuple(c for c in event.constraints if c not in sides)
        atoms, time = self.anchor_event(replace(event, constraints=others))
        more, origin = self.anchor(sides[0] if sides else implied.NOW, event)
        return [*atoms, *more, call("duration", answer, time, origin)]

    def description(self, description: Description, var: Var) -> Node:
        is_dated = any(event.constraints for event in description.events)
        events = [
            implied.latest_if_won(implied.present(e, about_now=self._about_now, is_dated=is_dated))
            for e in description.events
        ]
        events = list(map(implied.stated_over_now, events))
        if description.plural:
            events = [
                replace(e, constraints=tuple(map(implied.up_to, e.constraints))) for e in events
            ]
        ordered = next(
            (event for event in events if implied.order_of(event, description.plural)), None
        )
        kind = description.kind
        atoms = [call("type", self.var("t"), var, _text(kind))] if kind else []
        key: list[Call] = []
        for event in events:
            if event is ordered:
                (frame, *key), time = self.event(event, var)
                atoms.append(frame)
            else:
                atoms += self.event(event, var, timed=False)[0]
        atoms.sort(key=lambda atom: atom.name == "type")
        venues = [event.place_kind for event in events if event.place_kind]
        atoms += [call("type", self.var("t"), _PLACE, _text(venue)) for venue in venues]
        places = [(var, description.place), *((_PLACE, event.place) for event in events)]
        atoms += [call("within", thing, _text(place)) for thing, place in places if place]
        members = Lambda(var, conjoin(atoms))
        if ordered is None:
            return members
        order = implied.order_of(ordered, description.plural)
        assert order is not None
        return _nth(members, order, Lambda(var, Lambda(time, conjoin(key))))

    def event(
        self,
        event: Event,
        gap: Node | None = None,
        *,
        timed: bool = True,
        time: Var | None = None,
    ) -> tuple[list[Call], Var]:
        """The frame, then its interval and constraints; and the variable for its time."""
        if event.ordinal == CONFLICT:
            raise Unsayable
        frame, handle = self.frame(event, gap)
        atoms = [frame] if frame else []
        relations = {constraint.relation for constraint in event.constraints}
        aspect = event.aspect
        if event.ordinal and event.ordinal.place > 0 and "after" in relations:
            aspect = aspect or "start"  # "the first after" is the next to begin
        whole = time if time and not aspect else self.var("i")
        if timed or event.constraints or not frame:
            atoms.append(call("interval", whole, handle))
        part = whole
        if aspect and (timed or event.constraints):
            part = time or self.var(aspect[0])
            atoms.append(call(aspect, part, whole))
        for constraint in event.constraints:
            # "The next after X" and "the previous one before X" are not relative to now.
            if constraint.relation not in ("ended", "upcoming") or len(relations) == 1:
                atoms += self.constraint(constraint, event, whole, part)
            elif not relations & {"before", "after"}:
                raise Unsayable
        return atoms, part

    def frame(self, event: Event, gap: Node | None) -> tuple[Call | None, Node]:
        """The frame, and the term that stands for it. A named event needs no frame."""
        # In "what money do they use in Spain", "they" is nobody.
        is_idle = self._antecedent is None and not event.role and len(event.args) > 2
        named = (arg for arg in event.args if not (is_idle and arg == Pronoun()))
        args = [self.argument(arg, gap, event) for arg in named]
        if event.frame == "happen" and len(args) == 1 and Gap() not in event.args:
            return None, args[0]
        if event.role:
            is_relative = singular(event.role.text.split()[-1]) in ROLES
            name = "have-rel-role-91" if is_relative else "have-org-role-91"
            args.append(_text(event.role))
        else:
            name = _frame_name(event)
        args += [_PLACE] if event.place else []
        handle = self.var(name[0])
        return call(name, handle, *args, words=event.words or event.role), handle

    def constraint(self, constraint: Constraint, host: Event, whole: Var, part: Var) -> list[Call]:
        atoms, anchor = self.anchor(constraint, host)
        relation: str = constraint.relation
        if relation in ("until", "ended"):
            end = self.var("e")
            relation = "overlap" if relation == "until" else "before"
            return [call("end", end, whole), *atoms, call(relation, end, anchor)]
        if relation == "throughout":
            start, end = self.var("s"), self.var("e")
            ends = [call("start", start, anchor), call("end", end, anchor)]
            return [*atoms, *ends, call("overlap", part, start), call("overlap", part, end)]
        if relation in ("upcoming", "from"):
            start = self.var("s")
            relation = "overlap" if relation == "from" else "after"
            return [call("start", start, whole), *atoms, call(relation, start, anchor)]
        if relation == "by":
            relation = "overlap"
        if relation == "since":
            if not isinstance(constraint.anchor, Dates):
                return [*atoms, call("after", part, anchor)]
            atoms = [call("interval", anchor, constraint.anchor.terms[0], call("now"))]
            relation = "overlap"
        return [*atoms, call(relation, part, anchor)]

    def anchor(self, constraint: Constraint, host: Event | None) -> tuple[list[Call], Var]:
        match constraint.anchor:
            case Dates(terms, words):
                time = self.var("d")
                atoms = [call("interval", time, *terms, words=words)]
            case LifeStage(person, ages, only_start):
                time = self.var("i")
                name, bounds = (ages, ()) if isinstance(ages, str) else ("aged", map(Number, ages))
                atoms = [call(name, time, self.argument(person), *bounds)]
                if only_start:
                    atoms.append(call("start", time := self.var("s"), atoms[0].args[0]))
            case Rival(member):
                assert host is not None
                # The same event, with the rival in place of what is asked for, or of the subject.
                at = host.args.index(Gap()) if Gap() in host.args else 0
                args = (*host.args[:at], member, *host.args[at + 1 :])
                atoms, time = self.event(Event(host.frame, args, host.role, words=host.words))
            case Event() as event:
                # "Before joining" and "after leaving" are before and after the whole spell.
                implied = {"before": "start", "after": "end"}.get(constraint.relation)
                is_implied = event.aspect == implied and event.frame != "happen"
                atoms, time = self.anchor_event(
                    replace(event, aspect=None) if is_implied else event
                )
        if constraint.years_on is not None:
            year, shift = (
                self.var("y"),
                [Number(constraint.years_on)] if constraint.years_on else [],
            )
            return [*atoms, call("year", year, time, *shift)], year
        return atoms, time

    def anchor_event(self, event: Event) -> tuple[list[Call], Var]:
        atoms, time = self.event(event)
        if event.ordinal is None:
            return atoms, time
        chosen = self.var("i")
        return [call("interval", chosen, _nth(Lambda(time, conjoin(atoms)), event.ordinal))], chosen

    def argument(
        self, argument: Argument, gap: Node | None = None, host: Event | None = None
    ) -> Node:
        match argument:
            case Words():
                return _text(argument)
            case Gap() if gap:
                return gap
            case Pronoun() if self._antecedent and not isinstance(self._antecedent, Pronoun):
                antecedent, self._antecedent = self._antecedent, None  # it cannot refer to itself
                try:
                    return self.argument(antecedent)
                finally:
                    self._antecedent = antecedent
            case Description((first, *others)):
                # "In 1980, who was the president married to?" is about the president of 1980.
                if host and first.is_post and not (first.constraints or first.ordinal):
                    shared = tuple(c for c in host.constraints if c.relation == "overlap")
                    argument = replace(argument, events=(first.marked(shared), *others))
                return self.description(argument, self.var("x"))
        raise Unsayable

    def var(self, letter: str) -> Var:
        self._used[letter] += 1
        return Var(letter + (str(self._used[letter]) if self._used[letter] > 1 else ""))


def _nth(members: Node, ordinal: Ordinal | None, key: Node | None = None) -> Node:
    if ordinal is None:
        return members
    name = ("arg" if key else "") + ("min" if ordinal.place > 0 else "max")
    window = Number(abs(ordinal.place) - 1), Number(ordinal.count)
    return call(name, members, *([key] if key else []), *window)


def _text(words: Words) -> Text:
    return Text(words.text, words=words)


def _frame_name(event: Event) -> str:
    """PropBank's, near enough. A light verb keeps its own: "join" hints at more than "be"."""
    verb = event.frame
    if verb in ("be", "have") and event.words:
        verb = lemma(event.words.text.split()[0]) or verb
    return "bear-02" if verb == "bear" else f"{''.join(filter(str.isalpha, verb)) or 'do'}-01"
