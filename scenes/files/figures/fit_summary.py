"""The text under a fit's graphs: the fitted values, what follows from them, the rms, and a caption."""

import textwrap
from typing import Any, NamedTuple

from physics.fitting import fit_wording
from physics.fitting.fit_wording import Line
from physics.fitting.overlay import Overlay
from physics.fitting.result import Fit
from physics.fitting.settings import zero_name
from physics.symbolic.text.spelling import pretty
from physics.translation import joined, numeral, tr, tr_plural, translated
from scenes.files.figures import sheet
from scenes.files.figures.sheet import CAPTION_POINTS, INK, Style

POINTS = 8.5  # the size of the table's type
ROW = 0.17  # inches from one line of the table to the next
CAPTION_ROW = 0.135  # inches
COLUMN = 3.1  # inches: the least width of a column of the table
MARGIN = 0.15  # inches
GUTTER = 0.3  # inches between two columns
MOST_ENTRIES = 24  # under each heading


def shortened(text: str, length: int) -> str:
    """A text on one line, and cut short if it is longer than this."""
    text = " ".join(translated(text).split())
    return text if len(text) <= length else f"{text[: length - 1]}…"


class _Entry(NamedTuple):
    """A label, on as many lines as it needs, and its value. A heading has no value."""

    label: list[str]
    value: str = ""


def _sections(fit: Fit, style: Style, characters: int) -> list[list[_Entry]]:
    """The table's sections, for columns that are this many characters wide. Each begins with its heading."""

    def entry(line: Line) -> _Entry:
        label, symbol, value = translated(line.label), pretty(line.name), translated(line.text)
        if line.name in fit.settings.free and len(symbol) < 5 and symbol not in label.split():
            label = f"{label}, {symbol}"
        width = max(characters - len(value), 12)
        return _Entry(textwrap.wrap(label, width, max_lines=3, placeholder="…") or [""], value)

    def section(heading: str, lines: list[Line]) -> list[_Entry]:
        entries = [entry(line) for line in lines]
        if len(entries) > MOST_ENTRIES:
            more = tr_plural("{count} more", "{count} more", len(lines) - MOST_ENTRIES + 1)
            entries[MOST_ENTRIES - 1 :] = [_Entry([translated(tr("Not listed here"))], translated(more))]
        bold_characters = max(int(0.9 * characters), 12)
        return [_Entry(textwrap.wrap(translated(heading), bold_characters)), *entries] if entries else []

    return [
        section(tr("Fitted values"), fit_wording.value_lines(fit, style.unit)),
        section(tr("Quality of the fit"), fit_wording.rms_lines(fit, style.unit)),
        section(tr("Predictions from the fitted values"), fit_wording.prediction_lines(fit, style.unit)),
    ]


def _caption(fit: Fit, style: Style) -> str:
    overlay = Overlay(type(fit.system), fit.recording, fit.settings)
    matches = []
    for index, (channel, zero) in enumerate(zip(overlay.channels, overlay.zeros.tolist(), strict=True)):
        match = f"{channel.column.name} = {channel.observable.text}"
        if zero_name(index) in fit.estimates:
            # Translators: {match} is an equation such as "angle = theta". The zero is a fitted constant offset.
            match = tr("{match} + its zero", match=match)
        elif zero:
            match += numeral(f" + {zero:.6g} {channel.unit}".rstrip())
        matches.append(match)
    sentences = [
        tr("Least-squares fit of {matches}, over {rows:,} rows.", matches=joined("; ", matches), rows=fit.rows)
    ]
    if fixed := sheet.settings(fit.system, [name for name in fit.system.values if name not in fit.estimates], style):
        sentences.append(tr("Held fixed: {settings}.", settings=fixed))
    return joined(" ", [*sentences, tr("Each uncertainty is one standard deviation."), *fit.remarks])


def _length(entries: list[_Entry]) -> int:
    return sum(len(entry.label) for entry in entries)


def _in_columns(entries: list[_Entry], count: int) -> list[list[_Entry]]:
    """Share the entries among columns of about equal length. A column ends with its section if it nearly can."""
    if count == 1 or len(entries) < 4:
        return [entries]

    def cost(place: int) -> float:
        longest = max(_length(entries[:place]), _length(entries[place:]) / (count - 1))
        return longest + (3.5 if entries[place].value else 0)

    place = min((place for place in range(1, len(entries)) if entries[place - 1].value), key=cost)
    return [entries[:place], *_in_columns(entries[place:], count - 1)]


class Summary:
    """The text, laid out for a figure of some width in inches."""

    def __init__(self, fit: Fit, style: Style, width: float) -> None:
        count = max(int((width - 2 * MARGIN) / COLUMN), 1)
        self._pitch = (width - 2 * MARGIN + GUTTER) / count  # inches from one column to the next
        sections = _sections(fit, style, characters=int((self._pitch - GUTTER) * 72 / (0.54 * POINTS)) - 1)
        self._columns = _in_columns([entry for section in sections for entry in section], count)
        self._caption = sheet.wrapped(_caption(fit, style), 1.05 * (width - 2 * MARGIN), CAPTION_POINTS)
        self._table_height = ROW * max(map(_length, self._columns)) + 0.1
        self.height = self._table_height + CAPTION_ROW * (self._caption.count("\n") + 1) + 0.1  # inches

    def draw(self, foot: Any) -> None:
        """Write it at the bottom of the figure that this subfigure belongs to."""
        look = {"transform": foot.figure.dpi_scale_trans, "in_layout": False, "parse_math": False, "color": INK["text"]}
        for number, entries in enumerate(self._columns):
            left, y = MARGIN + number * self._pitch, self.height + 0.2 * ROW
            for label, value in entries:
                for row, text in enumerate(label):
                    y -= ROW
                    weight = "normal" if value else "bold"
                    foot.text(left + (0.1 if row else 0), y, text, fontsize=POINTS, weight=weight, **look)
                foot.text(left + self._pitch - GUTTER, y, value, fontsize=POINTS, ha="right", **look)
        foot.text(MARGIN, self.height - self._table_height, self._caption, fontsize=CAPTION_POINTS, va="top", **look)
