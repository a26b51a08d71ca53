"""The controls and readouts that a tab builds from a scene's declarations, when it first shows that system."""

from collections.abc import Callable
from functools import partial
from typing import Any

from physics.analysis.theory import Missing, launches
from physics.analysis.twin import start_size
from physics.translation import tr, tr_context
from scenes.declare import Shortcut
from scenes.declare.scene import COMPARE, GROUP_TITLES
from scenes.declare.text.typeset import escaped
from scenes.declare.text.wording import title
from scenes.declare.view import TWIN, VIEW_NUMBERS, view_number
from scenes.declare.view_readers import LAYOUTS
from scenes.display.document import Document
from scenes.display.panel.blackboard import Blackboard
from scenes.display.panel.chaos_controls import ChaosControls
from scenes.display.panel.controls import add_layer_box
from scenes.display.panel.form import Form
from scenes.display.panel.numbers import number_control, parameter_track
from scenes.display.panel.offer import Offer
from scenes.display.panel.sliders import Track
from scenes.display.stage.readouts import EnergyBars, Readouts
from scenes.session.pointing import is_zoomed, zoom_out
from scenes.session.session import Session

MOST_LARGE_READOUTS = 4  # if more are shown, they are all set smaller


def _launch_title(name: str) -> str:
    """Any typed system may have its equilibrium and its modes, so no catalogue could list them all by name."""
    kind, _, number = name.partition("-")
    if kind == "mode" and number.isdigit():
        return tr("Mode {number}", number=number)
    return tr("Equilibrium") if name == "equilibrium" else title(name)


class SystemParts:
    """One system's controls, readouts, energy bars and formulas. They are refreshed only while it is shown.

    Only what is on `offer` is built, so what a sheet withholds never reaches the page.
    """

    def __init__(self, page: Document, session: Session, offer: Offer) -> None:
        self.form = Form(page)
        self._offer, self._limits = offer, session.limits
        self._room = session.room
        self._experiment = session.experiment
        self._teacher = session.teacher
        self._scene = scene = session.experiment.scene
        self.containers: list[str] = []  # these elements are hidden while another system is shown
        if scene.kind.presets and session.limits.has_presets:
            self._add_preset_menu(self._add_container("presets"))
        for pane in (0, 1) if offer.plots else ():
            self._add_plot_menu(self._add_container(f"plots-{pane}"), pane)
        self._add_main_values(self._add_container("main-controls"))
        if not offer.is_limited:
            self._add_all_values(self._add_container("panel-all"))
        if offer.has_show_tab:
            self._add_layout_menu(self._add_container("layouts"))
            self._add_layers(self._add_container("layers"))
            self._add_readout_boxes(self._add_container("readout-choices"))
        self._add_launches(self._add_container("launches"))
        if scene.twin and offer.has_compare_tab:
            self._add_twin(self._add_container("twin"))
            self._add_chaos_controls(self._add_container("twin"))
        self.readouts = Readouts(page, self._add_container("readouts"), scene)
        self.bars = EnergyBars(page, self._add_container("bars"), scene)
        self.blackboard = Blackboard(page, self._add_container("formulas"), self._experiment.system, offer.formulas)

    def arrange(self) -> None:
        """Show the readouts and the formulas that have been chosen."""
        scene = self._scene
        names = self._offer.readouts if self._room.all_readouts else scene.shown_readouts(self._experiment.setup)
        self.readouts.show(names)
        self.form.page.set("twin-heading", "hidden", TWIN not in self._offer.layers)
        self.form.page.set("readouts-heading", "hidden", not self._offer.readouts)
        self.form.page.set("numbers", "className", "many" if len(names) > MOST_LARGE_READOUTS else "")
        if self._room.panel == "theory":
            self.blackboard.show(self._experiment.system, self._teacher.formulas, self._room.cited)

    def _add_container(self, parent: str) -> str:
        """Add an element to hold some of this system's parts, and return its id."""
        self.containers.append(self.form.page.add(parent, "system"))
        return self.containers[-1]

    def _add_preset_menu(self, parent: str) -> None:
        experiment = self._experiment
        titles = {name: title(name) for name in self._scene.kind.presets}

        def choose(name: str) -> None:
            experiment.use(experiment.system.preset(name))

        self.form.menu(
            parent, "preset", tr("Preset"), titles, lambda: experiment.preset, choose, tr_context("no preset", "Custom")
        )

    def _add_plot_menu(self, parent: str, pane: int) -> None:
        """Add the menu that chooses the plot in a pane, which is 0 for the first and 1 for the second."""
        experiment = self._experiment
        titles = {name: self._scene.plots[name].title for name in self._offer.plots}

        def chosen() -> str:
            """A pane that is out of sight may hold a plot which is not on offer."""
            name = experiment.view.plots[pane]
            return name if name in titles else self._offer.plots[0]

        def choose(name: str) -> None:
            left, right = experiment.view.plots
            experiment.look(plots=(left, name) if pane else (name, right))

        label = tr("Second graph") if pane else tr("First graph")
        if len(titles) > 1 or not self._offer.is_limited:
            self.form.menu(parent, f"plot-{pane}", label, titles, chosen, choose)
        else:
            self.form.page.add(parent, "plot-title", escaped(titles[chosen()]), "b")
        zoom_button = self.form.button(
            parent, f"zoom-out-{pane}", tr("Zoom out"), lambda: zoom_out(experiment, experiment.view.plots[pane])
        )
        self.form.show_while(zoom_button, lambda: is_zoomed(experiment, experiment.view.plots[pane]))

    def _add_layout_menu(self, parent: str) -> None:
        """Add the menu of the layouts, unless there is only one."""
        experiment, titles = self._experiment, {name: LAYOUTS[name] for name in self._offer.layouts}

        def chosen() -> str | None:
            return None if experiment.shows_lab else experiment.view.layout

        def choose(name: str) -> None:
            experiment.look(layout=name, derivation="")

        if len(titles) > 1 or experiment.lab:
            otherwise = tr("Data and residuals") if experiment.lab else ""
            self.form.menu(
                self.form.page.add(parent, "buttons"), "layout", tr("Layout"), titles, chosen, choose, otherwise
            )

    def _add_parameter(self, parent: str, name: str) -> None:
        """Add a menu for a parameter that has choices, or a box and a slider for one that is a number."""
        form, experiment = self.form, self._experiment
        parameter = self._scene.kind.parameter(name)

        def read() -> Any:
            return experiment.system.values[name]

        def write(value: float | str) -> None:
            experiment.change({name: value})

        if parameter.choices:
            titles = {choice: title(choice) for choice in parameter.choices}
            form.menu(form.row(parent, parameter.label), name, parameter.label, titles, read, write)
            return

        def track() -> Track:
            usual, allowed = parameter_track(self._scene, experiment.system, name), self._limits.allowance
            if not allowed:
                return usual
            low, high = allowed.sliders[name]
            return usual._replace(low=low, high=high, log=usual.log and low > 0)

        row = number_control(form, parent, name, parameter, read, write, track)
        form.show_while(row, lambda: name not in experiment.system.unused())

    def _add_shortcut(self, parent: str, shortcut: Shortcut) -> None:
        """Add a control that sets several parameters. It is a tick box if it can tell whether it is on."""
        experiment, is_on = self._experiment, shortcut.is_on

        def act(_: bool = True) -> None:
            experiment.change(shortcut.values(experiment.system))

        if is_on:
            kind = "radio" if shortcut.radio else "checkbox"
            self.form.tick_box(parent, shortcut.name, shortcut.label, lambda: is_on(experiment.system), act, kind)
        else:
            self.form.button(self.form.page.add(parent, "buttons"), shortcut.name, shortcut.label, act)

    def _add_main_values(self, parent: str) -> None:
        for name in self._offer.main:
            self._add_parameter(parent, name)
        for name in self._offer.main_layers:
            add_layer_box(self.form, parent, self._experiment, name)
        if self._offer.has_layouts_on_main:
            self._add_layout_menu(parent)

    def _add_all_values(self, parent: str) -> None:
        """Add every parameter and shortcut, under the heading of its group."""
        parameters = self._scene.kind.parameters()
        for group in dict.fromkeys(parameter.group for parameter in parameters.values()):
            if group:
                self.form.heading(parent, group)
            for shortcut in self._scene.shortcuts:
                if shortcut.group == group:
                    self._add_shortcut(parent, shortcut)
            for name, parameter in parameters.items():
                if parameter.group == group:
                    self._add_parameter(parent, name)

    def _add_layers(self, parent: str) -> None:
        """Add a tick box for each layer, under the heading of its group. The length of the trails follows theirs."""
        experiment = self._experiment
        offered = {name: self._scene.layers[name] for name in self._offer.layers}
        layers = {name: layer for name, layer in offered.items() if layer.group != COMPARE}
        group_of_trails = next((layer.group for layer in layers.values() if layer.trail or layer.trails), None)
        for group in dict.fromkeys(layer.group for layer in layers.values()):
            self.form.heading(parent, GROUP_TITLES.get(group, group))
            for name, layer in layers.items():
                if layer.group == group:
                    add_layer_box(self.form, parent, self._experiment, name)
            # The usual length is a multiple of a predicted period, which a sheet may be asking for.
            if group == group_of_trails and self._limits.has_whole_theory:
                self._add_view_number(
                    parent,
                    "trail",
                    read=lambda: experiment.view.trail or experiment.motion.trail_span(None),
                    scale=lambda: experiment.motion.pace.seconds,
                )

    def _add_readout_boxes(self, parent: str) -> None:
        experiment = self._experiment

        def is_shown(name: str) -> bool:
            return name in self._scene.shown_readouts(experiment.setup)

        for name in self._offer.readouts:
            quantity = self._scene.readouts[name]
            self.form.tick_box(
                parent,
                f"readout-{name}",
                quantity.label or quantity.symbol,
                read=partial(is_shown, name),
                write=partial(experiment.show_readout, name),
                color=quantity.color,
            )

    def _add_view_number(self, parent: str, name: str, read: Callable[[], float], scale: Callable[[], float]) -> None:
        """Add the control for a number of the view. Its slider's usual range is multiplied by `scale()`."""
        low, high = VIEW_NUMBERS[name].slider
        number_control(
            self.form,
            parent,
            name,
            VIEW_NUMBERS[name],
            read,
            write=lambda value: self._experiment.look(**{name: value}),
            track=lambda: Track(low * scale(), high * scale(), log=True),
            parse=partial(view_number, name),
        )

    def _add_launches(self, parent: str) -> None:
        """Add a button for each launch when the Theory tab first opens, so that the first frame needs no theory."""
        form, experiment = self.form, self._experiment
        buttons: dict[str, str] = {}

        def update() -> None:
            if self._room.panel != "theory" or not (self._limits.has_whole_theory and self._scene.has_launches):
                return
            for name, start in launches(experiment.system).items():
                # A sheet offers only the launches that its sliders could give.
                is_offered = not self._offer.is_limited or (
                    not isinstance(start, Missing) and self._limits.allows_values(start)
                )
                if name not in buttons:
                    buttons[name] = form.button(parent, name, _launch_title(name), partial(self._teacher.launch, name))
                # An impossible launch is dimmed. Its button can still be pressed, and then gives the reason.
                form.page.set(buttons[name], "className", "button dim" if isinstance(start, Missing) else "button")
                form.page.set(buttons[name], "hidden", not is_offered)

        form.watch(update)

    def _add_chaos_controls(self, parent: str) -> None:
        """Add the controls for chaos when the Compare tab first opens, so that the first frame comes sooner."""
        built: list[ChaosControls] = []

        def build() -> None:
            if self._room.panel == "compare" and not built:
                built.append(ChaosControls(self.form, parent, self._experiment, self._offer))

        self.form.watch(build)

    def _add_twin(self, parent: str) -> None:
        """Add the controls that run a twin, and that choose how its start differs."""
        experiment, kind = self._experiment, self._scene.kind
        if TWIN not in self._offer.layers:
            return
        add_layer_box(self.form, parent, self._experiment, TWIN)
        row = self.form.row(parent, tr_context("the twin's start", "Differs in"))
        starts = {name: kind.parameter(name).label for name in kind.starts() if self._offer.may_vary(name, TWIN)}
        self.form.menu(
            row, "twin-start", tr("The twin differs in"), starts, lambda: experiment.view.twin, experiment.choose_twin
        )
        self._add_view_number(
            parent, "twin_offset", lambda: experiment.view.twin_offset, lambda: start_size(kind, experiment.view.twin)
        )
