// The editor of a typed system. Python keeps its text, so a reload loses none.
//
// The text area's own letters are transparent. A copy of the text under it, the mirror, shows them with highlighting.

import { leaveBox } from "../input/focus.js";
import { flush, send, sendLatest } from "../link/messages.js";
import { create, element, state } from "../link/state.js";
import { tr } from "../link/translation.js";
import { reveal } from "../view/scrolling.js";

const TOKENS = /("[^"\n]*"?|'[^'\n]*'?)|(#.*)|(^[ \t]*\[+[^\]\n,"]*\]+)/gm;
const CLASSES = ["string", "comment", "heading"]; // the CSS class for each group of TOKENS

const [draft, mirror] = [element("draft"), element("mirror")];
let marked = null; // the start and the end of the mistake in the text, in UTF-16 code units
let isTypedHere = false; // whether the text has been changed in this page since Python last sent it

/** Copy the text to the mirror, with its strings, comments, headings and any mistake marked. */
function highlight() {
  const text = `${draft.value}\n`; // a last empty line must take up room
  const kinds = new Array(text.length).fill("");
  for (const found of text.matchAll(TOKENS)) {
    kinds.fill(CLASSES[found.slice(1).findIndex(Boolean)], found.index, found.index + found[0].length);
  }
  if (marked) kinds.fill("mistake", ...marked);
  mirror.replaceChildren();
  for (let start = 0, end = 1; start < text.length; end++) {
    if (kinds[end] === kinds[start]) continue;
    const tag = kinds[start] === "mistake" ? "mark" : "span";
    mirror.append(create(tag, { className: kinds[start], textContent: text.slice(start, end) }));
    start = end;
  }
}

/** Call this on a new connection. Python may lack the text, if it was typed offline or the program has restarted. */
export function offerDraft() {
  if (isTypedHere || state.draftIsUnsaved) send("recover-draft", draft.value);
}

/** Show the text that Python has sent. */
export function showDraft(text) {
  if (text === null) return;
  if (text !== draft.value) {
    draft.value = text;
    marked = null;
    isTypedHere = false;
  }
  highlight();
}

/** Mark a mistake and scroll to it. Python gives its `span` in code points, or null if there is no mistake. */
export function showMark(span) {
  const characters = [...draft.value];
  marked = span && span.map((at) => characters.slice(0, at).join("").length);
  highlight();
  if (!marked) return;
  draft.setSelectionRange(marked[0], marked[0]);
  reveal(mirror.querySelector("mark"));
}

/** Fill the menu of the texts that were set aside unsaved. */
export function showSetAside(titles) {
  const heading = Object.assign(new Option(tr("Unsaved texts"), "", true, true), { disabled: true, hidden: true });
  element("bring-back").replaceChildren(heading, ...titles.map((title) => new Option(title)));
}

export function startEditor() {
  draft.addEventListener("input", () => {
    marked = null;
    isTypedHere = true;
    highlight();
    sendLatest("draft", () => draft.value);
  });
  draft.addEventListener("keydown", (event) => {
    if (event.key === "Escape") leaveBox(draft); // so that the keys and the clicker work again
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    send("apply");
  });
  addEventListener("beforeunload", () => flush(false));
  for (const name of ["apply", "cancel", "new-system"]) element(name).onclick = () => send(name);
  element("bring-back").onchange = ({ target }) => {
    send("bring-back", target.selectedIndex - 1);
    target.selectedIndex = 0;
  };
}
