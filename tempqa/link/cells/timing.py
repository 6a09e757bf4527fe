"""Where a fact's time is read: the row's period, a column of dates, or the order of the rows."""

from collections.abc import Hashable, Iterator

from tempqa.common.copying import replace
from tempqa.link.binding.bindings import combined
from tempqa.link.cells.choices import Choice, Chosen, Site
from tempqa.link.cells.columns import flags, head_of, spoken
from tempqa.link.cells.flattening import EDGES
from tempqa.link.cells.index import Column
from tempqa.link.cells.layout import Layout
from tempqa.link.cells.naming import in_cells
from tempqa.logic import Call, Node, variables
from tempqa.read.tables.headings import bounds_a_state, meaning_of

SERIES, ANCHOR, PRESENT = "series", "anchor", "present"
#: What "first" and "next" go by: the dates; the dates and then the rows; the rows, down or up.
BY_DATES, IN_TIME, DOWN, UP = "dates", "time", "down", "up"

_SURE_FIT = 0.9
_ORDERING = ("first", "last", "next", "previous", "before", "after", "nth", "oldest", "youngest")


def is_ordered(layout: Layout) -> bool:
    return any(map(layout.timed, layout.keys)) or any(map(layout.compares_rows, layout.atoms))


def for_series(site: Site, chosen: Chosen) -> Iterator[Choice]:
    index, cues, layout = site.index, site.cues, site.layout
    form = "next" if any(map(layout.compares_rows, layout.atoms)) else "edge"
    form += "" if any(map(layout.timed, layout.keys)) else " all"
    others = [c for c in site.columns if c.field.kind == "date" and c.field.column.role != "moment"]
    is_of_use = {  # unless another gives the same order
        IN_TIME: index.is_dated,
        BY_DATES: bool(others) or index.has_ranges or index.has_ties,
        DOWN: not index.runs_down,
        UP: (index.direction < 0 and not index.runs_up) or not index.is_dated,
    }
    is_sorted = any(one.is_sorted for one in site.columns if one.field.kind != "date")
    events = cues.tagged("verb", "start", "end")
    dates = [column for column in site.columns if column.field.kind == "date"]
    event = "named" if any(site.naming(t, c).said for t in events for c in dates) else bool(events)
    for way in (way for way, is_wanted in is_of_use.items() if is_wanted):
        said = [*cues.words(*_ORDERING), *cues.filler]
        features = flags(
            f"row series={way} {index.timing}",
            f"row series={way} {index.timing} runs {index.direction} {index.runs_down}",
            f"row series={way} {index.timing} {form}",
            f"row series={way} {index.is_dated} runs {index.direction} sorted {is_sorted}",
            f"row series={way} {index.is_dated} runs {index.direction} event {event}",
            *(f"row series={way} says={word}" for word in said),
        )
        yield Choice(features, way=way)


def for_anchor(site: Site, chosen: Chosen) -> Iterator[Choice]:
    """After one who has several rows: after the last of them, or after the first."""
    yield Choice()
    layout = site.layout
    anchors = (layout.timed(atom.args[1]) for atom in layout.atoms if layout.compares_rows(atom))
    sizes = [site.size_of(layout.row_of[handle], chosen) for handle in anchors]
    if chosen[SERIES].way != BY_DATES and any(1 < size < site.index.size for size in sizes):
        yield Choice(flags("row anchor=inner"), way="inner")


def for_date(site: Site, atom: Call, chosen: Chosen) -> Iterator[Choice]:
    """On the calendar; or as what a cell, a header or the caption says."""
    text, timing = site.layout.dated[atom], site.index.timing
    form = f"{atom.name == 'overlap'} {timing} {min(len(site.forms(text)), 3)}"
    yield Choice(flags(f"row date=calendar {form}"))
    for option in in_cells(site, text):
        column = option.cells[0].column
        own = flags(f"row date=cell {form}", f"row date=cell {column.kind} {timing}")
        # A row's own dates go by the rules of time.
        if column.field.column.role not in ("start", "end", "moment"):
            yield replace(option, features=combined(option.features, own), way="date")
    if atom.name == "overlap":
        words = tuple(site.forms(text))
        if any(site.naming(text, column).said for column in site.columns):
            yield Choice(flags("row date=header"), text, left=words, way="header")
        if site.index.in_titles.issuperset(words) and not site.index.is_dated:
            yield Choice(flags("row date=caption"), text, way="caption")


def for_present(site: Site, chosen: Chosen) -> Iterator[Choice]:
    """A table that has no terms is taken to hold now."""
    yield Choice()
    if not site.index.has_ranges:
        said = (f"row present={word}" for word in site.cues.words("now"))
        yield Choice(flags(f"row present={site.index.timing}", *said), way="implied")


def for_clock(site: Site, key: Hashable, chosen: Chosen) -> Iterator[Choice]:
    layout, index = site.layout, site.index
    readers = [(h, name) for h, name in _dates_read(layout, chosen) if layout.clock_of(h) == key]
    if not readers:
        yield Choice()
        return
    handle, use = readers[0]
    texts = site.phrases_near([handle])
    if not layout.speaking_for(handle).phrase and site.cues.tagged("oldest", "youngest", "age"):
        use, texts = "life", site.cues.tagged("oldest", "youngest", "age")
    dates = [column for column in site.columns if column.field.kind == "date"]
    is_named = any(site.naming(text, column).said for text in texts for column in dates)
    is_a_length = use == "duration"
    edges = {a.name for a in layout.atoms if a.name in EDGES and layout.timed(a.args[0]) == handle}
    if use == "life" and (births := [column for column in dates if column.meant == "birth"]):
        yield Choice(flags("row clock=birth"), texts[0], births[0])
        return
    named = _named_column(site, handle, dates, edges)
    if named and named.field.column.role not in ("moment", "range"):
        # It dates the row as it would if it were the only column of dates.
        alone = flags(f"row clock=period moments {use}", "row clock=period True", "row clock=named")
        yield Choice(alone, texts[0], named)
        return
    dates = [named] if named else dates
    if index.is_dated and (named or not _picks_a_step(site, handle, dates, use)):
        features = flags(f"row clock=period {index.timing} {use}", f"row clock=period {is_named}")
        features |= flags(*(f"row clock=period {index.timing} {head_of(t)}" for t in texts))
        own = [column for column in dates if column.field.column.role]
        fits = (site.naming(t, one).fit for t in texts for one in dates if one not in own)
        features["row_clock_fits_a_column"] = max(fits, default=0.0)
        best = max(own, key=site.said_share, default=None)
        yield Choice(features, next(iter(texts), ""), best, way="period")
        verb = layout.speaking_for(handle).phrase
        if index.has_ranges and verb and not (verb.is_a_noun or edges or is_a_length):
            for edge in EDGES:  # "appointed in 2012"
                own_use = flags("row_edge_unsaid", f"row {edge}={head_of(verb.text)}")
                yield Choice(features | own_use, verb.text, best, way=edge)
    for column in dates:
        role = column.field.column.role
        is_the_other_end = role in EDGES and bool(edges - {role})
        if (
            role in ("moment", "range")
            or is_the_other_end
            or any(site.forbids(text, column) for text in texts)
        ):
            continue
        own_use = flags(
            f"row clock=column {role} {index.timing}", f"row clock=column {is_a_length}"
        )
        features = spoken(site, "clock", column, texts) | own_use
        yield Choice(features, next(iter(texts), ""), column)


def _named_column(site: Site, handle: Node, dates: list[Column], edges: set[str]) -> Column | None:
    """Of several columns of dates, the one that the fact's own verb speaks of."""
    verb = site.layout.speaking_for(handle).phrase
    if len(dates) < 2 or not verb or verb.is_a_noun:
        return None
    fitting = [column for column in dates if _is_spoken_of(site, verb.text, column)]
    named = [column for column in fitting if site.naming(verb.text, column).said] or fitting
    if len(named) != 1:
        return None
    role = named[0].field.column.role
    is_of_a_term = role in EDGES and bounds_a_state(named[0].title) and not edges
    is_the_other_end = role in EDGES and bool(edges - {role})
    return None if is_of_a_term or is_the_other_end else named[0]


def _is_spoken_of(site: Site, verb: str, column: Column) -> bool:
    """ "In office" is near to "Took office", so a term's edge has to be named in full."""
    naming = site.naming(verb, column)
    if column.field.column.role in EDGES and column.meant not in ("", "date"):
        told = [word for word in column.header if meaning_of(word) not in ("date", "year")]
        return naming.fit >= _SURE_FIT and len(naming.said) >= max(1, len(told))
    return naming.fit >= _SURE_FIT


def _picks_a_step(site: Site, handle: Node, dates: list[Column], use: str) -> bool:
    """Among "Ordered", "Shipped" and "Paid", a verb means one, and not the first two's period."""
    verb = site.layout.speaking_for(handle).phrase
    steps = [column for column in dates if column.meant in ("", "date")]
    has_edges = sum(column.field.column.role in EDGES for column in steps) == len(EDGES)
    is_one = bool(verb and not verb.is_a_noun)
    if use == "duration":  # a gap lies between two steps, and a length is the period's
        lengths = (atom for atom in site.layout.atoms if atom.name == "duration")
        is_one = any(len([*filter(site.layout.timed, atom.args[1:])]) == 2 for atom in lengths)
    return is_one and has_edges and len(steps) > len(EDGES)


def _dates_read(layout: Layout, chosen: Chosen) -> Iterator[tuple[Node, str]]:
    """The facts whose real dates are needed, after the choices so far, and what needs them."""
    by_place = SERIES in chosen and chosen[SERIES].way != BY_DATES
    for key in () if by_place else layout.keys:
        if handle := layout.timed(key):
            yield handle, "order"
    for atom in layout.atoms:
        is_a_step = atom.name in EDGES or (atom.name == "interval" and len(atom.args) == 2)
        if is_a_step or (by_place and layout.compares_rows(atom)):
            continue
        if atom in layout.dated and chosen[layout.date_key(atom)].way:
            continue
        if atom in layout.measures and chosen[layout.measure_key(atom)].column:
            continue
        if atom.name == "current" and chosen[PRESENT].way:
            continue
        for var in variables(atom):
            if handle := var if atom.name == "old" and var in layout.facts else layout.timed(var):
                yield handle, atom.name.lstrip("#")
