"""The captions of the lab's graphs: the menu that chooses what they show, and the live rms."""

import math
from functools import partial

from physics.fitting.fit_wording import rms_phrase
from physics.model.outcome import Status
from physics.translation import tr
from scenes.declare.text.typeset import escaped
from scenes.declare.text.wording import phrase
from scenes.display.panel.form import Form
from scenes.session.experiment import Experiment
from scenes.session.lab.bench import Bench

MATCH = "match {}"  # names a match in the menu; no plot's name has a space


def _match_title(columns: tuple[str, ...], index: int) -> str:
    if columns.count(columns[index]) > 1:
        return tr("Data: {column} (match {number})", column=columns[index], number=index + 1)
    return tr("Data: {column}", column=columns[index])


class Captions:
    """They stand in place of the menus of the two graphs, while those are the lab's."""

    def __init__(self, form: Form, experiment: Experiment, bench: Bench) -> None:
        self._form, self._experiment, self._bench = form, experiment, bench
        above, below = (form.page.add(f"plots-{pane}", "lab-caption") for pane in (0, 1))
        self._menu_place = form.page.add(above, "")
        self._menus: set[tuple[str, ...]] = set()  # the columns that each menu offers
        form.watch(self._add_missing_menu)
        zoom_in = form.button(above, "lab-zoom-in", tr("Zoom in"), partial(bench.zoom.step, 1))
        form.show_while(zoom_in, lambda: bench.zoom.can_go_in)
        zoom_out = form.button(above, "lab-zoom-out", tr("Zoom out"), partial(bench.zoom.step, -1))
        form.show_while(zoom_out, lambda: bench.zoom.level)
        form.page.add(below, "", escaped(tr("Residuals")), "b")
        self._rms = form.page.add(below, "live-rms", tag="span")

    def _columns(self) -> tuple[str, ...]:
        choices = self._bench.choices
        return tuple(choices.column(index).name for index in range(len(choices.rows)))

    def _add_missing_menu(self) -> None:
        """VPython cannot change a menu's choices, so each list of matched columns gets a menu of its own."""
        form, experiment, columns = self._form, self._experiment, self._columns()
        if columns in self._menus:
            return
        self._menus.add(columns)
        indices = {MATCH.format(index + 1): index for index in range(len(columns))}
        titles = {name: _match_title(columns, index) for name, index in indices.items()}
        titles |= {name: plot.title for name, plot in experiment.scene.plots.items()}

        def choose(name: str) -> None:
            if name in indices:
                experiment.lab_graph = indices[name]
            else:
                first, second = experiment.view.plots
                experiment.look(plots=(name, first if name == second else second))

        def chosen() -> str:
            return MATCH.format(min(self._bench.choices.graphed + 1, len(columns)))

        menu = form.menu(self._menu_place, "lab-graph", tr("Graph"), titles, chosen, choose)
        form.show_while(menu, lambda: self._columns() == columns)

    def update(self) -> None:
        self._form.page.text(self._rms, self._rms_text())

    def _rms_text(self) -> str:
        """The rms of the match that is shown. It says so if that is not of all the rows."""
        bench, units, index = self._bench, self._experiment.motion.units, self._bench.choices.graphed
        if not (bench.model and bench.choices.rows[index].expression):
            return ""
        model, task = bench.model
        if task.problem:
            # Translators: There are no residuals.
            return tr("There are none: {reason}.", reason=task.problem)
        if math.isnan(rms := model.rms.item(index)):
            return tr("rms {amount}", amount="…") if task.busy else tr("The model has no values here.")
        amount = rms_phrase(rms, model.overlay.channels[index].unit, units.of_column)
        if model.rows_done == len(model.overlay.t):
            # Translators: This is the root mean square of the residuals.
            return tr("rms {amount}", amount=amount)
        if model.stop and model.stop.status == Status.FAILED:
            time = phrase(model.overlay.origin + model.stop.t, units.time, 4)
            return tr("rms {amount} until the model stops, at {time}", amount=amount, time=time)
        return tr("rms {amount} so far", amount=amount)
