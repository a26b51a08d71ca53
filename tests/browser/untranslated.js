// Finds the English that is left on a page in the pseudo-language, in which every vowel has an accent.

const NOT_ENGLISH = /^(rad|rev|deg|min|max|sin|cos|tan|exp|day|yr|AU|au|Pa|eff|auto|Precess)$/; // units, symbols and keywords
const AS_TYPED = "script, style, pre, textarea, mi, mo, .language-menu, .reserve, #loading";

function shownTexts() {
  const parts = [...document.querySelectorAll("body *")].filter((part) => !part.closest(AS_TYPED));
  const inSight = parts.filter((part) => (part.closest("select") ?? part).checkVisibility());
  return inSight.flatMap((part) => [
    ...[...part.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE).map((node) => node.data),
    ...["title", "aria-label", "aria-valuetext", "placeholder", "data-overflows"].map((name) =>
      part.getAttribute(name),
    ),
    part.matches(".number:not(.expression) input[type=text]") && part.value,
    ...(part.words ?? []).map(({ text }) => text), // `layout.js` notes what is written on a canvas
  ]);
}

const isEnglish = (word) => word.length > 2 && /[aeiouy]/i.test(word) && !NOT_ENGLISH.test(word);

/** Each text in sight that has an English word or a decimal point. The words in `names` are a file's or a user's. */
window.untranslated = (names = []) => {
  const hasEnglish = (text) => text.match(/[\p{Letter}_]+/gu)?.some((word) => isEnglish(word) && !names.includes(word));
  return [...new Set(shownTexts().filter((text) => text && (hasEnglish(text) || /\d\.\d/.test(text))))];
};
