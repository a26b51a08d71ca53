"""`precess.show` in a real kernel, with no browser. `tests/browser/test_notebook.py` has JupyterLab."""

import base64
import json
import math
import re
import sys
from io import BytesIO

import numpy as np
import pytest
from kernel import ROOT, Kernel
from PIL import Image

import precess

pytestmark = pytest.mark.long

WIDGET = "application/vnd.jupyter.widget-view+json"
SPRING = 'precess.define(coordinates={{"x": 1}}, constants={{"k": {k}}}, lagrangian="x_dot^2/2 - k*x^2/2 - {extra}*x")'


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    with Kernel(tmp_path_factory.mktemp("kernel")) as started:
        started.run("import gc, sys, precess")
        yield started


def widget_of(result):
    return result.of_type("display_data")[0]["data"][WIDGET]["model_id"]


def pixels(content):
    return np.asarray(Image.open(BytesIO(base64.b64decode(content["data"]["image/jpeg"]))), dtype=float)


def count(kernel, class_name):
    return kernel.value(f"(gc.collect(), sum(type(one).__name__ == {class_name!r} for one in gc.get_objects()))[1]")


def test_outside_a_notebook_it_names_the_command_to_use():
    with pytest.raises(ValueError, match=r"not running in a notebook.*precess open FILE"):
        precess.show("top")


def test_a_missing_extra_gets_the_command_that_installs_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    with pytest.raises(ImportError, match=re.escape('pip install ".[notebook]"') + ".*%pip install anywidget`"):
        precess.show("top")


@pytest.mark.parametrize("code", ["precess.show('top')", "scene = precess.show(precess.Top())"])
def test_a_cell_gets_the_scene_once_with_a_small_picture(kernel, code):
    result = kernel.run(code)
    widget, still = result.of_type("display_data")
    assert WIDGET in widget["data"] and not result.of_type("execute_result") and not result.stream("stderr")
    assert pixels(still).std() > 5 and "Spinning top" in still["data"]["text/plain"]
    saved = [widget, still, *result.of_type("comm_open")]  # A notebook may save the widget's state too.
    assert len(json.dumps(saved)) < 80_000


def test_a_later_cell_can_show_the_same_scene(kernel):
    first = kernel.run("scene = precess.show('disk')")
    assert widget_of(kernel.run("scene")) == widget_of(first)


def test_a_file_is_shown_with_its_values_and_its_view(kernel):
    text = 'system = "top"\n[parameters]\nspin = 321\n[view]\nspeed = 0.5\n'
    (kernel.folder / "mine.toml").write_text(text)
    kernel.run("from pathlib import Path\nscene = precess.show(Path('mine.toml'), layout='view')")
    assert kernel.value("scene.system.spin") == 321
    assert view_told(kernel, widget_of(kernel.run("scene")))["layout"] == "view"


def first_frame(kernel, widget, view="a"):
    """The message that has the first frame of a new view."""
    kernel.tell(widget, kind="open", view=view, connection=1)
    result = kernel.tell(widget, kind="events", view=view, events=[], upTo=1, interval=0, isInSight=True)
    (frame,) = [message for message in result.messages if message["buffers"]]
    return frame


def view_told(kernel, widget):
    """What the first frame of a new view tells the page's scripts."""
    return dict(json.loads(bytes(first_frame(kernel, widget)["buffers"][0]))["tell"])


def test_the_run_so_far_is_the_motion_up_to_the_scenes_time(kernel):
    kernel.run(f"scene = precess.show({SPRING.format(k=1, extra=0)})\nscene.set(k=4)\nscene.seek(2.5)")
    t, x = kernel.value("[scene.run_so_far(dt=0.5)[name].tolist() for name in ('t', 'x')]")
    assert t == [0, 0.5, 1, 1.5, 2, 2.5] and x == pytest.approx(np.cos(2 * np.array(t)), abs=1e-9)
    assert kernel.value("[scene.t, scene.is_playing, scene.run_so_far()['t'][-1]]") == [2.5, False, 2.5]
    kernel.run("scene.play()\nscene.set(k=9)")
    assert kernel.value("[scene.t, scene.is_playing, scene.run_so_far()['x'].tolist()]") == [0, True, [1]]


def test_a_seek_stops_at_the_end_of_a_motion(kernel):
    kernel.run("scene = precess.show('projectile')\nscene.seek(100)")
    assert kernel.value("scene.t") == pytest.approx(kernel.value("precess.simulate(scene.system, 100).outcome.t"))


def test_an_interrupted_seek_leaves_the_scene_where_it_was_and_fit_to_go_on(kernel):
    widget = widget_of(kernel.run("scene = precess.show('top')\nscene.seek(1)"))
    result = kernel.attempt(
        "import signal, threading\n"
        "threading.Timer(0.1, signal.pthread_kill, [threading.main_thread().ident, signal.SIGINT]).start()\n"
        "scene.seek(3000)"
    )
    assert "KeyboardInterrupt" in result.error and kernel.value("[scene.t, scene.is_playing]") == [1, False]
    assert not first_frame(kernel, widget)["content"]["data"]["content"]["isMoving"]
    kernel.run("scene.seek(2)")
    assert view_told(kernel, widget)["t"] == 2


def test_a_long_cell_that_waits_for_the_scene_keeps_it_playing(kernel):
    first_frame(kernel, widget_of(kernel.run("scene = precess.show('top')")))  # This uses all of the view's credit.
    kernel.run(
        "import time, unittest.mock\n"
        "with unittest.mock.patch('scenes.hosts.pump.PLAYS_DURING_CELL', 0.01):\n"
        "    give_up = time.monotonic() + 30\n"
        "    while scene.t < 0.2 and time.monotonic() < give_up:\n"
        "        time.sleep(0.02)"
    )
    assert kernel.value("scene.t") >= 0.2


def test_another_system_can_take_the_scenes_place(kernel):
    widget = widget_of(kernel.run("scene = precess.show('top', layout='view')\nscene.system = precess.Top(spin=77)"))
    assert kernel.value("scene.system.spin") == 77 and view_told(kernel, widget)["layout"] == "view"
    kernel.run("scene.system = precess.load('chain').changed(N=3)\nscene.set(N=4)\nscene.set_view(layout='graph')")
    told = view_told(kernel, widget)
    assert (told["system"], told["layout"], kernel.value("scene.system.values['N']")) == ("chain", "graph", 4)


def test_a_change_from_python_renews_the_picture_once(kernel):
    (_, before) = kernel.run("scene = precess.show('top')").of_type("display_data")
    (after,) = kernel.run("for tilt in (1, 1.5, 2):\n    scene.set(theta0=tilt)").of_type("update_display_data")
    assert after["transient"] == before["transient"] and abs(pixels(after) - pixels(before)).mean() > 1
    assert not kernel.run("scene.t").of_type("update_display_data")


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("precess.show('topp')", "did you mean 'top'"),
        ("precess.show('missing.toml')", "missing.toml"),
        ("precess.show(precess.Top)", "Top()"),
        ("precess.show(precess.simulate(precess.Top(), 1))", ".system"),
        ("precess.show('top', spin=200)", "scene.set(spin="),
        ("precess.show('top', plots=['nothing'])", "nothing"),
        ("precess.show('top-sheet', speed=2)", "steps set their own view"),
        ("scene.set(spinn=1)", "did you mean 'spin'"),
        ("scene.set(mass=-1)", "mass"),
        ("scene.spin = 3", "scene.set(spin="),
        ("scene.t = 3", "scene.seek("),
        ("scene.system = 'disk'", "must be a system"),
        ("scene.seek(-1)", "t = -1"),
        ("scene.seek(1e12)", "too much work"),
        ("scene.set_view(sped=2)", "did you mean 'speed'"),
    ],
)
def test_bad_input_gets_a_message_and_changes_nothing(kernel, code, words):
    kernel.run("scene = precess.show('top')", cell="bad input")
    result = kernel.attempt(code)
    assert words in result.error and not result.of_type("display_data")
    assert kernel.value("[scene.system == precess.Top(), scene.t, scene.is_playing]") == [True, 0, True]


def test_a_doubtful_value_is_warned_of_at_the_users_line(kernel):
    kernel.run("scene = precess.show('top')")
    warning = kernel.run("scene.set(axial_inertia=0.002)").stream("stderr")
    assert "PrecessWarning" in warning and "has no effect" in warning and "scene.set(axial_inertia" in warning


def test_running_a_cell_again_frees_its_last_scene(kernel):
    def run_cell(number):
        kernel.run(f"precess.show({SPRING.format(k=1, extra=number)})", cell="again")

    run_cell(0)
    before = [count(kernel, name) for name in ("Session", "_Widget", "Layout")]
    for number in range(1, 6):
        run_cell(number)
    assert [count(kernel, name) for name in ("Session", "_Widget", "Layout")] == before


def test_one_cell_can_hold_several_scenes_and_an_ended_one_can_still_be_read(kernel):
    kernel.run("one, two = precess.show('top'), precess.show('disk')\none.seek(1)", cell="two")
    kernel.run("precess.show('top')", cell="two")
    assert kernel.value("[one.t, two.system.name, one.run_so_far()['t'][-1]]") == [1, "disk", 1]
    assert "has been run again" in kernel.attempt("one.play()").error


def test_only_the_last_few_scenes_whose_outputs_were_removed_are_kept(kernel):
    kernel.run("scenes = []")
    for _ in range(10):
        kernel.tell(widget_of(kernel.run("scenes.append(precess.show('disk'))")), kind="goodbye", view="a")
    assert [not kernel.attempt(f"scenes[{number}].pause()").error for number in (0, 1, 2, 9)] == [0, 0, 1, 1]


def test_an_unsaved_text_outlives_its_scene(kernel):
    widget = widget_of(kernel.run("scene = precess.show('top')", cell="draft"))
    view_told(kernel, widget)
    kernel.tell(
        widget, kind="events", view="a", events=[["draft", 'title = "Mine"']], upTo=1, interval=0, isInSight=True
    )
    said = kernel.run("precess.show('top')", cell="draft").stream("stdout")
    with open(re.search(r"“Mine” is kept in (.*)", said)[1]) as file:
        assert file.read() == 'title = "Mine"'


def test_a_title_stays_text(kernel):
    code = 'precess.show(precess.define(title=\'"><b>\', coordinates={"x": 1}, lagrangian="x_dot^2 - x^2"))'
    html = kernel.run(code).of_type("display_data")[1]["data"]["text/html"]
    assert "&quot;&gt;&lt;b&gt;" in html and "<b>" not in html


def test_the_notebooks_own_vpython_is_untouched(kernel):
    view_told(kernel, widget_of(kernel.run("precess.show('top')")))
    assert kernel.value("[name for name in sys.modules if 'vpython' in name or name == 'pkg_resources']") == []


@pytest.mark.parametrize("theirs", ["physics", "scenes"])
def test_a_students_own_module_hides_nothing_and_stays_theirs(tmp_path, theirs):
    (tmp_path / f"{theirs}.py").write_text("g = 10")
    with Kernel(tmp_path) as kernel:
        kernel.run("import sys\nsys.path.insert(0, '')")  # An installed Precess comes after the notebook's folder.
        shown = kernel.run(f"import precess, {theirs}\nscene = precess.show({SPRING.format(k=4, extra=0)})")
        assert view_told(kernel, widget_of(shown))["running"]
        kernel.run("scene.system = precess.Top(spin=500)\nscene.seek(1)")
        g, is_ours, phi = kernel.value(
            f"[{theirs}.g, type(scene.system) is precess.Top, scene.run_so_far()['phi'][-1]]"
        )
        assert (g, is_ours) == (10, True) and math.isclose(phi, 0.785, rel_tol=0.05)


def test_the_manuals_examples(kernel):
    (typed,) = re.findall(r"```toml\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)
    (kernel.folder / "elastic.toml").write_text(typed, "utf-8")
    for code in re.findall(r"```ipython\n(.*?)```", (ROOT / "docs/notebooks.md").read_text("utf-8"), re.S):
        assert not kernel.run(code).stream("stderr")
    assert kernel.value("[scene.t, scene.system.spin]") == [4, 200]
