"""Every sketch that a question allows on one sheet."""

from collections.abc import Iterator
from functools import partial

from tempqa.link.rows.anchors import by_anchors
from tempqa.link.rows.arithmetic import calculations
from tempqa.link.rows.context import Context
from tempqa.link.rows.filters import by_cells, by_numbers, of_two_cells
from tempqa.link.rows.groups import ranked_groups
from tempqa.link.rows.leftovers import Leftovers
from tempqa.link.rows.outputs import Output, outputs
from tempqa.link.rows.parts import Part, Selection, Sketch, tokens_of
from tempqa.link.rows.selections import filtered, with_picks
from tempqa.link.rows.times import by_dates
from tempqa.link.rows.view import unfolded_role
from tempqa.link.rows.wording import first_of


def sketches(context: Context) -> Iterator[Sketch]:
    found = [*by_cells(context), *by_numbers(context), *by_dates(context)]
    found += [*of_two_cells(context, found), *by_anchors(context, found)]
    sets, leftovers = filtered(context, found), Leftovers(context)
    wanted = list(outputs(context))
    wanted += ranked_groups(context) if context.wording.asks != "truth" else ()
    wanted = [output for output in wanted if _is_wanted(context, output)]
    base = Part(_of_sheet(context))
    for selection in with_picks(context, sets):
        for output in wanted:
            left = leftovers.part(selection.tokens | output.part.tokens)
            if left and _fits(context, selection, output):
                parts = (
                    base,
                    *selection.parts,
                    output.part,
                    left,
                    *_joints(context, selection, output),
                )
                foresee = partial(output.foresee, selection.rows)
                yield Sketch(parts, foresee, partial(output.write, selection))
    for sketch in calculations(context, found, sets):
        if left := leftovers.part(tokens_of(sketch.parts)):
            yield sketch._replace(parts=(base, *sketch.parts, left))


def _of_sheet(context: Context) -> list[str]:
    """What speaks for any answer at all, against none."""
    sheet = context.sheet
    features = ["sketch", f"sketch|dated {sheet.is_dated} {sheet.has_ranges}"]
    return features + (context.crossed("unfolded") if sheet.is_unfolded else [])


def _is_wanted(context: Context, output: Output) -> bool:
    """ "When" is answered by no name, and "who" by no number."""
    asks, col = context.wording.asks, output.col
    if asks == "how old":
        return bool(col and "age" in col.header)
    if output.kind in ("count", "distinct", "sum", "average", "duration"):
        return asks not in ("who", "when", "where", "what date")
    if asks in ("who", "where"):
        return bool(col and col.field.kind == "text")
    if asks in ("when", "what year", "what date"):
        is_time = col and not {"date", "year", "season", "week", "time", "day"}.isdisjoint(
            col.header
        )
        return (
            not col
            or col.field.kind == "date"
            or bool(is_time)
            or (col.has_figures and col.kind != "number")
        )
    if asks in ("how many", "how much", "how long"):
        return bool(col and col.has_figures)
    return True


def _fits(context: Context, selection: Selection, output: Output) -> bool:
    pick = selection.pick
    if pick and output.gathers:
        return pick.limit > 1 and output.kind in ("sum", "average")
    if output.kind == "column":  # the answer is not what the question says
        said = [m.tokens for m in context.mentions if m.is_whole and m.col is output.col]
        return not any(
            f.is_whole and (f.col is output.col or any(t & f.own == f.own != t for t in said))
            for f in selection.filters
        )
    return len(selection.rows) > 1 or output.kind not in ("tally", "total", "length", "average")


def _joints(context: Context, selection: Selection, output: Output) -> tuple[Part, Part]:
    """How the output goes with the selection, and how many answers that gives."""
    col, pick, wording = output.col, selection.pick, context.wording
    picked = pick.kind.split()[0] if pick else "all"
    kinds = tuple((f.kind, col is not None and f.col is col) for f in selection.filters)
    is_key = bool(pick and col and pick.col is col)
    # One word seldom names both what is asked for and what it is chosen by.
    is_doubled = bool(output.part.tokens & selection.tokens & wording.head)
    is_named = bool(output.part.tokens & wording.head)

    roles = ""
    if context.sheet.is_unfolded:
        given = sorted({unfolded_role(f.col) for f in selection.filters if f.col})
        roles = f"{unfolded_role(col) if col else 'rows'} by {' '.join(given)}"

    def joint() -> list[str]:
        features = [
            f"{output.kind}|of {picked} {is_key}",
            f"{output.kind}|doubled {is_doubled} {is_key}",
        ]
        features += context.crossed("its own key") if is_key else []
        features.append(f"{output.kind}|opens {wording.opening} {picked} {is_key}")
        features += [
            f"{output.kind}|{kind} over periods" for kind, _ in kinds if context.sheet.has_ranges
        ]
        features += [f"unfolded|{output.kind} {roles} {picked}"] * bool(roles)
        for kind, is_same in kinds or [("nothing", False)]:
            features += [
                f"{output.kind}|{kind} {is_same}",
                f"{output.kind}|{kind} {is_same} {picked} {is_named}",
            ]
        return features

    rows = len(selection.rows)
    size = min(output.size(selection.rows) if output.size else rows, 4)

    is_blank = bool(rows and not size and col and context.headings[col].fit == "all")

    def sized() -> list[str]:
        head = wording.tokens[first_of(wording.head)].text if wording.head else ""
        is_plural = head.endswith("s") and not head.endswith("ss")
        tag = "answers" if output.size else output.kind
        features = [f"{tag}|{size}", f"{tag}|{size} plural {is_plural}", f"{tag}|{size} {picked}"]
        features += [f"{tag}|{size} asks {wording.asks}", f"{tag}|{size} of {min(rows, 2)} rows"]
        features += ["answers|blank in the column named"] * is_blank
        return features + (context.crossed("several") if output.size and size > 1 else [])

    return (
        context.shared((output.kind, picked, kinds, is_key, is_doubled, is_named, roles), joint),
        context.shared((output.kind, size, min(rows, 2), picked, is_blank), sized),
    )
