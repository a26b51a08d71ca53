"""What all figures for handouts share: the sheet, its title and caption, and lines that survive a photocopier.

A figure is drawn in the present language. Each text goes through `translated` on its way to Matplotlib.
"""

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
from physics.model.numerals import shown_unit
from physics.model.parameters import DEGREES, Unit
from physics.model.plain_tex import plain_tex
from physics.translation import BETWEEN_NUMBERS, joined, present_language, tr, translated
from scenes.declare import Quantity
from scenes.declare.palette import THEMES
from scenes.declare.text.wording import setting, with_unit
from scenes.files.figures.long_labels import fit_labels

FORMATS = "pdf", "png", "svg"
INK = THEMES["light"]  # each colour as it is printed
SIZE = 7.0, 4.6  # inches
SMALLEST, LARGEST = 2.0, 40.0  # inches along a side
PER_INCH = {"in": 1.0, "cm": 2.54, "mm": 25.4}
CAPTION_POINTS = 8  # the size of the caption's type


class Style(NamedTuple):
    """The user's choices for the look of a figure. None leaves a choice to us."""

    title: str | None = None
    size: tuple[float, float] | None = None  # inches
    radians: bool = False  # whether angles are in radians, and not in degrees

    def unit(self, given: str) -> Unit:
        """The unit in which to draw values that are given in another, with the factor that converts them."""
        if not self.radians:
            return shown_unit(given)
        return Unit("rad", math.pi / 180) if given == DEGREES.name else Unit(given)

    def label(self, quantity: Quantity) -> str:
        """The label of an axis that shows one quantity."""
        return axis_label(axis_name(quantity), self.unit(quantity.unit).name)


def axis_name(quantity: Quantity) -> str:
    """A quantity's words and symbol, as Matplotlib takes them."""
    words = literal(quantity.words)
    return f"{words} ${plain_tex(translated(quantity.symbol))}$".strip() if quantity.symbol else words


def axis_label(name: str, unit: str, two_lines: bool = False) -> str:
    name, unit = translated(name), translated(unit)
    return f"{name}\n({unit})" if two_lines and unit else translated(with_unit(name, unit))


def read_size(text: str) -> tuple[float, float]:
    """Read a width and a height such as 12x8cm, and return them in inches. Plain numbers are inches."""
    side = r"\s*(\d+(?:[.,]\d+)?)\s*(in|cm|mm)?\s*"
    found = re.fullmatch(f"{side}[x×*]{side}", text.lower()[:100])
    if not found:
        raise ValueError(tr("--size {text} must be a width and a height, like 12x8cm or 6x4in", text=shown(text)))
    across, across_unit, down, down_unit = found.groups()
    width = float(across.replace(",", ".")) / PER_INCH[across_unit or down_unit or "in"]
    height = float(down.replace(",", ".")) / PER_INCH[down_unit or across_unit or "in"]
    if not (SMALLEST <= width <= LARGEST and SMALLEST <= height <= LARGEST):
        raise ValueError(
            tr(
                "--size {text} is {width:.3g} by {height:.3g} inches; "
                "each side must be from {least:g} to {most:g} inches, and another unit must be given, as in 12x8cm",
                text=shown(text),
                width=width,
                height=height,
                least=SMALLEST,
                most=LARGEST,
            )
        )
    return width, height


def blank(path: Path, size: tuple[float, float]) -> Any:
    """An empty figure. The path's format and Matplotlib are checked here, before any work is done."""
    if path.suffix[1:].lower() not in FORMATS:
        raise ValueError(tr("cannot draw {path}: its name must end in .pdf, .png or .svg", path=path))
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise ValueError(tr('figures need Matplotlib; in the Precess folder, run: pip install ".[plot]"')) from None
    return Figure(figsize=size, dpi=200, layout="constrained")


def save(figure: Any, file: BinaryIO, path: Path) -> None:
    """Write the figure in the format of the path's suffix, and put Matplotlib's warnings into our own words."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        fit_labels(figure)
        figure.savefig(file, format=path.suffix[1:].lower())
    warned = " ".join(str(warning.message) for warning in caught)
    if "Glyph" in warned:
        doubt(tr("the figure's font lacks some characters of its text; an .svg or .pdf editor can add them"))
    if "collapsed" in warned:
        doubt(tr("the figure is too small for its labels; give a larger --size"))


def differing(systems: Sequence[System]) -> list[str]:
    """The names of the parameters in which these systems are not all alike."""
    return [name for name in systems[0].parameters() if len({system.values[name] for system in systems}) > 1]


def settings(system: System, names: Iterable[str], style: Style) -> str:
    """These parameters with their values, as a list for a caption. Any that have no effect are left out."""
    in_use = (name for name in names if name not in system.unused())
    return joined(BETWEEN_NUMBERS, (setting(system, name, style.radians) for name in in_use))


def literal(text: str) -> str:
    """Words in the present language, escaped so that Matplotlib finds no formula in them."""
    return translated(text).replace("$", r"\$")


def wrapped(text: str, inches: float, points: float) -> str:
    """The text in the present language, broken into lines that fit this width, in type of this size."""
    return textwrap.fill(translated(text), max(int(inches * 72 / (0.57 * points)), 10))


def frame(figure: Any, title: str, systems: Sequence[System], style: Style, note: str = "") -> Any:
    """Write the title, and a caption with the parameters that the runs share. Returns the subfigure between them."""
    width, left_out = figure.get_figwidth(), differing(systems)
    shared = settings(systems[0], [name for name in systems[0].parameters() if name not in left_out], style)
    if heading := title if style.title is None else style.title:
        figure.suptitle(wrapped(heading, width, 12), fontsize=12, parse_math=False)
    caption = (tr("Simulated with {settings}.", settings=shared) if shared else tr("Simulated.")) + " " + note
    figure.supxlabel(wrapped(caption, width, CAPTION_POINTS), fontsize=CAPTION_POINTS, parse_math=False)
    return figure.subfigures()


def paler(color: str) -> str:
    """A colour such as #00639f, mixed with more white than itself."""
    return "#" + "".join(f"{round(0.4 * level + 0.6 * 255):02x}" for level in bytes.fromhex(color[1:]))


def add_grid(axes: Any) -> None:
    """Give the axes their grid, and ticks whose numbers have the language's decimal mark."""
    from scenes.files.figures.ticks import TickFormatter  # It needs Matplotlib, which `blank` has checked for.

    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(TickFormatter(present_language().decimal_mark))
    axes.locator_params(min_n_ticks=3)
    axes.grid(color=INK["grid"], linewidth=0.6)


def add_legend(body: Any, lines: Sequence[Any]) -> None:
    """Put a legend of these lines under the axes, in as many columns as there is room for."""
    longest = max(len(one.get_label()) for one in lines)
    across = max(int(body.bbox.width / body.dpi / (0.8 + 0.075 * longest)), 1)
    rows = math.ceil(len(lines) / across)
    body.legend(
        handles=lines, loc="outside lower center", ncols=math.ceil(len(lines) / rows), frameon=False, handlelength=3.2
    )
