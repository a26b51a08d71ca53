"""What all figures for handouts share: the sheet, the words on it, and lines that survive a photocopier."""

import math
import re
import textwrap
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from physics.model import System
from physics.model.doubts import doubt
from physics.model.names import shown
from scenes.declare.palette import THEMES
from scenes.declare.text.wording import setting

FORMATS = "pdf", "png", "svg"
INK = THEMES["light"]
SIZE = 7.0, 4.6  # inches
SMALLEST, LARGEST = 2.0, 40.0  # inches along a side
PER_INCH = {"in": 1.0, "cm": 2.54, "mm": 25.4}
DASHES = "-", (0, (5, 2)), (0, (1, 1.5)), (0, (6, 2, 1, 2))
MARKERS = "os^vDP<X"
CAPTION_POINTS = 8


class Style(NamedTuple):
    title: str | None = None
    size: tuple[float, float] | None = None  # inches
    radians: bool = False

    def unit(self, unit: str) -> tuple[str, float]:
        """The unit to draw in, and the factor that converts to it."""
        if unit == ("°" if self.radians else "rad"):
            return ("rad", math.pi / 180) if self.radians else ("°", 180 / math.pi)
        return unit, 1.0


def read_size(text: str) -> tuple[float, float]:
    """From the likes of 12x8cm. Plain numbers are inches."""
    side = r"\s*(\d+(?:[.,]\d+)?)\s*(in|cm|mm)?\s*"
    found = re.fullmatch(f"{side}[x×*]{side}", text.lower()[:100])
    if not found:
        raise ValueError(f"--size {shown(text)} must be a width and a height, like 12x8cm or 6x4in")
    units = found[2] or found[4] or "in", found[4] or found[2] or "in"
    width, height = (float(found[i].replace(",", ".")) / PER_INCH[unit] for i, unit in zip((1, 3), units, strict=True))
    if not (SMALLEST <= width <= LARGEST and SMALLEST <= height <= LARGEST):
        raise ValueError(
            f"--size {shown(text)} is {width:.3g} by {height:.3g} inches; each side must be from {SMALLEST:g} to "
            f"{LARGEST:g} inches, and another unit must be given, as in 12x8cm"
        )
    return width, height


def blank(path: Path, size: tuple[float, float]) -> Any:
    """An empty figure. The path's format and Matplotlib are checked here, before any work is done."""
    if path.suffix[1:].lower() not in FORMATS:
        raise ValueError(f"cannot draw {path}: its name must end in .pdf, .png or .svg")
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise ValueError('figures need Matplotlib; in the Precess folder, run: pip install ".[plot]"') from None
    return Figure(figsize=size, dpi=200, layout="constrained")


def save(figure: Any, file: BinaryIO, path: Path) -> None:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        figure.savefig(file, format=path.suffix[1:].lower())
    said = " ".join(str(warning.message) for warning in caught)
    if "Glyph" in said:
        doubt("the figure's font lacks some characters of the title; an .svg or .pdf editor can add them")
    if "collapsed" in said:
        doubt("the figure is too small for its labels; give a larger --size")


def differing(systems: Sequence[System]) -> list[str]:
    """The parameters in which they are not all alike."""
    return [name for name in systems[0].parameters() if len({system.values[name] for system in systems}) > 1]


def settings(system: System, names: Iterable[str], style: Style) -> str:
    return ", ".join(setting(system, name, style.radians) for name in names if name not in system.unused())


def literal(text: str) -> str:
    """A user's words, in which Matplotlib must find no formula."""
    return text.replace("$", r"\$")


def wrapped(text: str, inches: float, points: float) -> str:
    return textwrap.fill(text, max(int(inches * 72 / (0.57 * points)), 10))


def frame(figure: Any, title: str, systems: Sequence[System], style: Style, more: str = "") -> Any:
    """Write the title, and under the figure the parameters that its runs share. Returns the room between."""
    width, left_out = figure.get_figwidth(), differing(systems)
    shared = settings(systems[0], [name for name in systems[0].parameters() if name not in left_out], style)
    if heading := title if style.title is None else style.title:
        figure.suptitle(wrapped(heading, width, 12), fontsize=12, parse_math=False)
    caption = f"Simulated{' with ' * bool(shared)}{shared}. {more}"
    figure.supxlabel(wrapped(caption, width, CAPTION_POINTS), fontsize=CAPTION_POINTS, parse_math=False)
    return figure.subfigures()


def line(number: int, among: int) -> dict[str, Any]:
    """Curves that share axes differ in their dashes and their markers, and not only in colour."""
    markers = {"marker": MARKERS[number % len(MARKERS)], "markevery": (0.03 * (number + 1), 0.17)}
    return {"linestyle": DASHES[number % len(DASHES)], "markerfacecolor": "white", **(markers if among > 1 else {})}


def rule(axes: Any) -> None:
    axes.locator_params(min_n_ticks=3)
    axes.grid(color=INK["grid"], linewidth=0.6)


def legend(room: Any, lines: Sequence[Any]) -> None:
    """As many across as have room."""
    longest = max(len(one.get_label()) for one in lines)
    across = max(int(room.bbox.width / room.dpi / (0.8 + 0.075 * longest)), 1)
    rows = math.ceil(len(lines) / across)
    room.legend(
        handles=lines, loc="outside lower center", ncols=math.ceil(len(lines) / rows), frameon=False, handlelength=3.2
    )
