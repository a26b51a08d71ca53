"""What a tab builds from a scene's declarations, the first time that it shows that system."""

from collections.abc import Callable
from functools import partial

from physics.analysis.theory import Missing, launches
from physics.analysis.twin import reach
from scenes.declare import Shortcut
from scenes.declare.scene import COMPARE
from scenes.declare.text.wording import title
from scenes.declare.view import TWIN, VIEW_NUMBERS
from scenes.display.document import Document
from scenes.display.panel.blackboard import Blackboard
from scenes.display.panel.comparing import Comparing
from scenes.display.panel.form import Form
from scenes.display.panel.numbers import number
from scenes.display.panel.sliders import Track
from scenes.display.stage.readouts import EnergyBars, Readouts
from scenes.files.scenarios.keys import view_number
from scenes.session.pointing import is_zoomed, zoom_out
from scenes.session.session import Session

FEW = 4  # readouts, beyond which they are shown small


class SystemParts:
    """They are refreshed only while their system is shown."""

    def __init__(self, page: Document, session: Session) -> None:
        self.form, self._room, self._experiment = Form(page), session.room, session.experiment
        self._teacher = session.teacher
        self._scene = scene = session.experiment.scene
        self.boxes: list[str] = []  # to be hidden while another system is shown
        if scene.kind.presets:
            self._presets(self._box("presets"))
        for pane in (0, 1):
            self._plot_menu(self._box(f"plots-{pane}"), pane)
        self._main(self._box("main-controls"))
        self._all(self._box("panel-all"))
        self._show(self._box("layers"))
        self._choose_readouts(self._box("readout-choices"))
        self._launches(self._box("launches"))
        if scene.twin:
            self._twin(self._box("twin"))
            self._compare(self._box("twin"))
        self.readouts = Readouts(page, self._box("readouts"), scene)
        self.bars = EnergyBars(page, self._box("bars"), scene)
        self.blackboard = Blackboard(page, self._box("formulas"), self._experiment.system)

    def arrange(self) -> None:
        """Show the readouts and the formulas that have been chosen."""
        scene = self._scene
        names = tuple(scene.readouts) if self._room.all_readouts else scene.shown_readouts(self._experiment.setup)
        self.readouts.show(names)
        self.form.page.set("numbers", "className", "many" if len(names) > FEW else "")
        if self._room.panel == "theory":
            self.blackboard.show(self._experiment.system, self._teacher.formulas, self._room.cited)

    def _box(self, parent: str) -> str:
        self.boxes.append(self.form.page.add(parent, "system"))
        return self.boxes[-1]

    def _presets(self, parent: str) -> None:
        experiment, titles = self._experiment, {name: title(name) for name in self._scene.kind.presets}

        def choose(name: str) -> None:
            experiment.use(experiment.system.preset(name))

        self.form.menu(parent, "preset", "Preset", titles, lambda: experiment.preset, choose, "Custom")

    def _plot_menu(self, parent: str, pane: int) -> None:
        experiment, titles = self._experiment, {name: plot.title for name, plot in self._scene.plots.items()}

        def choose(name: str) -> None:
            left, right = experiment.view.plots
            experiment.look(plots=(left, name) if pane else (name, right))

        label = "Right graph" if pane else "Left graph"
        self.form.menu(parent, f"plot-{pane}", label, titles, lambda: experiment.view.plots[pane], choose)
        out = self.form.button(
            parent, f"zoom-out-{pane}", "Zoom out", lambda: zoom_out(experiment, experiment.view.plots[pane])
        )
        self.form.show_while(out, lambda: is_zoomed(experiment, experiment.view.plots[pane]))

    def _parameter(self, parent: str, name: str) -> None:
        form, experiment, parameter = self.form, self._experiment, self._scene.kind.parameter(name)
        read, write = lambda: experiment.system.values[name], lambda value: experiment.change({name: value})
        if parameter.choices:
            titles = {choice: title(choice) for choice in parameter.choices}
            form.menu(form.row(parent, parameter.label), name, parameter.label, titles, read, write)
            return

        def track() -> Track:
            low, high = self._scene.sliders(experiment.system).get(name, parameter.slider)
            return Track(low, high, parameter.log, parameter.shown_in)

        row = number(form, parent, name, parameter, read, write, track)
        form.show_while(row, lambda: name not in experiment.system.unused())

    def _layer(self, parent: str, name: str) -> None:
        experiment, layer = self._experiment, self._scene.layers[name]
        read, write = lambda: name in experiment.view.layers, partial(experiment.show_layer, name)
        self.form.tick(parent, name, layer.label, read, write, color=layer.color)

    def _shortcut(self, parent: str, shortcut: Shortcut) -> None:
        experiment, is_on = self._experiment, shortcut.is_on

        def act(_: bool = True) -> None:
            experiment.change(shortcut.values(experiment.system))

        if is_on:
            kind = "radio" if shortcut.radio else "checkbox"
            self.form.tick(parent, shortcut.name, shortcut.label, lambda: is_on(experiment.system), act, kind)
        else:
            self.form.button(self.form.page.add(parent, "buttons"), shortcut.name, shortcut.label, act)

    def _main(self, parent: str) -> None:
        for name in self._scene.main:
            self._parameter(parent, name)
        for name in self._scene.main_layers:
            self._layer(parent, name)

    def _all(self, parent: str) -> None:
        parameters = self._scene.kind.parameters()
        for group in dict.fromkeys(parameter.group for parameter in parameters.values()):
            if group:
                self.form.heading(parent, group)
            for shortcut in self._scene.shortcuts:
                if shortcut.group == group:
                    self._shortcut(parent, shortcut)
            for name, parameter in parameters.items():
                if parameter.group == group:
                    self._parameter(parent, name)

    def _show(self, parent: str) -> None:
        experiment = self._experiment
        layers = {name: layer for name, layer in self._scene.layers.items() if layer.group != COMPARE}
        for group in dict.fromkeys(layer.group for layer in layers.values()):
            self.form.heading(parent, group)
            for name, layer in layers.items():
                if layer.group == group:
                    self._layer(parent, name)
            if group == "Trails":
                self._view_number(
                    parent,
                    "trail",
                    read=lambda: experiment.view.trail or experiment.motion.trail_span(None),
                    scale=lambda: experiment.motion.pace.seconds,
                )

    def _choose_readouts(self, parent: str) -> None:
        experiment = self._experiment

        def is_shown(name: str) -> bool:
            return name in self._scene.shown_readouts(experiment.setup)

        for name, quantity in self._scene.readouts.items():
            read, write = partial(is_shown, name), partial(experiment.show_readout, name)
            self.form.tick(
                parent, f"readout-{name}", quantity.label or quantity.symbol, read, write, color=quantity.color
            )

    def _view_number(self, parent: str, name: str, read: Callable[[], float], scale: Callable[[], float]) -> None:
        """`scale` fits the slider's everyday range to the system."""
        low, high = VIEW_NUMBERS[name].slider
        number(
            self.form,
            parent,
            name,
            VIEW_NUMBERS[name],
            read,
            write=lambda value: self._experiment.look(**{name: value}),
            track=lambda: Track(low * scale(), high * scale(), log=True),
            parse=partial(view_number, name),
        )

    def _launches(self, parent: str) -> None:
        """The buttons are made when the Theory tab first opens, so that the first frame need not wait for theory."""
        form, experiment = self.form, self._experiment
        buttons: dict[str, str] = {}

        def update() -> None:
            for name, start in launches(experiment.system).items() if self._room.panel == "theory" else ():
                if name not in buttons:
                    buttons[name] = form.button(parent, name, title(name), partial(self._teacher.launch, name))
                # A dim one can still be pressed, and then says why not.
                form.page.set(buttons[name], "className", "button dim" if isinstance(start, Missing) else "button")

        form.watch(update)

    def _compare(self, parent: str) -> None:
        """These too wait until their tab is opened."""
        built: list[Comparing] = []

        def build() -> None:
            if self._room.panel == "compare" and not built:
                built.append(Comparing(self.form, parent, self._experiment))

        self.form.watch(build)

    def _twin(self, parent: str) -> None:
        experiment, kind = self._experiment, self._scene.kind
        self._layer(parent, TWIN)
        row, starts = self.form.row(parent, "Differs in"), {name: kind.parameter(name).label for name in kind.starts()}
        self.form.menu(
            row, "twin-start", "The twin differs in", starts, lambda: experiment.view.twin, experiment.choose_twin
        )
        self._view_number(
            parent, "twin_offset", lambda: experiment.view.twin_offset, lambda: reach(kind, experiment.view.twin)
        )
