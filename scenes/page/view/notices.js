// Keeps the picture clear of the notices in the view's corner.
//
// Python says which notices a set-up will come to show, with stand-ins for their numbers. Their room is kept from the
// start, so the picture does not move when one of them appears.

import { element, state } from "../link/state.js";
import { frame, project } from "./framing.js";
import { along } from "./vectors.js";

export const NO_NOTICES = { side: 1, hand: 1, corners: [] };
const WIDEST_MARGIN = 0.4; // of the view's height
const HALVINGS = 10; // these find the margin to within a pixel
const NORMALS = along(7, (share) => [Math.cos((share * Math.PI) / 2), Math.sin((share * Math.PI) / 2)]);

// The places that the notices can have, as `stage.css` names them. The first is used unless another costs less size.
const PLACES = ["right", "left", "narrow"];
const WORTH_MOVING = 0.01; // of the view's height

let last = {}; // the `points`, the `notices` and the `view` for which `margins` were last found
let chosen = {}; // the notices' `place`, and the `subject` for which it was chosen

/**
 * Lay out the expected notices in a copy of their box. `side` is 1 if they are at the top of the view, and -1 if they
 * are at the bottom; `hand` is 1 at the right, and -1 at the left. `corners` has the inner corner of each, from -1 to 1
 * towards that hand and that side.
 */
function measureAt(place, width, height) {
  const { pace, ending, pauses } = state.notices;
  const box = element("status").cloneNode();
  const copy = (id, properties) => Object.assign(element(id).cloneNode(true), properties);
  box.dataset.place = place;
  box.append(
    copy("pace", { textContent: pace }),
    copy("lesson-paused", { hidden: !pauses }),
    copy("ending", { innerHTML: ending }),
  );
  element("view").append(box);
  const [side, hand] = [state.layout === "graph" ? -1 : 1, place === "left" ? -1 : 1];
  const shown = [...box.querySelectorAll("span, b")].filter((one) => one.offsetWidth);
  const corners = shown.map(({ offsetLeft, offsetTop, offsetWidth, offsetHeight }) => {
    const x = box.offsetLeft + offsetLeft + (hand > 0 ? 0 : offsetWidth);
    const y = box.offsetTop + offsetTop + (side > 0 ? offsetHeight : 0);
    return [hand * ((2 * x) / width - 1), side * (1 - (2 * y) / height)];
  });
  box.remove();
  return { side, hand, corners };
}

/** The place that takes least from the picture, as the camera now sees it. */
function bestPlace(width, height) {
  const direction = [state.camera[0] + state.turn, state.camera[1]];
  const costs = PLACES.map((place, index) => {
    const [foot, head] = marginsFor(measureAt(place, width, height), state.outline, direction, width / height, 0);
    return foot + head + index * WORTH_MOVING;
  });
  return PLACES[costs.indexOf(Math.min(...costs))];
}

/** Put the notices in their place, and measure them there. They move only for another set-up or another room. */
export function measureNotices(width, height) {
  const { pace, ending, pauses } = state.notices ?? {};
  const areExpected = Boolean((pace || ending || pauses) && state.outline);
  const subject = String([areExpected, state.setUp, state.layout, ending, width, height]);
  if (chosen.subject !== subject) chosen = { subject, place: areExpected ? bestPlace(width, height) : PLACES[0] };
  element("status").dataset.place = chosen.place;
  return areExpected ? measureAt(chosen.place, width, height) : NO_NOTICES;
}

/** Whether a straight line runs between each notice and all of these places on the screen. */
const areClear = (places, { side, hand, corners }) =>
  corners.every(([left, edge]) =>
    NORMALS.some(([across, up]) => places.every(([x, y]) => across * (hand * x - left) + up * (side * y - edge) <= 0)),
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
  const margins = (margin, slide) => [
    ...(notices.side > 0 ? [foot, margin] : [Math.max(foot, margin), 0]),
    notices.hand * slide,
  ];
  const isEnough = (margin, slide) => {
    if (!notices.corners.length) return true;
    const camera = frame(points, [azimuth, elevation, 1], aspect, ...margins(margin, slide));
    const places = points.map((point) => project(camera, point));
    return areClear(places, notices);
  };
  // Sliding away costs no size, so the margin counts on all of it. The picture then slides only as far as it must.
  const margin = least(WIDEST_MARGIN, (value) => isEnough(value, 1));
  const slide = least(1, (value) => isEnough(margin, value));
  last = { points, notices, view, margins: margins(margin, slide) };
  return last.margins;
}
