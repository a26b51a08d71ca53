// Sends Python a file that is chosen with the button or dropped on the page, or cells that are pasted on it. Python
// tells a scenario from measured data, and reports any mistake.

import { send } from "../link/messages.js";
import { element, state } from "../link/state.js";
import { showText, tr } from "../link/translation.js";

const PART_BYTES = 900_000; // in base 64, this leaves room in one message for the editor's text

let latest = null; // the file that is being sent; an earlier one gives way to it

/** Some bytes in base 64. It is empty if they cannot be read, as for a folder, and Python then says so. */
function encoded(blob) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(reader.result?.slice(reader.result.lastIndexOf(",") + 1) ?? "");
    reader.readAsDataURL(blob);
  });
}

/** Queue an event, and wait until it has left, so that no message holds two parts. */
function sendAlone(what, value) {
  return new Promise((resolve) => {
    send(what, () => {
      resolve();
      return value;
    });
  });
}

/** Send a file in parts. The last goes with the `command`, which is "open", "open-hand-in" or "paste". */
export async function sendFile(file, command = "open") {
  if (!file) return;
  if (file.size > state.maxUpload) return send("file-too-large");
  latest = file;
  for (let offset = 0; latest === file; offset += PART_BYTES) {
    const isLast = offset + PART_BYTES >= file.size;
    const part = await encoded(file.slice(offset, offset + PART_BYTES));
    if (latest !== file) return;
    if (isLast) {
      stopSending();
      await sendAlone(command, [file.name ?? "", part, offset]);
    } else {
      const percent = Math.round((100 * offset) / file.size);
      showText(element("sending-share"), () => tr("Opening the file… {percent}\u00a0%", { percent }));
      element("sending").hidden = false;
      await sendAlone("file-part", [offset, part]);
    }
  }
}

/** Give up the file that is being sent. Call this too if the connection is lost, since its parts are then gone. */
export function stopSending() {
  latest = null;
  element("sending").hidden = true;
}

function paste(event) {
  if (event.target.matches?.("input[type=text], textarea") || document.querySelector("dialog[open]")) return;
  // A spreadsheet also puts a picture of its cells on the clipboard, so the text comes first.
  const text = event.clipboardData.getData("text/plain");
  const [file] = event.clipboardData.files;
  if (file && !text.includes("\n")) sendFile(file);
  else if (text) sendFile(new Blob([text]), "paste");
}

export function startFiles() {
  const chooser = element("chooser");
  element("open").onclick = () => chooser.click();
  element("stop-sending").onclick = stopSending;
  chooser.onchange = () => {
    sendFile(chooser.files[0]);
    chooser.value = ""; // so that the same file, once edited, can be chosen again
  };
  addEventListener("paste", paste);
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      event.preventDefault(); // or the browser would leave the page to show the file
      document.body.classList.toggle("dropping", type === "dragover");
      if (type !== "drop") return;
      if (event.dataTransfer.files.length > 1) send("many-files");
      else sendFile(event.dataTransfer.files[0]);
    });
  }
}
