"""Keys, lessons, the gamepad, and files in and out."""

import csv
import struct

import pytest
from matplotlib.image import imread
from playwright.sync_api import expect

from physics import simulate
from scenes.files.scenarios.scenario import load
from scenes.systems.catalogue import lessons, title

GAMEPAD = """
const buttons = Array.from({ length: 16 }, () => ({ pressed: false }));
window.pad = { mapping: "standard", axes: [0, 0, 0, 0], buttons };
navigator.getGamepads = () => [null, window.pad];
"""
LAYOUT = "JSON.stringify([...document.querySelectorAll('#lessons, #lesson')].map((e) => e.getClientRects()[0]))"
VIDEO_SIZE = """async (bytes) => {
  const video = document.createElement("video");
  video.src = URL.createObjectURL(new Blob([new Uint8Array(bytes)]));
  await new Promise((done, fail) => Object.assign(video, { onloadedmetadata: done, onerror: fail }));
  return [video.videoWidth, video.videoHeight];
}"""


def download(scene, selector):
    with scene.page.expect_download() as started:
        scene.page.click(selector)
    return started.value.path()


def drop(scene, name, data):
    make = """([name, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    }"""
    scene.page.dispatch_event("main", "drop", {"dataTransfer": scene.page.evaluate_handle(make, [name, list(data)])})


@pytest.mark.long
def test_keys_work_wherever_the_focus_is_and_fire_once(show):
    top = show("top")
    top.pause()
    before = top.setup()
    spots = [("button", "run"), ("button", "reset"), ("checkbox", "tip-trail"), ("menu", "preset"), ("slider", "spin")]
    for kind, name in spots:
        top.control(kind, name).locator("button, input, select, [role=slider]").focus()
        top.keys("Space")
        top.until("app.state.running")
        top.keys("Space", "r")
        assert top.setup() == before and top.get("[app.state.running, app.state.t]") == [False, 0]
    top.keys("PageDown")  # it would also move the focused slider
    assert top.setup().system == before.system.preset("loops")
    top.box("spin").click()
    top.keys("r", "Space", "n", "Escape", ".", ".", ",", "+", "2")
    after = top.setup()
    assert (after.system.spin, after.view.speed, after.view.camera.elevation) == (170, 2, 1.57)
    assert top.get("[app.state.running, app.state.t]") == [False, 0.02]
    top.control("checkbox", "centre-trail").locator("input").press("Enter")
    assert "centre-trail" in top.setup().view.layers
    top.keys("h", "?", "f")
    expect(top.page.locator("aside")).to_be_hidden()
    expect(top.page.locator("#help")).to_contain_text("Run or pause")
    top.until("document.fullscreenElement")


def teach(scene, name):
    """The lesson that is open, from first step to last, with the clicker's two keys."""
    question, answer = scene.page.locator("#question"), scene.page.locator("#answer")
    steps, layouts = load(lessons()[name]).steps, set()
    expect(question).to_contain_text(steps[0].question.split("$")[0])
    scene.sync()
    scene.get("document.fonts.ready.then(() => new Promise(requestAnimationFrame))")
    for step in steps:
        layouts.add(scene.get(LAYOUT))
        expect(question).to_contain_text(step.question.split("$")[0])
        assert scene.get("[app.state.running, app.state.t, answer.textContent]") == [False, 0, ""]
        scene.keys("PageDown")
        scene.until("app.state.t > 0")
        scene.keys("PageDown")
        expect(answer).to_contain_text(step.answer.split("$")[0])
        layouts.add(scene.get(LAYOUT))
        assert scene.page.locator("#lesson-text").evaluate("box => box.scrollHeight <= box.clientHeight + 1")
        scene.keys("PageDown")
    scene.keys("PageUp")
    expect(answer).to_be_empty()
    assert len(layouts) == 1, name  # nothing jumps from step to step


@pytest.mark.parametrize("name", ["top", "hoop"])
def test_a_lesson_is_taught_from_two_keys(show, name):
    teach(show("open", name), name)


@pytest.mark.long
def test_every_lesson_in_one_sitting(show):
    scene = show("top")
    for name in lessons():
        scene.choose("lesson", title(name))
        teach(scene, name)


def test_a_clicker_that_sends_arrows_works_after_the_mouse(show):
    top = show("top")
    top.control("menu", "lesson").locator("select").focus()
    top.choose("lesson", "Spinning top")
    expect(top.page.locator("#question")).to_contain_text("not spinning")
    top.keys("ArrowRight")
    top.slide("speed", 0.3)
    top.keys("ArrowRight")
    expect(top.page.locator("#answer")).to_contain_text("It falls")


def test_a_gamepad_turns_zooms_and_clicks(show):
    top = show("open", "top", script=GAMEPAD)
    azimuth = top.get("app.state.camera[0]")
    top.get("pad.axes = [-1, 0, 0, -1]; pad.buttons[5].pressed = true")
    top.until(f"app.state.camera[0] > {azimuth + 0.5} && app.state.camera[2] > 1.2 && app.state.running")
    expect(top.page.locator("#answer")).to_be_empty()  # a held button is one click
    top.get("pad.axes = [0.1, 0, 0, 0]; pad.buttons[0].pressed = pad.buttons[1].pressed = true")
    top.until("!app.state.running && app.state.t === 0")


def test_a_gamepad_of_unknown_layout_moves_nothing_by_itself(show):
    top = show("top", script=GAMEPAD + "pad.mapping = ''; pad.axes = [0, 0, -1, -1];")
    top.get("pad.buttons[0].pressed = true")
    top.until("!app.state.running")
    assert top.setup().view.camera.zoom == 1


def test_save_and_open(show):
    scene = show("disk", "--set", "damping=0.3")
    scene.pause()
    scene.keys("2")
    scene.tab("file")
    before, saved = scene.setup(), download(scene, "#save")
    scene.system("Spinning top")
    scene.until("app.state.system === 'top'")
    scene.page.set_input_files("#chooser", saved)
    scene.until("app.state.system === 'disk'")
    assert scene.setup() == before


def test_a_dropped_file_stays_text_and_a_bad_one_changes_nothing(show):
    scene = show("top")
    drop(scene, "<i>.toml", b'system = "disk"\n[parameters]\nradiu = 1')
    expect(scene.page.locator("#message")).to_contain_text("<i>.toml: unknown disk parameter 'radiu'; did you mean")
    scene.page.set_input_files("#chooser", {"name": "big.toml", "mimeType": "text/plain", "buffer": b"#" * 5_000_000})
    expect(scene.page.locator("#message")).to_contain_text("over 1 MB")
    assert scene.get("[app.state.system, app.state.running]") == ["top", True]
    text = "<img src=x onerror=alert(1)> 陀螺 \u2028 لماذا &amp;"
    drop(scene, "a.toml", f'[[steps]]\r\nsystem = "disk"\r\nquestion = "{text}"'.encode("utf-16"))
    scene.until("app.state.system === 'disk'")
    assert scene.get("[question.textContent, question.children.length]") == [text, 0]


@pytest.mark.long
def test_data_picture_and_video(show):
    scene = show("pendulum", size=(1024, 768), pixel_ratio=1, bypass_csp=True)  # so that it can play the video
    scene.tab("file")
    scene.page.click("#video")
    scene.keys("h")
    expect(scene.page.locator("#recording")).to_be_visible()
    t = scene.pause(after=scene.get("app.state.t") + 1.5)
    video = download(scene, "#recording").read_bytes()
    scene.keys("h")
    assert len(video) > 5000 and (video[4:8] == b"ftyp" or struct.unpack(">I", video[:4]) == (0x1A45DFA3,))
    assert scene.page.evaluate(VIDEO_SIZE, list(video)) == [1920, 1080]
    picture = imread(download(scene, "#picture"), "png")
    bright = picture[:, :, :3].max(axis=2) > 0.7
    readouts, view, graphs = bright[:400, :290], bright[:740, 400:], bright[760:]
    assert picture.shape[:2] == (1080, 1920) and all(0.005 < part.mean() < 0.3 for part in (readouts, view, graphs))
    rows = list(csv.DictReader(download(scene, "#data").read_text().splitlines()))
    assert t - 0.01 < float(rows[-1]["t"]) <= t
    assert float(rows[100]["theta"]) == simulate(scene.setup().system, 1, 1)["theta"][-1]
    european = list(csv.DictReader(download(scene, "#european").read_text().splitlines(), delimiter=";"))
    assert european[100] == {name: cell.replace(".", ",") for name, cell in rows[100].items()}


def test_the_light_theme_and_larger_text(show):
    top = show("top")
    top.pause()
    top.tab("show")
    top.choose("theme", "Light theme")
    top.choose("text-size", "Largest text")
    expect(top.page.locator("html")).to_have_css("font-size", "24px")
    top.reload()
    expect(top.page.locator("html")).to_have_css("font-size", "24px")
    assert top.get("glowObjs[0].background.x") > 0.9 and top.get("document.body.scrollHeight") == 720
