// A crosshair that stands in for the pointer. Tab reaches it, the arrow keys move it, and it shows only with the focus.

import { create } from "../link/state.js";
import { showText } from "../link/translation.js";
import { clamp } from "../view/vectors.js";
import { ARROWS, takeKeys } from "./gestures.js";

const STEP = 8; // pixels for each press of an arrow key; with Shift it is 1

export class Crosshair {
  /**
   * It is added to `box`. `label()` gives its name, and `hint()` says what its keys do. `bounds()` gives the edges
   * within which it moves, in the box's pixels. `moved()` is called after an arrow key, and `action(event)` returns what
   * any other key does, if it does anything.
   */
  constructor(box, { label, hint, bounds, moved, action }) {
    this.element = create("span", { className: "crosshair", tabIndex: 0, role: "slider", hidden: true });
    this.note = create("p", { className: "key-hint", id: `hint-${box.id}-${box.children.length}` });
    this.reading = create("b");
    this.note.append(this.reading, create("span"));
    this.element.setAttribute("aria-describedby", this.note.id);
    box.append(this.element, this.note);
    Object.assign(this, { label, hint, bounds, shares: [0.5, 0.5] }); // its place, from 0 to 1 across and down
    this.describe();
    takeKeys(this.element, (event) => {
      if (!(event.key in ARROWS)) return action(event);
      return () => {
        this.place(this.point.map((value, k) => value + ARROWS[event.key][k] * (event.shiftKey ? 1 : STEP)));
        moved();
      };
    });
  }

  get hasFocus() {
    return document.activeElement === this.element;
  }

  /** Its position in the box's pixels. */
  get point() {
    const { left, right, top, bottom } = this.bounds();
    return [left + this.shares[0] * (right - left), top + this.shares[1] * (bottom - top)];
  }

  /** Let Tab reach it, or not. */
  offer(isOffered) {
    if (this.element.hidden !== isOffered) return;
    this.element.hidden = !isOffered;
    this.describe();
    if (isOffered) this.place();
  }

  /** Write its name, its hint and what it reads. */
  describe(reading = "") {
    showText(this.element, this.label, "ariaLabel");
    showText(this.note.lastChild, this.hint);
    this.reading.textContent = reading;
    this.element.ariaValueText = reading || null;
  }

  place([x, y] = this.point) {
    const { left, right, top, bottom } = this.bounds();
    this.shares = [(x - left) / (right - left), (y - top) / (bottom - top)].map((share) => clamp(share || 0, 0, 1));
    this.element.style.translate = this.point.map((value) => `${value}px`).join(" ");
    this.element.ariaValueNow = Math.round(100 * this.shares[0]);
    this.note.classList.toggle("below", this.shares[1] < 0.4); // so that it does not cover the crosshair
  }
}
