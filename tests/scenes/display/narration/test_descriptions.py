"""The descriptions that a page gets of real scenes, checked against closed forms."""

import json
import math
import re

import numpy as np
import pytest
from limits import open_sheet
from swings import NOISE, drop, swing_file, use
from typed import viewer_of
from viewer import Viewer, quick, session_of

from scenes.systems.catalogue import named, names

THROW = """
[system]
gravity = "g"
coordinates = { x = { value = "0 m", rate = "3 m/s" }, z = { value = "0 m", rate = "20 m/s", label = "Height" } }
constants = { m = "1 kg", g = "10 m/s^2" }
points = { ball = { mass = "m", at = ["x", 0, "z"] } }
events = { lands = { when = "z < 0", stop = true } }
draw = { ground = { wall = ["origin", [12, 0, 0]] }, tether = { string = ["origin", "ball"] } }
[system.show]
plots = ["z"]
"""


def description(viewer):
    viewer.send("narrate", "describe")
    assert not viewer.experiment.failure and not viewer.session.error
    return json.loads(json.dumps(viewer.state["description"], ensure_ascii=False).replace("\xa0", " "))


def look(viewer, **view):
    viewer.session.attempt(lambda: viewer.experiment.look(**view))
    viewer.settle()


def numbers(table):
    return np.array([[float(cell.replace("−", "-")) for cell in row] for row in table["rows"]])


def test_a_throw_is_described_as_its_parabola_goes():
    viewer = viewer_of(THROW)
    viewer.seek(5)
    told = description(viewer)
    parabola = "Height z rises from 0.0 m to 20.0 m at 2.00 s, and then falls to 0.0 m."
    assert told["picture"][0] == "Masses: ball. Walls and floors: ground. Strings: tether. Coordinates: x and Height."
    assert told["motion"][0].startswith("The motion has ended, at 4.0") and parabola in told["motion"][-1]
    graph = told["graphs"][0]
    assert graph["summary"][1:] == [parabola, "Lands: at 4.00 s."]
    assert graph["tables"][0]["headings"] == ["Time (s)", "Height z (m)"]
    t, z = numbers(graph["tables"][0]).T
    assert len(t) > 20 and z == pytest.approx(20 * t - 5 * t**2, abs=0.005)
    share = np.linspace(0, 1, len(heights := graph["tones"][0]["heights"]))
    assert heights == pytest.approx(4 * share * (1 - share), abs=0.005)


def test_a_file_can_describe_itself_and_the_text_is_limited():
    viewer = viewer_of(THROW + 'description = "A <b>ball</b> flies."')
    assert description(viewer)["picture"][0] == viewer.text("apparatus") == "A <b>ball</b> flies."
    with pytest.raises(ValueError, match="up to 600 characters"):
        viewer_of(THROW + f'description = "{"long " * 200}"')


def test_the_arrows_of_a_free_body_diagram_are_told_from_where_the_camera_is():
    viewer = Viewer(session_of("incline"))
    viewer.seek(0.1)  # The block slides up a slope that rises to the right.
    look(viewer, layers=frozenset({"block-free-body"}))
    arrows = dict(re.findall("“(.*?)” points (.*?)\\.", description(viewer)["picture"][-1]))
    assert (arrows["weight"], arrows["normal"], arrows["friction"]) == ("down", "up and left", "down and left")
    look(viewer, camera=viewer.experiment.view.camera._replace(azimuth=math.pi / 2))
    assert "“normal” points up and right" in description(viewer)["picture"][-1]


def test_a_labelled_ball_is_no_arrow():
    assert "arrow" not in str(description(Viewer(session_of("three-body")))["picture"])


def test_the_section_of_a_motion_of_period_two_has_two_places():
    viewer = Viewer(session_of("driven-pendulum", "period-2"))
    look(viewer, plots=("section", "phi"))
    viewer.seek(80)
    viewer.finish()
    assert description(viewer)["graphs"][0]["summary"][-1].endswith("The later dots lie in 2 places.")


def test_the_labs_graphs_are_described():
    viewer = Viewer(session_of("simple-pendulum"))
    viewer.send("run")
    drop(viewer, swing_file())
    use(viewer, "button", "lab-fit")
    data, residuals = description(viewer)["graphs"]
    assert (data["title"], residuals["title"]) == ("Data and model", "Residuals")
    assert [tone["name"] for tone in data["tones"]] == ["Data", "Model"]
    assert data["summary"][-1].endswith("The swings shrink.")
    assert numbers(residuals["tables"][0])[:, 1].std() == pytest.approx(math.degrees(NOISE), rel=0.3)


@pytest.mark.long
@pytest.mark.parametrize("name", names())
def test_every_system_describes_itself_and_each_of_its_plots(name):
    viewer = Viewer(session_of(name))
    assert not named(name).description.startswith(("Masses:", "The picture is a chart"))
    viewer.seek(0)
    assert description(viewer)["motion"][0].startswith("Paused at 0")
    viewer.seek(viewer.experiment.motion.pace.seconds)
    viewer.send("keep")
    look(viewer, layers=frozenset(quick(named(name).layers)))
    viewer.seek(viewer.experiment.motion.pace.seconds)
    viewer.send("narrate", "sound-on")
    assert 0 <= viewer.state["pitch"] <= 1
    plots = quick(named(name).plots)
    for pair in zip(plots[::2], [*plots[1::2], plots[0]], strict=False):
        look(viewer, plots=pair)
        graphs = description(viewer)["graphs"]
        assert len(graphs) == 2
        for graph in graphs:
            assert graph["title"] and not re.search(r"[\\{}]|\bnan\b|^ ", "\n".join(graph["summary"]), re.M), graph
            assert all(len(row) == len(table["headings"]) for table in graph["tables"] for row in table["rows"])
            assert all(tone["name"] and any(h is not None for h in tone["heights"]) for tone in graph["tones"])
            assert bool(graph["tables"]) == bool(graph["tones"]) == (len(graph["summary"]) > 1), graph["summary"]


SHEET = """
format = 2
hidden = ["g"]
allow = { tools = [] }
[[steps]]
system = "simple-pendulum"
question = "What is the period?"
ask = "number"
correct = "elliptic"
parameters = { theta = "12.345 deg", g = "4.321 m/s^2" }
view = { %s }
"""


def test_a_sheet_that_shows_only_the_picture_gets_no_numbers_but_the_clock():
    viewer = open_sheet(SHEET % 'layout = "view", readouts = []')
    viewer.seek(12)
    told = description(viewer)
    assert told["graphs"] == [] and "Angle θ goes up and down." in told["motion"][-1]
    assert not re.search(r"\d", told["motion"][-1].partition(":")[2])


def test_without_the_cursor_a_sheets_graph_is_told_only_as_finely_as_the_eye_reads_it():
    viewer = open_sheet(SHEET % 'layout = "graph", plots = ["theta"]')
    viewer.seek(12)
    (graph,) = description(viewer)["graphs"]
    assert graph["summary"][1] == "Angle θ goes up and down between −12.3° and 12.3°."
    assert all(re.fullmatch(r"−?\d+\.\d", angle) for _, angle in graph["tables"][0]["rows"])


def test_the_live_pitch_follows_the_first_readout_that_changes():
    viewer = viewer_of(THROW + 'readouts = ["energy", "z"]')
    viewer.send("narrate", "sound-on")
    assert viewer.state["announcement"]["text"] == "While the motion runs, the pitch follows Height z."
    for t in (1, 2, 3.5):
        viewer.seek(t)
        assert viewer.state["pitch"] == pytest.approx((20 * t - 5 * t**2) / 20, abs=0.002)
    viewer.send("narrate", "sound-off")
    assert viewer.state["pitch"] is None


def test_after_an_error_the_description_gives_the_error():
    viewer = Viewer(session_of("top"))
    viewer.session.fail(ValueError("it broke"))
    viewer.send("narrate", "describe")
    assert viewer.state["description"]["motion"] == ["Paused after an error: it broke. Press Reset to go on."]
