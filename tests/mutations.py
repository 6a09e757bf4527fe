"""Turns real examples into odd ones, for test_fuzz.py."""

import re
from random import Random

from tempqa.logic import Call, parse, walk
from tempqa.logic.operators import OPERATORS


def listed(text):
    return text.split("|")


INTEGERS = listed("0|00|0000|-1|1|2|13|29|31|32|99|100|1900|1962|10000|999999|999999999|-999999999")
NUMBERS = (
    *INTEGERS,
    *listed("1e290|1e999|1e999999999|1e-300|1e-999999999|nan|inf|0.0|.5|1.|1,250|1/0|0th|0s"),
    *("½", "²", "①", "٣", "１９６２", "0." + "3" * 30, "9" * 12 + "th"),
    *("9" * digits for digits in (4, 18, 30, 400, 4_400)),
)
MARKS = (
    *" \t\n\r\0\x1b\x85\xa0\u200b\u202e\u0301\ufeff\ud800İßſǅﬁ😀年-–−/\\.,;:'\"“()[]{}<>%",
    *"$#*_~|^&?+=",
    *("'s", "--", "&#0;", "&#x110000;", "<!--", "]]>", "\n\n"),
)
TIMES = listed(
    "before|after|during|when|while|since|until|between|and|or|not|from|to|in|of|the|first|last"
    "|second|100th|next|now|today|ago|years|months|days|century|decade|1930s|early|late|bc|ad"
    "|c.|29 february|31 april|march|1962-13-01|0000-00-00|-0043-03-15|03/04/1933|1.1.1900"
    "|2008-09|1999–00|21st century|0th century|present|how long|how many|how old|aged"
    "|as a teenager|q1|spring|week|12:61|mar-95|'95|half a|twenty|thousand|more than|average"
    "|total|difference|%"
)
_PIECE = re.compile(r"\d+|[^\W\d]+|\s+|.", re.S)


class Mutator(Random):
    """`noise` is any text at all, and `room` the longest that a result may be."""

    def __init__(self, seed, noise, room):
        super().__init__(seed)
        self.noise, self.room = noise, room

    def times(self):
        return range(self.choice((1, 1, 1, 2, 2, 3, 6)))

    def text(self, examples, room=None):
        room = min(room or self.room, self.room)
        pieces = _PIECE.findall(self.choice(examples))
        for _ in self.times():
            at, size = self.randint(0, len(pieces)), self.choice((1, 1, 2, 4, 8))
            other, numbers = _PIECE.findall(self.choice(examples)), _places(pieces, str.isdigit)
            match self.randrange(9):
                case 0:
                    del pieces[at : at + size]
                case 1:
                    pieces[at:] = other[self.randint(0, len(other)) :]
                case 2:
                    pieces[at:at] = other[self.randint(0, len(other)) :][: 2 * size]
                case 3 | 4 if numbers:
                    pieces[self.choice(numbers)] = self.choice(NUMBERS)
                case 5:
                    pieces.insert(at, self.choice((*MARKS, self.noise)))
                case 6:  # a long run is what makes a regular expression backtrack
                    unit = self.choice(("".join(pieces[at : at + size]), self.choice(MARKS))) or " "
                    most = max(room - sum(map(len, pieces)), 0) // len(unit)
                    pieces.insert(at, unit * self.choice((2, 5, 12, most)))
                case _:
                    at = self.choice([len(pieces), *_places(pieces, str.isspace)])
                    pieces.insert(at, " " + self.choice(self.choice((TIMES, TIMES, NUMBERS))))
        return "".join(pieces)[:room]

    def term(self, examples):
        """Swaps, repeats and renames whole nodes of λ, so that most results still parse."""
        if self.random() < 0.2:
            return self.text(examples, 10_000)
        text = self.choice(examples)
        nodes = [node for own in (text, self.choice(examples)) for node in walk(parse(own))]
        for _ in self.times():
            old = self.choice([node for node in nodes if str(node) in text] or nodes)
            new = str(self.choice([node for node in nodes if type(node) is type(old)]))
            if self.random() < 0.15:
                new = self.choice((str(self.choice(nodes)), *INTEGERS, '""', "now()", "zz"))
            elif isinstance(old, Call):
                operator, args = self.choice(sorted(OPERATORS)), list(map(str, old.args))
                mixed = self.choices(args or [new], k=self.randint(0, 4))
                number, unit = self.choice(INTEGERS), self.choice(("year", "day", "century"))
                new = self.choice(
                    (
                        new,
                        f"{old} ^ {new}",
                        " ^ ".join([str(old)] * self.choice((2, 12))),
                        f"{operator}({', '.join(args)})",
                        f"{operator}({old})",
                        f"{old} ^ {operator}({', '.join(mixed)})",
                        f"{old.name}({', '.join(mixed)})",
                        f"{old.name}({', '.join([*args, number])})",
                        f'{old.name}({", ".join(args[:1])}, ago({number}, "{unit}"))',
                        f'{old.name}({", ".join(args[:1])}, date("dd-mm-{number}"))',
                    )
                )
            text = self._replace(text, rf"(?<!\w){re.escape(str(old))}(?!\w)", new)
        return text

    def graph(self, examples):
        """Swaps the roles, concepts, constants and branches of an AMR, and makes cycles."""
        if self.random() < 0.2:
            return self.text(examples, 10_000)
        text, everything = self.choice(examples), " ".join(examples)
        for _ in self.times():
            role, concept = r":[\w-]+", r"(?<=/ )[\w-]+"
            own = self.choice(re.findall(r"(?<=\()\w+", text))
            any_role, any_concept = (
                self.choice(re.findall(kind, everything)) for kind in (role, concept)
            )
            value = self.choice(
                (*NUMBERS, "-", '""', own, f"(z{self.randrange(9)} / {any_concept})")
            )
            pattern, new = self.choice(
                (
                    (role, any_role),
                    (role, any_role + "-of"),
                    (concept, any_concept),
                    (r'(?<= )(?:\d+|"[^"]*")', value),
                    (r"(?=\))", f" {any_role} {value}"),
                    (r"(?=\))", f" {any_role} {own}" * self.choice((1, 2, 40))),
                    (r"(?=\))", f" {any_role} {self.choice(examples)}"),
                )
            )
            text = self._replace(text, pattern, new)
        return text

    def grid(self, grids):
        rows = [list(row) for row in self.choice(grids)]
        cells = [cell for row in self.choice(grids) for cell in row]
        for _ in self.times():
            row = self.choice(rows)
            at = self.randrange(len(row) + 1)
            match self.randrange(7):
                case 0:
                    rows.insert(self.randint(0, len(rows)), self.choice(([], [*row], row[:1])))
                case 1:
                    rows = rows[: self.randint(1, 3)]
                case 2:
                    rows = [list(column) for column in zip(*rows, strict=False)] or rows
                case 3:
                    for own in rows[1:]:
                        own[at : at + 1] = [self.text(own[at : at + 1] or cells, 200)]
                case 4:
                    row[at : at + 1] = [self.choice((*NUMBERS, *TIMES, *cells))]
                case _:
                    row[at : at + 1] = [self.text(row[at : at + 1] or cells)]
        return rows

    def damaged(self, data):
        data = bytearray(data)
        for _ in self.times() if data else ():
            data[self.randrange(len(data))] ^= 1 << self.randrange(8)
        return bytes(data[: self.choice((None, None, self.randint(0, len(data))))])

    def _replace(self, text, pattern, new):
        if not (found := list(re.finditer(pattern, text))):
            return text
        start, end = self.choice(found).span()
        return text[:start] + new + text[end:]


def _places(pieces, test):
    return [at for at, piece in enumerate(pieces) if test(piece)]
