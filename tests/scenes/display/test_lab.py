"""The Lab tab and its graphs, worked through a tab's real frames."""

import base64
import json
import math
import re
import subprocess
import sys

import numpy as np
import pytest
from swings import DRAG, FIRST_TIME, LENGTH, NOISE, START, ZERO, drop, settle, swing, swing_file, table, use
from typed import PENDULUM
from viewer import Viewer, session_of

from physics import simulate
from physics.fitting.result import FitFailed
from physics.fitting.settings import Match
from scenes.files.scenarios import items, scenario
from scenes.hosts.assets import assets
from scenes.hosts.server import MAX_MESSAGE
from scenes.session import downloads
from scenes.session.handout import Handout
from scenes.session.session import Session
from scenes.systems import catalogue


@pytest.fixture
def empty():
    viewer = Viewer(session_of("simple-pendulum"))
    viewer.send("run")
    return viewer


@pytest.fixture
def viewer(empty):
    drop(empty, swing_file())
    return empty


@pytest.fixture
def fitted(viewer):
    use(viewer, "button", "lab-fit")
    assert not viewer.session.error
    return viewer


def is_offered(viewer, name):
    """Whether a widget of this name is on the page, in nothing that is hidden."""

    def is_shown(key):
        is_hidden = viewer.properties.get((key, "hidden"))
        return not is_hidden and (key not in viewer.elements or is_shown(viewer.elements[key]["parent"]))

    return any(is_shown(key) for key, element in viewer.elements.items() if element.get("data-name") == name)


def text_in(viewer, css):
    return viewer.text(next(key for key, element in viewer.elements.items() if css in element["class"].split()))


def estimates(viewer):
    markup = "".join(viewer.properties.get((key, "innerHTML"), "") for key in viewer.elements)
    return dict(reversed(re.findall(r'data-estimate="(.*?)">.*?<b>(.*?)</b>', markup)))


def number(text):
    return float(re.search(r"[\d.]+", text)[0])


def saved(viewer):
    viewer.send("save-scenario")
    return viewer.saved[f"{viewer.experiment.name}.toml"]


# Opening data


def test_the_lab_appears_with_data_and_leaves_with_them(empty):
    assert not is_offered(empty, "tab-lab") and not empty.state["showsLab"]
    drop(empty, swing_file())
    assert is_offered(empty, "tab-lab") and (empty.state["panel"], empty.state["showsLab"]) == ("lab", True)
    t, angle, _ = swing()
    assert empty.feeds["graph 0 data"][:, 1:] == pytest.approx(np.column_stack([t, np.degrees(angle)]), abs=1e-5)
    assert empty.feeds["graph 0 model"][[0, -1], 1] == pytest.approx([t[0], t[-1]])  # though nothing has played
    use(empty, "button", "lab-remove-data")
    assert not is_offered(empty, "tab-lab") and (empty.state["panel"], empty.state["showsLab"]) == ("main", False)
    empty.send("undo")
    assert is_offered(empty, "tab-lab") and empty.state["showsLab"]


@pytest.mark.long
def test_a_page_without_data_imports_none_of_the_lab():
    script = (
        "import sys; sys.path.append('tests/support'); from viewer import *; Viewer(session_of('top')).frames(3); "
        "print([name for name in sys.modules if '.lab.' in name or 'lab_' in name])"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"


def test_a_file_comes_whole_in_parts_and_a_part_out_of_order_is_ignored(empty):
    contents = swing_file().encode()
    first, second, last = (
        base64.b64encode(part).decode() for part in (contents[:999], contents[999:2000], contents[2000:])
    )
    for event in (["file-part", [0, first]], ["file-part", [5, second]], ["file-part", [999, second]]):
        empty.send(*event)
    empty.send("open", ["swing.csv", last, 2000])
    settle(empty)
    assert empty.experiment.lab.recording["angle"] == pytest.approx(swing()[1], abs=1e-7)


def test_the_pages_parts_fit_in_a_message():
    part = int(re.search(r"PART_BYTES = ([\d_]+)", assets()["controls/files.js"].decode())[1])
    assert len(json.dumps(base64.b64encode(bytes(part)).decode())) + 3 * 200_000 < MAX_MESSAGE


def test_pasted_cells_are_data_and_a_header_stays_text(empty):
    t, angle, _ = swing()
    cells = table(["t", "<img src=x onerror=f()>"], t, angle, separator="\t")
    empty.send("paste", ["", base64.b64encode(cells.encode()).decode()])
    settle(empty)
    use(empty, "winput", "lab-expression-1", "theta")
    assert empty.experiment.lab.recording.name == "Pasted cells" and empty.experiment.lab.settings.matches
    markup = [value for (_, name), value in empty.properties.items() if name == "innerHTML"]
    assert "<img" not in json.dumps([markup, empty.elements, empty.made])


def test_a_file_that_is_no_table_is_refused_and_the_data_stay(viewer):
    lab = viewer.experiment.lab
    drop(viewer, "Dear diary,\nno numbers today.\n", "notes.csv")
    assert viewer.session.error.startswith("notes.csv: ") and viewer.experiment.lab is lab


def test_the_page_asks_about_a_file_that_counts_frames(empty):
    _, angle, _ = swing()
    drop(empty, "frame,angle (rad)\n" + "".join(f"{k},{one:.5f}\n" for k, one in enumerate(angle)))
    assert empty.state["panel"] == "lab" and empty.experiment.lab is None and not empty.session.error
    use(empty, "winput", "lab-answer", "120")
    assert np.diff(empty.experiment.lab.recording.t) == pytest.approx(1 / 120)


def test_the_user_chooses_the_run_and_the_units(empty):
    t, angle, _ = swing()
    header = [f"{name} Run #{run}" for run in (1, 2) for name in ("Time (s)", "Angle (rad)")]
    drop(empty, table(header, t, angle, t, 10 * angle))
    use(empty, "menu", "lab-run", 1)
    assert empty.experiment.lab.recording.columns[0].values == pytest.approx(10 * angle, abs=1e-5)
    use(empty, "winput", "lab-unit-1", "deg")
    use(empty, "winput", "lab-time_unit", "min")
    recording = empty.experiment.lab.recording
    assert recording.columns[0].values == pytest.approx(np.radians(10 * angle), abs=1e-5)
    assert recording.t == pytest.approx(60 * t, abs=1e-3)


# Matches and the stretch


def test_a_match_takes_any_expression_and_a_bad_one_changes_nothing(viewer):
    assert [match.expression for match in viewer.experiment.lab.settings.matches] == ["theta"]
    use(viewer, "winput", "lab-expression-1", "-theta / 2")
    assert viewer.feeds["graph 0 model"][0, 2] == pytest.approx(-75)
    for wrong, named in (("thetta", "thetta"), ("bob_x", "is in m")):
        use(viewer, "winput", "lab-expression-1", wrong)
        assert named in viewer.session.error
        assert viewer.experiment.lab.settings.matches == (Match("angle", "-theta / 2"),)


def test_a_fixed_zero_follows_its_match_when_another_is_removed(empty):
    t, angle, turning = swing()
    drop(empty, table(["t (s)", "angle (rad)", "gyro (rad/s)"], t, angle, turning))
    use(empty, "button", "lab-add-match")
    use(empty, "button", "lab-fit")
    assert "no quantity of the model yet" in empty.session.error
    use(empty, "winput", "lab-expression-2", "theta_dot")
    use(empty, "checkbox", "free-zero2", False)
    use(empty, "button", "lab-remove-1")
    settings = empty.experiment.lab.settings
    assert (settings.matches, settings.fixed) == ((Match("gyro", "theta_dot"),), ("zero1",))


def test_a_drag_chooses_the_stretch_and_the_model_starts_there(viewer):
    viewer.send("stretch", [17.5032, 14.0011])
    settle(viewer)
    assert viewer.experiment.lab.settings[-2:] == (14, 17.5)
    assert viewer.feeds["graph 0 data"][[0, -1], 1] == pytest.approx([14, 17.5])
    assert len(viewer.feeds["graph 0 data"]) + len(viewer.feeds["graph 0 unused"]) == len(swing()[0])
    viewer.send("go-to", 15.5)
    assert (viewer.experiment.playback.t, viewer.state["labPresent"]) == pytest.approx((1.5, 15.5))
    use(viewer, "button", "lab-zoom-in")
    assert viewer.feeds["graph 0 unused"][[0, -1], 1] == pytest.approx([14, 17.5], abs=0.2)
    use(viewer, "winput", "lab-from", "30")
    assert "no rows" in viewer.session.error and viewer.experiment.lab.settings.since == 14
    use(viewer, "button", "lab-use-all")
    assert viewer.feeds["graph 0 model"][0, 1] == FIRST_TIME


def test_the_scenes_own_plot_shows_the_data_on_the_models_clock(viewer):
    use(viewer, "menu", "lab-graph", 1)
    assert not viewer.state["showsLab"]
    assert viewer.feeds["graph 0 data 0"][:, 1] == pytest.approx(swing()[0] - FIRST_TIME, abs=1e-5)
    use(viewer, "button", "tab-lab")
    use(viewer, "checkbox", "energy-bars", True)
    assert viewer.state["showsLab"]


def test_a_scenes_plot_is_never_shown_twice_and_a_button_leads_back(viewer):
    assert viewer.experiment.view.plots == ("theta", "phase") and not is_offered(viewer, "lab-graphs")
    use(viewer, "menu", "lab-graph", 2)
    assert viewer.experiment.view.plots == ("phase", "theta") and len(viewer.feeds["graph 0 data 0"])
    use(viewer, "button", "lab-graphs")
    assert viewer.state["showsLab"]


def test_a_stretch_that_is_dragged_in_a_close_up_fills_the_graph(viewer):
    use(viewer, "button", "lab-zoom-in")
    viewer.send("stretch", [12.5, 13.5])
    assert viewer.session.bench.zoom.span == pytest.approx((12.5, 13.5), abs=0.05)
    use(viewer, "button", "lab-use-all")
    assert viewer.session.bench.zoom.span == (12, 20)


def test_data_that_end_before_the_present_moment_are_played_from_their_start(empty):
    empty.experiment.playback.seek(30)
    empty.settle()
    assert empty.experiment.playback.t == 30
    drop(empty, swing_file())
    assert empty.state["labPresent"] == FIRST_TIME


def test_the_axis_reaches_a_model_that_is_far_from_the_data(empty):
    t, angle, _ = swing()
    drop(empty, table(["t (s)", "angle (deg)"], t, 180 + angle))
    low, high = empty.tab._lab.graphs.graphs()[0].layout["yWithin"]
    assert low < 150 < 181 < high


# Fitting


def test_by_hand_the_rms_falls_to_the_noise(viewer):
    for name, value in {"l": f"{LENGTH}", "b": f"{DRAG}", "theta": f"{START} rad", "zero1": "0"}.items():
        use(viewer, "winput", f"lab-{name}", value)
    assert number(text_in(viewer, "live-rms")) == pytest.approx(math.degrees(math.hypot(ZERO, NOISE)), rel=0.03)
    use(viewer, "winput", "lab-zero1", f"{ZERO} rad")
    assert number(text_in(viewer, "live-rms")) == pytest.approx(math.degrees(NOISE), rel=0.15)


def test_fit_finds_the_values_and_can_be_left_returned_to_and_undone(fitted):
    experiment, found = fitted.experiment, estimates(fitted)
    assert re.fullmatch(r"0\.6\d+ ± 0\.000\d+\xa0m", found["l"]) and number(found["l"]) == pytest.approx(
        LENGTH, rel=1e-3
    )
    assert experiment.system.values["b"] == pytest.approx(DRAG, rel=0.03)
    assert text_in(fitted, "live-rms") == f"rms {found['angle']}" and not is_offered(fitted, "lab-back-to-fit")
    fitted.use("button", "tab-theory")
    assert found["small_angle"] in fitted.texts().values()
    use(fitted, "button", "tab-lab")
    use(fitted, "slider", "lab-l", 900)
    assert is_offered(fitted, "lab-back-to-fit")
    use(fitted, "button", "lab-back-to-fit")
    assert experiment.system == experiment.lab.fit.system
    for _ in range(3):
        fitted.send("undo")
    assert experiment.system == experiment.kind() and experiment.lab.fit is None


@pytest.mark.parametrize("event", [("button", "lab-cancel", None), ("winput", "lab-g", "9.8")])
def test_a_fit_is_cancelled_by_its_button_or_by_a_change(viewer, event):
    viewer.tab.receive([[viewer.widgets("button")["lab-fit"], None]])
    assert viewer.session.bench.fitting
    use(viewer, *event)
    assert viewer.experiment.lab.fit is None and viewer.experiment.system.values["l"] == 1
    assert is_offered(viewer, "lab-fit")


def test_a_fit_that_fails_says_so_and_changes_nothing(viewer, monkeypatch):
    def failing(*_):
        yield 0.5
        raise FitFailed("The fit has failed: the model cannot follow the data.")

    monkeypatch.setattr("scenes.session.lab.bench.fitting", failing)
    before = viewer.experiment.lab, viewer.experiment.system
    use(viewer, "button", "lab-fit")
    assert "failed" in viewer.session.error and "cannot follow" in viewer.session.error
    assert viewer.session.error.count("has failed") == 1
    assert (viewer.experiment.lab, viewer.experiment.system) == before


@pytest.mark.long
def test_the_mass_gets_no_number_and_drag_beats_no_drag(viewer):
    use(viewer, "checkbox", "free-b", False)
    use(viewer, "button", "lab-fit")
    use(viewer, "button", "lab-keep")
    use(viewer, "checkbox", "free-b", True)
    use(viewer, "checkbox", "free-m", True)
    use(viewer, "button", "lab-fit")
    assert estimates(viewer)["m"] == "not determined"
    assert text_in(viewer, "verdict").startswith("The second model is better")


def test_a_drag_that_is_unticked_is_said_to_keep_its_value(fitted):
    use(fitted, "checkbox", "free-l", False)
    assert not fitted.session.notice
    use(fitted, "checkbox", "free-b", False)
    assert "“Drag” keeps its fitted value" in fitted.session.notice


@pytest.mark.long
def test_a_kept_fit_of_another_system_is_saved_and_compared_again(fitted):
    use(fitted, "button", "lab-keep")
    use(fitted, "button", "system-lab-pendulum")
    for name, is_free in {"l": True, "b": False, "c": True, "mu": False}.items():
        use(fitted, "checkbox", f"free-{name}", is_free)
    use(fitted, "button", "lab-fit")
    verdict = text_in(fitted, "verdict")
    again = Viewer(Session(scenario.loads(saved(fitted), "mine.toml")))
    settle(again)
    assert verdict.startswith("The first model is better") and text_in(again, "verdict") == verdict
    assert not fitted.session.notice


def test_a_kept_fit_can_be_undone_and_stays_only_with_its_data(fitted):
    bench, values = fitted.session.bench, fitted.experiment.lab.fit.values
    use(fitted, "button", "lab-keep")
    use(fitted, "button", "lab-forget")
    fitted.send("undo")
    drop(fitted, swing_file())
    assert bench.kept_fit.values == values and bench.kept_fit.recording is fitted.experiment.lab.recording
    drop(fitted, swing_file(duration=4))
    assert bench.kept_fit is None


@pytest.mark.long
def test_a_kept_fit_stays_through_the_steps_of_the_lesson():
    viewer = Viewer(Session(scenario.load(catalogue.lessons()["lab-pendulum"])))
    use(viewer, "button", "lab-fit")
    use(viewer, "button", "lab-keep")
    values = viewer.experiment.lab.fit.values
    while viewer.session.teacher.lesson.number < 2:
        viewer.send("click", 1)
    assert viewer.experiment.lab.fit is None and viewer.experiment.lab.kept.values == values


@pytest.mark.long
def test_a_chaotic_fit_is_drawn_in_pieces_with_its_restarts():
    viewer = Viewer(session_of("double-pendulum"))
    viewer.send("run")
    run, noise = simulate(viewer.experiment.system, 20, dt=0.02), np.random.default_rng(2).normal(0, 0.005, (2, 1001))
    names = [name.removesuffix("0") for name in viewer.experiment.kind.starts() if "dot" not in name]
    drop(viewer, table(["t (s)", *(f"{name} (rad)" for name in names)], run["t"], *([run[n] for n in names] + noise)))
    use(viewer, "button", "lab-fit")
    assert len(viewer.feeds["graph 0 restarts"]) == len(viewer.experiment.lab.fit.restarts) > 0
    assert number(text_in(viewer, "live-rms")) == pytest.approx(math.degrees(0.005), rel=0.15)


@pytest.mark.long
@pytest.mark.parametrize("name", catalogue.names())
def test_the_data_stay_and_are_drawn_over_every_system(viewer, name):
    recording = viewer.experiment.lab.recording
    viewer.use("button", f"system-{name}")
    settle(viewer)
    assert viewer.experiment.name == name and viewer.experiment.lab.recording is recording
    assert len(viewer.feeds["graph 0 data"]) == len(recording.t) and is_offered(viewer, "lab-fit")
    for plot in viewer.experiment.scene.plots:
        viewer.session.attempt(lambda plot=plot: viewer.experiment.look(plots=(plot, plot)))
        viewer.frames(1, 0)
    assert not viewer.session.error


# Files


def test_save_keeps_the_data_the_matches_and_the_result(fitted):
    found, lab = estimates(fitted), fitted.experiment.lab
    text = saved(fitted)
    launched, other = Viewer(Session(scenario.loads(text, "mine.toml"))), Viewer(session_of("top"))
    drop(other, text, "mine.toml")
    for again in (launched, other):
        settle(again)
        assert again.state["panel"] == "lab" and estimates(again) == found
        assert again.experiment.lab.settings == lab.settings and not is_offered(again, "lab-back-to-fit")
        assert np.array_equal(again.experiment.lab.recording["angle"], lab.recording["angle"])


def test_apply_keeps_the_data_out_of_the_editor_and_save_puts_them_back(viewer):
    viewer.use("button", "edit-copy")
    use(viewer, "winput", "lab-expression-1", "-theta")
    viewer.send("draft", viewer.state["draft"].replace('"1 kg"', '"2 kg"'))
    viewer.send("apply")
    assert viewer.experiment.system.values["m"] == 2 and "[data]" not in viewer.state["draft"]
    again = scenario.loads(saved(viewer), "mine.toml")
    assert again.lab.settings.matches == (Match("angle", "-theta"),) and len(again.lab.recording.t) == len(swing()[0])


def test_a_data_table_that_is_typed_moves_to_the_lab(empty):
    empty.send("new-system")
    empty.send("draft", f"{PENDULUM}\n[data]\nrows = '''\n{swing_file()}'''\n")
    empty.send("apply")
    assert "[data]" not in empty.state["draft"] and len(empty.experiment.lab.recording.t) == len(swing()[0])


@pytest.mark.parametrize("edit", [('"theta" }', '"bob_x" }'), ("[data]", "[data]\nfrom = 15\nto = 14")])
def test_a_file_whose_match_or_stretch_does_not_suit_still_opens(viewer, edit):
    drop(viewer, saved(viewer).replace(*edit), "mine.toml")
    assert viewer.session.notice and not viewer.session.error
    assert [match.expression for match in viewer.experiment.lab.settings.matches] == ["theta"]


def test_a_lesson_shows_its_data_in_each_step_and_takes_them_away(viewer):
    data = saved(viewer).partition("[data]")[2]
    steps = '[[steps]]\nquestion = "Fit it."\n[[steps]]\nquestion = "Look."\nview.plots = ["phase", "theta"]\n'
    lesson = Viewer(Session(scenario.loads(f'format = 2\nsystem = "simple-pendulum"\n{steps}[data]{data}', "a.toml")))
    assert (lesson.state["panel"], lesson.state["showsLab"]) == ("lab", True)
    while lesson.session.teacher.lesson.number == 0:
        lesson.send("click", 1)
    assert not lesson.state["showsLab"] and len(lesson.feeds["graph 1 data 0"]) == len(swing()[0])
    drop(lesson, 'system = "top"', "top.toml")
    assert lesson.experiment.lab is None


def test_a_published_page_has_the_data_and_knows_what_a_link_lacks(viewer):
    published = []
    downloads.page(viewer.experiment, viewer.session.teacher, lambda some: published.extend(some) or "").result()
    top = items.of_scenario(scenario.loads('system = "top"', "top"), "top")
    handout = Handout([*published, top])
    student = Viewer(Session(handout.scenario(handout.items[0]), handout=handout))
    assert student.state["showsLab"] and not (student.state["linkLacksLab"] or student.state["labIsUnsaved"])
    use(student, "winput", "lab-from", "13")
    assert student.state["linkLacksLab"] and student.state["labIsUnsaved"]
    saved(student)
    assert student.state["linkLacksLab"] and not student.state["labIsUnsaved"]
    use(student, "button", "system-top")
    assert student.experiment.lab is None
    use(student, "button", "system-simple-pendulum")
    assert student.experiment.lab.settings.since == 13
