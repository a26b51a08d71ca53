"""Makes each label fit beside its axes. A translation is often longer than the English for which the room was made."""

import re
from typing import Any

SLACK = 1.1  # A label may be this many times as long as its axes, since there are gaps around them.
MOST_LINES = 3
SMALLEST_POINTS = 6.0
_WORD = re.compile(r"(?:\\.|\$[^$]*\$|\S)+")  # A formula stays whole.


def _broken(text: str) -> str:
    """The text with its longest line broken in two, as evenly as its words allow."""
    lines = text.split("\n")
    longest = max(lines, key=len)
    # A symbol stays with the word before it.
    if places := [word.start() for word in _WORD.finditer(longest) if word.start() and not word[0].startswith("$")]:
        place = min(places, key=lambda place: abs(2 * place - len(longest)))
        lines[lines.index(longest)] = f"{longest[:place].rstrip()}\n{longest[place:]}"
    return "\n".join(lines)


def _fit(label: Any, axes: Any, side: str) -> None:
    """Break a label into lines, and then make it smaller, until it fits the "width" or "height" of its axes."""

    def excess() -> float:
        return float(getattr(label.get_window_extent(), side) / max(SLACK * getattr(axes.bbox, side), 1))

    for _ in range(MOST_LINES - 1 - label.get_text().count("\n")):
        if excess() > 1:
            label.set_text(_broken(label.get_text()))
    if excess() > 1:
        label.set_fontsize(max(label.get_fontsize() / excess(), SMALLEST_POINTS))


def fit_labels(figure: Any) -> None:
    """Fit the labels and the titles of all the axes of a finished figure."""
    figure.get_layout_engine().execute(figure)
    for axes in figure.axes:
        for label, side in ((axes.xaxis.label, "width"), (axes.title, "width"), (axes.yaxis.label, "height")):
            _fit(label, axes, side)
