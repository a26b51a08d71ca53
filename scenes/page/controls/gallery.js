// The gallery of systems, which opens from the title.

import { element } from "../link/state.js";

export function startGallery() {
  const [title, gallery] = [element("title"), element("gallery")];
  title.onclick = () => {
    gallery.showModal();
    [...gallery.querySelectorAll(".system-card button")]
      .find((card) => card.textContent === title.textContent)
      ?.focus();
  };
  // A choice closes it, and so does a click beside it.
  gallery.addEventListener(
    "click",
    ({ target }) => (target === gallery || target.closest("button")) && gallery.close(),
    true,
  );
  gallery.addEventListener("close", () => title.matches(":focus-visible") || title.blur());
}
