"""The Compare tab's controls for the exponent, the cloud, the section and the bifurcation diagram."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from physics.analysis.chaos.cut import PERIOD, Cut
from physics.analysis.chaos.spread import PATCH, spreads
from physics.model.capabilities import event_counts
from physics.model.parameters import Parameter
from physics.model.values import read_value
from physics.solver.many.copies import why_no_copies
from physics.translation import tr, tr_context
from scenes.declare.chaos import Spread, axes_of, cut_of, spread_of
from scenes.declare.plots import BIFURCATION, SECTION
from scenes.declare.sections import Axis, column_as_number, usual_level, usual_period
from scenes.declare.text.typeset import escaped
from scenes.declare.view import CLOUD, FILL, LYAPUNOV
from scenes.declare.view_readers import COPIES, checked_ends, copy_count, diagram_parameters, width_as_number
from scenes.display.panel.controls import add_layer_box
from scenes.display.panel.form import Form
from scenes.display.panel.numbers import number_box, number_control
from scenes.display.panel.offer import Offer
from scenes.session.experiment import Experiment

# The names of the two timed cuts in the menu, whose other choices are events and columns. No column's name has a space.
WITH_DRIVE, FIXED_PERIOD = "drive period", "fixed period"
ACROSS, UP = 0, 1  # the indices of a plot's axes


class ChaosControls:
    """A tick box for each of these tools. A tool's settings are shown only while it is on."""

    def __init__(self, form: Form, parent: str, experiment: Experiment, offer: Offer) -> None:
        self._form, self._offer = form, offer
        self._experiment = experiment
        self._click_zooms = False  # This is for someone who cannot drag a box, and holds only in this tab.
        form.watch(lambda: form.page.tell("clickZooms", self._click_zooms))
        system = experiment.system
        self._column_titles = {name: column.label for name, column in system.columns.items()}
        self._parameter_titles = {name: one.label for name, one in system.parameters().items()}
        if not offer.is_limited:
            why_not = form.page.add(parent, "", tag="p")
            form.watch(lambda: form.page.text(why_not, self._why_not_offered()))
        if LYAPUNOV in offer.layers:
            add_layer_box(form, parent, experiment, LYAPUNOV)
        has_dots = SECTION in offer.plots or BIFURCATION in offer.plots
        if has_dots or CLOUD in offer.layers:
            form.heading(parent, tr("Many motions"))
        if CLOUD in offer.layers:
            add_layer_box(form, parent, experiment, CLOUD)
            self._add_cloud(self._add_settings(parent, lambda: CLOUD in experiment.view.layers))
        if SECTION in offer.plots:
            self._add_section(
                self._add_plot(parent, SECTION, tr("Click on it to start an orbit. Drag or scroll to zoom."))
            )
        if BIFURCATION in offer.plots:
            hint = tr("Click on it to set the value. Drag or scroll to zoom.")
            self._add_diagram(self._add_plot(parent, BIFURCATION, hint))
        if has_dots:
            self._add_cut(self._add_settings(parent, lambda: any(map(experiment.is_showing, (SECTION, BIFURCATION)))))

    def _why_not_offered(self) -> str:
        if reason := why_no_copies(self._experiment.system):
            return tr(
                "There is no cloud, section, bifurcation diagram or Lyapunov exponent, since {reason}.", reason=reason
            )
        return ""

    def _add_settings(self, parent: str, is_shown: Callable[[], bool]) -> str:
        """Add an element to hold one tool's settings, and return its id."""
        return self._form.show_while(self._form.page.add(parent, "settings"), is_shown)

    def _add_plot(self, parent: str, name: str, hint: str) -> str:
        """Add the tick box that shows a plot large. Returns the element for the plot's settings."""
        experiment = self._experiment
        is_showing = partial(experiment.is_showing, name)
        label = experiment.scene.plots[name].title
        self._form.tick_box(parent, name, label, is_showing, partial(experiment.show_large, name))
        settings = self._add_settings(parent, is_showing)
        self._form.page.add(settings, "", escaped(hint), "p")
        self._form.tick_box(
            settings,
            f"{name}-click-zooms",
            tr("A click zooms in instead"),
            read=lambda: self._click_zooms,
            write=partial(setattr, self, "_click_zooms"),
        )
        return settings

    def _add_menu(
        self,
        parent: str,
        name: str,
        label: str,
        titles: dict[str, str],
        read: Callable[[], str],
        write: Callable[[str], object],
    ) -> None:
        self._form.menu(self._form.row(parent, label), name, label, titles, read, write)

    def _add_number(
        self,
        parent: str,
        name: str,
        label: str,
        parameter: Callable[[], Parameter],
        read: Callable[[], float],
        write: Callable[[float], object],
    ) -> str:
        """Add a box for a number whose unit and limits depend on a menu. Returns its row."""
        row = self._form.row(parent, label)

        def take(typed: str) -> None:
            write(read_value(label, typed, replace(parameter(), auto=""), as_shown=True))

        number_box(self._form, row, name, label, lambda: parameter().shown_in, read, take, least_digits=7)
        return row

    # The cloud

    def _spread(self) -> Spread:
        return spread_of(self._experiment.scene, self._experiment.setup)

    def _add_cloud(self, parent: str) -> None:
        kind, look = self._experiment.kind, self._experiment.look
        names = [name for name in spreads(kind) if name == PATCH or self._offer.may_vary(name, CLOUD)]
        titles = {name: tr("Phase space") if name == PATCH else self._parameter_titles[name] for name in names}
        self._add_menu(
            parent,
            "cloud-over",
            tr_context("what varies in a cloud", "Spread over"),
            titles,
            read=lambda: self._spread().over,
            write=lambda name: look(cloud=name, cloud_width=None),
        )
        self._add_number(
            parent,
            "cloud-width",
            tr_context("of a cloud", "Width"),
            parameter=lambda: width_as_number(kind, self._spread().over),
            read=lambda: self._spread().width,
            write=lambda width: look(cloud_width=width),
        )
        number_control(
            self._form,
            parent,
            "copies",
            COPIES,
            read=lambda: self._spread().copies,
            write=lambda count: look(copies=round(count)),
            parse=copy_count,
        )

    # The section and the bifurcation diagram

    def _axes(self, plot: str) -> tuple[Axis, Axis]:
        return axes_of(self._experiment.scene, self._experiment.setup, plot)

    def _set_axis(self, plot: str, which: int, axis: Axis) -> None:
        """Change one axis. A new horizontal axis also frees the vertical range, which may no longer suit."""
        across, up = self._axes(plot)
        axes = (across, axis) if which == UP else (axis, Axis(up.name))
        self._experiment.look(**{f"{plot}_axes": axes})

    def _add_axis_menu(self, parent: str, plot: str, which: int, titles: dict[str, str]) -> None:
        name, label = (
            (f"{plot}-up", tr_context("the vertical axis", "Up"))
            if which == UP
            else (f"{plot}-across", tr_context("the horizontal axis", "Across"))
        )
        self._add_menu(
            parent,
            name,
            label,
            titles,
            read=lambda: self._axes(plot)[which].name,
            write=lambda chosen: self._set_axis(plot, which, Axis(chosen)),
        )

    def _add_section(self, parent: str) -> None:
        if FILL in self._offer.layers:
            add_layer_box(self._form, parent, self._experiment, FILL)
        for which in (ACROSS, UP):
            self._add_axis_menu(parent, SECTION, which, self._column_titles)

    def _add_diagram(self, parent: str) -> None:
        def across() -> Axis:
            return self._axes(BIFURCATION)[ACROSS]

        def ends() -> tuple[float, float]:
            return across().ends or (0, 1)

        def varied() -> Parameter:
            return self._experiment.system.parameter(across().name)

        def set_ends(typed: float, other: float) -> None:
            self._set_axis(BIFURCATION, ACROSS, across()._replace(ends=checked_ends(varied().label, typed, other)))

        # An end that is moved past the other one takes that along, since the user is about to type it too.
        def set_low(value: float) -> None:
            low, high = ends()
            set_ends(value, min(value + high - low, varied().high) if value >= high else high)

        def set_high(value: float) -> None:
            low, high = ends()
            set_ends(value, max(value - high + low, varied().low) if value <= low else low)

        names = [name for name in diagram_parameters(self._experiment.kind) if self._offer.may_vary(name, BIFURCATION)]
        parameters = {name: self._parameter_titles[name] for name in names}
        self._add_axis_menu(parent, BIFURCATION, ACROSS, parameters)
        self._add_number(parent, "bifurcation-from", tr_context("a range", "From"), varied, lambda: ends()[0], set_low)
        self._add_number(parent, "bifurcation-to", tr_context("a range", "To"), varied, lambda: ends()[1], set_high)
        self._add_axis_menu(parent, BIFURCATION, UP, self._column_titles)

    def _add_cut(self, parent: str) -> None:
        """Add the controls that choose when a point is taken. The section and the diagram share them."""
        experiment, form = self._experiment, self._form

        def cut() -> Cut:
            return cut_of(experiment.scene, experiment.setup)

        def chosen() -> str:
            if cut().event:
                return cut().as_text(experiment.system)
            return cut().column or (FIXED_PERIOD if cut().period else WITH_DRIVE)

        def choose(name: str) -> None:
            if name == WITH_DRIVE:
                experiment.look(section=Cut())
            elif name == FIXED_PERIOD:
                experiment.look(section=Cut(period=usual_period(experiment.system)))
            elif name in events:
                experiment.look(section=Cut.when(experiment.system, name))
            else:
                experiment.look(section=Cut(name, usual_level(experiment.system, name)))

        system = experiment.system
        crossings = {name: column.label for name, column in (system.columns | system.extras).items() if name != "t"}
        events = {
            # Translators: A point is taken each time that the event of this name happens.
            Cut(event=name).as_text(system): tr("Each “{event}”", event=one.label)
            for name, one in event_counts(system).items()
        }
        titles = {WITH_DRIVE: tr("Each drive period"), FIXED_PERIOD: tr("A fixed period"), **events, **crossings}
        form.heading(parent, tr("When a point is taken"))
        self._add_menu(parent, "cut", tr_context("a Poincaré section", "Cut at"), titles, chosen, choose)
        level_row = self._add_number(
            parent,
            "cut-level",
            tr_context("the value at which a section is cut", "Level"),
            parameter=lambda: column_as_number(experiment.system, cut().column or "t"),
            read=lambda: cut().level,
            write=lambda level: experiment.look(section=replace(cut(), level=level)),
        )
        period_row = self._add_number(
            parent,
            "cut-period",
            tr("Period"),
            parameter=lambda: PERIOD,
            read=lambda: cut().period,
            write=lambda period: experiment.look(section=replace(cut(), period=period)),
        )
        form.show_while(level_row, lambda: cut().column)
        form.show_while(period_row, lambda: cut().period)
