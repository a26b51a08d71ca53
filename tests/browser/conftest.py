import os
import warnings
from contextlib import ExitStack

import chromium
import pytest
from hosting import Program
from lectern import NO_PIXELS, Lectern
from playwright.sync_api import expect, sync_playwright
from published import need_runtime
from typed import HOOP

from scenes.cli import main

expect.set_options(timeout=20_000)
NO_BROWSER = "THE BROWSER TESTS DID NOT RUN: install Chrome or Chromium, or set PRECESS_BROWSER to its path"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        # Both are quicker: the shell builds no window around each page.
        arguments = [*chromium.SOFTWARE_WEBGL, "--disable-gpu-compositing"]
        found = chromium.launch(playwright, arguments, ("chromium-headless-shell", *chromium.NAMES))
        if not found:
            if os.environ.get("CI"):
                pytest.fail(NO_BROWSER)
            warnings.warn(NO_BROWSER, stacklevel=1)
            pytest.skip(NO_BROWSER)
        yield found
        found.close()


@pytest.fixture
def show(browser):
    """Starts the program and opens its page. Any error in either fails the test.

    Pixels are half of a test's time, so they are few and WebGL fills none, unless it gives a `pixel_ratio`.
    """
    with ExitStack() as stack:
        lecterns = []

        def start(*arguments, size=(1280, 720), program=None, script="", pixel_ratio=None, **options):
            program = program or stack.enter_context(Program(*arguments))
            options |= {"viewport": {"width": size[0], "height": size[1]}, "device_scale_factor": pixel_ratio or 0.5}
            context = stack.enter_context(browser.new_context(**options))
            context.add_init_script(script if pixel_ratio else f"{NO_PIXELS}\n{script}")
            lecterns.append(Lectern(context, program))
            return lecterns[-1]

        yield start
        for lectern in lecterns:
            assert lectern.errors == [] and (lectern.program.errors() == "" or lectern.expects_a_traceback)


@pytest.fixture(scope="session")
def publish(tmp_path_factory):
    """Publishes a page with these arguments of the command, and returns its path."""

    def published(*arguments):
        need_runtime()
        path = tmp_path_factory.mktemp("published") / "page.html"
        assert main(["publish", *map(str, arguments), "--out", str(path)]) == 0
        return path

    return published


@pytest.fixture(scope="session")
def lesson_page(publish):
    return publish("top", "--lesson")


@pytest.fixture(scope="session")
def typed_page(publish, tmp_path_factory):
    """With its Python as sources, as where there is no Node.js."""
    (hoop := tmp_path_factory.mktemp("typed") / "hoop.toml").write_text(HOOP, "utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("scenes.publish.page.compiled", lambda files, *_: files)
        return publish(hoop, "disk")
