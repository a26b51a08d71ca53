// A crosshair on a section, a bifurcation diagram or the lab's graphs, with which the keys do what the pointer does.

import { panes } from "../graphs/panes.js";
import { numeral, tr } from "../link/translation.js";
import { Crosshair } from "./crosshair.js";
import { ZOOM_KEYS } from "./gestures.js";
import { chooseBox, choosePoint, showBand, shownRanges, valuesAt, zoomAbout } from "./plots.js";

const ZOOM_STEP = 2;

const updates = []; // for each pane, the function that brings its crosshair up to date

/** A value to a thousandth of its axis's range, which is about a pixel. */
function written(value, [low, high]) {
  const places = Math.min(Math.max(3 - Math.ceil(Math.log10(high - low)), 0), 20);
  return numeral((Number(value.toFixed(places)) + 0).toFixed(places)).replace("-", "−");
}

function hintFor({ layout }, hasCorner) {
  if (hasCorner) return tr("Move to the other end, and press Enter. Escape cancels.");
  if (layout?.ofLab) return tr("Enter goes to this moment. Shift+Enter begins a stretch.");
  return tr("Enter picks this point. + and − zoom, and Shift+Enter begins a box.");
}

function addCrosshair(pane) {
  const band = pane.box.querySelector(".band");
  let corner = null; // where the box or the stretch that is being chosen begins
  const show = () => {
    crosshair.place();
    const ranges = shownRanges(pane);
    const [across, up] = valuesAt(pane, crosshair.point).map((value, k) => written(value, ranges[k]));
    const axis = pane.layout.x;
    // Translators: This is a crosshair's place on a graph, and {axis} is the title of the horizontal axis.
    crosshair.describe(
      pane.layout.ofLab ? `${axis}: ${across}` : tr("{axis}: {across}; up: {up}", { axis, across, up }),
    );
    band.hidden = !corner;
    if (corner) showBand(pane, corner, crosshair.point);
  };
  const setCorner = (point) => {
    corner = point;
    show();
  };
  const finish = () => {
    if (corner) chooseBox(pane, corner, crosshair.point);
    else choosePoint(pane, crosshair.point);
    setCorner(null);
  };
  const action = ({ key, shiftKey }) => {
    if (key === "Enter") return shiftKey && !corner ? () => setCorner(crosshair.point) : finish;
    if (key === "Escape" && corner) return () => setCorner(null);
    if (!(key in ZOOM_KEYS) || pane.layout.ofLab || corner) return null;
    return () => zoomAbout(pane, crosshair.point, ZOOM_STEP ** -ZOOM_KEYS[key]);
  };
  const crosshair = new Crosshair(pane.box, {
    label: () => (pane.number ? tr("Crosshair on the second graph") : tr("Crosshair on the first graph")),
    hint: () => hintFor(pane, corner),
    bounds: () => pane.frame.area,
    moved: show,
    action,
  });
  crosshair.element.addEventListener("focus", show);
  crosshair.element.addEventListener("blur", () => {
    corner = null;
    band.hidden = true;
  });
  let shownFor = null; // the pane's frame, which is new whenever the plot has been drawn
  updates.push(() => {
    const isOffered = pane.box.matches(".pointable");
    crosshair.offer(isOffered);
    if (isOffered && crosshair.hasFocus && shownFor !== pane.frame) show();
    shownFor = pane.frame;
  });
}

/** Call this when the graphs have been drawn. */
export const placePlotCrosshairs = () => updates.forEach((update) => update());

export const startPlotKeys = () => panes.forEach(addCrosshair);
