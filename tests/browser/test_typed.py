"""Typing a system on the real page, and saving its file while the page is open."""

import pytest
from hosting import Program
from playwright.sync_api import expect
from test_layout import MEASURE, faults
from typed import DOUBLE, HOOP


def test_typing_a_system(show):
    scene = show("top", script=MEASURE)
    scene.system("New system…")
    scene.until("app.state.system === 'pendulum-on-a-cart'")
    draft = scene.page.locator("#draft")
    scene.page.mouse.move(300, 200)
    scene.page.mouse.wheel(0, -100)
    scene.until("app.state.camera[2] > 1")
    camera, text = scene.get("app.state.camera"), "# 𝜃 is two units long to JavaScript\n" + HOOP
    draft.fill(text.replace("m g bead_z", "mg bead_z"))
    draft.press("Control+Enter")
    expect(scene.page.locator("mark")).to_have_text("mg")
    expect(scene.page.locator("#editor-error")).to_contain_text("did you mean `m g`?")
    scene.keys("ArrowRight", "Space")  # the caret is at the mistake, and the page's keys do nothing here
    scene.reload()
    expect(draft).to_have_value(text)
    assert scene.get("app.state.running && app.state.system") == "pendulum-on-a-cart"
    scene.page.locator("#apply").click()
    scene.until("app.state.system === 'bead-on-a-turning-hoop'")
    assert scene.get("app.state.camera") == camera and scene.get("mirror.scrollHeight") == scene.get(
        "draft.scrollHeight"
    )
    scene.tab("theory")
    scene.press("derivation")
    scene.keys(*["PageDown"] * 5)
    expect(scene.page.locator("#derived section:last-child .line").last).to_be_in_viewport()
    scene.keys("d")
    assert faults(scene) == []


@pytest.mark.long
def test_dragging_and_saving_the_file_again(show, tmp_path):
    path = tmp_path / "double.toml"
    path.write_text(DOUBLE)
    scene = show("open", str(path), "--set", "m1=3")
    scene.pause()
    scene.until("app.state.grips.length === 2")
    scene.page.mouse.move(*scene.on_screen(scene.part("lower")))
    scene.page.mouse.down()
    scene.page.mouse.move(*scene.on_screen([-0.5, 0, -1.5]), steps=4)
    scene.page.mouse.up()
    start = scene.setup().system.start
    assert [start["lower_x"], start["lower_z"]] == pytest.approx([-0.5, -1.5], abs=0.03)
    path.write_text(DOUBLE.replace("upper_z +", "upper_h +"))
    expect(scene.page.locator("#message")).to_contain_text("double.toml, line 5: potential: unknown name upper_h")
    path.write_text(DOUBLE.replace("0.9 m", "0.4 m"))
    expect(scene.page.locator("#message")).to_be_hidden()
    scene.until("app.state.running")
    assert [scene.setup().system.values[name] for name in ("L2", "m1")] == [0.4, 3]


def test_enter_in_a_box_restarts_once_however_long_it_is_held(show):
    scene = show("simple-pendulum")
    scene.box("l").fill("1.0826")
    scene.page.keyboard.down("Enter")
    expect(scene.box("l")).to_have_value("1.0826\xa0m")
    scene.page.keyboard.down("Enter")  # The key repeats.
    scene.page.keyboard.up("Enter")
    scene.box("m").focus()
    scene.box("m").blur()
    scene.press("undo")
    expect(scene.box("l")).to_have_value("1\xa0m")
    expect(scene.control("button", "undo")).to_have_count(0)


def test_what_is_typed_while_the_program_is_down_comes_back_and_is_saved(show, tmp_path):
    (path := tmp_path / "hoop.toml").write_text(HOOP, "utf-8")
    scene = show("open", str(path))
    scene.tab("edit")
    draft = scene.page.locator("#draft")
    draft.focus()
    scene.program.process.kill()
    expect(scene.page.locator("#notice")).to_contain_text("Reconnecting")
    scene.keys("Control+Home")
    scene.page.keyboard.type("# Mine\n")
    with Program("open", str(path), port=scene.program.port):
        expect(scene.page.locator("#message")).to_contain_text("Unsaved texts")
        scene.tab("edit")
        scene.page.locator("#bring-back").select_option(label="1. Bead on a turning hoop")
        expect(draft).to_have_value("# Mine\n" + HOOP)
        with scene.page.expect_download() as download:
            scene.page.locator("#save-in-editor").click()
        assert download.value.path().read_text("utf-8") == "# Mine\n" + HOOP
