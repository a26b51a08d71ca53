// Passes a published page's answers between Python and the store, and warns if they are not safe.

import { flush, send } from "../link/messages.js";
import { element, published, state } from "../link/state.js";
import { handedIn, store, watch } from "./store.js";

let isKept = true;
let handed = null; // the packed answers that were last saved as a file or copied

/** Call this when Python sends the latest answers. The installed program keeps them itself. */
export function keepAnswers(latest) {
  if (!published) return;
  isKept = store(latest);
  for (const warning of document.querySelectorAll(".not-kept")) warning.hidden = isKept;
  element("not-kept").hidden = isKept || !latest.present;
  element("kept").hidden = !isKept;
}

export function noteHandedIn() {
  handed = state.homework.present.packed;
  if (published) handedIn(state.homework.present);
}

function wouldLoseAnswers() {
  if (isKept) return false;
  const { works, present } = state.homework;
  return Object.keys(works).length > 0 && present?.packed !== handed;
}

/** `isUnderWay()` says whether something that was typed may not have reached the store yet. */
export function startKeeping(isUnderWay) {
  if (!published) return;
  watch((before, after) => {
    send("answer-stored", [before, after]);
    flush(false); // a tab in the background draws no frames, which would otherwise carry this
  });
  addEventListener("beforeunload", (event) => (isUnderWay() || wouldLoseAnswers()) && event.preventDefault());
}
