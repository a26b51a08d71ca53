// The gallery of systems, which opens from the title.

import { element, state } from "../link/state.js";

export function startGallery() {
  const [title, gallery] = [element("title"), element("gallery")];
  title.onclick = () => {
    gallery.showModal();
    const cards = [...gallery.querySelectorAll(".system-card [data-name]")];
    const current = cards.find(({ dataset }) => dataset.name === state.currentCard);
    current?.querySelector("button").focus();
  };
  // The gallery closes when a choice is made, or at a click on the backdrop, whose target is the dialog itself.
  const closeOnClick = ({ target }) => {
    if (target === gallery || target.closest("button")) gallery.close();
  };
  gallery.addEventListener("click", closeOnClick, true);
  // The title keeps the focus only for someone who is using the keyboard.
  gallery.addEventListener("close", () => {
    if (!title.matches(":focus-visible")) title.blur();
  });
}
