// The keyboard, and presentation clickers, which are keyboards too.

import { send } from "./link.js";
import { element } from "./state.js";
import { moveCamera } from "./view.js";

export function toggleFullScreen() {
  const change = document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
  change.catch(() => {}); // the browser may refuse, and says so itself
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
  {
    does: "Front, above, default view",
    keys: { 1: command("view", "front"), 2: command("view", "above"), 3: command("view", "default") },
  },
  { does: "Real time, slower, faster", keys: { ...pair("speed", "-", "+"), 0: command("real-time") } },
  { does: "Keep this run", keys: { k: command("keep") } },
  { does: "Full screen", keys: { f: toggleFullScreen } },
  { does: "Hide or show the controls", keys: { h: command("bare") } },
  { does: "Light or dark theme", keys: { t: command("theme") } },
  { does: "This list", keys: { "?": toggleHelp } },
];
const TURNS = { ArrowLeft: [0.06, 0], ArrowRight: [-0.06, 0], ArrowUp: [0, -0.06], ArrowDown: [0, 0.06] };
const ARROW_CLICKS = { ArrowLeft: "PageUp", ArrowRight: "PageDown" }; // what some clickers send

let tabbed = false; // the focus got where it is by keyboard, so the arrows are meant for that control

function lookUp(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input[type=text]")) return null;
  let key = event.key === "=" ? "+" : event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (key in TURNS && event.target.id === "view") return { act: () => moveCamera(...TURNS[key]), repeats: true };
  if (key === "Enter" && event.target.matches("input")) return { act: () => event.target.click() }; // Space is taken
  const adjusting = tabbed && event.target.matches("select, [role=slider]") && !event.target.closest("#lessons");
  if (!element("lesson").hidden && !adjusting) key = ARROW_CLICKS[key] ?? key;
  const found = KEYS.find(({ keys }) => Object.hasOwn(keys, key));
  return found && { act: found.keys[key], repeats: found.repeats };
}

/** Runs before any widget sees the key, and lets none see it, so that nothing fires twice. */
function onKey(event) {
  tabbed ||= event.key === "Tab";
  const found = lookUp(event);
  if (!found) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.type === "keydown" && (found.repeats || !event.repeat)) found.act();
}

export function startKeys() {
  for (const type of ["keydown", "keyup"]) addEventListener(type, onKey, true);
  addEventListener("pointerdown", () => (tabbed = false), true);
  const make = (tag, textContent = "") => Object.assign(document.createElement(tag), { textContent });
  for (const { does, keys } of KEYS) {
    const names = Object.keys(keys).map((key) => (key === " " ? "Space" : key.length > 1 ? key : key.toUpperCase()));
    const term = make("dt");
    term.append(...names.map((name) => make("kbd", name)));
    element("keys").append(term, make("dd", does));
  }
}
