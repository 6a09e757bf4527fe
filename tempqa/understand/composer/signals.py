"""What each word of time says of a clause and its anchor. docs/time.md has the meanings."""

from collections.abc import Callable

from tempqa.logic import Call, Node, Number, Text, call
from tempqa.understand.composer.clause import Clause
from tempqa.understand.composer.draft import Unsayable
from tempqa.understand.spans import values
from tempqa.understand.spans.tree import Branch

#: The signal, the clause that it limits, and the anchor's time.
Rule = Callable[[Branch, Clause, Node], list[Call]]
NOW = call("now")
_SIDES = {"before": "before", "previous": "before", "after": "after", "next": "after"}


def distance(signal: Branch) -> values.Quantity | None:
    """The "15 years" of "15 years after"."""
    amounts = (values.quantity(one.words.text) for one in signal.tagged("number"))
    return next((one for one in amounts if one and one.unit not in ("", "times")), None)


def _during(_: Branch, clause: Clause, anchor: Node) -> list[Call]:
    return [call("overlap", clause.time, anchor)]


def _to_one_side(signal: Branch, clause: Clause, anchor: Node) -> list[Call]:
    side = _SIDES[signal.tag]
    if amount := distance(signal):
        count = clause.draft.whole_number(signal.tagged("number")[0])
        steps = Number(count if side == "after" else -count)
        ways = ("year", "shift") if count == 1 else ("shift",)
        if amount.unit == "year" and clause.draft.choose("distance", signal, ways) == "year":
            return [call("overlap", clause.time, clause.define("year", anchor, steps))]
        edge = clause.define("end" if side == "after" else "start", anchor)
        return [
            call("overlap", clause.time, clause.define("shift", edge, steps, Text(amount.unit)))
        ]
    if anchor == NOW and not clause.aspect:
        return [call(side, clause.edge("end" if side == "before" else "start"), NOW)]
    return [call(side, clause.time, anchor)]


def _since(signal: Branch, clause: Clause, anchor: Node) -> list[Call]:
    return [call("no_earlier" if signal.tagged("date") else "after", clause.time, anchor)]


def _by(_: Branch, clause: Clause, anchor: Node) -> list[Call]:
    return [call("no_later", clause.time, anchor)]


def _until(_: Branch, clause: Clause, anchor: Node) -> list[Call]:
    if anchor == NOW:
        return [call("no_later", clause.time, NOW)]
    return [call("overlap", clause.edge("end"), anchor)]


def _throughout(_: Branch, clause: Clause, anchor: Node) -> list[Call]:
    return [call("overlap", clause.time, clause.define(side, anchor)) for side in ("start", "end")]


def _within(signal: Branch, clause: Clause, anchor: Node) -> list[Call]:
    if not (amount := distance(signal)):
        raise Unsayable(signal)
    count = Number(clause.draft.whole_number(signal.tagged("number")[0]))
    return [call("overlap", clause.time, clause.define("around", anchor, count, Text(amount.unit)))]


def _same(signal: Branch, clause: Clause, anchor: Node) -> list[Call]:
    match values.unit_of(signal.words.text):
        case None | "day":
            return [call("overlap", clause.time, anchor)]
        case "year" | "month" as unit:
            return [call("overlap", clause.time, clause.define(unit, anchor))]
        case "decade" | "century" as unit:
            parts = (clause.define("date_part", one, Text(unit)) for one in (clause.time, anchor))
            return [call("equal", *parts)]
    raise Unsayable(signal)


RULES: dict[str, Rule] = {
    "during": _during,
    **dict.fromkeys(_SIDES, _to_one_side),
    "since": _since,
    "by": _by,
    "until": _until,
    "throughout": _throughout,
    "within": _within,
    "same": _same,
}
