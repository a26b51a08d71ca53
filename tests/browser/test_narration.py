"""What a screen reader finds on the real page, and the sound that the page makes."""

import numpy as np
import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.long

# This collects all that is added to a live region, and sends the page's sound through an analyser.
LISTEN = """
window.heard = [];
const LIVE = "[aria-live=polite], [aria-live=assertive], [role=status], [role=alert]";
new MutationObserver((changes) => {
  for (const { target, addedNodes } of changes) {
    if (target.closest?.(LIVE)) heard.push(...[...addedNodes].map((node) => node.textContent).filter(Boolean));
  }
}).observe(document, { subtree: true, childList: true });
const connect = AudioNode.prototype.connect;
AudioNode.prototype.connect = function (next) {
  window.analyser ??= new AnalyserNode(this.context, { smoothingTimeConstant: 0 });
  if (next === this.context.destination) connect.call(this, analyser);
  return connect.call(this, next);
};
window.pitch = () => {
  const levels = new Float32Array(analyser.frequencyBinCount);
  analyser.getFloatFrequencyData(levels);
  const loudest = Math.max(...levels);
  return loudest < -70 ? 0 : (levels.indexOf(loudest) * analyser.context.sampleRate) / analyser.fftSize;
};
"""
OFFLINE = """async (tone) => {
  const context = new OfflineAudioContext(1, 8000 * (tone.duration + 1), 8000);
  context.resume = () => {};
  window.AudioContext = function () { return context; };
  (await import("/narration/sound.js?offline")).playCurve(tone, null);
  return [...(await context.startRendering()).getChannelData(0)];
}"""


def test_a_running_scene_is_silent_and_answers_when_asked(show):
    lectern = show("top", script=LISTEN)
    lectern.until("app.state.t > 0.3")
    lectern.get("heard = []")
    lectern.until("app.state.t > 2")
    assert [text for text in lectern.get("heard") if not text.startswith("Slowed")] == []
    lectern.keys("i")
    lectern.until("heard.some((text) => text.startsWith('Running'))")
    assert "Tilt θ goes up and down between 30.0° and 43.5°." in lectern.get("heard.join()")


def test_a_remark_is_announced_for_its_words_and_not_for_each_new_number(show):
    lectern = show("top", script=LISTEN)
    lectern.pause()
    for share in range(0, 100, 10):
        lectern.get(f"findings.textContent = 'Working {share} %'")
        lectern.page.wait_for_timeout(150)
    lectern.until("heard.some((text) => text.startsWith('Working'))")
    assert len([text for text in lectern.get("heard") if text.startswith("Working")]) == 1


def test_the_description_is_read_and_played_from_the_keyboard(show):
    lectern = show("projectile", script=LISTEN)
    page = lectern.page
    lectern.until("!app.state.running")
    lectern.keys("e")
    dialog = page.get_by_role("dialog", name="Projectile")
    expect(dialog.get_by_role("heading", level=1)).to_be_focused()
    expect(dialog).to_contain_text("A ball is thrown to the right from level ground.")
    lectern.keys("Tab", "Tab", "Tab", "Enter")
    listen = dialog.get_by_role("button", name="Listen: Height z")
    expect(listen).to_have_attribute("aria-pressed", "true")
    lectern.until("pitch() > 800")  # The top of the flight is two octaves above 220 Hz.
    expect(listen).to_have_attribute("aria-pressed", "false")
    lectern.keys("Tab", "Enter")
    table = dialog.get_by_role("table")
    expect(table.get_by_role("columnheader")).to_have_text(["Time (s)", "Height z (m)"])
    expect(table.get_by_role("rowheader").nth(5)).to_have_text("1.0")
    listen.click()
    lectern.until("pitch() > 0")
    lectern.keys("Escape")
    expect(dialog).to_be_hidden()
    lectern.until("pitch() === 0")


def test_a_curve_sounds_an_octave_higher_for_each_half_of_its_height_and_a_gap_is_silent(show):
    heights = [0] * 100 + [0.5] * 100 + [None] * 100 + [1] * 100
    sound = np.array(show("top").page.evaluate(OFFLINE, {"heights": heights, "duration": 4}))
    pieces = [sound[8000 * k + 2400 : 8000 * k + 6400] for k in range(5)]  # Each lasts half a second.
    pitches = [2 * abs(np.fft.rfft(piece)).argmax() if abs(piece).max() > 1e-3 else 0 for piece in pieces]
    assert pitches == [220, 440, 0, 880, 0]


def test_the_live_pitch_sounds_only_while_the_motion_runs(show):
    lectern = show("simple-pendulum", script=LISTEN)
    lectern.keys("o")
    lectern.until("pitch() > 700")
    lectern.until("pitch() > 0 && pitch() < 300")
    lectern.pause()
    lectern.until("pitch() === 0")


def test_formulas_reach_the_accessibility_tree_with_their_structure(show):
    lectern = show("top")
    lectern.tab("theory")
    expect(lectern.page.locator(".card math").first).to_be_visible()
    nodes = lectern.context.new_cdp_session(lectern.page).send("Accessibility.getFullAXTree")["nodes"]
    roles = {node["role"]["value"] for node in nodes if not node["ignored"]}
    assert {"MathMLMath", "MathMLFraction", "MathMLSquareRoot", "MathMLOver", "MathMLSub"} <= roles
