// Draws the cursor's two marks on a graph, and tells Python where they are pulled. `display/tools/cursor.py` sends them.

import { ARROWS, CLICK_SLIP } from "../input/gestures.js";
import { send, sendLatest } from "../link/messages.js";
import { element, state, style } from "../link/state.js";
import { tr } from "../link/translation.js";
import { clamp } from "../view/vectors.js";
import { HANDLE, Handle, ink, positionIn, ring, strokeLines } from "./handles.js";

const LETTERS = ["A", "B"];
const SNAP = { mouse: 5, touch: 9 }; // pixels within which a mark snaps to a peak or a zero

const handlesOf = new Map(); // keyed by the pane

export const cursorOf = (pane) => state[`cursor${pane.number}`];

/** Send a mark to a position in the pane. With `choosesCurve`, it goes to whichever curve is nearest. */
function pull(pane, mark, [x, y], { pointerType, shiftKey }, choosesCurve = false) {
  const { area, across, axes } = pane.frame;
  const vertical = [axes[0], axes.at(-1)].map(({ limits }) => [limits, area.bottom - area.top, area.bottom - y]);
  const scales = [[across, area.right - area.left, x - area.left], ...vertical];
  const perPixel = scales.map(([[low, high], length]) => (high - low) / length);
  const values = scales.map(([[low], , distance], k) => low + distance * perPixel[k]);
  const reach = shiftKey ? 0 : (SNAP[pointerType] ?? SNAP.mouse);
  const command = ["point", pane.number, mark, values, perPixel, reach, choosesCurve];
  if (choosesCurve) send("measure", command);
  else sendLatest("measure", command, `mark ${mark}`);
}

function handleFor(pane, mark) {
  const key = ({ key, shiftKey }) => {
    const [across, down] = ARROWS[key] ?? [];
    if (across) send("measure", ["step", pane.number, mark, across, shiftKey]);
    if (down) send("measure", ["curve", pane.number, down]);
    return key in ARROWS;
  };
  const drag = (position, event) => pull(pane, mark, position, event);
  // Translators: The cursor has two marks on a graph, A and B.
  const label = () => tr("Mark {letter} of the cursor", { letter: LETTERS[mark] });
  return new Handle(pane.box, label, { drag, key });
}

/** The mark that a press moves: one that is not set yet, or else the nearer. */
function markFor(pane, [x, y]) {
  const { marks, againstTime } = cursorOf(pane);
  if (marks.includes(null)) return marks.indexOf(null);
  const [a, b] = handlesOf.get(pane).map(({ point }) => Math.hypot(point[0] - x, againstTime ? 0 : point[1] - y));
  return a < b ? 0 : 1;
}

/**
 * Let a press on the graph itself set a mark, unless clicks there have another meaning, as on a section. A click on
 * the table goes to the next curve.
 */
function listen(pane) {
  const { box } = pane;
  let press = null; // {mark, from, waits}, while a pointer is down
  const begin = (event) => {
    press.waits = false;
    pull(pane, press.mark, press.from, event, true);
    handlesOf.get(pane)[press.mark].element.focus({ focusVisible: false, preventScroll: true });
  };
  box.addEventListener("pointerdown", (event) => {
    if (!box.matches(".markable") || event.button || !event.isPrimary) return;
    event.preventDefault();
    box.setPointerCapture(event.pointerId);
    const from = positionIn(box, event);
    press = { mark: markFor(pane, from), from, waits: true };
    if (event.pointerType !== "touch") begin(event); // a finger may only be scrolling the page
  });
  box.addEventListener("pointermove", (event) => {
    if (!press || !cursorOf(pane)) return;
    const to = positionIn(box, event);
    if (press.waits && Math.abs(to[0] - press.from[0]) > 2 * CLICK_SLIP) begin(event);
    if (!press.waits) pull(pane, press.mark, to, event);
  });
  box.addEventListener("pointerup", (event) => press?.waits && begin(event));
  element(`cursor-${pane.number}`).onclick = () => send("measure", ["curve", pane.number, 1]);
  box.addEventListener("lostpointercapture", ({ target }) => target === box && (press = null));
}

/** Show or hide a pane's handles, which are made when they are first needed. */
function offerCursor(pane) {
  const isOn = Boolean(cursorOf(pane));
  if (isOn && !handlesOf.has(pane)) {
    handlesOf.set(pane, [handleFor(pane, 0), handleFor(pane, 1)]);
    listen(pane);
  }
  pane.box.classList.toggle("has-cursor", isOn);
  pane.box.classList.toggle("markable", isOn && !pane.layout.takesPointer);
}

/** Put the knobs on the x axis, under their marks. Two that would overlap are moved apart. */
function placeOnAxis(handles, points, isInSight, { area }, size) {
  const inset = (mark) => (isInSight[mark] ? 0 : style.rem); // a knob with no mark waits in a corner of the plot
  const xs = points.map(([x], mark) =>
    clamp(x, area.left + inset(mark), Math.min(area.right - inset(mark), size[0] - HANDLE / 2)),
  );
  if (Math.abs(xs[1] - xs[0]) < HANDLE) {
    const middle = clamp((xs[0] + xs[1]) / 2, area.left + inset(0) + inset(1) / 2, size[0] - HANDLE);
    const side = points[0][0] <= points[1][0] ? 1 : -1;
    [xs[0], xs[1]] = [middle - (side * HANDLE) / 2, middle + (side * HANDLE) / 2];
  }
  handles.forEach((handle, mark) => handle.place(points[mark], [xs[mark], area.bottom - inset(mark)], size));
}

/** Draw the marks on the pane's canvas. One that is not set, or has scrolled away, leaves its knob at the edge. */
export function drawCursor(context, pane) {
  offerCursor(pane);
  const [cursor, handles, size] = [cursorOf(pane), handlesOf.get(pane), [pane.width, pane.height]];
  if (!cursor) return;
  const { area, across, axes } = pane.frame;
  const { limits } = axes[cursor.axis] ?? axes[0];
  const points = cursor.marks.map((mark, number) =>
    mark ? [pane.x(mark[0], across), pane.y(mark[1] ?? limits[0], limits)] : [number * size[0], area.bottom],
  );
  const isInSight = points.map(([x], mark) => cursor.marks[mark] && x >= area.left - 1 && x <= area.right + 1);
  placeOnAxis(handles, points, isInSight, pane.frame, size);
  context.save();
  context.scale(pane.ratio, pane.ratio);
  const pen = { color: style.text, width: style.rem / 12 };
  points.forEach(([x, y], mark) => {
    const handle = handles[mark];
    if (isInSight[mark]) {
      handle.knob[1] = clamp(y + 1.3 * style.rem, handle.knob[1], size[1] - 0.8 * style.rem); // it must not hide a trough
      const lines = [
        [[x, area.top], [x, area.bottom], handle.knob],
        [
          [area.left, y],
          [area.right, y],
        ],
      ];
      strokeLines(context, lines.slice(0, 1), pen);
      strokeLines(context, lines.slice(1), { ...pen, color: style.muted, dash: [3, 5] });
      strokeLines(context, [ring([x, y], 0.4 * style.rem)], {
        color: ink(cursor.color),
        halo: style.panel,
        width: 2.5,
      });
    } else if (!handle.grip) handle.point = [...handle.knob]; // it is then pulled by the knob itself
    handle.element.ariaValueText = cursor.spoken[mark];
  });
  handles.forEach((handle, mark) =>
    handle.paint(context, style.text, { letter: LETTERS[mark], hollow: !isInSight[mark] }),
  );
  context.restore();
}
