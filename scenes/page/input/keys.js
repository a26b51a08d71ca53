// Keyboard shortcuts. A presentation clicker is a keyboard too, so it is handled here.

import { send } from "../link/messages.js";
import { create, element, inNotebook, published } from "../link/state.js";
import { showText, tr } from "../link/translation.js";
import { pressStopwatch } from "../tools/stopwatch.js";
import { savePicture, toggleVideo } from "../view/capture.js";
import { moveCamera } from "../view/viewport.js";

const hasWindow = !published && !inNotebook; // the lecturer's own, in which any key may be ours

export function toggleFullScreen() {
  if (!document.fullscreenEnabled) return; // as in most frames, and on an iPhone
  const change = document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
  change.catch(() => {}); // the browser may refuse, and says so itself
}

/**
 * In a lesson, stop Escape from leaving full screen, since a clicker's play button sends it. A long press still does.
 */
export function holdEscape(hold) {
  if (hold && hasWindow) navigator.keyboard?.lock(["Escape"]).catch(() => {});
  else navigator.keyboard?.unlock();
}

export const toggleHelp = () => (element("help").open ? element("help").close() : element("help").showModal());

const command = (name, value) => () => send(name, value);
/** Two keys that send the same command, one with −1 and the other with 1. */
const pair = (name, back, on) => ({ [back]: command(name, -1), [on]: command(name, 1) });

// Each entry is one line of the help dialog. `repeats` lets a key act again and again while it is held. A line is
// left out while a sheet withholds what it `needs`.
const KEYS = [
  { does: () => tr("Run or pause"), keys: { " ": command("run") } },
  { does: () => tr("Back or on in a lesson"), keys: pair("click", "PageUp", "PageDown") },
  { does: () => tr("Step back or on"), keys: pair("step", ",", "."), repeats: true },
  { does: () => tr("Previous or next preset"), keys: pair("preset", "p", "n"), needs: "presets" },
  { does: () => tr("Find a system"), keys: { g: () => element("title").click() }, needs: "gallery" },
  { does: () => tr("Reset"), keys: { r: command("reset") } },
  { does: () => tr("Undo a restart"), keys: { u: command("undo") } },
  { does: () => tr("Blank the screen"), keys: { b: command("blank") } },
  {
    does: () => tr("Front, above, default view"),
    keys: { 1: command("view", "front"), 2: command("view", "above"), 3: command("view", "default") },
  },
  { does: () => tr("Real time, slower, faster"), keys: { ...pair("speed", "-", "+"), 0: command("real-time") } },
  { does: () => tr("Keep this run"), keys: { k: command("keep") }, needs: "compare" },
  { does: () => tr("Next layout"), keys: { l: command("layout") }, needs: "layouts" },
  { does: () => tr("All readouts, or fewer"), keys: { a: command("readouts") }, needs: "readouts" },
  { does: () => tr("A typed system's derivation"), keys: { d: command("derivation") }, needs: "derivation" },
  {
    does: () => tr("Stopwatch, ruler, graph cursor"),
    keys: { w: command("tool", "stopwatch"), m: command("tool", "ruler"), c: command("tool", "cursor") },
    needs: "tools",
  },
  {
    does: () => tr("Start or stop, lap, zero"),
    keys: { x: () => pressStopwatch("start"), q: () => pressStopwatch("lap"), z: () => pressStopwatch("zero") },
    needs: "stopwatch",
  },
  {
    // Translators: These three are for a screen reader: say what is happening, describe it all, and play it as a pitch.
    does: () => tr("Say, describe, play as a pitch"),
    keys: {
      i: () => element("say").click(),
      e: () => element("describe").click(),
      o: () => element("live-tone").click(),
    },
  },
  { does: () => tr("Save a picture"), keys: { s: savePicture } },
  { does: () => tr("Start or stop a video"), keys: { v: toggleVideo } },
  { does: () => tr("Full screen"), keys: { f: toggleFullScreen } },
  { does: () => tr("Hide or show the controls"), keys: { h: command("bare") } },
  { does: () => tr("Light or dark theme"), keys: { t: command("theme") } },
  { does: () => tr("This list"), keys: { "?": toggleHelp } },
];
// How far each arrow key turns the camera (rad) while the view has the focus.
const TURNS = { ArrowLeft: [0.06, 0], ArrowRight: [-0.06, 0], ArrowUp: [0, -0.06], ArrowDown: [0, 0.06] };
// What clickers send, and the key that each stands for in a lesson.
const CLICKER = {
  ArrowLeft: "PageUp",
  ArrowUp: "PageUp",
  ArrowRight: "PageDown",
  ArrowDown: "PageDown",
  ...(hasWindow ? { F5: " ", Escape: " ", ".": "b" } : {}), // a student has no clicker, and F5 must reload
};
const ALIASES = { "=": "+", "<": ",", ">": "." };
const KEYS_BY_POSITION = { Period: ".", Comma: ",", Slash: "?" };
const UNUSED_BY_TEXT_BOXES = ["PageUp", "PageDown", "ArrowUp", "ArrowDown", "F5"];

let tabbed = false; // whether the Tab key moved the focus, in which case the arrows adjust the focused control

/**
 * The key's name, with letters in lower case. On a Greek or Cyrillic layout it is the Latin key in the same position.
 */
function keyOf({ key = "", code }) {
  if (key.length !== 1) return key;
  if (/[^\p{Script=Latin}\P{Letter}]/u.test(key))
    return KEYS_BY_POSITION[code] ?? code.replace("Key", "").toLowerCase();
  return key.toLowerCase();
}

/** The shortcut for a key event, as {act, repeats}. There is none if the key should be left to the browser. */
function shortcutFor(event) {
  let key = keyOf(event);
  const { target } = event;
  if (target.matches("textarea, #number-answer, #student-name") && element("blank").hidden) return null;
  const typing = target.matches("input[type=text]");
  if ((event.ctrlKey || event.metaKey) && key === "z" && !event.shiftKey && !typing) return { act: command("undo") };
  if (event.ctrlKey || event.metaKey || event.altKey || (typing && !UNUSED_BY_TEXT_BOXES.includes(key))) return null;
  if (!element("blank").hidden && key !== "Shift") return { act: command("blank") };
  if (document.querySelector("dialog[open]:not(#help)") || (element("help").open && key === "Escape")) return null;
  if (key in TURNS && target.id === "view") return { act: () => moveCamera(...TURNS[key]), repeats: true };
  if (key === "Enter" && target.matches("input")) return { act: () => target.click() }; // Space only runs and pauses
  // A student has no clicker, so the arrows move a tool's handle however it got the focus.
  const takesArrows = (tabbed && target.matches("select, [role=slider]")) || (published && target.matches(".handle"));
  const adjusting = key in TURNS && takesArrows;
  if (!element("lesson").hidden && !adjusting) key = CLICKER[key] ?? key;
  key = ALIASES[key] ?? key;
  const found = KEYS.find(({ keys }) => Object.hasOwn(keys, key));
  return found && { act: found.keys[key], repeats: found.repeats };
}

/**
 * A menu that was opened and dismissed keeps the focus, and would take End or a letter as a choice. Where that would
 * spoil a lesson, this returns a shortcut that only takes the focus away.
 */
function guardMenu({ target, key, ctrlKey, metaKey, altKey }) {
  const chooses = /^(.|Home|End|Arrow\w+)$/u.test(key) && !(ctrlKey || metaKey || altKey);
  const wouldChangeLesson = !element("lesson").hidden || target.closest("#lessons");
  return chooses && wouldChangeLesson && !tabbed && target.matches("select") ? { act: () => target.blur() } : null;
}

/**
 * Carry out a shortcut. This runs before any widget sees the key and hides it from them, so that nothing acts twice.
 */
function onKey(event) {
  tabbed ||= event.key === "Tab";
  const found = shortcutFor(event) ?? guardMenu(event);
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

/** Take the focus from a menu after a choice, or the next key would choose again. A keyboard user's menu keeps it. */
function leaveMenu({ target }) {
  if (!target.matches("select") || (tabbed && !target.closest("#lessons"))) return;
  target.blur();
  tabbed = false;
}

export function startKeys() {
  for (const type of ["keydown", "keyup"]) addEventListener(type, onKey, true);
  addEventListener("pointerdown", () => (tabbed = false), true);
  addEventListener("change", leaveMenu, true);
  fillHelp();
}

function keyName(key) {
  // Translators: This is the space bar.
  if (key === " ") return tr("Space");
  // Translators: This is a key, as it is marked on a keyboard.
  if (key === "PageUp") return tr("PageUp");
  // Translators: This is a key, as it is marked on a keyboard.
  if (key === "PageDown") return tr("PageDown");
  return key.toUpperCase();
}

/** List the shortcuts in the help dialog. */
function fillHelp() {
  for (const { does, keys, needs } of KEYS) {
    const line = [create("dt"), create("dd")];
    for (const key of Object.keys(keys)) showText(line[0].appendChild(create("kbd")), () => keyName(key));
    showText(line[1], does);
    if (needs) for (const part of line) part.dataset.needs = needs;
    element("keys").append(...line);
  }
}
