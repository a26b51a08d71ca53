// Keeps room for a lesson's text, and scrolls to the formula or the step of a derivation that is being discussed.

import { sendLatest } from "../link/messages.js";
import { create, element, state } from "../link/state.js";
import { reveal } from "../view/scrolling.js";

const visibleCards = () => [...document.querySelectorAll(".card")].filter((card) => card.offsetHeight);

/** Lay an invisible copy of every step's text under the present one, so that the box keeps one height throughout. */
export function reserveRoom(texts) {
  for (const old of document.querySelectorAll(".reserve")) old.remove();
  for (const parts of texts) {
    const reserve = create("div", { className: "reserve" });
    for (const [className, innerHTML] of Object.entries(parts)) {
      reserve.append(create(element(className).tagName, { className, innerHTML }));
    }
    element("lesson-text").append(reserve);
  }
}

/** Highlight the cards of the formulas that a launch or an answer refers to. */
export function markCited(names) {
  for (const card of document.querySelectorAll(".card")) {
    card.classList.toggle("cited", names.includes(card.dataset.formula));
  }
}

/** Scroll to the formula that the lecturer has at the top, or else to the one that is cited. */
export function showCard(name = state.card) {
  const all = visibleCards();
  const card = all.find(({ dataset }) => dataset.formula === name) ?? all.find((one) => one.matches(".cited"));
  reveal(card, { toTop: true });
}

/** Tell Python which formula is at the top of this window, so that the projector's window can scroll to it too. */
export function reportCard() {
  const { top } = element("formulas").getBoundingClientRect();
  const first = visibleCards().find((card) => card.getBoundingClientRect().top + card.offsetHeight / 2 > top);
  if (first && first.dataset.formula !== state.card) sendLatest("card", first.dataset.formula);
}

/** Scroll the derivation so that its latest step is at the bottom. A step that does not fit is shown from its top. */
export function showLatestStep() {
  const board = element("derived");
  const height = () => board.querySelector("section:last-child")?.offsetHeight ?? 0;
  const show = () => (board.scrollTop = Math.min(board.clientHeight - height(), 0));
  show();
  document.fonts.ready.then(show);
}
