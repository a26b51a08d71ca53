// Pictures and video of the view, for slides.

import { download } from "../link/downloads.js";
import { send } from "../link/socket.js";
import { element, state, style } from "../link/state.js";
import { drawView, viewport } from "./viewport.js";

const PICTURE_HEIGHT = 1440; // pixels, at least
const MAX_VIDEO_MS = 5 * 60 * 1000; // a forgotten recording must not fill the memory
const VIDEO_TYPES = ["video/mp4;codecs=avc1", "video/webm;codecs=vp8", "video/webm", "video/mp4"]; // slides prefer MP4

let recording = null; // {recorder, sheet, saved}

const save = (blob, suffix) => download(blob, `${state.system}.${suffix}`);

function blankSheet(ratio) {
  const even = (size) => 2 * Math.round((size * ratio) / 2); // video codecs insist
  return Object.assign(document.createElement("canvas"), {
    width: even(viewport.width),
    height: even(viewport.height),
  });
}

/** Copy the view with its labels. WebGL's picture lasts only until the task that drew it ends. */
function copyView(sheet) {
  const context = sheet.getContext("2d");
  const scale = Math.min(sheet.width / viewport.width, sheet.height / viewport.height);
  context.reset();
  context.fillStyle = style.view;
  context.fillRect(0, 0, sheet.width, sheet.height);
  context.setTransform(
    scale,
    0,
    0,
    scale,
    (sheet.width - scale * viewport.width) / 2,
    (sheet.height - scale * viewport.height) / 2,
  );
  context.drawImage(viewport.surface, 0, 0, viewport.width, viewport.height);
  const origin = element("view").getBoundingClientRect();
  for (const span of document.querySelectorAll("#labels span, #key span")) {
    const { color, fontWeight, fontSize } = getComputedStyle(span);
    const { right, top, height } = span.getBoundingClientRect();
    const font = `${fontWeight} ${fontSize} ${style.family}`;
    Object.assign(context, { font, fillStyle: color, textAlign: "right", textBaseline: "middle" });
    context.fillText(span.textContent, right - origin.left - 4, top - origin.top + height / 2, viewport.width);
  }
}

export function savePicture() {
  const ratio = Math.max(devicePixelRatio, PICTURE_HEIGHT / viewport.height);
  const sheet = blankSheet(ratio);
  drawView(ratio);
  copyView(sheet);
  drawView();
  sheet.toBlob((blob) => save(blob, "png"));
}

function startVideo() {
  const sheet = blankSheet(Math.min(devicePixelRatio, 1080 / viewport.height));
  const mimeType = VIDEO_TYPES.find((type) => window.MediaRecorder?.isTypeSupported(type));
  if (!mimeType) return send("no-video");
  const recorder = new MediaRecorder(sheet.captureStream(30), { mimeType, videoBitsPerSecond: 6e6 });
  const timer = setTimeout(stopVideo, MAX_VIDEO_MS);
  const show = (on) => {
    element("recording").hidden = !on;
    element("video").textContent = on ? "Stop and save" : "Record video";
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
  recording = { recorder, sheet, saved };
  recorder.start();
  show(true);
}

/** Resolves when the video, if there is one, has been handed to the browser to save. */
export async function stopVideo() {
  if (recording?.recorder.state === "recording") recording.recorder.stop();
  await recording?.saved;
}

export function toggleVideo({ detail: clicks }) {
  if (clicks > 1) return; // a double click is one click
  if (recording) stopVideo();
  else startVideo();
}

export const isRecording = () => Boolean(recording);

/** Call straight after drawing the view. */
export function recordFrame() {
  if (recording) copyView(recording.sheet);
}
