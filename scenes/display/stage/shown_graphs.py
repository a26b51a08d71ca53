"""What a pane shows at present, for the tools that read it: the cursor, and the graph's description."""

from physics.translation import tr
from scenes.declare import Plot
from scenes.declare.chaos import dot_plot
from scenes.declare.quantities import TIME
from scenes.display.stage.graphs import Graph, Pane
from scenes.series import RunPoints
from scenes.session.experiment import Experiment

LAB_TITLES = tr("Data and model"), tr("Residuals")


def graph_in_sight(experiment: Experiment, pane: Pane, number: int) -> Graph | None:
    """What a pane shows, unless that is out of sight or belongs to a motion that has been replaced."""
    if not (pane.shown and (experiment.shows_lab or number < experiment.view.panes)):
        return None
    runs = [one.points for one in pane.shown.series if isinstance(one.points, RunPoints)]
    return None if runs and runs[0].motion is not experiment.motion else pane.shown


def plot_in_pane(experiment: Experiment, number: int) -> Plot:
    """The plot that gives a pane's title, and the names and units of its axes."""
    name, motion = experiment.view.plots[number], experiment.motion
    if experiment.shows_lab:
        return Plot(LAB_TITLES[number], motion.units.quantity(TIME), ())
    if motion.plots[name].dots:
        return dot_plot(experiment.scene, experiment.setup, motion.units, name).plot._replace(dots=True)
    return motion.plots[name]
