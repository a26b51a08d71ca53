"""A plot is one list of series, which the page and the figures both draw."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from viewer import Viewer, session_of

from scenes import series
from scenes.declare import Quantity
from scenes.display.stage import graphs
from scenes.files.figures import plot_figure
from scenes.files.figures.sheet import Style
from scenes.series import Mark, Provenance, Series

POINTS = np.array([[0.1, 31.0], [0.2, 33.0], [0.4, 32.0]])
DATA = Series("data", Quantity("Video", "", "°", "lime"), Provenance.MEASURED, Mark.DOTS, POINTS)


@pytest.fixture
def with_data(monkeypatch):
    """Adds measured points to the list of every plot, and changes neither drawer."""
    for drawer in (graphs, plot_figure):
        monkeypatch.setattr(drawer, "plot_series", lambda *arguments: [*series.plot_series(*arguments), DATA])


def figure_of(motion, name, style):
    figure = Figure()
    plot_figure.draw_plot(figure, [plot_figure.Panel("", [motion])], plot_figure.Request(name, 0.5, None, style))
    return figure


def test_the_page_draws_measured_points_as_one_more_series(with_data):
    viewer = Viewer(session_of("top"))
    assert (viewer.live_feeds()["graph 0 data"][:, 1:] == POINTS).all()
    (source,) = (
        made["source"] for made in viewer.made.values() if made.get("source", {}).get("feed") == "graph 0 data"
    )
    assert source["axis"] == 0 and source["dotRadius"] > 0 and viewer.text("legend-0").endswith(" Video")


def test_a_figure_draws_measured_points_as_one_more_series(with_data):
    experiment = session_of("top").experiment
    figure = figure_of(experiment.motion, experiment.view.plots[0], Style(radians=True))
    _, dots = figure.axes[0].lines
    assert dots.get_xydata() == pytest.approx(POINTS * [1, np.pi / 180]) and dots.get_linestyle() == "None"
    assert "Video" in [text.get_text() for text in figure.subfigs[0].legends[0].get_texts()]


def test_the_page_and_a_figure_draw_the_same_effective_potential():
    viewer = Viewer(session_of("top"))
    viewer.use("menu", "plot-0", list(viewer.experiment.scene.plots).index("potential"))
    lines = figure_of(viewer.experiment.motion, "potential", Style()).axes[0].lines
    assert len(lines) == 3
    for number, line in enumerate(lines):
        np.testing.assert_array_equal(line.get_xydata(), viewer.live_feeds()[f"graph 0 well {number}"][:, 1:])


def test_a_quantity_that_is_merely_called_time_is_not_the_clock():
    plot = session_of("top").experiment.scene.plots["energies"]
    assert plot._replace(x=plot.x._replace(label="Zeit")).against_time
    assert not plot._replace(x=Quantity("Time", "", "s", "text")).against_time
