// Speaks through the page's live region, which a screen reader reads out when it has finished what it was saying.

import { create, element } from "../link/state.js";

const KEPT_MS = 8000; // an announcement stays this long, so that a screen reader that is busy can still find it
const MOST_KEPT = 4;
const SETTLING_MS = 600; // a remark is announced only when its words have stood for this long

export function announce(text) {
  if (!text) return;
  const line = element("announcements").appendChild(create("p", { textContent: text }));
  setTimeout(() => line.remove(), KEPT_MS);
  if (element("announcements").children.length > MOST_KEPT) element("announcements").firstChild.remove();
}

/** Announce the text of an element, if there is one and it is shown. */
export const announceText = (box) => announce(box?.getClientRects().length ? box.innerText.trim() : "");

/**
 * Announce an element's text whenever its words change, but not when only its numbers do. As a live region of its
 * own, "Fitting 45 %" would be read out a hundred times.
 */
export function announceNewWords(box) {
  const words = () => (box.closest("[hidden]") ? "" : box.textContent.replace(/[\d.,−±]/g, ""));
  let latest = "";
  let timer = 0;
  const look = () => {
    if (words() === latest) return;
    latest = words();
    clearTimeout(timer);
    timer = setTimeout(() => announceText(box), SETTLING_MS);
  };
  const watcher = new MutationObserver(look);
  watcher.observe(box, { childList: true });
  watcher.observe(box.parentElement, { attributeFilter: ["hidden"] });
}
