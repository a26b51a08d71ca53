// Adapts VPython's widgets to this page. They get our styles, labels for screen readers, touch, and prompt events.

import { onWidget, widgetIn } from "../vpython/adapter.js";
import { leaveBox, usesKeyboard } from "../input/focus.js";
import { ARROWS, takeKeys } from "../input/gestures.js";
import { send, sendLatest } from "../link/messages.js";
import { element } from "../link/state.js";
import { reveal } from "../view/scrolling.js";
import { clamp } from "../view/vectors.js";

const MOUSE_SLIP = 3; // pixels that the mouse may move on a slider's handle before the handle follows
const FINGER_SLIP = 12;
const LONG_STEP = 0.05; // the share of its range by which Shift and an arrow key move a slider

// While a pointer holds a slider, this is {widget, value}. Until the slider first moves it also has `from`, the x at
// which the pointer came down, and `tapped`, which says that this was on the track and not on the handle.
let dragged = null;
const edited = new WeakSet(); // the boxes whose text has been changed by the user, and not sent yet
let entered = null; // the box in which Enter was the last key; its text stays selected when Python rewrites it

/**
 * Send a box's text once. VPython reports it at Enter, at each repeat of that key, and when the box loses the focus.
 */
function sendIfEdited(index, widget) {
  if (edited.delete(element(widget.slot).firstChild)) send(index, widget.text);
}

export function startWidgets() {
  onWidget((index, kind, widget) => {
    // A slider reports before it moves, so its value is read when the event is sent.
    if (kind === "slider") sendLatest(index, () => widget.value);
    else if (kind === "menu") send(index, element(widget.slot).firstChild.selectedIndex);
    else if (kind === "winput") sendIfEdited(index, widget);
    else send(index, kind === "button" ? null : Boolean(widget.checked));
  });
  // Ticking a box can reveal more settings, which may be out of sight.
  const bringIntoView = ({ target }) => target.matches(".settings") && reveal(target);
  const watcher = new MutationObserver((changes) => changes.forEach(bringIntoView));
  watcher.observe(element("panels"), { subtree: true, attributeFilter: ["hidden"] });
}

/** Give a slider our own pointer handling and its ARIA attributes. Returns its handle. */
function adoptSlider(slot) {
  const widget = widgetIn(slot);
  const handle = slot.querySelector(".ui-slider-handle");
  const actsOnRelease = slot.parentElement.matches(".on-release");
  const follow = ({ clientX }) => {
    const { left, width } = slot.firstChild.getBoundingClientRect();
    const value = Math.round(widget.max * clamp((clientX - left) / width, 0, 1));
    dragged = { widget, value };
    widget.value = value;
    if (!actsOnRelease) sendLatest(widget.idx, value);
  };
  const move = (event) => {
    const slip = event.pointerType === "touch" ? FINGER_SLIP : MOUSE_SLIP;
    if (dragged.from == null || Math.abs(event.clientX - dragged.from) >= slip) follow(event);
  };
  slot.addEventListener("pointerdown", (event) => {
    event.preventDefault(); // jQuery UI must not drag it too; it knows only mice
    slot.setPointerCapture(event.pointerId);
    document.activeElement.blur();
    handle.focus({ focusVisible: false, preventScroll: true });
    // Merely taking hold of the handle must not restart the run, and nor must a finger that is scrolling the page.
    const waits = event.target === handle || event.pointerType === "touch";
    dragged = { widget, value: widget.value, from: waits ? event.clientX : null, tapped: event.target !== handle };
    move(event);
  });
  slot.addEventListener("pointerup", (event) => dragged?.widget === widget && dragged.tapped && follow(event));
  slot.addEventListener("pointermove", (event) => dragged?.widget === widget && move(event));
  slot.addEventListener("lostpointercapture", () => {
    if (actsOnRelease && dragged?.widget === widget && dragged.from == null) sendLatest(widget.idx, dragged.value);
    dragged = null;
    send("release");
  });
  handle.addEventListener("blur", () => send("release"));
  takeKeys(handle, ({ key, shiftKey }) => {
    if (!shiftKey || !(key in ARROWS)) return null;
    const [across, down] = ARROWS[key];
    return () => {
      widget.value = clamp(widget.value + (across - down) * LONG_STEP * widget.max, 0, widget.max);
      sendLatest(widget.idx, widget.value);
    };
  });
  handle.removeAttribute("href"); // jQuery UI makes it a link
  Object.assign(handle, { role: "slider", tabIndex: 0, ariaValueMin: 0, ariaValueMax: widget.max, ariaValueNow: 0 });
  return handle;
}

/** Make a text box select its text when it gets the focus. Escape leaves it, and so does Enter after a click. */
function adoptBox(input) {
  Object.assign(input, { autocomplete: "off", spellcheck: false });
  let before = "";
  input.addEventListener("focus", () => {
    before = input.value;
    edited.delete(input);
    input.select();
  });
  input.addEventListener("input", () => edited.add(input));
  input.addEventListener("keyup", ({ key }) => {
    if (key === "Escape") {
      input.value = widgetIn(input.parentElement).text;
      edited.delete(input);
    }
    if (key === "Escape" || (key === "Enter" && !usesKeyboard())) leaveBox(input);
  });
  input.addEventListener("keydown", ({ key }) => (entered = key === "Enter" && usesKeyboard() ? input : null));
  // VPython does not report an empty box, so its old text is put back here.
  input.addEventListener("blur", () => {
    entered = null;
    if (!input.value.trim()) widgetIn(input.parentElement).text = before;
  });
}

/** The element that has an element's role. For one that holds a widget, it is that widget's control. */
export const roleBearer = (part) =>
  part.matches("[data-name]") ? part.querySelector("[role=slider], button, input, select") : part;

/** Call this after each frame's changes. `anyNew` says whether the frame has added elements. */
export function updateWidgets(anyNew) {
  if (dragged) dragged.widget.value = dragged.value; // the frame may have set an older value
  if (entered && usesKeyboard()) entered.select();
  if (!anyNew) return;
  for (const slot of document.querySelectorAll("[data-name]:not([data-adopted])")) {
    slot.dataset.adopted = "";
    let control = slot.firstChild;
    control.removeAttribute("style");
    if (slot.matches(".slider")) control = adoptSlider(slot);
    if (slot.matches(".winput")) adoptBox(control);
    if (slot.matches(".has-otherwise")) Object.assign(control.lastElementChild, { disabled: true, hidden: true });
    if (slot.dataset.label) control.ariaLabel = control.title = slot.dataset.label;
  }
}
