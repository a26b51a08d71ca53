// Starts the page in a notebook's cell. It tells the widget how tall it is, and takes the picture for a saved notebook.

import "../main.js";
import { isRecording, takePicture } from "../view/capture.js";
import { listen, tellWidget } from "./parent.js";

const STILL_WIDTH = 1120; // pixels
const STILL_AFTER_MS = { paused: 700, moving: 3000 }; // since the last change; by then a new motion has drawn its graphs

let version = null; // of Python's session, which rises with every change but the passing of time
let timer = null;
let isInSight = false;

async function sendStill() {
  if (!isInSight || isRecording()) return;
  const picture = await takePicture(STILL_WIDTH).catch(() => null); // if it fails, the notebook keeps the one that it has
  if (picture) tellWidget({ kind: "still", data: await picture.arrayBuffer() });
}

listen("sight", (message) => (isInSight = message.isInSight));
listen("frame", (message) => {
  if (message.version === version) return;
  version = message.version;
  clearTimeout(timer);
  timer = setTimeout(sendStill, STILL_AFTER_MS[message.isMoving ? "moving" : "paused"]);
});

function tellHeight() {
  const { body, fullscreenElement } = document;
  if (!fullscreenElement && body.offsetWidth && !body.matches(".starting"))
    tellWidget({ kind: "height", height: body.offsetHeight });
}
new ResizeObserver(tellHeight).observe(document.body);
new MutationObserver(tellHeight).observe(document.body, { attributeFilter: ["class"] });

// The view does not take the focus when it is clicked, but the frame must, or the notebook would get the keys.
addEventListener("pointerdown", () => window.focus(), true);
// Escape gives the keys back, as it does in a cell's editor.
addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && !document.querySelector("dialog[open]")) tellWidget({ kind: "leave" });
});
