"""Values apply in one order, and none is dropped without a word."""

import csv
import io
import json
import warnings
from pathlib import Path

import pytest

from physics import Disk, PrecessWarning, Top, predict
from physics.model.doubts import collected
from physics.reading.recipe import Recipe
from scenes.files import sweep
from scenes.files.scenarios.scenario import loads

STEADY = 'system = "top"\nlaunch = "slow-precession"\n'


def opened(text, preset=None):
    """A lesson's steps, and its warnings."""
    with collected() as doubts:
        return loads(text.encode(), "a.toml", preset).steps, doubts


def test_preset_then_file_then_set(precess):
    Path("a.toml").write_text('system = "top"\n[parameters]\nspin = 300\nmass = 1')
    precess("run a.toml --preset loops --set mass=2 --duration 0 --out b.csv")
    lines = {line.split("  #")[0] for line in Path("b.toml").read_text().splitlines()}
    assert {"spin = 300.0", "mass = 2.0", "phi_dot0 = -3.0"} <= lines


def test_the_launch_comes_after_set_and_after_a_sweeps_value(precess):
    Path("a.toml").write_text(STEADY)
    assert json.loads(precess("theory a.toml --set spin=500 --json"))["path"] == "steady"
    rows = csv.DictReader(io.StringIO(precess("sweep a.toml --vary spin=200:500:3")))
    assert [(row["path"], row["path_measured"]) for row in rows] == [("steady", "steady")] * 3
    precess("theory a.toml --set phi_dot0=1", warns="phi_dot0 = 1 is replaced")
    precess("theory a.toml --set spin=5", warns="cannot launch slow-precession")
    Path("a.toml").write_text(STEADY + "parameters.spin = 5")
    assert json.loads(precess("theory a.toml --set spin=500 --json"))["path"] == "steady"


def test_a_multiple_of_a_prediction_that_later_values_change_gets_a_warning(precess):
    Path("a.toml").write_text('system = "top"\nparameters.spin = "1.1 critical_spin"')
    precess("theory a.toml --set theta0=0.1")
    precess("theory a.toml --set distance=0.4", warns="before later values changed critical_spin")


def test_the_launch_comes_after_a_step_unless_the_step_gives_its_own_push():
    steps, doubts = opened(STEADY + "[[steps]]\nparameters.spin = 500\n[[steps]]\nparameters.phi_dot0 = 0")
    assert [predict(step.setup.system)["path"] for step in steps] == ["steady", "cusps"] and not doubts


def test_a_steps_preset_goes_under_the_files_parameters():
    (step,), _ = opened('system = "top"\nparameters.mass = 1\n[[steps]]\npreset = "loops"')
    assert step.setup.system == Top.preset("loops").changed(mass=1)


def test_a_files_settings_reach_steps_that_name_their_own_systems():
    text = "parameters = {spin = 9, r0 = 4, radius = 5}\nview = {speed = 2, plots = ['r']}\n"
    (top, disk), doubts = opened(text + "[[steps]]\nsystem = 'top'\n[[steps]]\nsystem = 'disk'", "loops")
    assert top.setup.system == Top.preset("loops").changed(spin=9, radius=5)
    assert disk.setup.system == Disk(r0=4, radius=5) and not doubts
    assert (top.setup.view.speed, disk.setup.view.speed, disk.setup.view.plots[0]) == (2, 2, "r")


@pytest.mark.parametrize("line", ["parameters.spinn = 1", "parameters.mass = -1", "preset = 'x'", "view.plots = 1"])
def test_a_setting_that_no_step_can_use_is_left_out_with_a_warning(line):
    (step,), doubts = opened(line + "\n[[steps]]\nsystem = 'top'")
    assert step.setup.system == Top() and len(doubts) == 1 and "left out" in doubts[0]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("theory top --set axial_inertia=5e-4", "set shape to 'custom'"),
        ("theory top --set shape=custom --set radius=1", "radius = 1 has no effect"),
        ("theory top --set distance=0 --set gravity=1", "gravity = 1 has no effect"),
        ("theory disk --set restitution=0.5", "too little energy"),
        ("theory top --set spin=1 --set SPIN=2", "a later --set"),
        ("theory top --set shape=custom --set transverse_inertia=1e-3", "below m d² = 0.004"),
        ("sweep top --vary axial_inertia=1e-4:1e-3:3", "set shape to 'custom'"),
        ("sweep top --set spin=3 --vary spin=100:200:2", "what --vary varies"),
        ("sweep top --vary spin=1e3:3000rpm:2", "from 1000 to 314.2 rad/s"),
        ("sweep top --vary phi0=0:1:2", "phi0 has no effect on any prediction"),
        ("sweep top --vary spin=200:300:2 --quantity theta_max", "--quantity has no effect"),
    ],
)
def test_a_doubtful_value_gets_one_line_and_is_accepted(precess, line, words):
    assert precess(line, warns=words)


def test_a_later_value_may_give_an_earlier_one_its_effect(precess):
    Path("a.toml").write_text('system = "top"\nparameters.axial_inertia = 1e-3')
    precess("theory a.toml", warns="a.toml: axial_inertia = 0.001 has no effect")
    assert json.loads(precess("theory a.toml --set shape=custom --json"))["axial_moment"] == 1e-3


def test_a_plain_number_in_a_file_gets_the_warning_about_thousands(precess):
    Path("a.toml").write_text('system = "top"\nparameters.spin = 3.000')
    precess("theory a.toml", warns="if you mean 3000")


def test_the_library_warns_at_the_callers_line():
    for make in (lambda: Top(axial_inertia=1e-3), lambda: Top().changed(axial_inertia=1e-3)):
        with pytest.warns(PrecessWarning, match="no effect") as caught:
            make()
        assert [warning.filename for warning in caught] == [__file__]
    with warnings.catch_warnings(action="error"):
        Top(shape="custom", axial_inertia=1e-3).changed(spin=1).changed(shape="ring")


def test_braces_take_any_name_however_it_is_spelt():
    (step,), doubts = opened("system = 'disk'\n[[steps]]\nanswer = '{r} {r-max} { R max : 2 }'")
    r_max = predict(Disk())["r_max"]
    assert step.answer == f"1\xa0m {r_max:.3g}\xa0m {r_max:.2g}\xa0m" and not doubts


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("{mean_precesion}", "did you mean 'mean_precession'"),
        ("{1+1}", "names no quantity"),
        ("{}", "names no quantity"),
        ("{spin:0}", "from 1 to 9"),
        ("{spin", "no partner"),
        ("{gyroscopic_precession}", "needs spin"),
        ("{axial_inertia}", "not in use"),
    ],
)
def test_a_brace_that_means_nothing_is_named_with_its_step(text, words):
    _, doubts = opened(f"system = 'top'\n[[steps]]\n[[steps]]\nparameters.spin = 0\nquestion = '{text}'")
    assert len(doubts) == 1 and doubts[0].startswith("a.toml: step 2: ") and words in doubts[0]


def test_a_warning_about_the_files_own_values_is_not_repeated_for_each_step():
    _, doubts = opened("system = 'top'\nparameters.axial_inertia = 1e-3\n[[steps]]\n[[steps]]\nparameters.spin = 9")
    assert len(doubts) == 1 and doubts[0].startswith("a.toml: axial_inertia = 0.001 has no effect")


def test_a_sweep_never_takes_its_own_values_for_degrees():
    with collected() as doubts:
        assert len(sweep.plan(Recipe(Top), "phi0=10rad:30rad:3").systems) == 3
    assert not doubts
