"""Nothing is cut, dropped without a sign, overprinted or small. `layout.js` does the measuring."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from scenes.systems.catalogue import SCENES, names

pytestmark = pytest.mark.long

MEASURE = Path(__file__).with_name("layout.js").read_text("utf-8")
SETTLED = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => requestAnimationFrame(done))))"


def faults(scene):
    scene.sync()
    scene.get(f"document.fonts.ready.then(() => {SETTLED})")
    return scene.get("layoutFaults()")


def largest_text(scene):
    scene.tab("show")
    scene.choose("text-size", "Largest text")
    scene.until("app.state.look.textSize === 1.5")


@pytest.mark.parametrize("size", [(1280, 720), (3840, 2160)])
def test_one_screen_with_nothing_clipped_or_small(show, size):
    scene = show("top", script=MEASURE)
    scene.pause(after=1.2)
    scene.page.set_viewport_size({"width": size[0], "height": size[1]})
    for declared in list(SCENES.values())[: 1 if size[0] > 2000 else 3]:
        scene.system(declared.title)
        scene.get(SETTLED)
        for tab in ("all", "show", "theory", "compare", "file", "main"):
            scene.tab(tab)
            assert scene.get(f"{SETTLED}.then(layoutFaults)") == [], (declared.title, tab)
    view = scene.page.locator("main").bounding_box()
    assert view["width"] * view["height"] > 0.4 * size[0] * size[1]


@pytest.mark.parametrize("name", SCENES)
def test_a_small_screen_with_the_largest_text_and_every_layer(show, name):
    scene, view = show(name, size=(1024, 768), script=MEASURE), "[view.clientWidth, view.clientHeight]"
    largest_text(scene)
    scene.choose("preset", max(scene.control("menu", "preset").locator("option").all_inner_texts(), key=len))
    scene.sync()
    before = scene.get(view)
    scene.control("checkbox", "energy-bars").click()
    assert faults(scene) == [] and scene.get(view) == before
    layers = scene.page.locator("#layers [type=checkbox]:not(:checked), #twin [type=checkbox]")
    layers.evaluate_all("boxes => boxes.forEach((box) => box.click())")
    scene.sync()
    scene.pause(after=1.3)
    expect(scene.page.locator("[data-overflows]")).to_have_count(0)
    titles = [plot.title for plot in SCENES[name].plots.values()]
    for number, (left, right) in enumerate(zip(titles[::2], [*titles[1::2], titles[0]], strict=False)):
        scene.choose("plot-0", left)
        scene.choose("plot-1", right)
        scene.keys("123"[number % 3])
        assert faults(scene) == [], (left, right)
    scene.tab("theory")
    for key in "alall":  # all the readouts and the few, in each layout
        scene.keys(key)
        assert faults(scene) == [], key


def test_the_question_grows_with_the_text_and_still_fits(show):
    scene = show("open", "top", size=(1024, 768), script=MEASURE)
    size = "parseFloat(getComputedStyle(question).fontSize)"
    assert faults(scene) == []
    before = scene.get(size)
    largest_text(scene)
    for clicks in (0, 17, 3):  # a question, an answer with formulas, and one with a large graph
        scene.keys(*["PageDown"] * clicks)
        assert faults(scene) == [] and (clicks or scene.get(size) > 1.15 * before)
    expect(scene.page.locator("[data-overflows]")).to_have_count(0)


def test_a_launch_brings_its_formula_into_view_and_the_measuring_finds_faults(show):
    top = show("top", script=MEASURE)
    top.pause()
    top.tab("theory")
    card = top.page.locator("[data-formula=steady_precession]")
    expect(card).not_to_be_in_viewport()
    top.press("slow-precession")
    expect(card).to_be_in_viewport(ratio=0.95)
    spoiled = "#presets select { width: 3em } #time { height: 0 } #key { translate: 0 50px } #status { font-size: 9px }"
    top.page.add_style_tag(content=spoiled)
    top.keys("Space")
    top.until("slowed.textContent")
    found = " ".join(faults(top))
    assert all(fault in found for fault in ("cut: Custom", "over Spin", "dropped: Tip", "small: Spin")), found


def test_one_tall_step_does_not_shrink_the_others(show, tmp_path):
    tall = r"$\frac{I_3 - I_1}{I_1}$"
    steps = f"[[steps]]\nquestion = 'Which way?'\n[[steps]]\nquestion = '{tall}'\nchoices = ['{tall}', '1']\n"
    (tmp_path / "a.toml").write_text(f"format = 2\nsystem = 'top'\n{steps}answer = '{(tall + ' and so on, ') * 12}'")
    scene = show("open", str(tmp_path / "a.toml"), script=MEASURE)
    assert faults(scene) == [] and scene.get("parseFloat(getComputedStyle(question).fontSize)") > 26
    expect(scene.page.locator("[data-overflows]")).to_have_count(0)


def test_a_phone_shows_a_large_graph_and_the_view_under_the_answer(show):
    scene = show("open", "hoop", size=(390, 844), script=MEASURE)
    scene.keys(*["PageDown"] * 5)
    assert faults(scene) == []
    expect(scene.page.locator("#pane-0")).to_be_in_viewport(ratio=0.99)
    assert scene.get("view.clientHeight") > 150


@pytest.mark.parametrize("name", names())
def test_every_formula_of_the_course_fits_its_card(show, name):
    scene = show(name)
    scene.pause()
    scene.tab("theory")
    scene.sync()
    scene.get(f"document.fonts.ready.then(() => {SETTLED})")
    formulas = scene.page.locator("#formulas .formula")
    assert formulas.count() > 0
    too_wide = "all => all.filter((one) => one.scrollWidth > one.clientWidth + 1).map((one) => one.textContent)"
    assert formulas.evaluate_all(too_wide) == []
