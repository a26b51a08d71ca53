"""Every slider at each end, and every preset, plot and layer: no error, no NaN, and nothing out of frame."""

import numpy as np
import pytest
from viewer import Viewer, quick, session_of

from physics.solver.scales import scales
from scenes.display.panel.sliders import POSITIONS
from scenes.systems.catalogue import SCENES

pytestmark = pytest.mark.long
SCENERY = {
    "floor",
    "sphere",
    "vertical",
    "drop line",
    "scale bar",
    "beam",
    "leg -1",
    "leg 1",
    "trail track 0",
    "trail twin track 0",
    "trail kept track 0",
}  # it may run off the view
DIRECTIONS = np.random.default_rng(0).normal(size=(60, 3))
DIRECTIONS /= np.linalg.norm(DIRECTIONS, axis=1, keepdims=True)


def reach(thing, kind, feeds):
    """How far an object extends along each direction."""
    if kind == "label":
        return DIRECTIONS @ thing.pos.value
    axis, up = np.array(thing.axis.value), np.array(thing.up.norm().value)
    if kind == "globe":
        return DIRECTIONS @ thing.origin.value + thing.size.y
    if kind in ("guide", "dimension"):
        ends = np.array([thing.origin.value, (thing.origin + thing.axis).value]) + thing.away
        return (DIRECTIONS @ ends.T).max(axis=1)
    if "arc" in kind or "arrow" in kind or kind == "angle":
        angles, side = np.linspace(0, thing.sweep, 30), np.cross(axis / np.linalg.norm(axis), up)
        points = thing.origin.value + thing.size.y * (np.outer(np.cos(angles), up) + np.outer(np.sin(angles), side))
        return (DIRECTIONS @ points.T).max(axis=1)
    if kind in feeds:
        across = thing.size.y * np.array([up, np.cross(axis / np.linalg.norm(axis), up)])
        return np.nanmax(DIRECTIONS @ (thing.origin.value + feeds[kind][:, 1:] @ np.vstack([axis, across])).T, axis=1)
    base, along, radius = DIRECTIONS @ thing.pos.value, DIRECTIONS @ axis, thing.size.y / 2
    if kind in ("ball", "bead", "box"):
        return base + (abs(along) / 2 if kind == "box" else radius)
    rim = radius * np.sqrt(np.maximum(1 - along**2 / (axis @ axis), 0))
    if kind == "capped ball":  # an ellipsoid
        across = thing.size.y * up, thing.size.z * np.cross(axis / np.linalg.norm(axis), up)
        return base + (along + np.linalg.norm(DIRECTIONS @ np.transpose([axis, *across]), axis=1)) / 2
    if kind in ("striped ball", "striped bowl"):
        return base + along / 2 + radius
    if kind == "flare":
        return base + np.maximum(along + rim, 0)
    return base + (np.maximum(rim, along) if kind.endswith(("cone", "head")) else rim + np.maximum(along, 0))


def gaps(session, feed, rows):
    """The columns of a feed that may hold NaN, which breaks a curve. Time and x come first."""
    if not feed.startswith("graph"):
        return []
    plot = session.experiment.view.plots[int(feed.split()[1])]
    if plot == "error":  # a momentum that is not conserved has no curve at all
        system = session.experiment.kept.motion.system if feed.endswith("kept") else session.experiment.system
        return list(range(2 + len(system.conserved()), rows.shape[1]))
    if plot == "skater":  # without spin there is no multiple of it
        system = session.experiment.kept.motion.system if feed.endswith("kept") else session.experiment.system
        return [] if system.theta_dot0 else [3, 4]
    if plot == "rising":  # without spin, J is zero
        return [4]
    if plot == "theta-phase":  # where it goes over the top
        assert np.isfinite(rows[:, 1]).mean() > 0.9
        return [1]
    if plot == "phi-psi" or feed.endswith("well 0"):  # jumps at the vertical, and walls that are cut off
        assert np.isfinite(rows[:, 2]).mean() > 0.3
        return [2]
    return []


def check(viewer, where):
    session = viewer.session
    for phase in (0, 3, 17):
        session.experiment.playback.seek(phase / scales(session.experiment.system).rate)
        viewer.settle()
        assert not session.error, where
        assert not any("nan" in text or "inf" in text for text in viewer.texts().values()), where
        outline = DIRECTIONS @ np.transpose(viewer.state["outline"])
        margin = 0.025 * np.ptp(outline, axis=1).max()  # the camera leaves at least this much
        for (name, kind), thing in viewer.parts().items():
            thing.sweep = viewer.made[thing.idx].get("sweep")
            thing.away = viewer.made[thing.idx].get("away") or 0
            if name in SCENERY:
                continue
            assert (reach(thing, kind, viewer.feeds) - outline.max(axis=1)).max() < margin, f"{name}, {where}"
        for name, rows in viewer.live_feeds().items():
            assert len(rows) and not np.isinf(rows).any(), f"{name}, {where}"
            assert not np.isnan(np.delete(rows, gaps(session, name, rows), axis=1)).any(), f"{name}, {where}"


def with_layers(name, everything):
    viewer = Viewer(session_of(name))
    for layer in quick(viewer.experiment.scene.layers) if everything else ():
        viewer.use("checkbox", layer, layer != "rotating-frame")
    return viewer


@pytest.mark.parametrize("everything", [False, True], ids=["plain", "all-layers"])
@pytest.mark.parametrize("name", SCENES)
def test_each_slider_at_each_end(name, everything):
    viewer = with_layers(name, everything)
    session, plots = viewer.session, len(quick(viewer.experiment.scene.plots))
    for i, (parameter, declared) in enumerate(session.experiment.system.parameters().items()):
        kind, ends = ("menu", range(len(declared.choices))) if declared.choices else ("slider", (0, POSITIONS))
        for end in ends:
            session.experiment.use(session.experiment.scene.kind())
            if parameter in session.experiment.system.unused():
                shapes = (
                    session.experiment.system.changed(shape=shape)
                    for shape in session.experiment.system.parameter("shape").choices
                )
                session.experiment.use(next(system for system in shapes if parameter not in system.unused()))
            viewer.use("menu", "plot-0", (i + end) % plots)
            viewer.use(kind, parameter, end)
            check(viewer, f"{parameter} at {end}")


@pytest.mark.parametrize("name", SCENES)
def test_each_preset_with_each_plot_and_all_layers(name):
    viewer = with_layers(name, True)
    for number, preset in enumerate(viewer.experiment.system.presets):
        viewer.use("button", "keep")
        viewer.use("menu", "preset", number)
        viewer.send("theme")
        for plot in range(len(quick(viewer.experiment.scene.plots))):
            viewer.use("menu", f"plot-{plot % 2}", plot)
            if plot % 2 or plot == len(quick(viewer.experiment.scene.plots)) - 1:
                check(viewer, f"{preset}, {viewer.experiment.view.plots}")
