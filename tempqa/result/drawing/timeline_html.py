"""The timeline in a page or a notebook. Its text is HTML, so it wraps; each track is an SVG."""

from collections.abc import Iterator
from importlib.resources import files
from itertools import groupby

from tempqa.result.drawing.markup import LONGEST_LABEL, escaped
from tempqa.result.drawing.timeline import Lane, Layout, Stretch, Timeline, lay_out

_MARKS = {
    "anchor": "anchor",
    "chosen": "✓ chosen",
    "possible": "? possible",
    "withheld": "best guess",
    **{role: role for role in ("counted", "compared", "measured", "gap", "overlap")},
}
_SHADES = 6  # a gradient would need an id, and a page may have a thousand timelines
_LONG, _NEAR = 16, 4  # lanes
_BAR = 'y="5" height="14"'


def timeline_css() -> str:
    return (files(__package__) / "timeline.css").read_text(encoding="utf-8")


def timeline_html(timeline: Timeline) -> str:
    layout = lay_out(timeline, 5)
    ticks = "".join(
        f'<text x="{_percent(place)}" y="14">{escaped(text)}</text>' for place, text in layout.ticks
    )
    axis = f'<svg class="axis" height="20" aria-hidden="true">{ticks}</svg>'
    top = axis if len(layout.lanes) > _LONG else ""
    more = f"And {layout.omitted:,} more, further off. " if layout.omitted else ""
    return (
        f'<figure class="timeline">{top}{"".join(_lists(layout))}{axis}'
        f"<figcaption>{more}An arrow is an open end. Any other faded edge is a coarse date. "
        f"As of {escaped(timeline.as_of)}.</figcaption></figure>"
    )


def _lists(layout: Layout) -> Iterator[str]:
    """In a long series, the stretches that are far from any chosen lane are folded."""
    lanes = layout.lanes
    chosen = [at for at, lane in enumerate(lanes) if lane.role not in ("anchor", "rival")]

    def is_far(at: int) -> bool:
        is_apart = all(abs(at - other) > _NEAR for other in chosen)
        return bool(chosen) and len(lanes) > _LONG and lanes[at].role == "rival" and is_apart

    parts = groupby(range(len(lanes)), key=lambda at: (is_far(at), lanes[at].group))
    for (far, heading), own in parts:
        items = [_lane(lanes[at], layout) for at in own]
        listed = (f"<h3>{escaped(heading)}</h3>" if heading else "") + f"<ul>{''.join(items)}</ul>"
        folded = f"<details><summary>{len(items)} more candidates</summary>{listed}</details>"
        yield folded if far and len(items) > _NEAR else listed


def _lane(lane: Lane, layout: Layout) -> str:
    shapes = [_line("tick", place) for place, _ in layout.ticks]
    for anchor in layout.anchors:
        shapes += [_rect("band", anchor.start, anchor.end, 'height="100%"')]
        shapes += [_line("guide", place) for place in {anchor.start, anchor.end}]
    shapes += (shape for stretch in lane.stretches for shape in _shapes(stretch))
    mark = f' <b class="mark">{_MARKS[lane.role]}</b>' if lane.role in _MARKS else ""
    label = escaped(lane.label, LONGEST_LABEL)
    return (
        f'<li class="{lane.role}"><span class="who"><bdi>{label}</bdi>{mark} '
        f'<span class="dates">{escaped(lane.dates)}</span></span>'
        f'<span class="track"><svg aria-hidden="true">{"".join(shapes)}</svg></span></li>'
    )


def _shapes(own: Stretch) -> Iterator[str]:
    if own.start == own.end:
        yield _glyph("point", own.start, "M0 4l8 8-8 8-8-8z")
        return
    yield from _fade(own.start, own.sure_start)
    yield from _fade(own.end, own.sure_end)
    if not own.is_point:
        yield _rect("sure", own.sure_start, own.sure_end, _BAR)
    if not own.bar.start:
        yield _glyph("open", own.start, "M4 4l-9 8 9 8")
    if not own.bar.end:
        yield _glyph("open", own.end, "M-4 4l9 8-9 8")


def _fade(outer: float, inner: float) -> Iterator[str]:
    step = (inner - outer) / _SHADES
    for n in range(_SHADES if step else 0):
        ends = sorted((outer + n * step, outer + (n + 1) * step))
        yield _rect("fuzzy", ends[0], ends[1], f'{_BAR} opacity="{0.15 + 0.12 * n:.2f}"')


def _rect(name: str, start: float, end: float, more: str) -> str:
    return f'<rect class="{name}" x="{_percent(start)}" width="{_percent(end - start)}" {more}/>'


def _line(name: str, place: float) -> str:
    return f'<line class="{name}" x1="{_percent(place)}" x2="{_percent(place)}" y2="100%"/>'


def _glyph(name: str, place: float, path: str) -> str:
    return f'<svg x="{_percent(place)}"><path class="{name}" d="{path}"/></svg>'


def _percent(share: float) -> str:
    return f"{share:.2%}"
