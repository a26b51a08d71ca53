// Where the page follows a lesson: the room for its text, and the formula or the step of a derivation in view.

import { sendLatest } from "../link/messages.js";
import { element, state } from "../link/state.js";
import { reveal } from "../view/scrolling.js";

const cards = () => [...document.querySelectorAll(".card")].filter((card) => card.offsetHeight);

/** Lay every step's text under the present one, unseen, so that the box keeps one height for the whole lesson. */
export function reserveRoom(texts) {
  for (const old of document.querySelectorAll(".reserve")) old.remove();
  for (const parts of texts) {
    const reserve = Object.assign(document.createElement("div"), { className: "reserve" });
    for (const [className, innerHTML] of Object.entries(parts)) {
      reserve.append(Object.assign(document.createElement(element(className).tagName), { className, innerHTML }));
    }
    element("lesson-text").append(reserve);
  }
}

export function markCited(names) {
  for (const card of document.querySelectorAll(".card")) {
    card.classList.toggle("cited", names.includes(card.dataset.formula));
  }
}

/** Scroll to the formula that the lecturer has at the top, or else to the one that is cited. */
export function showCard(name = state.card) {
  const all = cards();
  const card = all.find(({ dataset }) => dataset.formula === name) ?? all.find((one) => one.matches(".cited"));
  reveal(card, { toTop: true });
}

/** Nobody can scroll the projector's window, so it follows the formula at the top of this one. */
export function reportCard() {
  const { top } = element("formulas").getBoundingClientRect();
  const first = cards().find((card) => card.getBoundingClientRect().top + card.offsetHeight / 2 > top);
  if (first && first.dataset.formula !== state.card) sendLatest("card", first.dataset.formula);
}

/** The derivation's latest step rests at the foot of its board. One that is too long for that shows from its top. */
export function showLatestStep() {
  const board = element("derived");
  const height = () => board.querySelector("section:last-child")?.offsetHeight ?? 0;
  const show = () => (board.scrollTop = Math.min(board.clientHeight - height(), 0));
  show();
  document.fonts.ready.then(show);
}
