"""The real page in Firefox and in WebKit, Safari's engine. They need an X server, and CI insists on them."""

import glob
import io
import os
import shutil
import subprocess

import pytest
from hosting import Program
from matplotlib.image import imread
from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.support.wait import WebDriverWait

CLOCK = "parseFloat(document.getElementById('clock').textContent)"

IN_ENGLISH = {"LANGUAGE": "en_US", "LC_ALL": "C.UTF-8"}  # WebKit takes its language from these.


def needed(found, name):
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed; .ci/run shows how")
    return found


@pytest.fixture
def display():
    command = [needed(shutil.which("Xvfb"), "Xvfb"), "-displayfd", "1", "-screen", "0", "1400x900x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield {**os.environ, **IN_ENGLISH, "DISPLAY": f":{server.stdout.readline().strip()}"}
        server.terminate()


def firefox(environment):
    options = webdriver.FirefoxOptions()
    options.binary_location = needed(shutil.which("firefox-esr") or shutil.which("firefox"), "Firefox")
    options.set_preference("webgl.force-enabled", True)
    options.set_preference("intl.accept_languages", "en-US")
    driver = needed(shutil.which("geckodriver"), "geckodriver")
    return webdriver.Firefox(options, webdriver.FirefoxService(driver, env=environment))


def webkit(environment):
    options = webdriver.WebKitGTKOptions()
    options.binary_location = needed(glob.glob("/usr/lib/*/webkit2gtk-*/MiniBrowser"), "WebKit")[0]
    options.add_argument("--automation")
    driver = needed(shutil.which("WebKitWebDriver"), "WebKitWebDriver")
    return webdriver.WebKitGTK(options, webdriver.WebKitGTKService(driver, env=environment))


@pytest.mark.parametrize("start", [firefox, webkit])
@pytest.mark.long
def test_it_draws_answers_comes_back_and_runs_a_published_page(display, start, lesson_page):
    with start(display) as browser:

        def until(condition):
            WebDriverWait(browser, 60, 0.1).until(lambda _: browser.execute_script(f"return Boolean({condition})"))

        def find(selector):
            return browser.find_element("css selector", selector)

        with Program("top") as program:
            browser.set_window_size(1280, 800)
            browser.get(program.url)
            until(f"{CLOCK} > 0.5")
            ActionChains(browser).send_keys(" r").perform()
            until(f"{CLOCK} === 0")
            red, _, blue = imread(io.BytesIO(find("#view").screenshot_as_png))[:, :, :3].T
            assert 0.005 < (red - blue > 0.2).mean() < 0.3  # the brass of the top

            # With the largest text the controls are scaled down, and a slider must still follow the hand.
            browser.execute_script("document.documentElement.style.setProperty('--text-size', 1.5)")
            track = find("#main-controls [data-name=spin] .ui-slider")
            ActionChains(browser).move_to_element_with_offset(track, track.rect["width"] // 3, 0).click().perform()
            until("document.querySelector('[data-name=spin] input').value.startsWith('150') === false")
            spin = find("#main-controls [data-name=spin] input").get_property("value")
            assert float(spin.split()[0]) == pytest.approx(400, abs=15) and program.errors() == ""
        until("!document.getElementById('notice').hidden")
        with Program("disk", port=program.port):
            until(f"document.querySelector('[data-name=stiffness]') && {CLOCK} > 0")

        browser.get(lesson_page.as_uri() + "#step=2&stage=running&open=top-lesson")
        until(f"{CLOCK} > 0.5 || document.querySelector('#loading [role=alert]')")
        assert find("#loading").text == "" and find("#lesson-place").text == "Step 2 of 8"
        red, _, blue = imread(io.BytesIO(find("#view").screenshot_as_png))[:, :, :3].T
        assert 0.002 < (red - blue > 0.2).mean() < 0.3
