"""Where the measuring tools are offered, and that they work wherever they are."""

import subprocess
import sys

import pytest
from typed import viewer_of
from viewer import Viewer, quick, session_of

from scenes.declare.view import TOOLS
from scenes.files.scenarios import scenario
from scenes.files.scenarios.saving import dumps
from scenes.systems.catalogue import named, names

CHART = '[system]\nkinetic = "x_dot^2 / 2"\npotential = "x^2 / 2"\ncoordinates = { x = 1 }'
SHEET = """
system = "simple-pendulum"
allow = { tools = ["stopwatch", "cursor"] }

[[steps]]
question = "What is the period?"
"""


def offered(viewer, prefix):
    """The tools whose tick boxes are in sight."""
    boxes = {one["data-name"]: one for one in viewer.elements.values() if "data-name" in one}
    own = {tool: boxes[f"{prefix}-{tool}"] for tool in TOOLS if f"{prefix}-{tool}" in boxes}
    return [tool for tool, box in own.items() if not viewer.properties[box["parent"], "hidden"]]


def test_the_show_tab_switches_them_and_save_writes_only_those_that_are_on():
    viewer = Viewer(session_of("top"))
    assert "tools" not in dumps(viewer.experiment.setup)
    viewer.use("button", "tab-show")
    viewer.use("checkbox", "tool-ruler", True)
    assert offered(viewer, "tool") == list(TOOLS) and viewer.state["ruler"]
    assert 'tools = ["ruler"]' in dumps(viewer.experiment.setup)
    viewer.send("tool", "ruler")
    assert viewer.state["ruler"] is None


@pytest.mark.parametrize(
    ("text", "message"),
    [("format = 1\nview.tools = ['ruler']", "format 1 has no key 'tools'"), ("view.tools = ['rular']", "'ruler'")],
)
def test_a_mistake_in_a_file_is_named(text, message):
    with pytest.raises(ValueError, match=message):
        scenario.loads(f"system = 'top'\n{text}".encode(), "a.toml")


def test_a_chart_has_no_ruler():
    viewer = viewer_of(CHART)
    viewer.use("button", "tab-show")
    viewer.send("tool", "ruler")
    assert offered(viewer, "tool") == ["stopwatch", "cursor"]
    assert "not to scale" in viewer.text("message-text") and not viewer.experiment.view.tools


def test_the_cursor_brings_the_graphs_with_it():
    viewer = viewer_of("system = 'top'\nview.layout = 'view'")
    viewer.send("tool", "cursor")
    assert viewer.experiment.view.layout == "both" and viewer.state["cursor0"]


def test_a_sheet_offers_its_own_tools_on_the_values_tab_and_refuses_the_others():
    viewer = viewer_of(SHEET)
    assert offered(viewer, "sheet-tool") == ["stopwatch", "cursor"]
    viewer.use("checkbox", "sheet-tool-cursor", True)
    viewer.send("tool", "ruler")
    assert viewer.text("message-text") == "This sheet does not allow the ruler."
    assert viewer.experiment.view.tools == {"cursor"}
    viewer = viewer_of(SHEET.replace('"stopwatch", ', ""))
    viewer.send("measure", ["press", "start", 0])
    assert "does not allow the stopwatch" in viewer.text("message-text") and not viewer.session.kit.stopwatch.running


@pytest.mark.parametrize(
    "command",
    [
        None,
        [],
        ["press", "start", "now"],
        ["press", "start", float("nan")],
        ["aim", 2, [0, 0, 5], [0, 0, -1], 0],
        ["aim", 0, [0, 0], [0, 0, -1], 0],
        ["point", 0, 0, [1, 1, 1], [0, 0, 0], 5, True],
        ["point", 0, 0, [float("inf"), 1, 1], [1, 1, 1], 5, True],
        ["step", 5, 0, 1, False],
    ],
)
def test_a_command_that_the_page_would_not_send_is_ignored(command):
    viewer = viewer_of(f"system = 'simple-pendulum'\nview.tools = {list(TOOLS)}")
    before = viewer.session.version
    viewer.send("measure", command)
    assert viewer.session.version == before


@pytest.mark.long
def test_their_code_is_not_imported_while_they_are_off():
    code = (
        "import sys; sys.path.append('tests/support'); from viewer import Viewer, session_of; "
        "Viewer(session_of('top')).frames(3); print([name for name in sys.modules if '.tools.' in name])"
    )
    imported = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert imported.strip() == "['scenes.session.tools.switches']"


@pytest.mark.long
@pytest.mark.parametrize("name", names())
def test_they_work_on_every_system_and_every_plot(name):
    viewer, scene = Viewer(session_of(name)), named(name)
    experiment = viewer.experiment
    viewer.session.attempt(lambda: experiment.look(tools=frozenset(TOOLS), layers=frozenset(quick(scene.layers))))
    for t in (0, 0.7 * experiment.motion.pace.seconds):
        viewer.seek(t)
        viewer.send("measure", ["hop", 0])
        assert not scene.drawing.is_to_scale or viewer.state["ruler"]["snapped"][0]
        for plot in quick(scene.plots):
            viewer.session.attempt(lambda plot=plot: experiment.look(plots=(plot, plot), layout="graph"))
            viewer.settle()
            viewer.tab.receive(
                [
                    ["measure", ["point", 0, 0, [0.3, 0.1, 0.1], [0.01] * 3, 5, True]],
                    *[["measure", ["step", 0, 1, -1, False]]] * 2,
                    ["measure", ["curve", 0, 1]],
                ]
            )
            viewer.settle()
            assert not viewer.session.error, plot
            assert viewer.text("obstacle-0") or len(viewer.state["cursor0"]["spoken"]) == 2, plot
