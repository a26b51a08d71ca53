// Tells Python which languages the browser prefers, and offers the menu of languages.

import { send } from "../link/messages.js";
import { create, unlessRefused } from "../link/state.js";
import { followMarkup, retranslate } from "../link/translation.js";

const STORAGE_KEY = "precess language";

// One menu is in the help dialog. A touch screen has no such dialog, so it has another among the display's settings.
const menus = () => document.querySelectorAll(".language-menu");

const decimalMark = (tag) => (unlessRefused(() => (0.5).toLocaleString(tag))?.includes(",") ? "," : ".");

/**
 * Call this on a new connection. The last choice from the menu goes first among the browser's languages, so it counts
 * only where they do, and never against a language that the command was given.
 */
export function offerLanguages() {
  const tags = [unlessRefused(() => localStorage[STORAGE_KEY]), ...navigator.languages].filter(Boolean);
  const withMarks = tags.map((tag) => [tag, decimalMark(tag)]);
  send("browser-languages", withMarks);
}

/** A language's name in that language, such as "Español". */
function ownName(code) {
  const name = unlessRefused(() => new Intl.DisplayNames(code, { type: "language" }).of(code)) ?? code;
  return name[0].toUpperCase() + name.slice(1);
}

/** Put the page into the language that Python has chosen. A user's own catalogue is not among those `available`. */
export function showLanguage({ code, available }) {
  document.documentElement.lang = code;
  retranslate();
  const codes = [...new Set([...available, code])];
  for (const menu of menus()) {
    menu.replaceChildren(...codes.map((value) => create("option", { value, lang: value, text: ownName(value) })));
    menu.value = code;
    menu.parentElement.hidden = codes.length < 2;
  }
}

export function startLanguages() {
  followMarkup();
  for (const menu of menus()) {
    menu.onchange = () => {
      unlessRefused(() => (localStorage[STORAGE_KEY] = menu.value));
      send("language", menu.value);
    };
  }
}
