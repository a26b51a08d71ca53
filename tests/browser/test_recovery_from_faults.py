"""Things that happen in lectures, none of which may end one."""

import signal
import sys

import pytest
from hosting import Program
from lectern import Lectern
from playwright.sync_api import expect

pytestmark = pytest.mark.long

SMALL = (1024, 600)
KEEP_SOCKET = "window.WebSocket = class extends WebSocket { constructor(url) { super(url); window.socket = this } }"
NO_WEBGL = """
const { getContext } = HTMLCanvasElement.prototype;
HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
  return kind.includes("webgl") ? null : getContext.call(this, kind, ...rest);
};
"""
FAULTY = """
import sys
from scenes.cli import main
from scenes.systems.top_drawing import TopDrawing

draw, faults = TopDrawing.draw, [ZeroDivisionError("a fault")]
def faulty(self, pen, now, layers):
    if now["t"] > 0.3 and faults:
        raise faults.pop()
    draw(self, pen, now, layers)
TopDrawing.draw = faulty
sys.exit(main())
"""
ELEMENTS = "document.querySelectorAll(':not(#labels *, #announcements *)').length"
SIZES = f"[glowObjs.length, {ELEMENTS}, app.feeds.size]"


def test_twenty_reloads(show):
    top = show("top", size=SMALL)
    t, tip = top.pause(after=0.2), top.part("tip")
    for _ in range(20):
        top.reload()
        assert top.get("app.state.t") == t and (top.part("tip") == tip).all()
    top.keys("Space")
    top.until(f"app.state.t > {t}")


def test_tabs_come_and_go(show):
    first = show("disk", size=SMALL)
    second = Lectern(first.context, first.program)
    second.type("stiffness", "20")
    expect(first.box("stiffness")).to_have_value("20\xa0N/m")
    second.page.close()
    first.until(f"app.state.t > {first.get('app.state.t') + 0.2}")
    first.page.close()
    third = Lectern(first.context, first.program)
    expect(third.box("stiffness")).to_have_value("20\xa0N/m")
    third.until(f"app.state.t > {third.get('app.state.t')}")
    assert second.errors == third.errors == []


def test_a_lost_connection_is_announced_and_comes_back(show):
    top = show("top", size=SMALL, script=KEEP_SOCKET)
    t, sizes, notice = top.pause(after=0.2), top.get(SIZES), top.page.locator("#notice")
    top.get("new Promise((done) => { socket.addEventListener('close', done); socket.close() })")
    top.until("socket.readyState === 1 && notice.hidden")
    assert top.get("app.state.t") == t and top.get(SIZES) == sizes
    top.program.process.kill()
    expect(notice).to_contain_text("Reconnecting")
    with Program("disk", port=top.program.port):
        expect(notice).to_be_hidden()
        top.type("stiffness", "20")
        assert top.setup().system.stiffness == 20
        assert not top.get("glowObjs.some((o) => o?.part?.[0] === 'tip')")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_long_stall_brings_no_leap(show):
    top = show("top", size=SMALL)
    top.get(
        "{ window.times = []; const note = () => { times.push(app.state.t); requestAnimationFrame(note) }; note() }"
    )
    top.program.process.send_signal(signal.SIGSTOP)
    top.page.wait_for_timeout(2500)
    top.program.process.send_signal(signal.SIGCONT)
    top.get("{ const end = performance.now() + 2500; while (performance.now() < end); }")
    top.until(f"app.state.t > {top.get('app.state.t') + 0.3}")
    assert top.get("Math.max(...times.slice(1).map((t, i) => t - times[i]))") <= 1


def test_a_hundred_switches_and_a_storm_of_slider_events(show):
    scene, sizes = show("top", size=SMALL), []
    scene.pause()
    scene.keys("r")
    switch = """async (count) => {
      for (let i = 1; i <= count; i++) {
        document.querySelectorAll(".system-card button")[i % 3].click();
        while (app.state.system !== ["top", "disk", "pendulum"][i % 3]) await new Promise(requestAnimationFrame);
      }
    }"""
    for count in (3, 102):
        scene.page.evaluate(switch, count)
        sizes.append(scene.get(SIZES))
    assert sizes[0] == sizes[1] and scene.get("announcements.children.length") <= 4
    scene.keys("Space")
    scene.slide("spin", *(i * 0.37 % 1 for i in range(60)), 1.1)
    handle = scene.control("slider", "spin").get_by_role("slider")
    handle.evaluate("""(handle) => {
      const left = { keyCode: 37, key: "ArrowLeft", bubbles: true };
      for (let i = 0; i < 500; i++) handle.dispatchEvent(new KeyboardEvent(i % 2 ? "keyup" : "keydown", left));
    }""")
    assert scene.setup().system.spin == 300 and scene.get(SIZES) == sizes[0]


def test_an_error_in_a_frame_pauses_and_reset_recovers(show):
    with Program("top", start=("-c", FAULTY)) as program:
        top = show(program=program, size=SMALL)
        top.expects_a_traceback = True
        expect(top.page.locator("#message")).to_contain_text("Paused after an error: a fault")
        top.press("reset")
        expect(top.page.locator("#message")).to_be_hidden()
        top.press("run")
        top.until("app.state.t > 0.6")


def test_physics_that_cannot_keep_up_says_so_and_the_controls_still_answer(show):
    disk = show("disk", "--set", "stiffness=1e9", size=SMALL)
    expect(disk.page.locator("#pace")).to_contain_text("the physics cannot keep up")
    disk.choose("preset", "Skater")
    expect(disk.page.locator("#pace")).to_be_empty()


def test_without_webgl_the_page_says_what_to_do(show):
    expect(show("top", script=NO_WEBGL).page.locator("#notice")).to_contain_text("Turn on graphics acceleration")


def test_quit_asks_first_saves_the_video_and_leaves_the_class_in_peace(show):
    top = show("top", size=SMALL)
    projector = Lectern(top.context, top.program, "?view=projector")
    projector.page.set_viewport_size({"width": 320, "height": 240})  # its frames would slow the recording
    top.page.bring_to_front()
    top.tab("file")
    top.page.dblclick("#video")
    top.page.click("#quit")
    top.keys("Enter")
    top.until(f"app.state.frames > {top.get('app.state.frames')} + 10")
    expect(top.page.locator("#recording")).to_be_visible()
    top.page.click("#quit")
    with top.page.expect_download() as video:
        top.page.click("#quit-now")
    assert video.value.path().stat().st_size > 2000
    expect(top.page.locator("#notice")).to_contain_text("has quit")
    expect(projector.page.locator("#notice")).to_have_text("That is all for today.")
    assert top.program.process.wait(30) == 0
