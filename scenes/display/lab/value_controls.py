"""The part of the Lab tab that says which values Fit may change. Each of those has a slider, to fit by hand."""

from collections.abc import Callable
from functools import partial

import numpy as np

from physics.fitting.choices import fitted_starts, may_be_freed
from physics.fitting.overlay import MAX_MATCHES
from physics.fitting.settings import FitSettings, zero_name
from physics.model.parameters import Parameter
from physics.model.recording import Recording
from physics.model.values import read_value
from physics.translation import tr
from scenes.declare.text.typeset import escaped
from scenes.display.panel.form import Form
from scenes.display.panel.numbers import number_box, parameter_track
from scenes.display.panel.sliders import Track
from scenes.session.experiment import Experiment
from scenes.session.lab.bench import Bench

FITTED_DIGITS = 5


def _zero_range(recording: Recording, column: str) -> tuple[float, float]:
    """The ends of the slider for a column's zero, in SI. They hold every reading, and half their range about 0."""
    values = recording.column(column).values
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    reach = (high - low) / 2 or 1.0
    return min(low, -reach), max(high, reach)


class ValueControls:
    """A row for each constant, start and zero, with a tick box that frees it."""

    def __init__(self, form: Form, parent: str, experiment: Experiment, bench: Bench) -> None:
        self._form, self._experiment, self._bench, self._choices = form, experiment, bench, bench.choices
        form.heading(parent, tr("Free values"))
        form.page.add(parent, "", escaped(tr("Fit changes those that are ticked.")), "p")
        self._offered: list[str] = []  # the parameters that may be free, which can depend on the others
        self._situation: object = None  # what they were last found for
        self._rows = {name: form.page.add(parent, "") for name in self._in_order()}
        self._made: set[object] = set()  # the names of the parameters that have rows, and the index and column of zeros
        self._zeros = [form.page.add(parent, "") for _ in range(MAX_MATCHES)]
        form.watch(self._add_missing_rows)

    def _in_order(self) -> list[str]:
        """The names of the constants, and then those of the starts."""
        kind = self._experiment.kind
        return sorted(kind.parameters(), key=lambda name: name in kind.starts())

    def _add_missing_rows(self) -> None:
        system, settings = self._experiment.system, self._choices.settings
        constants = may_be_freed(system)
        # Finding the starts may take a fifth of a second if there are contacts, so a slider's move does not repeat it.
        if (situation := (constants, settings.free, self._experiment.preset, self._bench.fits_made)) != self._situation:
            self._situation = situation
            self._offered = [*constants, *fitted_starts(system, FitSettings(free=settings.free)), *settings.free]
        for name in self._offered:
            if name not in self._made:
                self._made.add(name)
                self._add_parameter(name)
        for index, match in enumerate(settings.matches):
            if (index, match.column) not in self._made:
                self._made.add((index, match.column))
                self._add_zero(index, match.column)

    def _add_row(
        self,
        parent: str,
        name: str,
        parameter: Callable[[], Parameter],
        track: Callable[[], Track],
        read: Callable[[], float],
        write: Callable[[float], object],
    ) -> str:
        form, choices, label = self._form, self._choices, parameter().label
        row = form.page.add(parent, "number freedom")
        form.tick_box(row, f"free-{name}", label, partial(choices.is_free, name), partial(choices.set_free, name))

        def take(typed: str) -> None:
            write(read_value(name, typed, parameter(), as_shown=True))

        text = number_box(form, row, f"lab-{name}", label, lambda: parameter().shown_in, read, take, FITTED_DIGITS)
        if parameter().has_slider:
            form.slider(row, f"lab-{name}", label, track, read, write, text)
        return row

    def _add_parameter(self, name: str) -> None:
        experiment = self._experiment
        row = self._add_row(
            self._rows[name],
            name,
            parameter=lambda: experiment.kind.parameter(name),
            track=lambda: parameter_track(experiment.scene, experiment.system, name),
            read=lambda: experiment.system.values[name],
            write=lambda value: experiment.change({name: value}),
        )
        self._form.show_while(row, lambda: name in self._offered)

    def _add_zero(self, index: int, column: str) -> None:
        """Add the row for the zero of a match. It is shown while that match has this column."""
        assert self._experiment.lab
        choices, recording = self._choices, self._experiment.lab.recording
        label, ends = tr("Zero of {column}", column=recording.column(column).name), _zero_range(recording, column)

        def is_matched() -> bool:
            return any(match.column == column for match in choices.settings.matches[index : index + 1])

        def parameter() -> Parameter:
            overlay = self._bench.overlay
            unit = overlay.channels[index].unit if overlay and is_matched() else ""
            return Parameter(label, unit, typed_in=self._experiment.motion.units.of_column(unit))

        def track() -> Track:
            return Track(*ends, unit=parameter().shown_in)

        def read() -> float:
            return choices.settings.matches[index].zero if is_matched() else 0.0

        def write(zero: float) -> None:
            if is_matched():
                choices.set_zero(index, zero)

        row = self._add_row(self._zeros[index], zero_name(index), parameter, track, read, write)
        self._form.show_while(row, is_matched)
