// The page's loop: take a frame from Python, ask for the next, and draw.

import { applyChanges, clearObjects } from "./vpython/adapter.js";
import {
  captureRatio,
  isRecording,
  recordFrame,
  savePicture,
  shapeStage,
  stopVideo,
  toggleVideo,
} from "./view/capture.js";
import { offerDraft, showDraft, showMark, showSetAside, startEditor } from "./controls/editor.js";
import { startFiles } from "./controls/files.js";
import { startGallery } from "./controls/gallery.js";
import { pollGamepads } from "./input/gamepad.js";
import { panes } from "./graphs/panes.js";
import { holdEscape, startKeys, toggleFullScreen, toggleHelp } from "./input/keys.js";
import { markCited, reportCard, reserveRoom, showCard, showLatestStep } from "./controls/lesson.js";
import { takePiece } from "./link/downloads.js";
import { showLink, startAddress } from "./link/address.js";
import { reconnect } from "./link/line.js";
import { connect, flush, notify, send } from "./link/messages.js";
import { startPlots } from "./input/plots.js";
import { startPointer } from "./input/pointer.js";
import { element, extendFeed, feeds, published, readStyle, state } from "./link/state.js";
import { reveal } from "./view/scrolling.js";
import { outgrown } from "./view/stage.js";
import { drawView, glide, startView, viewport } from "./view/viewport.js";
import { startWidgets, tendWidgets } from "./controls/widgets.js";

const SHORTEST_FRAME_MS = 10; // a 144 Hz screen need not cost Python 144 frames a second
const SLOW_FRAME_MS = 55; // slower than this for long, and the view gives up pixels
const HURRIED_MS = 25; // slower than this, and the graphs take turns
const CHECK_EVERY_MS = 500; // that the readings still fit
const NO_WEBGL =
  "Precess needs WebGL 2, which this browser does not offer. Turn on graphics acceleration in the browser's " +
  "settings and restart it, or open this address in a recent Chrome, Edge, Firefox or Safari.";
const ENDED = "Precess has quit. You can close this tab.";
const LOST = "The connection to Precess is lost. Reconnecting… If the program has ended, start it again.";

const projector = !published && new URLSearchParams(location.search).get("view") === "projector";
let incoming = null;
let fresh = false; // the next frame is a connection's first
let resized = true;
let ticking = false;
let [lastTick, lastFrame, slowFrames, checkedAt] = [0, 0, 0, 0];
state.frames = 0;

const SHAPES = { look: true, layout: true, panel: true, steps: true }; // the states that can move things
const REACTIONS = {
  look({ theme, textSize, bare }) {
    document.documentElement.dataset.theme = theme;
    document.documentElement.style.setProperty("--text-size", textSize);
    document.body.classList.toggle("bare", bare || projector);
    readStyle();
  },
  panel(name) {
    document.body.classList.toggle("theory", name === "theory");
    document.body.classList.toggle("editing", name === "edit" && !projector);
    element("panels").scrollTop = element("formulas").scrollTop = 0;
  },
  link: showLink,
  draft: showDraft,
  mark: showMark,
  setAside: showSetAside,
  derived: showLatestStep,
  card: () => projector && showCard(),
  layout(name) {
    element("stage").dataset.layout = name;
    if (name === "derivation") reveal(element("derivation")); // on a phone
  },
  cited({ names }) {
    markCited(names);
    showCard(projector && !names.length ? state.card : "");
  },
  steps(texts) {
    reserveRoom(texts);
    holdEscape(texts.length > 0);
  },
};

function apply({ add = [], set = [], tell = [], feeds: tables = [], save = [], restart, vpython }) {
  const first = fresh || restart;
  if (first) {
    fresh = false;
    clearObjects();
    feeds.clear();
    $("[data-built]").remove(); // through jQuery, which holds the widgets' listeners
    notify("");
    if (published) element("loading").style.display = "none";
    document.body.classList.remove("starting");
  }
  for (const [parent, markup] of add) element(parent).insertAdjacentHTML("beforeend", markup);
  for (const [id, name, value] of set) element(id)[name] = value;
  for (const table of tables) extendFeed(...table);
  for (const [piece] of save) takePiece(piece);
  applyChanges(vpython);
  tendWidgets(add.length > 0);
  Object.assign(state, Object.fromEntries(tell));
  for (const [name, value] of tell) REACTIONS[name]?.(value);
  if (first) showCard();
  // What is shown has changed, and not only its readings.
  resized ||=
    set.some(([, name]) => name === "hidden" || name === "innerHTML") || tell.some(([name]) => name in SHAPES);
  state.frames++;
}

/** On a large screen with a weak graphics card, trade sharpness for motion, and take it back on pausing. */
function adaptDetail(interval) {
  slowFrames = interval > SLOW_FRAME_MS && interval < 1000 ? slowFrames + 1 : 0;
  if (!state.running) viewport.detail = 1;
  else if (slowFrames > 10 && viewport.height * devicePixelRatio * viewport.detail > 700)
    [viewport.detail, slowFrames] = [viewport.detail * 0.8, 0];
}

function tick(now) {
  requestAnimationFrame(tick);
  const elapsed = Math.min(now - lastTick, 100);
  lastTick = now;
  pollGamepads(elapsed);
  const interval = now - lastFrame;
  const frame = interval >= SHORTEST_FRAME_MS && incoming;
  flush(Boolean(frame)); // Python works on the next frame while we draw this one
  if (frame) {
    incoming = null;
    try {
      apply(frame);
    } catch (error) {
      reconnect();
      throw error;
    }
    adaptDetail(interval);
    lastFrame = now;
  }
  if (!state.camera) return;
  if (now > checkedAt + CHECK_EVERY_MS) [checkedAt, resized] = [now, resized || outgrown()];
  if (resized) {
    shapeStage();
    if (projector) showCard();
  }
  const ratio = isRecording() ? captureRatio() : devicePixelRatio;
  const takeTurns = state.running && interval > HURRIED_MS;
  for (const pane of panes) {
    if (resized || (frame && (!takeTurns || state.frames % 2 === pane.number))) pane.draw(ratio, resized);
  }
  if (glide(elapsed) || frame || resized || isRecording()) {
    drawView(ratio * viewport.detail);
    recordFrame();
  }
  resized = false;
}

function watchPixelRatio() {
  resized = true;
  matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", watchPixelRatio, { once: true });
}

function onOpen() {
  [fresh, incoming] = [true, null];
  offerDraft();
}

/** The loop starts with the first, so that it takes nothing from Python's own start. */
function onFrame(frame) {
  incoming = frame;
  if (!ticking) requestAnimationFrame(tick);
  ticking = true;
}

/** The class is told nothing of connections. */
function onClose(ended) {
  stopVideo();
  if (projector) notify(ended ? "That is all for today." : "One moment…");
  else notify(ended ? ENDED : LOST);
}

function start() {
  try {
    startView();
  } catch (error) {
    console.warn(error);
    return published ? window.refuse(NO_WEBGL) : notify(NO_WEBGL);
  }
  document.body.classList.toggle("projector", projector);
  const clicks = {
    "help-button": toggleHelp,
    "full-screen": toggleFullScreen,
    picture: savePicture,
    video: toggleVideo,
    recording: stopVideo,
    dismiss: () => send("dismiss"),
    "cancel-work": () => send("cancel-work"),
    save: () => send("save-scenario"),
    "save-in-editor": () => send("save-scenario"),
    publish: () => send("publish"),
    "show-licences": () => element("licences").showModal(),
    data: () => send("save-data"),
    european: () => send("save-data", "european"),
    blank: () => send("blank"),
    quit: () => element("quitting").showModal(),
    "quit-now": () => stopVideo().then(() => send("quit")),
    projector: () => open("/?view=projector", "projector", "popup,width=1280,height=720"),
  };
  for (const [id, act] of Object.entries(clicks)) element(id).onclick = act;
  // A form could close a dialog by itself, but a frame's sandbox may forbid forms.
  for (const button of document.querySelectorAll(".closing button")) {
    button.addEventListener("click", () => button.closest("dialog").close());
  }
  const parts = [readStyle, startWidgets, startPointer, startPlots, startKeys, startFiles, startEditor, startGallery];
  for (const begin of [...parts, watchPixelRatio]) begin();
  if (published) startAddress();
  element("full-screen").hidden = !document.fullscreenEnabled;
  if (!projector) element("formulas").onscroll = reportCard;
  document.fonts.onloadingdone = () => (resized = true);
  addEventListener("beforeunload", (event) => isRecording() && event.preventDefault());
  const sizes = new ResizeObserver(() => (resized = true));
  for (const id of ["stage-room", "view", "pane-0", "pane-1"]) sizes.observe(element(id));
  connect({ open: onOpen, frame: onFrame, close: onClose });
}

start();
