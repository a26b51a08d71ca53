"""The buttons, sliders and camera, and what is drawn."""

import io
import math

import numpy as np
import pytest
from lectern import Lectern
from matplotlib.image import imread
from playwright.sync_api import expect

from physics import Top, simulate
from scenes.declare.palette import rgb
from scenes.systems.catalogue import SCENES


def test_the_drawn_axis_and_the_readouts_are_the_computed_ones(show):
    top = show("top", "--preset", "loops", "--set", "spin=200")
    t = top.pause(after=0.5)
    run = simulate(Top.preset("loops").changed(spin=200), 0, 1).at([t])
    centre = np.array([run[axis][0] for axis in "xyz"])
    for part in ("axis", "disk"):
        drawn = top.part(part, "axis")
        np.testing.assert_allclose(drawn / np.linalg.norm(drawn), centre / 0.2, atol=1e-12)
    expect(top.page.locator('[data-readout="theta"]:visible b')).to_have_text(f"{math.degrees(run['theta'][0]):.1f}°")
    expect(top.page.locator("#clock")).to_have_text(f"{t:.2f} s")


def test_the_picture_has_the_bob_and_its_trace_where_the_physics_does(show):
    disk = show("disk", pixel_ratio=2)
    t = disk.pause(after=1)
    disk.tab("show")
    disk.press("camera-above")
    disk.until("app.viewport.camera.back[1] > 0.9999996")
    run = simulate(disk.setup().system, 0, 1).at([t, 0.6 * t])
    picture = imread(io.BytesIO(disk.page.screenshot()))[:, :, :3]
    bob, trace = (disk.on_screen([x, y, 0]) for x, y in zip(run["x"], run["y"], strict=True))
    red, _, blue = picture[round(2 * bob[1]), round(2 * bob[0])]
    assert red > 0.7 and blue < 0.5
    np.testing.assert_allclose(picture[round(2 * trace[1]), round(2 * trace[0])], rgb("dark", "sky"), atol=0.03)
    for box in ("#view", "#pane-0"):
        canvas = disk.page.locator(f"{box} canvas").first
        assert canvas.evaluate("c => c.width / c.getBoundingClientRect().width") == pytest.approx(2, abs=0.01)


def test_run_pause_step_rewind_and_reset(show):
    scene = show("pendulum")
    scene.until("app.state.t > 0.5")
    scene.press("run")
    expect(scene.control("button", "run")).to_have_text("Run")
    t, bob = scene.get("app.state.t"), scene.part("bob")
    scene.press("step")
    scene.until(f"Math.abs(app.state.t - {t + 0.02}) < 1e-9")
    scene.press("step-back")
    scene.until(f"app.state.t === {t}")
    assert (scene.part("bob") == bob).all()
    scene.slide("time", 0.5)
    scene.until(f"Math.abs(app.state.t / {t + 0.02} - 0.5) < 0.02")
    assert scene.get("app.feeds.get('graph 0').values.at(-3)") == scene.get("app.state.t")
    scene.press("reset")
    expect(scene.page.locator("#clock")).to_have_text("0.00 s")
    scene.press("run")
    scene.until("app.state.t > 0")


def test_sliders_boxes_and_presets(show):
    top = show("top")
    top.pause()
    top.slide("spin", 0.75)
    assert top.setup().system.spin == pytest.approx(300, abs=5)
    top.control("slider", "theta0").get_by_role("slider").focus()
    top.keys("ArrowRight")
    expect(top.box("theta0")).to_have_value("30.2°")  # the very first change counts, and is not late
    top.type("spin", "3000 rpm")
    expect(top.box("spin")).to_have_value("314.2\xa0rad/s")
    top.box("spin").click()
    top.type("distance", "<b>far</b>")
    expect(top.page.locator("#message")).to_contain_text("distance = '<b>far</b>' is not a finite number")
    expect(top.box("distance")).to_have_value("0.2\xa0m")
    assert top.setup().system.spin == pytest.approx(100 * math.pi, rel=1e-12)  # passing through its box rounds nothing
    for _ in range(2):  # the same choice again, after Python has moved the menu off it
        top.choose("preset", "Fast")
        expect(top.box("spin")).to_have_value("500\xa0rad/s")
        top.slide("spin", -0.1)
        expect(top.box("spin")).to_have_value("−600\xa0rad/s")
    top.slide("speed", 1.1)
    expect(top.box("speed")).to_have_value("max")


def test_the_camera_turns_zooms_and_survives_a_reload(show):
    top = show("top")
    t, home, mouse = top.pause(after=0.3), top.setup().view.camera, top.page.mouse
    mouse.move(550, 220)
    mouse.down()
    mouse.move(450, 260, steps=3)
    mouse.up()
    mouse.wheel(0, -4)
    camera = top.setup().view.camera
    assert camera.azimuth > home.azimuth + 0.3 and camera.elevation > home.elevation + 0.1 and 1 < camera.zoom < 1.01
    mouse.wheel(0, -120)
    top.until("app.state.camera[2] > 1.1")
    top.tab("show")
    top.slide("zoom", 1.1)
    top.until("app.viewport.camera.slope === 0.24 / 5")
    eye = top.get("app.viewport.camera.eye")
    top.reload()
    assert top.get("[app.state.t, app.state.running, app.viewport.camera.eye]") == [t, False, eye]
    top.press("camera-default")
    assert top.setup().view.camera == home


def test_touch_turns_pinches_and_slides(show):
    top = show("top", has_touch=True)
    top.pause()
    device = top.context.new_cdp_session(top.page)

    def gesture(*moments):
        for kind, points in zip(("touchStart", "touchMove", "touchEnd"), (*moments, []), strict=True):
            touches = [{"x": x, "y": y, "id": i} for i, (x, y) in enumerate(points)]
            device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})

    gesture([(550, 220)], [(450, 220)])
    top.until("app.state.camera[0] > -0.8")
    gesture([(60, 600), (110, 600)], [(35, 600), (135, 600)])
    top.until("Math.abs(app.state.camera[2] - 2) < 0.01")
    track = top.control("slider", "spin").bounding_box()
    gesture([(track["x"] + 100, track["y"] + 10)], [(track["x"] - 20, track["y"] + 10)])
    assert top.setup().system.spin == -600


def test_dragging_the_bob_sets_a_new_start(show):
    disk = show("disk")
    disk.pause()
    disk.sync()
    disk.page.mouse.move(*disk.on_screen(disk.part("bob")))
    disk.page.mouse.down()
    disk.page.mouse.move(*disk.on_screen([0, -1.5, 0]), steps=4)
    disk.page.mouse.up()
    system = disk.setup().system
    assert (system.r0, system.theta0) == pytest.approx((1.5, -math.pi / 2), abs=0.02)
    np.testing.assert_allclose(disk.part("bob"), [0, -1.5, 0], atol=0.03)


def test_each_system_keeps_its_settings_and_every_control_has_a_name(show):
    scene = show("top", "--set", "spin=222")
    scene.pause()
    for title, name in (("Rotating disk", "stiffness"), ("Two-spring pendulum", "theta0"), ("Spinning top", "spin")):
        scene.system(title)
        expect(scene.box(name)).to_be_visible()
    expect(scene.box("spin")).to_have_value("222\xa0rad/s")
    unnamed = "(c) => !(c.ariaLabel || c.labels?.[0]?.textContent.trim() || (c.matches('button, a') && c.textContent))"
    controls = "[...document.querySelectorAll('button, a, input, select, [role=slider]')]"
    assert (
        scene.get(f"{controls}.filter((c) => !c.closest('#glowscript') && (c.tabIndex < 0 || ({unnamed})(c))).length")
        == 0
    )


@pytest.mark.parametrize("name", SCENES)
@pytest.mark.long
def test_every_preset_plot_layer_and_extreme_in_both_themes(show, name):
    """The page's side of `test_extremes.py`: no error, no NaN, and the camera holds the outline."""
    scene, declared = show(name, size=(1024, 600)), SCENES[name]

    def look():
        scene.until(f"app.state.frames > {scene.get('app.state.frames') + 2}")
        assert (
            scene.get(
                "Math.max(...app.state.outline.flatMap((p) => app.project(app.viewport.camera, p)).map(Math.abs))"
            )
            < 1
        )
        assert scene.get(
            "message.matches('[hidden], .doubt') && !/NaN|Infinity|undefined/.test(document.body.innerText)"
        )
        limits = "app.panes.flatMap(({frame}) => [...frame.across, ...frame.axes.flatMap((axis) => axis.limits)])"
        assert scene.get(f"{limits}.every(Number.isFinite)")

    layers = scene.page.locator("#layers [type=checkbox]:not(:checked), #twin [type=checkbox]")
    layers.evaluate_all("boxes => boxes.forEach((box) => box.click())")
    scene.keys("k")
    for number, plot in enumerate(declared.plots.values()):
        scene.choose(f"plot-{number % 2}", plot.title)
        scene.keys("n", "t", "123"[number % 3])
        look()
    for handle in scene.page.locator("#main-controls [role=slider]:visible").all():
        for key in ("Home", "End"):
            handle.press(key)
            look()
        scene.keys("n")


def test_the_projector_window_follows(show):
    laptop = show("open", "top")
    wall = Lectern(laptop.context, laptop.program, "?view=projector")
    expect(wall.page.locator("aside")).to_be_hidden()
    expect(wall.page.locator("#question")).to_contain_text("not spinning")
    expect(laptop.page.locator("#notes")).to_contain_text("two arrows")
    expect(wall.page.locator("#notes")).to_be_hidden()
    laptop.keys("PageDown", "2")
    laptop.until("app.state.t > 0 && !app.state.running")  # the step pauses by itself
    t = laptop.get("app.state.t")
    wall.until(f"app.state.t === {t} && app.viewport.camera.back[1] > 0.999")
    assert (wall.part("tip") == laptop.part("tip")).all() and wall.errors == []
    laptop.tab("theory")
    expect(laptop.page.locator(".card").last).to_be_visible()
    laptop.page.locator("#formulas").evaluate("panel => panel.scrollTo(0, 1e4)")
    expect(wall.page.locator("[data-formula=transverse_moment]")).to_be_in_viewport()
    expect(wall.page.locator("#playback")).to_be_hidden()


def test_a_click_on_the_sphere_of_l_starts_that_motion_and_a_drag_does_not(show):
    body = show("body")
    body.control("checkbox", "momentum-sphere").locator("input").click()
    body.pause()
    body.sync()
    sphere = SCENES["body"].drawing(body.setup().system).sphere
    aim = np.array([0.8, 0, 0.6])
    x, y = body.on_screen(sphere.placing.origin + sphere.radius * aim)
    body.page.mouse.click(x, y)
    body.until("app.state.running")
    clicked = body.setup().system
    assert clicked.momentum / np.linalg.norm(clicked.momentum) == pytest.approx(aim, abs=0.02)
    body.page.mouse.down()
    body.page.mouse.move(x + 20, y + 20)
    body.page.mouse.up()
    assert body.setup().system == clicked


def test_the_gallery_opens_one_key_away_from_the_system_that_is_shown(show):
    disk = show("disk")
    disk.page.locator("#title").click()
    expect(disk.page.locator("#search")).to_be_focused()
    disk.keys("ArrowDown")
    expect(disk.control("button", "system-disk").locator("button")).to_be_focused()
