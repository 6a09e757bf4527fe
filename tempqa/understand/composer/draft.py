"""What the rules share while they write one reading."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import TypeVar

from msgspec import Struct

from tempqa.common.errors import InputError
from tempqa.logic import Amount, Call, Node, Number, Text, Var, Words
from tempqa.understand.spans import values
from tempqa.understand.spans.tree import Branch

Option = TypeVar("Option")
#: Dates the anchor of a signal by documents: an `occasion`, or None. The text is whom "he" means.
FromText = Callable[[Branch, str], Call | None]
ANSWER = Var("a")
_MOST_DRAFTS = 24


class Unsayable(Exception):
    """No rule gives these words a meaning where they stand."""

    def __init__(self, *branches: Branch) -> None:
        super().__init__(", ".join(branch.words.text for branch in branches))
        self.words = tuple(branch.words for branch in branches)


class Composed(Struct, frozen=True):
    expression: Node
    #: Where the tree left the meaning open, the option that was taken: "anchor=rival".
    choices: tuple[str, ...] = ()
    #: What the question says of some variables: "who", "where", "amount", or of a fact "noun".
    sorts: Mapping[Node, str] = {}


class Draft:
    """Takes the options at `path`, and the first one wherever that ends."""

    def __init__(self, path: Sequence[int] = (), from_text: FromText | None = None) -> None:
        self._path, self.from_text = path, from_text
        self._widths: list[int] = []
        self._chosen: dict[tuple[str, Words], int] = {}
        self._letters = Counter[str](a=1)
        self.choices: list[str] = []
        self.sorts: dict[Node, str] = {}
        #: Marks of a start or an end whose time is what is asked, so they are no facts apart.
        self.asked_marks: set[Words] = set()
        self.used: set[Words] = set()

    def var(self, letter: str) -> Var:
        self._letters[letter] += 1
        count = self._letters[letter]
        return Var(letter if count == 1 else f"{letter}{count}")

    def use(self, *branches: Branch) -> None:
        self.used.update(branch.words for branch in branches)

    def take(self, branch: Branch, tags: str | Sequence[str]) -> list[Branch]:
        self.use(*(found := branch.tagged(tags)))
        return found

    def choose(self, name: str, at: Branch, options: Sequence[str]) -> str:
        """The same words get the same option, however often a rule comes by them."""
        if len(options) == 1:
            return options[0]
        if (key := (name, at.words)) not in self._chosen:
            step = len(self._widths)
            self._chosen[key] = self._path[step] if step < len(self._path) else 0
            self._widths.append(len(options))
            self.choices.append(f"{name}={options[self._chosen[key]]}")
        return options[min(self._chosen[key], len(options) - 1)]

    def other_paths(self) -> Iterator[tuple[int, ...]]:
        for step in range(len(self._path), len(self._widths)):
            before = (*self._path, *[0] * (step - len(self._path)))
            yield from ((*before, option) for option in range(1, self._widths[step]))

    def stated(self, branch: Branch) -> tuple[Call, ...]:
        """The one term of a date, or the two of a range."""
        self.use(branch)
        if not (readings := values.stated_times(branch.words.text)):
            raise Unsayable(branch)
        options = ("exact", "loose")[: len(readings)]
        terms = readings[options.index(self.choose("date", branch, options))].terms
        return tuple(Call(term.name, term.args, words=branch.words) for term in terms)

    def quantity(self, branch: Branch) -> values.Quantity:
        self.use(branch)
        figures = re.match(r"[\d.,]*\d", said := branch.words.text)  # "450 km/h" is as its cell is
        found = values.quantity(said) or (figures and values.quantity(figures[0]))
        if not found and (count := values.quantity(said.partition(" ")[0])):  # "three managers"
            found = values.Quantity(count.value, "times")
        if not found:
            raise Unsayable(branch)
        return found

    def whole_number(self, branch: Branch) -> int:
        if (value := self.quantity(branch).value) != int(value) or abs(value) >= 10**9:
            raise Unsayable(branch)
        return int(value)


def number(value: Decimal) -> Node:
    is_small_and_whole = value == int(value) and abs(value) < 10**9
    return Number(int(value)) if is_small_and_whole else Amount(value)


def _with_cells(draft: Draft, branch: Branch) -> Branch:
    """A date that no calendar can place, such as "October 5", may be what a cell says."""
    children = tuple(_with_cells(draft, child) for child in branch.children)
    if branch.tag == "date" and not values.stated_times(branch.words.text):
        ways = ("part", "cell") if values.named_part(branch.words.text) else ("cell",)
        if draft.choose("calendar", branch, ways) == "cell":
            return Branch(branch.words, "name", True, children)
    return Branch(branch.words, branch.tag, branch.is_object, children)


def _named_dates(root: Branch) -> Iterator[Text]:
    """Dates that can only be cells, and titles that read as dates: "Summer of 1976"."""
    for branch in root.walk():
        said = branch.words.text
        is_a_cell = branch.tag == "date" and not values.stated_times(said)
        if is_a_cell or (branch.tag == "name" and " " in said and _reads_as_a_date(said)):
            yield Text(said)


def _reads_as_a_date(name: str) -> bool:
    try:
        return bool(values.stated_times(name))
    except InputError:
        return False


def every_reading(
    root: Branch, write: Callable[[Draft, Branch], Node], from_text: FromText | None
) -> list[Composed]:
    """One for each way of choosing that uses every span. Raises Unsayable if there is none."""
    paths = [tuple[int, ...]()]
    found: dict[tuple[Node, int], Composed] = {}
    faults = []
    for tried, path in enumerate(paths):
        if tried == _MOST_DRAFTS:
            break
        draft = Draft(path, from_text)
        try:
            expression = write(draft, _with_cells(draft, root))
            if unused := [branch for branch in root.walk() if branch.words not in draft.used]:
                raise Unsayable(*unused)
            draft.sorts.update(dict.fromkeys(_named_dates(root), "date"))
            reading = Composed(expression, tuple(draft.choices), draft.sorts)
            found.setdefault((expression, len(draft.sorts)), reading)
        except Unsayable as fault:
            faults.append(fault)
        paths.extend(draft.other_paths())
    if not found:
        raise faults[0]
    return list(found.values())
