"""A section and a diagram under the pointer."""

import pytest
from playwright.sync_api import expect
from test_layout import MEASURE, faults
from typed import DOUBLE

pytestmark = pytest.mark.long


def on_plot(lectern, x, y):
    """The pixel of a point of the large graph."""
    box = lectern.page.locator("#pane-0").bounding_box()
    left, top = lectern.get(f"((p) => [p.x({x}, p.frame.across), p.y({y}, p.frame.axes[0].limits)])(app.panes[0])")
    return box["x"] + left, box["y"] + top


def test_clicking_zooming_and_cancelling(show, tmp_path):
    (path := tmp_path / "a.toml").write_text(DOUBLE + '[view]\nsection_axes = ["theta2 = -3:3", "p_theta2 = -9:9"]')
    lectern = show("open", str(path), script=MEASURE)
    page, mouse = lectern.page, lectern.page.mouse
    lectern.tab("compare")
    lectern.control("checkbox", "section").click()
    lectern.control("checkbox", "fill").click()
    lectern.until("app.feeds.get('graph 0 fill')?.values.length")
    page.locator("#cancel-work").click()
    expect(page.locator("#findings")).to_have_text("The fill was cancelled")
    lectern.pause()
    mouse.click(*on_plot(lectern, 45, 3))
    start = lectern.setup().system.start
    assert [start["theta1"], start["theta2"], start["p_theta2"]] == pytest.approx([0, 0.785, 3], abs=0.05)
    lectern.pause()
    assert faults(lectern) == []

    mouse.move(*on_plot(lectern, 0, 0))
    mouse.down()
    mouse.move(*on_plot(lectern, 90, 4), steps=2)
    mouse.up()
    across, up = lectern.setup().view.section_axes
    assert [*across.ends, *up.ends] == pytest.approx([0, 1.571, 0, 4], abs=0.05)
    lectern.until("app.panes[0].frame.across[1] < 100")
    mouse.move(*on_plot(lectern, 45, 2))
    mouse.wheel(0, -200)
    lectern.until("app.panes[0].frame.across[1] < 80")
    lectern.press("zoom-out-0")
    assert [axis.ends for axis in lectern.setup().view.section_axes] == [None, None]
