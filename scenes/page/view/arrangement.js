// Shares the stage between the view and the graphs, to suit the shape of the motion.
//
// The graphs go beside a round or a tall motion, and below a wide one. Each possible arrangement is laid out and
// measured, and the best is kept until another set-up is chosen or the stage changes. It never follows the running
// motion, the camera or a slider, so nothing jumps while the class is watching.

import { panes } from "../graphs/panes.js";
import { element, state, style } from "../link/state.js";
import { paneGraph } from "../vpython/adapter.js";
import { frame, project } from "./framing.js";

const LEFT_OR_ABOVE = ["left", "above"];
/** An arrangement for each share of the stage's width or height that the graphs take, and each place of the readouts. */
const combinations = (graphs, shares, places) =>
  shares.flatMap((share) => places.map((readouts) => ({ graphs, share, readouts })));
// The arrangements of each layout that has graphs. The first is used on a stage that is too small for any of them.
const ARRANGEMENTS = {
  both: [
    ...combinations("below", [0.36, 0.41, 0.46], LEFT_OR_ABOVE),
    ...combinations("beside", [0.33, 0.375, 0.42, 0.46], LEFT_OR_ABOVE),
  ],
  graph: [...combinations("beside", [0.6], ["crowded"]), ...combinations("below", [0.58], ["left"])],
  lab: combinations("beside", [0.64], ["crowded"]), // the residuals stand below the data
};

const VIEW_ASPECTS = [0.7, 3.4]; // the least and greatest width over height, since a slider may reshape the motion
const NARROWEST_GRAPH = 20.5; // in ems of a graph's caption, which must hold a plot's title
const LOWEST_GRAPH = 7.5; // in the same ems
const LOWEST_VIEW = 10; // rem, above one large graph
const WIDE_VIEW = 2.2; // the least width over height of that view, or it would suit the graph to stand beside it
const READOUTS_ROW = 30; // rem of width or height that the readouts need, so that the energy bars can join them
const READOUTS_COLUMN = 20;
const VIEW_OVER_GRAPH = 1.5; // the view has at least this many times the area of either of two graphs
const LARGEST_VIEW = 0.54; // of the stage's area; without a graphics card, the frame rate falls as the view grows
const SMALL_READOUTS = 0.85; // the merit that is left to an arrangement whose readouts must shrink
const LOYALTY = 1.12; // how much better another arrangement must be, to replace one that the same system already has

let motion = { aspect: 1 }; // the `system`, and its motion's width over its height when the set-up was chosen
// For the screen, and for a picture or a video: the `arrangement` in use, and the `motion` and `room` that it suits.
const kept = { screen: {}, capture: {} };

/** Note the shape of the motion as the camera sees it. Call this when another set-up has been chosen. */
export function noteMotion() {
  if (!state.outline) return;
  const [azimuth, elevation] = state.camera;
  const camera = frame(state.outline, [azimuth + state.turn, elevation, 1], 1, 0);
  const places = state.outline.map((point) => project(camera, point));
  const [width, height] = [0, 1].map((axis) => {
    const values = places.map((place) => place[axis]);
    return values.reduce((a, b) => Math.max(a, b)) - values.reduce((a, b) => Math.min(a, b));
  });
  motion = { system: state.system, aspect: width / height || 1 };
}

/** Lay out the stage in this way. With no arrangement, the style sheets alone decide. */
function layOut({ graphs = "", readouts = "", share = 0 } = {}) {
  Object.assign(element("stage").dataset, { graphs, readouts });
  element("stage").style.setProperty("--graphs-share", share);
}

/** Whether the arrangement that is laid out leaves both the view and the graphs usable. */
function isUsable(arrangement, [width, height], [wide, tall]) {
  const { graphs, readouts } = arrangement;
  if (state.layout === "graph") {
    return graphs === "beside" || (height >= LOWEST_VIEW * style.rem && width >= WIDE_VIEW * height);
  }
  const isPlainest = arrangement === ARRANGEMENTS.both[0];
  const readoutsHaveRoom =
    readouts === "above" ? width >= READOUTS_ROW * style.rem : isPlainest || height >= READOUTS_COLUMN * style.rem;
  const em = parseFloat(getComputedStyle(element("legend-0")).fontSize);
  return (
    readoutsHaveRoom &&
    width / height >= VIEW_ASPECTS[0] &&
    width / height <= VIEW_ASPECTS[1] &&
    width * height >= VIEW_OVER_GRAPH * wide * tall &&
    width * height <= LARGEST_VIEW * element("stage").offsetWidth * element("stage").offsetHeight &&
    (graphs === "below" || (wide >= NARROWEST_GRAPH * em && tall >= LOWEST_GRAPH * em))
  );
}

/** Whether a plot on the screen has equal scales or is a section. It then needs height as much as width. */
function showsSquarePlot() {
  const layouts = panes.filter(({ box }) => box.offsetWidth).map(({ number }) => paneGraph(number)?.layout);
  return layouts.some((layout) => layout?.equal || layout?.takesPointer);
}

/**
 * How good an arrangement is, or 0 if it cannot be used. The size of the motion counts most. For a graph it is mainly
 * the shorter side that counts, and the more so for a square plot.
 */
function merit(arrangement) {
  layOut(arrangement);
  const [view, graph] = [element("view"), panes[0].box].map((box) => [box.clientWidth, box.clientHeight]);
  if (!isUsable(arrangement, view, graph)) return 0;
  const motionSize = Math.min(view[0] / motion.aspect, view[1]);
  const graphSize = Math.min(...graph) ** (showsSquarePlot() ? 0.75 : 0.35) * Math.max(...graph) ** 0.1;
  const numbers = element("numbers");
  return motionSize * graphSize * (numbers.scrollHeight > numbers.clientHeight + 1 ? SMALL_READOUTS : 1);
}

/** The best of these arrangements, with a leaning towards the `present` one if there is one. */
function bestOf(arrangements, present) {
  element("numbers").style.removeProperty("--fit"); // each is judged with its text at full size
  const merits = arrangements.map((one) => merit(one) * (one === present ? LOYALTY : 1));
  return arrangements[merits.indexOf(Math.max(...merits))];
}

/** Give the stage its arrangement, which is chosen afresh only if the set-up or the room for it has changed. */
export function arrangeStage(capturing) {
  const stage = element("stage");
  const isColumn = getComputedStyle(stage).display === "contents"; // as on a phone
  const layout = state.showsLab ? "lab" : state.layout;
  const arrangements = ARRANGEMENTS[layout];
  if (!arrangements || isColumn) return layOut();
  const own = kept[capturing ? "capture" : "screen"];
  const room = String([layout, stage.offsetWidth, stage.offsetHeight, style.rem, element("numbers").className]);
  if (own.motion !== motion || own.room !== room) {
    const isSameSystem = own.motion?.system === motion.system;
    Object.assign(own, { motion, room, arrangement: bestOf(arrangements, isSameSystem ? own.arrangement : null) });
  }
  layOut(own.arrangement);
}
