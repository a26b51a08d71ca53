"""VPython's widgets, bound to the state: each is given a way to read its value and a way to change it."""

from collections.abc import Callable, Mapping
from html import escape
from typing import Any, TypeVar

from scenes.display.adapter import note, vp
from scenes.display.document import Document
from scenes.display.panel.sliders import POSITIONS, Track

T = TypeVar("T")
Action = Callable[[], object]


def _checked(value: object, kind: type[T]) -> T:
    if type(value) is not kind:
        raise TypeError(f"expected {kind.__name__}")
    return value


def _show(widget: Any, name: str, value: object) -> None:
    if getattr(widget, name) != value:
        setattr(widget, name, value)


class Form:
    """A group of widgets. Each has a `name`, by which scripts and tests find it, and a `label` for people."""

    def __init__(self, page: Document) -> None:
        self.page = page
        self._updates: list[Action] = []
        self.sliders: set[int] = set()
        self.handlers: dict[int, Callable[[object], Action | None]] = {}  # from the page's value to what it asks for

    def watch(self, update: Action) -> None:
        self._updates.append(update)

    def refresh(self) -> None:
        for update in self._updates:
            update()

    def show_while(self, element: str, condition: Callable[[], object]) -> str:
        self.watch(lambda: self.page.set(element, "hidden", not condition()))
        return element

    def _make(self, kind: str, parent: str, name: str, label: str, **options: Any) -> tuple[Any, str]:
        tag = "label" if kind in ("checkbox", "radio") else "span"
        slot = self.page.add(parent, f"{kind} {options.pop('css', '')}", tag=tag, name=name, label=label)
        return getattr(vp, kind)(pos=slot, bind=print, **options), slot  # VPython demands a `bind`; we never call it

    def heading(self, parent: str, text: str) -> None:
        self.page.add(parent, "heading", escape(text), "h2")

    def row(self, parent: str, label: str, css: str = "") -> str:
        return self.page.add(parent, f"number {css}", f"<span>{escape(label)}</span>")

    def button(self, parent: str, name: str, text: str | Callable[[], str], act: Action, label: str = "") -> str:
        widget, slot = self._make("button", parent, name, label, text=escape(text) if isinstance(text, str) else "")
        self.handlers[widget.idx] = lambda _: act
        if not isinstance(text, str):
            self.watch(lambda: _show(widget, "text", escape(text())))
        return slot

    def tick(
        self,
        parent: str,
        name: str,
        label: str,
        read: Callable[[], bool],
        write: Callable[[bool], object],
        kind: str = "checkbox",
        color: str = "text",
    ) -> None:
        widget, _ = self._make(kind, parent, name, "", text=escape(label), css=f"{color}-ink")

        def handle(value: object) -> Action:
            on = _checked(value, bool)
            note(widget, "checked", on)
            return lambda: on != read() and write(on)

        self.handlers[widget.idx] = handle
        self.watch(lambda: _show(widget, "checked", read()))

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
        """`choices` gives each name's title. `otherwise` is shown when `read` gives None, and cannot be chosen."""
        names, titles = list(choices), [*choices.values(), *filter(None, [otherwise])]
        css = "has-otherwise" if otherwise else ""
        widget, slot = self._make("menu", parent, name, label, choices=list(map(escape, titles)), css=css)

        def handle(value: object) -> Action:
            chosen = names[_checked(value, int)]
            note(widget, "selected", choices[chosen])
            return lambda: write(chosen)

        self.handlers[widget.idx] = handle
        self.watch(lambda: _show(widget, "selected", choices.get(read() or "", otherwise)))
        return slot

    def slider(
        self,
        parent: str,
        name: str,
        label: str,
        track: Callable[[], Track],
        read: Callable[[], float],
        write: Callable[[float], object],
    ) -> None:
        widget, _ = self._make("slider", parent, name, label, min=0, max=POSITIONS, step=1)
        shown: Track | None = None

        def handle(value: object) -> Action | None:
            note(widget, "value", _checked(value, int))
            wanted = track().value(widget.value)
            return None if wanted == read() else lambda: write(wanted)

        def update() -> None:
            nonlocal shown
            if track() != shown or track().value(widget.value) != read():  # else it stays where the hand left it
                _show(widget, "value", track().position(read()))
            shown = track()

        self.sliders.add(widget.idx)
        self.handlers[widget.idx] = handle
        self.watch(update)

    def box(self, parent: str, name: str, label: str, read: Callable[[], str], write: Callable[[str], object]) -> None:
        widget, _ = self._make("winput", parent, name, label, type="string")  # a numeric one would evaluate its text

        def handle(value: object) -> Action:
            typed = _checked(value, str)
            note(widget, "text", typed)
            return lambda: write(typed)

        self.handlers[widget.idx] = handle
        self.watch(lambda: _show(widget, "text", read()))
