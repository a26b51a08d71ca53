// Knows whether the page is being worked from the keyboard, and then keeps the focus on something that is in sight.
//
// A lecturer's mouse leaves the focus on whatever was clicked last, and Space and the clicker must not work that. So a
// control takes those keys only from when Tab is pressed until a pointer is used again.

import { wake } from "../link/loop.js";
import { send } from "../link/messages.js";
import { element, state } from "../link/state.js";
import { revealControl } from "../view/scrolling.js";

const CONTROLS = "button:enabled, select, input, textarea, summary, [tabindex='0']";

const places = new Map(); // where the focus last was in each dialog, and under the key null on the page itself
let latest = null; // the place that it had last of all
let awaited = null; // a part of the page that gets the focus as soon as it is shown
let isScrolling = false; // whether the user has scrolled since the focus last moved or acted

export const usesKeyboard = () => document.documentElement.matches(".keyboard");
const setKeyboard = (isUsed) => document.documentElement.classList.toggle("keyboard", isUsed);

const isShown = (part) => part.getClientRects().length > 0 && getComputedStyle(part).visibility === "visible";
const controlsIn = (part) => [...part.querySelectorAll(CONTROLS)].filter(isShown);

/** Focus a part of the page that is no control, so that Tab goes on from its beginning. */
function focusPart(part) {
  if (!part.hasAttribute("tabindex")) {
    part.tabIndex = -1;
    part.addEventListener("blur", () => part.removeAttribute("tabindex"), { once: true }); // or a click would focus it
  }
  part.focus({ preventScroll: true });
}

/** Leave a text box, so that the shortcuts work again. For a keyboard's user the focus stays just outside it. */
export function leaveBox(box) {
  if (usesKeyboard()) focusPart(box.parentElement);
  else box.blur();
}

/** Take a keyboard's user to a part of the page that Python is about to show. */
export function focusWhenShown(part) {
  awaited = usesKeyboard() ? part : null;
  wake();
}

/** A selector for the control that takes this one's place if Python builds it anew. */
function selectorFor(control) {
  const slot = control.closest("[data-name]");
  if (slot) return `.${slot.classList[0]}[data-name="${CSS.escape(slot.dataset.name)}"] :is(${CONTROLS})`;
  return control.matches("#choices button") ? `#choices [value="${CSS.escape(control.value)}"]` : null;
}

function noteFocus({ target }) {
  if (!(target instanceof Element)) return;
  const around = [];
  for (let part = target.parentElement; part; part = part.parentElement) around.push(part);
  latest = { control: target, selector: selectorFor(target), around };
  places.set(target.closest("dialog"), latest);
  isScrolling = false;
  if (usesKeyboard()) revealControl(target);
}

/** The control that was built in place of one that has gone, if there is any. */
const rebuilt = ({ selector }) => selector && [...document.querySelectorAll(selector)].find(isShown);

/** The control that is nearest to one that has gone. Within the same part of the page, a later one is preferred. */
function neighbour({ control, around }) {
  for (const part of around.filter((one) => one.isConnected)) {
    if (part.matches(CONTROLS) && isShown(part)) return part;
    const others = controlsIn(part).filter((other) => other.id !== "skip");
    if (!others.length) continue;
    if (!control.isConnected) return others[0];
    const isLater = (other) => control.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING;
    return others.find(isLater) ?? others.at(-1);
  }
  return null;
}

/** Where the focus belongs now that its control has gone, which may be because a dialog has closed. */
function successor() {
  const dialog = document.querySelector("dialog[open]");
  const place = places.get(dialog);
  if (!place) return controlsIn(dialog ?? document.body).find((control) => control.id !== "skip");
  return isShown(place.control) ? place.control : rebuilt(place) || neighbour(place);
}

/** Call this after the page may have changed. If the control with the focus has gone, another gets it. */
export function keepFocus() {
  if (awaited && isShown(awaited) && !document.querySelector("dialog[open]")) {
    focusPart(awaited);
    awaited = null;
  }
  if (!latest || (usesKeyboard() ? isShown(latest.control) : latest.control.isConnected)) return;
  const next = document.hasFocus() && (usesKeyboard() ? successor() : rebuilt(latest));
  latest = null;
  if (next) next.focus({ preventScroll: true });
}

/** Call this when the page has been laid out afresh, which may have pushed the focus out of sight. */
export function keepFocusInSight() {
  if (usesKeyboard() && !isScrolling && latest?.control === document.activeElement) revealControl(latest.control);
}

function noteKey({ key, target }) {
  if (key === "Tab") awaited = null;
  isScrolling = /^(Arrow|Home|End)/.test(key) && target.matches("button, summary, [type=checkbox], [tabindex='-1']");
  // A student who ends the name with Enter has a keyboard, unless it is a phone's.
  const isNaming = target.id === "student-name" && !matchMedia("(pointer: coarse)").matches;
  if (key === "Tab" || (key === "Enter" && (isNaming || target.matches("button:not(dialog *)")))) setKeyboard(true);
}

function notePointer() {
  awaited = latest = null;
  setKeyboard(false);
}

function skipToControls() {
  if (state.look?.bare) send("bare");
  setKeyboard(true);
  focusWhenShown(
    document.querySelector("#teaching:not([hidden])") ?? element(state.panel === "edit" ? "tabs" : "transport"),
  );
}

export function startFocus() {
  addEventListener("keydown", noteKey, true);
  addEventListener("pointerdown", notePointer, true);
  addEventListener("wheel", () => (isScrolling = true), { capture: true, passive: true });
  addEventListener("focusin", noteFocus);
  addEventListener("close", wake, true);
  element("skip").onclick = skipToControls;
  // These buttons are in the header, and the panels that they open are many presses of Tab away.
  const goToPanel = ({ target }) => {
    const name = target.closest("[data-name]")?.dataset.name;
    if (name) focusWhenShown(element(name.replace("tab-", "panel-")));
  };
  element("header-panels").addEventListener("click", goToPanel, true);
}
