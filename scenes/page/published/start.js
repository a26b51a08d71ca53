// Starts a published page. Its parts are unpacked as they arrive: Python's go to the worker, and the last is the page.

/* global canRun, refuse, tr, USE_NEWER */

// The text for each stage of Python's start, and the fraction of the progress bar at which that stage ends.
const STAGES = {
  python: [tr("Starting Python…"), 0.6],
  imports: [tr("Loading the physics…"), 0.92],
  scene: [tr("Setting up the scene…"), 1],
};
const LOADING_SHARE = 0.3; // the fraction of the bar that stands for reading the file itself
const INCOMPLETE = tr("This file is incomplete or damaged. Download it again, or reload the page.");
const BLOCKED = tr(
  "This site does not let the page start its program. Download the file, and open it from your own device.",
);

const setting = document.currentScript.dataset;
const chunks = []; // the chunks so far of the part that is arriving
let count = 0; // how many chunks have arrived in all
let shown = 0; // the fraction of the bar that is filled
let stage = null;

const cannotRun = (error) => refuse(tr("This browser cannot run the page ({error}).", { error }) + USE_NEWER);

function showProgress(words, share) {
  const [bar, text] = ["loading-bar", "loading-text"].map((id) => document.getElementById(id));
  if (text.getAttribute("role") === "alert") return;
  shown = share;
  Object.assign(bar, { hidden: false, ariaValueNow: Math.round(100 * share) });
  bar.firstChild.style.transform = `scaleX(${share})`;
  text.textContent = words;
}

/**
 * Move the bar towards the end of the present stage. A CSS animation would slow Python if there is no graphics card.
 */
function creep() {
  if (!document.body.matches(".starting")) return;
  if (stage && count === Number(setting.chunks)) {
    const [words, end] = STAGES[stage];
    showProgress(words, shown + (end - shown) / 4);
  }
  setTimeout(creep, 350);
}

/** Decode a part's chunks from base 64, and decompress them. Returns a promise of the bytes. */
function unpacked(texts) {
  const pieces = texts.map((text) => {
    if (Uint8Array.fromBase64) return Uint8Array.fromBase64(text);
    const letters = atob(text);
    const bytes = new Uint8Array(letters.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
    return bytes;
  });
  const source = new ReadableStream({
    start(stream) {
      for (const piece of pieces) stream.enqueue(piece);
      stream.close();
    },
  });
  return new Response(source.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/** Add the page's styles and scripts to the document, and run its main module. */
function runPage({ style, scripts, modules }) {
  const add = (tag, textContent, more) =>
    document.head.append(Object.assign(document.createElement(tag), { textContent }, more));
  const addresses = Object.entries(modules).map(([name, text]) => [
    name,
    `data:text/javascript;charset=utf-8,${encodeURIComponent(`${text}//# sourceURL=${name}`)}`,
  ]);
  add("style", style);
  for (const text of scripts) add("script", text);
  add("script", JSON.stringify({ imports: Object.fromEntries(addresses) }), { type: "importmap" });
  import("precess/main.js").catch(cannotRun);
}

/** Unpack a part that has arrived in full. The page is run here, and every other part goes to the worker. */
async function usePart(name, texts) {
  let data;
  try {
    data = await unpacked(texts);
  } catch {
    return refuse(INCOMPLETE);
  }
  if (name === "page") runPage(JSON.parse(new TextDecoder().decode(data)));
  else window.worker.postMessage({ name, data }, [data]);
}

function start() {
  showProgress(tr("Loading…"), 0.02);
  creep();
  window.worker = new Worker(setting.worker, { type: "module" });
  window.worker.onerror = () => refuse(BLOCKED);
  window.worker.addEventListener("message", ({ data }) => {
    if (data.failure) cannotRun(data.failure);
    stage = data.stage ?? stage;
  });
  window.arrived = () => {
    const chunk = document.currentScript.previousElementSibling;
    chunks.push(chunk.textContent);
    chunk.remove();
    showProgress(tr("Loading…"), (LOADING_SHARE * ++count) / setting.chunks);
    if ("last" in chunk.dataset) usePart(chunk.dataset.part, chunks.splice(0));
  };
  addEventListener("DOMContentLoaded", () => count < setting.chunks && refuse(INCOMPLETE));
}

try {
  if (canRun) start();
} catch {
  refuse(BLOCKED);
}
