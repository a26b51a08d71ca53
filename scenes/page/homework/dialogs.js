// The dialogs of a sheet: the student's name, “Hand in”, and opening a hand-in again. Python says which one is open.

import { sendFile } from "../controls/files.js";
import { focusWhenShown } from "../input/focus.js";
import { copyFrom } from "../link/clipboard.js";
import { download } from "../link/downloads.js";
import { send } from "../link/messages.js";
import { create, element, state } from "../link/state.js";
import { showText, tr } from "../link/translation.js";
import { noteHandedIn } from "./keeping.js";

const SAVED = () => tr("The file is in your downloads. If it is not, use “Copy the text” instead.");
const COPIED = () => tr("The text is copied. Paste all of it into the course site.");
const NOT_COPIED = () =>
  tr("This browser does not let the page copy. Select all of the text in this box, and copy it yourself.");
const MAX_PASTED = 300_000; // characters; one message to the installed program may hold only a megabyte

const dialogs = () => document.querySelectorAll("dialog.homework");
const ask = (id) => () => send("answer-dialog", id);

/** Open the dialog with this id and close any other. The projector's window shows none. */
export function showDialog({ id, isRequired, student }) {
  if (document.body.matches(".projector")) return;
  for (const dialog of dialogs()) {
    dialog.classList.toggle("required", isRequired);
    if (dialog.id !== id) dialog.close();
  }
  if (!id || element(id).open) return;
  element("student-name").value = student;
  element("copy-answers").checked = false;
  element("pasted-hand-in").value = "";
  showText(element("handed"), null);
  element("hand-in-text").hidden = true;
  element(id).showModal();
}

export function showMissing(missing) {
  const items = missing.map(([index, textContent]) => {
    const item = create("li");
    item.append(create("button", { textContent, onclick: () => send("answer-step", index) }));
    return item;
  });
  element("missing").replaceChildren(...items);
}

export function showUnused(works) {
  const lists = works.map((lines) => {
    const list = create("ul");
    list.append(...lines.map((textContent) => create("li", { textContent, dir: "auto" })));
    return list;
  });
  element("unused-answers").replaceChildren(...lists);
}

function saveFile() {
  // With a byte-order mark, every editor and course site reads the name at the top correctly.
  download(new Blob(["\ufeff", state.handIn.text], { type: "text/plain;charset=utf-8" }), state.handIn.name);
  showText(element("handed"), SAVED);
  noteHandedIn();
}

async function copyText() {
  const box = Object.assign(element("hand-in-text"), { value: state.handIn.text, hidden: false });
  const copied = await copyFrom(box);
  showText(element("handed"), copied ? COPIED : NOT_COPIED);
  if (copied) noteHandedIn();
  else box.addEventListener("copy", noteHandedIn, { once: true });
}

function sendName() {
  if (state.dialog.isRequired) focusWhenShown(element("lesson"));
  send("answer-name", [element("student-name").value.slice(0, MAX_PASTED), element("copy-answers").checked]);
}

/** Escape has closed a dialog. The one that asks for the name from which the values are drawn must stay. */
function onClose({ target }) {
  if (state.dialog?.id !== target.id || target.open) return;
  if (state.dialog.isRequired && target.id === "naming") target.showModal();
  else send("answer-dialog", "");
}

export function startDialogs() {
  const clicks = {
    "save-hand-in": saveFile,
    "copy-hand-in": copyText,
    "take-name": sendName,
    "choose-hand-in": () => element("hand-in-chooser").click(),
    "open-pasted": () => send("answer-reopen", element("pasted-hand-in").value.slice(0, MAX_PASTED)),
    "keep-own": () => send("answer-clash", false),
    "use-handed": () => send("answer-clash", true),
    "start-afresh": () => send("answer-afresh"),
  };
  for (const [id, act] of Object.entries(clicks)) element(id).onclick = act;
  for (const button of document.querySelectorAll("[data-opens]")) button.onclick = ask(button.dataset.opens);
  for (const dialog of dialogs()) dialog.addEventListener("close", onClose);
  element("student-name").addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.isComposing) sendName();
  });
  element("hand-in-chooser").onchange = ({ target }) => {
    sendFile(target.files[0], "open-hand-in");
    target.value = "";
  };
}
