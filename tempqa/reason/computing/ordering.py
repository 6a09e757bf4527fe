"""Picks answers by their place in the order of any key."""

from collections.abc import Hashable, Sequence

from msgspec import Struct

from tempqa.common.copying import replace
from tempqa.reason.amounts import Range
from tempqa.reason.arithmetic import key_of
from tempqa.reason.computing.formulas import Answers
from tempqa.reason.outcome import Grounds, Item
from tempqa.reason.queries import Ordered
from tempqa.reason.standings import Standing, standings
from tempqa.reason.values import When, identities


class Entry(Struct, frozen=True):
    """An answer, with the best of its keys."""

    item: Item
    key: Range
    is_timed: bool


def entries(query: Ordered, items: Sequence[Item]) -> tuple[list[Entry], float]:
    """Those of the answers that have a key, and the share that have none."""
    by_answer: dict[Hashable, list[tuple[Range, Item]]] = {}
    for item in items:
        keyed = by_answer.setdefault(identities(item.values[:-1]), [])
        if (key := key_of(item.values[-1])) is not None:
            keyed.append((key, item))
    found = []
    for keyed in filter(None, by_answer.values()):
        best = (max if query.descending else min)(keyed, key=lambda pair: pair[0].value)
        grounds = Grounds.of_any([item.grounds for key, item in keyed if key == best[0]])
        *answer, size = best[1].values
        found.append(Entry(Item(tuple(answer), grounds), best[0], isinstance(size, When)))
    return found, 1 - len(found) / len(by_answer) if by_answer else 0.0


def pick(query: Ordered, pool: Sequence[Entry]) -> list[Item]:
    """Of dates, all that may be at those places; of amounts, those that the facts put there."""
    places = range(query.offset, query.offset + query.limit)
    placed = sorted(_placed(query, pool), key=lambda pair: pair[0].ahead)

    def is_picked(standing: Standing, entry: Entry) -> bool:
        return standing.may_be_at(places) if entry.is_timed else standing.is_at(places)

    others = [entry for standing, entry in placed if not is_picked(standing, entry)]
    shown = others if query.named else others[query.offset : query.offset + 1]
    rivals = Grounds(beside=tuple(m for entry in shown for m in entry.item.grounds.matches))
    return [
        replace(
            entry.item,
            grounds=entry.item.grounds + replace(rivals, certain=standing.is_surely_at(places)),
        )
        for standing, entry in placed
        if is_picked(standing, entry)
    ]


def rank(query: Ordered, pool: Sequence[Entry], sought: Sequence[Item]) -> Answers:
    names = {identities(item.values) for item in sought}
    for standing, entry in _placed(query, pool):
        if identities(entry.item.values[:1]) in names:
            grounds = Grounds.of_all(
                [entry.item.grounds, *(e.item.grounds for e in pool)], certain=False
            )
            is_sure = standing.is_firm or standing.best == standing.worst
            grounds = replace(grounds, certain=is_sure and entry.item.grounds.certain)
            return Answers([Item((Range.exactly(standing.ahead + 1),), grounds)])
    return Answers(failure="It has no place in that order.")


def _placed(query: Ordered, pool: Sequence[Entry]) -> list[tuple[Standing, Entry]]:
    found = standings([entry.key for entry in pool], descending=query.descending)
    return list(zip(found, pool, strict=True))
