// Keyboard shortcuts. A presentation clicker is a keyboard too, so it is handled here.

import { send } from "../link/messages.js";
import { create, element, inNotebook, published, unlessRefused } from "../link/state.js";
import { showText, tr } from "../link/translation.js";
import { pressStopwatch } from "../tools/stopwatch.js";
import { savePicture, toggleVideo } from "../view/capture.js";
import { focusWhenShown, leaveBox, usesKeyboard } from "./focus.js";
import { ARROWS, ownAction } from "./gestures.js";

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
const PRESSED_BY_SPACE = "button, summary, select, [type=checkbox], [type=radio]";
const ADJUSTED_BY_ARROWS = "select, [role=slider], [data-scrolls], dialog *";
const STORAGE_KEY = "precess single keys";

let isClicking = false; // whether a clicker has been used since Tab was, in which case the arrows are the clicker's

/**
 * The key's name, with letters in lower case. On a Greek or Cyrillic layout it is the Latin key in the same position.
 */
function keyOf({ key = "", code }) {
  if (key.length !== 1) return key;
  if (/[^\p{Script=Latin}\P{Letter}]/u.test(key))
    return KEYS_BY_POSITION[code] ?? code.replace("Key", "").toLowerCase();
  return key.toLowerCase();
}

/** Whether the arrows adjust the control that has the focus, even in a lesson. */
const isAdjusting = () => usesKeyboard() && !isClicking;

/** Whether a text box takes a key. Space would only erase a value that Tab or Enter has selected, so it still runs. */
function isTyped(box, key) {
  if (!box.matches("input[type=text]") || UNUSED_BY_TEXT_BOXES.includes(key)) return false;
  const isSelected = box.value && box.selectionEnd - box.selectionStart === box.value.length;
  return !(key === " " && usesKeyboard() && isSelected && box.matches(".winput *"));
}

/** The shortcut for a key event, as {act, repeats}. There is none if the key should be left to the browser. */
function shortcutFor(event) {
  let key = keyOf(event);
  const { target } = event;
  if (target.matches("textarea, #number-answer, #student-name") && element("blank").hidden) return null;
  const isUndo = (event.ctrlKey || event.metaKey) && key === "z" && !event.shiftKey;
  if (isUndo && !target.matches("input[type=text]")) return { act: command("undo") };
  if (event.ctrlKey || event.metaKey || event.altKey || isTyped(target, key)) return null;
  if (!element("blank").hidden && key !== "Shift") return { act: command("blank") };
  if (document.querySelector("dialog[open]:not(#help)") || (element("help").open && key === "Escape")) return null;
  if (key === " " && (usesKeyboard() || element("help").open) && target.matches(PRESSED_BY_SPACE)) return null;
  if (key === "Enter" && target.matches("input")) return { act: () => target.click() };
  const inLesson = !element("lesson").hidden;
  const isClickers = inLesson && key in ARROWS && (isClicking || (target.matches(".ui-slider *") && !usesKeyboard()));
  const own = event.type === "keydown" && !isClickers && ownAction(event);
  if (own) return { act: own, repeats: key in ARROWS };
  // A student has no clicker, so the arrows move a tool's handle however it got the focus.
  const takesArrows = (isAdjusting() && target.matches(ADJUSTED_BY_ARROWS)) || (published && target.matches(".handle"));
  if (key.length === 1 && key !== " " && !element("single-keys").checked) return null;
  if (inLesson && !(key in ARROWS && takesArrows)) key = CLICKER[key] ?? key;
  key = ALIASES[key] ?? key;
  const found = KEYS.find(({ keys }) => Object.hasOwn(keys, key));
  return found && { act: found.keys[key], repeats: found.repeats };
}

/**
 * A menu that was opened and dismissed keeps the focus, and would take End or a letter as a choice. Where that would
 * spoil a lesson, this returns a shortcut that only takes the focus away. For a keyboard's user, a menu whose choice
 * replaces what is on the page opens its list instead, since an arrow key would choose at once.
 */
function guardMenu({ target, key, ctrlKey, metaKey, altKey }) {
  const chooses = /^(.|Home|End|Arrow\w+)$/u.test(key) && !(ctrlKey || metaKey || altKey);
  if (chooses && key !== " " && usesKeyboard() && target.matches("#lessons select, #examples select, #bring-back"))
    return { act: () => unlessRefused(() => target.showPicker()) };
  const wouldChangeLesson = !element("lesson").hidden || target.closest("#lessons");
  const isGuarded = chooses && wouldChangeLesson && !usesKeyboard() && target.matches("select");
  return isGuarded ? { act: () => target.blur() } : null;
}

/**
 * Carry out a shortcut. This runs before any widget sees the key and hides it from them, so that nothing acts twice.
 */
function onKey(event) {
  if (event.key === "Tab") isClicking = false;
  const found = shortcutFor(event) ?? guardMenu(event);
  if (!found) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.type !== "keydown" || (event.repeat && !found.repeats)) return;
  // The clicker is in use, so its other keys must not go into a box, and its arrows must not adjust anything.
  const isPaging = event.key.startsWith("Page");
  if (event.target.matches("input[type=text]") && event.key !== " ") leaveBox(event.target);
  else if (isPaging && !usesKeyboard()) event.target.blur();
  isClicking ||= isPaging && hasWindow;
  found.act();
}

/** Take the focus from a menu after a choice, or the next key would choose again. A keyboard user's menu keeps it. */
function leaveMenu({ target }) {
  if (!target.matches("select")) return;
  if (!usesKeyboard()) target.blur();
  else if (target.closest("#lessons")) focusWhenShown(element("lesson"));
}

/** Let the shortcuts that are single characters be turned off, since speech input can set them off by accident. */
function rememberSingleKeys() {
  const box = element("single-keys");
  const recall = () => (box.checked = unlessRefused(() => localStorage[STORAGE_KEY]) !== "off");
  recall();
  addEventListener("storage", recall);
  box.onchange = () => unlessRefused(() => (localStorage[STORAGE_KEY] = box.checked ? "on" : "off"));
}

export function startKeys() {
  for (const type of ["keydown", "keyup"]) addEventListener(type, onKey, true);
  addEventListener("change", leaveMenu, true);
  rememberSingleKeys();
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
