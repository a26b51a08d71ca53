"""The pixels of a graph's curves differ in pattern, and the dashes stay on their curve as the graph scrolls."""

import numpy as np
import pytest

from scenes.declare.line_styles import DASHED

# Has the top's first graph draw two level lines from this sample on, and says which pixels along each are inked.
LEVELS = """async (start) => {
  const { paneGraph } = await import("precess/vpython/adapter.js");
  const [pane] = app.panes;
  const times = Array.from({ length: 201 }, (_, i) => (start + i) / 50);
  const [{ feed }] = paneGraph(0).series;
  app.feeds.set(feed, { width: 4, values: Float64Array.from(times.flatMap((t) => [t, t, 1, 1])) });
  app.state.window0 = [times[0], times.at(-1)];
  pane.draw(2);
  const { area, axes, across } = pane.frame;
  const row = (axis) => {
    const y = Math.floor(2 * pane.y(1, axes[axis].limits));
    const { data } = pane.context.getImageData(2 * area.left + 6, y, 2 * (area.right - area.left) - 30, 1);
    return [...data].filter((_, i) => i % 4 === 2).map((blue) => blue > 130);
  };
  return { rows: [row(0), row(1)], perSecond: 2 * (pane.x(1, across) - pane.x(0, across)), em: 2 * pane.frame.em };
}"""


@pytest.mark.long
def test_the_second_curve_is_dashed_and_its_dashes_do_not_crawl(show):
    scene = show("top")
    scene.pause(0.2)
    scene.sync()
    first, later = scene.page.evaluate(f"async () => [await ({LEVELS})(0), await ({LEVELS})(7)]")
    solid, dashed = np.array(first["rows"])
    assert solid.all()
    assert dashed.mean() == pytest.approx(DASHED[0] / sum(DASHED), abs=0.06)
    assert np.diff(np.flatnonzero(np.diff(dashed * 1) == 1)).mean() == pytest.approx(0.76 * first["em"], rel=0.05)

    moved, shift = np.array(later["rows"][1]), round(7 / 50 * first["perSecond"])
    assert (moved[:-shift] == dashed[shift:]).mean() > 0.9
    assert (moved == dashed).mean() < 0.8  # so dashes that stood still on the screen would fail
