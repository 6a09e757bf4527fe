"""The timeline in a terminal."""

from collections.abc import Iterator

from rich.cells import cell_len, set_cell_size

from tempqa.common.text import printable
from tempqa.result.drawing.timeline import Lane, Layout, Timeline, lay_out

_MARKS = {"anchor": "@", "chosen": "*", "possible": "?", "withheld": "?", "rival": " "}
_MARKS |= {
    "counted": "#",
    "compared": "~",
    "measured": "=",
    "fact": " ",
    "gap": "!",
    "overlap": "!",
}
_FILLS = {"anchor": "═", "chosen": "█", "possible": "█", "withheld": "█", "rival": "─"}
_FILLS |= {
    "counted": "█",
    "compared": "▓",
    "measured": "━",
    "fact": "█",
    "gap": "·",
    "overlap": "▒",
}
_FUZZY, _POINT, _GUIDE = "░", "◆", "┊"
_LEGEND = {"@": "anchor", "*": "chosen", "?": "unsure", "#": "counted", "~": "compared"}
_LEGEND |= {"=": "measured", "!": "gap or overlap", "░": "coarse date", "◁ ▷": "open end"}
_LABEL, _DATES, _LEAST_AXIS = 26, 24, 20


def timeline_lines(timeline: Timeline, width: int) -> Iterator[str]:
    label_width = min(_LABEL, max(cell_len(printable(bar.label)) for bar in timeline.bars))
    cells = max(_LEAST_AXIS, width - label_width - _DATES - 4)
    layout, drawn = lay_out(timeline, max(3, cells // 9)), set[str]()
    for at, lane in enumerate(layout.lanes):
        if lane.group and (not at or lane.group != layout.lanes[at - 1].group):
            yield printable(lane.group)
        label = printable(lane.label)
        if cell_len(label) > label_width:
            label = set_cell_size(label, label_width - 1) + "…"
        label, track = set_cell_size(label, label_width), _track(lane, layout, cells)
        drawn.update(track, _MARKS[lane.role])
        yield f"{_MARKS[lane.role]} {label} {track} {lane.dates}"
    if layout.ticks:
        yield from (" " * (label_width + 3) + line for line in _axis(layout, cells))
    yield from [f"and {layout.omitted:,} more, further off"] if layout.omitted else []
    if legend := [f"{mark} {means}" for mark, means in _LEGEND.items() if drawn & {*mark.split()}]:
        yield "   ".join(legend)


def _cell(place: float, cells: int) -> int:
    return max(0, min(cells - 1, int(place * cells)))


def _track(lane: Lane, layout: Layout, cells: int) -> str:
    track = [" "] * cells
    for place in (place for anchor in layout.anchors for place in (anchor.start, anchor.end)):
        track[_cell(place, cells)] = _GUIDE
    for own in lane.stretches:
        start, sure_start, sure_end, end = (_cell(place, cells) for place in own[1:])
        track[start : end + 1] = _FUZZY * (end + 1 - start)
        if not own.is_point:
            track[sure_start : sure_end + 1] = _FILLS[lane.role] * (sure_end + 1 - sure_start)
            track[start] = _FUZZY if own.start < own.sure_start else track[start]
            track[end] = _FUZZY if own.sure_end < own.end else track[end]
        elif own.start == own.end:
            track[start] = _POINT
        track[start] = track[start] if own.bar.start else "◁"
        track[end] = track[end] if own.bar.end else "▷"
    return "".join(track)


def _axis(layout: Layout, cells: int) -> tuple[str, str]:
    rule, names = ["─"] * cells, ""
    for place, text in layout.ticks:
        rule[at := _cell(place, cells)] = "┬"
        if (start := max(0, at - len(text) // 2)) > len(names) or not names:
            names = names.ljust(start) + text
    return "".join(rule), names
