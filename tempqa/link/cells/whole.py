"""What speaks for or against a reading once all of its choices are made."""

from collections.abc import Iterator

from tempqa.kb.table import vocabulary as tab
from tempqa.link.cells.choices import Choice, Chosen, Site, columns_used
from tempqa.link.cells.columns import compared, flags
from tempqa.link.cells.flattening import Query
from tempqa.link.cells.index import Column
from tempqa.link.cells.layout import TIMES, Row
from tempqa.logic import Call

_MOST_COUNTED = 3


def for_the_whole(site: Site, chosen: Chosen) -> Iterator[Choice]:
    layout = site.layout
    if any(_denies_nothing(site, row, chosen) for row in layout.rows):
        return
    features = _of_what_is_unused(site, chosen) | _of_the_output(site, chosen)
    features |= _of_the_columns_read(site, chosen) | _of_a_ranking(site, chosen)
    ordered = {layout.row_of[h] for key in layout.keys for h in layout.handles_behind(key)}
    ordered |= {row for row in layout.rows if not {*row.variables}.isdisjoint(layout.keys)}
    for row in layout.rows:
        size = site.size_of(row, chosen)
        extent = "one" if size == 1 else "all" if size == site.index.size else "some"
        limit = "ordered " if row in ordered else "limited " if layout.is_limited(row) else ""
        features[f"row {limit}{layout.purpose_of(row)}={extent}"] = 1.0
    yield Choice(features)


def _denies_nothing(site: Site, row: Row, chosen: Chosen) -> bool:
    layout = site.layout
    if layout.purpose_of(row) != "not" or layout.is_limited(row):
        return False
    is_filled = any(chosen[said].column for said in (*row.phrases, *row.names))
    is_said = site.cells_of(row, chosen) or is_filled or any(one.is_denied for one in row.names)
    return not is_said and site.size_of(row, chosen) == site.index.size


def _of_what_is_unused(site: Site, chosen: Chosen) -> dict[str, float]:
    """A reading that meets no word of the table is hardly about it."""
    used = columns_used(chosen)
    has_cells = any(one.cells for one in chosen.values())
    unused = [one for one in site.columns if one not in used and site.said_share(one) == 1]
    is_joined = any(one.column.field.is_joined for one in chosen.values() if one.column)
    dates = site.cues.tagged("date")
    months = [one for one in unused if any(site.naming(text, one).share == 1 for text in dates)]
    return {
        "row_date_in_a_header_unused": bool(months) and not site.index.is_unfolded,
        "row_untouched": not has_cells and not any(map(site.said_share, used)),
        "row_header_unused": min(len(unused), _MOST_COUNTED),
        # The graph's reading has the facts of every file.
        "row_one_file_of_several": is_joined and _names_a_joined_thing(chosen),
    }


def _names_a_joined_thing(chosen: Chosen) -> bool:
    found = (cells for one in chosen.values() for cells in one.cells)
    return any(not cells.things[0].startswith((tab.CELL, tab.VALUE)) for cells in found)


def _of_the_columns_read(site: Site, chosen: Chosen) -> dict[str, float]:
    answers, numbers = _read(site, chosen, "answer"), _read(site, chosen, "number")
    is_a_share = site.cues.asks == "percent"  # a part and its whole are of one column
    may_repeat = is_a_share or site.index.is_unfolded
    has_shares = any("%" in one.title + one.shape or one.is_figure for one in answers)
    return {
        "row_answer_is_its_measure": any(one in answers for one in compared(site, chosen)),
        "row_one_column_twice": len(numbers) > len({*numbers}) and not may_repeat,
        "row_no_percentage": is_a_share and bool(answers) and not has_shares,
    }


def _of_a_ranking(site: Site, chosen: Chosen) -> dict[str, float]:
    """Where an answer has several rows, a word that no header has may say how to combine them."""
    layout, answers, measures = site.layout, _read(site, chosen, "answer"), compared(site, chosen)
    if not (layout.keys and measures and any(len(one.things) < one.filled for one in answers)):
        return {}
    how = "a total" if any(atom.name == "total" for atom in layout.atoms) else "one of several"
    words = (word for word in site.cues.words("noun", "verb") if word not in site.index.in_headers)
    return flags(*(f"row ranks by {how}, unsaid={word}" for word in words))


def _read(site: Site, chosen: Chosen, use: str) -> list[Column]:
    layout = site.layout
    keys = dict.fromkeys(layout.key_of(var) for row in layout.rows for var in row.variables)
    return [column for key in keys if key[0] == use and (column := chosen[key].column)]


def _of_the_output(site: Site, chosen: Chosen) -> dict[str, float]:
    """How what it gives goes with how that is asked for."""
    layout, cues, whole = site.layout, site.cues, site.layout.whole
    asked = [atom for atom in layout.measures if layout.is_answer(atom.args[0])]
    answers = _read(site, chosen, "answer")
    answers += [column for atom in asked if (column := chosen[layout.measure_key(atom)].column)]
    measure = next((column.kind for column in compared(site, chosen)), None)
    if isinstance(whole, Call):
        output = f"{whole.name} {measure or 'rows'}"
    elif answers:
        output = answers[0].kind
    else:
        output = "time" if any(atom.name in TIMES for atom in asked) else "computed"
    features = flags(*(f"row gives {said}={output}" for said in (cues.asks, cues.asking.lower())))
    if isinstance(whole, Query) and whole.order:
        key = "time" if layout.timed(whole.order.key) else measure or "tally"
        words = cues.words("first", "last", "more", "less")
        features |= flags(*(f"row order {word}={key}" for word in words))
    return features | flags(*(f"row gives header={w}" for one in answers[:1] for w in one.header))
