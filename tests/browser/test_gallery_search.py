"""The gallery: its size, its search, and working it from the keyboard and on a phone."""

from types import SimpleNamespace

import pytest
from lectern import NO_PIXELS, Student
from playwright.sync_api import expect

from physics.course import TOPICS
from scenes.systems.catalogue import names, search_words, title

pytestmark = pytest.mark.long

COURSE = [name for own in TOPICS.values() for name in own]
SEARCH = """async ([entries, queries]) => {
  const { search } = await import("precess/controls/search.js");
  const results = queries.map((query) => search(entries, query));
  return results.map(({ found, best }) => [found.map((one) => one.name), best?.name]);
}"""
# Each query, the system that Enter chooses, and the others that are found.
QUERIES = {
    "friction": ("incline", "tippe-top rolling-race ladder lab-pendulum"),
    "phyphox": ("lab-pendulum", ""),
    "resonance": ("driven-oscillator", "pendulum spring-pendulum kapitza wilberforce"),
    "damped": ("driven-oscillator", "driven-pendulum"),
    "damped spring": ("driven-oscillator", ""),
    "CORIOLIS": ("foucault", "disk turntable three-body"),
    "conservation of momentum": ("collision", "top disk cradle rocket orbit body"),
    "rigid body": ("body", "top tippe-top coin"),
    "rigid bodies": ("body", "top tippe-top coin"),
    "Hénon-Hei": ("henon-heiles", ""),
    "poincare": ("double-pendulum", "henon-heiles driven-pendulum"),
    "kepler’s": ("orbit", ""),
    "pulleys tension": ("atwood", ""),
}


def shown(scene):
    return scene.page.locator("#cards button:visible")


def test_the_whole_gallery_fits_one_screen(show):
    scene = show("top")
    scene.pause()
    scene.page.locator("#title").click()
    cards = scene.page.locator("#cards button")
    expect(cards).to_have_count(len(names()))
    for card in cards.all():
        expect(card).to_be_in_viewport(ratio=0.99)
    assert cards.evaluate_all("cards => cards.filter((card) => card.scrollWidth > card.clientWidth + 1).length") == 0


def test_a_lecturers_words_find_the_systems_that_show_them(show):
    scene = show("top")
    scene.pause()
    entries = [{"name": name, "title": name, "phrases": "\n".join(search_words(name)).split("\n")} for name in COURSE]
    results = scene.page.evaluate(SEARCH, [entries, [*QUERIES, " (*. ", "zebra"]])
    for (query, (best, others)), (found, chosen) in zip(QUERIES.items(), results, strict=False):
        assert (chosen, set(found)) == (best, {best, *others.split()}), query
        assert found == sorted(found, key=COURSE.index)
    assert results[-2:] == [[COURSE, None], [[], None]]


def test_the_keyboard_alone_finds_and_opens_a_system(show):
    scene = show("top")
    scene.pause()
    scene.keys("g")
    scene.page.keyboard.type("zebra")  # each letter but z is a shortcut outside the gallery
    expect(scene.page.locator("#nothing-found")).to_be_visible()
    expect(scene.page.locator("#cards h2:visible")).to_have_count(0)
    scene.keys("Enter", "Escape", "g")
    expect(shown(scene)).to_have_count(len(names()))
    scene.keys("ArrowDown")
    expect(scene.control("button", "system-top").locator("button")).to_be_focused()
    scene.keys("ArrowDown")
    expect(scene.page.locator(".topic:first-child :focus")).to_have_count(0)
    scene.keys("ArrowUp", "ArrowRight")
    expect(scene.control("button", "system-disk").locator("button")).to_be_focused()
    scene.page.keyboard.type("tennis racket")
    expect(shown(scene)).to_have_text([title("body")])
    scene.keys("Enter")
    scene.until("app.state.system === 'body'")
    expect(scene.page.locator("#gallery")).to_be_hidden()
    scene.keys("l")
    scene.until("app.state.layout === 'view'")


def test_a_published_course_can_be_searched_on_a_phone(browser, publish):
    page = SimpleNamespace(url=publish("course").as_uri())
    with browser.new_context(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True) as context:
        context.add_init_script(NO_PIXELS)
        student = Student(context, page)
        student.page.tap("#title")
        expect(shown(student)).to_have_count(len(names()))
        expect(student.page.locator("#search")).not_to_be_focused()
        assert student.get("gallery.scrollWidth <= gallery.clientWidth")
        student.page.fill("#search", "Kepler")
        expect(shown(student)).to_have_text([title("orbit")])
        shown(student).tap()
        student.until("app.state.system === 'orbit'")
        assert student.errors == []
