"""Scenes in a real JupyterLab."""

import json
import shutil
import time

import numpy as np
import pytest
from jupyter_lab import ROOT, JupyterLab, Notebook
from playwright.sync_api import expect
from scipy.special import ellipk

import precess

pytestmark = pytest.mark.long

TOP = "import precess\nscene = precess.show('top')"
FILLER = "\n" * 80  # a cell that is taller than the window
# This runs in every frame. It counts the turns of any loop or timer, and the messages that arrive.
COUNT_WORK = """
window.work = 0;
for (const name of ["requestAnimationFrame", "setTimeout"]) {
  const real = window[name];
  window[name] = (callback, ...rest) => real((...given) => (work++, callback(...given)), ...rest);
}
addEventListener("message", () => work++);
"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with JupyterLab(tmp_path_factory.mktemp("lab")) as started:
        yield started


@pytest.fixture
def open_notebook(browser, lab, request):
    """Opens a new notebook with these cells, or a copy of a file.

    An error in any script, or a request to another host, fails the test.
    """
    with browser.new_context(viewport={"width": 1280, "height": 900}, device_scale_factor=0.5) as context:
        context.add_init_script(COUNT_WORK)
        page, problems, opened = context.new_page(), [], []
        page.on("pageerror", lambda error: problems.append(error.stack))
        page.on("console", lambda line: "WebGL contexts" in line.text and problems.append(line.text))
        page.on("request", lambda one: one.url.startswith((lab.url, "blob:", "data:")) or problems.append(one.url))

        def start(*cells, before=None, file=None):
            if before:
                before(page)
            name = f"{request.node.originalname}.ipynb"
            if file:
                shutil.copy(file, lab.folder / name)
            opened.append(Notebook(lab, page, name, None if file else cells))
            return opened[0]

        yield start
        assert problems == []
        opened[0].shut_down()


def clock(scene):
    return float(scene.locator("#clock").inner_text().split()[0])


def until_clock(scene, t):
    scene.wait_for_function(f"parseFloat(document.querySelector('#clock').textContent) >= {t}", polling=50)


def box(scene, name):
    return scene.locator(f'.winput[data-name="{name}"]:visible input')


def until_idle(scene):
    """Wait until a whole second passes in which the scene's frame does nothing at all."""
    for _ in range(20):
        before = scene.evaluate("work")
        time.sleep(1)
        if scene.evaluate("work") == before:
            return
    pytest.fail("the scene never rests")


def test_the_example_notebook(open_notebook):
    notebook = open_notebook(file=ROOT / "docs/tour.ipynb")
    notebook.command("notebook:run-all-cells")
    notebook.go_to(3)
    assert box(notebook.scene(3), "b").input_value().startswith("0.1")  # It shows the fitted pendulum.
    saved = notebook.save()
    outputs = [output for cell in saved["cells"] for output in cell.get("outputs", [])]
    assert not [output for output in outputs if "traceback" in output or output.get("name") == "stderr"]
    assert f"The period is {2 / np.pi * ellipk(0.75):.4f} times" in json.dumps(outputs)
    assert notebook.value("str(sympy.simplify(mine - derived.equations[0]))") == "0"
    assert notebook.value("[result.values[name] for name in 'lb']") == pytest.approx([0.742, 0.16], abs=0.002)
    assert len(json.dumps(saved)) < 500_000


def test_it_works_both_ways(open_notebook):
    notebook = open_notebook(TOP)
    notebook.run(0)
    scene = notebook.scene(0)
    notebook.python("scene.set(spin=222)")
    expect(box(scene, "spin")).to_have_value("222\N{NO-BREAK SPACE}rad/s")
    box(scene, "theta0").fill("45")
    box(scene, "theta0").press("Enter")
    expect(box(scene, "theta0")).to_have_value("45°")
    until_clock(scene, 1)
    scene.get_by_role("button", name="Pause").click()
    expect(scene.get_by_role("button", name="Run", exact=True)).to_be_visible()
    t, theta = notebook.value("[scene.t, scene.run_so_far()['theta'][-1]]")
    exact = precess.ExactTop(precess.Top(spin=222, theta0=np.pi / 4)).theta(np.array([t]))[0]
    assert clock(scene) == pytest.approx(t, abs=0.006) and theta == pytest.approx(exact, abs=1e-9)
    notebook.python("scene.seek(12)")
    expect(scene.locator("#clock")).to_have_text("12.00 s")


def test_it_plays_on_while_another_cell_computes(open_notebook):
    notebook = open_notebook(TOP, "while scene.t < 3:\n    sum(range(10_000))\nscene.pause()\nprint('It got there')")
    notebook.run(0)
    notebook.scene(0)
    notebook.page.evaluate(f"{notebook.PANEL}.content.activeCellIndex = 1")
    notebook.page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
    expect(notebook.cell(1).locator(".jp-OutputArea-output")).to_contain_text("It got there", timeout=60_000)


def test_a_scene_that_is_paused_or_out_of_sight_does_nothing(open_notebook):
    notebook = open_notebook(TOP, FILLER, "")
    notebook.run(0)
    scene = notebook.scene(0)
    until_clock(scene, 0.2)
    notebook.go_to(2)
    until_idle(scene)
    t = notebook.value("scene.t")
    time.sleep(0.5)
    assert notebook.value("[scene.t, scene.is_playing]") == [t, True]
    notebook.go_to(0)
    until_clock(scene, t + 0.2)
    notebook.python("scene.pause()")
    until_idle(scene)
    scene.get_by_role("button", name="Run", exact=True).click()
    until_clock(scene, clock(scene) + 0.2)


def test_keys_styles_and_the_wheel_stay_on_their_own_side(open_notebook):
    notebook = open_notebook(TOP, FILLER)
    page = notebook.page
    looks = "[document.body, document.querySelector('.jp-Cell')].map((one) => getComputedStyle(one).font)"
    before = page.evaluate(looks)
    notebook.run(0)
    scene = notebook.scene(0)
    assert (
        page.evaluate(looks) == before and page.evaluate("['jQuery', 'glowscript'].some((name) => name in window)") == 0
    )
    scrolled = "document.querySelector('.jp-WindowedPanel-outer').scrollTop"
    top = page.evaluate(scrolled)
    scene.locator("#view").hover()
    page.mouse.wheel(0, 60)
    page.wait_for_function(f"{scrolled} > {top}")
    scene.locator("#view").click()
    page.keyboard.press("Space")
    expect(scene.get_by_role("button", name="Run", exact=True)).to_be_visible()
    page.keyboard.press("a")  # This shows all readouts, where JupyterLab would add a cell.
    expect(scene.locator("#numbers")).to_contain_class("many")
    expect(page.locator(".jp-Cell")).to_have_count(2)
    page.keyboard.press("Escape")
    page.wait_for_function("document.activeElement.tagName !== 'IFRAME'")
    page.keyboard.press("a")
    expect(page.locator(".jp-Cell")).to_have_count(3)
    expect(scene.locator("#numbers")).to_contain_class("many")


def test_it_follows_the_notebooks_theme(open_notebook):
    notebook = open_notebook(TOP + "\nscene.pause()")
    notebook.run(0)
    root = notebook.scene(0).locator("html")
    for theme in ("Dark", "Light"):
        change = "(theme) => jupyterapp.commands.execute('apputils:change-theme', { theme })"
        notebook.page.evaluate(change, f"JupyterLab {theme}")
        expect(root).to_have_attribute("data-theme", theme.lower(), timeout=30_000)


def test_fifty_runs_of_a_cell_leave_one_scene(open_notebook):
    notebook = open_notebook(TOP)
    page = notebook.page
    tools = page.context.new_cdp_session(page)

    def heap():
        page.wait_for_timeout(500)
        tools.send("HeapProfiler.collectGarbage")
        return tools.send("Runtime.getHeapUsage")["usedSize"]

    def memory_after(runs):
        """The number of Python's objects, and the bytes that the notebook's page holds."""
        for _ in range(runs):
            notebook.run(0)
            notebook.scene(0)
        notebook.python("scene.seek(0)")
        objects = notebook.value("(gc := __import__('gc')).collect() * 0 + len(gc.get_objects())")
        return np.array([objects, min(heap() for _ in range(3))])  # A removed frame can outlast one collection.

    early, late = memory_after(10), memory_after(40)
    assert len(page.frames) == 2 and (late < 1.1 * early).all(), (early, late)


def test_many_scenes_share_a_few_webgl_contexts_and_come_back_as_they_were(open_notebook):
    notebook = open_notebook(TOP, *["precess.show('disk').pause()"] * 8)
    for number in range(9):
        notebook.run(number)
        notebook.scene(number)
        if number == 0:
            notebook.python("scene.set(spin=99)\nscene.seek(3)")
    assert len(notebook.page.frames) == 1 + 6 and notebook.cell(0).locator("iframe").count() == 0
    notebook.go_to(0)
    scene = notebook.scene(0)
    assert clock(scene) == 3 and box(scene, "spin").input_value() == "99\N{NO-BREAK SPACE}rad/s"


def test_a_reload_finds_the_scene_and_without_a_kernel_its_picture(open_notebook):
    notebook = open_notebook(TOP)
    page, picture = notebook.page, notebook.cell(0).locator("img")
    notebook.run(0)
    notebook.python("scene.seek(2)")
    notebook.scene(0)
    expect(picture).to_have_js_property("naturalWidth", 1120)  # It is now the page's own, and not the sketch.
    expect(picture).to_be_hidden()
    assert len(json.dumps(notebook.save())) < 150_000
    page.reload()
    notebook.wait_for_kernel()
    assert clock(notebook.scene(0)) == 2
    notebook.page.evaluate(f"{notebook.PANEL}.sessionContext.restartKernel()")
    expect(picture).to_be_visible()
    expect(notebook.cell(0).locator("iframe")).to_have_count(0)
    notebook.save()
    page.reload()
    notebook.wait_for_kernel()
    expect(picture).to_be_visible()
    expect(notebook.cell(0).get_by_text("model not found")).to_be_attached()
    assert "model not found" not in notebook.cell(0).inner_text()


def test_the_scene_goes_on_after_a_frame_is_lost(open_notebook):
    counts = []  # This has the number of frames that have followed each building of the page.
    lost = {(1, 20), *((2, number) for number in range(20, 25))}

    def lose_some(route):
        def pass_on(message):
            if isinstance(message, bytes) and b'"isMoving"' in message:
                counts.extend([0] * (b'"number": 1,' in message))
                counts[-1] += 1
                if (len(counts), counts[-1]) in lost:
                    return
            route.send(message)

        route.connect_to_server().on_message(pass_on)

    notebook = open_notebook(TOP, before=lambda page: page.route_web_socket("**/api/kernels/**", lose_some))
    notebook.run(0)
    scene = notebook.scene(0)
    while sum(counts) < 1000 and not (len(counts) > 2 and counts[-1] > 20):
        until_clock(scene, clock(scene) + 0.1)
    assert len(counts) == 3  # The page was built afresh after each loss.


@pytest.mark.parametrize("width", [900, 1200, 1280, 1600])
def test_the_cell_is_filled_and_nothing_is_cut_off(open_notebook, width):
    notebook = open_notebook(TOP)
    notebook.page.set_viewport_size({"width": width, "height": 900})
    notebook.run(0)
    scene = notebook.scene(0)
    for tab in ("main", "theory", "show"):
        scene.locator(f'[data-name="tab-{tab}"]').click()
        expect(scene.locator(f"#panel-{tab}")).to_be_visible()
        scene.wait_for_function("Math.abs(document.body.offsetHeight - innerHeight) <= 1")
        excess = "(boxes) => boxes.map((one) => one.scrollWidth - one.clientWidth)"
        assert max(scene.locator("body, #panels, #numbers, header").evaluate_all(excess)) <= 1
    assert scene.locator("#numbers").evaluate("(one) => one.scrollHeight - one.clientHeight") <= 1
    view = scene.locator("#view").bounding_box()
    assert min(view["width"], view["height"]) > 240
