"""The small picture of a curve's style that stands before its name in a legend or a key.

Each is an SVG with one filled path, in the colour of the text around it. Its unit of length is the width of a line.
"""

from functools import cache
from itertools import accumulate

from scenes.declare.line_styles import Dashes, LineStyle, Marker

HEIGHT = 6.0
LENGTH = 7.0  # of a solid line; a pattern takes as much as it needs to show that it repeats
TALL = 7.0  # the length of a vertical line
RADIUS = 1.9  # of a marker
THIN = 0.45  # the width of a thin line


def _box(x: float, y: float, width: float, height: float) -> str:
    return f"M{x:.3g} {y:.3g}h{width:.3g}v{height:.3g}h{-width:.3g}z"


def _marker(marker: Marker, x: float, radius: float) -> str:
    if not marker:
        arc = f"a{radius:g} {radius:g} 0 0 1"
        return f"M{x - radius:.3g} 0{arc} {2 * radius:g} 0{arc} {-2 * radius:g} 0z"
    return "M" + "L".join(f"{x + radius * across:.3g} {-radius * up:.3g}" for across, up in reversed(marker)) + "z"


def _dashes(dashes: Dashes, least: float) -> list[tuple[float, float]]:
    """The start and the end of each dash. The pattern is repeated to fill a length.

    It ends with its first dash again, unless it has several dots and so is long enough already.
    """
    if not dashes:
        return [(0, least)]
    repeats = max(round((least - dashes[0]) / sum(dashes)), 1)
    ends = list(accumulate([0, *dashes * repeats, dashes[0]]))
    spans = list(zip(ends[::2], ends[1::2], strict=True))
    return spans[:-1] if len(dashes) > 4 else spans


def _svg(path: str, width: float) -> str:
    size = f'width="{width / HEIGHT:.3g}em" height="1em" viewBox="0 {-HEIGHT / 2:g} {width:.3g} {HEIGHT:g}"'
    return f'<svg class="sample" {size} aria-hidden="true"><path d="{path}"/></svg>'


@cache
def line_sample(style: LineStyle, has_marker: bool = False) -> str:
    """A stretch of a line, which may end in its marker as a curve of the motion does."""
    width, dashes = THIN if style.is_thin else 1, _dashes(style.dashes, LENGTH)
    path, end = "".join(_box(a, -width / 2, b - a, width) for a, b in dashes), dashes[-1][1]
    if has_marker:
        return _svg(path + _marker(style.marker, end + 0.8 * RADIUS, RADIUS), end + 2.1 * RADIUS)
    return _svg(path, end)


@cache
def dot_sample(marker: Marker) -> str:
    return _svg(_marker(marker, 1.1 * RADIUS, 0.9 * RADIUS), 2.2 * RADIUS)


@cache
def vertical_sample(dashes: Dashes) -> str:
    """A vertical line. Its pattern is scaled to the height of a line of text."""
    spans = _dashes(dashes, TALL)
    scale = TALL / spans[-1][1]
    return _svg("".join(_box(0.5, scale * a - TALL / 2, 1, scale * (b - a)) for a, b in spans), 2)


@cache
def swept_sample(style: LineStyle) -> str:
    """A line above a triangle, for a trail that sweeps out an area."""
    dashes = _dashes(style.dashes, LENGTH)
    path, end = "".join(_box(a, -2.6, b - a, 1) for a, b in dashes), dashes[-1][1]
    return _svg(f"{path}M0.8 -1H{end - 0.8:.3g}L{end / 2:.3g} 2.8z", end)
