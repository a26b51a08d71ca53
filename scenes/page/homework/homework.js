// Joins the parts of answering to the page's main loop.

import { state } from "../link/state.js";
import { isUnderWay, showStandings, showTyped, startAnswers } from "./answers.js";
import { showDialog, showMissing, showUnused, startDialogs } from "./dialogs.js";
import { keepAnswers, startKeeping } from "./keeping.js";

/** What to do when Python changes a field of `state`. */
export const HOMEWORK_REACTIONS = {
  homework: keepAnswers,
  siteReport: () => keepAnswers(state.homework),
  typed: showTyped,
  standings: showStandings,
  dialog: showDialog,
  missing: showMissing,
  unusedAnswers: showUnused,
};

export function startHomework() {
  startAnswers();
  startDialogs();
  startKeeping(isUnderWay);
}
