"""VPython's widgets, bound to the session's state.

Each widget is given a function `read`, which returns the value to show, and a function `write`, which acts on the value
that the user chooses.
"""

import re
from collections.abc import Callable, Mapping
from html import escape
from typing import Any, TypeVar

from physics.translation import translated
from scenes.declare.text.typeset import escaped, mathml
from scenes.display.adapter import record_user_change, vp
from scenes.display.document import Document
from scenes.display.panel.sliders import POSITIONS, Track

T = TypeVar("T")
Action = Callable[[], object]


def _checked(value: object, kind: type[T]) -> T:
    """A value from the page, which must have exactly this type."""
    if type(value) is not kind:
        raise TypeError(f"expected {kind.__name__}")
    return value


def _set_if_changed(widget: Any, name: str, value: object) -> None:
    if getattr(widget, name) != value:
        setattr(widget, name, value)


def _as_option(title: str) -> str:
    """A title in the present language, with its spaces as a browser keeps them in a menu."""
    return re.sub(r"[ \t\n\f\r]+", " ", translated(title)).strip(" ")


def _distinct(choices: Mapping[str, str], otherwise: str) -> dict[str, str]:
    """The titles to show. One that occurs twice gets its name too, since VPython selects a choice by its title."""
    titles = {name: _as_option(title) for name, title in choices.items()}
    every = [*titles.values(), otherwise]
    return {name: f"{text} ({name})" if every.count(text) > 1 else text for name, text in titles.items()}


class Form:
    """A group of widgets that are refreshed together.

    Each widget has a `name`, by which scripts and tests find it, and a `label` for people. Its `parent` is the id of
    the element that it is added to. Every text is translated here.
    """

    def __init__(self, page: Document) -> None:
        self.page = page
        self._updates: list[Action] = []
        self.sliders: set[int] = set()  # their VPython indices
        # Keyed by a widget's VPython index. Each takes a value from the page, and returns the action that it asks for.
        self.handlers: dict[int, Callable[[object], Action | None]] = {}

    def watch(self, update: Action) -> None:
        """Have a function called at every refresh."""
        self._updates.append(update)

    def refresh(self) -> None:
        """Make every widget show the present state."""
        for update in self._updates:
            update()

    def show_while(self, element: str, condition: Callable[[], object]) -> str:
        """Hide an element whenever the condition is false. Returns the element."""
        self.watch(lambda: self.page.set(element, "hidden", not condition()))
        return element

    def _make(self, kind: str, parent: str, name: str, label: str, **options: Any) -> tuple[Any, str]:
        """Make a VPython widget of this kind. Returns the widget, and the id of the element that holds it."""
        tag = "label" if kind in ("checkbox", "radio") else "span"
        slot = self.page.add(parent, f"{kind} {options.pop('css', '')}", tag=tag, name=name, label=translated(label))
        return getattr(vp, kind)(pos=slot, bind=print, **options), slot  # VPython demands a `bind`; we never call it

    def heading(self, parent: str, text: str) -> None:
        self.page.add(parent, "heading", escaped(text), "h2")

    def row(self, parent: str, label: str, css: str = "", symbol: str = "") -> str:
        """Add a labelled row, to which controls can be added. Returns its id. A `symbol` in TeX replaces the label."""
        return self.page.add(parent, f"number {css}", f"<span>{mathml(symbol) if symbol else escaped(label)}</span>")

    def button(self, parent: str, name: str, text: str | Callable[[], str], act: Action, label: str = "") -> str:
        """Add a button, and return its element. A `label` is needed only if the text does not explain the button."""
        widget, slot = self._make("button", parent, name, label, text=escaped(text) if isinstance(text, str) else "")
        self.handlers[widget.idx] = lambda _: act
        if not isinstance(text, str):
            self.watch(lambda: _set_if_changed(widget, "text", escaped(text())))
        return slot

    def tick_box(
        self,
        parent: str,
        name: str,
        label: str,
        read: Callable[[], bool],
        write: Callable[[bool], object],
        kind: str = "checkbox",
        color: str = "text",
    ) -> None:
        """Add a tick box, or a radio button if `kind` is "radio"."""
        widget, _ = self._make(kind, parent, name, "", text=escaped(label), css=f"{color}-ink")

        def handle(value: object) -> Action:
            on = _checked(value, bool)
            record_user_change(widget, "checked", on)
            return lambda: write(on) if on != read() else None

        self.handlers[widget.idx] = handle
        self.watch(lambda: _set_if_changed(widget, "checked", read()))

    def menu(
        self,
        parent: str,
        name: str,
        label: str,
        choices: Mapping[str, str],
        read: Callable[[], str | None],
        write: Callable[[str], object],
        otherwise: str = "",
    ) -> str:
        """Add a menu, and return its element.

        `choices` has the title of each choice, keyed by its name. The title `otherwise` is shown while `read` returns
        None, and cannot be chosen.
        """
        otherwise = _as_option(otherwise)
        shown = _distinct(choices, otherwise)
        names, titles = list(shown), list(shown.values())
        css = ""
        if otherwise:
            titles.append(otherwise)
            css = "has-otherwise"
        widget, slot = self._make("menu", parent, name, label, choices=list(map(escape, titles)), css=css)

        def handle(value: object) -> Action:
            chosen = names[_checked(value, int)]
            record_user_change(widget, "selected", shown[chosen])
            return lambda: write(chosen)

        self.handlers[widget.idx] = handle
        self.watch(lambda: _set_if_changed(widget, "selected", shown.get(read() or "", otherwise)))
        return slot

    def slider(
        self,
        parent: str,
        name: str,
        label: str,
        track: Callable[[], Track],
        read: Callable[[], float],
        write: Callable[[float], object],
        spoken: Callable[[], str],
    ) -> None:
        """Add a slider. `track` returns its present range, and `spoken` its value and unit for a screen reader."""
        widget, slot = self._make("slider", parent, name, label, min=0, max=POSITIONS, step=1)
        shown_track: Track | None = None

        def handle(value: object) -> Action | None:
            record_user_change(widget, "value", _checked(value, int))
            wanted = track().value(widget.value)
            return None if wanted == read() else lambda: write(wanted)

        def update() -> None:
            nonlocal shown_track
            # Several positions may round to one value. If this is one of them, the slider stays where it was left.
            if track() != shown_track or track().value(widget.value) != read():
                _set_if_changed(widget, "value", track().position(read()))
            shown_track = track()
            self.page.set(slot, "ariaValueNow", str(widget.value))
            self.page.set(slot, "ariaValueText", translated(spoken()))

        self.sliders.add(widget.idx)
        self.handlers[widget.idx] = handle
        self.watch(update)

    def text_box(
        self, parent: str, name: str, label: str, read: Callable[[], str], write: Callable[[str], object]
    ) -> str:
        """Add a box for typed text, and return its element. `write` is called when the user has finished typing."""
        widget, slot = self._make("winput", parent, name, label, type="string")  # a numeric one would evaluate its text

        def handle(value: object) -> Action:
            typed = _checked(value, str)
            record_user_change(widget, "text", typed)
            return lambda: write(typed)

        self.handlers[widget.idx] = handle
        self.watch(lambda: _set_if_changed(widget, "text", translated(read())))
        return slot
