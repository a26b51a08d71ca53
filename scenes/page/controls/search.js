// Matches what is typed in the gallery's search box against each system's title and phrases.

import { state } from "../link/state.js";
import { tr } from "../link/translation.js";

// Translators: List your language's articles and other little words, which a search ignores.
const LITTLE_WORDS = () => tr("a an and in of on the to with");
// Translators: List the endings by which a noun and its plural differ in your language. A search ignores them.
const ENDINGS = () => tr("ies y s");
const SHORTEST_STEM = 3;
const SHORTEST_PART = 4; // of a compound word

/** The words of a text in lower case, without accents, apostrophes or punctuation. */
function wordsOf(text) {
  const plain = text.normalize("NFKD").replace(/[\p{Mark}'’]/gu, "");
  return (
    plain
      .toLowerCase()
      .replaceAll("ß", "ss")
      .replace(/([aou])e/g, document.documentElement.lang.startsWith("de") ? "$1" : "$&") // ä may be typed as ae
      .match(/[\p{Letter}\p{Number}]+/gu) ?? []
  );
}

/** The beginnings to look for. They have no ending that a plural would change, so that "body" finds "bodies". */
function stemsOf(query) {
  const [words, little, endings] = [query, LITTLE_WORDS(), ENDINGS()].map(wordsOf);
  const telling = words.filter((word) => !little.includes(word));
  const ending = new RegExp(`(?<=.{${SHORTEST_STEM}})(${endings.join("|")})$`, "u");
  return (telling.length ? telling : words).map((word) => word.replace(ending, ""));
}

/** Whether a word begins with a stem. Other languages join their words, so "Pendel" must find "Doppelpendel" too. */
function hasStem(word, stem) {
  const mayBeJoined = (state.language?.code ?? "en") !== "en" && stem.length >= SHORTEST_PART;
  return mayBeJoined ? word.includes(stem) : word.startsWith(stem);
}

/**
 * Search entries of the form {title, phrases}. Returns those that are `found`, in their own order, and the `best` one.
 * An empty query finds everything, and has no best.
 *
 * Each typed word must begin a word of the entry. If some entries have them all in one phrase, only those are found, so
 * "conservation of momentum" does not find a system for its "conservation of energy" and its "canonical momentum". The
 * best entry is the one whose matching phrase comes earliest, counting the title first, and then the shortest.
 */
export function search(entries, query) {
  const stems = stemsOf(query);
  if (!stems.length) return { found: entries };
  const matches = (text) => stems.every((stem) => wordsOf(text).some((word) => hasStem(word, stem)));
  const hits = entries.flatMap((entry) => {
    const texts = [entry.title, ...entry.phrases];
    const place = texts.findIndex(matches);
    return place < 0 ? [] : [{ entry, place, length: texts[place].length }];
  });
  if (!hits.length) {
    const found = entries.filter(({ title, phrases }) => matches([title, ...phrases].join(" ")));
    return { found, best: found[0] };
  }
  const found = hits.map(({ entry }) => entry);
  hits.sort((a, b) => a.place - b.place || a.length - b.length);
  return { found, best: hits[0].entry };
}
