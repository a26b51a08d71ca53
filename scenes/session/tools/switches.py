"""Says which measuring tools are offered and which are on, and switches them."""

from physics.translation import tr
from scenes.declare.view import CURSOR, RULER, STOPWATCH, TOOLS
from scenes.session.experiment import Experiment
from scenes.session.teaching.lesson import Teacher

NOT_ALLOWED = {
    STOPWATCH: tr("This sheet does not allow the stopwatch."),
    RULER: tr("This sheet does not allow the ruler."),
    CURSOR: tr("This sheet does not allow the graph cursor."),
}
NO_GRAPH = tr("This question shows no graph, so it has no cursor.")
NOT_TO_SCALE = tr("This view is a chart and is not to scale, so it has no ruler. Use the graph cursor instead.")


class Switches:
    """The view's setting `tools`, within what the drawing and a homework sheet allow."""

    def __init__(self, experiment: Experiment, teacher: Teacher) -> None:
        self._experiment, self._teacher = experiment, teacher

    @property
    def _has_graph(self) -> bool:
        return bool(self._experiment.view.panes) or self._experiment.shows_lab

    def _obstacle(self, tool: str) -> str:
        """Say why a tool is not offered. The text is empty if it is offered."""
        allowance = self._teacher.allowance
        if allowance and tool not in allowance.tools:
            return NOT_ALLOWED[tool]
        if allowance and tool == CURSOR and not self._has_graph:
            return NO_GRAPH
        return NOT_TO_SCALE if tool == RULER and not self._experiment.scene.drawing.is_to_scale else ""

    @property
    def offered(self) -> list[str]:
        return [tool for tool in TOOLS if not self._obstacle(tool)]

    def is_on(self, tool: str) -> bool:
        return tool in self._experiment.view.tools and not self._obstacle(tool)

    def switch(self, tool: str, on: bool) -> None:
        """Switch a tool on or off. The cursor brings the graphs with it, if none is shown."""
        experiment = self._experiment
        if obstacle := self._obstacle(tool):
            raise ValueError(obstacle)
        if tool == CURSOR and on and not self._has_graph:
            experiment.look(layout="both", derivation="")
        experiment.look(tools=experiment.view.tools | {tool} if on else experiment.view.tools - {tool})

    def flip(self, tool: str) -> None:
        self.switch(tool, not self.is_on(tool))
