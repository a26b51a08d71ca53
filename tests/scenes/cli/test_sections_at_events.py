"""A Poincaré section at an event, or in time with one, in the library, the command and the page."""

import numpy as np
import pytest
from pytest import approx
from sheet import BOUNCE, THROW
from typed import system_of, viewer_of

from physics.analysis.chaos.cut import Cut
from physics.analysis.chaos.section import section
from scenes.cli import main
from scenes.files.scenarios import scenario
from scenes.files.scenarios.saving import dumps

ROTOR = """
[system]
hamiltonian = "p_theta^2 / 2"
coordinates.theta = { value = "1 rad", momentum = 0.5 }
constants = { K = 0.97, T = 0.7 }
events.kick = { every = "T", set = { p_theta = "p_theta + K sin(theta)" } }
"""


def standard_map(strength, count):
    """The momentum just before each kick."""
    theta, momenta = 1.0, [0.5]
    for _ in range(count - 1):
        theta += 0.7 * momenta[-1]
        momenta.append(momenta[-1] + strength * np.sin(theta))
    return momenta


@pytest.mark.parametrize("cut", [{"when": "kick"}, {"every": 0.7}, {"every": "drive"}])
def test_each_point_is_from_just_before_a_kick(cut):
    points = section(system_of(ROTOR), duration=7, **cut)
    assert points["t"] == approx(0.7 * np.arange(1, 11)) and points["p_theta"] == approx(standard_map(0.97, 10))
    points = section(system_of(ROTOR), duration=7, skip=2, K=[0.5, 0.97], **cut)
    assert points["p_theta"] == approx(standard_map(0.5, 10)[2:] + standard_map(0.97, 10)[2:])


def test_a_period_that_does_not_keep_time_with_an_event_includes_the_start():
    assert section(system_of(ROTOR), duration=2, every=0.3)["t"][0] == 0
    assert section(system_of(BOUNCE), duration=2, every=1)["t"][0] == 0


def test_the_event_may_have_a_condition_or_end_the_motion():
    assert section(system_of(BOUNCE), duration=2.6, when="bounce")["z_dot"] == approx([-10, -5, -2.5])
    assert section(system_of(THROW), duration=9, when="lands")["z"] == approx([0], abs=1e-9)
    assert section(system_of(THROW), duration=9, when="lands", v=[10, 20])["z"] == approx([0, 0], abs=1e-9)


def test_the_command_takes_an_event_and_names_the_nearest(tmp_path, capsys):
    (path := tmp_path / "rotor.toml").write_text(ROTOR)
    assert not main(["section", str(path), "--when", "kick", "--duration", "2.1", "--columns", "p_theta"])
    assert list(map(float, capsys.readouterr().out.split()[1:])) == approx(standard_map(0.97, 3))
    assert main(["section", str(path), "--when", "kik"]) and "'kick'" in capsys.readouterr().err


def test_the_page_offers_each_event_and_saves_the_choice():
    viewer = viewer_of(ROTOR + '[view]\nplots = ["theta", "section"]\nsection = "kick"\n')
    viewer.use("button", "tab-compare")
    viewer.use("menu", "cut", 1)
    viewer.use("menu", "cut", 2)
    viewer.use("checkbox", "fill", True)
    viewer.seek(2.2)
    viewer.frames(10)
    experiment = viewer.experiment
    assert experiment.view.section == Cut(event="kick") and viewer.session.error == ""
    assert experiment.studies.section.trace.points[:3, 0] == approx([0.7, 1.4, 2.1])
    assert scenario.loads(dumps(experiment.setup).encode(), "a.toml").setup == experiment.setup
