"""The manual's damped oscillator, run as the manual says, in the real page."""

import pytest
from hosting import ROOT, Program
from playwright.sync_api import expect
from toys import EXAMPLE

pytestmark = pytest.mark.long


def test_it_runs_in_the_real_page(show, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    (tmp_path / "oscillator.py").write_text(EXAMPLE, "utf-8")
    with Program(start=["oscillator.py"], cwd=tmp_path) as program:
        scene = show(program=program)
        scene.pause(after=0.5)
        expect(scene.control("button", "tab-theory")).to_have_count(0)
        scene.type("x0", "40 cm")
        expect(scene.page.locator('[data-readout="x"]')).to_contain_text("0.400")
        assert scene.part("block") == pytest.approx([0.4, 0, 0])
        view, (x, y) = scene.page.locator("#view").bounding_box(), scene.on_screen(scene.part("block"))
        assert 0.6 < (x - view["x"]) / view["width"] < 1 and 0 < y - view["y"] < view["height"]
        scene.tab("file")
        with scene.page.expect_download() as saved:
            scene.page.click("#save")
        scene.system("Spinning top")
        expect(scene.control("button", "tab-theory")).to_be_visible()
        scene.page.set_input_files("#chooser", saved.value.path())
        scene.until("app.state.system === 'oscillator'")
        assert scene.part("block") == pytest.approx([0.4, 0, 0])
