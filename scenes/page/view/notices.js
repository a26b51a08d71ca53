// Keeps the picture clear of the notices in the view's corner.
//
// Python says which notices a set-up will come to show, with stand-ins for their numbers. Their room is kept from the
// start, so the picture does not move when one of them appears.

import { element, state } from "../link/state.js";
import { frame, project } from "./framing.js";
import { along } from "./vectors.js";

const WIDEST_MARGIN = 0.4; // of the view's height
const HALVINGS = 10; // these find the margin to within a pixel
const NORMALS = along(7, (share) => [Math.cos((share * Math.PI) / 2), Math.sin((share * Math.PI) / 2)]);

let last = {}; // the `points`, the `notices` and the `view` for which `margins` were last found

/**
 * Lay out the expected notices in a copy of their box. `side` is 1 if they are at the top of the view, and -1 if they
 * are at the bottom. `corners` has the inner corner of each, from -1 to 1 rightward and towards that side.
 */
export function measureNotices(width, height) {
  const { pace, ending, pauses } = state.notices ?? {};
  if (!(pace || ending || pauses)) return { side: 1, corners: [] };
  const box = element("status").cloneNode();
  const copy = (id, properties) => Object.assign(element(id).cloneNode(true), properties);
  box.append(
    copy("pace", { textContent: pace }),
    copy("lesson-paused", { hidden: !pauses }),
    copy("ending", { innerHTML: ending }),
  );
  element("view").append(box);
  const side = state.layout === "graph" ? -1 : 1;
  const shown = [...box.querySelectorAll("span, b")].filter((one) => one.offsetWidth);
  const corners = shown.map(({ offsetLeft, offsetTop, offsetHeight }) => {
    const [x, y] = [box.offsetLeft + offsetLeft, box.offsetTop + offsetTop + (side > 0 ? offsetHeight : 0)];
    return [(2 * x) / width - 1, side * (1 - (2 * y) / height)];
  });
  box.remove();
  return { side, corners };
}

/** Whether a straight line runs between each notice and all of these places on the screen. */
const areClear = (places, { side, corners }) =>
  corners.every(([left, edge]) =>
    NORMALS.some(([across, up]) => places.every(([x, y]) => across * (x - left) + up * (side * y - edge) <= 0)),
  );

/** The least value from 0 to `most` that is enough, by bisection; or `most` if none is. */
function least(most, isEnough) {
  if (isEnough(0)) return 0;
  let [low, high] = [0, most];
  for (let i = 0; i < HALVINGS; i++) {
    const middle = (low + high) / 2;
    [low, high] = isEnough(middle) ? [low, middle] : [middle, high];
  }
  return high;
}

/** The least margins, as `frame` takes them, that keep the points clear of the notices. `foot` is the key's margin. */
export function marginsFor(notices, points, [azimuth, elevation], aspect, foot) {
  const view = String([azimuth, elevation, aspect, foot]);
  if (last.points === points && last.notices === notices && last.view === view) return last.margins;
  const margins = (margin, slide) => [...(notices.side > 0 ? [foot, margin] : [Math.max(foot, margin), 0]), slide];
  const isEnough = (margin, slide) => {
    if (!notices.corners.length) return true;
    const camera = frame(points, [azimuth, elevation, 1], aspect, ...margins(margin, slide));
    const places = points.map((point) => project(camera, point));
    return areClear(places, notices);
  };
  // Sliding left costs no size, so the margin counts on all of it. The picture then slides only as far as it must.
  const margin = least(WIDEST_MARGIN, (value) => isEnough(value, 1));
  const slide = least(1, (value) => isEnough(margin, value));
  last = { points, notices, view, margins: margins(margin, slide) };
  return last.margins;
}
