"""The report's two plots. Their points are shares, from 0 to 1."""

import math
from collections.abc import Sequence

_Point = tuple[float, float]
_LEFT, _TOP, _WIDTH, _HEIGHT = 52, 16, 290, 210


def calibration_svg(bands: Sequence[tuple[float, float, int]]) -> str:
    """Each band is its mean confidence, its share of right answers and its size."""
    most = max((size for _, _, size in bands), default=1)
    shapes = [_line("ideal", [(0, 0), (1, 1)]), _line("curve", [band[:2] for band in bands])]
    shapes += [
        _dot((mean, right), 3 + 6 * math.sqrt(size / most), f"{size:,} answers, {right:.0%} right")
        for mean, right, size in bands
    ]
    return _frame("Calibration", "Confidence", "Share that is right", 1, shapes)


def risk_coverage_svg(curve: Sequence[_Point], as_run: _Point | None) -> str:
    highest = max((risk for _, risk in (*curve, *filter(None, [as_run]))), default=0)
    top = next(top for top in (0.2, 0.4, 0.6, 0.8, 1) if highest <= top)
    shapes = [_line("curve", [(coverage, risk / top) for coverage, risk in curve])]
    if as_run:
        said = f"This run: {as_run[0]:.0%} answered, {as_run[1]:.0%} of them wrongly"
        shapes.append(_dot((as_run[0], as_run[1] / top), 5, said))
    return _frame("Risk and coverage", "Share of questions answered", "Share wrong", top, shapes)


def _frame(title: str, across: str, up: str, top: float, shapes: list[str]) -> str:
    axes = []
    for share in (0, 0.25, 0.5, 0.75, 1):
        x, y = _placed((share, share))
        axes += [
            _line("grid", [(share, 0), (share, 1)]) + _line("grid", [(0, share), (1, share)]),
            f'<text x="{x}" y="{_TOP + _HEIGHT + 18}">{share:g}</text>',
            f'<text class="up" x="{_LEFT - 8}" y="{y + 4}">{share * top:.2g}</text>',
        ]
    axes += [
        f'<text x="{_LEFT + _WIDTH / 2}" y="{_TOP + _HEIGHT + 38}">{across}</text>',
        f'<text transform="translate(11 {_TOP + _HEIGHT / 2}) rotate(-90)">{up}</text>',
    ]
    return (
        f'<svg class="plot" viewBox="0 0 360 272" role="img" aria-label="{title}">'
        f"{''.join(axes + shapes)}</svg>"
    )


def _placed(point: _Point) -> _Point:
    return round(_LEFT + point[0] * _WIDTH, 1), round(_TOP + (1 - point[1]) * _HEIGHT, 1)


def _line(name: str, points: Sequence[_Point]) -> str:
    text = " ".join(f"{x},{y}" for x, y in map(_placed, points))
    return f'<polyline class="{name}" points="{text}"/>'


def _dot(point: _Point, radius: float, title: str) -> str:
    x, y = _placed(point)
    return f'<circle cx="{x}" cy="{y}" r="{radius:.1f}"><title>{title}</title></circle>'
