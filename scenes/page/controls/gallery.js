// The gallery of systems, which opens from the title. It can be searched, and worked from the keyboard.

import { element, state } from "../link/state.js";
import { reveal } from "../view/scrolling.js";
import { search } from "./search.js";

const [title, gallery, box] = ["title", "gallery", "search"].map(element);

const cardsThatAre = (selector = "") => [...gallery.querySelectorAll(`.system-card${selector}`)];
const shownCards = () => cardsThatAre(":not([hidden])");

function focusOn(card) {
  card?.querySelector("button").focus({ preventScroll: true });
  reveal(card);
}

/** Show only the cards that match the search, and the topics that have any. */
function filterCards() {
  const entries = cardsThatAre().map((card) => ({
    card,
    title: card.dataset.title,
    phrases: card.dataset.words.split("\n"),
  }));
  const { found, best } = search(entries, box.value);
  for (const entry of entries) {
    entry.card.hidden = !found.includes(entry);
    entry.card.classList.toggle("best", entry === best);
  }
  for (const topic of gallery.querySelectorAll(".topic")) {
    topic.hidden = !topic.querySelector(".system-card:not([hidden])");
  }
  element("nothing-found").hidden = found.length > 0 || !box.value;
}

/** Open the gallery with all its cards. On a touch screen the search box waits for a tap, or a keyboard would rise. */
function open() {
  box.value = "";
  filterCards();
  for (const card of cardsThatAre()) {
    card.classList.toggle("current", card.querySelector("[data-name]").dataset.name === state.currentCard);
  }
  gallery.showModal();
  focusOn(cardsThatAre(".current")[0] ?? shownCards()[0]);
  if (!matchMedia("(pointer: coarse)").matches) box.focus({ preventScroll: true });
}

/** The nearest card in the next row below this one (1) or above it (−1), if there is such a row. */
function cardInNextRow(card, direction) {
  const from = card.getBoundingClientRect();
  const others = shownCards().map((other) => {
    const { left, top } = other.getBoundingClientRect();
    return { other, down: Math.round(direction * (top - from.top)), across: Math.abs(left - from.left) };
  });
  return others.filter(({ down }) => down > 0).sort((a, b) => a.down - b.down || a.across - b.across)[0]?.other;
}

/** What a key does in the search box, if it does more than type. */
function actionInBox(key) {
  const [best] = cardsThatAre(".best");
  if (key === "Enter") return () => best?.querySelector("button").click();
  if (key === "ArrowDown") return () => focusOn(best ?? cardsThatAre(".current:not([hidden])")[0] ?? shownCards()[0]);
  return null;
}

/** What a key does on a card. The arrows move from card to card, and up from the first row to the search box. */
function actionOnCard(key, card) {
  const cards = shownCards();
  return {
    ArrowLeft: () => focusOn(cards[cards.indexOf(card) - 1]),
    ArrowRight: () => focusOn(cards[cards.indexOf(card) + 1]),
    ArrowDown: () => focusOn(cardInNextRow(card, 1)),
    ArrowUp: () => (cardInNextRow(card, -1) ? focusOn(cardInNextRow(card, -1)) : box.focus()),
  }[key];
}

function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const card = target.closest(".system-card");
  const act = target === box ? actionInBox(key) : card && actionOnCard(key, card);
  if (act) {
    event.preventDefault();
    act();
  } else if (/^(\S|Backspace)$/u.test(key)) {
    box.focus(); // so that typing searches, wherever the focus was
  }
}

export function startGallery() {
  title.onclick = open;
  box.oninput = () => {
    filterCards();
    gallery.scrollTop = 0;
  };
  gallery.addEventListener("keydown", onKey);
  // The gallery closes when a choice is made, or at a click on the backdrop, whose target is the dialog itself.
  const closeOnClick = ({ target }) => {
    if (target !== gallery && !target.closest("button")) return;
    box.blur(); // the browser would do so only at its next frame, and the box would swallow a shortcut meanwhile
    gallery.close();
  };
  gallery.addEventListener("cancel", () => box.blur());
  gallery.addEventListener("click", closeOnClick, true);
  // The title keeps the focus only for someone who is using the keyboard.
  gallery.addEventListener("close", () => {
    if (!title.matches(":focus-visible")) title.blur();
  });
}
