"""The page in another language: how that is chosen, and that no text is left in English or cut short.

The pseudo-language has longer words than German. `untranslated.js` and `layout.js` do the looking.
"""

import re
from contextlib import ExitStack
from pathlib import Path

import pseudo_language
import pytest
from hosting import Program
from playwright.sync_api import expect
from pseudo_language import pseudo
from swings import swing_file
from test_gallery_search import SEARCH
from test_lab_page import DROP, wait_for_graphs
from test_layout import MEASURE, SETTLED

pytestmark = pytest.mark.long
SCRIPT = MEASURE + Path(__file__).with_name("untranslated.js").read_text("utf-8")
SCREENS = {"phone": (390, 844, 1), "largest text": (1280, 720, 1.5), "laptop": (1280, 720, 1)}  # with the text's size
SIZE_TEXT = """(menu, size) => {
  menu.selectedIndex = size > 1 ? menu.length - 1 : 0;
  menu.dispatchEvent(new Event("change", { bubbles: true }));
}"""
LOOK = f"""async (names) => {{
  await document.fonts.ready;
  await {SETTLED};
  return [...layoutFaults(), ...brokenWords(), ...untranslated(names)];
}}"""
NO_HYPHENS = "* { hyphens: manual !important }"  # Only some browsers have the dictionaries.
NAMES = ["swing", "csv", "angle", "theta", "toml", "arm", "coil", "wall"]  # These are from the user's files.


@pytest.fixture(scope="module")
def catalogue(tmp_path_factory):
    return str(pseudo_language.write(tmp_path_factory.mktemp("pseudo") / "pseudo.po"))


def screens(scene, touch):
    for name, (width, height, size) in SCREENS.items():
        touch.send("Emulation.setTouchEmulationEnabled", {"enabled": name == "phone"})
        scene.page.set_viewport_size({"width": width, "height": height})
        scene.page.locator("[data-name=text-size] select").evaluate(SIZE_TEXT, size)
        scene.until(f"app.state.look.textSize === {size} && matchMedia('(pointer: coarse)').matches === {width} < 400")
        yield name


# Each of these works the page, and yields a name for each state that is to be looked at.


def dialogs(scene, *names):
    for name in names:
        scene.get(f"document.getElementById('{name}').showModal()")
        yield name
        scene.get(f"document.getElementById('{name}').close()")


def tabs(scene, *names):
    for name in names:
        scene.tab(name)
        yield name


def lecture(scene):
    scene.pause(after=0.3)
    yield from tabs(scene, "all", "show", "theory", "compare", "file", "main")
    yield from dialogs(scene, "gallery", "help", "quitting")
    scene.keys("w", "m", "c", "q")
    scene.until("app.state.ruler && app.state.cursor0")
    yield "measuring tools"
    scene.keys("w", "m", "c", "a")
    yield "readouts"


def lesson(scene):
    yield "question"
    scene.keys("PageDown", "PageDown")
    expect(scene.page.locator("#answer")).not_to_be_empty()
    if scene.get("app.state.running"):
        scene.pause()
    yield "answer"


def lab(scene):
    scene.pause(after=0.3)
    scene.page.evaluate(DROP, ["swing.csv", swing_file()])
    wait_for_graphs(scene)
    yield "data"
    scene.press("lab-fit")
    expect(scene.page.locator("[data-estimate=l]")).to_be_in_viewport()
    yield "fit"
    scene.page.locator("#title").click()
    scene.press("system-new")
    expect(scene.page.locator("#panel-edit")).to_be_visible()
    scene.sync()
    if scene.get("app.state.running"):
        scene.pause()
    yield "editor"


def sheet(scene):
    yield "choices"
    for number, name in enumerate(("number", "set-up", "text"), 1):
        scene.page.locator("#step-list button").nth(number).click()
        scene.until(f"app.state.standings.present === {number}")
        yield name
    scene.press("hand-in")
    scene.until("naming.open")
    yield "naming"
    scene.page.locator("#student-name").fill("1042")
    scene.keys("Enter")
    scene.until("app.state.dialog.id === 'handing-in'")
    yield "handing in"
    scene.keys("Escape")
    scene.until("!app.state.dialog.id")
    yield from dialogs(scene, "reopening", "clashing", "starting-afresh")


TOURS = {lecture: ["top"], lesson: ["open", "top"], lab: ["simple-pendulum"], sheet: ["open", "projectile-sheet"]}


@pytest.mark.parametrize("tour", TOURS)
def test_no_text_is_left_in_english_or_cut_short(show, catalogue, tour):
    scene = show(*TOURS[tour], "--language", catalogue, script=SCRIPT)
    scene.page.add_style_tag(content=NO_HYPHENS)
    touch, found = scene.context.new_cdp_session(scene.page), {}
    for stop in tour(scene):
        for screen in screens(scene, touch):
            found[stop, screen] = scene.page.evaluate(LOOK, NAMES)
    assert {place: faults for place, faults in found.items() if faults} == {}


def test_the_looking_finds_english_a_decimal_point_and_a_word_that_spills(show, catalogue):
    scene = show("top", "--language", catalogue, script=SCRIPT)
    scene.pause(after=0.3)
    scene.get("view.ariaLabel = 'A view'; pace.textContent = '0.5×'")
    scene.page.add_style_tag(content="#transport button { width: 1em; white-space: nowrap !important }")
    found = scene.page.evaluate(LOOK, [])
    assert {"A view", "0.5×", f"spills: {pseudo('Reset')}"} <= set(found)


# How the language is chosen

SPANISH = r"""
msgid ""
msgstr "Language: es\nContent-Type: text/plain; charset=utf-8\n"

msgctxt "page"
msgid "Keys and gestures"
msgstr "<b>Teclas</b>"

msgctxt "page"
msgid "Full screen"
msgstr "Pantalla completa"

msgctxt "page"
msgid "a an and in of on the to with"
msgstr "de el la"

msgctxt "page"
msgid "ies y s"
msgstr "es s"
"""
WITH_CATALOGUES = """import pathlib, runpy
from scenes.languages import catalogues
catalogues.FOLDER = pathlib.Path({folder!r})
runpy.run_module("scenes", run_name="__main__")"""
TICKS = "document.querySelector('#pane-1 canvas').words.map(({ text }) => text).join(' ')"


@pytest.fixture
def start(tmp_path):
    """Starts the program with Spanish as its one catalogue, or with none."""
    with ExitStack() as stack:

        def started(*arguments, has_spanish=True, port=0):
            if has_spanish:
                (tmp_path / "es.po").write_text(SPANISH, "utf-8")
            code = WITH_CATALOGUES.format(folder=str(tmp_path))
            return stack.enter_context(Program("top", *arguments, start=("-c", code), port=port))

        yield started


def expect_language(scene, code):
    expect(scene.page.locator("html")).to_have_attribute("lang", code)


def test_the_page_follows_the_browser(start, show):
    program = start()
    for locale, code, mark in [("es-ES", "es", ","), ("es-MX", "es", "."), ("fi", "en", ".")]:
        scene = show(program=program, locale=locale, script=MEASURE)
        if scene.get("app.state.running"):
            scene.pause(after=0.3)
        expect_language(scene, code)
        scene.get(SETTLED)
        for numbers in (scene.get(TICKS), scene.page.locator("#clock").inner_text()):
            assert set(re.findall(r"\d([.,])\d", numbers)) == {mark}
        scene.page.close()


def test_the_menu_changes_the_open_page_and_is_remembered(start, show):
    scene = show(program=(first := start()))
    page, t = scene.page, scene.pause(after=0.1)
    scene.keys("?")
    menu = page.locator("#help select")
    expect(menu.locator("option")).to_have_text(["English", "Español"])
    menu.select_option(label="Español")
    expect(page.locator("#help-title")).to_have_text("<b>Teclas</b>")  # A translation is never markup.
    expect(page.locator("#help-button")).to_have_attribute("title", "<b>Teclas</b>")
    expect(page.locator("#keys")).to_contain_text("Pantalla completa")
    assert scene.get("[app.state.t, app.state.running]") == [t, False]

    def restart(old, *arguments):
        old.process.kill()
        old.process.wait()
        expect(page.locator("#notice")).to_be_visible()
        new = start(*arguments, port=old.port)
        expect(page.locator("#notice")).to_be_hidden()
        return new

    second = restart(first)
    expect_language(scene, "es")
    restart(second, "--language", "en")
    expect_language(scene, "en")
    expect(page.locator("#help-title")).to_have_text("Keys and gestures")


def test_a_touch_screen_has_the_menu_on_the_show_tab(start, show):
    scene = show(program=start(), size=(390, 844), has_touch=True, is_mobile=True)
    scene.pause()
    scene.tab("show")
    scene.page.locator("#panel-show").get_by_label("Language").select_option("es")
    expect(scene.page.locator("#full-screen")).to_have_text("Pantalla completa")


def test_one_language_needs_no_menu(start, show):
    scene = show(program=start(has_spanish=False))
    scene.keys("Space", "?")
    expect(scene.page.locator("#help")).to_be_visible()
    expect(scene.page.locator("#help select")).to_be_hidden()


def test_the_search_ignores_accents_and_endings_and_looks_inside_words(start, show):
    scene = show(program=start("--language", "es"))
    scene.pause()
    titles = ["Péndulo doble", "Colisión", "Stoßgesetze", "Doppelpendel"]
    entries = [{"name": title, "title": title, "phrases": []} for title in titles]
    results = scene.page.evaluate(SEARCH, [entries, ["el pendulo", "colisiones", "STOSS", "Pendel"]])
    assert [found for found, _ in results] == [[title] for title in titles]
    scene.page.evaluate("document.documentElement.lang = 'de'")
    entries = [{"name": "top", "title": "Präzession", "phrases": []}]
    assert scene.page.evaluate(SEARCH, [entries, ["praezession"]])[0][0] == ["top"]


def test_a_browser_without_webgl_is_told_so_in_its_language(browser, catalogue):
    with Program("top", "--language", catalogue) as program, browser.new_context() as context:
        context.add_init_script("HTMLCanvasElement.prototype.getContext = () => null;")
        page = context.new_page()
        page.goto(program.url)
        expect(page.locator("#notice")).to_contain_text(pseudo("Precess needs WebGL 2")[:-1])
