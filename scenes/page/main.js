// The page's main loop. It takes a frame from Python, asks for the next one, and draws.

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
import { startFiles, stopSending } from "./controls/files.js";
import { startGallery } from "./controls/gallery.js";
import { HOMEWORK_REACTIONS, startHomework } from "./homework/homework.js";
import { keepFocus, keepFocusInSight, startFocus } from "./input/focus.js";
import { pollGamepads } from "./input/gamepad.js";
import { panes } from "./graphs/panes.js";
import { holdEscape, startKeys, toggleFullScreen, toggleHelp } from "./input/keys.js";
import { markCited, reportCard, reserveRoom, showCard, showLatestStep } from "./controls/lesson.js";
import { showKept, showResult, startLab } from "./controls/lab.js";
import { offerLanguages, showLanguage, startLanguages } from "./controls/languages.js";
import { showLimits } from "./controls/limits.js";
import { announceText } from "./narration/announcements.js";
import { NARRATION_REACTIONS, startNarration, stopNarration } from "./narration/narration.js";
import { takePiece } from "./link/downloads.js";
import { showLink, startAddress } from "./link/address.js";
import { reconnect } from "./link/connection.js";
import { runLoop, wake } from "./link/loop.js";
import { connect, flush, notify, send } from "./link/messages.js";
import { startPlots } from "./input/plots.js";
import { placePlotCrosshairs, startPlotKeys } from "./input/plot_keys.js";
import { startPointer } from "./input/pointer.js";
import { offerScrollers } from "./input/scrollers.js";
import { placeViewCrosshairs, startViewKeys } from "./input/view_keys.js";
import { element, extendFeed, feeds, published, readStyle, reducedMotion, state } from "./link/state.js";
import { showText, tr } from "./link/translation.js";
import { noteMotion } from "./view/arrangement.js";
import { reveal } from "./view/scrolling.js";
import { hasOutgrownItsBox } from "./view/stage.js";
import { drawView, glideCamera, startView, viewport } from "./view/viewport.js";
import { startStopwatch } from "./tools/stopwatch.js";
import { showTimeMarks } from "./controls/time_marks.js";
import { roleBearer, startWidgets, updateWidgets } from "./controls/widgets.js";

const SHORTEST_FRAME_MS = 10; // a 144 Hz screen need not cost Python 144 frames a second
const SLOW_FRAME_MS = 55; // if frames keep taking longer than this, the view is drawn at a lower resolution
const ALTERNATE_GRAPHS_MS = 25; // if a frame takes longer than this, it redraws only one of the two graphs
const CHECK_FIT_EVERY_MS = 500; // how often to check that the readouts still fit their box
const NO_WEBGL = () =>
  tr(
    "Precess needs WebGL 2, which this browser does not offer. Turn on graphics acceleration in the browser's " +
      "settings and restart it, or open this address in a recent Chrome, Edge, Firefox or Safari.",
  );
const ENDED = () => tr("Precess has quit. You can close this tab.");
const LOST = () => tr("The connection to Precess is lost. Reconnecting… If the program has ended, start it again.");

const projector = !published && new URLSearchParams(location.search).get("view") === "projector";
let incoming = null; // the frame that has arrived and is not drawn yet
let isNewConnection = false; // true until a connection's first frame is applied
let resized = true; // whether the stage must be measured again
let lastFrame = 0; // ms, as is the next
let checkedAt = 0;
let slowFrames = 0; // how many in a row have been slow
state.frames = 0;

// These are fields of `state`.
const AFFECTS_LAYOUT = new Set([
  "language",
  "look",
  "layout",
  "showsLab",
  "panel",
  "steps",
  "setUp",
  "preset",
  "notices",
]);
// What to do when Python changes a field of `state`. Each function is given the new value.
const REACTIONS = {
  ...HOMEWORK_REACTIONS,
  ...NARRATION_REACTIONS,
  language: showLanguage,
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
    if (name === "lab") showResult();
    // In a sheet the row of tabs may have been hidden until now, so the click could not scroll to it.
    if (name === "file" && state.withheld?.length) reveal(element("tabs"), { toTop: true });
  },
  setUp: noteMotion,
  preset: (name) => name && noteMotion(), // it has no name once a slider has moved
  link: showLink,
  pageTitle: (title) => published || (document.title = `${title} – Precess`),
  withheld: showLimits,
  draft: showDraft,
  mark: showMark,
  setAside: showSetAside,
  timeMarks: showTimeMarks,
  derived() {
    showLatestStep();
    announceText(element("derived").querySelector("section:last-child h3"));
  },
  card: () => projector && showCard(),
  layout(name) {
    element("stage").dataset.layout = name;
    if (name === "derivation") reveal(element("derivation")); // on a phone it may be out of sight
  },
  showsLab: (isOn) => element("stage").classList.toggle("lab", isOn),
  fitsMade(count) {
    if (!count || state.panel !== "lab") return;
    showResult();
    announceText(element("panel-lab").querySelector(".fit-result:not(.off-fit)"));
  },
  fitIsKept: (isKept) => isKept && state.panel === "lab" && showKept(),
  cited({ names }) {
    markCited(names);
    showCard(projector && !names.length ? state.card : "");
  },
  steps(texts) {
    reserveRoom(texts);
    holdEscape(texts.length > 0);
  },
};

/** Python says nothing of the measuring tools until one is used, so a page that is built afresh starts without them. */
function putToolsAway() {
  Object.assign(state, { ruler: null, cursor0: null, cursor1: null });
  for (const id of ["stopwatch", "ruler", "cursor-0", "cursor-1"]) element(id).hidden = true;
}

/** Make the changes that one frame holds. `Document` in `display/document.py` writes them. */
function apply({ add = [], set = [], tell = [], feeds: tables = [], save = [], restart, vpython }) {
  const first = isNewConnection || restart;
  if (first) {
    isNewConnection = false;
    clearObjects();
    feeds.clear();
    putToolsAway();
    $("[data-built]").remove(); // through jQuery, which holds the widgets' listeners
    notify(null);
    if (published) element("loading").style.display = "none";
    document.body.classList.remove("starting");
  }
  for (const [parent, markup] of add) element(parent).insertAdjacentHTML("beforeend", markup);
  const isAria = ([, name]) => name.startsWith("aria"); // these wait until the frame's widgets have been made
  for (const [id, name, value] of set.filter((change) => !isAria(change))) element(id)[name] = value;
  for (const table of tables) extendFeed(...table);
  for (const [piece] of save) takePiece(piece);
  applyChanges(vpython);
  updateWidgets(add.length > 0);
  for (const [id, name, value] of set.filter(isAria)) roleBearer(element(id))[name] = value || null;
  Object.assign(state, Object.fromEntries(tell));
  for (const [name, value] of tell) REACTIONS[name]?.(value);
  if (first) showCard();
  // The stage is measured again if something has appeared or gone, but not if only a reading has changed.
  resized ||=
    set.some(([, name]) => name === "hidden" || name === "innerHTML") ||
    tell.some(([name]) => AFFECTS_LAYOUT.has(name));
  state.frames++;
}

function applyIncoming() {
  const frame = incoming;
  incoming = null;
  try {
    apply(frame);
  } catch (error) {
    reconnect();
    throw error;
  }
}

/** Lower the resolution while frames are slow, as on a large screen with a weak graphics card. Pausing restores it. */
function adaptDetail(interval) {
  slowFrames = interval > SLOW_FRAME_MS && interval < 1000 ? slowFrames + 1 : 0;
  if (!state.running) viewport.detail = 1;
  else if (slowFrames > 10 && viewport.height * devicePixelRatio * viewport.detail > 700) {
    viewport.detail *= 0.8;
    slowFrames = 0;
  }
}

/** One turn of the loop, which the browser calls before each repaint. */
function tick(now, elapsed) {
  pollGamepads(elapsed);
  const interval = now - lastFrame;
  const frame = interval >= SHORTEST_FRAME_MS && Boolean(incoming);
  flush(frame); // Python works on the next frame while we draw this one
  if (frame) {
    applyIncoming();
    adaptDetail(interval);
    lastFrame = now;
  }
  if (!state.camera) return;
  if (now > checkedAt + CHECK_FIT_EVERY_MS) {
    checkedAt = now;
    resized ||= hasOutgrownItsBox();
    offerScrollers();
  }
  if (resized) {
    shapeStage();
    if (projector) showCard();
    offerScrollers();
  }
  const ratio = isRecording() ? captureRatio() : devicePixelRatio;
  const takeTurns = state.running && interval > ALTERNATE_GRAPHS_MS;
  for (const pane of panes) {
    if (resized || (frame && (!takeTurns || state.frames % 2 === pane.number))) pane.draw(ratio, resized);
    else if (frame) pane.markPresent(); // it is cheap, and the lab's two marks must stay in line
  }
  if (glideCamera(elapsed) || frame || resized || isRecording()) {
    drawView(ratio * viewport.detail);
    recordFrame();
    placeViewCrosshairs();
    placePlotCrosshairs();
    wake();
  }
  keepFocus();
  if (resized) keepFocusInSight();
  resized = false;
}

function noteResize() {
  resized = true;
  wake();
}

/** Measure the stage again whenever the window is zoomed or moved to another screen. */
function watchPixelRatio() {
  noteResize();
  matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", watchPixelRatio, { once: true });
}

function onOpen() {
  isNewConnection = true;
  incoming = null;
  offerLanguages();
  if (reducedMotion.matches) send("reduce-motion");
  stopSending();
  offerDraft();
}

/** Keep a frame for the loop. The loop starts only with the first frame, so that it does not slow Python's start. */
function onFrame(frame) {
  if (incoming) applyIncoming(); // a notebook's kernel may send frames faster than they are drawn
  incoming = frame;
  runLoop(tick);
}

/** Say that the connection has closed. The projector's window, which the class sees, gives no technical details. */
function onClose(ended) {
  stopNarration();
  stopVideo();
  if (projector) notify(() => (ended ? tr("That is all for today.") : tr("One moment…")));
  else notify(ended ? ENDED : LOST);
}

/** Say that nothing can be drawn. Python is still asked for one frame, since that brings the language. */
function refuseToDraw() {
  if (published) {
    window.refuse(NO_WEBGL());
    showText(element("loading-text"), NO_WEBGL);
  } else notify(NO_WEBGL);
  const frame = ({ tell = [] }) => {
    state.language = Object.fromEntries(tell).language ?? state.language;
    if (state.language) showLanguage(state.language);
  };
  connect({ open: offerLanguages, frame, close() {} });
}

function start() {
  startLanguages();
  try {
    startView();
  } catch (error) {
    console.warn(error);
    return refuseToDraw();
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
    "lab-figure": () => send("save-lab-figure"),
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
  // On a phone the panel is far below the header's buttons, and may be out of sight.
  element("header-panels").addEventListener("click", () => reveal(element("tabs"), { toTop: true }), true);
  readStyle();
  startWidgets();
  startPointer();
  startPlots();
  startFocus();
  startKeys();
  startViewKeys();
  startPlotKeys();
  startStopwatch();
  startFiles();
  startLab();
  startEditor();
  startGallery();
  startHomework();
  startNarration();
  watchPixelRatio();
  if (published) startAddress();
  element("full-screen").hidden = !document.fullscreenEnabled;
  if (!projector) element("formulas").onscroll = reportCard;
  document.fonts.onloadingdone = noteResize;
  addEventListener("gamepadconnected", wake);
  addEventListener("beforeunload", (event) => isRecording() && event.preventDefault());
  const sizes = new ResizeObserver(noteResize);
  for (const id of ["stage-room", "view", "pane-0", "pane-1"]) sizes.observe(element(id));
  connect({ open: onOpen, frame: onFrame, close: onClose });
}

start();
