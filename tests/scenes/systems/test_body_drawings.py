"""What is drawn of the body and the tippe top is where the physics has it."""

import math

import numpy as np
import pytest
from viewer import Viewer, session_of

from physics import Body, predict, simulate
from physics.body.equations import omega
from physics.model.rotations import attitude
from scenes.display.stage.painter import from_view, to_view
from scenes.systems.body.solids import SolidDrawing


def showing(name, preset, *layers, t=0):
    viewer = Viewer(session_of(name, preset))
    viewer.send("run")
    for layer in layers:
        viewer.use("checkbox", layer, True)
    viewer.seek(t)
    return viewer, simulate(viewer.experiment.system, t, 10)


def curve(viewer, kind):
    """Its points in the scene (3 × n)."""
    thing = next(part for (_, own), part in viewer.parts().items() if own == kind)
    axis, up = np.array(thing.axis.value), np.array(thing.up.value)
    across = thing.size.y * np.array([up, np.cross(axis / np.linalg.norm(axis), up)])
    return np.transpose(
        [from_view(p) for p in thing.origin.value + viewer.feeds[kind][:, 1:] @ np.vstack([axis, across])]
    )


def unit(vector):
    return vector / np.linalg.norm(vector, axis=0)


def test_poinsots_ellipsoid_touches_the_plane_where_the_polhode_meets_the_herpolhode():
    viewer, run = showing("body", "middle-axis", "poinsot", t=1.3)
    contact, ellipsoid = viewer.place("contact"), curve(viewer, "cage of ellipsoid")
    polhode, herpolhode = curve(viewer, "trail poinsot 0"), curve(viewer, "trail poinsot 1")
    assert unit(contact) == pytest.approx(unit(attitude(run)[:, :, -1] @ omega(run)[:, -1]))
    assert polhode[:, -1] == pytest.approx(contact) and herpolhode[:, -1] == pytest.approx(contact)
    assert herpolhode[2] == pytest.approx(contact[2]) and curve(viewer, "cage of plane")[2] == pytest.approx(contact[2])
    assert np.nanmax(ellipsoid[2]) == pytest.approx(contact[2], rel=0.03) and np.nanmax(ellipsoid[2]) <= contact[2]


@pytest.mark.parametrize("preset", ["feynman-plate", "prolate-spin"])
def test_the_cones_are_round_the_axis_and_round_l(preset):
    viewer, run = showing("body", preset, "cones", t=3)
    body, space = unit(curve(viewer, "trail cones 0")), unit(curve(viewer, "trail cones 1"))
    assert attitude(run)[:, 2, -1] @ body == pytest.approx(unit(omega(run))[2, 0])
    assert np.ptp(space[2]) < 1e-9 and body[:, -1] == pytest.approx(space[:, -1])


def test_riding_holds_the_body_still():
    viewer, run = showing("body", "t-handle-flip", "rotating-frame", "momentum-trail", t=2.4)
    assert unit(viewer.place("tip")) == pytest.approx([0, 1, 0])
    momentum = unit(np.array([run[f"momentum{n}"][-1] for n in "123"]))
    assert unit(viewer.place("L head")) == pytest.approx(momentum)
    assert unit(curve(viewer, "trail momentum-trail 0")[:, -1]) == pytest.approx(momentum)


def test_each_orbit_on_the_sphere_has_one_energy_and_a_click_starts_it():
    viewer, run = showing("body", "middle-axis", "momentum-sphere")
    sphere, body = viewer.experiment.motion.drawing.sphere, run.system
    for axis in range(3):
        points = (curve(viewer, f"cage of orbits {axis}").T - sphere.placing.origin) / sphere.radius
        energies = np.round((points**2 / body.moments).sum(axis=1), 6)
        assert len(set(energies[np.isfinite(energies)])) == (1 if axis == 1 else 4)

    def click(direction):
        viewer.send("point", [to_view(sphere.placing.origin + direction), to_view(-unit(direction))])
        return viewer.experiment.system

    aim = unit(np.array([1.0, 0.5, 0.2]))
    assert click(aim).momentum == pytest.approx(math.hypot(*body.momentum) * aim) and viewer.experiment.playback.running
    assert viewer.experiment.system.start["momentum_z"] == pytest.approx(body.start["momentum_z"])
    assert (
        predict(click(unit(curve(viewer, "cage of orbits 1")[:, 9] - sphere.placing.origin) + 0.003))["period"] is None
    )
    before = viewer.experiment.system
    viewer.send("point", [[0, 0, 50], [0, 1, 0]])
    assert viewer.experiment.system is before


def test_custom_moments_are_drawn_as_a_box_that_has_them():
    body = Body.preset("lopsided-top")
    sides, axes = SolidDrawing(body)._box
    second = axes @ np.diag(sides**2 / 12) @ axes.T + np.outer(body.centre, body.centre)
    assert body.mass * (np.trace(second) * np.eye(3) - second) == pytest.approx(np.diag(body.moments))


def test_the_earths_spin_is_slowed_and_said_to_be():
    viewer, _ = showing("body", "earth-wobble", t=1e7)
    assert viewer.text("slowed") == "Spin shown 210× slower" and viewer.text("pace") == "Each second shows 100\xa0days"


def test_the_tippe_top_never_cuts_the_table_and_its_two_paths_meet_at_the_contact():
    viewer, _ = showing("tippe-top", "turns-over")
    for t in np.linspace(1.2, 2, 17):
        viewer.seek(t)
        knob = next(part for (key, _), part in viewer.parts().items() if key == "knob")
        assert viewer.place("knob")[2] >= knob.size.y / 2 - 1e-12
        on_top, on_table = curve(viewer, "trail contact-path 0")[:, -1], curve(viewer, "trail track 0")[:, -1]
        assert on_top[:2] == pytest.approx(on_table[:2]) and abs(on_top[2]) < 4e-4
