// Passes a published page's answers between Python and the store, and warns if they are not safe.

import { flush, send } from "../link/messages.js";
import { element, published, state } from "../link/state.js";
import { store, watch } from "./stores.js";

let isKept = true;
const handed = {}; // the packed answers that were last saved as a file or copied, by key

/** Call this when Python sends the latest answers. The installed program keeps them itself. */
export function keepAnswers(latest) {
  if (!published) return;
  isKept = store(latest);
  const matters = !element("sheet-progress").hidden || latest.present?.answered > 0; // a lesson may only be read
  element("not-kept").hidden = isKept || !matters;
  element("hand-in-not-kept").hidden = isKept;
  element("kept").hidden = !isKept;
}

export function noteHandedIn() {
  handed[state.atStake.own] = state.homework.works[state.atStake.own];
}

const wouldLoseAnswers = () => !isKept && state.atStake.keys.some((key) => state.homework.works[key] !== handed[key]);

/** `isUnderWay()` says whether something that was typed may not have reached the store yet. */
export function startKeeping(isUnderWay) {
  if (!published) return;
  watch((before, after) => {
    send("answer-stored", [before, after]);
    flush(false); // a tab in the background draws no frames, which would otherwise carry this
  });
  addEventListener("beforeunload", (event) => (isUnderWay() || wouldLoseAnswers()) && event.preventDefault());
}
