"""Other names, dates and numbers for a wording, from training/fillers and a store's labels."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from random import Random

from tempqa.common.errors import InputError
from tempqa.common.files import read_toml
from tempqa.common.text import fold
from tempqa.kb.store import NAMES

_MOST_LABELS = 60_000
_MOST_WORDS_OF_LABEL = 6
_PLAIN_LABEL = re.compile(r"[A-Z][\w .'&:-]+")
_SLOT = re.compile(r"\{(\w+)\}")
# A label's place in the order of popularity is a random share to this power.
_LIKING_FOR_POPULAR = 2.5
# So many labels must share a word for it to be taken as their sort: "Prize", "Battle".
_FEWEST_OF_SORT = 8

# The chances of each kind of replacement.
_INVENTED = 0.15
_TITLE = 0.12
_SURNAME = 0.25
_SAME_SORT = 0.7
_RECENT_YEAR = 0.8


def store_labels(store: Path) -> list[str]:
    """The labels of a store's best-known things, best first."""
    if not (path := next(store.glob(f"**/{NAMES}"), None)):
        raise InputError(f"{store} is not a store.")
    sql = "SELECT text FROM names WHERE rank = 0 AND key NOT LIKE ':%' ORDER BY id LIMIT ?"
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
        return [text for (text,) in database.execute(sql, (_MOST_LABELS,))]


class Fillers:
    def __init__(self, folder: Path, random: Random) -> None:
        self._random = random
        self.lists = {
            name: [entry.strip() for entry in re.split(r"[|\n]", text) if entry.strip()]
            for name, text in read_toml(folder / "words.toml").items()
        }
        self._folded = {
            name: {" ".join(fold(entry)) for entry in entries}
            for name, entries in self.lists.items()
        }
        self._values = read_toml(folder / "values.toml")["values"]

    def any_of(self, name: str) -> str:
        return self._random.choice(self.lists[name])

    def has(self, name: str, text: str) -> bool:
        return " ".join(fold(text)) in self._folded[name]

    def invented(self) -> str:
        syllables = range(self._random.randint(1, 2))
        stem = "".join(self.any_of("onsets") + self.any_of("vowels") for _ in syllables)
        return stem + self.any_of("codas")

    def value_like(self, tag: str, text: str) -> str:
        """Another date, number or ordinal that fits where this one does; or else itself."""
        for entry in self._values:
            if entry["tag"] == tag and re.fullmatch(entry["like"], text, re.IGNORECASE):
                return self._filled(self._random.choice(entry["shapes"]))
        return text

    def _filled(self, shape: str) -> str:
        between = self._random.randint
        year = between(1900, 2030) if self._random.random() < _RECENT_YEAR else between(1000, 1899)
        numbers: dict[str, Callable[[], int | str]] = {
            "year": lambda: year,
            "later_year": lambda: year + between(1, 20),
            "next_year": lambda: f"{(year + 1) % 100:02}",
            "decade": lambda: year // 10 * 10,
            "short_decade": lambda: between(2, 9) * 10,
            "day": lambda: between(1, 28),
            "day_th": lambda: _ordinal(between(2, 28)),
            "mm": lambda: f"{between(1, 12):02}",
            "dd": lambda: f"{between(1, 28):02}",
            "small": lambda: between(2, 21),
            "small_th": lambda: _ordinal(between(2, 21)),
            "large": lambda: f"{between(100, 99_999):,}",
        }

        def fill(slot: re.Match[str]) -> str:
            return str(numbers[slot[1]]()) if slot[1] in numbers else self.any_of(slot[1])

        return _SLOT.sub(fill, shape)


class Names:
    """Draws a name of roughly the sort of a given one. A store has no sorts, so words must tell."""

    def __init__(self, labels: Iterable[str], fillers: Fillers, random: Random) -> None:
        self._fillers, self._random = fillers, random
        self._people: list[str] = []
        self._things: list[str] = []
        self._titles: list[str] = []
        self._by_outer_word: dict[str, list[str]] = defaultdict(list)
        for label in filter(self._is_name, labels):
            words = label.lower().split()
            if self._is_person(label):
                self._people.append(label)
            elif len(words) > 1 and any(fillers.has("grammar_words", word) for word in words):
                self._titles.append(label)
            else:
                self._things.append(label)
                for word in self._outer_words(label):
                    self._by_outer_word[word].append(label)

    def like(self, name: str) -> str:
        fillers, chance = self._fillers, self._random.random
        if fillers.has("demonyms", name):
            return fillers.any_of("demonyms")
        if chance() < _INVENTED:
            return self._invented(min(len(name.split()), 2))
        if fillers.has("places", name):
            return fillers.any_of("places")
        if self._is_person(name):
            person = self._popular(self._people)
            return person.split()[-1] if chance() < _SURNAME else person
        for word in self._outer_words(name):
            if len(self._by_outer_word[word]) >= _FEWEST_OF_SORT and chance() < _SAME_SORT:
                return self._popular(self._by_outer_word[word])
        if chance() < _TITLE:
            return self._random.choice((fillers.any_of("titles"), self._popular(self._titles)))
        if " " not in name:
            # It may be a surname, a club, a firm or a place.
            person, thing = self._popular(self._people), self._popular(self._things)
            return self._random.choice(
                (person.split()[-1], person, thing, fillers.any_of("places"))
            )
        return self._popular(self._things)

    def _popular(self, labels: list[str]) -> str:
        if not labels:
            return self._invented(2)
        return labels[int(len(labels) * self._random.random() ** _LIKING_FOR_POPULAR)]

    def _invented(self, words: int) -> str:
        return " ".join(self._fillers.invented().capitalize() for _ in range(words))

    def _outer_words(self, name: str) -> list[str]:
        words = name.lower().split()
        outer = [words[-1], words[0]] if len(words) > 1 else []
        return [word for word in outer if not self._fillers.has("articles", word)]

    def _is_name(self, label: str) -> bool:
        words = label.split()
        if len(words) > _MOST_WORDS_OF_LABEL or not _PLAIN_LABEL.fullmatch(label):
            return False
        return not any(self._fillers.has("not_in_names", word) for word in words)

    def _is_person(self, name: str) -> bool:
        words = name.split()
        return len(words) <= 3 and self._fillers.has("given_names", words[0])


def _ordinal(number: int) -> str:
    if number // 10 == 1:
        return f"{number}th"
    return str(number) + {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
