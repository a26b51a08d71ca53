// The page's own words, in the language that Python has chosen. Python sends their translations in `state.language`.
//
// The language can change while the page is open, so call `tr` when a text is shown, and never keep its result.

import { state } from "./state.js";

const ATTRIBUTES = ["title", "aria-label", "placeholder", "alt"]; // `languages/extraction.py` reads the same ones
const NOT_WORDS = "script, pre, [translate=no], #loading";

const lasting = new Map(); // for each node, the function that gives the text of each of its properties

/** A number, which may be written out already, with the language's decimal mark. */
export const numeral = (text) => String(text).replace(".", state.language?.decimalMark ?? ".");

function lookedUp(english) {
  const messages = state.language?.messages ?? {};
  return Object.hasOwn(messages, english) ? messages[english][0] : english;
}

/**
 * A message in the present language, with `values` in its fields, such as {count}. The result is text and never markup.
 * The catalogues are extracted from these calls, so give a whole literal sentence, outside any template string.
 */
export function tr(english, values = {}) {
  return lookedUp(english).replace(/\{(\w+)\}/g, (field, name) => {
    const value = values[name] ?? field;
    return typeof value === "number" ? numeral(value) : value;
  });
}

/** Give a node the text that `compose()` returns, now and whenever the language changes. With no function it is empty. */
export function showText(node, compose, property = "textContent") {
  const texts = { ...lasting.get(node), [property]: compose ?? (() => "") };
  lasting.set(node, texts);
  node[property] = texts[property]();
}

/** Write every lasting text again. Call this when the language has changed. */
export function retranslate() {
  for (const [node, texts] of lasting) {
    for (const [property, compose] of Object.entries(texts)) node[property] = compose();
  }
}

/** Have a text node or an attribute follow the language. The spaces around its words are kept. */
function follow(node) {
  const [, before, words, after] = node.nodeValue.match(/^(\s*)(.*?)(\s*)$/s);
  const english = words.replace(/\s+/g, " ");
  if (/\p{Letter}/u.test(english)) lasting.set(node, { nodeValue: () => before + lookedUp(english) + after });
}

/** Have the words of the page's own HTML follow the language. Call this before any of a user's text is in the page. */
export function followMarkup(parent = document.body) {
  if (parent.matches(NOT_WORDS)) return;
  for (const name of ATTRIBUTES) if (parent.hasAttribute(name)) follow(parent.getAttributeNode(name));
  for (const node of parent.childNodes) {
    if (node.nodeType === Node.TEXT_NODE) follow(node);
    if (node.nodeType === Node.ELEMENT_NODE) followMarkup(node);
  }
}
