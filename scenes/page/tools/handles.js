// What the ruler and the cursor share: a knob that is dragged or moved with the arrow keys, and how it is painted.
//
// A knob stands a little away from the point that it moves, so that a finger on it does not hide that point. It is
// painted on a canvas, so that pictures and videos have it. An invisible element over it takes the pointer and the keys.
// For someone who cannot drag, a click on a knob lifts it, and the next click puts its point down.

import { CLICK_SLIP } from "../input/gestures.js";
import { create, style } from "../link/state.js";
import { showText } from "../link/translation.js";
import { clamp } from "../view/vectors.js";

export const HANDLE = 44; // pixels; the width and the height of what takes the pointer

/** A colour of the palette, by its name. */
export const ink = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

/** The pointer's position in an element's own pixels. These differ from the window's while a video shrinks the stage. */
export function positionIn(box, { clientX, clientY }) {
  const { left, top, width } = box.getBoundingClientRect();
  return [clientX - left, clientY - top].map((distance) => (distance * box.offsetWidth) / width);
}

export class Handle {
  /**
   * `drag(position, event)` is called with the place in `box` to which the point is pulled. `key(event)` returns whether
   * it has used the key. `label()` gives the handle's name.
   */
  constructor(box, label, { drag, key, rest = () => {} }) {
    this.element = create("span", { className: "handle", tabIndex: 0, role: "slider", ariaValueNow: 0 });
    showText(this.element, label, "ariaLabel");
    this.point = this.knob = this.grip = null; // `grip` runs from the pointer to the point, while the handle is held
    const { element } = this;
    let pressedAt = null; // where the pointer came down on the knob, until it has moved from there
    box.append(element);
    element.addEventListener("pointerdown", (event) => {
      event.stopPropagation(); // or the view would turn, or the graph would take a click
      event.preventDefault();
      if (event.button) return;
      element.setPointerCapture(event.pointerId);
      element.focus({ focusVisible: false, preventScroll: true });
      const position = positionIn(box, event);
      const wasLifted = element.matches(".lifted");
      const isOnKnob = Math.hypot(...position.map((value, k) => value - this.knob[k])) < HANDLE / 2;
      element.classList.remove("lifted");
      pressedAt = wasLifted ? null : position;
      this.grip = position.map((value, k) => (wasLifted && !isOnKnob ? 0 : this.point[k] - value));
      if (wasLifted && !isOnKnob) drag(position, event);
      rest();
    });
    element.addEventListener("pointermove", (event) => {
      event.stopPropagation();
      if (!this.grip) return;
      const slip = pressedAt && Math.hypot(...positionIn(box, event).map((value, k) => value - pressedAt[k]));
      if (slip >= CLICK_SLIP) pressedAt = null;
      const size = [box.offsetWidth, box.offsetHeight];
      const pulled = positionIn(box, event).map((value, k) => clamp(value + this.grip[k], 0, size[k]));
      drag(pulled, event);
    });
    element.addEventListener("pointerup", (event) => {
      event.stopPropagation();
      element.classList.toggle("lifted", Boolean(this.grip && pressedAt));
    });
    element.addEventListener("blur", () => element.classList.remove("lifted"));
    element.addEventListener("lostpointercapture", () => {
      this.grip = null;
      rest();
    });
    element.addEventListener("keydown", (event) => {
      element.classList.remove("lifted");
      if (!(event.ctrlKey || event.metaKey || event.altKey) && key(event)) event.preventDefault();
    });
  }

  /** Put the handle at a point, with its knob at `knob`. Both are kept within a box of this size. */
  place(point, knob, size) {
    this.point = point.map((value, k) => clamp(value, 0, size[k]));
    this.knob = knob.map((value, k) => clamp(value, HANDLE / 2, size[k] - HANDLE / 2));
    const [x, y] = this.knob;
    this.element.ariaValueNow = Math.round((100 * this.point[0]) / size[0]);
    this.element.style.transform = `translate(${x - HANDLE / 2}px, ${y - HANDLE / 2}px)`;
    this.element.style.setProperty("--to-point", `${this.point[0] - x}px ${this.point[1] - y}px`);
  }

  /** Put the knob diagonally below a point, or above it if there is no room. A knob that is held keeps its side. */
  placeBeside(point, isLeft, size) {
    const away = 0.7 * HANDLE;
    const fits = (k, sign) => Math.abs(point[k] + sign * away - size[k] / 2) <= (size[k] - HANDLE) / 2;
    if (!this.grip) this.side = [isLeft ? -1 : 1, 1].map((sign, k) => (fits(k, sign) ? sign : -sign));
    const knob = point.map((value, k) => clamp(value, 0, size[k]) + this.side[k] * away);
    this.place(point, knob, size);
  }

  /** Paint the knob, with a letter on it. A hollow one belongs to a point that is not in sight. */
  paint(context, color, { letter = "", hollow = false } = {}) {
    const radius = Math.max(12, 0.7 * style.rem);
    context.beginPath();
    context.arc(...this.knob, radius, 0, 2 * Math.PI);
    Object.assign(context, { fillStyle: hollow ? style.panel : color, strokeStyle: hollow ? color : style.panel });
    context.lineWidth = 2;
    context.fill();
    context.stroke();
    Object.assign(context, { font: `700 ${style.rem}px ${style.family}`, textAlign: "center", textBaseline: "middle" });
    context.fillStyle = hollow ? color : style.panel;
    context.fillText(letter, this.knob[0], this.knob[1] + 1);
  }
}

/** Stroke lines, each of which is a list of points, over a wider stroke of `halo` that sets them off. */
export function strokeLines(context, lines, { color, width, halo, dash = [] }) {
  context.beginPath();
  for (const [first, ...others] of lines) {
    context.moveTo(...first);
    for (const point of others) context.lineTo(...point);
  }
  context.setLineDash(dash);
  for (const [strokeStyle, lineWidth] of [...(halo ? [[halo, width + 2.5]] : []), [color, width]]) {
    Object.assign(context, { strokeStyle, lineWidth }).stroke();
  }
  context.setLineDash([]);
}

/** The points of a circle, for `strokeLines`. */
export const ring = ([x, y], radius) =>
  Array.from({ length: 25 }, (_, i) => (i * Math.PI) / 12).map((a) => [
    x + radius * Math.cos(a),
    y + radius * Math.sin(a),
  ]);
