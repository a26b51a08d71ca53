"""Published pages, worked as students would work them: from the disk with no network, and in a course site's frame."""

import json
import math
import re
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from lectern import NO_PIXELS, Student
from matplotlib.image import imread
from playwright.sync_api import expect
from results import results
from test_layout import MEASURE, faults
from typed import COUPLED, HOOP, PENDULUM

from physics import simulate
from scenes.files.scenarios import scenario

pytestmark = pytest.mark.long
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def same_numbers(student, texts):
    script = Path(__file__).with_name("results.py").read_text("utf-8")
    script += f"import json; json.dumps(results({texts!r}))"
    theirs = json.loads(student.page.workers[0].evaluate("script => python.runPython(script)", script))
    ours = results(texts)
    assert theirs.keys() == ours.keys() and len(ours) > 700
    for name, value in ours.items():
        if np.asarray(value).dtype.kind == "f":
            assert np.asarray(theirs[name]) == pytest.approx(np.asarray(value), rel=1e-9, abs=1e-9), name
        else:
            assert theirs[name] == value, name


def test_a_lesson_from_the_disk(browser, lesson_page):
    with browser.new_context(offline=True, viewport={"width": 1280, "height": 720}, device_scale_factor=0.5) as context:
        context.add_init_script(MEASURE)
        student = Student(context, SimpleNamespace(url=lesson_page.as_uri()))
        page = student.page
        assert page.title() == "Why a top does not fall" and student.get("location.hash") == ""
        expect(page.locator("#question")).to_contain_text("This top is not spinning")
        for _ in range(5):
            student.press("lesson-next")
        expect(page.locator("[data-formula=gyroscopic_precession]")).to_contain_text("Measured1.3")
        student.tab("main")
        student.type("spin", "40 turns/s")  # a unit for which the page must start Pint
        student.slide("theta0", 0.2)
        student.sync()
        t = student.pause(after=0.5)
        student.tab("file")
        for left_out in ("#quit", "#new-system", "#projector", "#publish", "#notes", "[data-name=tab-edit]"):
            expect(page.locator(left_out)).to_be_hidden()
        assert faults(student) == []

        saved = student.saved("#save")
        system = scenario.load(saved).setup.system
        assert system.spin == pytest.approx(80 * math.pi) and system.theta0 == pytest.approx(math.pi / 5, abs=0.01)
        data = np.genfromtxt(student.saved("#data"), delimiter=",", names=True)
        run = simulate(system, 1, 1).at(data["t"])
        for name in run:
            assert data[name] == pytest.approx(run[name], rel=1e-9, abs=1e-9), name
        assert imread(student.saved("#picture"), "png").shape[:2] == (1080, 1920)

        page.locator("#copy-link").click()
        expect(page.locator("#link")).to_have_value(page.url)
        expect(page.locator("#copied")).to_have_text("The link is copied.")
        student.reload()
        student.until(f"app.state.t === {t} && !app.state.running")
        expect(page.locator("#lesson-place")).to_have_text("Step 2 of 8")
        expect(page.locator("#answer")).to_contain_text("Sideways")

        student.get("location.hash = 'set.spin=fast&open=top-lesson'")
        expect(page.locator("#message")).to_contain_text("This link cannot be opened: spin = 'fast'")
        page.locator("#chooser").set_input_files(saved)
        expect(page.locator("#lesson")).to_be_hidden()
        student.tab("main")
        expect(student.box("spin")).to_have_value("251.3\xa0rad/s")
        student.pause()
        same_numbers(student, [PENDULUM, HOOP, COUPLED])

        # A student's own file, in format 1 and as Notepad saves it, and then the link that carries it.
        own = 'title = "Kreisel für Größere"\r\nsystem = "top"\r\nparameters.theta0 = "20°"\r\n'
        for name, encoding in (("ansi.toml", "cp1252"), ("unicode.toml", "utf-16")):
            data = own.replace("Kreisel", encoding).encode(encoding)
            page.locator("#chooser").set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})
            expect(page.locator("#title")).to_contain_text(f"{encoding} für Größere")
        student.until("location.hash.includes('file=')")
        student.reload()
        expect(page.locator("#title")).to_contain_text("utf-16 für Größere")
        expect(student.box("theta0")).to_have_value("20°")
        assert student.errors == []


def drag(page, start, end):
    """With a finger."""
    session = page.context.new_cdp_session(page)
    for step, (x, y) in enumerate(np.linspace(start, end, 6).tolist()):
        touch = {"type": "touchMove" if step else "touchStart", "touchPoints": [{"x": x, "y": y}]}
        session.send("Input.dispatchTouchEvent", touch)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def middle(locator):
    box = locator.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def test_a_typed_system_on_a_phone(browser, typed_page):
    with browser.new_context(offline=True, **PHONE) as context:
        context.add_init_script(NO_PIXELS + MEASURE)
        student = Student(context, SimpleNamespace(url=typed_page.as_uri()))
        page, slider = student.page, student.control("slider", "R")
        tops = [part.bounding_box()["y"] for part in (page.locator("#view"), slider, page.locator("#graphs"))]
        assert tops == sorted(tops) and tops[1] < 800 and student.get("document.documentElement.scrollWidth") == 390

        camera = student.get("app.state.camera")
        drag(page, (200, 300), (280, 300))
        assert student.get("app.state.camera")[0] < camera[0] - 0.3
        drag(page, middle(slider), middle(slider) + np.array([100, 0]))
        student.until("app.state.link.includes('set.R=')")
        student.sync()
        radius = student.box("R").input_value()
        drag(page, middle(slider), middle(slider) - np.array([0, 150]))  # a scroll that starts on a slider
        student.until("scrollY > 50")
        student.sync()
        assert student.box("R").input_value() == radius
        expect(page.locator("#view")).to_be_in_viewport(ratio=1)

        student.control("button", "run").tap()
        student.control("button", "tab-theory").tap()
        student.control("button", "derivation").tap()
        expect(page.locator("#derived math").first).to_be_visible()
        student.control("button", "derivation-close").tap()
        student.control("button", "tab-compare").tap()
        for name in ("cloud", "lyapunov", "section", "fill"):
            student.control("checkbox", name).tap()
        student.control("button", "run").tap()
        student.until("app.feeds.get('graph 0 fill')?.values.length")
        expect(page.locator("#findings")).to_contain_text("Area: 1.00")
        assert student.get("app.feeds.get('cloud dots').values.length") == 4 * 300
        student.system("Rotating disk")
        student.until("app.state.system === 'disk'")
        student.pause()
        for width, height in ((390, 844), (820, 1180), (844, 390)):
            page.set_viewport_size({"width": width, "height": height})
            student.get("scrollTo(0, 0)")
            assert faults(student) == [], width
        assert student.errors == []


def test_in_a_frame_of_a_course_site(browser, lesson_page):
    with browser.new_context(device_scale_factor=0.5) as context:
        address = "https://files.course.test/a.html"
        stored = f"sessionStorage['precess {address}']"  # as a reload of the site finds it
        context.add_init_script(f"{NO_PIXELS} {stored} = 'set.distance=0.3&open=top-lesson'")
        site = f"<iframe src='{address}' sandbox='allow-scripts allow-same-origin' width=800 height=600>"
        context.route("https://course.test/", lambda route: route.fulfill(body=site, content_type="text/html"))
        context.route(address, lambda route: route.fulfill(path=lesson_page))
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        page.goto("https://course.test/")
        frame = page.frame_locator("iframe")
        box = frame.locator("#main-controls [data-name=distance] input")
        expect(box).to_have_value("0.3\xa0m", timeout=60_000)
        box.fill("25 cm")
        box.press("Enter")
        frame.locator("[data-name=tab-file]").click()
        frame.locator("#copy-link").click()
        link = rf"{address}#step=1&stage=question&set.distance=0.25&edition=\w+&open=top-lesson"
        expect(frame.locator("#link")).to_have_value(re.compile(link))
        assert "set.distance=0.25&" in page.frames[1].evaluate(stored)
        assert errors == []


@pytest.mark.parametrize(
    ("script", "share", "message"),
    [
        ("delete window.WebAssembly", 0.001, "needs WebAssembly"),
        ("delete window.DecompressionStream", 0.001, "needs DecompressionStream"),
        ("HTMLCanvasElement.prototype.getContext = () => null", 1, "needs WebGL 2"),
        ("", 0.1, "incomplete or damaged"),
        (None, 0.001, "needs JavaScript"),
    ],
)
def test_a_browser_that_cannot_run_it_is_told_why(browser, lesson_page, tmp_path, script, share, message):
    text = lesson_page.read_bytes()
    (tmp_path / "a.html").write_bytes(text[: max(int(share * len(text)), 30_000)])
    with browser.new_context(java_script_enabled=script is not None) as context:
        context.add_init_script(script or "")
        page = context.new_page()
        page.goto((tmp_path / "a.html").as_uri())
        expect(page.locator("#loading")).to_contain_text(message, use_inner_text=True)
        expect(page.locator("#loading h1")).to_have_text("Why a top does not fall")
