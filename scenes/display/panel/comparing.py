"""The Compare tab's controls for the exponent, the cloud, the section and the bifurcation diagram."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from physics.analysis.chaos.cut import PERIOD, Cut
from physics.analysis.chaos.spread import PATCH, spreads
from physics.model.parameters import Parameter
from physics.model.units import read_value
from physics.solver.many.copies import why_no_neighbours
from scenes.declare.chaos import Spread, axes_of, cut_of, spread_of, variable
from scenes.declare.plots import BIFURCATION, SECTION
from scenes.declare.sections import Axis, column_as_number, usual_level, usual_period
from scenes.declare.view import CLOUD, COPIES, FILL, LYAPUNOV
from scenes.display.panel.form import Form
from scenes.display.panel.numbers import number, number_box
from scenes.files.scenarios.chaos_keys import checked_ends, copy_count, width_as_number
from scenes.session.experiment import Experiment

WITH_DRIVE, FIXED = "drive period", "fixed period"  # no column can have such a name


def _distinct(titles: dict[str, str]) -> dict[str, str]:
    """A menu goes by its titles."""
    every = list(titles.values())
    return {name: f"{text} ({name})" if every.count(text) > 1 else text for name, text in titles.items()}


class Comparing:
    """Each one's settings are shown only while it is on."""

    def __init__(self, form: Form, parent: str, experiment: Experiment) -> None:
        self._form, self._experiment, system = form, experiment, experiment.system
        self._columns = _distinct({name: column.label for name, column in system.columns.items()})
        self._labels = _distinct({name: parameter.label for name, parameter in system.parameters().items()})
        why_not = form.page.add(parent, "", tag="p")
        form.watch(lambda: form.page.text(why_not, self._why_not()))
        if CLOUD not in experiment.scene.layers:
            return
        self._layer(parent, LYAPUNOV)
        form.heading(parent, "Many motions")
        self._layer(parent, CLOUD)
        self._cloud(self._part(parent, lambda: CLOUD in experiment.view.layers))
        self._section(self._plot(parent, SECTION, "Click on it to start an orbit. Drag or scroll to zoom."))
        self._diagram(self._plot(parent, BIFURCATION, "Click on it to set the value. Drag or scroll to zoom."))
        self._cut(self._part(parent, lambda: any(map(experiment.is_showing, (SECTION, BIFURCATION)))))

    def _why_not(self) -> str:
        reason = why_no_neighbours(self._experiment.system)
        return reason and f"There is no cloud, section, bifurcation diagram or Lyapunov exponent, since {reason}."

    def _part(self, parent: str, is_shown: Callable[[], bool]) -> str:
        return self._form.show_while(self._form.page.add(parent, "settings"), is_shown)

    def _layer(self, parent: str, name: str) -> None:
        experiment, layer = self._experiment, self._experiment.scene.layers[name]
        read, write = lambda: name in experiment.view.layers, partial(experiment.show_layer, name)
        self._form.tick(parent, name, layer.label, read, write, color=layer.color)

    def _plot(self, parent: str, name: str, hint: str) -> str:
        """Returns the place for its settings."""
        experiment, is_showing = self._experiment, partial(self._experiment.is_showing, name)
        self._form.tick(
            parent, name, experiment.scene.plots[name].title, is_showing, partial(experiment.show_large, name)
        )
        part = self._part(parent, is_showing)
        self._form.page.add(part, "", hint, "p")
        return part

    def _menu(self, parent: str, name: str, label: str, titles: dict[str, str], *ways: Callable[..., object]) -> None:
        self._form.menu(self._form.row(parent, label), name, label, titles, *ways)  # type: ignore[arg-type]

    def _box(
        self,
        parent: str,
        name: str,
        kind: Callable[[], Parameter],
        read: Callable[[], float],
        write: Callable[[float], object],
    ) -> str:
        """For a number whose unit depends on a menu."""
        label = name.rpartition("-")[2].capitalize()
        row = self._form.row(parent, label)

        def take(typed: str) -> None:
            write(read_value(label, typed, replace(kind(), auto=""), as_shown=True))

        number_box(self._form, row, name, label, lambda: kind().shown_in, read, take, least_digits=7)
        return row

    # The cloud

    def _spread(self) -> Spread:
        return spread_of(self._experiment.scene, self._experiment.setup)

    def _cloud(self, parent: str) -> None:
        kind, look = self._experiment.kind, self._experiment.look
        titles = {name: "Phase space" if name == PATCH else self._labels[name] for name in spreads(kind)}
        self._menu(
            parent,
            "cloud-over",
            "Spread over",
            titles,
            lambda: self._spread().over,
            lambda name: look(cloud=name, cloud_width=None),
        )
        self._box(
            parent,
            "cloud-width",
            lambda: width_as_number(kind, self._spread().over),
            read=lambda: self._spread().width,
            write=lambda width: look(cloud_width=width),
        )
        number(
            self._form,
            parent,
            "copies",
            COPIES,
            lambda: self._spread().copies,
            lambda count: look(copies=round(count)),
            parse=copy_count,
        )

    # The section and the diagram

    def _axes(self, plot: str) -> tuple[Axis, Axis]:
        return axes_of(self._experiment.scene, self._experiment.setup, plot)

    def _set_axis(self, plot: str, which: int, axis: Axis) -> None:
        across, up = self._axes(plot)
        self._experiment.look(**{f"{plot}_axes": (across, axis) if which else (axis, Axis(up.name))})

    def _axis(self, parent: str, plot: str, which: int, titles: dict[str, str]) -> None:
        label = ("Across", "Up")[which]
        read, write = lambda: self._axes(plot)[which].name, lambda name: self._set_axis(plot, which, Axis(name))
        self._menu(parent, f"{plot}-{label.lower()}", label, titles, read, write)

    def _section(self, parent: str) -> None:
        self._layer(parent, FILL)
        for which in (0, 1):
            self._axis(parent, SECTION, which, self._columns)

    def _diagram(self, parent: str) -> None:
        def ends() -> tuple[float, float]:
            return self._axes(BIFURCATION)[0].ends or (0, 1)

        def varied() -> Parameter:
            return self._experiment.system.parameter(self._axes(BIFURCATION)[0].name)

        def set_end(which: int, value: float) -> None:
            """One that passes the other end takes that along, since it will be typed next."""
            (low, high), limits = ends(), varied()
            if which == 0 and value >= high:
                high = min(value + high - low, limits.high)
            elif which == 1 and value <= low:
                low = max(value - high + low, limits.low)
            wanted = checked_ends(limits.label, value, (high, low)[which])
            self._set_axis(BIFURCATION, 0, self._axes(BIFURCATION)[0]._replace(ends=wanted))

        self._axis(parent, BIFURCATION, 0, {name: self._labels[name] for name in variable(self._experiment.kind)})
        self._box(parent, "bifurcation-from", varied, lambda: ends()[0], partial(set_end, 0))
        self._box(parent, "bifurcation-to", varied, lambda: ends()[1], partial(set_end, 1))
        self._axis(parent, BIFURCATION, 1, self._columns)

    def _cut(self, parent: str) -> None:
        experiment, form = self._experiment, self._form

        def cut() -> Cut:
            return cut_of(experiment.scene, experiment.setup)

        def choose(name: str) -> None:
            system = experiment.system
            timed = {WITH_DRIVE: Cut(), FIXED: Cut(period=usual_period(system))}
            experiment.look(section=timed.get(name) or Cut(name, usual_level(system, name)))

        def change(**values: float) -> None:
            experiment.look(section=replace(cut(), **values))  # type: ignore[arg-type]

        def level() -> Parameter:
            return column_as_number(experiment.system, cut().column or "t")

        system = experiment.system
        crossings = {name: column.label for name, column in (system.columns | system.extras).items() if name != "t"}
        titles = _distinct({WITH_DRIVE: "Each drive period", FIXED: "A fixed period", **crossings})
        form.heading(parent, "When a point is taken")
        self._menu(
            parent, "cut", "Cut at", titles, lambda: cut().column or (FIXED if cut().period else WITH_DRIVE), choose
        )
        rises = self._box(parent, "cut-level", level, lambda: cut().level, lambda value: change(level=value))
        every = self._box(
            parent, "cut-period", lambda: PERIOD, lambda: cut().period, lambda value: change(period=value)
        )
        form.show_while(rises, lambda: cut().column)
        form.show_while(every, lambda: cut().period)
