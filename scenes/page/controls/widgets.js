// Makes VPython's widgets fit the page: our styles, labels for screen readers, touch, and events that are never late.

import { onWidget, widgetIn } from "../vpython/adapter.js";
import { send, sendLatest } from "../link/messages.js";
import { element } from "../link/state.js";
import { reveal } from "../view/scrolling.js";
import { clamp } from "../view/vectors.js";

const SLIP = 3; // pixels that a hand may wander on a handle without moving it
const FINGER_SLIP = 12;

let dragged = null; // {widget, value} while a pointer holds a slider
const edited = new WeakSet(); // the boxes whose text has been changed by the user, and not sent yet

/** VPython reports a box at Enter, at each repeat of that key, and again when the box loses the focus. */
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
  // The settings that a tick brings out may lie below the fold.
  const bringIntoView = ({ target }) => target.matches(".settings") && reveal(target);
  const watcher = new MutationObserver((changes) => changes.forEach(bringIntoView));
  watcher.observe(element("panels"), { subtree: true, attributeFilter: ["hidden"] });
}

function adoptSlider(slot) {
  const widget = widgetIn(slot);
  const handle = slot.querySelector(".ui-slider-handle");
  const follow = ({ clientX }) => {
    const { left, width } = slot.firstChild.getBoundingClientRect();
    const value = Math.round(widget.max * clamp((clientX - left) / width, 0, 1));
    dragged = { widget, value };
    widget.value = value;
    sendLatest(widget.idx, value);
  };
  const move = (event) => {
    const slip = event.pointerType === "touch" ? FINGER_SLIP : SLIP;
    if (dragged.from == null || Math.abs(event.clientX - dragged.from) >= slip) follow(event);
  };
  slot.addEventListener("pointerdown", (event) => {
    event.preventDefault(); // jQuery UI must not drag it too; it knows only mice
    slot.setPointerCapture(event.pointerId);
    document.activeElement.blur();
    handle.focus({ focusVisible: false, preventScroll: true });
    // Taking hold of the handle changes nothing, so it must not restart the run. Nor must a finger that scrolls.
    const waits = event.target === handle || event.pointerType === "touch";
    dragged = { widget, value: widget.value, from: waits ? event.clientX : null, tapped: event.target !== handle };
    move(event);
  });
  slot.addEventListener("pointerup", (event) => dragged?.widget === widget && dragged.tapped && follow(event));
  slot.addEventListener("pointermove", (event) => dragged?.widget === widget && move(event));
  slot.addEventListener("lostpointercapture", () => {
    dragged = null;
    send("release");
  });
  handle.addEventListener("blur", () => send("release"));
  const box = slot.parentElement.querySelector("input");
  const describe = () => {
    handle.ariaValueNow = widget.value;
    handle.ariaValueText = box?.value ?? null;
  };
  for (const type of ["focus", "keyup"]) handle.addEventListener(type, describe);
  Object.assign(handle, { role: "slider", ariaValueMin: 0, ariaValueMax: widget.max, ariaValueNow: 0 });
  return handle;
}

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
    if (key === "Escape" || key === "Enter") input.blur(); // so that the keys and the clicker work again
  });
  // VPython does not report an empty box.
  input.addEventListener("blur", () => input.value.trim() || (widgetIn(input.parentElement).text = before));
}

/** Call after each frame's changes. */
export function tendWidgets(anyNew) {
  if (dragged) dragged.widget.value = dragged.value; // the hand wins over an echo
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
