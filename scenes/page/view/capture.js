// Takes pictures and videos of what the class sees, for slides. The stage is laid out at 16:9 meanwhile.

import { download } from "../link/downloads.js";
import { wake } from "../link/loop.js";
import { send } from "../link/messages.js";
import { create, element, state, style } from "../link/state.js";
import { showText, tr } from "../link/translation.js";
import { snapshot } from "./snapshot.js";
import { drawStage, measureStage } from "./stage.js";

const [WIDTH, HEIGHT] = [1920, 1080];
const MAX_VIDEO_MS = 5 * 60 * 1000; // a forgotten recording must not fill the memory
const BACKGROUND_EVERY_MS = 150; // how often a video's readouts and other HTML are brought up to date
const VIDEO_TYPES = ["video/mp4;codecs=avc1", "video/webm;codecs=vp8", "video/webm", "video/mp4"]; // slides prefer MP4

// While a video is being recorded, this is {recorder, sheet, saved, background, backgroundDue}. The sheet is the
// canvas that is recorded, and `saved` is a promise that resolves when the video has been saved.
let recording = null;

const save = (blob, suffix) => download(blob, `${state.system}.${suffix}`);
const blankSheet = (width = WIDTH) => create("canvas", { width, height: (width * HEIGHT) / WIDTH });

/** The number of a capture's pixels in each CSS pixel. At the normal text size a capture is 80 rem wide. */
export const captureRatio = (width = WIDTH) => (width * state.look.textSize) / (80 * style.rem);

/** Lay out the stage for a capture, or else as usual, and measure it. */
export function shapeStage(capturing = isRecording()) {
  const [room, stage] = [element("stage-room"), element("stage")];
  document.body.classList.toggle("capturing", capturing);
  const shrink = Math.min(room.clientWidth / stage.offsetWidth, room.clientHeight / stage.offsetHeight);
  stage.style.setProperty("--shrink", shrink);
  measureStage(capturing);
}

/** A range for each line of an element's text, as the browser has wrapped it. */
function linesOf({ lastChild: node }) {
  const ranges = [];
  for (const { index, 0: word } of node.data.matchAll(/\S+/g)) {
    const range = new Range();
    range.setStart(node, index);
    range.setEnd(node, index + word.length);
    const sameLine = ranges.at(-1)?.getBoundingClientRect().top === range.getBoundingClientRect().top;
    if (sameLine) ranges.at(-1).setEnd(node, range.endOffset);
    else ranges.push(range);
  }
  return ranges;
}

/** Draw the picture of a line's style that stands in the key, in this rectangle. */
function copySample(context, svg, [x, y, , height]) {
  const box = svg.viewBox.baseVal;
  const [path, scale] = [new Path2D(), height / box.height];
  path.addPath(new Path2D(svg.firstChild.getAttribute("d")), { a: scale, d: scale, e: x, f: y - box.y * scale });
  context.fill(path);
}

/**
 * Copy the canvases, and the text that lies over the view. Call this in the same task that drew the view, since
 * WebGL's picture does not outlast it.
 */
function copyDrawings(context) {
  const [stage, ratio] = [element("stage").getBoundingClientRect(), captureRatio(context.canvas.width)];
  const scale = (ratio * element("stage").offsetWidth) / stage.width;
  const margin = 0.5 * style.rem * ratio;
  const place = (part) => {
    const { left, top, width, height } = part.getBoundingClientRect();
    return [margin + (left - stage.left) * scale, margin + (top - stage.top) * scale, width * scale, height * scale];
  };
  for (const canvas of document.querySelectorAll("#view canvas, .obstacle:empty ~ div canvas:first-of-type")) {
    if (canvas.offsetWidth) context.drawImage(canvas, ...place(canvas));
  }
  for (const span of document.querySelectorAll("#view span:not(#saving, :empty)")) {
    if (!span.offsetWidth) continue;
    const { color, backgroundColor, fontWeight, fontSize } = getComputedStyle(span);
    const [[x, y, width, height], em] = [place(span), parseFloat(fontSize) * ratio];
    context.fillStyle = backgroundColor;
    context.fillRect(x, y, width, height);
    const font = `${fontWeight} ${em}px ${style.family}`;
    Object.assign(context, { font, fillStyle: color, textAlign: "left", textBaseline: "middle" });
    const lines = linesOf(span).map((range) => [String(range), place(range)]);
    for (const [text, [left, top, wide, tall]] of lines) context.fillText(text, left, top + tall / 2, wide + 1);
    const sample = span.querySelector(".sample");
    if (sample) copySample(context, sample, place(sample));
    if (span.matches(".swatch") && lines.length) {
      const [left, top, , tall] = lines[0][1];
      context.fillRect(left - 1.45 * em, top + tall / 2 - 0.1 * em, 1.1 * em, 0.2 * em);
    }
  }
}

/** A promise of a canvas that shows the page's HTML, onto which the drawings are then copied. */
const backgroundSheet = (width = WIDTH) => snapshot(blankSheet(width), captureRatio(width));

/** A promise of the stage as a PNG, `width` pixels wide. It is rejected if this browser cannot take one. */
export async function takePicture(width = WIDTH) {
  const drawings = blankSheet(width);
  shapeStage(true);
  drawStage(captureRatio(width));
  copyDrawings(drawings.getContext("2d"));
  const background = backgroundSheet(width);
  shapeStage();
  drawStage(devicePixelRatio);
  const sheet = await background;
  sheet.getContext("2d").drawImage(drawings, 0, 0);
  return new Promise((resolve) => sheet.toBlob(resolve));
}

/** Save the stage as a PNG file. */
export async function savePicture() {
  try {
    save(await takePicture(), "png");
  } catch {
    send("no-picture");
  }
}

function startVideo() {
  const sheet = blankSheet();
  const mimeType = VIDEO_TYPES.find((type) => window.MediaRecorder?.isTypeSupported(type));
  if (!mimeType) return send("no-video");
  const recorder = new MediaRecorder(sheet.captureStream(30), { mimeType, videoBitsPerSecond: 8e6 });
  const timer = setTimeout(stopVideo, MAX_VIDEO_MS);
  const show = (on) => {
    element("recording").hidden = !on;
    showText(element("video"), () => (on ? tr("Stop and save") : tr("Record video")));
    shapeStage();
    wake();
  };
  recorder.ondataavailable = ({ data }) => {
    if (data.size) save(data, mimeType.includes("mp4") ? "mp4" : "webm");
    else send("empty-video");
  };
  const saved = new Promise((resolve) => {
    recorder.onstop = () => {
      clearTimeout(timer);
      recording = null;
      show(false);
      resolve();
    };
  });
  recording = { recorder, sheet, saved, background: null, backgroundDue: 0 };
  recorder.start();
  show(true);
}

/** Resolves when the video, if there is one, has been handed to the browser to save. */
export async function stopVideo() {
  if (recording?.recorder.state === "recording") recording.recorder.stop();
  await recording?.saved;
}

export function toggleVideo({ detail: clicks } = {}) {
  if (clicks > 1) return; // a double click must not start a video and stop it at once
  if (recording) stopVideo();
  else startVideo();
}

export const isRecording = () => Boolean(recording);

/** Take a new picture of the page's HTML. That is slow, so it is given at most half of the time. */
async function refreshBackground(video) {
  const began = performance.now();
  video.backgroundDue = Infinity;
  video.background = await backgroundSheet().catch(() => video.background);
  video.backgroundDue = performance.now() + Math.max(BACKGROUND_EVERY_MS, performance.now() - began);
}

/** Add the stage to the video, if one is being recorded. Call this straight after drawing the view. */
export function recordFrame() {
  if (!recording) return;
  if (performance.now() >= recording.backgroundDue) refreshBackground(recording);
  if (!recording.background) return;
  const context = recording.sheet.getContext("2d");
  context.drawImage(recording.background, 0, 0);
  copyDrawings(context);
}
