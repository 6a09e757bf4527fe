"""Every operator of λ. The checker, the planner and docs/lambda.md all work from this table."""

from tempqa.logic.types import ANYTHING, VALUE, Constant, Operator, Slot, Type
from tempqa.temporal.units import PORTIONS, UNITS

ENTITY, SET, FACT = Type.ENTITY, Type.SET, Type.FACT
TIME, AMOUNT, TRUTH = Type.TIME, Type.AMOUNT, Type.TRUTH

ROLES = ("subject", "object", "owner")
#: Each with its type. A weekday and a month are their names.
DATE_PARTS = {"weekday": ENTITY, "day": AMOUNT, "month": ENTITY}
DATE_PARTS |= dict.fromkeys(("year", "decade", "century"), TIME)

_Form = tuple[Slot | Constant, ...]


def _op(name: str, gives: Type, meaning: str, *forms: _Form, repeats: bool = False) -> Operator:
    return Operator(name, forms, gives, meaning, repeats)


def _new(name: str, kind: Type) -> Slot:
    return Slot(name, kind, "defines")


_X, _E = Slot("x", ENTITY), Slot("e", FACT)
_I, _J = Slot("i", TIME), Slot("j", TIME)
_D, _D2 = Slot("d", TIME, is_stated=True), Slot("d2", TIME, is_stated=True)
_F, _KEY = Slot("f", SET), Slot("key", SET, members=TIME | AMOUNT)
_SIZES = Slot("f", SET, members=TIME | AMOUNT)
_M, _M2 = Slot("m", AMOUNT | TIME), Slot("m2", AMOUNT | TIME)
_P, _Q = Slot("p", TRUTH), Slot("q", TRUTH)
_N, _UNIT = Constant("n", "integer"), Constant("unit", "string", UNITS)
_PLACES = Constant("offset", "integer"), Constant("limit", "integer")
_AGES = Constant("from", "integer"), Constant("to", "integer")
_K, _A, _T = _new("k", AMOUNT), _new("a", AMOUNT), _new("t", TIME)
_AGED = Slot("x", ENTITY | TIME)

_SETS = (
    _op("any", SET, "The things that are named", (_X,), repeats=True),
    _op(
        "argmin",
        SET,
        "The answers of `f` at those places, least first. `key` is `lambda a. lambda k. …`",
        (_F, _KEY, *_PLACES),
    ),
    _op("argmax", SET, "The same, greatest first", (_F, _KEY, *_PLACES)),
    _op("min", SET, "The least of the times or amounts that `f` gives", (_SIZES, *_PLACES)),
    _op("max", SET, "The greatest", (_SIZES, *_PLACES)),
)
_FIGURES = (
    _op("count", AMOUNT, "How many answers `f` has", (_F,)),
    _op("rank", AMOUNT, "The place of `x`, from 1, in the order `f`", (_X, _F)),
    _op("sum", AMOUNT, "Of all the amounts that are given", (_M,), repeats=True),
    _op(
        "average",
        AMOUNT,
        "Their mean; of lengths or ages, in completed units",
        (_M,),
        repeats=True,
    ),
    _op("difference", AMOUNT, "`m` less `m2`. Of two times, the completed years", (_M, _M2)),
    _op("ratio", AMOUNT, "`m` divided by `m2`", (_M, _M2)),
    _op("percentage", AMOUNT, "A hundred times that", (_M, _M2)),
)
_CLAIMS = (
    _op("exists", TRUTH, "Whether `p` can be met", (_P,)),
    _op("among", TRUTH, "`x` is an answer of `f`", (Slot("x", ANYTHING, "ranges"), _F)),
    _op("exceeds", TRUTH, "Whether `m` is greater than `m2`", (_M, _M2)),
)
_LOGIC = (
    _op("not", TRUTH, "`p` cannot be met, though the KB has facts of its kind", (_P,)),
    _op("or", TRUTH, "At least one of them is met", (_P, _Q), repeats=True),
    _op("equal", TRUTH, "They are the same", (Slot("x", ANYTHING, "ranges"), Slot("y", ANYTHING))),
    _op("unequal", TRUTH, "They differ", (Slot("x", ANYTHING), Slot("y", ANYTHING))),
    _op("greater", TRUTH, "`m` is more, or begins later", (_M, _M2)),
    _op("less", TRUTH, "`m` is less, or begins earlier", (_M, _M2)),
    _op("at_least", TRUTH, "`m` is not less", (_M, _M2)),
    _op("at_most", TRUTH, "`m` is not more", (_M, _M2)),
)
_FACTS = (
    _op(
        "fact",
        TRUTH,
        "`e` is a fact of those words. A role is `subject(x)`, `object(x)` or `owner(x)`",
        (Slot("e", FACT, "ranges"), Constant("words", "string"), Constant("role", "role")),
        repeats=True,
    ),
    _op(
        "within",
        TRUTH,
        "`x` lies in the place `y`, at any depth",
        (Slot("x", ENTITY, "ranges"), Slot("y", ENTITY, "ranges")),
    ),
    _op(
        "subclass",
        TRUTH,
        "`x` is the class `y`, or one below it",
        (Slot("x", ENTITY, "ranges"), Slot("y", ENTITY)),
    ),
    _op("under", TRUTH, "The post in `e` was held under `x`, in the same body", (_E, _X)),
    _op("row_number", TRUTH, "`e` is from the `k`th row of its table", (_K, _E)),
)
_TIMES = (
    _op(
        "interval",
        TRUTH,
        "`t` is the time of `x`; or it runs from the start of `i` to the end of `j`",
        (_T, Slot("x", ENTITY | FACT | TIME)),
        (_T, _I, _J),
    ),
    _op("start", TRUTH, "`t` is when `i` began", (_T, _I)),
    _op("end", TRUTH, "`t` is when `i` ended", (_T, _I)),
    _op(
        "year",
        TRUTH,
        "`t` is the years of `i`; or the year that is `n` after its end, or before its start",
        (_T, _I),
        (_T, _I, _N),
    ),
    _op("month", TRUTH, "`t` is the months of `i`, each of its year", (_T, _I)),
    _op("shift", TRUTH, "`t` is `i`, moved `n` units on", (_T, _I, _N, _UNIT)),
    _op("around", TRUTH, "`t` is `i`, and `n` units to each side", (_T, _I, _N, _UNIT)),
    _op(
        "date_part",
        TRUTH,
        "`v` is that part of the start of `i`",
        (_new("v", VALUE), _I, Constant("part", "string", tuple(DATE_PARTS))),
    ),
    _op("child", TRUTH, "`t` is the childhood of `x`", (_T, _X)),
    _op("teenager", TRUTH, "`t` is the teens of `x`", (_T, _X)),
    _op("aged", TRUTH, "`t` is when `x` was of those ages", (_T, _X, *_AGES)),
)
_RELATIONS_OF_TIME = (
    _op("overlap", TRUTH, "`i` and `j` share time", (_I, _J)),
    _op("before", TRUTH, "`i` began before `j`", (_I, _J)),
    _op("after", TRUTH, "`i` held after `j`", (_I, _J)),
    _op("no_later", TRUTH, "`i` began in or before `j`", (_I, _J)),
    _op("no_earlier", TRUTH, "`i` held in or after `j`", (_I, _J)),
    _op("current", TRUTH, "`i` holds now, unless it is compared with another time", (_I,)),
    _op("ahead", TRUTH, "What begins after the as-of date is not left out of `i`", (_I,)),
)
_MEASURES = (
    _op(
        "duration",
        TRUTH,
        "`a` is the length of `i`, over all of an answer's facts; or the time between `i` and `j`",
        *((_A, _I), (_A, _I, _UNIT), (_A, _I, _J), (_A, _I, _J, _UNIT)),
    ),
    _op(
        "old",
        TRUTH,
        "`a` is the age of `x`, now or at `j`",
        *((_A, _AGED), (_A, _AGED, _J), (_A, _AGED, _J, _UNIT)),
    ),
    _op("tally", TRUTH, "`k` is how many `v` an answer has", (_K, Slot("v", ANYTHING))),
    _op("total", TRUTH, "`k` is the sum of an answer's `v`", (_K, Slot("v", AMOUNT))),
)
_STATED = (
    _op("date", TIME, "That day, month, year or decade", (Constant("text", "string"),)),
    _op("now", TIME, "The as-of date", ()),
    _op("ago", TIME, "The day `n` units before it. A negative `n` looks ahead", (_N, _UNIT)),
    _op("whole", TIME, "The week, the year or the like in which `d` falls", (_UNIT, _D)),
    _op(
        "portion",
        TIME,
        "That part of `d`; or its first `n` units, and its last if `n` is negative",
        (Constant("part", "string", PORTIONS), _D),
        (_N, _UNIT, _D),
    ),
    _op(
        "occasion",
        TIME,
        "An event that documents date. It lies somewhere within its dates",
        *((Constant("name", "string"), _D), (Constant("name", "string"), _D, _D2)),
    ),
)

#: As the manual lists them.
GROUPS = {
    "Sets": _SETS,
    "Figures": _FIGURES,
    "Claims": _CLAIMS,
    "Logic and comparison": _LOGIC,
    "Facts": _FACTS,
    "Times": _TIMES,
    "Relations of time": _RELATIONS_OF_TIME,
    "Measures": _MEASURES,
    "Stated times": _STATED,
}
OPERATORS = {operator.name: operator for group in GROUPS.values() for operator in group}
#: Those that ask a question of their own.
QUERIES = frozenset(one.name for one in (*_SETS, *_FIGURES, *_CLAIMS)) - {"any"}
#: Those that compute with the answers of other queries.
FORMULAS = frozenset(one.name for one in _FIGURES) - {"count"} | {"exceeds"}
STATED = frozenset(one.name for one in _STATED)
#: Those whose arguments are conjunctions, which see the variables around them.
CONNECTIVES = frozenset(one.name for one in _LOGIC if _P in one.forms[0])
DEFINING_A_TIME = frozenset(one.name for one in _TIMES if one.forms[0][0] == _T)
