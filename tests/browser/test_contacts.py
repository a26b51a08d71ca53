"""Contacts on the real page, and on a published one."""

import math
from types import SimpleNamespace

import pytest
from contact_problems import BALL, BOWLING, CRADLE, DOME, LADDER, SHAKEN, SLOPE, STRING
from lectern import NO_PIXELS, Student
from playwright.sync_api import expect
from test_layout import MEASURE, faults
from test_published import same_numbers

pytestmark = pytest.mark.long


def opened(show, tmp_path, text, **options):
    (path := tmp_path / "contact.toml").write_text(text, "utf-8")
    return show("open", str(path), **options)


def test_the_example_slides_sticks_and_shows_its_forces(show):
    scene = show("top", script=MEASURE)
    scene.system("New system…")
    scene.until("app.state.system === 'pendulum-on-a-cart'")
    scene.choose("example", "A contact")
    expect(scene.page.locator("#draft")).to_have_value(SLOPE)
    scene.tab("main")
    expect(scene.page.locator("[data-readout=slope_state] .value")).to_have_text("stuck")
    for label in ("weight", "normal", "friction", "sum = m a = 0"):
        expect(scene.page.locator("#labels").get_by_text(label, exact=True)).to_be_visible()
    expect(scene.page.locator(".time-mark")).to_have_attribute("title", "slope sticks")
    assert faults(scene) == []


def test_dragging_keeps_outside_a_dome(show, tmp_path):
    scene = opened(show, tmp_path, DOME.replace("rate = 1", "rate = 0"))
    scene.pause()
    scene.until("app.state.grips.length === 1")
    for goal, radius in (([0.3, 0, 0.4], 1), ([0.9, 0, 0.8], math.hypot(0.9, 0.8))):
        scene.page.mouse.move(*scene.on_screen(scene.part("puck")))
        scene.page.mouse.down()
        scene.page.mouse.move(*scene.on_screen(goal), steps=4)
        scene.page.mouse.up()
        system = scene.setup().system
        assert 1 - 1e-12 <= math.hypot(system.x, system.z) == pytest.approx(radius, abs=0.03) and system.x > 0.3
        expect(scene.page.locator("#message")).to_be_hidden()


def test_rewinding_through_impacts_is_exact(show, tmp_path):
    scene = opened(show, tmp_path, BALL.replace("e = 0.5", "e = 0.8"))
    last = scene.pause(after=2.2)
    scene.sync()
    place = scene.part("ball")
    scene.slide("time", 0.5, 0.1)
    scene.until(f"app.state.t < {0.15 * last}")
    scene.sync()
    t, start, speed = scene.get("app.state.t"), -0.5, 5
    while t > start + speed / 5:  # a flight that begins at this speed lasts 2 v / g
        start, speed = start + speed / 5, 0.8 * speed
    assert scene.part("ball")[2] == pytest.approx((t - start) * (speed - 5 * (t - start)), abs=1e-9)
    scene.slide("time", 0.6, 1.1)
    scene.until(f"app.state.t === {last}")
    scene.sync()
    assert (scene.part("ball") == place).all()


def test_on_a_published_page(browser, publish, tmp_path):
    for name, text in {"slope": SLOPE, "ball": BALL, "ladder": LADDER}.items():
        (tmp_path / f"{name}.toml").write_text(text, "utf-8")
    path = publish(*(tmp_path / f"{name}.toml" for name in ("slope", "ball", "ladder")))
    with browser.new_context(offline=True, viewport={"width": 1280, "height": 720}, device_scale_factor=0.5) as context:
        context.add_init_script(NO_PIXELS)
        student = Student(context, SimpleNamespace(url=path.as_uri()))
        labels = student.page.locator("#labels")
        expect(student.page.locator("[data-readout=slope_state] .value")).to_have_text("stuck")
        expect(labels).to_contain_text("friction")

        student.system("A ball bounces")
        student.until("app.state.system === 'a-ball-bounces'")
        student.tab("show")
        student.control("checkbox", "ball-free-body").click()
        student.press("reset")
        if not student.get("app.state.running"):
            student.press("run")
        expect(labels).to_contain_text("impulse")
        expect(student.page.locator("[data-readout=floor_state] .value:visible")).to_have_text("closed")

        student.system("A ladder stands")
        student.until("app.state.system === 'a-ladder-stands'")
        student.tab("show")
        student.control("checkbox", "ladder-free-body").click()
        expect(student.page.locator("#remark")).to_contain_text("not unique")
        student.pause()
        higher = BALL.replace("1.25 m", "1.3 m")  # so that no sample falls on the very instant of an impact
        same_numbers(student, [SLOPE, higher, SHAKEN, DOME, STRING, BOWLING, LADDER, CRADLE])
        assert student.errors == []
