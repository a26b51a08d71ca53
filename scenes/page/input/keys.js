// The keyboard, and presentation clickers, which are keyboards too.

import { send } from "../link/messages.js";
import { element, published } from "../link/state.js";
import { savePicture, toggleVideo } from "../view/capture.js";
import { moveCamera } from "../view/viewport.js";

export function toggleFullScreen() {
  if (!document.fullscreenEnabled) return; // as in most frames, and on an iPhone
  const change = document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
  change.catch(() => {}); // the browser may refuse, and says so itself
}

/** A clicker's play button sends Escape, which in a lesson must not leave the full screen. Holding it still does. */
export function holdEscape(hold) {
  if (hold && !published) navigator.keyboard?.lock(["Escape"]).catch(() => {});
  else navigator.keyboard?.unlock();
}

export const toggleHelp = () => (element("help").open ? element("help").close() : element("help").showModal());

const command = (name, value) => () => send(name, value);
const pair = (name, back, on) => ({ [back]: command(name, -1), [on]: command(name, 1) });

const KEYS = [
  { does: "Run or pause", keys: { " ": command("run") } },
  { does: "Back or on in a lesson", keys: pair("click", "PageUp", "PageDown") },
  { does: "Step back or on", keys: pair("step", ",", "."), repeats: true },
  { does: "Previous or next preset", keys: pair("preset", "p", "n") },
  { does: "Reset", keys: { r: command("reset") } },
  { does: "Undo a restart", keys: { u: command("undo") } },
  { does: "Blank the screen", keys: { b: command("blank") } },
  {
    does: "Front, above, default view",
    keys: { 1: command("view", "front"), 2: command("view", "above"), 3: command("view", "default") },
  },
  { does: "Real time, slower, faster", keys: { ...pair("speed", "-", "+"), 0: command("real-time") } },
  { does: "Keep this run", keys: { k: command("keep") } },
  { does: "Next layout", keys: { l: command("layout") } },
  { does: "All readouts, or fewer", keys: { a: command("readouts") } },
  { does: "A typed system's derivation", keys: { d: command("derivation") } },
  { does: "Save a picture", keys: { s: savePicture } },
  { does: "Start or stop a video", keys: { v: toggleVideo } },
  { does: "Full screen", keys: { f: toggleFullScreen } },
  { does: "Hide or show the controls", keys: { h: command("bare") } },
  { does: "Light or dark theme", keys: { t: command("theme") } },
  { does: "This list", keys: { "?": toggleHelp } },
];
const TURNS = { ArrowLeft: [0.06, 0], ArrowRight: [-0.06, 0], ArrowUp: [0, -0.06], ArrowDown: [0, 0.06] };
// What clickers send, and the key that each stands for in a lesson.
const CLICKER = {
  ArrowLeft: "PageUp",
  ArrowUp: "PageUp",
  ArrowRight: "PageDown",
  ArrowDown: "PageDown",
  ...(published ? {} : { F5: " ", Escape: " ", ".": "b" }), // a student has no clicker, and F5 must reload
};
const ALIASES = { "=": "+", "<": ",", ">": "." };
const PLACES = { Period: ".", Comma: ",", Slash: "?" };
const NOT_TYPING = ["PageUp", "PageDown", "ArrowUp", "ArrowDown", "F5"]; // a box has no use for these

let tabbed = false; // the focus got where it is by keyboard, so the arrows are meant for that control

/** On a Greek or Cyrillic layout, a letter is known by its place on the keyboard. */
function keyOf({ key = "", code }) {
  if (key.length !== 1) return key;
  if (/[^\p{Script=Latin}\P{Letter}]/u.test(key)) return PLACES[code] ?? code.replace("Key", "").toLowerCase();
  return key.toLowerCase();
}

function lookUp(event) {
  let key = keyOf(event);
  const { target } = event;
  if (target.matches("textarea") && element("blank").hidden) return null;
  const typing = target.matches("input[type=text]");
  if ((event.ctrlKey || event.metaKey) && key === "z" && !event.shiftKey && !typing) return { act: command("undo") };
  if (event.ctrlKey || event.metaKey || event.altKey || (typing && !NOT_TYPING.includes(key))) return null;
  if (!element("blank").hidden && key !== "Shift") return { act: command("blank") };
  if (document.querySelector("dialog[open]:not(#help)") || (element("help").open && key === "Escape")) return null;
  if (key in TURNS && target.id === "view") return { act: () => moveCamera(...TURNS[key]), repeats: true };
  if (key === "Enter" && target.matches("input")) return { act: () => target.click() }; // Space is taken
  const adjusting = tabbed && key in TURNS && target.matches("select, [role=slider]");
  if (!element("lesson").hidden && !adjusting) key = CLICKER[key] ?? key;
  key = ALIASES[key] ?? key;
  const found = KEYS.find(({ keys }) => Object.hasOwn(keys, key));
  return found && { act: found.keys[key], repeats: found.repeats };
}

/** A menu that was opened and then dismissed still has the focus, and would take End or a letter for a choice. */
function strayKey({ target, key, ctrlKey, metaKey, altKey }) {
  const chooses = /^(.|Home|End|Arrow\w+)$/u.test(key) && !(ctrlKey || metaKey || altKey);
  const costly = !element("lesson").hidden || target.closest("#lessons");
  return chooses && costly && !tabbed && target.matches("select") ? { act: () => target.blur() } : null;
}

/** Runs before any widget sees the key, and lets none see it, so that nothing fires twice. */
function onKey(event) {
  tabbed ||= event.key === "Tab";
  const found = lookUp(event) ?? strayKey(event);
  if (!found) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.type !== "keydown" || (event.repeat && !found.repeats)) return;
  // The clicker is in use, so the focus must not stay where its arrows would adjust something.
  if (event.target.matches("input[type=text]") || event.key.startsWith("Page")) {
    event.target.blur();
    tabbed = false;
  }
  found.act();
}

/** A menu that kept the focus would take the next key for another choice. Only a keyboard user's menu keeps it. */
function leaveMenu({ target }) {
  if (!target.matches("select") || (tabbed && !target.closest("#lessons"))) return;
  target.blur();
  tabbed = false;
}

export function startKeys() {
  for (const type of ["keydown", "keyup"]) addEventListener(type, onKey, true);
  addEventListener("pointerdown", () => (tabbed = false), true);
  addEventListener("change", leaveMenu, true);
  const make = (tag, textContent = "") => Object.assign(document.createElement(tag), { textContent });
  for (const { does, keys } of KEYS) {
    const names = Object.keys(keys).map((key) => (key === " " ? "Space" : key.length > 1 ? key : key.toUpperCase()));
    const term = make("dt");
    term.append(...names.map((name) => make("kbd", name)));
    element("keys").append(term, make("dd", does));
  }
}
