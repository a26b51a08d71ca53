"""The actions that change which column stands for what, which values are free, and which rows are used."""

from typing import NamedTuple

from physics.fitting.overlay import Overlay
from physics.fitting.release import proposed_start
from physics.fitting.settings import FitSettings, Match, zero_name
from physics.model.doubts import doubt
from physics.model.recording import MeasuredColumn
from physics.translation import tr
from scenes.declare.lab import Lab
from scenes.session.experiment import Experiment
from scenes.session.lab_carrying import suits, with_matches_kept


class _Unfinished(NamedTuple):
    """A column that has been chosen for a match, which still needs its expression."""

    lab: Lab  # It holds only while the lab stays as it was.
    number: int  # This is the index of the match.
    column: str


class Choices:
    """Changes the lab's settings. What would not suit the system or the data is refused, and changes nothing."""

    def __init__(self, experiment: Experiment) -> None:
        self._experiment = experiment
        self._unfinished: _Unfinished | None = None
        self._proposed_for: object = (
            None  # The stretch was last proposed for this system, these data and these matches.
        )

    @property
    def _lab(self) -> Lab:
        assert self._experiment.lab
        return self._experiment.lab

    @property
    def settings(self) -> FitSettings:
        return self._lab.settings

    def _use(self, settings: FitSettings) -> None:
        if settings.matches:
            Overlay(self._experiment.kind, self._lab.recording, settings)
        if settings != self.settings:
            self._experiment.lab = self._lab._replace(settings=settings, aside=None)

    # The matches

    @property
    def rows(self) -> list[Match]:
        """The matches as the panel lists them. There is always one, and one may lack its expression."""
        lab, unfinished = self._lab, self._unfinished
        rows = list(lab.settings.matches)
        if unfinished and unfinished.lab is lab:
            rows[unfinished.number : unfinished.number + 1] = [Match(unfinished.column, "")]
        return rows or [Match(lab.recording.columns[0].name, "")]

    def column(self, index: int) -> MeasuredColumn:
        """The column in one of the `rows`."""
        return self._lab.recording.column(self.rows[index].column)

    @property
    def graphed(self) -> int:
        """The index of the row that the lab's graphs show."""
        return min(self._experiment.lab_graph or 0, len(self.rows) - 1)

    def _with_match(self, index: int, match: Match) -> FitSettings:
        matches = self.settings.matches
        return self.settings._replace(matches=(*matches[:index], match, *matches[index + 1 :]))

    def add_match(self) -> None:
        """Add a row, with the first column that is not matched yet."""
        recording, count = self._lab.recording, len(self.settings.matches)
        taken = {recording.column(match.column).name for match in self.settings.matches}
        names = [column.name for column in recording.columns]
        self._unfinished = _Unfinished(self._lab, count, next((one for one in names if one not in taken), names[0]))
        self._experiment.lab_graph = count

    def choose_column(self, index: int, column: str) -> None:
        """Put another column in a row. If the row's expression does not suit it, the row waits for a new one."""
        expression = next((match.expression for match in self.settings.matches[index : index + 1]), "")
        settings = self._with_match(index, Match(column, expression))
        self._unfinished = None
        if expression and suits(self._experiment.system, self._lab.recording, settings):
            self._use(settings)
        else:
            self._unfinished = _Unfinished(self._lab, index, column)
        self._experiment.lab_graph = index

    def choose_expression(self, index: int, expression: str) -> None:
        self._use(self._with_match(index, Match(self.rows[index].column, " ".join(expression.split()))))
        self._unfinished, self._experiment.lab_graph = None, index

    def remove_match(self, index: int) -> None:
        self._use(with_matches_kept(self.settings, [k for k in range(len(self.settings.matches)) if k != index]))
        self._unfinished = None

    def set_zero(self, index: int, zero: float) -> None:
        self._use(self._with_match(index, self.settings.matches[index]._replace(zero=zero)))

    # What is free

    def _is_fitted_unless_fixed(self, name: str) -> bool:
        return name in self._experiment.kind.starts() or name in map(zero_name, range(len(self.settings.matches)))

    def is_free(self, name: str) -> bool:
        """Tell whether Fit may change this constant, start or zero."""
        return name not in self.settings.fixed if self._is_fitted_unless_fixed(name) else name in self.settings.free

    def set_free(self, name: str, is_free: bool) -> None:
        if name not in self._experiment.kind.parameters() and not self._is_fitted_unless_fixed(name):
            return  # It is the zero of a match that another tab has just removed.
        free, fixed = (
            [other for other in names if other != name] for names in (self.settings.free, self.settings.fixed)
        )
        if self._is_fitted_unless_fixed(name):
            fixed += [] if is_free else [name]
        elif is_free:
            free.append(name)
        self._use(self.settings._replace(free=tuple(free), fixed=tuple(fixed)))
        if not is_free and self._still_acts(name):
            label = self._experiment.kind.parameter(name).label
            doubt(tr("“{label}” keeps its fitted value. To leave it out of the model, set it to 0.", label=label))

    def _still_acts(self, name: str) -> bool:
        """Tell whether this is a constant like a drag, which was zero until the latest fit gave it its value."""
        fit, experiment = self._lab.fit, self._experiment
        if not fit or name not in fit.settings.free or self._is_fitted_unless_fixed(name):
            return False
        usual, present, fitted = (system.values[name] for system in (experiment.kind(), experiment.system, fit.system))
        return bool(usual == 0 and present != 0 and present == fitted)

    # The stretch of time

    @property
    def stretch(self) -> tuple[float, float]:
        """The times between which rows are used, on the file's clock (s)."""
        t, (*_, since, until) = self._lab.recording.t, self.settings
        return t.item(0) if since is None else since, t.item(-1) if until is None else until

    @property
    def uses_all(self) -> bool:
        return self.settings.since is None and self.settings.until is None

    def choose_stretch(self, since: float, until: float) -> None:
        """Use the rows between two times on the file's clock (s)."""
        t = self._lab.recording.t
        if since >= until or since >= t[-1] or until <= t[0]:
            raise ValueError(
                tr(
                    "There are no rows from {since:.6g} to {until:.6g} s. The data run from {first:.6g} to "
                    "{last:.6g} s.",
                    since=since,
                    until=until,
                    first=t[0],
                    last=t[-1],
                )
            )
        self._use_stretch(since if since > t[0] else None, until if until < t[-1] else None)

    def use_all(self) -> None:
        self._use_stretch(None, None)

    def _use_stretch(self, since: float | None, until: float | None) -> None:
        self._use(self.settings._replace(since=since, until=until))
        if self._lab.proposes_stretch:
            self._experiment.lab = self._lab._replace(proposes_stretch=False)

    def propose_stretch(self) -> None:
        """Begin at the release, if the matched columns show one. A stretch that was chosen or fitted stays."""
        experiment, lab = self._experiment, self._experiment.lab
        if not (lab and lab.proposes_stretch and lab.settings.matches):
            self._proposed_for = None
            return
        key = experiment.kind, lab.recording, [(match.column, match.expression) for match in lab.settings.matches]
        if key == self._proposed_for:
            return
        self._proposed_for, whole = key, lab.settings._replace(since=None)
        start = proposed_start(experiment.system, Overlay(experiment.kind, lab.recording, whole))
        settings = whole._replace(since=start)
        if start != lab.settings.since and suits(experiment.system, lab.recording, settings):
            self._use(settings)
            if start is not None:
                doubt(tr("The stretch to fit begins at {t:.10g} s, where the data show a release.", t=start))
