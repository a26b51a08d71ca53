// Pictures and video of the view, for slides.

import { element, state, style } from "./state.js";
import { drawView, view } from "./view.js";

const PICTURE_HEIGHT = 1440; // pixels, at least
const MAX_VIDEO_MS = 5 * 60 * 1000; // a forgotten recording must not fill the memory
const VIDEO_TYPES = ["video/mp4;codecs=avc1", "video/webm;codecs=vp8", "video/webm", "video/mp4"]; // slides prefer MP4

let recording = null; // {recorder, sheet}

function download(blob, suffix) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob) });
  link.download = `${state.system}.${suffix}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

function blankSheet(ratio) {
  const even = (size) => 2 * Math.round((size * ratio) / 2); // video codecs insist
  return Object.assign(document.createElement("canvas"), { width: even(view.width), height: even(view.height) });
}

/** Copy the view with its labels. WebGL's picture lasts only until the task that drew it ends. */
function copyView(sheet) {
  const context = sheet.getContext("2d");
  const scale = Math.min(sheet.width / view.width, sheet.height / view.height);
  context.reset();
  context.fillStyle = style.view;
  context.fillRect(0, 0, sheet.width, sheet.height);
  context.setTransform(
    scale,
    0,
    0,
    scale,
    (sheet.width - scale * view.width) / 2,
    (sheet.height - scale * view.height) / 2,
  );
  context.drawImage(view.surface, 0, 0, view.width, view.height);
  const origin = element("view").getBoundingClientRect();
  for (const span of document.querySelectorAll("#labels span, #key span")) {
    const { color, fontWeight, fontSize } = getComputedStyle(span);
    const { right, top, height } = span.getBoundingClientRect();
    const font = `${fontWeight} ${fontSize} ${style.family}`;
    Object.assign(context, { font, fillStyle: color, textAlign: "right", textBaseline: "middle" });
    context.fillText(span.textContent, right - origin.left - 4, top - origin.top + height / 2, view.width);
  }
}

export function savePicture() {
  const ratio = Math.max(devicePixelRatio, PICTURE_HEIGHT / view.height);
  const sheet = blankSheet(ratio);
  drawView(ratio);
  copyView(sheet);
  drawView();
  sheet.toBlob((blob) => download(blob, "png"));
}

export function toggleVideo() {
  if (recording) return recording.recorder.stop();
  const sheet = blankSheet(Math.min(devicePixelRatio, 1080 / view.height));
  const mimeType = VIDEO_TYPES.find((type) => MediaRecorder.isTypeSupported(type));
  const recorder = new MediaRecorder(sheet.captureStream(30), { mimeType, videoBitsPerSecond: 6e6 });
  const timer = setTimeout(() => recorder.stop(), MAX_VIDEO_MS);
  const show = (on) => {
    recording = on ? { recorder, sheet } : null;
    element("recording").hidden = !on;
    element("video").textContent = on ? "Stop and save" : "Record video";
  };
  recorder.ondataavailable = ({ data }) => download(data, mimeType.includes("mp4") ? "mp4" : "webm");
  recorder.onstop = () => {
    clearTimeout(timer);
    show(false);
  };
  recorder.start();
  show(true);
}

export const isRecording = () => Boolean(recording);

/** Call straight after drawing the view. */
export function recordFrame() {
  if (recording) copyView(recording.sheet);
}
