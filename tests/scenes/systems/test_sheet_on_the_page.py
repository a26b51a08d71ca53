"""Constraints, bodies, events, Hamiltonians and chains on the page."""

import math
import re

import numpy as np
import pytest
from pytest import approx
from sheet import BARE_CHAIN, BEADS, BOOK, BOUNCE, COIN, ON_A_ROD, PROBLEMS, THROW, WHEEL
from typed import system_of, viewer_of
from viewer import Viewer, quick, session_of

from physics.typed.interface import constraint_arrows
from scenes.display.stage.painter import from_view, to_view
from scenes.files.scenarios import scenario
from scenes.files.scenarios.saving import dumps
from scenes.session.save import save
from scenes.systems.catalogue import EXAMPLES


def saved_text(viewer):
    downloads = []
    save(viewer.session, lambda download: not downloads.append(download))
    return "".join(piece.text for piece in downloads[0].pieces)


@pytest.mark.long
@pytest.mark.parametrize("name", PROBLEMS)
def test_every_layer_plot_and_tab(name):
    viewer = viewer_of(PROBLEMS[name])
    scene = viewer.experiment.scene
    for layer in quick(scene.layers):
        viewer.use("checkbox", layer, True)
    for tab in ("compare", "theory"):
        viewer.use("button", f"tab-{tab}")
    viewer.send("readouts")
    viewer.seek(2 * viewer.experiment.motion.pace.seconds)
    for number in range(len(quick(scene.plots))):
        viewer.use("menu", "plot-0", number)
    shown = " ".join(map(str, [*viewer.properties.values(), *viewer.made.values()]))
    assert viewer.session.error == "" and not re.search(r"\bnan\b", shown)
    assert scenario.loads(dumps(viewer.experiment.setup).encode(), "a.toml").setup == viewer.experiment.setup


@pytest.mark.long
@pytest.mark.parametrize("layer", ["cloud", "lyapunov", "fill", "bifurcation"])
@pytest.mark.parametrize("name", PROBLEMS)
def test_every_tool_for_chaos_works_or_says_why_not(name, layer):
    viewer = viewer_of(PROBLEMS[name])
    viewer.use("button", "tab-compare")
    if layer == "bifurcation":
        viewer.session.attempt(lambda: viewer.experiment.show_large(layer, True))
    else:
        viewer.use("checkbox", layer, True)
    viewer.frames(40)
    assert viewer.session.error == ""


def test_a_motion_that_ends_is_framed_whole_rests_on_its_result_and_plays_again():
    viewer = viewer_of(THROW)
    distance = 20**2 * math.sin(math.radians(100)) / 9.81
    outline = np.array([from_view(point) for point in viewer.state["outline"]])
    assert distance < outline[:, 0].max() < 1.2 * distance and viewer.text("ending") == ""
    viewer.frames(40, 0.1)
    assert not viewer.experiment.playback.running and viewer.place("ball") == approx([distance, 0, 0], abs=1e-9)
    assert "Range: 40.16\xa0m" in viewer.text("ending") and not (viewer.session.error or viewer.session.notice)
    viewer.send("run")
    viewer.frames(3, 0.1)
    assert 0 < viewer.experiment.playback.t < 0.5 and viewer.text("ending") == ""


def test_the_ending_leaves_out_a_prediction_that_does_not_apply():
    viewer = viewer_of(THROW + 'lob = { measure = "t at lands", when = "tan(alpha) > 2" }\n')
    viewer.frames(40, 0.1)
    assert "Range" in viewer.text("ending") and "Lob" not in viewer.text("ending")


def test_the_ending_leaves_the_results_to_a_steps_answer():
    viewer = viewer_of(THROW + '[[steps]]\nquestion = "How far?"\nanswer = "It goes {range}."\n')
    viewer.send("click", 1)
    viewer.send("click", 1)
    viewer.frames(40, 0.1)
    assert "40.2" in viewer.text("answer") and viewer.text("ending").startswith("It ends at")
    viewer.use("winput", "v", "10")
    viewer.experiment.playback.running = True
    viewer.frames(40, 0.1)
    assert "Range: 10.04" in viewer.text("ending")  # the answer no longer holds


def test_a_twin_that_lands_first_does_not_cut_the_motion_short():
    viewer = viewer_of(THROW + '[view]\nlayers = ["twin"]\ntwin = "z_dot"\ntwin_offset = 1\n')
    viewer.experiment.motion.twin, viewer.experiment.motion.twin_offset = (
        viewer_of(THROW + "[parameters]\nv = 10\n").experiment.motion,
        1.0,
    )
    viewer.frames(40, 0.1)
    assert viewer.experiment.playback.t == approx(40 * math.sin(math.radians(50)) / 9.81)


def test_events_are_marked_on_the_graphs_and_the_time_slider():
    viewer = viewer_of(BOUNCE)
    viewer.seek(2.6)
    assert viewer.state["timeMarks"] == [[round(t / 2.6, 3), "bounce"] for t in (1, 2, 2.5)]
    assert viewer.feeds["graph 0 event bounce"][:, 1] == approx([1, 2, 2.5]) and "bounce" in viewer.text("legend-0")
    viewer.seek(1.5)
    assert viewer.feeds["graph 0 event bounce"][:, 1] == approx([1])


def test_a_lesson_pauses_at_an_event_and_quotes_it():
    step = '[[steps]]\npause = "second bounce"\nanswer = "It hits at {z_dot at pause}, and again at {third}."\n'
    (found,) = scenario.loads((BOUNCE + step).encode(), "a.toml").steps
    assert (
        found.pause == approx(2, abs=1e-12)
        and found.answer.replace("\xa0", " ") == "It hits at −5, and again at 2.5 s."
    )
    with pytest.raises(ValueError, match="'bounce 7' does not happen"):
        scenario.loads((BOUNCE + '[[steps]]\npause = "bounce 7"\n').encode(), "a.toml")


def test_a_drag_keeps_to_the_constraint_and_can_change_its_branch():
    viewer = viewer_of(ON_A_ROD)
    viewer.seek(0)
    for x, z in ((2, -1), (2, 1), (0.6, 0.8)):
        viewer.send("drag", [to_view((x, -5, z)), to_view((0, 1, 0)), 0])
    assert viewer.place("bob") == approx([0.3, 0, 0.4], abs=1e-6) and math.hypot(*viewer.place("bob")) == approx(
        0.5, abs=1e-14
    )
    again = scenario.loads(saved_text(viewer).encode(), "a.toml").setup.system
    assert again == viewer.experiment.system and again.changed(x=0).z == approx(0.5)


def test_a_guess_has_no_slider_and_shows_where_the_constraint_has_put_it():
    viewer = viewer_of(ON_A_ROD)
    viewer.use("winput", "x", "0.4")
    assert "z" not in viewer.widgets("slider") and viewer.object(viewer.widgets("winput")["z"]).text == "−0.3\xa0m"
    viewer.use("winput", "x", "0.6")
    assert "rod" in viewer.session.error and viewer.experiment.system.x == 0.4


def test_a_rods_force_points_along_the_rod_and_friction_acts_at_the_rim():
    pendulum = system_of(ON_A_ROD)
    ((_, target, at, force),) = constraint_arrows(pendulum, pendulum.start)
    assert (target, at, force) == ("bob", approx([0.3, 0, -0.4]), approx(0.2 * 9.81 * 0.8 * np.array([-0.6, 0, 0.8])))
    wheel = system_of(WHEEL)
    ((_, _, at, force),) = constraint_arrows(wheel, wheel.start)
    assert at == approx([0.3, 0, 0], abs=1e-8) and force == approx([12 * 0.3 / 3, 0, 0], abs=1e-7)


def test_a_body_is_its_solid_and_turns_with_its_angles():
    viewer = viewer_of(WHEEL)
    viewer.seek(0)
    drum = viewer.parts()["body wheel", "banded drum"]
    before = from_view(drum.up.value)
    assert drum.size.value == approx([0.075, 0.3, 0.3])
    viewer.seek(math.pi / 4)  # a quarter of a swing at 2 rad/s, in which it rolls back by 0.3 m, or 2 rad
    assert np.cross(before, from_view(drum.up.value)) == approx([0, math.sin(-2), 0], abs=1e-9)


def test_a_fast_spin_is_slowed_only_while_it_runs():
    viewer = viewer_of(COIN + "[view]\nspeed = 4\n")
    viewer.frames(3)
    assert viewer.text("slowed").startswith("Spin shown")
    viewer.seek(0.5)
    assert viewer.text("slowed") == ""


def test_a_small_body_that_goes_far_is_followed():
    viewer = viewer_of(COIN)
    viewer.seek(2)
    assert np.hypot(*viewer.place("body coin")[:2]) < 0.02
    viewer.use("checkbox", "follow", False)
    assert np.hypot(*viewer.place("body coin")[:2]) > 1


def test_a_free_bodys_momentum_arrow_stands_still():
    viewer = viewer_of(BOOK)
    viewer.use("checkbox", "momentum", True)
    expected = np.array([0.1 * (0.2**2 + 0.05**2), 6 * (0.3**2 + 0.05**2), 0])
    for t in (0, 1.7):
        viewer.seek(t)
        direction = from_view(viewer.parts()["L of book shaft", "shaft"].axis.value)
        assert direction / np.linalg.norm(direction) == approx(expected / np.linalg.norm(expected), abs=1e-9)


def test_the_energies_of_the_modes_are_those_of_the_sines_in_the_start():
    motion = viewer_of(BARE_CHAIN).experiment.motion
    _, *energies = motion.plot_values(motion.plots["mode-energies"], motion.sample([3.0]))
    # sin³ is ¾ of the first mode less ¼ of the third, and a mode of amplitude a holds ω² a² (N + 1) / 4.
    first, third = ((2 * math.sin(k * math.pi / 18) * a) ** 2 * 9 / 4 for k, a in ((1, 0.75), (3, 0.25)))
    assert np.ravel(energies) == approx([first, 0, third, 0, 0, 0], abs=1e-10)


def test_the_slider_of_a_size_derives_anew_and_keeps_the_file_the_values_and_the_view():
    viewer = viewer_of(BEADS + '[view]\nplots = ["z12", "energies"]\n')
    viewer.use("winput", "k", "9")
    viewer.use("slider", "N", 0)
    system, view = viewer.experiment.setup
    assert (system.N, system.k, len(system.starts()), viewer.session.error) == (2, 9, 4, "")
    assert view.plots == ("coordinates", "energies")
    viewer.use("winput", "N", "20")
    viewer.use("winput", "z20", "0.1")
    text = saved_text(viewer)
    assert "# the beads" in text and scenario.loads(text.encode(), "a.toml").setup == viewer.experiment.setup
    assert scenario.loads(dumps(viewer.experiment.setup).encode(), "a.toml").setup == viewer.experiment.setup
    viewer.use("winput", "N", "500")
    assert "the limit is" in viewer.session.error and viewer.experiment.system.N == 20
    for _ in range(3):
        viewer.use("button", "undo")
    assert viewer.experiment.system.N == 12 and viewer.experiment.view.plots == ("z12", "energies")


def test_a_lessons_steps_may_differ_in_size():
    steps = '[[steps]]\nparameters.N = 3\n[[steps]]\nparameters = { N = 16, z16 = 0.1 }\nview.plots = ["z16", "z1"]\n'
    viewer = viewer_of(BEADS + steps)
    for _ in range(2):
        viewer.use("button", "lesson-next")
    assert (viewer.experiment.system.N, viewer.experiment.system.z16, viewer.session.error) == (16, 0.1, "")
    viewer.use("button", "lesson-close")
    assert viewer.session.error == ""


def test_a_new_system_can_start_from_each_example():
    viewer, titles = Viewer(session_of("top")), set()
    for number in range(len(EXAMPLES)):
        viewer.use("menu", "example", number)
        viewer.finish()
        assert not (viewer.session.error or viewer.session.notice or viewer.session.editor.drafts.error)
        titles.add(viewer.experiment.scene.title)
    assert len(titles) == len(EXAMPLES)
