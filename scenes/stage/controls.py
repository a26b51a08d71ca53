"""Which controls there are, and where. Most are generated from a system's and a scene's declarations."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from html import escape
from typing import Any

from physics.parameters import Parameter
from physics.theory import launches
from physics.theory.formula import Missing
from scenes import scenario
from scenes.recipe import launched
from scenes.registry import SCENES
from scenes.scenario import CAMERA_NUMBERS, PANELS, VIEW_NUMBERS, view_number
from scenes.stage.form import Form
from scenes.stage.scene import TWIN, Shortcut
from scenes.stage.session import Session
from scenes.stage.sliders import Scale
from scenes.values import read_value
from scenes.wording import phrase, title

TEXT_SIZES = {"1.0": "Normal text", "1.15": "Large text", "1.3": "Larger text", "1.5": "Largest text"}


def _heading(form: Form, parent: str, text: str) -> None:
    form.page.add(parent, "heading", escape(text), "h2")


def _number(
    form: Form,
    parent: str,
    name: str,
    parameter: Parameter,
    read: Callable[[], float],
    write: Callable[[float], object],
    scale: Callable[[], Scale] | None = None,
    parse: Callable[[str], Any] | None = None,
) -> str:
    """A label, a box and a slider for one number."""
    row = form.page.add(parent, "number", f"<span>{escape(parameter.label)}</span>")
    fixed = Scale(*parameter.slider, parameter.log, parameter.unit)
    parse = parse or partial(read_value, name, parameter=parameter, degrees=True)

    def text() -> str:
        return "max" if read() == math.inf else phrase(read(), parameter.unit, 4)

    form.box(row, name, parameter.label, text, lambda typed: write(parse(typed)))
    form.slider(row, name, parameter.label, scale or (lambda: fixed), read, write)
    return row


def clock(form: Form, session: Session) -> None:
    """The time slider, apart from the rest because it alone moves by itself."""
    playback = session.playback
    row = form.page.add("timeline", "number inline", "<span>Time</span>")

    def shown() -> float:
        return playback.t if playback.goal is None else playback.goal

    form.slider(row, "time", "Time", lambda: Scale(0, playback.furthest), shown, playback.seek)


def shared(form: Form, session: Session) -> None:
    """The controls that all systems have."""
    page, playback = form.page, session.playback
    titles = {name: scene.title for name, scene in SCENES.items()}
    form.menu("systems", "system", "System", titles, lambda: session.name, session.switch)
    lessons = {name: titles[name] for name in scenario.lessons()}
    form.menu("lessons", "lesson", "Lessons", lessons, lambda: None, session.open_lesson, "Lessons")
    form.show_while(
        form.button("undoing", "undo", "Undo", session.undo, "Undo the last restart"), lambda: session.history
    )
    form.button("transport", "run", lambda: "Pause" if playback.running else "Run", session.toggle)
    form.button("transport", "step-back", "Back", lambda: session.step(-1), "Step back")
    form.button("transport", "step", "Step", lambda: session.step(1))
    form.button("transport", "reset", "Reset", session.reset)
    speed = replace(VIEW_NUMBERS["speed"], unit="×")
    scale = Scale(*speed.slider, log=True, endless=True)
    read, write = lambda: session.view.speed, lambda value: session.look(speed=value)
    _number(form, "speed", "speed", speed, read, write, lambda: scale, partial(view_number, "speed"))

    def tab(name: str) -> None:
        slot = form.button("tabs", f"tab-{name}", title(name), partial(session.show_panel, name))
        form.watch(lambda: page.set(slot, "className", "button current" if session.panel == name else "button"))
        form.show_while(f"panel-{name}", lambda: session.panel == name)

    for name in PANELS:
        tab(name)
    for name in session.scene.cameras():
        form.button(
            "cameras", f"camera-{name}", title(name), partial(point_camera, session, name), f"{title(name)} view"
        )
    _number(
        form,
        "zoom",
        "zoom",
        replace(CAMERA_NUMBERS["zoom"], unit="×"),
        lambda: session.view.camera.zoom,
        lambda zoom: session.look(camera=session.view.camera._replace(zoom=zoom)),
        parse=lambda text: read_value("zoom", text.rstrip("xX× "), CAMERA_NUMBERS["zoom"]),
    )
    form.button("keeping", "keep", "Keep this run", session.keep)
    form.show_while(
        form.button("keeping", "clear", "Clear", lambda: setattr(session, "kept", None)), lambda: session.kept
    )
    themes = {"dark": "Dark theme", "light": "Light theme"}
    form.menu("display", "theme", "Theme", themes, lambda: session.theme, partial(setattr, session, "theme"))
    read_size, write_size = lambda: str(session.text_size), lambda size: setattr(session, "text_size", float(size))
    form.menu("display", "text-size", "Text size", TEXT_SIZES, read_size, write_size)
    form.button("lesson-buttons", "lesson-back", "‹", lambda: session.click(-1), "Back in the lesson")
    form.button("lesson-buttons", "lesson-next", "›", lambda: session.click(1), "On in the lesson")
    form.button("lesson-buttons", "lesson-close", "×", lambda: setattr(session, "lesson", None), "Leave the lesson")


def point_camera(session: Session, name: str) -> None:
    session.look(camera=session.scene.cameras()[name])


class SystemControls:
    """The controls of the session's present system. They are refreshed only while that system is shown."""

    def __init__(self, form: Form, session: Session) -> None:
        self.form, self.session, self.scene = form, session, SCENES[session.name]
        self.boxes: list[str] = []  # to be hidden while another system is shown
        presets = {name: title(name) for name in session.system.presets}

        def choose(name: str) -> None:
            session.use(session.system.preset(name))

        form.menu(self.box("presets"), "preset", "Preset", presets, lambda: session.preset, choose, "Custom")
        for pane in (0, 1):
            self._plot_menu(pane)
        self._main(self.box("main-controls"))
        self._all(self.box("panel-all"))
        self._show(self.box("layers"))
        self._launches(self.box("launches"))
        self._twin(self.box("twin"))

    def box(self, parent: str) -> str:
        self.boxes.append(self.form.page.add(parent, "system"))
        return self.boxes[-1]

    def _plot_menu(self, pane: int) -> None:
        session, titles = self.session, {name: plot.title for name, plot in self.scene.plots.items()}

        def choose(name: str) -> None:
            session.look(plots=tuple(name if i == pane else old for i, old in enumerate(session.view.plots)))

        label = ("Left graph", "Right graph")[pane]
        self.form.menu(
            self.box(f"plots-{pane}"), f"plot-{pane}", label, titles, lambda: session.view.plots[pane], choose
        )

    def _parameter(self, parent: str, name: str) -> None:
        form, session, parameter = self.form, self.session, self.scene.kind.parameter(name)
        read, write = lambda: getattr(session.system, name), lambda value: session.change({name: value})
        if parameter.choices:
            row = form.page.add(parent, "number", f"<span>{escape(parameter.label)}</span>")
            form.menu(row, name, parameter.label, {choice: title(choice) for choice in parameter.choices}, read, write)
            return

        def scale() -> Scale:
            return Scale(*session.scene.slider(name), parameter.log, parameter.unit)

        row = _number(form, parent, name, parameter, read, write, scale)
        form.show_while(row, lambda: name not in session.system.unused())

    def _layer(self, parent: str, name: str, label: str = "") -> None:
        session, layer = self.session, self.scene.layers[name]
        read, write = lambda: name in session.view.layers, partial(session.show_layer, name)
        self.form.tick(parent, name, label or layer.label, read, write, color=layer.color)

    def _shortcut(self, parent: str, shortcut: Shortcut) -> None:
        session, name, is_on = self.session, shortcut.label.split(":")[0].lower().replace(" ", "-"), shortcut.is_on

        def act(_: bool = True) -> None:
            session.change(shortcut.values(session.scene))

        if is_on:
            kind = "radio" if shortcut.radio else "checkbox"
            self.form.tick(parent, name, shortcut.label, lambda: is_on(session.scene), act, kind)
        else:
            self.form.button(self.form.page.add(parent, "buttons"), name, shortcut.label, act)

    def _main(self, parent: str) -> None:
        for name in self.scene.main:
            self._parameter(parent, name)
        for trail in self.scene.trails:
            self._layer(parent, trail.layer)

    def _all(self, parent: str) -> None:
        parameters = self.scene.kind.parameters()
        for group in dict.fromkeys(parameter.group for parameter in parameters.values()):
            _heading(self.form, parent, group)
            for shortcut in self.scene.shortcuts:
                if shortcut.group == group:
                    self._shortcut(parent, shortcut)
            for name, parameter in parameters.items():
                if parameter.group == group:
                    self._parameter(parent, name)

    def _show(self, parent: str) -> None:
        layers = {name: layer for name, layer in self.scene.layers.items() if name != TWIN}
        for group in dict.fromkeys(layer.group for layer in layers.values()):
            _heading(self.form, parent, group)
            for name, layer in layers.items():
                if layer.group == group:
                    self._layer(parent, name)
            if group == "Trails":
                self._view_number(parent, "trail", lambda: self.session.view.trail or self.session.scene.durations[0])

    def _view_number(self, parent: str, name: str, read: Callable[[], float]) -> None:
        def write(value: float) -> None:
            self.session.look(**{name: value})

        _number(self.form, parent, name, VIEW_NUMBERS[name], read, write, parse=partial(view_number, name))

    def _launches(self, parent: str) -> None:
        form, session = self.form, self.session

        def button(name: str) -> None:
            slot = form.button(parent, name, title(name), lambda: session.use(launched(session.system, name)))

            def dim() -> None:  # it can still be pressed, and then says why not
                if session.panel == "theory":
                    impossible = isinstance(launches(session.system)[name], Missing)
                    form.page.set(slot, "className", "button dim" if impossible else "button")

            form.watch(dim)

        for name in launches(session.system):
            button(name)

    def _twin(self, parent: str) -> None:
        session = self.session
        self._layer(parent, TWIN, "Run a twin")
        row = self.form.page.add(parent, "number", "<span>Differs in</span>")
        starts = {name: self.scene.kind.parameter(name).label for name in self.scene.starts()}
        read, write = lambda: session.view.twin, lambda name: session.look(twin=name)
        self.form.menu(row, "twin-start", "The twin differs in", starts, read, write)
        self._view_number(parent, "twin_offset", lambda: session.view.twin_offset)
