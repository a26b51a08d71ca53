"""A published page in a course site's frame, with the manual's sandbox and an access token in its address."""

import pytest
from lectern import NO_PIXELS
from playwright.sync_api import expect

pytestmark = pytest.mark.long
ADDRESS = "https://files.course.test/a.html"
SITE = f"""<div style="height: 400px"></div>
<iframe src="{ADDRESS};jsessionid=SECRET?token=SECRET" sandbox="allow-scripts allow-downloads"
        width="100%" height="720"></iframe><div style="height: 2000px"></div>"""
AFTER_TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


@pytest.fixture(scope="module")
def site(browser, typed_page):
    with browser.new_context(viewport={"width": 1280, "height": 720}, device_scale_factor=0.5) as context:
        context.add_init_script(NO_PIXELS)
        context.route("https://course.test/", lambda route: route.fulfill(body=SITE, content_type="text/html"))
        context.route(f"{ADDRESS}*", lambda route: route.fulfill(path=typed_page))
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        page.goto("https://course.test/")
        expect(page.frame_locator("iframe").locator("#loading")).to_be_hidden(timeout=120_000)
        yield page
        assert errors == []


def press(frame, selector):
    """Without the scrolling that Playwright does before a click."""
    frame.locator(selector).first.dispatch_event("click")


def test_no_id_is_used_twice(site):
    ids = site.frames[1].evaluate("[...document.querySelectorAll('[id]')].map((element) => element.id)")
    assert len(ids) == len(set(ids)) > 100


@pytest.mark.parametrize(
    ("button", "dialog"), [("#help-button", "#help"), ("#show-licences", "#licences"), ("#title", "#gallery")]
)
def test_a_dialog_opens_and_closes_and_the_site_stays_still(site, button, dialog):
    frame = site.frames[1]
    site.evaluate("scrollTo(0, 0)")
    press(frame, button)
    expect(frame.locator(dialog)).to_be_visible()
    press(frame, f"{dialog} button:text-is('Close')")
    expect(frame.locator(dialog)).to_be_hidden()
    site.evaluate(AFTER_TWO_FRAMES)
    assert site.evaluate("scrollY") == 0


def test_the_copied_link_has_no_token(site):
    frame = site.frames[1]
    press(frame, "[data-name=tab-file] button")
    frame.locator("#copy-link").click()
    link = frame.locator("#link").input_value()
    assert link.startswith(f"{ADDRESS}#") and link.endswith("open=hoop") and "SECRET" not in link
    expect(frame.locator("#copied")).to_contain_text("is left out")
    assert frame.evaluate("location.search") == "?token=SECRET"  # A reload still needs it.


def test_the_derivation_and_a_launch_do_not_scroll_the_site(site):
    frame = site.frames[1]
    site.evaluate("scrollTo(0, 0)")
    frame.locator("body").dispatch_event("keydown", {"key": "d"})
    expect(frame.locator("#derived math").first).to_be_visible()
    press(frame, "[data-name=system-disk] button")
    expect(frame.locator("#title")).to_have_text("Rotating disk")
    press(frame, "[data-name=tab-theory] button")
    press(frame, "#launches .button:visible:not(.dim) button")
    card = frame.locator(".card.cited").first
    expect(card).to_be_visible()
    site.evaluate(AFTER_TWO_FRAMES)
    assert site.evaluate("scrollY") == 0
    panel = frame.locator("#formulas").bounding_box()
    assert panel["y"] - 1 <= card.bounding_box()["y"] < panel["y"] + panel["height"]
