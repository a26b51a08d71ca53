"""The graph cursor, on motions whose values are known in closed form."""

import math

import pytest
from typed import viewer_of
from viewer import Viewer, session_of

# x = 0.5 cos(2 t), so the period is π.
SPRING = """
[system]
kinetic = "m x_dot^2 / 2"
potential = "k x^2 / 2"
coordinates = { x = "0.5 m" }
constants = { m = "1 kg", k = "4 N/m" }
plots.both = { y = ["x", "x_dot"] }
plots.phase = { x = "x", y = "x_dot" }
plots.period = { x = "k", formula = "2 pi sqrt(m / k)", over = ["1 N/m", "7 N/m"] }
show.graphs = "10 s"

[view]
plots = ["both", "phase"]
tools = ["cursor"]
"""
PER_PIXEL = [0.02, 0.005, 0.005]
A, B, DIFFERENCE = range(3)


@pytest.fixture
def viewer():
    viewer = viewer_of(SPRING)
    viewer.seek(9)
    return viewer


def point(viewer, mark, x, y, pane=0, reach=5, per_pixel=PER_PIXEL):
    viewer.send("measure", ["point", pane, mark, [x, y, y], per_pixel, reach, True])


def table(viewer, pane=0):
    """The rows of a graph's table. Each has a name, and then the texts for A, for B and for their difference."""

    def children(parent):
        return [key for key, element in viewer.elements.items() if element["parent"] == parent]

    rows = children(children(children(f"cursor-{pane}")[0])[0])
    return [[viewer.text(cell) for cell in children(row)] for row in rows if not viewer.properties[row, "hidden"]]


def column(viewer, which, pane=0):
    return [float(row[1 + which].replace("−", "-")) for row in table(viewer, pane)]


def test_marks_snap_to_peaks_so_that_their_difference_is_the_period(viewer):
    point(viewer, A, 3.1, 0.5)
    point(viewer, B, 6.35, 0.48)
    assert table(viewer) == [["Time (s)", "3.142", "6.283", "3.142"], ["x (m)", "0.5000", "0.5000", "0.0000"]]
    assert list(viewer.session.kit.cursor.moments.values()) == pytest.approx([math.pi, math.tau], abs=1e-6)
    assert column(viewer, B, pane=1) == [6.283, 0.5, 0]  # The other graph shows the same moments.


def test_a_mark_snaps_to_a_zero_and_otherwise_reads_the_motion_at_a_round_time(viewer):
    point(viewer, A, 0.75, 0)
    point(viewer, B, 1.203, -0.37)
    assert column(viewer, A) == pytest.approx([math.pi / 4, 0], abs=5e-4)
    assert column(viewer, B) == pytest.approx([1.2, 0.5 * math.cos(2.4)], abs=5e-5)
    point(viewer, A, 0.76, 0, reach=0)
    assert column(viewer, A)[0] == 0.76


def test_a_press_takes_the_nearest_curve_but_not_from_a_mark_that_is_nearly_as_near(viewer):
    point(viewer, A, 0.8, -1)
    assert table(viewer)[1][0].endswith("(m/s)") and column(viewer, A) == [0.785, -1]
    point(viewer, B, 1.34, 0.5 * math.cos(2.68))  # The two curves cross here.
    assert table(viewer)[1][0].endswith("(m/s)")
    viewer.send("measure", ["curve", 0, 1])
    assert table(viewer)[1][0] == "x (m)"


def test_a_mark_keeps_its_reading_when_the_graph_scrolls_past_and_goes_at_a_restart(viewer):
    point(viewer, A, 3.1, 0.5)
    viewer.seek(36)
    point(viewer, B, 34.5, 0.5)
    assert viewer.state["window0"][0] > 20 and column(viewer, DIFFERENCE) == [round(10 * math.pi, 3), 0]
    viewer.send("reset")
    assert viewer.state["cursor0"]["marks"] == [None, None]


def test_a_mark_cannot_pass_the_present(viewer):
    point(viewer, A, 9.8, 0.3)
    assert column(viewer, A)[0] == 9


def test_on_a_phase_plot_a_mark_takes_the_latest_pass(viewer):
    point(viewer, A, 0.5 * math.cos(1), -math.sin(1), pane=1, per_pixel=[0.005] * 3)
    t, x, rate = column(viewer, A, pane=1)
    assert t == pytest.approx(0.5 + math.tau, abs=0.005)
    assert (x, rate) == pytest.approx((0.5 * math.cos(2 * t), -math.sin(2 * t)), abs=6e-4)


def test_arrows_step_to_round_times_and_stop_at_a_zero_on_the_way(viewer):
    def step(direction, fine=False):
        viewer.send("measure", ["step", 0, A, direction, fine])
        return column(viewer, A)[0]

    assert [step(1) for _ in range(10)] == [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.785, 0.8]
    assert [step(1, fine=True), step(-1), step(-1), step(-1)] == [0.81, 0.8, 0.785, 0.7]


def test_it_reads_a_formulas_curve(viewer):
    viewer.session.attempt(lambda: viewer.experiment.look(plots=("period", "phase")))
    viewer.settle()
    point(viewer, A, 4, math.pi)
    viewer.send("measure", ["step", 0, B, 1, False])
    viewer.send("measure", ["step", 0, B, -1, True])
    assert column(viewer, A) == [4, 3.142]
    assert column(viewer, B) == pytest.approx([6.99, math.tau / 6.99**0.5], abs=5e-4)


def test_it_reads_the_greatest_height_of_a_throw():
    viewer = Viewer(session_of("projectile", "no-air"))
    viewer.send("tool", "cursor")
    viewer.seek(10)
    point(viewer, A, 2.1, 22, per_pixel=[0.015, 0.15, 0.15])
    upward = 30 * math.sin(math.pi / 4)
    assert column(viewer, A) == [round(upward / 9.81, 3), round(upward**2 / (2 * 9.81), 2)]
