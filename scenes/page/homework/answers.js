// The choices, the boxes for typed answers, and the list of a sheet's steps.

import { leaveBox, usesKeyboard } from "../input/focus.js";
import { flush, send } from "../link/messages.js";
import { create, element, state } from "../link/state.js";
import { showText, tr } from "../link/translation.js";

const PAUSE_MS = 700; // a number is read when no key has been pressed for this long
const MARGIN = 6; // pixels above the question, while the keyboard is up
const SIGNS = { answered: "●", unreadable: "!", right: "✓", wrong: "✗" };

let pause = null; // the timer that runs while the student is typing
let sent = 0; // how many texts this page has sent; Python returns each one's number as `state.textsTaken`
let wasCut = false; // whether the last text that was put into the box for sentences did not fit

/** Whether Python has yet to answer the last key that was pressed in a box. */
export const isUnderWay = () => sent > (state.textsTaken ?? 0);

function showLength() {
  const { length } = element("text-answer").value;
  const isFull = length >= state.maxAnswer;
  showText(element("text-length"), () => {
    const most = state.maxAnswer;
    if (wasCut) return tr("The end of that text is left out. The box takes no more than {most} characters.", { most });
    if (isFull) return tr("The box is full. It takes no more than {most} characters.", { most });
    return tr("{length} of {most} characters", { length, most });
  });
  element("text-length").classList.toggle("attention", isFull || wasCut);
}

/** The browser silently cuts what does not fit. The box need not then be full, since an emoji counts as two. */
function noteCut({ target, data }) {
  const kept = target.value.length - (target.selectionEnd - target.selectionStart);
  wasCut = kept + (data ?? "").replaceAll("\r\n", "\n").length > state.maxAnswer;
  showLength();
}

/** Fill the boxes. Python sends a text only if it is not the one that this page sent last. */
export function showTyped([, , text]) {
  for (const id of ["number-answer", "text-answer"]) {
    Object.assign(element(id), { maxLength: state.maxAnswer, value: text });
  }
  wasCut = false;
  showLength();
}

function stopTyping() {
  if (pause === null) return;
  clearTimeout(pause);
  pause = null;
  send("answer-pause");
}

function onInput({ target }) {
  const [key, step] = state.typed;
  send("answer-text", [key, step, target.value, ++sent]);
  flush(false);
  clearTimeout(pause);
  pause = setTimeout(stopTyping, PAUSE_MS);
  showLength();
}

/** Show a button for each step. They are kept while their number is the same, so that one can keep the focus. */
export function showStandings({ steps, present }) {
  const list = element("step-list");
  if (list.children.length !== steps.length) {
    list.replaceChildren(...steps.map((_, index) => create("button", { onclick: () => send("answer-step", index) })));
  }
  steps.forEach(([standing, label], index) => {
    const textContent = `${index + 1}${SIGNS[standing] ? ` ${SIGNS[standing]}` : ""}`;
    const ariaCurrent = index === present ? "step" : null;
    Object.assign(list.children[index], {
      className: standing,
      textContent,
      ariaLabel: label,
      title: label,
      ariaCurrent,
    });
  });
}

function choose({ target }) {
  const button = target.closest("button");
  if (!button) return;
  send("answer-choice", [Number(button.dataset.step), button.value]);
}

/** On a phone, the keyboard leaves room for the question and its box only if they are at the top of the screen. */
function makeRoom({ target }) {
  if (target.readOnly || !matchMedia("(pointer: coarse)").matches) return;
  const top = Math.max(
    element("lesson").getBoundingClientRect().top - MARGIN,
    element("response").getBoundingClientRect().bottom - innerHeight / 2,
  );
  scrollBy(0, Math.min(top, target.getBoundingClientRect().top));
}

export function startAnswers() {
  element("choices").addEventListener("click", choose);
  for (const box of [element("number-answer"), element("text-answer")]) {
    box.addEventListener("input", onInput);
    box.addEventListener("blur", stopTyping);
    box.addEventListener("focus", makeRoom);
    box.addEventListener("keydown", ({ key }) => key === "Escape" && leaveBox(box));
  }
  element("text-answer").addEventListener("beforeinput", noteCut);
  element("number-answer").addEventListener("keydown", ({ key, target }) => {
    if (key !== "Enter") return;
    stopTyping();
    if (matchMedia("(pointer: coarse)").matches && !usesKeyboard()) target.blur(); // which puts the keyboard away
  });
}
