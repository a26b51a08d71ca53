"""A published page in a student's language, from its loading screen on."""

import re
from types import SimpleNamespace

import pseudo_language
import pytest
from lectern import NO_PIXELS, Student
from playwright.sync_api import expect
from pseudo_language import pseudo

from scenes.languages import catalogues

pytestmark = pytest.mark.long
TITLE = "Why a top does not fall"


@pytest.fixture(scope="module")
def page_file(publish):
    """It follows the browser, and its German is the pseudo-language."""
    language = pseudo_language.language()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(catalogues, "codes", lambda: ["de"])
        patch.setattr(catalogues, "installed", lambda code: language)
        return publish("top", "--lesson")


def test_it_follows_the_browser_and_then_the_menu(browser, page_file):
    with browser.new_context(locale="de-AT", device_scale_factor=0.5) as context:
        context.add_init_script(NO_PIXELS)
        student = Student(context, SimpleNamespace(url=page_file.as_uri()))
        page = student.page
        for selector in ("#title", "#loading h1"):
            expect(page.locator(selector)).to_have_text(pseudo(TITLE))
        expect(page).to_have_title(pseudo(TITLE))
        expect(page.locator("#licences button")).to_have_text(pseudo("Close"))
        page.locator(".language-menu").first.select_option("en", force=True)
        expect(page.locator("#title")).to_have_text(TITLE)
        expect(page).to_have_title(TITLE)
        expect(page.locator("#licences-title")).to_have_text("Made with Precess. Licences")
        assert student.errors == []


@pytest.mark.parametrize(
    "script", ["delete window.WebAssembly", "HTMLCanvasElement.prototype.getContext = () => null"], ids=["old", "WebGL"]
)
def test_a_refusal_is_translated_without_python(browser, page_file, script):
    with browser.new_context(locale="de-AT") as context:
        context.add_init_script(f"{script}; Worker.prototype.postMessage = () => {{}}")
        page = context.new_page()
        page.goto(page_file.as_uri())
        expect(page.locator("#loading [role=alert]")).to_have_text(re.compile("^⟦.*Web.*⟧$|^⟦.*WéébGL.*⟧$"))
        expect(page.locator("html")).to_have_attribute("lang", "de")
