"""A step of a sheet offers only what it allows, and refuses everything else by whatever way it is asked for."""

import base64
import math
import re

import numpy as np
import pytest
from limits import open_sheet

from scenes.display.stage.painter import to_view
from scenes.files.homework.stripping import as_sheet
from scenes.files.scenarios import scenario
from scenes.series import Provenance
from scenes.session.teaching.lesson import ANSWER, RUNNING
from scenes.systems.catalogue import lessons

TOP = """
format = 2
system = "top"
view = { layout = "view", layers = ["tip-trail"] }
allow = { tools = [] }

[[steps]]
question = "Nothing is allowed."

[[steps]]
question = "Some things are."
answer = "So it is."
formulas = ["nutation_period"]
reveal = { layout = "graph", plots = ["energies"], readouts = ["energy"] }
view = { readouts = ["theta"] }
allow = { sliders = ["theta0", "radius"], readouts = ["theta", "phi"], plots = ["tilt"], layers = ["strobe"] }

[[steps]]
question = "So are some tabs."
allow = { sliders = ["spin"], plots = ["tilt", "path"], layers = ["twin"], tabs = ["show", "compare", "file"] }
"""


@pytest.fixture(params=[True, False], ids=["published", "installed"])
def page(request):
    return open_sheet(TOP, request.param)


def state_of(page):
    session = page.session
    return (
        page.experiment.setup,
        page.experiment.motion,
        page.experiment.kept,
        session.room.panel,
        session.teacher.lesson,
    )


def is_refused(page, what, value=None):
    before = state_of(page)
    page.send(what, value)
    return state_of(page) == before and "sheet" in page.session.refusal


def test_a_step_that_allows_nothing_offers_nothing(page):
    assert page.offered("slider", "main-controls") == page.offered("checkbox", "main-controls") == []
    assert page.offered("button", "tabs") == page.offered("menu", "presets") == page.offered("menu", "lessons") == []
    assert page.offered("button", "more-values") == page.offered("button", "more-readouts") == []
    assert page.readouts() == {} and page.state["grips"] == []
    assert {"values", "presets", "compare", "layouts", "grips"} <= set(page.state["withheld"])


def test_keys_and_hidden_buttons_are_refused(page):
    for command in ("preset", "keep", "layout"):
        assert is_refused(page, command), command
    for tab in ("show", "theory", "compare", "all"):
        assert is_refused(page, page.widgets("button")[f"tab-{tab}"]), tab
    page.send("readouts")
    assert page.readouts() == {}


def test_the_camera_the_speed_the_time_and_the_theme_stay_free(page):
    for command, value in [("camera", [1, 0.5, 2]), ("speed", 1), ("step", 1), ("theme", None)]:
        page.send(command, value)
        assert not page.session.error
    view = page.experiment.view
    assert (view.camera.zoom, view.speed, page.session.room.theme) == (2, 2, "light") and page.experiment.playback.t > 0


def test_what_is_allowed_can_be_reached_without_the_show_tab(page):
    page.go_to(2)
    assert page.offered("slider", "main-controls") == ["theta0", "radius"]
    assert page.offered("checkbox", "main-controls") == ["strobe"]
    page.use("button", "all-readouts")
    assert list(page.readouts()) == ["theta", "phi"]
    page.use("menu", "layout", 1)
    assert page.experiment.view.shown_plots == ("tilt",)
    layouts = []
    for _ in range(4):
        page.send("layout")
        layouts.append(page.experiment.view.layout)
    assert layouts == ["view", "graph"] * 2 and not page.session.error


def test_a_typed_value_must_be_within_the_sliders_ends(page):
    page.go_to(3)
    _, most = page.session.teacher.allowance.sliders["spin"]
    page.use("winput", "spin", f"{most} rad/s")
    assert page.experiment.system.spin == most
    assert is_refused(page, page.widgets("winput")["spin"], f"{most + 1} rad/s")
    assert "“Spin" in page.session.refusal and f"{most:g}\xa0rad/s" in page.session.refusal


def test_a_slider_from_another_step_does_nothing(page):
    page.go_to(3)
    stale = page.widgets("slider")["spin"]
    page.go_to(2)
    before = state_of(page)
    page.send(stale, 900)
    assert state_of(page) == before


def test_any_action_that_leads_too_far_is_taken_back(page):
    page.go_to(2)
    page.seek(0.3)
    experiment, before = page.experiment, state_of(page)
    for action in (
        lambda: experiment.use(experiment.system.changed(spin=10.0)),
        lambda: experiment.look(readouts=("energy",)),
        lambda: experiment.show_layer("twin", True),
        lambda: experiment.look(layout="graph", plots=("tilt", "path"), layers=frozenset(["tilt-circles"])),
        lambda: page.session.teacher.launch("steady-precession"),
    ):
        page.session.attempt(action)
        assert page.session.refusal and state_of(page) == before and experiment.playback.t == 0.3


def test_a_drag_moves_only_what_has_a_slider(page):
    page.go_to(2)
    before, (_, tip) = page.experiment.system, page.state["grips"][0]
    target = np.linalg.norm(tip) * np.array([0, math.sin(0.4), math.cos(0.4)])
    page.send("drag", [to_view(target * 3), to_view(-target / np.linalg.norm(target)), 0])
    after = page.experiment.system
    assert [name for name in after.values if after.values[name] != before.values[name]] == ["theta0"]
    page.go_to(3)
    assert page.state["grips"] == []


def test_a_reveal_allows_its_own_view_and_formulas_until_it_is_left(page):
    page.go_to(2, RUNNING)
    assert not page.cards()
    page.go_to(2, ANSWER)
    assert page.experiment.view.shown_plots == ("energies",) and list(page.readouts()) == ["energy"]
    assert page.state["panel"] == "theory" and page.cards() == ["nutation_period"]
    assert page.offered("button", "launches") == [] and is_refused(page, page.widgets("button")["all-formulas"])
    page.send("dismiss")
    page.send("click", -1)
    assert page.state["panel"] == "main" and not page.session.error
    assert "energy" not in page.readouts() and page.experiment.view.shown_plots == ()


def test_undo_carries_nothing_into_a_step_that_does_not_allow_it(page):
    page.go_to(3)
    page.use("menu", "layout", 0)
    assert set(page.experiment.view.shown_plots) == {"tilt", "path"}
    page.send("keep")
    page.send("undo")
    assert page.session.teacher.lesson.number == 0 and not page.session.error
    assert page.experiment.view.shown_plots == () and not page.experiment.kept


def test_a_twin_does_not_bring_in_a_plot_that_is_not_allowed(page):
    page.go_to(3)
    page.use("menu", "layout", 0)
    page.use("checkbox", "twin", True)
    assert page.experiment.motion.twin and set(page.experiment.view.shown_plots) == {"tilt", "path"}


@pytest.mark.parametrize(
    "fields",
    [
        "step=1&set.spin=50",
        "step=3&set.spin=1e5",
        "step=3&set.spin=2 x sleeping_threshold",
        "step=2&view.readouts=energy",
        "step=2&view.layout=both",
        "step=2&view.layers=tilt-circles",
        "step=2&kept=2",
        "step=3&kept=2&kept.mass=1",
        "step=3&view.layers=twin&view.twin=phi0",
        "system=top",
    ],
)
def test_a_link_cannot_ask_for_more(fields):
    page = open_sheet(TOP)
    before = state_of(page)
    page.send("link", f"{fields}&open=sheet")
    assert state_of(page) == before and page.session.refusal.startswith("This link cannot be opened")


def test_a_link_to_what_is_allowed_comes_back_the_same():
    page, other = open_sheet(TOP), open_sheet(TOP)
    page.go_to(3)
    page.use("winput", "spin", "120")
    page.send("keep")
    page.use("winput", "spin", "130")
    other.send("link", page.state["link"])
    assert (other.experiment.system.spin, other.experiment.kept.motion.system.spin) == (130, 120)


def test_only_the_installed_program_can_leave_a_sheet():
    published, installed = open_sheet(TOP), open_sheet(TOP, is_published=False)
    for page in (published, installed):
        page.session.attempt(page.session.teacher.leave)
        page.settle()
    assert published.session.teacher.lesson and "cannot be left" in published.session.refusal
    assert installed.state["withheld"] == [] and "tab-theory" in installed.offered("button", "tabs")
    installed.send("preset")
    assert not installed.session.error


def test_files_need_the_file_tab_except_in_the_installed_program():
    published, installed = open_sheet(TOP), open_sheet(TOP, is_published=False)
    own = ["mine.toml", base64.b64encode(b'system = "disk"').decode()]
    for command, value in [("save-scenario", None), ("save-data", None), ("open", own)]:
        assert is_refused(published, command, value), command
    assert not published.saved and "files" in published.state["withheld"]
    published.go_to(3)
    for page in (published, installed):
        page.send("save-scenario")
        assert scenario.loads(page.saved["top.toml"], "saved").setup.system == page.experiment.system
        assert is_refused(page, "paste", ["", base64.b64encode(b"t,x\n0,1\n1,2\n").decode()])


THROW = """
format = 2
system = "projectile"
parameters = { c = 0 }
[[steps]]
question = "Watch."
allow = { tabs = %s }
"""


@pytest.mark.parametrize(("tabs", "has_results"), [("[]", False), ('["theory"]', True)])
def test_the_results_at_the_end_need_the_theory_tab(tabs, has_results):
    page = open_sheet(THROW % tabs)
    page.seek(60)
    assert bool(re.search(r"It ends at [\d.]+\ss: Lands\.$", page.text("ending"))) == has_results
    assert has_results or page.text("ending") == "It ends here: Lands."
    assert ("<b>" in page.properties["ending", "innerHTML"]) == has_results


def test_a_predicted_curve_waits_for_the_answer(monkeypatch):
    page = open_sheet("""
        format = 2
        system = "simple-pendulum"
        view = { layout = "graph", plots = ["phase"] }
        [[steps]]
        allow = { tools = [] }
        answer = "It is the separatrix."
    """)
    drawn = []
    monkeypatch.setattr(page.tab._panes[0], "show", lambda graph, theme: drawn.append(graph.series))
    for stage, is_predicted in [(RUNNING, False), (ANSWER, True)]:
        page.go_to(1, stage)
        assert any(one.provenance is Provenance.PREDICTED for one in drawn[-1]) == is_predicted


@pytest.mark.long
def test_a_sheet_with_data_shows_their_graphs_without_the_lab_tab():
    page = open_sheet(as_sheet(scenario.load(lessons()["lab-pendulum"]), "lab", is_homework=True).text)
    for command, value in [("speed", 1), ("answer-step", 0), ("speed", 1)]:
        page.send(command, value)
        assert not page.session.error
    assert page.state["showsLab"] and page.state["panel"] == "main"
    assert page.offered("winput", "panel-lab") == [] and is_refused(page, "stretch", [1, 2])
