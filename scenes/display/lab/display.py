"""All that one tab shows of the lab. The tab builds it afresh for other data or another kind of system."""

from collections.abc import Sequence

from physics.fitting.fit_wording import prediction_lines
from scenes.display.document import Document
from scenes.display.lab.captions import Captions
from scenes.display.lab.data_controls import add_data_controls, add_question
from scenes.display.lab.graphs import LabGraphs
from scenes.display.lab.match_controls import MatchControls
from scenes.display.lab.result_controls import ResultControls
from scenes.display.lab.value_controls import ValueControls
from scenes.display.panel.form import Form
from scenes.display.stage.graphs import Pane
from scenes.session.session import Session


class LabDisplay:
    """The Lab tab, in the order of the work, and the lab's graphs. A question about a file stands alone on the tab."""

    def __init__(self, page: Document, session: Session) -> None:
        self._session, self.form = session, Form(page)
        experiment, bench, form = session.experiment, session.bench, self.form
        self.graphs = LabGraphs(experiment, bench)
        self._captions = Captions(form, experiment, bench) if experiment.lab else None
        self._results: ResultControls | None = None
        if not session.limits.has_panel("lab"):  # A sheet may show the graphs without the tab and its values.
            return
        panel = page.add("panel-lab", "")
        if bench.reader.question:
            add_question(form, panel, bench.reader)
        elif experiment.lab:
            add_data_controls(form, panel, experiment.lab.recording, bench.reader)
            MatchControls(form, panel, experiment, bench)
            ValueControls(form, panel, experiment, bench)
            self._results = ResultControls(form, panel, experiment, bench)

    def predictions(self) -> dict[str, str]:
        """The fit's predictions with their uncertainties, by name, for as long as the values are the fitted ones."""
        experiment = self._session.experiment
        fit = experiment.lab.fit if experiment.lab else None
        if not (fit and fit.system == experiment.system):
            return {}
        return {line.name: line.text for line in prediction_lines(fit, experiment.motion.units.of_theory)}

    def draw(self, panes: Sequence[Pane], with_numbers: bool) -> None:
        """Draw the lab's graphs if they are shown. The rms and the progress are updated only `with_numbers`."""
        if self._session.experiment.shows_lab:
            for pane, graph in zip(panes, self.graphs.graphs(), strict=True):
                pane.show(graph, self._session.room.theme)
            self.form.page.tell("labPresent", self.graphs.present)
            if self._captions and with_numbers:
                self._captions.update()
        if self._results and with_numbers:
            self._results.update()
