// The page's loop: take a frame from Python, ask for the next, and draw.

import { applyChanges, clearObjects } from "./adapter.js";
import { isRecording, recordFrame, savePicture, toggleVideo } from "./capture.js";
import { startFiles } from "./files.js";
import { pollGamepads } from "./gamepad.js";
import { panes } from "./graphs.js";
import { startKeys, toggleFullScreen, toggleHelp } from "./keys.js";
import { connect, flush, notify, reconnect, send, sendLatest } from "./link.js";
import { startPointer } from "./pointer.js";
import { element, extendFeed, feeds, readStyle, state } from "./state.js";
import { drawView, glide, startView, view } from "./view.js";
import { startWidgets, tendWidgets } from "./widgets.js";

const SHORTEST_FRAME_MS = 10; // a 144 Hz screen need not cost Python 144 frames a second
const SLOW_FRAME_MS = 55; // slower than this for long, and the view gives up pixels
const NO_WEBGL =
  "Precess needs WebGL 2, which this browser does not offer. Turn on graphics acceleration in the browser's " +
  "settings and restart it, or open this address in a recent Chrome, Edge, Firefox or Safari.";

const projector = new URLSearchParams(location.search).get("view") === "projector";
let incoming = null;
let fresh = false; // the next frame is a connection's first
let resized = true;
let [lastTick, lastFrame, slowFrames] = [0, 0, 0];
state.frames = 0;

const REACTIONS = {
  look({ theme, textSize, bare }) {
    document.documentElement.dataset.theme = theme;
    document.documentElement.style.setProperty("--text-size", textSize);
    document.body.classList.toggle("bare", bare || projector);
    readStyle();
  },
  panel(name) {
    document.body.classList.toggle("theory", name === "theory");
    element("panels").scrollTop = 0;
  },
  card(name) {
    if (projector && name) document.querySelector(`[data-formula="${name}"]`)?.scrollIntoView();
  },
  cited(names) {
    for (const card of document.querySelectorAll(".card"))
      card.classList.toggle("cited", names.includes(card.dataset.formula));
    document.querySelector(".cited")?.scrollIntoView();
  },
};

function apply({ add = [], set = [], tell = [], feeds: tables = [], vpython }) {
  if (fresh) {
    fresh = false;
    clearObjects();
    feeds.clear();
    $("[data-built]").remove(); // through jQuery, which holds the widgets' listeners
    notify("");
  }
  for (const [parent, markup] of add) element(parent).insertAdjacentHTML("beforeend", markup);
  for (const [id, name, value] of set) element(id)[name] = value;
  for (const table of tables) extendFeed(...table);
  applyChanges(vpython);
  tendWidgets(add.length > 0);
  for (const [name, value] of tell) {
    state[name] = value;
    REACTIONS[name]?.(value);
  }
  state.frames++;
}

/** On a large screen with a weak graphics card, trade sharpness for motion, and take it back on pausing. */
function adaptDetail(interval) {
  slowFrames = interval > SLOW_FRAME_MS && interval < 1000 ? slowFrames + 1 : 0;
  if (!state.running) view.detail = 1;
  else if (slowFrames > 10 && view.height * devicePixelRatio * view.detail > 700)
    [view.detail, slowFrames] = [view.detail * 0.8, 0];
}

function tick(now) {
  requestAnimationFrame(tick);
  const elapsed = Math.min(now - lastTick, 100);
  lastTick = now;
  pollGamepads(elapsed);
  const frame = now - lastFrame >= SHORTEST_FRAME_MS && incoming;
  flush(Boolean(frame)); // Python works on the next frame while we draw this one
  if (frame) {
    incoming = null;
    try {
      apply(frame);
    } catch (error) {
      reconnect();
      throw error;
    }
    adaptDetail(now - lastFrame);
    lastFrame = now;
  }
  if (!state.camera) return;
  if (glide(elapsed) || frame || resized || isRecording()) {
    drawView();
    recordFrame();
  }
  if (frame || resized) for (const pane of panes) pane.draw();
  resized = false;
}

function watchSize(box, holder) {
  new ResizeObserver(() => {
    Object.assign(holder, { width: box.clientWidth, height: box.clientHeight });
    readStyle();
    resized = true;
  }).observe(box);
}

function watchPixelRatio() {
  resized = true;
  matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", watchPixelRatio, { once: true });
}

/** Nobody can scroll the projector's window, so it follows the formula at the top of this one. */
function reportCard() {
  const { top } = element("panels").getBoundingClientRect();
  const cards = [...document.querySelectorAll(".card")].map((card) => [card, card.getBoundingClientRect()]);
  const name = cards.find(([, box]) => box.height && box.top + box.height / 2 > top)?.[0].dataset.formula;
  if (name && name !== state.card) sendLatest("card", name);
}

function start() {
  try {
    startView();
  } catch (error) {
    console.warn(error);
    return notify(NO_WEBGL);
  }
  document.body.classList.toggle("projector", projector);
  const clicks = {
    "help-button": toggleHelp,
    "full-screen": toggleFullScreen,
    picture: savePicture,
    video: toggleVideo,
    dismiss: () => send("dismiss"),
    quit: () => send("quit"),
    projector: () => open("/?view=projector", "projector", "popup,width=1280,height=720"),
  };
  for (const [id, act] of Object.entries(clicks)) element(id).onclick = act;
  for (const begin of [readStyle, startWidgets, startPointer, startKeys, startFiles, watchPixelRatio]) begin();
  if (!projector) element("panels").onscroll = reportCard;
  watchSize(element("view"), view);
  for (const pane of panes) watchSize(pane.box, pane);
  connect(
    () => ([fresh, incoming] = [true, null]),
    (frame) => (incoming = frame),
  );
  requestAnimationFrame(tick);
}

start();
