"""The filters that a question's names and numbers allow."""

import operator
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import partial
from itertools import combinations

import numpy as np

from tempqa.kb.table import vocabulary as tab
from tempqa.link.rows import cues
from tempqa.link.rows.context import Context
from tempqa.link.rows.mentions import Mention
from tempqa.link.rows.parts import Filter, Part, Scope, amount, name
from tempqa.link.rows.view import Col
from tempqa.link.rows.wording import each, first_of
from tempqa.logic import call

COMPARISONS = {
    **{"greater": operator.gt, "less": operator.lt},
    **{"at_least": operator.ge, "at_most": operator.le, "equal": operator.eq},
}
_MOST_NAMED = 4  # cells that λ lists; more go by their words


def by_cells(context: Context) -> list[Filter]:
    return [_by_cell(context, mention) for mention in context.mentions]


def _by_cell(context: Context, mention: Mention) -> Filter:
    col, tokens, wording = mention.col, mention.tokens, context.wording
    header = context.headings[col].tokens & ~tokens
    mask = np.isin(col.codes, mention.codes)
    how = ("whole" if mention.is_whole else "part") + ("" if mention.is_exact else "~")
    size = min(tokens.bit_count(), 3)
    core = col.core(mention.codes[0])
    features = [
        f"cell|{how} {size}",
        f"cell|{how} {col.kind}",
        f"cell|covers {4 * len(core.intersection(mention.words)) // max(1, len(core))}",
        f"cell|{how} of {min(len(mention.codes), 3)} cells",
        *context.spoken("cell", col, tokens),
        *context.around("cell", tokens, header),
        *[f"cell|number word {how}"]
        * all(wording.tokens[at].value and wording.at(at).isalpha() for at in each(tokens)),
        *["cell|every row"] * bool(mask.all()),
        *["cell|key"] * col.is_key,
        *["cell|scattered"] * (tokens.bit_length() - first_of(tokens) > tokens.bit_count() + 2),
        *["cell|is the head"] * bool(tokens & wording.head),
        *["cell|is a header"] * (tokens & context.in_headers == tokens),
        *["cell|is a date"] * (tokens & context.in_dates == tokens),
        *["cell|in the caption"] * context.view.heading.issuperset(mention.words),
        *[f"cell|says {wording.at(first_of(tokens))}"] * (size == 1),
    ]
    if any(o.tokens & tokens == tokens != o.tokens for o in context.mentions):
        features.append("cell|within a longer one")
    if not mention.is_whole and any(o.tokens == tokens and o.is_whole for o in context.mentions):
        features.append("cell|whole elsewhere")
    things = [col.things[code] for code in mention.codes]
    cells = tuple((tokens, thing) for thing in things[:_MOST_NAMED])
    part = Part(features, tokens | header, cells, ((header, col.field.relation),))
    words = () if mention.is_whole or len(things) <= _MOST_NAMED else mention.words
    write = partial(_write_cells, col, things, words)
    return Filter(part, "cell", mask, write, col, tokens, None, mention.merit, mention.is_whole)


def _write_cells(col: Col, things: Sequence[str], words: Sequence[str], scope: Scope) -> None:
    if words:
        cell = scope.has(col.field.relation, "cell")
        for word in words:
            scope.has(tab.HAS_WORD, name(tab.word_iri(word)), cell)
    else:
        names = list(map(name, things))
        scope.has(col.field.relation, call("any", *names) if names[1:] else names[0])


def of_two_cells(context: Context, found: Sequence[Filter]) -> Iterator[Filter]:
    """ "A or B", "A and B"; and "other than A"."""
    joint = context.cue(("or", "and", "vs", "versus", "between"))
    listed = [one for one in found if one.part.cells and len(one.part.cells) < _MOST_NAMED]
    for one, other in combinations(listed, 2) if joint else ():
        if one.col and one.col is other.col and are_apart(one, other):
            cells = one.part.cells + other.part.cells
            word = "or" if context.wording.offers_a_choice else "and"
            features = [
                *one.part.features,
                *other.part.features,
                *context.crossed(f"either {word}"),
            ]
            part = Part(
                features, one.part.tokens | other.part.tokens | joint, cells, one.part.columns
            )
            write = partial(_write_cells, one.col, [thing for _, thing in cells], ())
            merit = one.merit + other.merit
            yield Filter(
                part,
                "either",
                one.mask | other.mask,
                write,
                one.col,
                one.own | other.own,
                merit=merit,
            )
    for at in each(context.cue(cues.NOT)):
        for one in (one for one in listed if one.col and 0 < first_of(one.own) - at < 6):
            assert one.col is not None
            features = [*one.part.features, f"not|{context.wording.at(at)}"]
            part = Part(features, one.part.tokens | 1 << at, one.part.cells, one.part.columns)
            mask = ~one.mask & (one.col.codes >= 0)
            yield Filter(
                part, "not", mask, partial(write_unlike, one), one.col, one.own, merit=one.merit
            )


def write_unlike(cells: Filter, scope: Scope) -> None:
    assert cells.col is not None
    cell = scope.has(cells.col.field.relation, "cell")
    for _, thing in cells.part.cells:
        scope.add("unequal", cell, name(thing))


def are_apart(one: Filter, other: Filter) -> bool:
    """Whether they are two things of one kind, each named by words of its own."""
    has_own_words = one.own & ~other.own and other.own & ~one.own
    return bool(
        has_own_words and one.mask.any() and other.mask.any() and not (one.mask & other.mask).any()
    )


def by_numbers(context: Context) -> Iterator[Filter]:
    wording = context.wording
    for at in range(len(wording.tokens)):
        for value, tokens in wording.amounts(at):
            for test, cue in _tests(context, tokens):
                cols = context.numeric(30 if test == "equal" else 3)
                for col in cols:
                    one = _by_number(context, col, test, value, tokens, cue)
                    is_named = context.headings[col].tokens
                    if test != "equal" or (one.mask.any() and col.kind == "number") or is_named:
                        yield one


def _tests(context: Context, tokens: int) -> Iterator[tuple[str, int]]:
    """The comparisons that the words around a number allow, with those words."""
    wording, at = context.wording, first_of(tokens)
    before, after = ((1 << at) - 1) & ~((1 << max(0, at - 5)) - 1), 7 << tokens.bit_length()
    if wording.at(at - 2) == "at" and wording.at(at - 1) in ("least", "most"):
        yield f"at_{wording.at(at - 1)}", 1 << at - 1
        return
    over, under = context.cue(cues.OVER | {"wors"}), context.cue(cues.UNDER | {"wors"})
    is_rank = wording.tokens[at].is_ordinal  # "higher than 3rd" is a smaller number
    if "or" in (wording.at(tokens.bit_length()), wording.at(tokens.bit_length() + 1)):
        yield from [("at_least", (over | under * is_rank) & after)] * bool(
            (over | under * is_rank) & after
        )
        yield from [("at_most", (under | over * is_rank) & after)] * bool(
            (under | over * is_rank) & after
        )
    for test, words in (("greater", over | under * is_rank), ("less", under | over * is_rank)):
        yield from [(test, words & before)] * bool(words & before)
    if wording.at(at - 1) == "top":
        yield "at_most", 1 << at - 1
    if "between" in wording.pieces[max(0, at - 3) : at]:
        yield "at_least" if wording.at(at - 1) == "between" else "at_most", context.cue(["between"])
    yield "equal", 0


def _by_number(
    context: Context, col: Col, test: str, value: Decimal, tokens: int, cue: int
) -> Filter:
    wording, header = context.wording, context.headings[col].tokens & ~tokens
    mask = COMPARISONS[test](col.numbers, float(value))
    token, tag = wording.tokens[first_of(tokens)], "equal" if test == "equal" else "limit"
    form = "ordinal" if token.is_ordinal else "word" if token.text.isalpha() else "figure"
    features = [
        f"{test}|{form} {wording.said(cue)}",
        f"{tag}|{form} {'none' if not mask.any() else 'all' if mask.all() else 'some'}",
        *context.spoken(tag, col, tokens),
        *context.around(tag, tokens, header),
        *[f"{tag}|is a date"] * bool(tokens & context.in_dates),
        *[f"{tag}|in a name"] * bool(tokens & context.named),
        *[f"{tag}|says {token.piece}"] * (form != "figure"),
    ]

    def write(scope: Scope) -> None:
        scope.add(test, scope.has(col.field.numbers, "number"), amount(value))

    part = Part(features, tokens | cue | header, (), ((header, col.field.relation),))
    merit = (
        1.0 + bool(header) + bool(cue) - (form != "figure") * 0.5 - bool(tokens & context.in_dates)
    )
    return Filter(part, tag, mask, write, col, tokens, merit=merit)
