"""Events, chains and constraints on the real page, and on a published one."""

import math
from types import SimpleNamespace

import pytest
from lectern import NO_PIXELS, Student
from playwright.sync_api import expect
from sheet import BEADS, BOOK, BOUNCE, COIN, ON_A_ROD, ROCKET, STARTERS, THROW, WHEEL
from test_layout import MEASURE, faults
from test_published import same_numbers

from scenes.files.scenarios import scenario

pytestmark = pytest.mark.long

HAS_LANDED = f"Math.abs(app.state.t - {40 * math.sin(math.radians(50)) / 9.81}) < 1e-9 && !app.state.running"


def test_from_an_example_to_its_result_and_a_longer_chain(show):
    scene = show("top", script=MEASURE)
    scene.system("New system…")
    scene.until("app.state.system === 'pendulum-on-a-cart'")
    scene.choose("example", "An event")
    expect(scene.page.locator("#draft")).to_have_value(STARTERS["event"])
    scene.tab("main")
    scene.type("c", "0")
    scene.until(HAS_LANDED)
    expect(scene.page.locator("#ending")).to_contain_text("Range: 40.16")
    expect(scene.page.locator(".time-mark")).to_have_attribute("title", "lands")
    assert faults(scene) == []
    scene.press("run")
    expect(scene.page.locator("#ending")).to_be_hidden()

    scene.tab("edit")
    scene.choose("example", "A chain")
    expect(scene.page.locator("#title")).to_contain_text("beads on a string")
    scene.tab("main")
    scene.slide("N", 0.1, 0.2, 0.3, 0)  # Only the size at which the handle is let go is derived.
    expect(scene.box("N")).to_have_value("2")
    scene.press("undo")
    expect(scene.box("N")).to_have_value("12")


def test_on_a_published_page(browser, publish, tmp_path):
    for name, text in {"throw": THROW, "beads": BEADS}.items():
        (tmp_path / f"{name}.toml").write_text(text, "utf-8")
    path = publish(tmp_path / "throw.toml", tmp_path / "beads.toml")
    with browser.new_context(offline=True, viewport={"width": 1280, "height": 720}, device_scale_factor=0.5) as context:
        context.add_init_script(NO_PIXELS)
        student = Student(context, SimpleNamespace(url=path.as_uri()))
        student.until(HAS_LANDED)
        expect(student.page.locator("#ending")).to_contain_text("Range: 40.16")

        student.system("Indices: beads on a string")
        expect(student.box("N")).to_have_value("12", timeout=60_000)
        student.tab("theory")
        student.press("derivation")
        student.keys(*["PageDown"] * 12)
        expect(student.page.locator("#derived")).to_contain_text("∑")
        expect(student.page.locator("#derived")).not_to_contain_text("too long")
        student.keys("d")
        student.tab("main")
        student.type("N", "5")
        student.until("location.hash.includes('set.N=5')")
        student.reload()
        expect(student.box("N")).to_have_value("5")
        student.tab("file")
        assert len(scenario.load(student.saved("#save")).setup.system.starts()) == 10

        student.pause()
        bounce = BOUNCE.replace("z = 5", "z = 4")  # no sample may fall on a bounce, where rounding picks the speed
        same_numbers(student, [ON_A_ROD, COIN, BOOK, bounce, ROCKET, WHEEL, BEADS, STARTERS["hamiltonian"]])
        assert student.errors == []
