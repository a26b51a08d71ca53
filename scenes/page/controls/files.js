// Opens a scenario that is chosen with the button or dropped on the page. Python reads it, and reports any mistake.

import { send } from "../link/messages.js";
import { element } from "../link/state.js";

const MAX_BYTES = 1_000_001; // one more than Python accepts, so that it can say that the file is too large

function sendFile(file) {
  if (!file) return;
  const reader = new FileReader();
  reader.onloadend = () => send("open", [file.name, reader.result?.split(",")[1] ?? ""]);
  reader.readAsDataURL(file.slice(0, MAX_BYTES));
}

export function startFiles() {
  const chooser = element("chooser");
  element("open").onclick = () => chooser.click();
  chooser.onchange = () => {
    sendFile(chooser.files[0]);
    chooser.value = ""; // so that the same file, once edited, can be chosen again
  };
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      event.preventDefault(); // or the browser would leave the page to show the file
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") sendFile(event.dataTransfer.files[0]);
    });
  }
}
